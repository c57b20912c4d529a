/* The operations against the demo town's exact truth. The tests share one small town. */
#include "tests/support/program.h"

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
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    program_says(0, "town/pictures/pair.png", "demo town --scale 0.35");
    assert_int_equal(count_files("town/pictures"), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stereo_finds_the_true_disparity),
        cmocka_unit_test(the_scene_renders_as_the_photographs_and_their_depth),
        cmocka_unit_test(the_change_mask_marks_where_the_second_visits_depth_differs),
        cmocka_unit_test(several_views_need_a_name_in_the_output),
        cmocka_unit_test(the_demo_never_writes_over_other_files),
        cmocka_unit_test(with_no_display_the_demo_saves_pictures)};
    return cmocka_run_group_tests(tests, make_town, workspace_leave);
}
