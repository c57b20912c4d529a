/* The viewer asks before it drops edits, and only then. */
#include "tests/support/scenes/cube_case.h"
#include "tests/support/viewer/desktop.h"

#include <glib/gstdio.h>
#include <signal.h>

static const spot MIDDLE = {CANVAS_X, CANVAS_Y};

static const char SESSION[] =
    "{\"voxloupe_session\": 1, \"nodes\": [{\"id\": 1, \"file\": \"a.pgm\"}, {\"id\": 2, "
    "\"operation\": \"threshold\", \"inputs\": {\"image\": {\"node\": 1}}}]}";

static process start_session(void) {
    write_text("a.pgm", "P2 2 1 255 90 200");
    write_text("s.json", SESSION);
    return viewer_start("s.json");
}

static void set_level(const char *level) {
    click("level");
    enter_text(level);
}

static void assert_asks_on_quitting(void) {
    perform("key ctrl+q");
    click("Go back");
}

static void assert_session_has(const char *path, const char *words) {
    g_autofree char *text = read_bytes(path, NULL);
    CONTAINS(text, words);
}

TEST(looking_around_and_edits_that_are_undone_raise_no_question) {
    process viewer = start_session();
    point_at(MIDDLE);
    perform("click 4");
    drag(MIDDLE, 40, 10, 1);
    click("Side by side");
    click("layer a.pgm");
    click("layer mask");
    perform("key space space ctrl+r");
    set_level("50");
    click("Undo");
    viewer_quit(&viewer);
    assert_session_has("s.json", SESSION);
}

TEST(each_kind_of_edit_is_asked_about_until_it_is_saved) {
    process viewer = start_session();
    perform("key space");
    assert_asks_on_quitting();
    perform("key ctrl+s");
    choose("colours", "Ember");
    assert_asks_on_quitting();
    perform("key ctrl+s");
    click("Fork");
    assert_asks_on_quitting();
    perform("key ctrl+s");
    click("close threshold (2)");
    assert_asks_on_quitting();
    perform("key ctrl+s");
    click("layer mask");
    set_level("51");
    /* SDL makes the same event of Ctrl-C and of the window's close button. */
    assert_int_equal(kill(viewer.id, SIGINT), 0);
    await_widget("Save");
    click_to_end("Save", &viewer);
    assert_session_has("s.json", "\"51\"");
}

TEST(opening_a_session_asks_and_a_read_only_one_is_saved_elsewhere) {
    process viewer = start_session();
    set_level("52");
    perform("key ctrl+o");
    enter_text("s.json");
    click("Save");
    click("Copy as command");
    CONTAINS(traced_text("copied"), "--level 52");

    write_text("other.json", SESSION);
    assert_int_equal(g_chmod("s.json", 0444), 0);
    set_level("53");
    perform("key ctrl+o");
    enter_text("other.json");
    click("Save");
    enter_text("copy.json");
    click("Copy as command");
    assert_null(strstr(traced_text("copied"), "--level"));
    assert_session_has("s.json", "\"52\"");
    assert_session_has("copy.json", "\"53\"");

    set_level("54");
    perform("key ctrl+q");
    assert_int_equal(kill(viewer.id, SIGTERM), 0);
    assert_int_equal(process_end(&viewer), 0);
}

TEST(nothing_that_is_saved_replaces_the_session_or_a_camera) {
    cube_case_write(0);
    process viewer = viewer_start("cube.binvox views --run two-boxes --show objects");
    perform("key ctrl+s");
    enter_text("views/007.txt");
    assert_false(has_widget("Replace"));
    perform("key Escape");
    perform("key ctrl+s");
    enter_text("work.json");
    perform("key ctrl+e");
    enter_text("work.json");
    assert_true(has_widget("Cancel") && !has_widget("Replace"));
    perform("key Escape");
    viewer_quit(&viewer);
    assert_session_has("work.json", "two-boxes");
}

TEST(after_a_crash_the_unsaved_work_is_offered_with_its_results) {
    process viewer = start_session();
    set_level("50");
    await_rest();
    kill(viewer.id, SIGKILL);
    process_end(&viewer);
    viewer = viewer_start("");
    click("Recover it");
    assert_string_equal(traced_text("news"), "1 result was kept.");
    point_at((spot){CANVAS_X - 100, CANVAS_Y});
    await_traced("values", "mask: 1");
    perform("key ctrl+s");
    viewer_quit(&viewer);
    assert_session_has("s.json", "\"50\"");
    assert_int_equal(count_files(".desktop/voxloupe/unsaved"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DESKTOP(looking_around_and_edits_that_are_undone_raise_no_question),
        ON_DESKTOP(each_kind_of_edit_is_asked_about_until_it_is_saved),
        ON_DESKTOP(opening_a_session_asks_and_a_read_only_one_is_saved_elsewhere),
        ON_DESKTOP(nothing_that_is_saved_replaces_the_session_or_a_camera),
        ON_DESKTOP(after_a_crash_the_unsaved_work_is_offered_with_its_results)};
    return desktop_is_possible() ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
