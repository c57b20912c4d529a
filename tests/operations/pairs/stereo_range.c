/* What `stereo` finds out about a pair by itself, on the backend that the first argument names. */
#include "tests/support/program.h"

enum { WIDTH = 400, HEIGHT = 240, GRAIN = 3, KNOTS = 512, BORDER = 15 };

static const char *backend;

/* A wall with a square before it. */
typedef struct layout {
    int wall, square; /* disparities */
    int drop;         /* of the right image */
    bool bordered;
} layout;

static bool in_square(int x, int y) {
    return x >= 180 && x < 300 && y >= 60 && y < 170;
}

static double texture(const vlp_array *knots, int x, int y) {
    const int u = x + 300, v = y + 30;
    const uint8_t *corner = (const uint8_t *)knots->data + v / GRAIN * KNOTS + u / GRAIN;
    const double across = u % GRAIN / (double)GRAIN, down = v % GRAIN / (double)GRAIN;
    return 1 + 0.99 * ((corner[0] * (1 - across) + corner[1] * across) * (1 - down) +
                       (corner[KNOTS] * (1 - across) + corner[KNOTS + 1] * across) * down);
}

/* The middle of the square is pure black, as a dark thing in a photograph may be. */
static double seen_at(const vlp_array *knots, layout scene, int side, int x, int row) {
    const int y = row + side * scene.drop, on_square = x + side * scene.square;
    if (scene.bordered && (x < BORDER || row >= HEIGHT - BORDER))
        return 0;
    if (!in_square(on_square, y))
        return texture(knots, x + side * scene.wall, y);
    return abs(on_square - 240) < 12 && abs(y - 115) < 12 ? 0 : texture(knots, on_square + 500, y);
}

static void write_pair(layout scene) {
    g_auto(vlp_array) knots = random_array(2, vlp_image_shape(KNOTS, KNOTS, 1, VLP_U8));
    g_auto(vlp_array) image = random_array(1, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8));
    for (int side = 0; side < 2; side++) {
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
            vlp_array_set(&image, (size_t)pixel,
                          round(seen_at(&knots, scene, side, pixel % WIDTH, pixel / WIDTH)));
        write_array(side ? "r.pgm" : "l.pgm", &image, VLP_IMAGE);
    }
}

/* Checks that the only warning, if any, has these words. */
static json_t *match(layout scene, const char *flags, const char *warning) {
    write_pair(scene);
    json_t *report = program_report("stereo l.pgm r.pgm -o d.npy --backend %s %s", backend, flags);
    const json_t *warnings = json_object_get(report, "warnings");
    const char *first =
        json_array_size(warnings) ? json_string_value(json_array_get(warnings, 0)) : "none";
    CONTAINS(first, warning ? warning : "none");
    AT_MOST(json_array_size(warnings), 1);
    return report;
}

static double metric(const json_t *report, const char *key) {
    return json_number_at(json_object_get(report, "metrics"), key);
}

static bool is_right(const vlp_array *found, layout scene, int pixel) {
    const int truth = in_square(pixel % WIDTH, pixel / WIDTH) ? scene.square : scene.wall;
    return fabs(vlp_array_get(found, (size_t)pixel) - truth) < 1;
}

static double share_right(layout scene) {
    g_auto(vlp_array) found = read_array("d.npy");
    double right = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        right += is_right(&found, scene, pixel);
    return right / (WIDTH * HEIGHT);
}

TEST(the_range_is_found_wherever_it_lies) {
    static const layout scenes[] = {
        {.wall = 4, .square = 20}, {.wall = 110, .square = 130}, {.wall = -14, .square = 9}};
    for (size_t index = 0; index < G_N_ELEMENTS(scenes); index++) {
        json_auto_t *report = match(scenes[index], "", NULL);
        NEAR(metric(report, "min_disparity"), scenes[index].wall - 7, 7);
        NEAR(metric(report, "max_disparity"), scenes[index].square + 7, 7);
        AT_LEAST(share_right(scenes[index]), 0.96);
    }
}

TEST(a_swapped_pair_is_called_so_unless_the_range_expects_it) {
    const layout swapped = {.wall = -10, .square = -24};
    json_decref(match(swapped, "", "swapped"));
    json_decref(match(swapped, "--min-disparity 0 --max-disparity 40", "swapped"));
    json_decref(match(swapped, "--min-disparity -40 --max-disparity 0", NULL));
}

TEST(a_range_that_is_too_short_is_told_one_that_fits) {
    const layout scene = {.wall = 6, .square = 44};
    json_auto_t *report = match(scene, "--min-disparity 0 --max-disparity 20", "would fit");
    const char *warning = json_string_value(json_array_get(json_object_get(report, "warnings"), 0));
    g_autofree char *advice = g_strdup(strstr(warning, "--min"));
    *strstr(advice, " would") = '\0';
    json_decref(match(scene, advice, NULL));
    AT_LEAST(share_right(scene), 0.95);
    json_decref(match(scene, "--min-disparity 0 --max-disparity 20 --preset fast", NULL));
    json_decref(
        match(scene, "--min-disparity 0 --max-disparity 20 --preset fast --check", "would fit"));
}

