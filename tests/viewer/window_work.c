/* Opening, running, editing and saving, in the real window. */
#include "tests/support/scenes/cube_case.h"
#include "tests/support/scenes/scene_case.h"
#include "tests/support/viewer/desktop.h"
#include "tests/support/viewer/noise_pair.h"

static const spot MIDDLE = {CANVAS_X, CANVAS_Y};

/* Floods a picture, and thresholds both the flood and the picture at 127. */
static process start_chain(void) {
    write_text("in/a.pgm", "P2 1 1 255 40");
    process viewer = viewer_start("in/a.pgm --run flood");
    choose("operation", "threshold");
    click("Run");
    click("layer a.pgm");
    choose("operation", "threshold");
    click("Run");
    click("tick threshold of a.pgm");
    click("layer flooded");
    return viewer;
}

static bool middle_has(const char *line) {
    point_at(MIDDLE);
    return strstr(traced_text("values"), line);
}

TEST(it_stays_open_after_bad_input_and_opens_a_typed_path) {
    write_text("cut.pgm", "P5 9 9 255\nabc");
    write_text("grey.pgm", "P2 1 1 255 90");
    process viewer = viewer_start("cut.pgm");
    CONTAINS(traced_text("notices/0"), "cut.pgm");
    assert_true(has_widget("Explore the demo town"));
    perform("key ctrl+o");
    enter_text("grey.pgm");
    await_colour(MIDDLE, 0x5A5A5A, true);
    viewer_quit(&viewer);
}

TEST(the_browser_opens_a_folders_pair_which_is_then_recent_and_is_offered_stereo) {
    g_unsetenv("VOXLOUPE_PLUGIN_PATH");
    write_noise("data/a##%s/left.png");
    write_noise("data/a##%s/right.png");
    write_text("data/mask.pgm", "P2 2 1 255 0 255");
    process viewer = viewer_start("");
    click("Open files or a folder…");
    click("entry data");
    click("entry a##%s");
    click("Open");
    click("Run");
    assert_string_equal(traced_text("selected"), "disparity");
    click("subpixel");
    click("min-disparity");
    enter_text("0");
    click("Copy as command");
    CONTAINS(traced_text("copied"), "--no-subpixel");
    CONTAINS(traced_text("copied"), "--min-disparity 0");
    click("Open…");
    click("entry mask.pgm");
    click("Open");
    click("Run");
    assert_string_equal(traced_text("selected"), "distance");
    /* The other operation that suits a lone picture is one click away. */
    click("superpixels");
    click("Run");
    assert_string_equal(traced_text("selected"), "labels");
    viewer_discard(&viewer);
    viewer = viewer_start("");
    g_autofree char *folder = g_canonicalize_filename("data/a##%s", NULL),
                    *entry = g_strconcat("entry ", folder, NULL);
    click(entry);
    assert_non_null(traced("layers/right.png"));
    viewer_quit(&viewer);
}

TEST(a_set_of_views_is_split_by_name_with_a_click_and_stays_so_in_a_session) {
    cube_case_write(0);
    assert_int_equal(rename("views/007.pgm", "views/later7.pgm") |
                         rename("views/007.txt", "views/later7.txt"),
                     0);
    process viewer = viewer_start("views");
    await_colour(MIDDLE, CUBE_LAST_GREY * 0x010101, true);
    click("later*");
    perform("key ctrl+s");
    perform("key Return");
    viewer_quit(&viewer);
    viewer = viewer_start("session.json");
    assert_string_equal(traced_text("selected"), "views later*");
    await_colour(MIDDLE, CUBE_FIRST_GREY * 0x010101, true);
    viewer_quit(&viewer);
}

TEST(a_job_runs_beside_the_interface_and_can_be_cancelled) {
    write_text("dark.pgm", "P2 1 1 255 40");
    write_text("light.pgm", "P2 1 1 255 200");
    process viewer = viewer_start("dark.pgm light.pgm --run endless");
    assert_string_equal(traced_text("running"), "endless");
    click("layer light.pgm");
    await_colour(MIDDLE, 0xC8C8C8, true);
    click("Cancel");
    await_rest();
    assert_int_equal(json_object_size(traced("layers")), 2);
    perform("key ctrl+r");
    assert_string_equal(traced_text("running"), "endless");
    viewer_quit(&viewer);
}

TEST(a_slider_cancels_the_job_recomputes_only_its_dependants_and_is_undone) {
    process viewer = start_chain();
    assert_true(middle_has("threshold of flooded: 0"));
    click_at(widget_spot("grey", 0.1));
    assert_string_equal(traced_text("running"), "flood");
    drag(widget_spot("grey", 0.6), 30, 0, 1);
    await_rest();
    assert_true(middle_has("threshold of flooded: 1"));
    AT_LEAST(traced_number("layers/threshold of flooded/revision"), 2);
    assert_int_equal(traced_number("layers/threshold of a.pgm/revision"), 1);
    /* The whole drag is one edit. */
    click("Undo");
    assert_string_equal(traced_text("running"), "flood");
    perform("key ctrl+z");
    await_rest();
    assert_true(middle_has("flooded: 120\nthreshold of flooded: 0"));
    /* A failure leaves the last result, and its message goes once the cause has. */
    click_at(widget_spot("grey", 0.999));
    CONTAINS(traced_text("notices/0"), "too bright");
    assert_true(middle_has("flooded: 120"));
    click("Undo");
    assert_null(traced("notices/0"));
    click("live");
    click_at(widget_spot("grey", 0.8));
    assert_true(middle_has("threshold of flooded: 0"));
    click("Run");
    assert_true(middle_has("threshold of flooded: 1"));
    click("Copy as command");
    CONTAINS(traced_text("copied"), "in/a.pgm -o flooded.tif --grey 2");
    viewer_discard(&viewer);
}

