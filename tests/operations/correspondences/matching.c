/* The search, the choice of pairs and their verification, on features that are made from known
 * points and cameras. */
#include "plugins/pose/geometry/linear.h"
#include "plugins/pose/matching/correspondences.h"
#include "plugins/pose/search/nearest.h"
#include "tests/support/backend.h"
#include "tests/support/program.h"
#include "tests/support/variants.h"

#include <voxloupe/lens.h>

static vlp_backend backend;
static const vlp_stage STAGE = {"Matching", 0, 1};

static void draw_vector(GRand *random, float vector[DESCRIPTOR_SIZE]) {
    for (int index = 0; index < DESCRIPTOR_SIZE; index++)
        vector[index] = (float)g_rand_double_range(random, -1, 1);
}

enum { ROWS = 900, JOBS = 5 };

typedef struct search_case {
    uint8_t descriptors[ROWS * DESCRIPTOR_SIZE];
    search_job jobs[JOBS];
    uint32_t answers[JOBS * ROWS];
} search_case;

static void run_search(vlp_machine *machine, void *context) {
    search_case *problem = context;
    searcher search = searcher_new(machine);
    const uint8_t *descriptors = descriptors_for_backend(machine, problem->descriptors, ROWS);
    for (int job = 0; job < JOBS; job++)
        searcher_add(&search, problem->jobs[job]);
    searcher_launch(&search, STAGE, descriptors, descriptors);
    const uint32_t *answers = searcher_collect(&search);
    for (int job = 0; answers && job < JOBS; job++)
        memcpy(problem->answers + job * ROWS, answers + search.jobs[job].first_answer,
               (size_t)search.jobs[job].query_count * sizeof *answers);
}

static int dot_of(const search_case *problem, int a, int b) {
    int dot = 0;
    for (int index = 0; index < DESCRIPTOR_SIZE; index++)
        dot += (problem->descriptors[a * DESCRIPTOR_SIZE + index] - DESCRIPTOR_ZERO) *
               (problem->descriptors[b * DESCRIPTOR_SIZE + index] - DESCRIPTOR_ZERO);
    return dot;
}

static void check_answer(const search_case *problem, search_job job, int query, uint32_t packed) {
    const search_answer answer = search_unpack(packed);
    AT_MOST(answer.target, job.target_count - 1);
    const int best = dot_of(problem, job.first_query + query, job.first_target + answer.target);
    int second = -DESCRIPTOR_NORM * DESCRIPTOR_NORM;
    for (int target = 0; target < job.target_count; target++)
        if (target != answer.target)
            second =
                MAX(second, dot_of(problem, job.first_query + query, job.first_target + target));
    AT_LEAST(best, second);
    const double right_angle = DESCRIPTOR_NORM * DESCRIPTOR_NORM;
    NEAR(answer.nearest, SEARCH_FARTHEST * CLAMP(1 - best / right_angle, 0, 1), 1.01);
    NEAR(answer.second, SEARCH_FARTHEST * CLAMP(1 - second / right_angle, 0, 1), 1.01);
}

TEST(the_search_equals_brute_force) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree search_case *problem = g_new0(search_case, 1);
    for (int row = 0; row < ROWS; row++) {
        float vector[DESCRIPTOR_SIZE];
        draw_vector(random, vector);
        /* Neighbouring elements at their limits give the greatest sums. */
        for (int index = 0; row % 3 == 0 && index < 2 + row % 2; index++)
            vector[index] *= 1000;
        descriptor_store(vector, problem->descriptors + row * DESCRIPTOR_SIZE);
    }
    const search_job jobs[JOBS] = {{0, 643, 700, 31, 0},
                                   {5, 33, 0, 259, 0},
                                   {9, 0, 0, 5, 0},
                                   {890, 10, 3, 1, 0},
                                   {1, 1, 100, 128, 0}};
    memcpy(problem->jobs, jobs, sizeof jobs);
    for (int portable = 0; portable < 2; portable++) {
        with_machine((machine_options){backend, 1, portable}, run_search, problem);
        for (int job = 0; job < JOBS; job++)
            for (int query = 0; query < jobs[job].query_count; query++)
                check_answer(problem, jobs[job], query, problem->answers[job * ROWS + query]);
    }
}

