/* Distances, sites, labels and slices in screenshots, on the backend that the first argument names.
 */
#include "tests/support/viewer/screenshot.h"

/* The ends and middles of the colour maps, and the inks. */
enum { LAGOON_LOW = 0x3E0A56, LAGOON_MIDDLE = 0x22918B, LAGOON_HIGH = 0xFBE628 };
enum { SHORE_LOW = 0x2A5CAA, SHORE_HIGH = 0xC44634 };
enum {
    BOUNDARY_ON_DARK = 0x40C7CF,
    SITE_INK = 0x292B33,
    HATCH_GROUND = 0x3D424D,
    HATCH_STRIPE = 0x6B707A
};

static const char *backend;

static vlp_array shoot(const char *arguments) {
    program_run("view %s --screenshot s.png", arguments);
    return read_array("s.png");
}

static vlp_array shoot_result(const char *arguments) {
    json_auto_t *report =
        program_report("view %s --screenshot s.png --backend %s", arguments, backend);
    assert_transfer(report, backend);
    return read_array("s.png");
}

/* Of the `length` pixels from `start` to the right, those within `tolerance` of the colour. */
static int count_along(const vlp_array *shot, spot start, int length, uint32_t colour,
                       int tolerance) {
    int count = 0;
    for (spot at = start; at.x < start.x + length; at.x++)
        count += colour_difference(screenshot_colour(shot, at), colour) <= tolerance;
    return count;
}

/* Whether a line crosses the row within two pixels of the spot. */
static bool has_line_at(const vlp_array *shot, spot at) {
    const uint32_t beside = screenshot_colour(shot, (spot){at.x - 3, at.y});
    return count_along(shot, (spot){at.x - 2, at.y}, 5, beside, 25) < 5;
}

/* A mask whose first `zeros` columns are the sites. */
static void write_wall(int width, int zeros) {
    g_auto(vlp_array) mask = random_array(1, vlp_image_shape(width, 20, 1, VLP_U8));
    for (size_t index = 0; index < vlp_shape_count(&mask.shape); index++)
        vlp_array_set(&mask, index, index % (size_t)width >= (size_t)zeros);
    write_array("wall.png", &mask, VLP_MASK);
}

TEST(a_distance_spans_the_map_with_contours_at_round_levels) {
    write_wall(39, 1);
    g_auto(vlp_array) shot = shoot_result("wall.png --run edt");
    assert_spot(&shot, spot_on_page(39, 20, 0.3, 9), LAGOON_LOW);
    assert_spot(&shot, spot_on_page(39, 20, 19.5, 9), LAGOON_MIDDLE);
    assert_spot(&shot, spot_on_page(39, 20, 38.2, 9), LAGOON_HIGH);
    for (int distance = 1; distance < 38; distance++)
        assert_int_equal(has_line_at(&shot, spot_on_page(39, 20, distance + 0.5, 9)),
                         distance % 2 == 0);
    /* The legend, whose ends are those of the map. */
    int legend_rows = 0;
    for (int y = CANVAS_Y; y < CANVAS_TOP + CANVAS_HEIGHT; y++)
        legend_rows +=
            count_along(&shot, (spot){CANVAS_LEFT + CANVAS_WIDTH - 208, y}, 1, LAGOON_LOW, 3) &&
            count_along(&shot, (spot){CANVAS_LEFT + CANVAS_WIDTH - 17, y}, 1, LAGOON_HIGH, 3);
    AT_LEAST(legend_rows, 8);
}

TEST(contours_are_smooth) {
    uint8_t mask[41][41];
    memset(mask, 1, sizeof mask);
    mask[0][0] = 0;
    write_array("dot.png", &(vlp_array){mask, vlp_image_shape(41, 41, 1, VLP_U8)}, VLP_MASK);
    g_auto(vlp_array) shot = shoot_result("dot.png --run edt");
    /* The contour at 25 slants across this element, which has one colour under it. */
    const spot corner = spot_on_page(41, 41, 15.1, 20.1);
    g_autoptr(GHashTable) shades = g_hash_table_new(NULL, NULL);
    for (int pixel = 0; pixel < 15 * 15; pixel++) {
        const spot at = {corner.x + pixel % 15, corner.y + pixel / 15};
        g_hash_table_add(shades, GUINT_TO_POINTER(screenshot_colour(&shot, at)));
    }
    AT_LEAST(g_hash_table_size(shades), 5);
}

TEST(a_signed_distance_diverges_from_a_line_at_zero) {
    write_wall(40, 9);
    g_auto(vlp_array) shot = shoot_result("wall.png --run edt --signed");
    assert_spot(&shot, spot_on_page(40, 20, 0.2, 9), SHORE_LOW);
    assert_spot(&shot, spot_on_page(40, 20, 39.8, 9), SHORE_HIGH);
    assert_spot(&shot, spot_on_page(40, 20, 9, 9), 0x0A0A0A);
    const uint32_t inside = screenshot_colour(&shot, spot_on_page(40, 20, 8.5, 9)),
                   outside = screenshot_colour(&shot, spot_on_page(40, 20, 9.5, 9));
    assert_true((inside & 255) > inside >> 16 && (outside & 255) < outside >> 16);
}

