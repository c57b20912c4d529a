/* What the viewer draws with no display, on the backend that the first argument names. */
#include "tests/support/scenes/random_scene.h"
#include "tests/support/viewer/screenshot.h"

static const double CANVAS_MIDDLE = CANVAS_Y / 900.0; /* of the way down the window */

static const char *backend;

/* The colour at a share of the way across and down the window. */
static uint32_t colour_at(const char *path, double across, double down) {
    g_auto(vlp_array) picture = read_array(path);
    return screenshot_colour(&picture, (spot){(int)(across * (double)picture.shape.extent[1]),
                                              (int)(down * (double)picture.shape.extent[0])});
}

static void assert_colour(const char *path, double across, double down, uint32_t expected) {
    const uint32_t found = colour_at(path, across, down);
    REQUIRE(colour_difference(found, expected) <= 2, "%06X is not %06X", found, expected);
}

TEST(a_picture_is_drawn_upright_in_its_own_colours_at_any_scale) {
    write_text("a%s##b.ppm", "P3 2 2 255  200 0 0  0 150 0  0 0 100  9 9 9");
    for (int scale = 1; scale <= 2; scale++) {
        g_setenv("VOXLOUPE_UI_SCALE", scale == 1 ? "1" : "2", TRUE);
        program_run("'a%%s##b.ppm' --screenshot s.png");
        g_unsetenv("VOXLOUPE_UI_SCALE");
        g_auto(vlp_array) picture = read_array("s.png");
        assert_int_equal(picture.shape.extent[1], 1440 * scale);
        assert_colour("s.png", 0.25, 0.1, 0xC80000);
        assert_colour("s.png", 0.75, 0.1, 0x009600);
        assert_colour("s.png", 0.25, 0.9, 0x000064);
    }
}

TEST(a_picture_that_takes_several_frames_to_load_is_whole) {
    enum { SIDE = 1800 };
    g_auto(vlp_array)
        ramp = {g_new(double, (size_t)SIDE *SIDE), vlp_image_shape(SIDE, SIDE, 1, VLP_F64)};
    for (size_t index = 0; index < (size_t)SIDE * SIDE; index++)
        ((double *)ramp.data)[index] = index < (size_t)SIDE * SIDE / 2 ? 3 : 8;
    write_array("large.npy", &ramp, VLP_FIELD);
    write_array("small.npy",
                &(vlp_array){(double[]){3, 3, 8, 8}, vlp_image_shape(2, 2, 1, VLP_F64)}, VLP_FIELD);
    program_run("large.npy --screenshot large.png");
    program_run("small.npy --screenshot small.png");
    for (int place = 0; place < 4; place++)
        assert_colour("large.png", 0.5, 0.1 + 0.26 * place,
                      colour_at("small.png", 0.5, 0.1 + 0.26 * place));
}

TEST(numbers_lie_on_their_picture_through_the_colour_map_and_unknown_ones_are_hatched) {
    write_text("a.pgm", "P2 2 2 255 100 100 100 100");
    write_array("d.pfm", &(vlp_array){(float[]){3, 8, NAN, 3}, vlp_image_shape(2, 2, 1, VLP_F32)},
                VLP_FIELD);
    program_run("view a.pgm d.pfm --screenshot s.png");
    /* Three quarters of each end of the map, over the grey. */
    assert_colour("s.png", 0.3, 0.2, 0x47205A);
    assert_colour("s.png", 0.7, 0.2, 0xD5C637);
    g_auto(vlp_array) shot = read_array("s.png");
    const spot unknown = spot_on_page(2, 2, 0.5, 1.5);
    int on_stripe = 0;
    for (int step = 0; step < 12; step++) {
        const uint32_t colour = screenshot_colour(&shot, (spot){unknown.x + step, unknown.y});
        on_stripe += colour_difference(colour, 0x696D75) <= 2;
        assert_true(colour_difference(colour, 0x696D75) <= 2 ||
                    colour_difference(colour, 0x474B52) <= 2);
    }
    assert_in_range(on_stripe, 2, 3);
}

TEST(numbers_lie_on_the_picture_that_they_are_named_for) {
    const char *const names[][3] = {{"im0.pgm", "im1.pgm", "disp1.pfm"},
                                    {"right.pgm", "left.pgm", "d.pfm"}};
    for (size_t set = 0; set < G_N_ELEMENTS(names); set++) {
        write_text(names[set][0], "P2 2 1 255 100 100");
        write_text(names[set][1], "P2 2 1 255 200 200");
        write_array(names[set][2], &(vlp_array){(float[]){3, 8}, vlp_image_shape(2, 1, 1, VLP_F32)},
                    VLP_FIELD);
        program_run("view %s %s %s --screenshot s.png", names[set][0], names[set][1],
                    names[set][2]);
        assert_colour("s.png", 0.3, 0.5, 0x646464);
    }
}

