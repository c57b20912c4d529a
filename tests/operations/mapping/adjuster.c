/* The adjuster's two solvers against products that are multiplied out, and the adjuster on a bundle
 * whose truth is known. */
#include "adjust/adjust.h"
#include "adjust/cholesky.h"
#include "adjust/conjugate_gradients.h"
#include "sites/survey.h"
#include "tests/support/check.h"

enum { ROWS = 40, HUBS = 2, SIDE = ROWS * BLOCK_SIDE };

typedef struct system_case {
    double dense[SIDE][SIDE], truth[SIDE], right[SIDE];
    int32_t starts[ROWS + 1], columns[ROWS * ROWS];
    matrix_block blocks[ROWS * ROWS];
    bool is_direct, is_solved;
} system_case;

/* Two hubs, a ring in scrambled order, and a last row that stands alone. */
static bool are_joined(int row, int column) {
    const int apart = abs(row * 7 % 37 - column * 7 % 37);
    return row == column || (row < ROWS - 1 &&
                             (column < HUBS ? (row + column) % 3 != 0 : apart <= 2 || apart >= 35));
}

static void make_system(system_case *made, double diagonal) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < SIDE; i++) {
        made->truth[i] = site_gaussian(random);
        for (int j = 0; j <= i; j++)
            if (are_joined(i / BLOCK_SIDE, j / BLOCK_SIDE))
                made->dense[i][j] = made->dense[j][i] = i == j ? diagonal : site_gaussian(random);
    }
    for (int i = 0; i < SIDE * SIDE; i++)
        made->right[i / SIDE] += made->dense[i / SIDE][i % SIDE] * made->truth[i % SIDE];
    for (int row = 0, at = 0; row < ROWS; made->starts[++row] = at)
        for (int column = row; column >= 0; column--) {
            made->columns[at] = column;
            for (int k = 0; k < BLOCK_SIDE * BLOCK_SIDE; k++)
                made->blocks[at].at[k / 6][k % 6] =
                    made->dense[6 * row + k % 6][6 * column + k / 6];
            at += are_joined(row, column);
        }
}

static void solve_system(workshop *shop, void *context) {
    system_case *made = context;
    block_matrix matrix = {
        .rows = ROWS, .starts = made->starts, .columns = made->columns, .blocks = made->blocks};
    block_matrix_index_columns(shop, &matrix);
    envelope plan = envelope_plan(shop, &matrix, HUBS);
    envelope_reserve(shop, &plan);
    AT_MOST(plan.starts[ROWS], ROWS * (ROWS + 1) / 4.0);
    made->is_solved = made->is_direct
                          ? envelope_solve(shop, &plan, made->right)
                          : conjugate_gradients_solve(shop, &matrix, 1e-12, made->right);
}

TEST(both_solvers_solve_a_definite_system_and_refuse_another) {
    for (int trial = 0; trial < 4; trial++) {
        const bool is_definite = trial < 2;
        g_autofree system_case *made = g_new0(system_case, 1);
        g_auto(survey) done = {0};
        make_system(made, is_definite ? 30 : 1);
        made->is_direct = trial % 2;
        survey_in_workshop((survey_options){.threads = 2}, solve_system, made, &done);
        assert_int_equal(made->is_solved, is_definite);
        for (int i = 0; is_definite && i < SIDE; i++)
            NEAR(made->right[i], made->truth[i], 1e-9);
    }
}

enum { VIEWS = 8, FREE_VIEWS = 6, POINTS = 150 };

typedef struct bundle_case {
    bundle_lens lenses[3];
    bundle_view views[VIEWS];
    double points[POINTS][3];
    int32_t starts[POINTS + 1];
    bundle_sighting sightings[POINTS * VIEWS];
} bundle_case;

static void give_each_half_a_lens(int view, vlp_camera *camera) {
    if (view < FREE_VIEWS / 2) {
        camera->fx = 700;
        camera->fy = 705;
        camera->cx = 590;
        camera->distortion[3] = 0.004;
    }
}

/* Every value starts well off. The first lens is wholly free, the second has only its focal length
 * free, and the third, of the views that are held, has nothing. */
static void make_bundle(const site *made, bundle_case *start) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int i = 0; i < 3; i++)
        start->lenses[i].camera = start->lenses[i].expected = site_lens(i < 2 ? 850 : 1000, 0);
    for (int term = 0; term < LENS_TERMS; term++)
        start->lenses[0].weights[term] = 1e-6;
    start->lenses[1].weights[LENS_FOCAL] = 1e-6;
    for (int view = 0; view < VIEWS; view++) {
        bundle_view *own = &start->views[view];
        own->lens = view / (FREE_VIEWS / 2);
        memcpy(own->pose.rotation, made->truth[view].rotation, sizeof own->pose.rotation);
        memcpy(own->pose.centre, made->truth[view].centre, sizeof own->pose.centre);
        if (view < FREE_VIEWS)
            pose_step(&own->pose, (double[]){0.02, -0.01, 0.02, 0.1, 0.2, -0.1});
    }
    for (int point = 0, at = 0; point < POINTS; start->starts[++point] = at) {
        double pixel[2], *place = start->points[point];
        for (int i = 0; i < 3; i++)
            place[i] = g_rand_double_range(random, -2, 2);
        for (int view = 0; view < VIEWS; view++)
            if (site_project(&made->truth[view], place, pixel))
                start->sightings[at++] =
                    (bundle_sighting){view, (float)pixel[0], (float)pixel[1], 1};
        place[point % 3] += 0.1;
    }
}

static void adjust_bundle(workshop *shop, void *context) {
    bundle_case *values = context;
    bundle problem = {3,
                      VIEWS,
                      FREE_VIEWS,
                      POINTS,
                      values->lenses,
                      values->views,
                      values->points,
                      values->starts,
                      values->sightings,
                      0,
                      NULL,
                      1000};
    AT_MOST(bundle_adjust(shop, &problem, (adjust_effort){12, 1e-9}), 1e-5);
}

/* So few steps would not get there with any slope or sum wrong. */
TEST(a_bundle_with_exact_sightings_comes_back_to_the_truth) {
    g_auto(site) made = site_make((site_plan){.views = VIEWS,
                                              .keypoints = 1,
                                              .lens = site_lens(1000, 0),
                                              .amend = give_each_half_a_lens});
    g_autofree bundle_case *values = g_new0(bundle_case, 1);
    g_auto(survey) done = {0};
    make_bundle(&made, values);
    survey_in_workshop((survey_options){0}, adjust_bundle, values, &done);
    for (int view = 0; view < VIEWS; view++) {
        const vlp_camera *lens = &values->lenses[values->views[view].lens].camera;
        AT_MOST(distance3(values->views[view].pose.centre, made.truth[view].centre), 1e-4);
        NEAR(lens->fy, made.truth[view].fy, 0.01);
        NEAR(lens->cx, made.truth[view].cx, 0.01);
        NEAR(lens->distortion[3], made.truth[view].distortion[3], 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_solvers_solve_a_definite_system_and_refuse_another),
        cmocka_unit_test(a_bundle_with_exact_sightings_comes_back_to_the_truth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
