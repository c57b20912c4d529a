/* From bare photographs to a scene in metres, in the real window. */
#include "tests/support/files/view_case.h"
#include "tests/support/viewer/desktop.h"

/* The cameras stand 20 apart along x, and their one tie point 50 above them. */
static process start_with_photographs(void) {
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/host/posing", TRUE);
    write_photograph("photos/a.png", 32, 24);
    write_photograph("photos/b.png", 32, 24);
    write_photograph("photos/c.png", 32, 24);
    write_text("p.txt", "a -20 0 0\nb 0 0 0\nc 20 0 0\n");
    return viewer_start("photos --positions p.txt --backend cpu");
}

/* As seen from the front. */
static spot at_camera(double x) {
    const double pixels = CANVAS_HEIGHT / (2 * hypot(20, 25));
    return (spot){CANVAS_X + (int)(x * pixels), CANVAS_Y + (int)(25 * pixels)};
}

static void save_as(const char *keys, const char *name) {
    perform("key %s", keys);
    perform("key ctrl+a");
    enter_text(name);
}

TEST(cameras_are_shown_as_they_are_found_and_go_if_that_is_cancelled) {
    process viewer = start_with_photographs();
    click("wait");
    click("Find the cameras");
    await_traced("selected", "views");
    assert_true(traced_number("layers/views/in-3d"));
    assert_false(has_widget("Export…"));
    click("Cancel");
    await_rest();
    assert_null(traced("layers/views"));
    assert_true(has_widget("Find the cameras"));
    viewer_quit(&viewer);
}

TEST(a_known_length_gives_a_set_in_metres_that_is_exported_and_comes_back_with_its_session) {
    process viewer = start_with_photographs();
    click("Find the cameras");
    choose("up", "+z");
    click("Front");
    click("Measure");
    click_at(at_camera(-20));
    click_at(at_camera(20));
    NEAR(traced_number("space/measured"), 40, 1e-9);
    click("known");
    enter_text("10");
    assert_string_equal(traced_text("selected"), "scaled");
    save_as("ctrl+e", "model");
    g_autoptr(vlp_views) views = read_views("model");
    g_auto(vlp_marks) ties = {0};
    SUCCEEDS(vlp_views_read_ties(views, &ties, &error));
    NEAR(vlp_views_at(views, 2)->camera.centre[0], 5, 1e-9);
    NEAR(vlp_array_get(&ties.of[VLP_MARK_PLACES], 2), 12.5, 1e-9);
    assert_true(views->datum.is_metric);
    click("Top");
    const double elevation = traced_number("layers/scaled/camera/elevation");
    save_as("ctrl+s", "s.json");
    viewer_quit(&viewer);

    viewer = viewer_start("s.json");
    assert_string_equal(traced_text("selected"), "scaled");
    NEAR(traced_number("layers/scaled/camera/elevation"), elevation, 1e-3);
    click("voxel");
    click("Run");
    assert_string_equal(traced_text("selected"), "scene");
    click("Look through");
    assert_int_equal(traced_number("space/through"), 1);
    viewer_discard(&viewer);
    program_run("run s.json -o out");
    vlp_views_free(read_views("out/scaled"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DESKTOP(cameras_are_shown_as_they_are_found_and_go_if_that_is_cancelled),
        ON_DESKTOP(
            a_known_length_gives_a_set_in_metres_that_is_exported_and_comes_back_with_its_session)};
    return desktop_is_possible() ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
