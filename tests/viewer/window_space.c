/* The 3D view, in the real window. */
#include "tests/support/scenes/cube_case.h"
#include "tests/support/scenes/random_scene.h"
#include "tests/support/scenes/scene_case.h"
#include "tests/support/viewer/desktop.h"

static const spot MIDDLE = {CANVAS_X, CANVAS_Y};
static const double FAR_X = 5e6;
/* Seen from the front, a unit at the cube's near face. */
static const double CUBE_PIXELS = 1.5 * CANVAS_HEIGHT / (1.5 * 1.7320508 - 0.5);

/* A solid unit cube, with the views of the empty one. */
static void write_cube(double x) {
    cube_case_write(x);
    g_autofree char *cube = g_strdup_printf(
        "#binvox 1\ndim 8 8 8\ntranslate %.3f 0 0\nscale 1\ndata\n\1\377\1\377\1\2", x);
    write_text("cube.binvox", cube);
}

/* Red, and upright through the cube: in front of it at its left, and behind it at its right. */
static void write_blade(double x) {
    g_autofree char *blade = g_strdup_printf(
        "ply\nformat ascii 1.0\nelement vertex 4\nproperty double x\nproperty double y\n"
        "property double z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
        "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
        "%.1f -0.3 0.2 255 0 0\n%.1f 0.3 0.2 255 0 0\n%.1f 0.3 0.8 255 0 0\n%.1f -0.3 0.8 255 0 0\n"
        "3 0 1 2\n3 0 2 3\n",
        x - 0.1, x + 1.1, x + 1.1, x - 0.1);
    write_text("blade.ply", blade);
}

static spot on_front(double x, double z) {
    return (spot){CANVAS_X + (int)((x - 0.5) * CUBE_PIXELS),
                  CANVAS_Y - (int)((z - 0.5) * CUBE_PIXELS)};
}

static void assert_point(const char *key, double x, double y, double z, double tolerance) {
    const double expected[3] = {x, y, z};
    for (size_t axis = 0; axis < 3; axis++)
        NEAR(json_number_value(json_array_get(traced(key), axis)), expected[axis], tolerance);
}

TEST(a_scene_and_a_mesh_hide_each_other_and_are_picked_measured_and_clipped_far_from_the_origin) {
    write_cube(FAR_X);
    write_blade(FAR_X);
    process viewer = viewer_start("cube.binvox blade.ply --backend cpu");
    click("Front");
    await_hue(on_front(0.3, 0.5), 0xFF0000);
    await_hue(on_front(0.7, 0.5), 0xFFFFFF);
    /* Through a faint scene, the blade shows where it was hidden. */
    click_at(widget_spot("opacity", 0.2));
    await_hue(on_front(0.7, 0.5), 0xFF0000);
    click_at(widget_spot("opacity", 0.999));
    click("Measure");
    click_at(on_front(0.6, 0.1));
    click_at(on_front(0.9, 0.5));
    assert_point("space/pointed", FAR_X + 0.9, 0, 0.5, 0.03);
    NEAR(traced_number("space/measured"), 0.5, 0.01);
    click("Measure");
    click("close Length 1");
    /* Cutting the cube's front away bares more of the blade, and cuts its near end too. */
    click("Clip");
    click("y low");
    perform("type 0.05");
    perform("key Return");
    point_at(on_front(0.3, 0.5));
    await_hue(on_front(0.3, 0.5), 0xFFFFFF);
    NEAR(traced_number("space/pointed/1"), 0.05, 0.03);
    drag(widget_spot("clip +x", 0.5), -150, 0, 1);
    point_at(on_front(0.9, 0.5));
    assert_null(traced("space/pointed"));
    /* A hidden layer's name shows it alone, from where the last was seen. */
    click("Clip");
    click("tick blade.ply");
    click("layer blade.ply");
    await_hue(on_front(0.7, 0.5), 0xFF0000);
    click_at(widget_spot("opacity", 0.1));
    await_hue(on_front(0.7, 0.5), 0);
    assert_false(traced_number("layers/cube.binvox/visible"));
    viewer_quit(&viewer);
}