static void shoot_ramp(double black, double step, vlp_type type) {
    enum { SIDE = 64 };
    g_auto(vlp_array) ramp = random_array(1, vlp_image_shape(SIDE, SIDE, 3, type));
    for (size_t index = 0; index < vlp_shape_count(&ramp.shape); index++)
        vlp_array_set(&ramp, index, black + step * (int)(index / 3 % SIDE));
    vlp_array_set(&ramp, 999, UINT16_MAX);
    write_array("ramp.tif", &ramp, VLP_IMAGE);
    program_run("view ramp.tif --screenshot s.png");
}

TEST(deep_thermal_and_mean_subtracted_pictures_span_black_to_white_despite_a_hot_pixel) {
    const struct {
        double black, step;
        vlp_type type;
    } ramps[] = {{0, 65, VLP_U16}, {29000, 8, VLP_U16}, {-2, 0.0625, VLP_F32}};
    for (size_t index = 0; index < G_N_ELEMENTS(ramps); index++) {
        shoot_ramp(ramps[index].black, ramps[index].step, ramps[index].type);
        g_auto(vlp_array) shot = read_array("s.png");
        assert_spot(&shot, spot_on_page(64, 64, 21.5, 32), 0x555555);
        assert_spot(&shot, spot_on_page(64, 64, 42.5, 32), 0xAAAAAA);
    }
}

TEST(a_difference_is_unknown_where_a_picture_is_transparent) {
    const vlp_shape shape = vlp_image_shape(2, 1, 2, VLP_U8);
    write_array("a.png", &(vlp_array){(uint8_t[]){200, 255, 200, 255}, shape}, VLP_IMAGE);
    write_array("b.png", &(vlp_array){(uint8_t[]){0, 255, 0, 0}, shape}, VLP_IMAGE);
    write_text("s.json", "{\"voxloupe_session\": 1, \"nodes\": [{\"id\": 1, \"file\": \"a.png\"},"
                         "{\"id\": 2, \"file\": \"b.png\"}], \"viewer\": {\"comparison\":"
                         "{\"arrangement\": \"difference\", \"node\": 1}}}");
    program_run("view s.json --screenshot s.png");
    AT_LEAST(colour_at("s.png", 0.3, 0.5) >> 16, 0xE0);
    AT_MOST(colour_difference(colour_at("s.png", 0.7, 0.5), 0x545964), 0x18);
}

/* The cost sees only differences, so a brighter pair has the same labels. */
TEST(labels_of_gaze_lines_lie_on_no_picture) {
    uint32_t colours[2];
    for (int bright = 0; bright < 2; bright++) {
        g_auto(vlp_array) noise = random_array(1, vlp_image_shape(16, 16, 1, VLP_U8));
        for (size_t index = 0; index < vlp_shape_count(&noise.shape); index++)
            vlp_array_set(&noise, index, floor(vlp_array_get(&noise, index) / 2) + 100 * bright);
        write_array("a.png", &noise, VLP_IMAGE);
        write_array("b.png", &noise, VLP_IMAGE);
        program_run("view a.png b.png --run gaze-cut --step 2 --cost sad --min-disparity 0 "
                    "--max-disparity 4 --show labels --screenshot s.png");
        colours[bright] = colour_at("s.png", 0.5, 0.5);
    }
    assert_int_equal(colours[0], colours[1]);
}

TEST(a_picture_without_red_or_nearly_all_black_keeps_its_levels) {
    write_text("green.ppm", "P3 1 1 255 0 120 60");
    program_run("green.ppm --screenshot s.png");
    assert_colour("s.png", 0.5, 0.5, 0x00783C);
    uint8_t night[41][41] = {[20][20] = 90};
    write_array("night.png", &(vlp_array){night, vlp_image_shape(41, 41, 1, VLP_U8)}, VLP_IMAGE);
    program_run("night.png --screenshot s.png");
    assert_colour("s.png", 0.5, CANVAS_MIDDLE, 0x5A5A5A);
}

TEST(a_few_numbers_in_a_flat_field_span_the_colour_map) {
    float field[41][41] = {[0][0] = 80, [0][1] = INFINITY, [20][20] = 40};
    write_array("f.npy", &(vlp_array){field, vlp_image_shape(41, 41, 1, VLP_F32)}, VLP_FIELD);
    program_run("f.npy --screenshot s.png");
    assert_colour("s.png", 0.5, CANVAS_MIDDLE, 0x22918B);
}

