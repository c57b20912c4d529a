/* Running, live edits, undoing and reloading, on the viewer's document with no window. */
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/steps/steps.h"
#include "tests/support/plugin_case.h"
#include "tests/support/viewer/document_case.h"
#include "tests/support/viewer/noise_pair.h"

static void show_in_3d(vlp_document *document) {
    assert_true(vlp_layer_can_make_points(document, vlp_document_selected(document)));
    vlp_layer_to_points(document, vlp_document_selected(document));
    document_settle();
}

static void assert_order(const vlp_document *document, const char *expected) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        g_string_append_printf(names, "%s;", layer->name);
    assert_string_equal(names->str, expected);
}

/* Floods a picture, and thresholds both the flood and the picture at 127. */
static vlp_document *start_chain(void) {
    write_text("a.pgm", "P2 1 1 255 40");
    vlp_document *document = document_start(TEST_PLUGINS, "a.pgm", "flood");
    choose_operation("threshold");
    press_run();
    select_layer("a.pgm");
    choose_operation("threshold");
    press_run();
    select_layer("flooded");
    return document;
}

TEST(an_edit_cancels_the_job_and_computes_only_its_dependants) {
    const vlp_document *document = start_chain();
    assert_int_equal(first_number("threshold of flooded"), 0);
    set_parameter("grey", "20");
    assert_string_equal(document->job->operation->name, "flood");
    set_parameter("grey", "200");
    assert_null(document->job);
    assert_int_equal(first_number("threshold of flooded"), 1);
    assert_int_equal(layer_named("threshold of flooded")->revision, 2);
    assert_int_equal(layer_named("threshold of a.pgm")->revision, 1);
}

TEST(edits_are_undone_and_redone_and_a_new_one_ends_redoing) {
    start_chain();
    set_parameter("grey", "150");
    set_parameter("grey", "200");
    /* Undoing shows the form that it changes. */
    select_layer("threshold of a.pgm");
    press_undo();
    assert_string_equal(shown_form()->operation->name, "flood");
    assert_int_equal(first_number("flooded"), 150);
    press_undo();
    press_undo();
    assert_int_equal(first_number("flooded"), 120);
    press_redo();
    assert_int_equal(first_number("flooded"), 150);
    set_parameter("grey", "160");
    press_redo();
    assert_int_equal(first_number("flooded"), 160);
}

TEST(a_failure_leaves_the_last_result_and_paused_edits_wait_for_run) {
    vlp_document *document = start_chain();
    set_parameter("grey", "255");
    CONTAINS(first_notice(), "too bright");
    assert_int_equal(first_number("flooded"), 120);
    press_undo();
    assert_null(first_notice());
    document->is_paused = true;
    set_parameter("grey", "200");
    assert_int_equal(first_number("threshold of flooded"), 0);
    press_run();
    assert_int_equal(first_number("threshold of flooded"), 1);
}

TEST(a_cancelled_step_with_no_result_leaves_nothing_behind) {
    write_text("a.pgm", "P2 1 1 255 40");
    vlp_document *document = document_start(TEST_PLUGINS, "a.pgm", NULL);
    choose_operation("flood");
    set_parameter("grey", "20");
    press_run();
    assert_non_null(document->job);
    vlp_steps_cancel(document);
    document_settle();
    assert_null(document->job);
    assert_null(first_notice());
    assert_int_equal(document->graph->nodes->len, 1);
}

TEST(layers_move_among_their_siblings_and_the_selection_stops_at_the_ends) {
    vlp_document *document = start_chain();
    write_text("b.pgm", "P2 2 1 255 1 2");
    open_path("b.pgm");
    assert_order(document, "a.pgm;flooded;threshold of flooded;threshold of a.pgm;b.pgm;");
    vlp_layers_move(&document->layers, layer_named("threshold of a.pgm"), -1);
    vlp_layers_move(&document->layers, layer_named("flooded"), -1);
    vlp_layers_move(&document->layers, layer_named("threshold of flooded"), 1);
    vlp_layers_move(&document->layers, layer_named("a.pgm"), 1);
    assert_order(document, "b.pgm;a.pgm;flooded;threshold of a.pgm;threshold of flooded;");
    vlp_document_select_next(document, -1);
    assert_string_equal(selected_name(), "b.pgm");
    for (int step = 0; step < 9; step++)
        vlp_document_select_next(document, 1);
    vlp_document_select_next(document, -1);
    assert_string_equal(selected_name(), "threshold of a.pgm");
}

TEST(a_step_keeps_its_inputs_whatever_is_closed_or_opened) {
    write_noise("left.png");
    write_noise("right.png");
    write_noise_calibration("other/rig.txt");
    vlp_document *document = document_start(NULL, "left.png right.png", "stereo");
    show_in_3d(document);
    CONTAINS(first_notice(), "calibration");
    close_layer("right.png");
    close_layer("left.png");
    open_path("other/rig.txt");
    select_layer("disparity");
    set_parameter("subpixel", "off");
    assert_int_equal(layer_named("disparity")->revision, 2);
    CONTAINS(shown_command(), "right.png -o disparity.npy --no-subpixel");
    assert_null(strstr(shown_command(), "rig.txt"));
    show_in_3d(document);
    assert_string_equal(selected_name(), "points");
    assert_true(asks_on_quitting());
}

