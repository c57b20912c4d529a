/* Files and plugins that change while they are open, on the viewer's document with no window. */
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"
#include "tests/support/plugin_case.h"
#include "tests/support/viewer/document_case.h"
#include "tests/support/viewer/noise_pair.h"

/* At one stroke, as the watch might otherwise see it half written. */
static void rewrite(const char *path, const char *text) {
    assert_true(g_file_set_contents(path, text, -1, NULL));
    document_await_rewrite();
}

static vlp_document *start_threshold(void) {
    write_text("a.pgm", "P2 1 1 255 40");
    return document_start(TEST_PLUGINS, "a.pgm", "threshold");
}

TEST(a_rewritten_file_keeps_its_layer_and_its_steps_follow) {
    start_threshold();
    const int id = layer_named("a.pgm")->id;
    layer_named("mask")->paint.opacity = 0.25F;
    rewrite("a.pgm", "P2 2 1 255 200 10");
    assert_int_equal(layer_named("a.pgm")->id, id);
    assert_int_equal(first_number("a.pgm"), 200);
    assert_int_equal(first_number("mask"), 1);
    assert_ptr_equal(layer_named("mask")->base, layer_named("a.pgm"));
    assert_true(layer_named("mask")->paint.opacity == 0.25F);
    assert_false(asks_on_quitting());
}

TEST(a_broken_or_missing_file_leaves_its_layer_until_it_is_mended) {
    start_threshold();
    rewrite("a.pgm", "P2 1 1");
    CONTAINS(first_notice(), "its layer stays as it was");
    assert_int_equal(remove("a.pgm"), 0);
    document_await_rewrite();
    CONTAINS(first_notice(), "cannot be opened");
    assert_int_equal(first_number("a.pgm"), 40);
    assert_int_equal(layer_named("mask")->revision, 1);
    rewrite("a.pgm", "P2 1 1 255 200");
    assert_null(first_notice());
    assert_int_equal(first_number("mask"), 1);
}

TEST(with_live_off_the_steps_are_outdated_until_they_are_asked_for) {
    vlp_document *document = start_threshold();
    document->is_paused = true;
    rewrite("a.pgm", "P2 1 1 255 200");
    assert_int_equal(first_number("a.pgm"), 200);
    assert_int_equal(first_number("mask"), 0);
    assert_int_equal(vlp_steps_count_halted(document), 1);
    press_run();
    assert_int_equal(first_number("mask"), 1);
}

TEST(a_file_may_come_to_hold_another_kind) {
    write_text("a", "P2 1 1 255 40");
    document_start(NULL, "a", NULL);
    rewrite("a", "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\n"
                 "property float z\nend_header\n1 2 3\n");
    assert_int_equal(layer_named("a")->value->kind, VLP_POINTS);
    assert_false(vlp_layer_has_pages(layer_named("a")));
}

TEST(a_set_follows_its_photographs_and_not_what_else_its_folder_holds) {
    const char *const files[] = {"set/1.png", "set/2.png", "set/3.png"};
    for (size_t index = 0; index < G_N_ELEMENTS(files); index++)
        write_noise(files[index]);
    document_start(NULL, "set", NULL);
    rewrite("set/notes.md", "Cloudy");
    assert_int_equal(layer_named("set")->revision, 1);
    write_noise("4.png");
    assert_int_equal(rename("4.png", "set/4.png"), 0);
    document_await_rewrite();
    assert_int_equal(layer_named("set")->value->count, 4);
}

TEST(a_file_that_a_session_missed_is_opened_once_it_is_there) {
    start_threshold();
    save_session("work.json");
    assert_int_equal(remove("a.pgm"), 0);
    document_start(TEST_PLUGINS, "work.json", NULL);
    CONTAINS(first_notice(), "a.pgm");
    rewrite("a.pgm", "P2 1 1 255 200");
    assert_null(first_notice());
    assert_int_equal(first_number("mask"), 1);
}

static const char *obstacle_to(const vlp_document *document, const char *name) {
    return vlp_form_obstacle(document,
                             vlp_form_of(document, vlp_registry_find(document->registry, name)));
}

TEST(only_what_can_run_is_offered_and_a_removed_plugin_leaves_its_results) {
    write_text("a.pgm", "P2 1 1 255 1");
    install_plugin(FAULTY_FILE("evolving_1"), "mine/plugin.so");
    const vlp_document *document = document_start("mine", "a.pgm", "evolve");
    assert_null(obstacle_to(document, "evolve"));
    CONTAINS(obstacle_to(document, "render"), "lacks an input");
    assert_int_equal(remove("mine/plugin.so"), 0);
    document_await_reload();
    CONTAINS(obstacle_to(document, "evolve"), "was removed");
    assert_int_equal(layer_named("grey")->revision, 1);
    select_layer("a.pgm");
    assert_string_not_equal(shown_form()->operation->name, "evolve");
    install_plugin(FAULTY_FILE("evolving_1"), "mine/plugin.so");
    document_await_reload();
    assert_null(obstacle_to(document, "evolve"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(a_rewritten_file_keeps_its_layer_and_its_steps_follow),
        WITH_DOCUMENT(a_broken_or_missing_file_leaves_its_layer_until_it_is_mended),
        WITH_DOCUMENT(with_live_off_the_steps_are_outdated_until_they_are_asked_for),
        WITH_DOCUMENT(a_file_may_come_to_hold_another_kind),
        WITH_DOCUMENT(a_set_follows_its_photographs_and_not_what_else_its_folder_holds),
        WITH_DOCUMENT(a_file_that_a_session_missed_is_opened_once_it_is_there),
        WITH_DOCUMENT(only_what_can_run_is_offered_and_a_removed_plugin_leaves_its_results)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
