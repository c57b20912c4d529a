/* Results that stay beside a session, and work that is recovered, with no window. */
#include "app/host/store/checksums.h"
#include "app/host/store/store.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "scene/io/text.h"
#include "tests/support/files/view_case.h"
#include "tests/support/plugin_case.h"
#include "tests/support/scenes/cube_case.h"
#include "tests/support/viewer/document_case.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#define POSING BUILD_FOLDER "/tests/host/posing"

enum { PLENTY = 1 << 30 };

static const vlp_node *step_of(const vlp_document *document, const char *layer) {
    assert_non_null(layer_named(layer));
    return vlp_node_of(document, layer_named(layer));
}

static bool was_kept(const vlp_document *document, const char *layer) {
    return step_of(document, layer)->stored.was_restored;
}

/* Thresholds a.pgm and floods b.pgm. */
static vlp_document *start_saved_work(size_t max_results) {
    write_text("in/a.pgm", "P2 1 1 255 200");
    write_text("in/b.pgm", "P2 1 1 255 40");
    document_limit_results(max_results);
    vlp_document *document = document_start(TEST_PLUGINS, "in/a.pgm in/b.pgm", "threshold");
    save_session("in/work.json");
    select_layer("b.pgm");
    choose_operation("flood");
    press_run();
    save_session("in/work.json");
    return document;
}

TEST(only_what_is_stale_is_computed_again_even_after_the_project_has_moved) {
    start_saved_work(PLENTY);
    assert_int_equal(vlp_folder_content("in"), VLP_HOLDS_PICTURES);
    document_start(NULL, "", NULL);
    assert_int_equal(rename("in", "moved"), 0);
    write_text("moved/b.pgm", "P2 1 1 255 40");
    const vlp_document *document = document_start(TEST_PLUGINS, "moved/work.json", NULL);
    assert_string_equal(document->messages.news, "2 results were kept.");
    assert_int_equal(first_number("mask"), 1);
    assert_int_equal(first_number("flooded"), 120);
    document_start(NULL, "", NULL);
    write_text("moved/a.pgm", "P2 1 1 255 100");
    document_start(TEST_PLUGINS, "moved/work.json", NULL);
    CONTAINS(document->messages.news,
             "1 result was kept. Computed again: threshold, as its input 'image' has changed");
    assert_int_equal(first_number("mask"), 0);
    assert_false(asks_on_quitting());
}