TEST(a_typed_parameter_changes_the_overlay) {
    write_text("grey.pgm", "P2 1 1 255 90");
    process viewer = viewer_start("grey.pgm --run threshold");
    await_colour(MIDDLE, 0x5A5A5A, true);
    click("level");
    enter_text("50");
    await_colour(MIDDLE, 0x5A5A5A, false);
    perform("key space");
    await_colour(MIDDLE, 0x5A5A5A, true);
    viewer_discard(&viewer);
}

TEST(a_saved_session_reopens_as_it_was_elsewhere) {
    process viewer = start_chain();
    click_at(widget_spot("grey", 0.8));
    click("layer threshold of flooded");
    choose("colours", "Ember");
    click("Export…");
    enter_text("in/a.pgm");
    assert_true(has_widget("Cancel"));
    perform("key Escape");
    click("Export…");
    enter_text("in/mask.npy");
    assert_true(g_file_test("in/mask.npy", G_FILE_TEST_EXISTS));
    const uint32_t colour = screen_colour(MIDDLE);
    perform("key ctrl+s");
    enter_text("in/work.json");
    json_auto_t *layers = json_deep_copy(traced("layers"));
    viewer_quit(&viewer);

    assert_int_equal(rename("in", "moved"), 0);

    viewer = viewer_start("moved/work.json");
    assert_string_equal(traced_text("selected"), "threshold of flooded");
    await_colour(MIDDLE, colour, true);
    const char *name;
    json_t *layer;
    json_object_foreach(layers, name, layer) {
        json_object_set_new(layer, "revision", json_integer(1));
    }
    assert_true(json_equal(layers, traced("layers")));
    viewer_quit(&viewer);
}

TEST(a_session_whose_input_was_missing_is_tried_again_and_is_not_saved_over_once_closed) {
    write_text("s.json",
               "{\"voxloupe_session\": 1, \"nodes\": [{\"id\": 1, \"file\": \"a.pgm\"},"
               "{\"id\": 2, \"file\": \"b.pgm\"}, {\"id\": 3, \"operation\": \"flood\","
               "\"inputs\": {\"image\": {\"node\": 2}}, \"parameters\": {\"grey\": 222}}]}");
    write_text("a.pgm", "P2 2 1 255 40 40");
    process viewer = viewer_start("s.json");
    CONTAINS(traced_text("notices/0"), "b.pgm");
    write_text("b.pgm", "P2 1 1 255 40");
    click("Try again");
    click("layer flooded");
    await_colour(MIDDLE, 0xDEDEDE, true);
    click("close flooded");
    click("close a.pgm");
    click("close b.pgm");
    perform("key ctrl+s");
    g_autofree char *kept = read_bytes("s.json", NULL);
    CONTAINS(kept, "222");
    viewer_quit(&viewer);
}

TEST(an_existing_file_is_replaced_only_after_a_warning) {
    write_text("a.pgm", "P2 1 1 255 40");
    write_text("view.png", "precious");
    process viewer = viewer_start("a.pgm");
    click("File");
    perform("key Escape");
    assert_false(has_widget("Quit"));
    click("File");
    click("Save pictures of the view…");
    click("Save");
    g_autofree char *kept = read_bytes("view.png", NULL);
    assert_string_equal(kept, "precious");
    click("Replace");
    g_auto(vlp_array) picture = read_array("view.png");
    assert_int_equal(picture.shape.extent[0], CANVAS_HEIGHT);
    assert_spot(&picture, (spot){CANVAS_WIDTH / 2, CANVAS_HEIGHT / 2}, 0x282828);
    viewer_quit(&viewer);
}

TEST(a_disparity_becomes_points_in_one_click_whether_made_or_opened) {
    g_unsetenv("VOXLOUPE_PLUGIN_PATH");
    write_noise("left.png");
    write_noise("right.png");
    write_noise_calibration("calib.txt");
    program_run("stereo left.png right.png -o d.pfm");
    for (int opened = 0; opened < 2; opened++) {
        process viewer =
            viewer_start(opened ? "left.png d.pfm" : "left.png right.png --run stereo");
        click("Show in 3D");
        assert_string_equal(traced_text("selected"), "points");
        NEAR(traced_number("layers/points/camera/target/2"), 50.0 * 2 / 10, 0.5);
        viewer_quit(&viewer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DESKTOP(it_stays_open_after_bad_input_and_opens_a_typed_path),
        ON_DESKTOP(the_browser_opens_a_folders_pair_which_is_then_recent_and_is_offered_stereo),
        ON_DESKTOP(a_set_of_views_is_split_by_name_with_a_click_and_stays_so_in_a_session),
        ON_DESKTOP(a_job_runs_beside_the_interface_and_can_be_cancelled),
        ON_DESKTOP(a_slider_cancels_the_job_recomputes_only_its_dependants_and_is_undone),
        ON_DESKTOP(a_typed_parameter_changes_the_overlay),
        ON_DESKTOP(a_saved_session_reopens_as_it_was_elsewhere),
        ON_DESKTOP(
            a_session_whose_input_was_missing_is_tried_again_and_is_not_saved_over_once_closed),
        ON_DESKTOP(an_existing_file_is_replaced_only_after_a_warning),
        ON_DESKTOP(a_disparity_becomes_points_in_one_click_whether_made_or_opened)};
    return desktop_is_possible() ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
