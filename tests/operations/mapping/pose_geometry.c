/* The mapper's geometry, against the SDK's lens, differences and cases that were made to be known.
 */
#include "geometry/motion.h"
#include "geometry/resection.h"
#include "geometry/similarity.h"
#include "sites/site.h"
#include "tests/support/check.h"

#include <voxloupe/lens.h>

static void random_vector(GRand *random, double size, double vector[3]) {
    for (int i = 0; i < 3; i++)
        vector[i] = size * site_gaussian(random);
}

static camera_pose random_pose(GRand *random, double turn_size) {
    camera_pose pose;
    double turn[3];
    random_vector(random, turn_size, turn);
    rotation_of_turn(turn, pose.rotation);
    random_vector(random, 1, pose.centre);
    return pose;
}

/* A point in front of the camera, and its unit ray. */
static void point_in_view(GRand *random, const camera_pose *pose, double point[3], double ray[3]) {
    random_vector(random, 1, ray);
    ray[2] += 6;
    mat3_apply_transposed(pose->rotation, ray, point);
    add_scaled3(point, 1, pose->centre, point);
    normalise3(ray);
}

static vlp_camera crooked_lens(vlp_lens_model model) {
    vlp_camera lens = site_lens(800, 0);
    memcpy(lens.distortion, (double[8]){-0.1, 0.03, 0.002, -0.001, 0.01, 0.02, 0.01, 0.005},
           sizeof lens.distortion);
    lens.fy = 810;
    lens.skew = 2;
    lens.lens = model;
    return lens;
}

TEST(roots_and_decompositions_give_back_what_they_were_made_of) {
    double roots[LINEAR_MOST];
    /* (x + 300) (x - 0.001) (x - 2) (x x + 1) */
    assert_int_equal(
        polynomial_roots(5, (double[]){0.6, -600.298, 298.599, -599.298, 297.999, 1}, roots), 3);
    NEAR(roots[0], -300, 1e-9);
    NEAR(roots[1], 0.001, 1e-12);
    NEAR(roots[2], 2, 1e-9);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int rank = 0; rank <= 3; rank++) {
        double m[9] = {0}, u[9], values[3], v[9], back[9];
        for (int row = 0; row < rank; row++)
            random_vector(random, 1, &m[3 * row]);
        mat3_svd(m, u, values, v);
        NEAR(mat3_determinant(u), 1, 1e-9);
        NEAR(mat3_determinant(v), 1, 1e-9);
        for (int i = 0; i < 9; i++)
            u[i] *= values[i % 3];
        mat3_multiply_transposed(u, v, back);
        for (int i = 0; i < 9; i++)
            NEAR(back[i], m[i], 1e-7);
    }
}

static void assert_slopes(const vlp_camera *lens, const camera_pose *pose, const double point[3]) {
    double pixel[2];
    pixel_slopes slopes;
    assert_true(project_point(lens, pose, point, pixel, &slopes));
    for (int term = 0; term < POSE_TERMS + LENS_TERMS; term++) {
        double step[POSE_TERMS + LENS_TERMS] = {0}, moved[2];
        vlp_camera other_lens = *lens;
        camera_pose other_pose = *pose;
        step[term] = 1e-7;
        pose_step(&other_pose, step);
        lens_step(&other_lens, &step[POSE_TERMS]);
        assert_true(project_point(&other_lens, &other_pose, point, moved, NULL));
        for (int axis = 0; axis < 2; axis++)
            NEAR(term < POSE_TERMS ? slopes.pose[axis][term] : slopes.lens[axis][term - POSE_TERMS],
                 (moved[axis] - pixel[axis]) / step[term], 2e-3);
    }
}

TEST(projection_follows_the_sdk_and_its_slopes_follow_it) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 40; trial++) {
        const vlp_camera lens = crooked_lens(trial % 2 ? VLP_FISHEYE : VLP_PERSPECTIVE);
        const camera_pose pose = random_pose(random, 1);
        double point[3], ray[3], pixel[2], expected[2], back[3];
        point_in_view(random, &pose, point, ray);
        assert_true(project_point(&lens, &pose, point, pixel, NULL));
        vlp_lens_project(&lens, ray[0] / ray[2], ray[1] / ray[2], expected);
        NEAR(hypot(pixel[0] - expected[0], pixel[1] - expected[1]), 0, 1e-8);
        ray_of_pixel(&lens, pixel[0], pixel[1], back);
        NEAR(distance3(back, ray), 0, 1e-6);
        assert_slopes(&lens, &pose, point);
    }
}

