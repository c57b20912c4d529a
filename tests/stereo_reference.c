/* The reference's stages against their definitions, by brute force. */
#include "plugins/stereo/refine.h"
#include "tests/support/stereo_case.h"

enum { WIDTH = 37, HEIGHT = 21, LEVELS = 11, PIXELS = WIDTH * HEIGHT, ROUNDS = 8 };

typedef double volume[HEIGHT][WIDTH][LEVELS];

static const int STEPS[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};

static bool is_pixel(int x, int y) {
    return x >= 0 && x < WIDTH && y >= 0 && y < HEIGHT;
}

static const uint8_t *rgb_at(const stereo_case *problem, int side, int x, int y) {
    const uint8_t(*rows)[WIDTH][3] = problem->images[side].data;
    return rows[CLAMP(y, 0, HEIGHT - 1)][CLAMP(x, 0, WIDTH - 1)];
}

static int colour_step(const uint8_t *a, const uint8_t *b) {
    const int red = abs(a[0] - b[0]), green = abs(a[1] - b[1]), blue = abs(a[2] - b[2]);
    return vlp_max(red, vlp_max(green, blue));
}

static bool is_darker(const stereo_case *problem, int side, int x, int y, int offset) {
    const uint8_t *centre = rgb_at(problem, side, x, y);
    const uint8_t *other = rgb_at(problem, side, x + offset % 9 - 4, y + offset / 9 - 3);
    return 257 * (77 * other[0] + 150 * other[1] + 29 * other[2]) / 512 <
           257 * (77 * centre[0] + 150 * centre[1] + 29 * centre[2]) / 512;
}

static double true_cost(const stereo_case *problem, int x, int y, int match) {
    const uint8_t *left = rgb_at(problem, 0, x, y), *right = rgb_at(problem, 1, match, y);
    const int total = abs(left[0] - right[0]) + abs(left[1] - right[1]) + abs(left[2] - right[2]);
    int hamming = 0;
    for (int offset = 0; offset < 63; offset++)
        hamming += is_darker(problem, 0, x, y, offset) != is_darker(problem, 1, match, y, offset);
    return 127 * (2 - exp(-MIN(total - total % 2, 126) / 3.0 / problem->settings.ad_scale) -
                  exp(-hamming / problem->settings.census_scale));
}

static int true_arm(const stereo_case *problem, int x, int y, const int step[2]) {
    const stereo_settings *settings = &problem->settings;
    for (int length = 1;; length++) {
        const int u = x + length * step[0], v = y + length * step[1];
        const uint8_t *here = rgb_at(problem, 0, u, v);
        const int from_centre = colour_step(here, rgb_at(problem, 0, x, y));
        if (!is_pixel(u, v) || length > settings->arm_length ||
            from_centre >= settings->arm_colour ||
            colour_step(here, rgb_at(problem, 0, u - step[0], v - step[1])) >=
                settings->arm_colour ||
            (length > settings->strict_length && from_centre >= settings->strict_colour))
            return length - 1;
    }
}

static void average(const stereo_case *problem, size_t axis, volume costs) {
    g_autofree double(*before)[WIDTH][LEVELS] = g_memdup2(costs, sizeof(volume));
    const int *step = STEPS[2 * axis + 1];
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const int x = pixel % WIDTH, y = pixel / WIDTH;
        const int back = true_arm(problem, x, y, STEPS[2 * axis]),
                  forth = true_arm(problem, x, y, step);
        memset(costs[y][x], 0, sizeof costs[y][x]);
        for (int along = -back; along <= forth; along++)
            for (int level = 0; level < LEVELS; level++)
                costs[y][x][level] +=
                    before[y + along * step[1]][x + along * step[0]][level] / (back + forth + 1);
    }
}

