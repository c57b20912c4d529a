/* Comparing two visits and reviewing their changes, in the viewer's document. */
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "tests/support/files/view_case.h"
#include "tests/support/program.h"
#include "tests/support/scenes/cube_case.h"
#include "tests/support/viewer/document_case.h"

#define POSING BUILD_FOLDER "/tests/host/posing"

static void write_visits(void) {
    for (int index = 0; index < 6; index++) {
        g_autofree char *path = g_strdup_printf("%s/%d.png", index < 3 ? "a" : "b", index);
        write_photograph(path, 32, 24);
    }
}

TEST(two_folders_are_posed_reconstructed_and_compared_at_one_click) {
    write_visits();
    vlp_document *document = document_start(POSING, "a", NULL);
    vlp_layer *visits[2];
    assert_false(vlp_visits_find(document, visits));
    open_path("b");
    assert_true(vlp_visits_find(document, visits));
    vlp_visits_compare(document, visits);
    assert_non_null(vlp_form_bind(document, shown_form()));
    document_settle();
    assert_false(vlp_visits_find(document, visits));
    assert_string_equal(selected_name(), "objects");
    CONTAINS(shown_command(), "--quality draft");
    CONTAINS(shown_command(), "--from views");
    CONTAINS(shown_command(), "--later scene-");
    const vlp_layer *table = layer_named("objects");
    assert_ptr_equal(table->base, layer_named("before scene"));
    vlp_review_show_visit(document, table, true);
    assert_true(layer_named("after scene")->visible && !table->base->visible);
    save_session("s.json");
    document_start(POSING, "s.json", NULL);
    assert_true(layer_named("after scene")->visible && !layer_named("before scene")->visible);
}

TEST(names_tell_which_visit_came_first_and_the_steps_are_counted) {
    write_visits();
    assert_int_equal(rename("a", "after") + rename("b", "site_before"), 0);
    vlp_document *document = document_start(POSING, "after site_before", NULL);
    vlp_layer *visits[2];
    assert_true(vlp_visits_find(document, visits) && vlp_visits_seem_reversed(visits));
    vlp_layer *const swapped[2] = {visits[1], visits[0]};
    assert_false(vlp_visits_seem_reversed(swapped));
    vlp_visits_compare(document, swapped);
    vlp_steps_advance(document);
    g_autofree char *progress = vlp_steps_describe_progress(document);
    assert_string_equal(progress, "Step 1 of 5: pose (before)");
    document_settle();
    CONTAINS(vlp_views_at(layer_named("before views")->value->views, 0)->path, "site_before");
}

TEST(a_later_scene_that_fails_is_done_without) {
    write_visits();
    vlp_document *document = document_start(POSING, "a b", NULL);
    vlp_layer *visits[2];
    assert_true(vlp_visits_find(document, visits));
    vlp_visits_compare(document, visits);
    g_array_set_size(document->messages.notices, 0);
    vlp_node *last = vlp_graph_find(document->graph, document->graph->last_id);
    last->recipe.settings.of[vlp_parameter_find(last->operation, "fail-at")] =
        (vlp_setting){1, .numbers = {3}};
    document_settle();
    assert_string_equal(selected_name(), "objects");
    CONTAINS(first_notice(), "by its photographs alone");
    CONTAINS(shown_command(), "--no-later");
    assert_int_equal(vlp_steps_count_halted(document), 0);
}

static vlp_document *review_second_box(void) {
    cube_case_write(0);
    vlp_document *document = document_start(TEST_PLUGINS, "cube.binvox views", "two-boxes");
    select_layer("objects");
    layer_named("objects")->row = 1;
    document_settle();
    return document;
}

TEST(the_chosen_change_and_its_note_outlast_settings_that_hide_it) {
    const vlp_document *document = review_second_box();
    vlp_layer *table = layer_named("objects");
    assert_true(vlp_document_shows_change(document));
    assert_int_equal(document->review.view, 1);
    /* The box's near face is 3.1 away, and ends 0.4 right of the axis. */
    NEAR(document->review.patch.most[0], 15 + 30 * 0.4 / 3.1, 1e-6);
    vlp_review_note(document, table, (vlp_note){"Crate", "", false});
    set_parameter("form", "empty");
    assert_int_equal(table->row, VLP_NO_ROW);
    assert_true(vlp_document_shows_change(document));
    set_parameter("form", "whole");
    assert_int_equal(table->row, 1);
    assert_string_equal(vlp_table_note(table->value->table, 1).name, "Crate");
    assert_string_equal(vlp_table_note(table->value->table, 0).name, "");
    close_layer("expected");
    assert_false(vlp_document_shows_change(document));
}

TEST(notes_are_unsaved_work_and_reach_the_session_the_table_and_the_report) {
    vlp_document *document = review_second_box();
    assert_false(asks_on_quitting());
    vlp_review_note(document, layer_named("objects"), (vlp_note){"Crate", "Only a shadow", true});
    assert_true(asks_on_quitting());
    export_layer("objects", "t.json");
    SUCCEEDS(
        vlp_document_save_report(document, layer_named("objects")->link.node, "r.html", &error));
    document_settle();
    save_session("s.json");
    assert_false(asks_on_quitting());
    document = document_start(TEST_PLUGINS, "s.json", NULL);
    assert_true(vlp_document_shows_change(document));
    assert_true(vlp_table_note(layer_named("objects")->value->table, 1).is_dismissed);
    program_run("run s.json -o out");
    size_t size;
    g_autofree char *table = read_bytes("t.json", &size), *page = read_bytes("r.html", &size),
                    *again = read_bytes("out/r.html", &size);
    CONTAINS(table, "\"name\": \"Crate\"");
    CONTAINS(page, "Only a shadow");
    assert_string_equal(page, again);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(two_folders_are_posed_reconstructed_and_compared_at_one_click),
        WITH_DOCUMENT(names_tell_which_visit_came_first_and_the_steps_are_counted),
        WITH_DOCUMENT(a_later_scene_that_fails_is_done_without),
        WITH_DOCUMENT(the_chosen_change_and_its_note_outlast_settings_that_hide_it),
        WITH_DOCUMENT(notes_are_unsaved_work_and_reach_the_session_the_table_and_the_report)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