TEST(an_edit_from_before_a_run_is_undone_in_the_step_that_it_went_into) {
    write_text("a.pgm", "P2 1 1 255 40");
    write_text("b.pgm", "P2 1 1 255 50");
    const vlp_document *document = document_start(TEST_PLUGINS, "a.pgm b.pgm", NULL);
    choose_operation("flood");
    set_parameter("grey", "200");
    press_run();
    select_layer("b.pgm");
    press_run();
    press_undo();
    assert_string_equal(vlp_document_focus(document)->name, "a.pgm");
    assert_int_equal(first_number("flood of a.pgm, grey 120"), 120);
    assert_int_equal(layer_named("flood of b.pgm, grey 200")->revision, 1);
    assert_false(asks_on_quitting());
}

TEST(a_run_takes_the_selected_pair_by_its_names_and_a_fork_keeps_its_result) {
    const char *const files[] = {"a/im0.png",    "a/im1.png",   "b/right1.png",
                                 "b/right2.png", "b/left1.png", "b/left2.png"};
    for (size_t index = 0; index < G_N_ELEMENTS(files); index++)
        write_noise(files[index]);
    write_noise_calibration("b/calib.txt");
    write_noise_calibration("a/rig.txt");
    document_start(NULL, "a b", NULL);
    select_layer("im1.png");
    choose_operation("stereo");
    press_run();
    assert_true(g_regex_match_simple("a/im0.png .*a/im1.png .*a/rig.txt", shown_command(), 0, 0));
    select_layer("right2.png");
    press_run();
    press_fork();
    set_parameter("min-disparity", "0");
    assert_true(g_regex_match_simple("b/left2.png .*b/right2.png -o \\S+ --min-disparity 0$",
                                     shown_command(), 0, 0));
    assert_string_equal(selected_name(), "stereo of left2.png, min-disparity 0");
    assert_int_equal(layer_named("stereo of left2.png, min-disparity auto")->revision, 1);
    assert_true(asks_on_quitting());
}

static vlp_document *start_evolving(const char *build) {
    write_text("a.pgm", "P2 1 1 255 1");
    install_plugin(build, "mine/plugin.so");
    vlp_document *document = document_start("mine", "a.pgm", NULL);
    choose_operation("evolve");
    set_parameter("level", "40");
    press_run();
    return document;
}

static void rebuild(const char *build) {
    install_plugin(build, "mine/plugin.so");
    document_await_reload();
}

TEST(a_rebuilt_plugin_runs_again_with_its_parameters_and_its_undo) {
    start_evolving(FAULTY_FILE("evolving_1"));
    set_parameter("level", "50");
    rebuild(FAULTY_FILE("evolving_2"));
    assert_int_equal(first_number("grey"), 100);
    assert_non_null(layer_named("extra"));
    press_undo();
    assert_int_equal(first_number("grey"), 80);
    /* The output is now of another kind, so its layer is replaced. */
    rebuild(FAULTY_FILE("evolving_3"));
    CONTAINS(first_notice(), "back at its default");
    assert_int_equal(count_layers(), 2);
    assert_string_equal(selected_name(), "grey");
}

TEST(a_step_that_has_only_crashed_runs_again_with_the_next_build) {
    const vlp_document *document = start_evolving(FAULTY_FILE("evolving_4"));
    CONTAINS(first_notice(), "plugin.so) crashed");
    /* Each build that does not load says so, even with the same words as the last. */
    for (int build = 0; build < 2; build++) {
        g_array_set_size(document->messages.notices, 0);
        write_text("mine/plugin.so", "half a library");
        document_await_reload();
        CONTAINS(first_notice(), "plugin.so: file too short");
    }
    rebuild(FAULTY_FILE("evolving_1"));
    assert_int_equal(first_number("grey"), 40);
    assert_string_equal(selected_name(), "grey");
    assert_null(first_notice());
}

TEST(a_step_that_has_only_crashed_closes_with_its_input) {
    const vlp_document *document = start_evolving(FAULTY_FILE("evolving_4"));
    assert_int_equal(vlp_steps_count_halted(document), 1);
    close_layer("a.pgm");
    assert_int_equal(count_layers(), 0);
    assert_int_equal(document->graph->nodes->len, 0);
    assert_false(asks_on_quitting());
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(an_edit_cancels_the_job_and_computes_only_its_dependants),
        WITH_DOCUMENT(edits_are_undone_and_redone_and_a_new_one_ends_redoing),
        WITH_DOCUMENT(a_failure_leaves_the_last_result_and_paused_edits_wait_for_run),
        WITH_DOCUMENT(a_cancelled_step_with_no_result_leaves_nothing_behind),
        WITH_DOCUMENT(layers_move_among_their_siblings_and_the_selection_stops_at_the_ends),
        WITH_DOCUMENT(a_step_keeps_its_inputs_whatever_is_closed_or_opened),
        WITH_DOCUMENT(an_edit_from_before_a_run_is_undone_in_the_step_that_it_went_into),
        WITH_DOCUMENT(a_run_takes_the_selected_pair_by_its_names_and_a_fork_keeps_its_result),
        WITH_DOCUMENT(a_rebuilt_plugin_runs_again_with_its_parameters_and_its_undo),
        WITH_DOCUMENT(a_step_that_has_only_crashed_runs_again_with_the_next_build),
        WITH_DOCUMENT(a_step_that_has_only_crashed_closes_with_its_input)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
