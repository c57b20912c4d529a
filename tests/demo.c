/* The operations against the demo town's exact truth. The tests share one small town. */
#include "tests/support/screenshot.h"

#define TOWN "town --scale 0.35 --no-view"

static int make_town(void **state) {
    const int entered = workspace_enter(state);
    program_run("demo " TOWN);
    return entered;
}

static double share_within(const vlp_array *found, const vlp_array *truth, double tolerance) {
    double close = 0, known = 0;
    for (size_t index = 0; index < vlp_shape_count(&truth->shape); index++) {
        close += fabs(vlp_array_get(found, index) - vlp_array_get(truth, index)) <= tolerance;
        known += isnan(vlp_array_get(truth, index)) ? 0 : 1;
    }
    return close / known;
}

TEST(stereo_finds_the_true_disparity) {
    program_run("stereo town/stereo/left.png town/stereo/right.png -o d.pfm");
    g_auto(vlp_array) found = read_array("d.pfm");
    g_auto(vlp_array) truth = read_array("town/stereo/true-disparity.pfm");
    AT_LEAST(share_within(&found, &truth, 1), 0.93);
    AT_LEAST(share_within(&found, &truth, 0.5), 0.85);
}

TEST(the_scene_renders_as_the_photographs_and_their_depth) {
    program_run("render town/scene town/visit1/views --only '0[05].png' -o 'i/{name}.png' --depth "
                "'d/{name}.npy'");
    assert_int_equal(count_files("i"), 2);
    g_auto(vlp_array) depth = read_array("d/05.npy");
    g_auto(vlp_array) true_depth = read_array("town/visit1/depth/05.npy");
    AT_LEAST(share_within(&depth, &true_depth, 0.35), 0.93);

    g_auto(vlp_array) image = read_array("i/05.png");
    g_auto(vlp_array) photograph = read_array("town/visit1/views/05.png");
    for (size_t index = 0; index < vlp_shape_count(&image.shape); index++)
        if (isnan(vlp_array_get(&true_depth, index / 3)))
            vlp_array_set(&image, index, vlp_array_get(&photograph, index));
    AT_MOST(mean_difference(&image, &photograph), 12);
}

TEST(the_change_mask_marks_where_the_second_visits_depth_differs) {
    program_run("render town/scene town/visit2/views/01.png --depth before.npy");
    g_auto(vlp_array) before = read_array("before.npy");
    g_auto(vlp_array) after = read_array("town/visit2/depth/01.npy");
    g_auto(vlp_array) mask = read_array("town/visit2/change/01.png");
    double pixels[2] = {0}, differing[2] = {0};
    for (size_t pixel = 0; pixel < vlp_shape_count(&mask.shape); pixel++) {
        const bool marked = vlp_array_get(&mask, pixel) != 0;
        pixels[marked]++;
        differing[marked] +=
            fabs(vlp_array_get(&before, pixel) - vlp_array_get(&after, pixel)) > 0.4;
    }
    AT_LEAST(pixels[true], 300);
    AT_LEAST(differing[true] / pixels[true], 0.85);
    AT_MOST(differing[false] / pixels[false], 0.05);
}

TEST(the_plan_and_the_scene_agree_on_where_things_stand) {
    program_run("edt town/scene -o cut.npy --box=-24,-24,0.7,24,24,0.9 --cell-size 0.2857143");
    g_auto(vlp_array) cut = read_array("cut.npy");
    g_auto(vlp_array) plan = read_array("town/plan.png");
    const size_t side = (size_t)cut.shape.extent[2];
    assert_int_equal(plan.shape.extent[1], 2 * side);
    double both = 0, either = 0;
    for (size_t cell = 0; cell < side * side; cell++) {
        const size_t row = 2 * (side - 1 - cell / side), column = 2 * (cell % side);
        const bool drawn = vlp_array_get(&plan, row * 2 * side + column) == 0,
                   occupied = vlp_array_get(&cut, cell) < 0;
        both += drawn && occupied;
        either += drawn || occupied;
    }
    AT_LEAST(both / either, 0.8);
}

/* Whether the colour is from the cool half of the map for signed distances. */
static bool is_inside(uint32_t colour) {
    return (colour & 255) > (colour >> 16) + 20;
}

TEST(the_scenes_distances_stand_upright) {
    program_run("town/scene --run edt --box=-24,-24,-1,24,24,15 --cell-size 0.25 --slice y "
                "--screenshot s.png");
    g_auto(vlp_array) shot = read_array("s.png");
    assert_true(is_inside(screenshot_colour(&shot, spot_on_page(192, 64, 96.5, 63.5))));
    assert_false(is_inside(screenshot_colour(&shot, spot_on_page(192, 64, 96.5, 0.5))));
}

TEST(several_views_need_a_name_in_the_output) {
    program_says(2, "{name}", "render town/scene town/visit1/views -o all.png");
}

TEST(the_demo_never_writes_over_other_files) {
    write_text("mine/notes.txt", "mine");
    program_says(1, "mine: it holds other files", "demo mine --no-view");
    assert_int_equal(count_files("mine"), 1);
    write_text("town/stereo/calib.txt", "edited");
    program_run("demo " TOWN);
    g_autofree char *kept = read_bytes("town/stereo/calib.txt", NULL);
    assert_string_equal(kept, "edited");
}

TEST(with_no_display_the_demo_saves_pictures) {
    program_says(0, "town/pictures/pair.png", "demo town --scale 0.35");
    assert_int_equal(count_files("town/pictures"), 6);
    /* The mesh fills the middle of its picture with the town's colours. */
    g_auto(vlp_array) mesh = read_array("town/pictures/pair-mesh.png");
    int coloured = 0;
    for (int index = 0; index < 100; index++)
        coloured += colour_difference(screenshot_colour(&mesh, (spot){620 + index % 10 * 20,
                                                                      340 + index / 10 * 20}),
                                      0) > 60;
    AT_LEAST(coloured, 70);
    /* The slice goes through the houses, and not through the sky above them. */
    g_auto(vlp_array) shot = read_array("town/pictures/scene-distance.png");
    int inside = 0;
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 20; x++)
            inside += is_inside(screenshot_colour(&shot, spot_on_page(20, 20, x + 0.5, y + 0.5)));
    assert_in_range(inside, 40, 200);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stereo_finds_the_true_disparity),
        cmocka_unit_test(the_scene_renders_as_the_photographs_and_their_depth),
        cmocka_unit_test(the_change_mask_marks_where_the_second_visits_depth_differs),
        cmocka_unit_test(the_plan_and_the_scene_agree_on_where_things_stand),
        cmocka_unit_test(the_scenes_distances_stand_upright),
        cmocka_unit_test(several_views_need_a_name_in_the_output),
        cmocka_unit_test(the_demo_never_writes_over_other_files),
        cmocka_unit_test(with_no_display_the_demo_saves_pictures)};
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    return cmocka_run_group_tests(tests, make_town, workspace_leave);
}
