/* `render` on the backend that the first argument names, against a march in tiny steps. */
#include "scene/camera.h"
#include "scene/io/boxm2.h"
#include "tests/support/program.h"
#include "tests/support/random_scene.h"

enum { WIDTH = 19, HEIGHT = 13 };
static const double STEP = 5e-4, FARTHEST = 8, BACKGROUND = 0.25;

static const char *backend;

typedef struct appearance {
    const char *part;
    size_t bytes;
    int channels;
} appearance;

typedef struct marched {
    double colour[3], depth, visibility;
} marched;

static double mean_of(const appearance *kind, const uint8_t *record, int channel) {
    if (kind->channels == 3) {
        const double u = 0.872 * record[1] / 255 - 0.436, v = 1.23 * record[2] / 255 - 0.615;
        const double chroma[3] = {1.14025 * v, -0.39473 * u - 0.58081 * v, 2.03252 * u};
        return CLAMP(record[0] / 255.0 + chroma[channel], 0, 1);
    }
    double field[8];
    for (size_t index = 0; index < 8; index++)
        field[index] = kind->bytes == 16
                           ? (record[2 * index] + 256 * record[2 * index + 1]) / 65535.0
                           : record[index] / 255.0;
    if (kind->bytes == 2)
        return field[0];
    return field[0] * field[2] + field[3] * field[5] + field[6] * (1 - field[2] - field[5]);
}

static marched march(const random_scene *scene, const appearance *kind, const vlp_camera *camera,
                     int x, int y) {
    const double down = (y + 0.5 - camera->cy) / camera->fy;
    const double across = (x + 0.5 - camera->cx - camera->skew * down) / camera->fx;
    const double *axes = camera->rotation, length = STEP * sqrt(across * across + down * down + 1);
    marched sums = {.visibility = 1};
    for (int step = 0; step < FARTHEST / STEP; step++) {
        const double depth = (step + 0.5) * STEP;
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = camera->centre[axis] +
                          depth * (across * axes[axis] + down * axes[3 + axis] + axes[6 + axis]);
        const random_leaf leaf = random_scene_leaf(scene, point);
        if (leaf.block < 0)
            continue;
        const random_block *block = &scene->blocks[leaf.block];
        const double stopped = -sums.visibility * expm1(-block->alpha[leaf.cell] * length);
        for (int channel = 0; channel < kind->channels; channel++)
            sums.colour[channel] += stopped * mean_of(kind, block->records[leaf.cell], channel);
        sums.depth += stopped * depth;
        sums.visibility -= stopped;
    }
    return sums;
}

static void write_view(const vlp_camera *camera) {
    g_auto(vlp_array) image = random_array(1, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8));
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    write_array("views/a.png", &image, VLP_IMAGE);
    SUCCEEDS(vlp_boxm2_camera_write(staging, "views/a.txt", camera, &error) &&
             vlp_staging_commit(staging, &error));
}

static void compare_with_march(const random_scene *scene, appearance kind, vlp_camera camera) {
    random_scene_write(scene, "scene", kind.part, kind.bytes);
    write_view(&camera);
    program_run(
        "render scene views -o i.npy --depth d.npy --visibility v.npy --background %g --backend %s",
        BACKGROUND, backend);
    g_auto(vlp_array) image = read_array("i.npy");
    g_auto(vlp_array) depth = read_array("d.npy");
    g_auto(vlp_array) visibility = read_array("v.npy");
    assert_int_equal(image.shape.channels, kind.channels);
    int solid = 0;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++) {
        const marched truth = march(scene, &kind, &camera, pixel % WIDTH, pixel / WIDTH);
        NEAR(vlp_array_get(&visibility, pixel), truth.visibility, 0.004);
        for (int channel = 0; channel < kind.channels; channel++)
            NEAR(vlp_array_get(&image, pixel * kind.channels + channel),
                 truth.colour[channel] + BACKGROUND * truth.visibility, 0.002);
        if (truth.visibility < 0.49)
            NEAR(vlp_array_get(&depth, pixel), truth.depth / (1 - truth.visibility), 0.005);
        if (truth.visibility > 0.51)
            assert_true(isnan(vlp_array_get(&depth, pixel)));
        solid += truth.visibility < 0.49;
    }
    AT_LEAST(solid, 30);
}

