/* SIFT on pictures of Gaussian blobs, whose places and sizes are known. */
#include "plugins/pose/features/features.h"
#include "plugins/pose/features/stages/descriptor.h"
#include "tests/support/backend.h"
#include "tests/support/program.h"
#include "tests/support/variants.h"

static vlp_backend backend;

typedef struct blob {
    double x, y, sigma, height;
} blob;

/* The blobs lie on mid grey, and each pixel is the value at its centre. */
static vlp_array paint(vlp_shape shape, const blob *blobs, int count) {
    const int width = (int)shape.extent[1], height = (int)shape.extent[0];
    g_autofree float *sums = g_new0(float, (size_t)width *(size_t)height);
    for (const blob *at = blobs; at < blobs + count; at++)
        for (int y = MAX(0, (int)(at->y - 5 * at->sigma)); y < MIN(height, at->y + 5 * at->sigma);
             y++)
            for (int x = MAX(0, (int)(at->x - 5 * at->sigma));
                 x < MIN(width, at->x + 5 * at->sigma); x++) {
                const double off = hypot(x + 0.5 - at->x, y + 0.5 - at->y) / at->sigma;
                sums[y * width + x] += (float)(at->height * exp(-off * off / 2));
            }
    const vlp_array picture = {g_malloc(vlp_shape_bytes(&shape)), shape};
    for (size_t index = 0; index < vlp_shape_count(&shape); index++) {
        const bool is_alpha = shape.channels == 4 && index % 4 == 3;
        const float value = is_alpha ? 1 : CLAMP(0.5F + sums[index / (size_t)shape.channels], 0, 1);
        if (shape.type == VLP_U8)
            ((uint8_t *)picture.data)[index] = (uint8_t)lrintf(255 * value);
        else if (shape.type == VLP_U16)
            ((uint16_t *)picture.data)[index] = (uint16_t)lrintf(65535 * value);
        else
            ((float *)picture.data)[index] = value;
    }
    return picture;
}

/* A texture of many blobs. Those of its left half are `faint` times as strong. */
static vlp_array speckled(vlp_shape shape, double faint) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    const double width = (double)shape.extent[1], height = (double)shape.extent[0];
    const int count = (int)(width * height / 40);
    blob *blobs = g_new(blob, (size_t)count + 1);
    for (blob *at = blobs; at < blobs + count; at++) {
        at->x = width * g_rand_double(random);
        at->y = height * g_rand_double(random);
        at->sigma = g_rand_double_range(random, 1, 2.5);
        at->height = g_rand_double_range(random, -0.25, 0.25) * (at->x < width / 2 ? faint : 1);
    }
    const vlp_array picture = paint(shape, blobs, count);
    g_free(blobs);
    return picture;
}

enum { MOST_VIEWS = 6 };

typedef struct finding {
    int count, most_keypoints, longest_side, reduction;
    vlp_array pictures[MOST_VIEWS]; /* with no data where one is damaged */
    /* Copies of the result: */
    view_keypoints views[MOST_VIEWS];
    int32_t starts[MOST_VIEWS + 1];
    feature *features;
    uint8_t *descriptors;
} finding;

static void forget_result(finding *job) {
    for (int view = 0; view < job->count; view++)
        g_free(job->views[view].list);
    g_free(job->features);
    g_free(job->descriptors);
}

static void finding_clear(finding *job) {
    forget_result(job);
    for (int view = 0; view < job->count; view++)
        g_free(job->pictures[view].data);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finding, finding_clear)

static void find(vlp_machine *machine, void *context) {
    finding *job = context;
    feature_source sources[MOST_VIEWS];
    for (int view = 0; view < job->count; view++)
        sources[view] = (feature_source){job->pictures[view].data ? &job->pictures[view] : NULL,
                                         MAX(job->reduction, 1)};
    feature_finder *finder =
        feature_finder_new(machine, job->count, job->most_keypoints, job->longest_side);
    if (finder)
        feature_finder_add(finder, (vlp_stage){"Finding", 0, 1}, sources, job->count);
    if (!finder || !vlp_machine_works(machine))
        return;
    const feature_set set = feature_finder_finish(finder);
    for (int view = 0; view < job->count; view++) {
        job->views[view] = set.views[view];
        job->views[view].list =
            g_memdup2(set.views[view].list, (size_t)set.views[view].count * sizeof(keypoint));
        job->starts[view + 1] = set.starts[view + 1];
    }
    const size_t total = (size_t)set.starts[job->count];
    job->features = g_memdup2(set.features, total * sizeof(feature));
    job->descriptors = g_memdup2(set.descriptors, total * DESCRIPTOR_SIZE);
}

