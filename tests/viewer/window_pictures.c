/* Pictures, their overlays and their comparison, in the real window. */
#include "tests/support/scenes/cube_case.h"
#include "tests/support/viewer/desktop.h"

static const spot MIDDLE = {CANVAS_X, CANVAS_Y};

static void write_field(const char *path, float *numbers, int width) {
    write_array(path, &(vlp_array){numbers, vlp_image_shape(width, 1, 1, VLP_F32)}, VLP_FIELD);
}

TEST(a_picture_pans_zooms_and_fits_again) {
    write_text("bands.pgm", "P2 3 1 255 50 100 150");
    const spot aside = {CANVAS_X + 200, CANVAS_Y};
    process viewer = viewer_start("bands.pgm");
    await_colour(MIDDLE, 0x646464, true);
    drag(MIDDLE, 280, 0, 1);
    await_colour(MIDDLE, 0x323232, true);
    click("Fit");
    await_colour(aside, 0x969696, true);
    point_at(MIDDLE);
    perform("click --delay 0 --repeat 4 4");
    await_colour(aside, 0x646464, true);
    viewer_quit(&viewer);
}

TEST(overlays_follow_their_order_range_and_opacity_and_hidden_ones_are_still_read_out) {
    write_text("a.pgm", "P2 3 1 255 100 100 100");
    write_field("low.npy", (float[]){0, 0, 8}, 3);
    write_field("high.npy", (float[]){0, 8, 8}, 3);
    const uint32_t least = 0x3E0A56, most = 0xFBE628;
    process viewer = viewer_start("a.pgm low.npy high.npy");
    click_at(widget_spot("opacity", 0.999));
    await_colour(MIDDLE, most, true);
    click("layer low.npy");
    assert_true(has_widget("legend low.npy") && !traced_number("layers/high.npy/visible"));
    click_at(widget_spot("opacity", 0.999));
    click("hatched");
    click("tick high.npy");
    drag(widget_spot("layer low.npy", 0.5), 0, 32, 1);
    await_colour(MIDDLE, least, true);
    click("tick low.npy");
    await_colour(MIDDLE, most, true);
    point_at(MIDDLE);
    assert_string_equal(traced_text("values"), "a.pgm: 100\nhigh.npy: 8\nlow.npy: 0");
    click("layer high.npy");
    click("range high");
    perform("type 16");
    await_colour(MIDDLE, 0x22918B, true);
    perform("key Return");
    click("is-truth");
    click("Side by side");
    assert_true(has_widget("legend low.npy") && has_widget("legend high.npy"));
    assert_int_equal(traced_number("layers/low.npy/drawn-range/1"), 16);
    choose("score", "bad_4");
    assert_string_equal(traced_text("layers/high.npy/score"), "bad_4");
    viewer_quit(&viewer);
}

TEST(the_histogram_moves_the_nearer_end_of_the_range) {
    g_auto(vlp_array) noise = random_array(1, vlp_image_shape(40, 40, 1, VLP_U8));
    write_array("a.png", &noise, VLP_IMAGE);
    process viewer = viewer_start("a.png");
    click_at(widget_spot("histogram", 0.25));
    click_at(widget_spot("histogram", 0.8));
    NEAR(traced_number("layers/a.png/range/0"), 64, 2);
    NEAR(traced_number("layers/a.png/range/1"), 204, 2);
    viewer_quit(&viewer);
}

TEST(two_pictures_flick_swipe_and_subtract) {
    write_text("a.pgm", "P2 2 1 255 40 40");
    write_text("b.pgm", "P2 2 1 255 40 200");
    const spot left = spot_on_page(2, 1, 0.5, 0.5), right = spot_on_page(2, 1, 1.5, 0.5);
    process viewer = viewer_start("a.pgm b.pgm");
    click("Flick");
    await_colour(right, 0x282828, true);
    click_at(left);
    await_colour(right, 0xC8C8C8, true);
    click("Swipe");
    await_colour(right, 0xC8C8C8, true);
    drag(widget_spot("divider", 0.5), 300, 0, 1);
    await_colour(right, 0x282828, true);
    click("Difference");
    await_colour(left, 0x05030F, true);
    await_colour(right, 0xFCFBC2, true);
    viewer_quit(&viewer);
}

TEST(side_by_side_a_disparity_marks_the_match_from_either_picture) {
    write_text("left.pgm", "P2 6 1 255 10 20 30 40 50 60");
    write_text("right.pgm", "P2 6 1 255 11 21 31 41 51 61");
    /* The fifth pixel is near, and in the right picture hides the third. */
    write_field("d.npy", (float[]){1, 1, 1, 1, 3, 1}, 6);
    process viewer = viewer_start("left.pgm right.pgm d.npy");
    click("Side by side");
    point_at((spot){spot_on_page(6, 1, 3.5, 0).x, CANVAS_Y - CANVAS_HEIGHT / 4});
    assert_string_equal(traced_text("values"),
                        "left.pgm: 40\nd.npy: 1\nright.pgm: 31\nx 3 matches x 2");
    point_at((spot){spot_on_page(6, 1, 1.5, 0).x, CANVAS_Y + CANVAS_HEIGHT / 4});
    assert_string_equal(traced_text("values"),
                        "left.pgm: 50\nd.npy: 3\nright.pgm: 21\nx 4 matches x 1");
    viewer_quit(&viewer);
}

