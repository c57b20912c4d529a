/* Sessions and unsaved changes, on the viewer's document with no window. */
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "tests/support/program.h"
#include "tests/support/scenes/scene_case.h"
#include "tests/support/viewer/document_case.h"

static const char SESSION[] =
    "{\"voxloupe_session\": 1, \"nodes\": [{\"id\": 1, \"file\": \"a.pgm\"}, {\"id\": 2, "
    "\"operation\": \"threshold\", \"inputs\": {\"image\": {\"node\": 1}}}]}";

static vlp_document *start_session(void) {
    write_text("a.pgm", "P2 2 1 255 90 200");
    write_text("s.json", SESSION);
    return document_start(TEST_PLUGINS, "s.json", NULL);
}

static void assert_asks_until_saved(void) {
    assert_true(asks_on_quitting());
    save_session("s.json");
    assert_false(asks_on_quitting());
}

static json_t *layer_states(const vlp_document *document) {
    json_t *states = json_array();
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        json_array_append_new(
            states, json_pack("[so]", layer->name, vlp_layer_state(layer, &layer->orbit)));
    return states;
}

TEST(looking_around_and_edits_that_are_undone_raise_no_question) {
    vlp_document *document = start_session();
    document->image_view.moved = true;
    document->comparison.arrangement = VLP_BESIDE;
    select_layer("a.pgm");
    select_layer("mask");
    press_run();
    set_parameter("level", "50");
    assert_true(asks_on_quitting());
    press_undo();
    assert_false(asks_on_quitting());
}

TEST(each_kind_of_edit_is_asked_about_until_it_is_saved) {
    start_session();
    layer_named("mask")->visible = false;
    assert_asks_until_saved();
    layer_named("mask")->paint.opacity = 0.5F;
    assert_asks_until_saved();
    press_fork();
    assert_asks_until_saved();
    close_layer("threshold (2)");
    assert_asks_until_saved();
    select_layer("mask");
    set_parameter("level", "51");
    assert_asks_until_saved();
}

TEST(with_no_session_only_steps_that_were_edited_and_not_exported_are_asked_about) {
    write_text("a.pgm", "P2 2 1 255 90 200");
    vlp_document *document = document_begin(TEST_PLUGINS, "a.pgm", "threshold");
    /* A parameter from the command line is no edit. */
    const vlp_declaration *threshold = document->options.run;
    vlp_settings settings;
    vlp_settings_reset(&settings, threshold);
    settings.of[vlp_parameter_find(threshold, "level")].numbers[0] = 7;
    document->options.settings = &settings;
    document_settle();
    CONTAINS(shown_command(), "--level 7");
    layer_named("mask")->visible = false;
    select_layer("a.pgm");
    choose_operation("flood");
    press_run();
    assert_false(asks_on_quitting());
    select_layer("mask");
    set_parameter("level", "55");
    assert_true(asks_on_quitting());
    export_layer("mask", "mask.npy");
    assert_false(asks_on_quitting());
}

TEST(another_session_waits_for_the_answer_and_saving_over_it_withdraws_it) {
    vlp_document *document = start_session();
    write_text("other.json", SESSION);
    set_parameter("level", "52");
    open_path("s.json");
    assert_int_equal(document->close_request.kind, VLP_CHANGING_SESSION);
    save_session("s.json");
    assert_int_equal(document->close_request.kind, VLP_NOT_CLOSING);
    set_parameter("level", "53");
    open_path("other.json");
    CONTAINS(shown_command(), "--level 53");
    vlp_close_answer(document, true);
    document_settle();
    assert_null(strstr(shown_command(), "--level"));
    assert_int_equal(document->history.undo->len, 0);
    assert_false(asks_on_quitting());
}

TEST(a_saved_session_reopens_as_it_was_elsewhere_and_runs_to_the_same_bytes) {
    write_text("in/a.pgm", "P2 2 1 255 90 200");
    vlp_document *document = document_start(TEST_PLUGINS, "in/a.pgm", "threshold");
    set_parameter("level", "50");
    layer_named("mask")->paint.opacity = 0.25F;
    document->image_view = (vlp_image_view){2, 1, true, 8, 1, 0.5F};
    document->comparison.arrangement = VLP_SWIPE;
    document->clip = (vlp_clip){true, {{1, 2, 3}, {4, 5, 6}}};
    export_layer("mask", "in/mask.npy");
    save_session("in/work.json");
    json_auto_t *before = layer_states(document);
    assert_false(vlp_document_check_output(document, "in/a.pgm", true, NULL));
    assert_false(vlp_document_check_output(document, "in/work.json", false, NULL));

    assert_int_equal(rename("in/mask.npy", "first.npy") | rename("in", "moved"), 0);
    program_run("run moved/work.json");
    assert_files_equal("moved/mask.npy", "first.npy");
    document = document_start(TEST_PLUGINS, "moved/work.json", NULL);
    json_auto_t *after = layer_states(document);
    assert_true(json_equal(before, after));
    assert_string_equal(selected_name(), "mask");
    assert_int_equal(first_number("mask"), 1);
    assert_true(document->image_view.moved && document->image_view.zoom == 8);
    assert_int_equal(document->comparison.arrangement, VLP_SWIPE);
    assert_true(document->clip.is_on && document->clip.box.most[2] == 6);
}

TEST(a_session_whose_input_is_missing_says_so_and_is_saved_whole) {
    write_text("s.json",
               "{\"voxloupe_session\": 1, \"nodes\": [{\"id\": 1, \"file\": \"a.pgm\"},"
               "{\"id\": 2, \"file\": \"b.pgm\"}, {\"id\": 3, \"operation\": \"flood\","
               "\"inputs\": {\"image\": {\"node\": 2}}, \"parameters\": {\"grey\": 222}}]}");
    write_text("a.pgm", "P2 2 1 255 40 40");
    document_start(TEST_PLUGINS, "s.json", NULL);
    CONTAINS(first_notice(), "b.pgm");
    save_session("s.json");
    const vlp_document *document = document_start(TEST_PLUGINS, "s.json", NULL);
    assert_int_equal(vlp_steps_count_halted(document), 2);
    write_text("b.pgm", "P2 1 1 255 40");
    vlp_steps_resume(document);
    document_settle();
    assert_int_equal(first_number("flooded"), 222);
    /* What is opened next is other work, which Ctrl+S must not save over the session. */
    close_layer("flooded");
    close_layer("a.pgm");
    close_layer("b.pgm");
    assert_null(document->session);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(looking_around_and_edits_that_are_undone_raise_no_question),
        WITH_DOCUMENT(each_kind_of_edit_is_asked_about_until_it_is_saved),
        WITH_DOCUMENT(with_no_session_only_steps_that_were_edited_and_not_exported_are_asked_about),
        WITH_DOCUMENT(another_session_waits_for_the_answer_and_saving_over_it_withdraws_it),
        WITH_DOCUMENT(a_saved_session_reopens_as_it_was_elsewhere_and_runs_to_the_same_bytes),
        WITH_DOCUMENT(a_session_whose_input_is_missing_says_so_and_is_saved_whole)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
