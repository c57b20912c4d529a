/* The operations against the demo town's exact truth. The tests share one small town. */
#include "scene/io/views/views_file.h"
#include "tests/support/viewer/screenshot.h"

#include <voxloupe/lens.h>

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
    AT_LEAST(differing[true] / pixels[true], 0.7); /* the resprayed car has not moved */
    AT_MOST(differing[false] / pixels[false], 0.05);
}

static bool marks_point(const vlp_view *view, const json_t *point) {
    const vlp_camera *camera = &view->camera;
    double seen[3] = {0}, pixel[2];
    for (size_t index = 0; index < 9; index++)
        seen[index / 3] +=
            camera->rotation[index] *
            (json_number_value(json_array_get(point, index % 3)) - camera->centre[index % 3]);
    vlp_lens_project(camera, seen[0] / seen[2], seen[1] / seen[2], pixel);
    g_autofree char *path = g_build_filename("town/visit2/change", view->name, NULL);
    g_auto(vlp_array) mask = read_array(path);
    return vlp_array_get(&mask, (size_t)pixel[1] * (size_t)camera->width + (size_t)pixel[0]) != 0;
}

TEST(each_listed_change_is_marked_in_at_least_three_views) {
    json_auto_t *changes = json_load_file("town/visit2/changes.json", 0, NULL);
    g_autoptr(vlp_views) views = vlp_views_read("town/visit2/views", (vlp_view_filter){0}, NULL);
    assert_int_equal(views->list->len, 6);
    g_autoptr(GString) kinds = g_string_new(NULL);
    size_t index;
    const json_t *change;
    json_array_foreach(changes, index, change) {
        int marked = 0;
        for (guint view = 0; view < views->list->len; view++)
            marked += marks_point(vlp_views_at(views, view), json_object_get(change, "centre"));
        AT_LEAST(marked, 3);
        g_string_append_printf(kinds, "%s ", json_text_at(change, "kind"));
    }
    assert_string_equal(kinds->str, "removed added recoloured removed added ");
    /* The resprayed car is 3.9 m long and 1.8 m wide, and stands at (-1.6, 11) along y. */
    static const double box[] = {-2.5, 9.05, 0, -0.7, 12.95, 1.5}, size[] = {1.8, 3.9, 1.5};
    change = json_array_get(changes, 2);
    for (index = 0; index < G_N_ELEMENTS(box); index++) {
        NEAR(json_number_value(json_array_get(json_object_get(change, "box"), index)), box[index],
             1e-3);
        NEAR(json_number_value(json_array_get(json_object_get(change, "size"), index % 3)),
             size[index % 3], 1e-3);
    }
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

static int count_on_canvas(const char *path, uint32_t colour) {
    g_auto(vlp_array) shot = read_array(path);
    int count = 0;
    for (int y = CANVAS_TOP; y < CANVAS_TOP + CANVAS_HEIGHT; y++)
        for (int x = CANVAS_LEFT; x < CANVAS_LEFT + CANVAS_WIDTH; x++)
            count += screenshot_colour(&shot, (spot){x, y}) == colour;
    return count;
}

static void assert_town_in_middle(const char *path) {
    g_auto(vlp_array) shot = read_array(path);
    int coloured = 0;
    for (int index = 0; index < 100; index++) {
        const spot middle = {620 + index % 10 * 20, 340 + index / 10 * 20};
        coloured += colour_difference(screenshot_colour(&shot, middle), 0) > 60;
    }
    AT_LEAST(coloured, 70);
}

TEST(with_no_display_the_demo_saves_pictures) {
    program_says(0, "town/pictures/pair.png", "demo town --scale 0.35");
    assert_int_equal(count_files("town/pictures"), 9);
    assert_town_in_middle("town/pictures/pair-mesh.png");
    assert_town_in_middle("town/pictures/reconstruction.png");
    /* The slice goes through the houses, and not through the sky above them. */
    g_auto(vlp_array) shot = read_array("town/pictures/scene-distance.png");
    int inside = 0;
    for (int y = 0; y < 20; y++)
        for (int x = 0; x < 20; x++)
            inside += is_inside(screenshot_colour(&shot, spot_on_page(20, 20, x + 0.5, y + 0.5)));
    assert_in_range(inside, 40, 200);
    /* The tag of something that was added. */
    AT_LEAST(count_on_canvas("town/pictures/change-heat.png", 0x35C46A), 100);
    AT_LEAST(count_on_canvas("town/pictures/change-boxes.png", 0x35C46A), 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stereo_finds_the_true_disparity),
        cmocka_unit_test(the_scene_renders_as_the_photographs_and_their_depth),
        cmocka_unit_test(the_change_mask_marks_where_the_second_visits_depth_differs),
        cmocka_unit_test(each_listed_change_is_marked_in_at_least_three_views),
        cmocka_unit_test(the_plan_and_the_scene_agree_on_where_things_stand),
        cmocka_unit_test(the_scenes_distances_stand_upright),
        cmocka_unit_test(several_views_need_a_name_in_the_output),
        cmocka_unit_test(the_demo_never_writes_over_other_files),
        cmocka_unit_test(with_no_display_the_demo_saves_pictures)};
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    return cmocka_run_group_tests(tests, make_town, workspace_leave);
}