/* Points on a rough wall at z = 5, which runs along x, and cameras that face it. */
typedef struct wall {
    int view_count, point_count, posed_count;
    double length, height, roughness;
    double step;         /* between cameras along x */
    double gap;          /* added to the second half of them */
    int stride;          /* if not 0, the files are out of order by so much */
    vlp_camera lens;     /* the true one, with no pose */
    double stated_focal; /* if not 0, this is told in its place, and no distortion */
    bool has_twins;      /* each fourth point looks just like the one before it */
    int threads;
    /* The result: */
    int pair_count, groups, posed_pairs, true_matches, false_matches, common_points;
    double worst_epipolar, least_planar, most_planar;
    uint32_t digest;
} wall;

static const vlp_camera PLAIN = {sizeof PLAIN, 800,       600,      .fx = 700,
                                 .fy = 700,    .cx = 400, .cy = 300};

typedef struct wall_point {
    double place[3];
    float look[DESCRIPTOR_SIZE];
} wall_point;

static vlp_camera camera_of(const wall *scene, int view) {
    const int place = scene->stride ? view * scene->stride % scene->view_count : view;
    const double sway = scene->step ? sin(place) : 0;
    vlp_camera camera = scene->lens;
    camera.centre[0] = place * scene->step + (2 * place >= scene->view_count ? scene->gap : 0);
    camera.centre[1] = 0.2 * sway;
    rotation_of_turn((double[3]){0.03 * sway, -0.08 * sway, 0.1 * sway}, camera.rotation);
    return camera;
}

static bool project(const vlp_camera *camera, const double place[3], double pixel[2]) {
    double offset[3], local[3];
    add_scaled3(place, -1, camera->centre, offset);
    mat3_apply(camera->rotation, offset, local);
    vlp_lens_project(camera, local[0] / local[2], local[1] / local[2], pixel);
    const double reach = camera->lens == VLP_FISHEYE ? 4 : 0.9;
    return local[2] * reach > hypot(local[0], local[1]) && pixel[0] > 0 && pixel[1] > 0 &&
           pixel[0] < camera->width && pixel[1] < camera->height;
}

/* Each point that a view sees is a feature with a little noise. One in eight is put somewhere else,
 * where it makes false matches; its entry in `owners` is -1. */
static void observe(const wall *scene, const wall_point *points, int view, GRand *random,
                    feature_set *set, int32_t *owners) {
    const vlp_camera camera = camera_of(scene, view);
    view_keypoints *seen = &set->views[view];
    int row = set->starts[view];
    for (int point = 0; point < scene->point_count; point++) {
        double pixel[2];
        if (!project(&camera, points[point].place, pixel))
            continue;
        const bool is_stray = g_rand_int_range(random, 0, 8) == 0;
        for (int axis = 0; axis < 2; axis++)
            pixel[axis] = is_stray ? g_rand_double_range(random, 0, 600)
                                   : pixel[axis] + g_rand_double_range(random, -0.3, 0.3);
        float look[DESCRIPTOR_SIZE];
        draw_vector(random, look);
        for (int index = 0; index < DESCRIPTOR_SIZE; index++)
            look[index] = points[point].look[index] + 0.2F * look[index];
        descriptor_store(look, set->descriptors + (size_t)row * DESCRIPTOR_SIZE);
        owners[row] = is_stray ? -1 : point;
        set->features[row++] = (feature){(uint16_t)seen->count, 0};
        seen->list[seen->count++] = (keypoint){(float)pixel[0], (float)pixel[1], 2, {0}};
    }
    set->starts[view + 1] = row;
}

static double distance_from_line(const verified_pair *pair, keypoint from, keypoint to) {
    double line[3];
    mat3_apply(pair->fundamental, (double[3]){from.x, from.y, 1}, line);
    return fabs(dot3(line, (double[3]){to.x, to.y, 1})) / hypot(line[0], line[1]);
}

static void judge_pair(wall *scene, const correspondences *found, const verified_pair *pair,
                       const int32_t *first, const int32_t *second) {
    for (int index = 0; index < pair->count; index++) {
        const keypoint_match match = pair->matches[index];
        const bool is_true = first[match.first] >= 0 && first[match.first] == second[match.second];
        scene->true_matches += is_true;
        scene->false_matches += !is_true;
        scene->digest = 31 * scene->digest + (uint32_t)(match.first << 14 | match.second);
        if (is_true)
            scene->worst_epipolar =
                fmax(scene->worst_epipolar,
                     distance_from_line(pair, found->views[pair->first].list[match.first],
                                        found->views[pair->second].list[match.second]));
    }
    for (int a = 0; a < found->views[pair->first].count; a++)
        for (int b = 0; first[a] >= 0 && b < found->views[pair->second].count; b++)
            scene->common_points += first[a] == second[b];
    scene->least_planar = fmin(scene->least_planar, pair->planar_share);
    scene->most_planar = fmax(scene->most_planar, pair->planar_share);
    scene->posed_pairs += pair->second < scene->posed_count;
}

