/* Interim outputs and finishing early, on the viewer's document with no window. */
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "tests/support/program.h"
#include "tests/support/scenes/studio.h"
#include "tests/support/viewer/document_case.h"

static bool shows_interim(const vlp_document *document) {
    const vlp_layer *selected = vlp_document_selected(document);
    return selected && selected->is_preview && vlp_steps_can_finish(document);
}

static bool has_no_job(const vlp_document *document) {
    return !document->job;
}

static void finish_early(const vlp_document *document) {
    assert_true(vlp_steps_can_finish(document));
    vlp_steps_finish_early(document);
    document_await(has_no_job);
}

static vlp_document *start_ripening(void) {
    write_text("a.pgm", "P2 1 1 255 40");
    vlp_document *document = document_start(TEST_PLUGINS, "a.pgm", NULL);
    choose_operation("ripen");
    return document;
}

TEST(a_worker_shows_its_interim_output_and_finishes_early_with_its_own) {
    const vlp_document *document = start_ripening();
    press_run();
    document_await(shows_interim);
    assert_int_equal(first_number("ripe"), 50);
    assert_false(vlp_layer_can_export(layer_named("ripe")));
    finish_early(document);
    assert_int_equal(first_number("ripe"), 200);
    assert_true(vlp_layer_can_export(layer_named("ripe")));
    CONTAINS(first_notice(), "ripen was stopped at 50%");
}

TEST(cancelling_brings_back_the_earlier_result) {
    vlp_document *document = start_ripening();
    set_parameter("wait", "off");
    press_run();
    set_parameter("wait", "on");
    document_await(shows_interim);
    assert_int_equal(first_number("ripe"), 50);
    vlp_steps_cancel(document);
    document_settle();
    assert_int_equal(first_number("ripe"), 200);
    assert_false(layer_named("ripe")->is_preview);
}

TEST(a_sessions_layer_is_shown_early_and_outlasts_cancelling_but_not_closing) {
    write_text("a.pgm", "P2 1 1 255 40");
    write_text("s.json", "{\"voxloupe_session\": 1, \"nodes\": [{\"id\": 1, \"file\": \"a.pgm\"}, "
                         "{\"id\": 2, \"operation\": \"ripen\", \"inputs\": {\"image\": "
                         "{\"node\": 1}}}]}");
    vlp_document *document = document_start(TEST_PLUGINS, "s.json", NULL);
    document_await(shows_interim);
    vlp_steps_cancel(document);
    document_settle();
    assert_null(layer_named("ripe"));
    vlp_steps_resume(document);
    document_await(shows_interim);
    close_layer("ripe");
    assert_null(document->job);
    assert_int_equal(document->graph->nodes->len, 1);
}

TEST(an_interim_output_that_fails_is_only_a_warning) {
    const vlp_document *document = start_ripening();
    set_parameter("greedy", "on");
    press_run();
    assert_null(layer_named("ripe"));
    finish_early(document);
    assert_int_equal(first_number("ripe"), 200);
    CONTAINS(first_notice(), "could not be shown while it ran");
    assert_null(document->messages.failure);
}

TEST(a_command_is_not_watched) {
    write_text("a.pgm", "P2 1 1 255 40");
    g_setenv("VOXLOUPE_PLUGIN_PATH", TEST_PLUGINS, TRUE);
    program_run("ripen a.pgm --greedy -o ripe.png");
    g_auto(vlp_array) ripe = read_array("ripe.png");
    assert_int_equal(vlp_array_get(&ripe, 0), 200);
}

static vlp_document *start_learning(const char *passes) {
    studio_write(&(studio){0}, "views", 0, 4, 2);
    vlp_document *document = document_start(NULL, "views", NULL);
    set_parameter("quality", "good");
    set_parameter("passes", passes);
    set_parameter("shrink", "2");
    vlp_form_run(document, shown_form(), -1);
    return document;
}

TEST(a_scene_is_shown_while_it_learns_and_is_kept_when_that_is_stopped) {
    const vlp_document *document = start_learning("1000");
    document_await(shows_interim);
    assert_true(vlp_scene_is_learned(layer_named("scene")->value->scene));
    finish_early(document);
    CONTAINS(first_notice(), "reconstruct was stopped");
    export_layer("scene", "scene.vlp");
    json_auto_t *seen = program_report("render scene.vlp views -o 'seen/{name}.png' --backend cpu");
    AT_LEAST(json_number_at(json_object_get(seen, "metrics"), "psnr"), 15);
}

TEST(being_watched_does_not_change_a_scene) {
    start_learning("1");
    document_settle();
    AT_LEAST(layer_named("scene")->revision, 2);
    export_layer("scene", "watched.vlp");
    program_run(
        "reconstruct views -o alone.vlp --quality good --passes 1 --shrink 2 --backend cpu");
    size_t watched_size, size;
    g_autofree char *watched = read_bytes("watched.vlp", &watched_size),
                    *alone = read_bytes("alone.vlp", &size);
    assert_int_equal(watched_size, size);
    assert_memory_equal(watched, alone, size);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(a_worker_shows_its_interim_output_and_finishes_early_with_its_own),
        WITH_DOCUMENT(cancelling_brings_back_the_earlier_result),
        WITH_DOCUMENT(a_sessions_layer_is_shown_early_and_outlasts_cancelling_but_not_closing),
        WITH_DOCUMENT(an_interim_output_that_fails_is_only_a_warning),
        WITH_DOCUMENT(a_command_is_not_watched),
        WITH_DOCUMENT(a_scene_is_shown_while_it_learns_and_is_kept_when_that_is_stopped),
        WITH_DOCUMENT(being_watched_does_not_change_a_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
