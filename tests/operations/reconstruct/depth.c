/* `depth` on the backend that the first argument names. */
#include "scene/io/mesh/ply.h"
#include "scene/matrix.h"
#include "tests/support/program.h"
#include "tests/support/scenes/studio.h"

#include <glib/gstdio.h>

static const char *backend;

#define DEPTH(flags) "depth views -o 'depth/{name}.npy' --backend %s " flags

/* From the middle one of four views. */
static depth_score match(const studio *set) {
    studio_write(set, "views", 0, 6, 2);
    program_run(DEPTH("--normals 'normals/{name}.npy' --points cloud.ply"), backend);
    return studio_score(set, 2, "depth/2.npy", 2);
}

static double share_of_true_normals(const studio *set) {
    g_auto(vlp_array) normals = read_array("normals/2.npy");
    double known = 0, right = 0;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const int row = pixel / STUDIO_WIDTH;
        const float *normal = (const float *)normals.data + 3 * (size_t)pixel;
        const studio_hit hit = studio_see(set, 2, pixel % STUDIO_WIDTH + 0.5, row + 0.5);
        known += !isnan(normal[0]);
        right += vlp_dot(hit.normal, (double[]){normal[0], normal[1], normal[2]}) > cos(0.3);
    }
    return right / known;
}

static void assert_cloud_lies_on_the_surface(const studio *set) {
    g_auto(vlp_mesh) cloud = {0};
    SUCCEEDS(vlp_ply_read("cloud.ply", SIZE_MAX, &cloud, &error));
    const size_t count = vlp_triples_count(&cloud.vertices);
    double near = 0, ball = 0, red = 0;
    for (size_t index = 0; index < count; index++) {
        double point[3];
        const uint8_t *colour = (const uint8_t *)cloud.colours.data + 3 * index;
        vlp_mesh_vertex(&cloud, index, point);
        near += studio_distance(set, point) < STUDIO_FOOTPRINT;
        ball += point[2] - set->origin[2] > 0.3;
        red += point[2] - set->origin[2] > 0.3 && colour[0] > colour[1];
    }
    /* A view has about 3,100 pixels of surface, and the four mostly share theirs. */
    assert_in_range(count, 3000, 6000);
    AT_LEAST(near / (double)count, 0.9);
    AT_LEAST(red / ball, 0.85);
}

TEST(depth_normals_and_points_are_true_far_from_the_worlds_origin) {
    const studio set = {.origin = {-2.3e6, 4.1e6, 4.3e6}};
    const depth_score score = match(&set);
    AT_LEAST(score.found, 0.9);
    AT_LEAST(score.right, 0.9);
    AT_LEAST(share_of_true_normals(&set), 0.8);
    assert_cloud_lies_on_the_surface(&set);
}

TEST(lenses_need_no_undistortion) {
    for (studio_lens lens = BARREL_LENS; lens <= FISHEYE_LENS; lens++) {
        const depth_score score = match(&(studio){.lens = lens});
        AT_LEAST(score.found, 0.9);
        AT_LEAST(score.right, 0.9);
    }
}

typedef bool hit_test(const studio_hit *hit);

static bool is_on_wall(const studio_hit *hit) {
    return hit->on_wall;
}

static bool is_on_pole(const studio_hit *hit) {
    return hit->point[2] > 0.3 &&
           hypot(hit->point[0] - STUDIO_MOTE[0], hit->point[1] - STUDIO_MOTE[1]) < 0.1;
}

static bool is_backdrop(const studio_hit *hit) {
    return isnan(hit->depth);
}

/* Of the pixels that pass, the share whose depth is within 3%, or unknown where there is none. */
static double share_right(const studio *set, hit_test *passes) {
    g_auto(vlp_array) depth = read_array("depth/2.npy");
    double all = 0, right = 0;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const int row = pixel / STUDIO_WIDTH;
        const studio_hit hit = studio_see(set, 2, pixel % STUDIO_WIDTH + 0.5, row + 0.5);
        const double found = vlp_array_get(&depth, (size_t)pixel);
        if (passes(&hit)) {
            all++;
            right += isnan(hit.depth) ? isnan(found) : fabs(found / hit.depth - 1) < 0.03;
        }
    }
    AT_LEAST(all, 30);
    return right / all;
}