static void judge(wall *scene, const correspondences *found, const int32_t *starts,
                  const int32_t *owners) {
    g_autofree int *groups = g_new(int, (size_t)scene->view_count);
    for (int view = 0; view < scene->view_count; view++)
        groups[view] = view;
    scene->groups = scene->view_count;
    scene->pair_count = found->pair_count;
    scene->least_planar = 1;
    for (const verified_pair *pair = found->pairs; pair < found->pairs + found->pair_count;
         pair++) {
        judge_pair(scene, found, pair, owners + starts[pair->first], owners + starts[pair->second]);
        const int kept = groups[pair->first], gone = groups[pair->second];
        scene->groups -= kept != gone;
        for (int view = 0; view < scene->view_count; view++)
            groups[view] = groups[view] == gone ? kept : groups[view];
    }
}

static void *zeros(vlp_machine *machine, size_t count, size_t bytes) {
    void *data = vlp_machine_take(machine, count * bytes, VLP_CPU);
    REQUIRE(data, "%s", "there is no memory");
    return memset(data, 0, count * bytes);
}

static void match_wall(vlp_machine *machine, void *context) {
    wall *scene = context;
    const size_t views = (size_t)scene->view_count, rows = views * (size_t)scene->point_count;
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    wall_point *points = zeros(machine, (size_t)scene->point_count, sizeof(wall_point));
    for (wall_point *at = points; at < points + scene->point_count; at++) {
        const double middle = ((scene->view_count - 1) * scene->step + scene->gap) / 2;
        at->place[0] = middle + scene->length * (g_rand_double(random) - 0.5);
        at->place[1] = scene->height * (g_rand_double(random) - 0.5);
        at->place[2] = 5 + scene->roughness * sin(2 * at->place[0]) * cos(1.5 * at->place[1]);
        draw_vector(random, at->look);
        if (scene->has_twins && (at - points) % 4 == 3)
            memcpy(at->look, at[-1].look, sizeof at->look);
    }
    vlp_camera *cameras = zeros(machine, views, sizeof(vlp_camera));
    view_ref *refs = zeros(machine, views, sizeof(view_ref));
    view_keypoints *seen = zeros(machine, views, sizeof(view_keypoints));
    keypoint *keypoints = zeros(machine, rows, sizeof(keypoint));
    int32_t *owners = zeros(machine, rows, sizeof(int32_t)),
            *starts = zeros(machine, views + 1, sizeof(int32_t));
    feature_set set = {scene->view_count, seen, starts, zeros(machine, rows, sizeof(feature)),
                       zeros(machine, rows, DESCRIPTOR_SIZE)};
    for (int view = 0; view < scene->view_count; view++) {
        seen[view].list = keypoints + starts[view];
        observe(scene, points, view, random, &set, owners);
        cameras[view] = view < scene->posed_count ? camera_of(scene, view) : scene->lens;
        if (scene->stated_focal) {
            cameras[view].fx = cameras[view].fy = scene->stated_focal;
            memset(cameras[view].distortion, 0, sizeof cameras->distortion);
        }
        refs[view].camera = &cameras[view];
    }
    /* Matching releases the set's own. */
    set.starts =
        memcpy(zeros(machine, views + 1, sizeof *starts), starts, (views + 1) * sizeof *starts);
    const correspondences found =
        match_features(machine, STAGE, &(view_list){refs, scene->view_count}, &set,
                       (correspondence_options){.posed_count = scene->posed_count});
    judge(scene, &found, starts, owners);
}

static wall matched(wall scene) {
    with_machine((machine_options){backend, .threads = MAX(scene.threads, 1)}, match_wall, &scene);
    AT_LEAST(scene.true_matches, (scene.has_twins ? 0.9 : 0.98) * scene.common_points);
    /* With no parallax, any two can be given an epipole. */
    AT_MOST(scene.false_matches, 2 + 0.015 * scene.true_matches);
    return scene;
}