TEST(keys_and_the_panel_move_the_slice_of_a_volume_and_of_its_result) {
    uint8_t volume[5][5][5];
    memset(volume, 1, sizeof volume);
    volume[3][2][2] = 0;
    write_array("v.npy", &(vlp_array){volume, {{5, 5, 5}, 3, 1, VLP_U8}}, VLP_FIELD);
    const spot below = spot_on_page(5, 5, 2.5, 3.5);
    const uint32_t zero = 0x3E0A56, one = 0xFBE628;
    process viewer = viewer_start("v.npy --run edt");
    perform("key Right");
    await_colour(MIDDLE, zero, true);
    perform("key x");
    await_colour(below, zero, true);
    perform("key space");
    await_colour(MIDDLE, one, true);
    await_colour(below, zero, true);
    perform("key Home");
    await_colour(below, one, true);
    click("page");
    await_colour(below, zero, true);
    click("z");
    await_colour(MIDDLE, zero, true);
    viewer_quit(&viewer);
}

TEST(the_region_under_the_pointer_is_lit_and_named_and_regions_can_be_coloured) {
    write_text("a.pgm", "P2 3 1 255 100 103 100");
    const spot left = spot_on_page(3, 1, 0.5, 0.5), right = spot_on_page(3, 1, 2.5, 0.5);
    process viewer = viewer_start("a.pgm --run grey-labels");
    point_at(left);
    await_colour(MIDDLE, 0x676767, true);
    await_colour(right, 0x9A9A9A, true);
    CONTAINS(traced_text("values"), "labels: ");
    choose("mode", "Regions");
    await_colour(MIDDLE, 0x676767, false);
    assert_int_equal(screen_colour(left), screen_colour(right));
    AT_LEAST(colour_difference(screen_colour(left), screen_colour(MIDDLE)), 20);
    viewer_quit(&viewer);
}

TEST(a_change_is_reviewed_before_and_after_and_keys_go_to_its_photograph) {
    cube_case_write(0);
    const spot clear = spot_on_page(CUBE_VIEW_SIDE, CUBE_VIEW_SIDE, 5, 25);
    const uint32_t first = CUBE_FIRST_GREY * 0x010101, last = CUBE_LAST_GREY * 0x010101;
    process viewer = viewer_start("cube.binvox views --run two-boxes --backend cpu");
    await_colour(clear, first, true);
    perform("key e");
    await_colour(clear, 0x0000C8, true);
    click("Photograph");
    await_colour(clear, first, true);
    perform("key Return");
    assert_string_equal(traced_text("selected"), "objects");
    /* The second row lists only the last photograph. */
    perform("key Right");
    click("Next (Right)");
    await_colour((spot){CANVAS_X - CANVAS_WIDTH / 4, CANVAS_Y}, 0x0000C8, true);
    await_colour((spot){CANVAS_X + CANVAS_WIDTH / 4, CANVAS_Y}, last, true);
    click("change name");
    enter_text("Crate");
    perform("key Delete");
    click("3D before");
    assert_false(traced_number("shows-change"));
    click("Save the report…");
    enter_text("r.html");
    g_autofree char *page = read_bytes("r.html", &(size_t){0});
    CONTAINS(strstr(page, "Dismissed on review"), "Crate");
    perform("key Return");
    assert_string_equal(traced_text("selected"), "probability");
    await_colour(clear, last, true);
    perform("key Left");
    await_colour(clear, first, true);
    viewer_discard(&viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DESKTOP(a_picture_pans_zooms_and_fits_again),
        ON_DESKTOP(
            overlays_follow_their_order_range_and_opacity_and_hidden_ones_are_still_read_out),
        ON_DESKTOP(the_histogram_moves_the_nearer_end_of_the_range),
        ON_DESKTOP(two_pictures_flick_swipe_and_subtract),
        ON_DESKTOP(side_by_side_a_disparity_marks_the_match_from_either_picture),
        ON_DESKTOP(keys_and_the_panel_move_the_slice_of_a_volume_and_of_its_result),
        ON_DESKTOP(the_region_under_the_pointer_is_lit_and_named_and_regions_can_be_coloured),
        ON_DESKTOP(a_change_is_reviewed_before_and_after_and_keys_go_to_its_photograph)};
    return desktop_is_possible() ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
