#include "tests/support/stereo_case.h"

static stereo_settings random_settings(GRand *random, int width, int levels) {
    const bool long_arms = g_rand_int_range(random, 0, 4) == 0;
    const bool steep = g_rand_int_range(random, 0, 6) == 0;
    stereo_settings settings = {.levels = levels};
    settings.min_disparity = MAX(1 - width, -g_rand_int_range(random, -3, levels));
    settings.min_disparity = MIN(settings.min_disparity, width - levels);
    settings.ad_scale = g_rand_int_range(random, 5, 100);
    settings.census_scale = g_rand_int_range(random, 5, 50);
    settings.arm_length = g_rand_int_range(random, 0, long_arms ? STEREO_MAX_ARM + 1 : 9);
    settings.arm_colour = g_rand_int_range(random, 10, long_arms ? 256 : 60);
    settings.strict_length = g_rand_int_range(random, 2, 40);
    settings.strict_colour = g_rand_int_range(random, 1, 200);
    settings.iterations = g_rand_int_range(random, 0, 5);
    settings.step_penalty = steep ? 20 : g_rand_int_range(random, 0, 16) / 8.0;
    settings.jump_penalty = steep ? 60 : g_rand_int_range(random, 0, 48) / 8.0;
    settings.edge_colour = g_rand_int_range(random, 1, 40);
    settings.vote_rounds = g_rand_int_range(random, 0, 4);
    settings.subpixel = g_rand_int_range(random, 0, 4) != 0;
    return settings;
}

static int patch_colour(int x, int y, int channel) {
    const uint32_t patch =
        (uint32_t)(x + 4096) / 9 * 131 + (uint32_t)y / 7 * 17 + (uint32_t)channel;
    return (int)((patch * patch * 2654435761U) >> 24);
}

stereo_case stereo_case_make(GRand *random, int width, int height, int levels) {
    stereo_case problem = {.settings = random_settings(random, width, levels)};
    const int far = problem.settings.min_disparity + g_rand_int_range(random, 0, levels);
    const int near = problem.settings.min_disparity + g_rand_int_range(random, 0, levels);
    for (int side = 0; side < 2; side++) {
        vlp_array *image = &problem.images[side];
        SUCCEEDS(
            vlp_array_allocate(image, vlp_image_shape(width, height, 3, VLP_U8), SIZE_MAX, &error));
        uint8_t *sample = image->data;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < 3 * width; x++) {
                const int shift = side * (x < 3 * width / 2 ? far : near);
                const int value =
                    patch_colour(x / 3 + shift, y, x % 3) + g_rand_int_range(random, -6, 7);
                *sample++ = (uint8_t)CLAMP(value, 0, 255);
            }
    }
    return problem;
}

void stereo_case_clear(stereo_case *problem) {
    vlp_array_clear(&problem->images[0]);
    vlp_array_clear(&problem->images[1]);
}

/* Poisoned, so that reading what was never written shows. */
static void *allocate(void *owner, size_t bytes) {
    void *data = memset(g_aligned_alloc(bytes, 1, 64), 0xA5, bytes);
    g_ptr_array_add(owner, data);
    return data;
}

stereo_solution stereo_case_solve(const stereo_case *problem, const stereo_kernels *kernels,
                                  int threads) {
    stereo_solution solution = {.memory = g_ptr_array_new_with_free_func(g_aligned_free)};
    stereo_work *work = &solution.work;
    const stereo_image images[2] = {{problem->images[0], 257}, {problem->images[1], 257}};
    assert_true(stereo_work_prepare(work, &problem->settings, images, allocate, solution.memory));
    work->disparity =
        allocate(solution.memory, stereo_pixel(work, 0, work->height) * sizeof(float));
    void *scratch = allocate(solution.memory, (size_t)threads * stereo_scratch_bytes(work));
    assert_true(stereo_match_cpu(work, kernels, &(vlp_team){.threads = threads}, scratch));
    return solution;
}

void stereo_solution_clear(stereo_solution *solution) {
    g_ptr_array_unref(solution->memory);
}

void stereo_work_compare(const stereo_work *found, const stereo_work *expected) {
    const size_t pixels = stereo_pixel(found, 0, found->height);
    const size_t levels = (size_t)found->settings.levels, stride = (size_t)found->stride;
    for (int index = 0; index < 2; index++) {
        assert_memory_equal(found->census[index], expected->census[index], 8 * pixels);
        assert_memory_equal(found->left_edges[index], expected->left_edges[index], pixels);
        assert_memory_equal(found->right_edges[index], expected->right_edges[index],
                            (size_t)found->slots * (size_t)found->height);
    }
    assert_memory_equal(found->arms, expected->arms, pixels * sizeof *found->arms);
    for (size_t cell = 0; cell < pixels * stride; cell += stride)
        assert_memory_equal(found->cost + cell, expected->cost + cell, levels);
    for (size_t cell = 0; cell < pixels * stride; cell += stride)
        assert_memory_equal(found->sum + cell, expected->sum + cell, 2 * levels);
    assert_memory_equal(found->left_best, expected->left_best, 4 * pixels);
    assert_memory_equal(found->disparity, expected->disparity, 4 * pixels);
}

void stereo_cases_check(void (*check)(const stereo_case *problem)) {
    static const int extremes[][3] = {{1, 1, 1},     {5, 5, 9},     {1, 150, 1},   {300, 1, 97},
                                      {33, 9, 32},   {150, 140, 2}, {200, 9, 128}, {200, 7, 129},
                                      {300, 5, 333}, {300, 4, 512}, {400, 3, 700}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 50; round++) {
        const int width = g_rand_int_range(random, 1, 160),
                  height = g_rand_int_range(random, 1, 40);
        const int levels = g_rand_int_range(random, 1, MIN(2 * width, 100));
        g_auto(stereo_case) problem = stereo_case_make(random, width, height, levels);
        check(&problem);
    }
    for (size_t index = 0; index < G_N_ELEMENTS(extremes); index++) {
        const int *size = extremes[index];
        g_auto(stereo_case) problem = stereo_case_make(random, size[0], size[1], size[2]);
        check(&problem);
    }
}