TEST(a_photograph_is_measured_and_a_path_through_viewpoints_is_saved_as_frames) {
    write_cube(0);
    write_blade(0);
    process viewer = viewer_start("views cube.binvox blade.ply --backend cpu");
    perform("key m");
    click("Height");
    click_at(spot_on_page(CUBE_VIEW_SIDE, CUBE_VIEW_SIDE, 13, 18));
    click_at(spot_on_page(CUBE_VIEW_SIDE, CUBE_VIEW_SIDE, 17, 12));
    assert_in_range(100 * traced_number("space/measured"), 45, 60);
    click("Export the table…");
    perform("key Return");
    g_autofree char *table = read_bytes("measurements.csv", NULL);
    CONTAINS(table, "Height 1");
    click("layer cube.binvox");
    perform("key 2 v 2 v");
    click("Save pictures…");
    click("Path");
    const char *const numbers[][2] = {{"frames", "2"}, {"width", "300"}, {"height", "200"}};
    for (size_t index = 0; index < G_N_ELEMENTS(numbers); index++) {
        click(numbers[index][0]);
        enter_text(numbers[index][1]);
    }
    click("Save");
    /* The blade stands out of the cube's front, and not out of its back. */
    g_auto(vlp_array) front = read_array("view-0001.png"), back = read_array("view-0002.png");
    assert_true(front.shape.extent[0] == 200 && front.shape.extent[1] == 300);
    assert_int_equal(colour_hue(screenshot_colour(&front, (spot){100, 125})), 0xFF0000);
    assert_int_equal(colour_hue(screenshot_colour(&back, (spot){100, 125})), 0xFFFFFF);
    viewer_discard(&viewer);
}

TEST(the_point_under_the_pointer_stays_through_an_orbit_and_a_zoom_and_flying_moves_the_eye) {
    write_cube(0);
    const spot corner = on_front(0.85, 0.8);
    process viewer = viewer_start("cube.binvox --backend cpu");
    click("Front");
    drag(corner, -100, 60, 1);
    AT_LEAST(traced_number("layers/cube.binvox/camera/elevation"), 0.2);
    point_at(corner);
    assert_point("space/pointed", 0.85, 0, 0.8, 0.03);
    perform("click --delay 0 --repeat 3 4");
    assert_point("space/pointed", 0.85, 0, 0.8, 0.03);
    drag(corner, -90, 40, 3);
    assert_point("space/pointed", 0.85, 0, 0.8, 0.03);
    click("Front");
    click("Fly");
    point_at(MIDDLE);
    perform("click --delay 0 --repeat 4 4");
    assert_point("layers/cube.binvox/camera/target", 0.5, 0.5 + 4 * 0.05 * sqrt(0.75), 0.5, 1e-6);
    viewer_quit(&viewer);
}

TEST(a_click_inspects_a_ray_and_leads_through_a_camera_that_sees_it) {
    write_cube(0);
    process viewer = viewer_start("cube.binvox views --backend cpu");
    click("Front");
    click_at(on_front(0.3, 0.8));
    assert_point("space/inspected", 0.3, 0.06, 0.8, 0.08);
    assert_true(has_widget("ray"));
    click("entry 007.pgm");
    click("Close");
    await_colour(MIDDLE, CUBE_FIRST_GREY * 0x010101, true);
    perform("key Right");
    await_colour(MIDDLE, CUBE_LAST_GREY * 0x010101, true);
    /* The near face is 2.5 from the camera, so that a unit there is 0.4 of the picture. */
    click("Render");
    point_at(spot_on_page(10, 10, 5 + 4 * 0.25, 5 - 4 * 0.4));
    assert_point("space/pointed", 0.75, 0, 0.9, 0.03);
    click("Difference");
    await_colour(MIDDLE, CUBE_LAST_GREY * 0x010101, false);
    click("Leave");
    assert_point("layers/cube.binvox/camera/target", 0.5, 0.5, 0.5, 1e-9);
    viewer_quit(&viewer);
}