TEST(a_long_row_and_a_stack_of_colour_pictures_can_be_seen) {
    float row[4000] = {0};
    write_array("row.npy", &(vlp_array){row, {{4000}, 1, 1, VLP_F32}}, VLP_FIELD);
    program_run("row.npy --screenshot s.png");
    assert_colour("s.png", 0.5, CANVAS_MIDDLE + 0.004, 0x3E0A56);
    uint8_t stack[2][1][1][3] = {{{{200, 100, 50}}}};
    write_array("stack.npy", &(vlp_array){stack, {{2, 1, 1, 3}, 4, 1, VLP_U8}}, VLP_FIELD);
    program_run("stack.npy --screenshot s.png");
    assert_colour("s.png", 0.3, 0.5, 0xC86432);
}

TEST(a_scene_is_drawn_in_its_colours) {
    g_autofree random_scene *scene = random_scene_new(1, 5e6);
    for (random_block *block = scene->blocks; block < scene->blocks + RANDOM_BLOCKS; block++)
        for (size_t cell = 0; cell < block->cells; cell++) {
            block->alpha[cell] = 1000;
            block->records[cell][0] = 180;
        }
    random_scene_write(scene, "scene", "boxm2_gauss_grey", 2);
    json_auto_t *report = program_report("view scene --screenshot s.png --backend %s", backend);
    assert_transfer(report, backend);
    assert_colour("s.png", 0.5, 0.5, 0xB4B4B4);
    assert_colour("s.png", 0.22, (CANVAS_TOP + 1) / 900.0, 0x2B3340);
}

TEST(a_result_is_drawn_over_its_input) {
    if (!backend_works("stereo", backend))
        skip();
    g_auto(vlp_array) noise = random_array(1, vlp_image_shape(40, 40, 1, VLP_U8));
    write_array("a.png", &noise, VLP_IMAGE);
    json_auto_t *report =
        program_report("view a.png a.png --run stereo --screenshot s.png --backend %s", backend);
    assert_transfer(report, backend);
    const int colour = (int)colour_at("s.png", 0.5, 0.5);
    /* No disparity takes the low end of the map, which is violet whatever grey lies under it. */
    REQUIRE(fabs((colour & 255) - (colour >> 8 & 255) - 0.75 * (0x6E - 0x20)) <= 2,
            "%06X is not violet; the side panel is %06X, and the transfer %s", colour,
            colour_at("s.png", 0.01, 0.8), json_text_at(report, "transfer"));
}

TEST(a_failure_gives_no_screenshot) {
    write_text("a.pgm", "P2 1 1 255 9");
    program_says(1, "--screenshot", "view a.pgm");
    program_says(1, "absent.png", "view a.pgm absent.png --screenshot s.png");
    program_says(2, "'right'", "view a.pgm --run stereo --screenshot s.png");
    assert_int_equal(count_files("."), 1);
}

int main(int count, char **words) {
    const struct CMUnitTest on_each_backend[] = {IN_WORKSPACE(a_scene_is_drawn_in_its_colours),
                                                 IN_WORKSPACE(a_result_is_drawn_over_its_input)};
    const struct CMUnitTest naming_no_backend[] = {
        IN_WORKSPACE(a_picture_is_drawn_upright_in_its_own_colours_at_any_scale),
        IN_WORKSPACE(
            numbers_lie_on_their_picture_through_the_colour_map_and_unknown_ones_are_hatched),
        IN_WORKSPACE(a_picture_that_takes_several_frames_to_load_is_whole),
        IN_WORKSPACE(numbers_lie_on_the_picture_that_they_are_named_for),
        IN_WORKSPACE(
            deep_thermal_and_mean_subtracted_pictures_span_black_to_white_despite_a_hot_pixel),
        IN_WORKSPACE(a_difference_is_unknown_where_a_picture_is_transparent),
        IN_WORKSPACE(labels_of_gaze_lines_lie_on_no_picture),
        IN_WORKSPACE(a_picture_without_red_or_nearly_all_black_keeps_its_levels),
        IN_WORKSPACE(a_few_numbers_in_a_flat_field_span_the_colour_map),
        IN_WORKSPACE(a_long_row_and_a_stack_of_colour_pictures_can_be_seen),
        IN_WORKSPACE(a_failure_gives_no_screenshot)};
    backend = count > 1 ? words[1] : "cpu";
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    if (!backend_works("render", backend))
        return STATUS_SKIPPED;
    const int failures = cmocka_run_group_tests(on_each_backend, NULL, NULL);
    if (strcmp(backend, "cpu") != 0)
        return failures;
    return failures + cmocka_run_group_tests(naming_no_backend, NULL, NULL);
}