static void check_costs(const stereo_case *problem, const stereo_work *work) {
    g_autofree double(*costs)[WIDTH][LEVELS] = g_malloc(sizeof(volume));
    for (int cell = 0; cell < PIXELS * LEVELS; cell++) {
        const int level = cell % LEVELS, x = cell / LEVELS % WIDTH, y = cell / LEVELS / WIDTH;
        const int match = x - problem->settings.min_disparity - level;
        costs[y][x][level] =
            is_pixel(match, y) ? true_cost(problem, x, y, match) : work->outside_cost;
    }
    for (int iteration = 0; iteration < problem->settings.iterations; iteration++) {
        average(problem, iteration % 2, costs);
        average(problem, 1 - iteration % 2, costs);
    }
    /* Each term and each pass rounds once. */
    for (int cell = 0; cell < PIXELS * LEVELS; cell++) {
        const int level = cell % LEVELS, pixel = cell / LEVELS;
        NEAR(work->cost[pixel * work->stride + level], costs[pixel / WIDTH][pixel % WIDTH][level],
             1 + 0.6 * problem->settings.iterations);
    }
}

/* The cheapest way to reach a level from any level of the pixel before. */
static double cheapest_arrival(const stereo_case *problem, int x, int y, const int step[2],
                               int level, const double before[LEVELS]) {
    static const double shares[] = {1, 0.25, 0.1};
    const stereo_settings *settings = &problem->settings;
    int edges = 0;
    for (int side = 0; side < 2; side++) {
        const int u = side ? x - settings->min_disparity - level : x;
        edges +=
            colour_step(rgb_at(problem, side, u, y),
                        rgb_at(problem, side, u - step[0], y - step[1])) >= settings->edge_colour;
    }
    const double jump = round(127 * settings->jump_penalty * shares[edges]);
    const double near = fmin(jump, round(127 * settings->step_penalty * shares[edges]));
    const double penalties[3] = {0, near, jump};
    double cheapest = INFINITY, least = INFINITY;
    for (int from = 0; from < LEVELS; from++) {
        cheapest = fmin(cheapest, before[from] + penalties[vlp_min(abs(from - level), 2)]);
        least = fmin(least, before[from]);
    }
    return cheapest - least;
}

static void add_paths(const stereo_case *problem, const stereo_work *work, const int step[2],
                      volume sums) {
    g_autofree double(*paths)[WIDTH][LEVELS] = g_malloc0(sizeof(volume));
    for (int order = 0; order < PIXELS; order++) {
        const int pixel = step[0] + step[1] > 0 ? order : PIXELS - 1 - order, x = pixel % WIDTH,
                  y = pixel / WIDTH;
        for (int level = 0; level < LEVELS; level++) {
            paths[y][x][level] = work->cost[pixel * work->stride + level];
            if (is_pixel(x - step[0], y - step[1]))
                paths[y][x][level] +=
                    cheapest_arrival(problem, x, y, step, level, paths[y - step[1]][x - step[0]]);
            sums[y][x][level] += paths[y][x][level];
        }
    }
}

static void check_paths(const stereo_case *problem, const stereo_work *work) {
    g_autofree double(*sums)[WIDTH][LEVELS] = g_malloc0(sizeof(volume));
    for (int direction = 0; direction < 4; direction++)
        add_paths(problem, work, STEPS[direction], sums);
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const double *sum = sums[pixel / WIDTH][pixel % WIDTH];
        int best = 0;
        for (int level = 0; level < LEVELS; level++) {
            NEAR(work->sum[pixel * work->stride + level], sum[level], 0);
            best = sum[level] < sum[best] ? level : best;
        }
        assert_int_equal(work->left_best[pixel] & STEREO_LEVEL_BITS, best);
    }
}

static int true_election(const stereo_case *problem, const uint16_t *map, int x, int y) {
    int votes[LEVELS] = {0}, voters = 0, best = 0;
    for (int v = y - true_arm(problem, x, y, STEPS[2]); v <= y + true_arm(problem, x, y, STEPS[3]);
         v++)
        for (int u = x - true_arm(problem, x, v, STEPS[0]);
             u <= x + true_arm(problem, x, v, STEPS[1]); u++)
            if (map[v * WIDTH + u] < LEVELS) {
                votes[map[v * WIDTH + u]]++;
                voters++;
            }
    for (int level = 0; level < LEVELS; level++)
        best = votes[level] > votes[best] ? level : best;
    return voters > 20 && 5 * votes[best] > 2 * voters ? best : STEREO_OUTLIER;
}