static const wall TWO_VIEWS = {2, 700, .length = 9, .height = 6, .roughness = 1, .step = 0.8};

TEST(a_pair_has_its_true_matches_and_their_matrix) {
    wall scene = TWO_VIEWS;
    scene.lens = PLAIN;
    scene = matched(scene);
    assert_int_equal(scene.pair_count, 1);
    AT_MOST(scene.worst_epipolar, 1);
    AT_MOST(scene.most_planar, 0.5);
}

TEST(a_weak_pair_tells_twins_apart_by_their_places) {
    wall scene = TWO_VIEWS;
    scene.lens = PLAIN;
    scene.point_count = 500;
    scene.has_twins = true;
    assert_int_equal(matched(scene).pair_count, 1);
}

TEST(an_unknown_lens_loses_no_matches_at_the_rim) {
    wall scene = TWO_VIEWS;
    scene.lens = PLAIN;
    scene.lens.distortion[0] = -0.4;
    scene.lens.distortion[1] = 0.2;
    scene.length = scene.height = 12;
    scene.roughness = 1.6;
    scene.step = 2;
    scene.point_count = 1800;
    scene.stated_focal = 960;
    assert_int_equal(matched(scene).pair_count, 1);
}

TEST(a_fisheye_needs_only_a_rough_focal_length) {
    wall scene = TWO_VIEWS;
    scene.lens = PLAIN;
    scene.lens.lens = VLP_FISHEYE;
    scene.lens.fx = scene.lens.fy = 300;
    scene.length = scene.height = 24;
    scene.roughness = 0.3;
    scene.stated_focal = 360;
    assert_int_equal(matched(scene).pair_count, 1);
}

TEST(a_plane_and_a_repeated_viewpoint_are_planar) {
    for (int moves = 0; moves < 2; moves++) {
        wall scene = TWO_VIEWS;
        scene.lens = PLAIN;
        scene.roughness *= !moves;
        scene.step *= moves;
        scene = matched(scene);
        assert_int_equal(scene.pair_count, 1);
        AT_LEAST(scene.least_planar, 0.97);
    }
}

TEST(known_poses_are_paired_only_where_later_views_need_them) {
    /* The one later view is the last, and shares points with up to four before it. */
    const wall scene = matched((wall){12, 1500, 11, .length = 24, .height = 4, .roughness = 1,
                                      .step = 1.5, .lens = PLAIN});
    AT_MOST(scene.worst_epipolar, 2);
    AT_LEAST(scene.posed_pairs, 3);
    AT_LEAST(scene.groups, 4); /* the first three share none with those */
}

TEST(shuffled_views_join_by_their_looks_on_any_number_of_threads) {
    wall scene = {40,          700,          .length = 36, .height = 4, .roughness = 0.5,
                  .step = 0.8, .stride = 17, .lens = PLAIN};
    const wall alone = matched(scene);
    assert_int_equal(alone.groups, 1);
    AT_LEAST(alone.pair_count, 3 * scene.view_count);
    scene.threads = 3;
    assert_int_equal(matched(scene).digest, alone.digest);
}

TEST(two_places_stay_apart) {
    const wall scene = matched((wall){20, 800, .length = 30, .height = 4, .roughness = 0.5,
                                      .step = 0.6, .gap = 12, .stride = 7, .lens = PLAIN});
    assert_int_equal(scene.groups, 2);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_search_equals_brute_force),
        cmocka_unit_test(a_pair_has_its_true_matches_and_their_matrix),
        cmocka_unit_test(a_weak_pair_tells_twins_apart_by_their_places),
        cmocka_unit_test(an_unknown_lens_loses_no_matches_at_the_rim),
        cmocka_unit_test(a_fisheye_needs_only_a_rough_focal_length),
        cmocka_unit_test(a_plane_and_a_repeated_viewpoint_are_planar),
        cmocka_unit_test(known_poses_are_paired_only_where_later_views_need_them),
        cmocka_unit_test(shuffled_views_join_by_their_looks_on_any_number_of_threads),
        cmocka_unit_test(two_places_stay_apart)};
    backend = backend_named(count, words);
    return backend_works("pose", vlp_backend_name(backend))
               ? cmocka_run_group_tests(tests, NULL, NULL)
               : STATUS_SKIPPED;
}