/* As `cp -p` or an archive leaves it. */
static void write_with_old_time(const char *path, const char *text) {
    const struct timespec times[2] = {{.tv_sec = 1000}, {.tv_sec = 1000}};
    assert_true(g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

TEST(a_file_that_changes_and_keeps_its_size_and_time_gets_another_checksum) {
    vlp_checksums *checksums = vlp_checksums_new(NULL);
    g_autoptr(GString) before = g_string_new(NULL);
    g_autoptr(GString) after = g_string_new(NULL);
    write_with_old_time("a.txt", "one");
    vlp_checksums_describe(checksums, "a.txt", before);
    write_with_old_time("a.txt", "two");
    vlp_checksums_describe(checksums, "a.txt", after);
    vlp_checksums_free(checksums);
    assert_string_not_equal(before->str, after->str);
}

TEST(a_session_that_was_saved_elsewhere_meanwhile_is_not_replaced_unasked) {
    vlp_document *document = start_saved_work(0);
    SUCCEEDS(vlp_document_save_session_again(document, &error));
    write_text("in/work.json", "theirs");
    FAILS_WITH(vlp_document_save_session_again(document, &error), "changed elsewhere");
    g_autofree char *text = read_bytes("in/work.json", NULL);
    assert_string_equal(text, "theirs");
    save_session("in/work.json");
    SUCCEEDS(vlp_document_save_session_again(document, &error));
}

TEST(an_edit_that_is_undone_says_whose_result_was_kept) {
    vlp_document *document = start_saved_work(PLENTY);
    set_parameter("grey", "200");
    /* A quick step is not looked for in the store. */
    vlp_node_of(document, layer_named("flooded"))->compute_ms = 1000;
    press_undo();
    CONTAINS(document->messages.news, "The result of flood was kept");
}

TEST(a_changed_plugin_or_parameter_file_makes_a_result_stale) {
    write_text("a.pgm", "P2 1 1 255 1");
    write_text("table.bin", "d");
    install_plugin(FAULTY_FILE("evolving_1"), "mine/evolving.so");
    install_plugin(BUILD_FOLDER "/tests/host/spelling/spell.so", "mine/spell.so");
    document_limit_results(PLENTY);
    const vlp_document *document = document_start("mine", "a.pgm", "evolve");
    select_layer("a.pgm");
    choose_operation("spell");
    set_parameter("words", "P");
    set_parameter("table", "table.bin");
    press_run();
    assert_true(g_file_set_contents("table.bin", "de", -1, NULL));
    document_await_rewrite();
    assert_int_equal(vlp_metric_value(step_of(document, "bytes")->metrics, "length"), 3);
    save_session("s.json");
    document_start("mine", "s.json", NULL);
    assert_true(was_kept(document, "bytes"));
    assert_int_equal(vlp_metric_value(step_of(document, "bytes")->metrics, "length"), 3);
    document_start(NULL, "", NULL);
    write_text("table.bin", "df");
    install_plugin(FAULTY_FILE("evolving_2"), "mine/evolving.so");
    document_start("mine", "s.json", NULL);
    CONTAINS(document->messages.news,
             "evolve, as its plugin has changed; spell, as its parameters have changed");
}

static void assert_files_equal(const char *one, const char *other) {
    size_t size, other_size;
    g_autofree char *bytes = read_bytes(one, &size), *other_bytes = read_bytes(other, &other_size);
    assert_int_equal(size, other_size);
    assert_memory_equal(bytes, other_bytes, size);
}

/* Each layer's name is followed by a file that can hold it. */
static void assert_all_come_back(const char *plugins, const char *const *exports) {
    for (const char *const *each = exports; *each; each += 2) {
        g_autofree char *path = g_strconcat("first/", each[1], NULL);
        export_layer(each[0], path);
    }
    save_session("s.json");
    const vlp_document *document = document_start(plugins, "s.json", NULL);
    for (const char *const *each = exports; *each; each += 2) {
        g_autofree char *path = g_strconcat("first/", each[1], NULL);
        REQUIRE(was_kept(document, each[0]), "%s was computed again", each[0]);
        assert_int_equal(rename(path, "earlier"), 0);
        export_layer(each[0], path);
        assert_files_equal(path, "earlier");
    }
}

static void write_visits(void) {
    for (int index = 0; index < 6; index++) {
        g_autofree char *path = g_strdup_printf("%s/%d.png", index < 3 ? "a" : "b", index);
        write_photograph(path, 32, 24);
    }
}

TEST(sets_scenes_meshes_tables_and_placed_volumes_come_back_as_they_were) {
    write_visits();
    document_limit_results(PLENTY);
    document_start(POSING, "a b", "change");
    assert_all_come_back(POSING, (const char *[]){"before views", "transforms.json", "after scene",
                                                  "scene.vlp", NULL});
    cube_case_write(0);
    document_start(TEST_PLUGINS, "cube.binvox views a/0.png", "two-boxes");
    select_layer("cube.binvox");
    choose_operation("edt");
    press_run();
    select_layer("0.png");
    choose_operation("two-squares");
    press_run();
    assert_all_come_back(TEST_PLUGINS, (const char *[]){"objects", "objects.json", "mesh",
                                                        "mesh.ply", "distance", "a.nrrd", NULL});
}

TEST(a_kept_scene_needs_no_question_and_is_not_taken_for_a_copy_of_its_photographs) {
    write_visits();
    document_limit_results(PLENTY);
    const vlp_document *document = document_start(POSING, "a", "voxel");
    assert_true(asks_on_quitting());
    save_session("s.json");
    assert_false(asks_on_quitting());
    for (int index = 0; index < 3; index++) {
        g_autofree char *path = g_strdup_printf("copy/%d.png", index);
        write_photograph(path, 32, 24);
    }
    open_path("copy");
    press_run();
    CONTAINS(vlp_views_at(vlp_document_selected(document)->value->views, 0)->path, "copy/0.png");
}

static bool has_no_job(const vlp_document *document) {
    return !document->job;
}

TEST(a_stopped_result_stays_with_its_warning_until_it_is_run_again) {
    write_text("a.pgm", "P2 1 1 255 40");
    document_limit_results(PLENTY);
    const vlp_document *document = document_start(TEST_PLUGINS, "a.pgm", "ripen");
    vlp_steps_finish_early(document);
    document_await(has_no_job);
    save_session("s.json");
    document_start(TEST_PLUGINS, "s.json", NULL);
    CONTAINS(first_notice(), "was stopped");
    choose_operation("ripen");
    press_run();
    assert_non_null(document->job);
}

static char *result_path(const vlp_document *document, const char *layer) {
    return g_strdup_printf("in/work.results/%s.result",
                           step_of(document, layer)->stored.result->key.text);
}

TEST(a_damaged_result_is_computed_again) {
    const vlp_document *document = start_saved_work(PLENTY);
    g_autofree char *path = result_path(document, "flooded");
    size_t size;
    g_autofree char *bytes = read_bytes(path, &size);
    bytes[size - 5] ^= 1;
    write_bytes(path, bytes, size);
    document_start(TEST_PLUGINS, "in/work.json", NULL);
    CONTAINS(document->messages.news, "flood, as no result was kept");
    assert_int_equal(first_number("flooded"), 120);
}

TEST(a_full_store_gives_up_its_own_old_results_and_nothing_else) {
    const char *const others[] = {"in/work.results/notes.txt", "in/work.results/kept.result",
                                  "in/work.results/0123456789abcdef0123456789abcdef.result",
                                  "in/work.results/0123456789abcdef0123456789abcdef-0.vlp"};
    const char *const link = "in/work.results/ffffffffffffffffffffffffffffffff.result";
    for (size_t index = 0; index < G_N_ELEMENTS(others); index++)
        write_text(others[index], index == 1 ? "voxloupe result 1\n" : "The user's own");
    assert_int_equal(symlink("kept.result", link), 0);
    vlp_document *document = start_saved_work(PLENTY);
    g_autofree char *mask = result_path(document, "mask"), *old = result_path(document, "flooded");
    size_t size;
    g_free(read_bytes(old, &size));
    document->options.max_results = 5 * size / 2;
    set_parameter("grey", "200");
    g_autofree char *latest = result_path(document, "flooded");
    assert_false(g_file_test(old, G_FILE_TEST_EXISTS));
    assert_true(g_file_test(mask, G_FILE_TEST_EXISTS) && g_file_test(latest, G_FILE_TEST_EXISTS));
    document->options.max_results = 1;
    set_parameter("grey", "210");
    CONTAINS(first_notice(), "has no room for it");
    assert_true(g_file_test(mask, G_FILE_TEST_EXISTS));
    assert_int_equal(count_files("in/work.results"), G_N_ELEMENTS(others) + 2);
}

TEST(with_no_store_nothing_is_written) {
    start_saved_work(0);
    assert_int_equal(count_files("in"), 3);
}

/* The document ends as it does on SIGTERM, with no question. */
TEST(unsaved_work_is_offered_with_its_results_and_goes_on_in_its_session) {
    document_give_home();
    vlp_document *document = start_saved_work(PLENTY);
    document_start(TEST_PLUGINS, "in/work.json", NULL);
    assert_null(document->recovery.offered.path);
    set_parameter("grey", "200");
    document_start(TEST_PLUGINS, "", NULL);
    CONTAINS(document->recovery.offer, "work.json");
    vlp_recovery_answer(document, VLP_ASK_LATER);
    document_start(TEST_PLUGINS, "", NULL);
    vlp_recovery_answer(document, VLP_RECOVER);
    document_settle();
    assert_int_equal(first_number("flooded"), 200);
    assert_true(was_kept(document, "flooded"));
    CONTAINS(document->session, "in/work.json");
    assert_true(asks_on_quitting());
    SUCCEEDS(vlp_document_save_session_again(document, &error));
    document_settle();
    document_start(NULL, "", NULL);
    assert_null(document->recovery.offered.path);
    assert_int_equal(count_files("home/unsaved"), 0);
}

TEST(work_that_is_alive_or_was_given_up_is_not_offered) {
    write_text("a.pgm", "P2 1 1 255 40");
    document_give_home();
    document_limit_results(PLENTY);
    vlp_document *document = document_start(TEST_PLUGINS, "a.pgm", "flood");
    vlp_recovery_find(document);
    assert_null(document->recovery.offered.path);
    document_start(TEST_PLUGINS, "a.pgm", "flood");
    assert_true(was_kept(document, "flooded"));
    CONTAINS(document->recovery.offer, "a.pgm");
    vlp_recovery_answer(document, VLP_DISCARD_WORK);
    vlp_close_ask(document, (vlp_close_request){.kind = VLP_QUITTING});
    document_start(NULL, "", NULL);
    assert_int_equal(count_files("home/unsaved"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(only_what_is_stale_is_computed_again_even_after_the_project_has_moved),
        WITH_DOCUMENT(a_file_that_changes_and_keeps_its_size_and_time_gets_another_checksum),
        WITH_DOCUMENT(a_session_that_was_saved_elsewhere_meanwhile_is_not_replaced_unasked),
        WITH_DOCUMENT(an_edit_that_is_undone_says_whose_result_was_kept),
        WITH_DOCUMENT(a_changed_plugin_or_parameter_file_makes_a_result_stale),
        WITH_DOCUMENT(sets_scenes_meshes_tables_and_placed_volumes_come_back_as_they_were),
        WITH_DOCUMENT(
            a_kept_scene_needs_no_question_and_is_not_taken_for_a_copy_of_its_photographs),
        WITH_DOCUMENT(a_stopped_result_stays_with_its_warning_until_it_is_run_again),
        WITH_DOCUMENT(a_damaged_result_is_computed_again),
        WITH_DOCUMENT(a_full_store_gives_up_its_own_old_results_and_nothing_else),
        WITH_DOCUMENT(with_no_store_nothing_is_written),
        WITH_DOCUMENT(unsaved_work_is_offered_with_its_results_and_goes_on_in_its_session),
        WITH_DOCUMENT(work_that_is_alive_or_was_given_up_is_not_offered)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