static void check_votes(const stereo_case *problem, const stereo_work *work) {
    static const uint16_t choices[] = {2, 2, 2, 7, 7, 7, 4, 9, STEREO_OUTLIER, STEREO_OUTLIER};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int pixel = 0; pixel < PIXELS; pixel++)
        work->map[pixel] = choices[g_rand_int(random) % G_N_ELEMENTS(choices)];
    for (int pixel = 0; pixel < PIXELS; pixel++)
        assert_int_equal(stereo_elect(work, pixel % WIDTH, pixel / WIDTH, STEREO_OUTLIER),
                         true_election(problem, work->map, pixel % WIDTH, pixel / WIDTH));
}

static void check_medians(const stereo_case *problem, const stereo_work *work) {
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const double median =
            256.0 * (work->disparity[pixel] - (double)problem->settings.min_disparity);
        int below = 0, above = 0;
        for (int offset = 0; offset < 9; offset++) {
            const int x = vlp_clamp(pixel % WIDTH + offset % 3 - 1, 0, WIDTH - 1);
            const int y = vlp_clamp(pixel / WIDTH + offset / 3 - 1, 0, HEIGHT - 1);
            below += work->fine[y * WIDTH + x] < median;
            above += work->fine[y * WIDTH + x] > median;
        }
        assert_true(below <= 4 && above <= 4);
    }
}

static void check_random_cases(void (*check)(const stereo_case *problem, const stereo_work *work)) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < ROUNDS; round++) {
        g_auto(stereo_case) problem = stereo_case_make(random, WIDTH, HEIGHT, LEVELS);
        g_auto(stereo_solution) solution = stereo_case_solve(&problem, &STEREO_REFERENCE, 2);
        check(&problem, &solution.work);
    }
}

TEST(costs_are_means_over_the_crosses) {
    check_random_cases(check_costs);
}

TEST(sums_are_those_of_the_cheapest_paths) {
    check_random_cases(check_paths);
}

TEST(votes_agree_with_a_histogram) {
    check_random_cases(check_votes);
}

TEST(the_result_is_a_median) {
    check_random_cases(check_medians);
}

TEST(occlusions_take_the_farthest_level_and_mismatches_the_closest_colour) {
    uint16_t map[5] = {9, STEREO_OUTLIER | 5, STEREO_OUTLIER | 5, STEREO_OUTLIER | 5, 3}, filled[5];
    uint32_t colour[5] = {200, 190, 190, 20, 10};
    uint8_t seen[5] = {1, 1, 0, 1, 1};
    const stereo_work work = {
        .width = 5, .height = 1, .colour = {colour}, .seen = seen, .map = map, .next_map = filled};
    for (int x = 0; x < 5; x++)
        stereo_interpolate(&work, x, 0);
    assert_memory_equal(filled, ((uint16_t[]){9, 9, 3, 3, 3}), sizeof filled);
}

TEST(an_edge_takes_its_cheaper_side_and_then_the_parabolas_vertex) {
    uint16_t map[3] = {1, 5, 5}, sum[3][8] = {{0}, {50, 10, 30, 90, 90, 40, 90, 90}, {0}};
    int32_t fine[3];
    const stereo_work work = {.settings = {.levels = 8, .subpixel = true},
                              .width = 3,
                              .height = 1,
                              .stride = 8,
                              .sum = sum[0],
                              .map = map,
                              .fine = fine};
    stereo_sharpen(&work, 1, 0);
    NEAR(fine[1] / 256.0, 1 + 1.0 / 6, 1.0 / 256);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(costs_are_means_over_the_crosses),
        cmocka_unit_test(sums_are_those_of_the_cheapest_paths),
        cmocka_unit_test(votes_agree_with_a_histogram),
        cmocka_unit_test(the_result_is_a_median),
        cmocka_unit_test(occlusions_take_the_farthest_level_and_mismatches_the_closest_colour),
        cmocka_unit_test(an_edge_takes_its_cheaper_side_and_then_the_parabolas_vertex)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