TEST(a_room_has_its_plain_walls_and_a_pole_four_pixels_wide) {
    const studio set = {.walled = true, .pole = 0.07};
    AT_LEAST(match(&set).right, 0.9);
    AT_LEAST(share_right(&set, is_on_wall), 0.7);
    AT_LEAST(share_right(&set, is_on_pole), 0.4);
}

TEST(a_white_table_is_found_but_a_backdrop_is_no_surface) {
    AT_LEAST(match(&(studio){.on_white = true}).found, 0.95);
    const studio set = {0};
    match(&set);
    AT_LEAST(share_right(&set, is_backdrop), 0.97);
}

TEST(a_pose_may_be_some_pixels_off) {
    const studio set = {.shake = 1.5};
    match(&set);
    AT_LEAST(studio_score(&set, 2, "depth/2.npy", 1.5).found, 0.7);
}

TEST(supplied_depth_is_kept_and_the_other_views_are_matched) {
    const studio set = {.with_depth = true};
    studio_write(&set, "views", 0, 4, 2);
    g_auto(vlp_array) unknown = read_array("views/2.npy");
    memset(unknown.data, 0, vlp_shape_bytes(&unknown.shape));
    write_array("views/2.npy", &unknown, VLP_DEPTH);
    program_says(0, "1 of 3 views have no depth", DEPTH(""), backend);
    AT_LEAST(studio_score(&set, 0, "depth/0.npy", 0.001).found, 1);
    AT_LEAST(studio_score(&set, 2, "depth/2.npy", 2).found, 0.85);
}

TEST(shrunken_photographs_give_depth_at_their_own_size) {
    const studio set = {0};
    studio_write(&set, "views", 0, 6, 2);
    program_run(DEPTH("--shrink 2"), backend);
    AT_LEAST(studio_score(&set, 2, "depth/2.npy", 4).found, 0.8);
    program_says(1, "lower --shrink", DEPTH("--shrink 6"), backend);
}

/* Adds a copy of the first view, moved along x. */
static void add_moved_view(double distance) {
    json_auto_t *root = json_load_file("views/transforms.json", 0, NULL);
    json_t *frames = json_object_get(root, "frames");
    json_t *frame = json_deep_copy(json_array_get(frames, 0));
    json_t *x = json_array_get(json_array_get(json_object_get(frame, "transform_matrix"), 0), 3);
    json_array_set_new(json_array_get(json_object_get(frame, "transform_matrix"), 0), 3,
                       json_real(json_number_value(x) + distance));
    json_object_set_new(frame, "file_path", json_string("moved.png"));
    json_array_append_new(frames, frame);
    assert_int_equal(json_dump_file(root, "views/transforms.json", 0), 0);
    g_auto(vlp_array) photograph = read_array("views/0.png");
    write_array("views/moved.png", &photograph, VLP_IMAGE);
}

TEST(a_stray_camera_spoils_nothing_and_twins_are_no_pair) {
    const studio set = {0};
    studio_write(&set, "views", 0, 4, 2);
    add_moved_view(4e6);
    program_run(DEPTH(""), backend);
    AT_LEAST(studio_score(&set, 2, "depth/2.npy", 2).found, 0.85);
    studio_write(&set, "views", 0, 0, 1);
    add_moved_view(1e-15);
    program_says(1, "from different places", DEPTH(""), backend);
}

TEST(twelve_bits_in_sixteen_match_as_eight_do) {
    const studio set = {.grey = true};
    studio_write(&set, "views", 0, 4, 2);
    for (int place = 0; place <= 4; place += 2) {
        g_autofree char *path = g_strdup_printf("views/%d.png", place);
        g_auto(vlp_array) bytes = read_array(path);
        g_auto(vlp_array) deep =
            random_array(1, vlp_image_shape(STUDIO_WIDTH, STUDIO_HEIGHT, 1, VLP_U16));
        for (size_t pixel = 0; pixel < STUDIO_PIXELS; pixel++)
            ((uint16_t *)deep.data)[pixel] = (uint16_t)(16 * vlp_array_get(&bytes, pixel));
        write_array(path, &deep, VLP_IMAGE);
    }
    program_run(DEPTH(""), backend);
    AT_LEAST(studio_score(&set, 2, "depth/2.npy", 2).found, 0.85);
}