static bool holds_pose(const camera_pose *poses, int count, const camera_pose *truth) {
    bool found = false;
    for (int i = 0; i < count; i++)
        found |= rotation_angle_between(poses[i].rotation, truth->rotation) < 1e-4 &&
                 distance3(poses[i].centre, truth->centre) < 1e-3;
    return found;
}

TEST(three_points_give_the_pose_among_others) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    int found = 0;
    for (int trial = 0; trial < 200; trial++) {
        const camera_pose truth = random_pose(random, 1);
        double points[3][3], rays[3][3];
        for (int i = 0; i < 3; i++)
            point_in_view(random, &truth, points[i], rays[i]);
        camera_pose poses[4];
        const int count =
            poses_of_three_points((const double *[]){points[0], points[1], points[2]},
                                  (const double *[]){rays[0], rays[1], rays[2]}, poses);
        found += holds_pose(poses, count, &truth);
    }
    AT_LEAST(found, 198);
}

TEST(resection_finds_pose_and_focal_length_among_outliers) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    const camera_pose truth = random_pose(random, 1);
    const vlp_camera lens = site_lens(800, 0), guess = site_lens(850, 0);
    seen_point seen[200];
    for (int i = 0; i < 200; i++) {
        double ray[3], pixel[2];
        point_in_view(random, &truth, seen[i].point, ray);
        if (i % 5 < 3)
            point_in_view(random, &truth, (double[3]){0}, ray);
        vlp_lens_project(&lens, ray[0] / ray[2], ray[1] / ray[2], pixel);
        seen[i].x = (float)pixel[0];
        seen[i].y = (float)pixel[1];
        seen[i].weight = 1;
    }
    const resection found =
        resection_search(&(resection_problem){seen, 200, 4, 0.2, true}, &guess, 1);
    assert_in_range(found.inliers, 80, 82);
    NEAR(found.lens.fx, 800, 1);
    AT_MOST(distance3(found.pose.centre, truth.centre), 0.01);
}

TEST(the_motions_of_a_plane_or_a_heap_hold_the_true_one) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < 20; trial++) {
        camera_pose truth = random_pose(random, 0.1), motions[MOST_MOTIONS];
        normalise3(truth.centre);
        ray_match matches[50];
        for (int i = 0; i < 50; i++) {
            double *point = matches[i].first, offset[3];
            random_vector(random, 1, point);
            point[2] = 7 + (trial % 2 ? point[2] : 0.3 * point[0]);
            add_scaled3(point, -1, truth.centre, offset);
            mat3_apply(truth.rotation, offset, matches[i].second);
            normalise3(matches[i].first);
            normalise3(matches[i].second);
        }
        assert_true(holds_pose(motions, motions_of_matches(matches, 50, motions), &truth));
        assert_int_equal(parallax_off_plane(matches, 50) > 1e-4, trial % 2);
    }
}

TEST(a_similarity_is_found_and_a_line_is_rolled_upright) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    const camera_pose turn = random_pose(random, 1);
    for (int is_line = 0; is_line < 2; is_line++) {
        point_match matches[6];
        for (int i = 0; i < 6; i++) {
            random_vector(random, 1, matches[i].to);
            matches[i].to[1] = is_line ? 5 : matches[i].to[1];
            matches[i].to[2] = is_line ? matches[i].to[0] : matches[i].to[2];
            mat3_apply_transposed(turn.rotation, matches[i].to, matches[i].from);
            add_scaled3(turn.centre, 4, matches[i].from, matches[i].from);
            matches[i].weight = 1;
        }
        similarity fitted;
        double moved[3];
        assert_true(similarity_fit(matches, 6, &turn.rotation[6], &fitted));
        NEAR(fitted.scale, 0.25, 1e-7);
        NEAR(rotation_angle_between(fitted.rotation, turn.rotation), 0, 1e-6);
        similarity_apply(&fitted, matches[0].from, moved);
        NEAR(distance3(moved, matches[0].to), 0, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(roots_and_decompositions_give_back_what_they_were_made_of),
        cmocka_unit_test(projection_follows_the_sdk_and_its_slopes_follow_it),
        cmocka_unit_test(three_points_give_the_pose_among_others),
        cmocka_unit_test(resection_finds_pose_and_focal_length_among_outliers),
        cmocka_unit_test(the_motions_of_a_plane_or_a_heap_hold_the_true_one),
        cmocka_unit_test(a_similarity_is_found_and_a_line_is_rolled_upright)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