TEST(an_infinite_distance_is_hatched_and_has_no_cell) {
    write_wall(20, 0);
    g_auto(vlp_array) shot = shoot_result("wall.png --run edt --show nearest");
    const spot start = spot_on_page(20, 20, 2, 9);
    const int stripes = count_along(&shot, start, 120, HATCH_STRIPE, 2);
    assert_in_range(stripes, 15, 40);
    assert_int_equal(count_along(&shot, start, 120, HATCH_GROUND, 2), 120 - stripes);
}

TEST(each_site_has_a_cell_of_its_own_colour_with_a_border) {
    uint8_t mask[20][40];
    memset(mask, 1, sizeof mask);
    mask[4][5] = mask[4][30] = 0;
    write_array("two.png", &(vlp_array){mask, vlp_image_shape(40, 20, 1, VLP_U8)}, VLP_MASK);
    g_auto(vlp_array) shot = shoot_result("two.png --run edt --show nearest");
    const uint32_t left = screenshot_colour(&shot, spot_on_page(40, 20, 1, 1)),
                   right = screenshot_colour(&shot, spot_on_page(40, 20, 39, 1));
    AT_LEAST(colour_difference(left, right), 30);
    assert_spot(&shot, spot_on_page(40, 20, 17.5, 19), left);
    assert_spot(&shot, spot_on_page(40, 20, 18.5, 19), right);
    assert_int_equal(count_along(&shot, spot_on_page(40, 20, 17.5, 15), 20, SITE_INK, 2), 1);
    assert_spot(&shot, spot_on_page(40, 20, 30.5, 4.5), SITE_INK);
}

/* Its one site is at z 1, y 2 and x 7, and the far corner is at z 5, y 7 and x 0. */
static void write_volume(const char *path) {
    uint8_t volume[6][8][10];
    memset(volume, 1, sizeof volume);
    volume[1][2][7] = 0;
    write_array(path, &(vlp_array){volume, {{6, 8, 10}, 3, 1, VLP_U8}}, VLP_FIELD);
}

TEST(a_volume_and_its_results_are_cut_across_any_axis) {
    static const struct {
        const char *slice;
        int width, height;
        double column, row;
    } cuts[] = {{"z=1", 10, 8, 7.5, 2.5}, {"y=2", 10, 6, 7.5, 1.5}, {"x=7", 8, 6, 2.5, 1.5}};
    write_volume("v.tif");
    for (size_t cut = 0; cut < G_N_ELEMENTS(cuts); cut++) {
        const int width = cuts[cut].width, height = cuts[cut].height;
        const spot site = spot_on_page(width, height, cuts[cut].column, cuts[cut].row),
                   other = spot_on_page(width, height, 0.5, 0.5);
        g_autofree char *input = g_strdup_printf("v.tif --slice %s", cuts[cut].slice);
        g_autofree char *result = g_strconcat(input, " --run edt --show nearest", NULL);
        g_auto(vlp_array) volume = shoot(input);
        assert_spot(&volume, site, LAGOON_LOW);
        assert_spot(&volume, other, LAGOON_HIGH);
        g_auto(vlp_array) cells = shoot_result(result);
        assert_spot(&cells, site, SITE_INK);
        AT_LEAST(colour_difference(screenshot_colour(&cells, other), SITE_INK), 100);
    }
}

TEST(a_volume_keeps_one_range_through_its_slices) {
    write_volume("v.npy");
    g_auto(vlp_array) near = shoot_result("v.npy --run edt --slice x=7");
    assert_spot(&near, spot_on_page(8, 6, 2.5, 1.5), LAGOON_LOW);
    AT_LEAST(colour_difference(screenshot_colour(&near, spot_on_page(8, 6, 7.9, 5.9)), LAGOON_HIGH),
             60);
    g_auto(vlp_array) far = shoot_result("v.npy --run edt --slice x=0");
    assert_spot(&far, spot_on_page(8, 6, 7.9, 5.9), LAGOON_HIGH);
    AT_LEAST(colour_difference(screenshot_colour(&far, spot_on_page(8, 6, 2.5, 1.5)), LAGOON_LOW),
             60);
}

TEST(a_volume_of_wide_numbers_opens_at_its_middle) {
    double volume[3][1][5] = {{{1, 1, 1, 1, 1}}, {{2, 2, 2, 2, 2}}, {{3, 3, 3, 3, 3}}};
    write_array("v.npy", &(vlp_array){volume, {{3, 1, 5}, 3, 1, VLP_F64}}, VLP_FIELD);
    g_auto(vlp_array) middle = shoot("v.npy");
    assert_spot(&middle, spot_on_page(5, 1, 2.5, 0.5), LAGOON_MIDDLE);
    g_auto(vlp_array) side = shoot("v.npy --slice x");
    assert_spot(&side, spot_on_page(1, 3, 0.5, 2.5), LAGOON_HIGH);
}