static void find_on_backend(finding *job) {
    with_machine((machine_options){backend, .threads = 1}, find, job);
}

static const keypoint *nearest_keypoint(const view_keypoints *view, double x, double y) {
    REQUIRE(view->count, "%s", "there are no keypoints");
    const keypoint *best = view->list;
    for (const keypoint *at = best; at < view->list + view->count; at++)
        best = hypot(at->x - x, at->y - y) < hypot(best->x - x, best->y - y) ? at : best;
    return best;
}

TEST(blobs_are_found_within_a_tenth_of_a_pixel) {
    const blob blobs[] = {{30.3, 30.8, 2.5, 0.4},
                          {70.55, 29.1, 3.1, -0.4},
                          {120.9, 35.4, 4.4, 0.3},
                          {40.2, 85.65, 6, -0.45},
                          {110.7, 90.25, 5.2, 0.4}};
    const struct {
        int channels;
        vlp_type type;
        int longest_side, reduction;
    } cases[] = {{3, VLP_U8, 0, 1}, {1, VLP_U16, 0, 4}, {4, VLP_F32, 100, 1}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        const vlp_shape shape = vlp_image_shape(161, 127, cases[index].channels, cases[index].type);
        const int reduction = cases[index].reduction;
        g_auto(finding) job = {1, .longest_side = cases[index].longest_side, .reduction = reduction,
                               .pictures = {paint(shape, blobs, G_N_ELEMENTS(blobs))}};
        find_on_backend(&job);
        for (const blob *at = blobs; at < blobs + G_N_ELEMENTS(blobs); at++) {
            const keypoint *found =
                nearest_keypoint(job.views, at->x * reduction, at->y * reduction);
            AT_MOST(
                hypot(found->x / (double)reduction - at->x, found->y / (double)reduction - at->y),
                0.1);
            /* A difference of Gaussians goes by the finer of the two. */
            NEAR(found->scale / (reduction * at->sigma), 0.89, 0.06);
            NEAR(found->colour[1], 255 * (0.5 + at->height), 5);
        }
    }
}

static int nearest_feature(const finding *job, int query, int view) {
    int best = -1, least = INT_MAX;
    for (int row = job->starts[view]; row < job->starts[view + 1]; row++) {
        int square = 0;
        for (int index = 0; index < DESCRIPTOR_SIZE; index++) {
            const int apart = job->descriptors[query * DESCRIPTOR_SIZE + index] -
                              job->descriptors[row * DESCRIPTOR_SIZE + index];
            square += apart * apart;
        }
        best = square < least ? row : best;
        least = MIN(least, square);
    }
    return best;
}

TEST(a_turned_and_darker_picture_has_the_same_descriptors) {
    enum { WIDTH = 130, HEIGHT = 90 };
    const vlp_shape turned = vlp_image_shape(HEIGHT, WIDTH, 1, VLP_U8);
    g_auto(finding) job = {2, .pictures = {speckled(vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8), 1),
                                           {g_malloc(vlp_shape_bytes(&turned)), turned}}};
    REQUIRE(job.pictures[0].data && job.pictures[1].data, "%s", "there is no memory");
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            ((uint8_t *)job.pictures[1].data)[x * HEIGHT + HEIGHT - 1 - y] =
                ((const uint8_t *)job.pictures[0].data)[y * WIDTH + x] * 2 / 3;
    find_on_backend(&job);
    AT_LEAST(job.starts[1], 100);
    int right = 0;
    for (int row = 0; row < job.starts[1]; row++) {
        const feature own = job.features[row], other = job.features[nearest_feature(&job, row, 1)];
        const keypoint a = job.views[0].list[own.keypoint], b = job.views[1].list[other.keypoint];
        const int turn = (uint16_t)(other.orientation - own.orientation);
        right +=
            hypotf(b.y - a.x, b.x - (HEIGHT - a.y)) < 0.3 && abs(turn - 65536 / 4) < 65536 / 50;
    }
    AT_LEAST(right, 0.8 * job.starts[1]);
}