static vlp_camera looking_in(const random_scene *scene, double x, double y, double z) {
    const double *centre = scene->centre;
    return vlp_camera_look_at((double[]){centre[0] + x, centre[1] + y, z}, centre, 16, WIDTH,
                              HEIGHT);
}

TEST(a_mixture_is_seen_through_a_skewed_lens) {
    g_autofree random_scene *scene = random_scene_new(1, 0);
    vlp_camera camera = looking_in(scene, 3, -2.5, 2);
    camera.skew = 2;
    camera.fy = 19;
    camera.cx = 8;
    compare_with_march(scene, (appearance){"boxm2_mog3_grey", 8, 1}, camera);
}

TEST(colour_is_seen_far_from_the_worlds_origin) {
    g_autofree random_scene *scene = random_scene_new(2, 5e6);
    compare_with_march(scene, (appearance){"boxm2_gauss_rgb", 8, 3}, looking_in(scene, -3, 2, -2));
}

TEST(a_deep_mixture_under_its_older_name_is_seen_from_inside) {
    g_autofree random_scene *scene = random_scene_new(3, 0);
    compare_with_march(scene, (appearance){"boxm2_mog3_grey_16", 16, 1},
                       looking_in(scene, 1.1, -0.9, 0.7));
}

TEST(a_labelled_gaussian_is_seen_along_an_axis) {
    g_autofree random_scene *scene = random_scene_new(4, 0);
    vlp_camera camera = looking_in(scene, 0, -3, 0);
    camera.centre[0] = camera.centre[2] = 0.0137;
    compare_with_march(scene, (appearance){"boxm2_gauss_grey_noon", 2, 1}, camera);
}

TEST(a_scene_with_no_blocks_is_all_background) {
    const vlp_camera camera =
        vlp_camera_look_at((double[]){1, 1, 1}, (double[3]){0}, 16, WIDTH, HEIGHT);
    write_view(&camera);
    write_text("scene.xml", "<scene/>");
    program_says(0, "no blocks", "render scene.xml views -o i.npy --backend %s", backend);
    g_auto(vlp_array) image = read_array("i.npy");
    NEAR(vlp_array_get(&image, 100), 0.5, 0);
}

TEST(a_corrupt_tree_is_named_and_leaves_the_earlier_image) {
    g_autofree random_scene *scene = random_scene_new(5, 0);
    const vlp_camera camera = looking_in(scene, 3, 3, 3);
    memset(scene->blocks[2].trees[RANDOM_TREES - 1] + 10, 0x7F, 4);
    random_scene_write(scene, "scene", "boxm2_mog3_grey", 8);
    write_view(&camera);
    write_text("i.png", "earlier");
    program_says(1, "id_1_0_0.bin", "render scene views -o i.png --backend %s", backend);
    g_autofree char *kept = read_bytes("i.png", NULL);
    assert_string_equal(kept, "earlier");
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_mixture_is_seen_through_a_skewed_lens),
        IN_WORKSPACE(colour_is_seen_far_from_the_worlds_origin),
        IN_WORKSPACE(a_deep_mixture_under_its_older_name_is_seen_from_inside),
        IN_WORKSPACE(a_labelled_gaussian_is_seen_along_an_axis),
        IN_WORKSPACE(a_scene_with_no_blocks_is_all_background),
        IN_WORKSPACE(a_corrupt_tree_is_named_and_leaves_the_earlier_image)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("render", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                            : STATUS_SKIPPED;
}