TEST(labels_are_outlined_over_their_picture_or_another_result) {
    write_text("a.pgm", "P2 3 1 255 100 100 101");
    for (int flat = 0; flat <= 1; flat++) {
        g_auto(vlp_array) shot =
            shoot(flat ? "a.pgm --run grey-labels --show flat" : "a.pgm --run grey-labels");
        assert_spot(&shot, spot_on_page(3, 1, 0.5, 0.5), flat ? 0x1E1E1E : 0x646464);
        assert_false(has_line_at(&shot, spot_on_page(3, 1, 1, 0.5)));
        assert_true(has_line_at(&shot, spot_on_page(3, 1, 2, 0.5)));
    }
}

TEST(superpixels_reach_the_screen_with_their_means) {
    if (!backend_works("superpixels", backend))
        skip();
    uint8_t halves[32][64];
    for (int pixel = 0; pixel < 32 * 64; pixel++)
        halves[pixel / 64][pixel % 64] = (uint8_t)((pixel % 64 < 28 ? 60 : 180) + pixel % 2 * 8);
    write_array("a.png", &(vlp_array){halves, vlp_image_shape(64, 32, 1, VLP_U8)}, VLP_IMAGE);
    g_auto(vlp_array) shot = shoot_result("a.png --run superpixels --count 2 --show mean");
    assert_spot(&shot, spot_on_page(64, 32, 10.5, 16), 0x404040);
    assert_spot(&shot, spot_on_page(64, 32, 50.5, 16), 0xB8B8B8);
    AT_LEAST(count_along(&shot, spot_on_page(64, 32, 27.5, 16), 12, BOUNDARY_ON_DARK, 3), 1);
}

TEST(a_file_of_reals_serves_as_a_picture) {
    float halves[20][40];
    for (int pixel = 0; pixel < 20 * 40; pixel++)
        halves[pixel / 40][pixel % 40] = pixel % 40 < 17 ? 0.2F : 0.8F;
    write_array("reals.tif", &(vlp_array){halves, vlp_image_shape(40, 20, 1, VLP_F32)}, VLP_FIELD);
    g_auto(vlp_array) plain = shoot("reals.tif");
    g_auto(vlp_array) shot = shoot_result("reals.tif --run superpixels --count 2");
    const spot edge = spot_on_page(40, 20, 17, 9), before = {edge.x - 2, edge.y};
    const uint32_t left = screenshot_colour(&plain, spot_on_page(40, 20, 9, 9));
    AT_MOST(count_along(&shot, before, 3, left, 10), count_along(&plain, before, 3, left, 10) - 1);
}

TEST(a_slice_or_an_output_that_does_not_exist_is_refused) {
    write_volume("v.npy");
    write_wall(5, 1);
    program_says(1, "y runs from 0 to 7", "v.npy --slice y=8 --screenshot s.png");
    program_says(1, "wall.png is none", "wall.png --slice z --screenshot s.png");
    program_says(2, "z=12", "v.npy --slice w=1 --screenshot s.png");
    program_says(2, "z=12", "v.npy --slice z=-1 --screenshot s.png");
    program_says(2, "needs --run", "v.npy --show nearest --screenshot s.png");
    program_says(2, "no output 'far'", "v.npy --run edt --show far --screenshot s.png");
    program_says(2, "--signed", "v.npy --signed --screenshot s.png");
    assert_int_equal(count_files("."), 2);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_distance_spans_the_map_with_contours_at_round_levels),
        IN_WORKSPACE(contours_are_smooth),
        IN_WORKSPACE(a_signed_distance_diverges_from_a_line_at_zero),
        IN_WORKSPACE(an_infinite_distance_is_hatched_and_has_no_cell),
        IN_WORKSPACE(each_site_has_a_cell_of_its_own_colour_with_a_border),
        IN_WORKSPACE(a_volume_and_its_results_are_cut_across_any_axis),
        IN_WORKSPACE(a_volume_keeps_one_range_through_its_slices),
        IN_WORKSPACE(a_volume_of_wide_numbers_opens_at_its_middle),
        IN_WORKSPACE(labels_are_outlined_over_their_picture_or_another_result),
        IN_WORKSPACE(superpixels_reach_the_screen_with_their_means),
        IN_WORKSPACE(a_file_of_reals_serves_as_a_picture),
        IN_WORKSPACE(a_slice_or_an_output_that_does_not_exist_is_refused)};
    backend = count > 1 ? words[1] : "cpu";
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/plugins", TRUE);
    return backend_works("edt", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                         : STATUS_SKIPPED;
}