TEST(a_faint_half_keeps_a_share_of_few_keypoints) {
    g_auto(finding) job = {1, .most_keypoints = 300,
                           .pictures = {speckled(vlp_image_shape(320, 240, 1, VLP_U16), 0.4)}};
    find_on_backend(&job);
    NEAR(job.views[0].count, 298, 2);
    int left = 0;
    for (int index = 0; index < job.views[0].count; index++)
        left += job.views[0].list[index].x < 160;
    AT_LEAST(left, 30);
}

TEST(masked_damaged_tiny_and_plain_pictures_give_no_false_keypoints) {
    enum { SIDE = 80 };
    g_auto(finding) job = {5, .pictures = {paint(vlp_image_shape(9, 200, 1, VLP_U8), NULL, 0),
                                           {0},
                                           speckled(vlp_image_shape(SIDE, SIDE, 4, VLP_F32), 1),
                                           paint(vlp_image_shape(SIDE, SIDE, 3, VLP_U8), NULL, 0),
                                           paint(vlp_image_shape(1, 1, 1, VLP_U8), NULL, 0)}};
    float *pixels = job.pictures[2].data;
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++)
        if (pixel % SIDE < SIDE / 2) {
            pixels[4 * pixel] = NAN;
            pixels[4 * pixel + 3] = 0;
        }
    find_on_backend(&job);
    for (int view = 0; view < job.count; view++) {
        assert_int_equal(job.views[view].is_damaged, view == 1);
        assert_int_equal(job.views[view].count > 10, view == 2);
        for (int index = 0; index < job.views[view].count; index++)
            AT_LEAST(job.views[view].list[index].x, SIDE / 2.0 + 2);
    }
}

TEST(every_variant_finds_what_the_portable_code_does) {
    /* The last is wider than the runs of the AVX2 code. */
    g_auto(finding) job = {4, .pictures = {speckled(vlp_image_shape(67, 45, 3, VLP_U8), 1),
                                           speckled(vlp_image_shape(67, 45, 1, VLP_U16), 0.5),
                                           speckled(vlp_image_shape(16, 70, 1, VLP_U8), 1),
                                           speckled(vlp_image_shape(1033, 21, 1, VLP_U8), 1)}};
    finding tuned = job;
    with_machine((machine_options){VLP_CPU, .threads = 1, .is_portable = true}, find, &job);
    with_machine((machine_options){backend, .threads = 3}, find, &tuned);
    AT_LEAST(job.starts[job.count], 200);
    /* OpenCL's division and root need not be exact. */
    const bool is_exact = backend != VLP_OPENCL;
    for (int view = 0; view < job.count; view++) {
        NEAR(tuned.views[view].count, job.views[view].count, is_exact ? 0 : 2);
        for (int index = 0; index < MIN(job.views[view].count, tuned.views[view].count); index++) {
            const keypoint own = job.views[view].list[index];
            const keypoint *found = nearest_keypoint(&tuned.views[view], own.x, own.y);
            AT_MOST(hypotf(found->x - own.x, found->y - own.y), is_exact ? 0 : 0.01);
        }
    }
    if (is_exact) {
        assert_memory_equal(tuned.starts, job.starts, sizeof job.starts);
        assert_memory_equal(tuned.descriptors, job.descriptors,
                            (size_t)job.starts[job.count] * DESCRIPTOR_SIZE);
    }
    forget_result(&tuned);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blobs_are_found_within_a_tenth_of_a_pixel),
        cmocka_unit_test(a_turned_and_darker_picture_has_the_same_descriptors),
        cmocka_unit_test(a_faint_half_keeps_a_share_of_few_keypoints),
        cmocka_unit_test(masked_damaged_tiny_and_plain_pictures_give_no_false_keypoints),
        cmocka_unit_test(every_variant_finds_what_the_portable_code_does)};
    backend = backend_named(count, words);
    return backend_works("pose", vlp_backend_name(backend))
               ? cmocka_run_group_tests(tests, NULL, NULL)
               : STATUS_SKIPPED;
}
