/* Sets that do not fit in the memory, on the backend that the first argument names. A row of
 * cameras looks straight down on a patterned slope. */
#include "tests/support/program.h"
#include "tests/support/scenes/scene_case.h"

enum { VIEWS = 14 };

static const double ALTITUDE = 10, STRIDE = 4.8, SLOPE = 0.1;
static const char *backend;
static int width, height;
static double focal;

static double depth_of(int row) {
    return ALTITUDE / (1 - SLOPE * (row + 0.5 - height / 2.0) / focal);
}

static double paint(double x, double y) {
    return 0.5 + 0.14 * sin(7 * x + 3 * sin(2.3 * y + 0.9 * x)) +
           0.14 * sin(9 * y + 3 * sin(1.7 * x)) + 0.1 * sin(1.1 * x + 2 * y);
}

static void write_view(int view, bool with_depth) {
    g_auto(vlp_array) photo = random_array(1, vlp_image_shape(width, height, 1, VLP_U8));
    g_auto(vlp_array) depths = random_array(1, vlp_image_shape(width, height, 1, VLP_F32));
    for (int pixel = 0; pixel < width * height; pixel++) {
        const int row = pixel / width;
        const double depth = depth_of(row);
        const double grey =
            paint(STRIDE * view + depth * (pixel % width + 0.5 - width / 2.0) / focal,
                  -depth * (row + 0.5 - height / 2.0) / focal);
        vlp_array_set(&photo, (size_t)pixel, round(255 * grey));
        vlp_array_set(&depths, (size_t)pixel, depth);
    }
    g_autofree char *photo_path = g_strdup_printf("views/%d.png", view),
                    *depth_path = g_strdup_printf("views/%d.npy", view);
    write_array(photo_path, &photo, VLP_IMAGE);
    if (with_depth)
        write_array(depth_path, &depths, VLP_DEPTH);
}

static void write_views(int scale, bool with_depth) {
    width = 160 * scale;
    height = 64 * scale;
    focal = 100 * scale;
    json_t *frames = json_array();
    for (int view = 0; view < VIEWS; view++) {
        write_view(view, with_depth);
        json_array_append_new(frames, json_pack("{so so* s[[iiif][iiii][iiif][iiii]]}", "file_path",
                                                json_sprintf("%d.png", view), "depth_file_path",
                                                with_depth ? json_sprintf("%d.npy", view) : NULL,
                                                "transform_matrix", 1, 0, 0, STRIDE * view, 0, 1, 0,
                                                0, 0, 0, 1, ALTITUDE, 0, 0, 0, 1));
    }
    json_auto_t *root = json_pack("{sf so}", "fl_x", focal, "frames", frames);
    assert_int_equal(json_dump_file(root, "views/transforms.json", 0), 0);
}

/* In the worst column of the inner views, where a seam would show. */
static double least_share_near_truth(double tolerance) {
    const int rim = height / 8;
    double least = 1;
    for (int view = 2; view < VIEWS - 2; view++) {
        g_autofree char *path = g_strdup_printf("depth/%d.npy", view);
        g_auto(vlp_array) depths = read_array(path);
        for (int column = rim; column < width - rim; column++) {
            double near = 0;
            for (int row = rim; row < height - rim; row++)
                near += fabs(vlp_array_get(&depths, (size_t)row * (size_t)width + (size_t)column) -
                             depth_of(row)) < tolerance;
            least = fmin(least, near / (height - 2 * rim));
        }
    }
    return least;
}

static double metric(const json_t *report, const char *key) {
    return json_number_at(json_object_get(report, "metrics"), key);
}

static void assert_blocks_are_apart(void) {
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    for (size_t first = 0; first < scene->blocks->len; first++)
        for (size_t second = 0; second < first; second++) {
            const vlp_block *a = &vlp_scene_block_at(scene, first)->geometry,
                            *b = &vlp_scene_block_at(scene, second)->geometry;
            double overlap = INFINITY;
            for (int axis = 0; axis < 3; axis++)
                overlap = fmin(overlap, fmin(a->origin[axis] + a->trees[axis] * a->tree_edge,
                                             b->origin[axis] + b->trees[axis] * b->tree_edge) -
                                            fmax(a->origin[axis], b->origin[axis]));
            AT_MOST(overlap, 1e-9);
        }
}

/* Gives the report of the run. */
static json_t *assert_tiles_meet(const char *flags, double tolerance, double least_psnr) {
    json_t *made = program_report("reconstruct views -o scene.vlp --backend %s %s", backend, flags);
    AT_LEAST(metric(made, "tiles"), 2);
    assert_blocks_are_apart();
    json_auto_t *seen = program_report("render scene.vlp views -o 'seen/{name}.png' "
                                       "--depth 'depth/{name}.npy' --guessed-depth --backend cpu");
    AT_LEAST(least_share_near_truth(tolerance), 0.8);
    AT_LEAST(metric(seen, "psnr"), least_psnr);
    return made;
}

TEST(a_draft_in_tiles_is_as_fine_as_its_pixels_and_has_no_seams) {
    write_views(1, false);
    json_auto_t *made = assert_tiles_meet("--quality draft --passes 2 --max-memory 9M", 0.2, 26);
    NEAR(metric(made, "cell_size"), 1.4 * ALTITUDE / focal, 0.02);
    assert_int_equal(json_array_size(json_object_get(made, "warnings")), 0);
}

TEST(a_sensors_map_in_tiles_knows_the_space_that_its_rays_crossed) {
    write_views(1, true);
    json_auto_t *made = assert_tiles_meet("--cell-size 0.2 --passes 0 --max-memory 9M", 0.15, 18);
    NEAR(metric(made, "cell_size"), 0.2, 1e-9);
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    for (int step = 0; step < 4 * (VIEWS - 1); step++)
        AT_LEAST(scene_value(scene, (double[]){STRIDE * step / 4, 0, ALTITUDE / 2},
                             "boxm2_num_obs_single", 0),
                 1);
}

TEST(a_learned_scene_in_tiles_has_no_holes) {
    /* Learning is divided only if it is large, which would take a CPU minutes. */
    if (strcmp(backend, "cpu") == 0)
        skip();
    write_views(4, false);
    json_decref(assert_tiles_meet("--quality good --passes 2 --max-memory 220M", 0.3, 27));
}

TEST(depth_in_groups_is_found_at_full_size) {
    write_views(1, false);
    json_auto_t *made = program_report(
        "depth views -o 'depth/{name}.npy' --points cloud.ply --max-memory 10M --backend %s",
        backend);
    assert_int_equal(json_array_size(json_object_get(made, "warnings")), 0);
    AT_LEAST(least_share_near_truth(0.1), 0.9);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_draft_in_tiles_is_as_fine_as_its_pixels_and_has_no_seams),
        IN_WORKSPACE(a_sensors_map_in_tiles_knows_the_space_that_its_rays_crossed),
        IN_WORKSPACE(a_learned_scene_in_tiles_has_no_holes),
        IN_WORKSPACE(depth_in_groups_is_found_at_full_size)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("reconstruct", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                                 : STATUS_SKIPPED;
}