static void assert_transparent_pixels_have_no_depth(const studio *set) {
    g_auto(vlp_array) depth = read_array("depth/2.npy");
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++)
        if (studio_is_transparent(set, 2, pixel % STUDIO_WIDTH, pixel / STUDIO_WIDTH))
            assert_true(isnan(vlp_array_get(&depth, (size_t)pixel)));
}

TEST(transparent_pixels_have_no_depth_and_cost_the_other_views_none) {
    studio set = {.cut_out = true, .passer_by = true, .hidden = 255};
    match(&set);
    assert_transparent_pixels_have_no_depth(&set);
    AT_LEAST(studio_score(&set, 4, "depth/4.npy", 2).found, 0.9);
    set.with_depth = true;
    studio_write(&set, "views", 0, 2, 2);
    program_run(DEPTH("--shrink 3"), backend);
    assert_transparent_pixels_have_no_depth(&set);
}

static double advised_factor(void) {
    g_autofree char *arguments = g_strdup_printf(DEPTH(""), backend);
    process running = program_start(arguments);
    char line[1024];
    const char *before = "if they were ", *at = NULL;
    while (!at && fgets(line, sizeof line, running.messages))
        at = strstr(line, before);
    assert_int_equal(process_end(&running), 1);
    return at ? g_ascii_strtod(at + strlen(before), NULL) : NAN;
}

TEST(depth_in_another_unit_than_the_poses_is_refused_with_the_factor) {
    const double factors[] = {1000, 4, 0.2, 0.001};
    for (size_t index = 0; index < G_N_ELEMENTS(factors); index++) {
        const double factor = factors[index];
        studio_write(&(studio){.with_depth = true, .depth_error = 1 / factor - 1}, "views", 0, 8,
                     2);
        NEAR(advised_factor() / factor, 1, 0.01);
        program_run(DEPTH("--depth-scale %g"), backend, factor);
    }
    program_says(1, "--depth-scale", "reconstruct views -o scene.vlp --backend %s", backend);
}

TEST(views_that_cannot_be_matched_are_named) {
    studio_write(&(studio){0}, "views", 0, 0, 1);
    program_says(1, "from different places", DEPTH(""), backend);
    studio_write(&(studio){0}, "views", 0, 2, 2);
    studio_write(&(studio){0}, "other", 20, 20, 1);
    assert_int_equal(g_rename("other/20.png", "views/2.png"), 0);
    program_says(0, "poses", DEPTH(""), backend);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(depth_normals_and_points_are_true_far_from_the_worlds_origin),
        IN_WORKSPACE(lenses_need_no_undistortion),
        IN_WORKSPACE(a_room_has_its_plain_walls_and_a_pole_four_pixels_wide),
        IN_WORKSPACE(a_white_table_is_found_but_a_backdrop_is_no_surface),
        IN_WORKSPACE(a_pose_may_be_some_pixels_off),
        IN_WORKSPACE(supplied_depth_is_kept_and_the_other_views_are_matched),
        IN_WORKSPACE(shrunken_photographs_give_depth_at_their_own_size),
        IN_WORKSPACE(a_stray_camera_spoils_nothing_and_twins_are_no_pair),
        IN_WORKSPACE(twelve_bits_in_sixteen_match_as_eight_do),
        IN_WORKSPACE(transparent_pixels_have_no_depth_and_cost_the_other_views_none),
        IN_WORKSPACE(depth_in_another_unit_than_the_poses_is_refused_with_the_factor),
        IN_WORKSPACE(views_that_cannot_be_matched_are_named)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("depth", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                           : STATUS_SKIPPED;
}