TEST(a_slice_lies_at_its_place_in_the_scene) {
    write_cube(0);
    process viewer =
        viewer_start("cube.binvox --run edt --box=-1,0,0,1,1,1 --cell-size 0.2 --backend cpu");
    click("In 3D");
    click("y");
    click("layer cube.binvox");
    click("Front");
    point_at(on_front(-0.15, 0.5));
    NEAR(traced_number("space/pointed/1"), 0.5, 0.01);
    point_at(on_front(0.5, 0.5));
    NEAR(traced_number("space/pointed/1"), 0, 0.03);
    click("Clip");
    point_at(on_front(-0.15, 0.3));
    assert_null(traced("space/pointed"));
    click("Clip");
    /* Yellow is the end of the map: all of the cube is solid. */
    choose("look", "Occupancy");
    await_hue(MIDDLE, 0xFFFF00);
    viewer_quit(&viewer);
}

TEST(the_clip_box_bounds_a_reconstruction_and_quitting_asks_to_save_it) {
    write_cube(0);
    process viewer = viewer_start("views --run reconstruct --method bayes --box=0,0,0,1,1,1 "
                                  "--cell-size 0.1 --backend cpu");
    click("Clip");
    click("x high");
    perform("type 0.4");
    click("Run reconstruct within it");
    assert_int_equal(traced_number("layers/scene/revision"), 2);
    click("close scene");
    click("Go back");
    perform("key ctrl+q");
    click("Export the scene…");
    click_to_end("Save", &viewer);
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    double least[3], most[3];
    vlp_scene_bounds(scene, least, most);
    AT_MOST(most[0] - least[0], 0.6 * (most[1] - least[1]));
}

TEST(a_mesh_is_listed_after_a_run_and_shown_on_a_click) {
    write_text("grey.pgm", "P2 1 1 255 90");
    process viewer = viewer_start("grey.pgm --run two-squares");
    await_colour(MIDDLE, 0x5A5A5A, true);
    click("layer mesh");
    await_hue(MIDDLE, 0xFF0000);
    click("Shaded");
    await_hue(MIDDLE, 0xFFFFFF);
    perform("key c");
    drag(MIDDLE, -700, 0, 1);
    await_hue(MIDDLE, 0x00FF00);
    perform("key f");
    await_hue(MIDDLE, 0xFF0000);
    viewer_quit(&viewer);
}

TEST(a_scene_still_orbits_when_only_coarse_frames_fit_in_memory) {
    const spot below = {CANVAS_X, CANVAS_Y + 60};
    g_autofree random_scene *scene = random_scene_new(1, 0);
    for (int index = 0; index < RANDOM_BLOCKS; index++)
        for (size_t cell = 0; cell < scene->blocks[index].cells; cell++) {
            scene->blocks[index].alpha[cell] = 1e5F;
            scene->blocks[index].records[cell][0] = index == 2 ? 200 : 100;
        }
    random_scene_write(scene, "scene", "boxm2_gauss_grey", 2);
    process viewer = viewer_start("scene --backend cpu --max-memory 4M");
    CONTAINS(traced_text("notices/0"), "memory limit");
    await_colour(below, 0x646464, true);
    drag((spot){CANVAS_X + 400, CANVAS_Y + 380}, -570, -95, 1);
    await_colour(below, 0xC8C8C8, true);
    viewer_quit(&viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DESKTOP(a_photograph_is_measured_and_a_path_through_viewpoints_is_saved_as_frames),
        ON_DESKTOP(
            a_scene_and_a_mesh_hide_each_other_and_are_picked_measured_and_clipped_far_from_the_origin),
        ON_DESKTOP(
            the_point_under_the_pointer_stays_through_an_orbit_and_a_zoom_and_flying_moves_the_eye),
        ON_DESKTOP(a_click_inspects_a_ray_and_leads_through_a_camera_that_sees_it),
        ON_DESKTOP(a_slice_lies_at_its_place_in_the_scene),
        ON_DESKTOP(the_clip_box_bounds_a_reconstruction_and_quitting_asks_to_save_it),
        ON_DESKTOP(a_mesh_is_listed_after_a_run_and_shown_on_a_click),
        ON_DESKTOP(a_scene_still_orbits_when_only_coarse_frames_fit_in_memory)};
    return desktop_is_possible() ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