TEST(rows_that_do_not_line_up_are_measured) {
    json_decref(match((layout){4, 20, .drop = 2}, "", "about 2.0 px apart"));
    json_decref(match((layout){4, 20, .drop = -8}, "", "about 8.0 px apart"));
    json_decref(match((layout){4, 20, .drop = 29}, "", "little of the pair matches"));
}

TEST(a_glance_at_a_small_pair_lets_no_slight_fault_pass) {
    const char *range = "--min-disparity 0 --max-disparity 24";
    json_decref(match((layout){.wall = 4, .square = 20}, range, NULL));
    json_decref(match((layout){.wall = 4, .square = 28}, range, "would fit"));
    json_decref(match((layout){4, 20, .drop = 2}, range, "about 2.0 px apart"));
    json_decref(match((layout){4, 20, .drop = 29}, range, "little of the pair matches"));
}

TEST(black_borders_are_unknown_and_other_black_is_matched) {
    const layout scene = {8, 20, .bordered = true};
    json_decref(match(scene, "", NULL));
    g_auto(vlp_array) found = read_array("d.npy");
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        assert_int_equal(isnan(vlp_array_get(&found, (size_t)pixel)) != 0,
                         pixel % WIDTH < BORDER || pixel / WIDTH >= HEIGHT - BORDER);
    assert_true(is_right(&found, scene, 115 * WIDTH + 240));
    assert_true(is_right(&found, scene, 100 * WIDTH + BORDER + 2));
}

TEST(a_small_cut_out_gets_its_range_like_a_whole_picture) {
    const layout scene = {.wall = 4, .square = 120};
    g_auto(vlp_array) knots = random_array(2, vlp_image_shape(KNOTS, KNOTS, 1, VLP_U8));
    g_auto(vlp_array) image = random_array(1, vlp_image_shape(WIDTH, HEIGHT, 2, VLP_U8));
    for (int side = 0; side < 2; side++) {
        for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
            const int x = pixel % WIDTH, y = pixel / WIDTH;
            const bool shown = in_square(x + side * scene.square, y);
            vlp_array_set(&image, 2 * (size_t)pixel,
                          shown ? round(seen_at(&knots, scene, side, x, y)) : 0);
            vlp_array_set(&image, 2 * (size_t)pixel + 1, 255 * shown);
        }
        write_array(side ? "r.png" : "l.png", &image, VLP_IMAGE);
    }
    json_auto_t *report = program_report("stereo l.png r.png -o d.npy --backend %s", backend);
    assert_int_equal(json_array_size(json_object_get(report, "warnings")), 0);
    g_auto(vlp_array) found = read_array("d.npy");
    assert_true(is_right(&found, scene, 90 * WIDTH + 210));
}

TEST(strips_keep_to_the_limit_and_agree_with_the_whole) {
    const layout scene = {.wall = 4, .square = 20};
    json_auto_t *whole_report = match(scene, "--min-disparity 0 --max-disparity 127", NULL);
    NEAR(metric(whole_report, "strips"), 1, 0);
    g_auto(vlp_array) whole = read_array("d.npy");
    json_auto_t *report =
        match(scene, "--min-disparity 0 --max-disparity 127 --max-memory 21M", NULL);
    AT_LEAST(metric(report, "strips"), 2);
    AT_MOST(json_number_at(report, "peak_bytes"), 21 << 20);
    g_auto(vlp_array) pieced = read_array("d.npy");
    AT_MOST(mean_difference(&pieced, &whole), 0.01);
}

TEST(confidence_is_low_where_the_square_hides_the_wall) {
    json_decref(match((layout){.wall = 4, .square = 34}, "--confidence c.npy", NULL));
    g_auto(vlp_array) confidence = read_array("c.npy");
    for (int y = 75; y < 155; y++) {
        AT_MOST(vlp_array_get(&confidence, (size_t)y * WIDTH + 165), 0.1);
        AT_LEAST(vlp_array_get(&confidence, (size_t)y * WIDTH + 90), 0.7);
    }
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(the_range_is_found_wherever_it_lies),
        IN_WORKSPACE(a_swapped_pair_is_called_so_unless_the_range_expects_it),
        IN_WORKSPACE(a_range_that_is_too_short_is_told_one_that_fits),
        IN_WORKSPACE(rows_that_do_not_line_up_are_measured),
        IN_WORKSPACE(a_glance_at_a_small_pair_lets_no_slight_fault_pass),
        IN_WORKSPACE(black_borders_are_unknown_and_other_black_is_matched),
        IN_WORKSPACE(a_small_cut_out_gets_its_range_like_a_whole_picture),
        IN_WORKSPACE(strips_keep_to_the_limit_and_agree_with_the_whole),
        IN_WORKSPACE(confidence_is_low_where_the_square_hides_the_wall)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("stereo", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                            : STATUS_SKIPPED;
}
