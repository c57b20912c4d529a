#include "resection.h"

#include "plane.h"

#include <string.h>

enum {
    FAIR_SAMPLE = 48,
    MOST_TRIALS = 1500,
    LEAST_TRIALS = 20,
    REFINING_STEPS = 6,
    UNKNOWNS = POSE_TERMS + 1
};

/* Its rows are axes that three points fix. */
static void triad(const double *a, const double *b, const double *c, double axes[9]) {
    double other[3];
    add_scaled3(b, -1, a, &axes[0]);
    add_scaled3(c, -1, a, other);
    cross3(&axes[0], other, &axes[3]);
    normalise3(&axes[0]);
    normalise3(&axes[3]);
    cross3(&axes[0], &axes[3], &axes[6]);
}

static camera_pose pose_at_depths(const double *const points[3], const double *const rays[3],
                                  const double depths[3]) {
    double seen[3][3] = {{0}}, world[9], own[9], back[9], offset[3];
    for (int i = 0; i < 3; i++)
        add_scaled3(seen[i], depths[i], rays[i], seen[i]);
    triad(points[0], points[1], points[2], world);
    triad(seen[0], seen[1], seen[2], own);
    camera_pose pose;
    mat3_transpose(own, back);
    mat3_multiply(back, world, pose.rotation);
    mat3_apply_transposed(pose.rotation, seen[0], offset);
    add_scaled3(points[0], -1, offset, pose.centre);
    return pose;
}

/* The depths are s, u s and v s. The laws of cosines give u as a quotient of polynomials in v, and
 * then a quartic in v. */
int poses_of_three_points(const double *const points[3], const double *const rays[3],
                          camera_pose poses[4]) {
    const double a = distance3(points[1], points[2]), b = distance3(points[0], points[2]);
    const double c = distance3(points[0], points[1]);
    if (!(a > 0 && b > 0 && c > 0))
        return 0;
    const double alpha = dot3(rays[1], rays[2]), beta = dot3(rays[0], rays[2]);
    const double gamma = dot3(rays[0], rays[1]), k = (a * a - c * c) / (b * b);
    const double side[3] = {1, -2 * beta, 1}, over[3] = {k + 1, -2 * k * beta, k - 1};
    const double under[3] = {2 * gamma, -2 * alpha, 0};
    const double under2[3] = {4 * gamma * gamma, -8 * gamma * alpha, 4 * alpha * alpha};
    double quartic[5] = {under2[0], under2[1], under2[2], 0, 0}, roots[4];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            quartic[i + j] +=
                over[i] * (over[j] - 2 * gamma * under[j]) - c * c / (b * b) * side[i] * under2[j];
    const int root_count = polynomial_roots(4, quartic, roots);
    int count = 0;
    for (int i = 0; i < root_count; i++) {
        const double v = roots[i];
        const double u = (over[0] + v * (over[1] + v * over[2])) / (under[0] + v * under[1]);
        const double s = b / sqrt(1 + v * (v - 2 * beta));
        if (u > 0 && v > 0 && isfinite(u * s))
            poses[count++] = pose_at_depths(points, rays, (double[3]){s, u * s, v * s});
    }
    return count;
}

double resection_error(const resection *found, const seen_point *seen) {
    double pixel[2];
    if (!project_point(&found->lens, &found->pose, seen->point, pixel, NULL))
        return INFINITY;
    const double x = pixel[0] - seen->x, y = pixel[1] - seen->y;
    return (x * x + y * y) * seen->weight * seen->weight;
}

/* It gives up as soon as the support cannot reach `rival`, or is very unlikely to. */
static void count_inliers(const resection_problem *problem, resection *found, double rival) {
    const double limit = problem->tolerance * problem->tolerance;
    found->inliers = 0;
    found->support = 0;
    for (int i = 0; i < problem->count && found->support + problem->count - i > rival; i++) {
        if (i == FAIR_SAMPLE && 3 * found->support * problem->count < rival * FAIR_SAMPLE)
            return;
        const double error = resection_error(found, &problem->seen[i]);
        if (error < limit) {
            found->inliers++;
            found->support += 1 - error / limit;
        }
    }
}

/* Errors well beyond the tolerance are left out, so that a rival pose's points do not pull. */
static void normal_equations(const resection_problem *problem, const resection *found,
                             double matrix[UNKNOWNS][UNKNOWNS], double right[UNKNOWNS]) {
    memset(matrix, 0, UNKNOWNS * sizeof *matrix);
    memset(right, 0, UNKNOWNS * sizeof *right);
    for (int i = 0; i < problem->count; i++) {
        const seen_point *seen = &problem->seen[i];
        double pixel[2];
        pixel_slopes slopes;
        if (!project_point(&found->lens, &found->pose, seen->point, pixel, &slopes))
            continue;
        const double miss[2] = {seen->x - pixel[0], seen->y - pixel[1]};
        const double gain = seen->weight * seen->weight;
        const double square = (miss[0] * miss[0] + miss[1] * miss[1]) * gain;
        if (square > 9 * problem->tolerance * problem->tolerance)
            continue;
        const double weight = gain * cauchy_weight(square, problem->tolerance / 3);
        for (int axis = 0; axis < 2; axis++) {
            double row[UNKNOWNS];
            memcpy(row, slopes.pose[axis], sizeof slopes.pose[axis]);
            row[POSE_TERMS] = problem->frees_focal ? slopes.lens[axis][LENS_FOCAL] : 0;
            for (int j = 0; j < UNKNOWNS; j++) {
                for (int k = 0; k < UNKNOWNS; k++)
                    matrix[j][k] += weight * row[j] * row[k];
                right[j] += weight * row[j] * miss[axis];
            }
        }
    }
    /* A plane seen head on says nothing of the focal length. */
    matrix[POSE_TERMS][POSE_TERMS] += 100;
}

void resection_refine(const resection_problem *problem, resection *found) {
    for (int steps = 0; steps < REFINING_STEPS; steps++) {
        double matrix[UNKNOWNS][UNKNOWNS], step[UNKNOWNS];
        normal_equations(problem, found, matrix, step);
        if (!linear_solve(UNKNOWNS, &matrix[0][0], step) || fabs(step[POSE_TERMS]) > 1)
            break;
        pose_step(&found->pose, step);
        lens_step(&found->lens, (double[LENS_TERMS]){[LENS_FOCAL] = step[POSE_TERMS]});
        if (norm3(step) + fabs(step[POSE_TERMS]) < 1e-5)
            break;
    }
    count_inliers(problem, found, -1);
}

double resection_doubt(const resection_problem *problem, const resection *found) {
    double matrix[UNKNOWNS][UNKNOWNS], unused[UNKNOWNS], variance = 0;
    normal_equations(problem, found, matrix, unused);
    for (int axis = 0; axis < 3; axis++) {
        double copy[UNKNOWNS * UNKNOWNS], column[UNKNOWNS] = {0};
        column[axis] = 1;
        memcpy(copy, matrix, sizeof copy);
        variance += linear_solve(UNKNOWNS, copy, column) ? fabs(column[axis]) : INFINITY;
    }
    return sqrt(variance);
}

static int trials_for(double share) {
    return LEAST_TRIALS + ransac_trials(share, 3, MOST_TRIALS);
}

resection resection_search(const resection_problem *problem, const vlp_camera *lens,
                           uint64_t seed) {
    seen_point *seen = problem->seen;
    for (int i = 0; i < problem->count; i++)
        ray_of_pixel(lens, seen[i].x, seen[i].y, seen[i].ray);
    resection best = {.lens = *lens}, tried = best;
    generator source = {seed};
    int trials = problem->count > 3 ? trials_for(problem->least_share) : 0;
    for (int trial = 0; trial < trials; trial++) {
        int at[3];
        generator_sample(&source, problem->count, 3, at);
        const double *const points[3] = {seen[at[0]].point, seen[at[1]].point, seen[at[2]].point};
        const double *const rays[3] = {seen[at[0]].ray, seen[at[1]].ray, seen[at[2]].ray};
        camera_pose poses[4];
        const int count = poses_of_three_points(points, rays, poses);
        for (int i = 0; i < count; i++) {
            tried.pose = poses[i];
            count_inliers(problem, &tried, best.support);
            if (tried.support <= best.support)
                continue;
            best = tried;
            trials = trials_for(fmax((double)best.inliers / problem->count, problem->least_share));
        }
    }
    if (best.inliers > 3)
        resection_refine(problem, &best);
    return best;
}

static fitted_plane plane_of_inliers(const resection_problem *problem, const resection *found) {
    plane_sums sums = {0};
    memcpy(sums.origin, found->pose.centre, sizeof sums.origin);
    for (int i = 0; i < problem->count; i++)
        if (resection_error(found, &problem->seen[i]) < problem->tolerance * problem->tolerance)
            plane_add(&sums, problem->seen[i].point);
    return plane_of(sums);
}

/* The camera swings about the patch's middle, to the other side of its normal. */
resection resection_twin(const resection_problem *problem, const resection *found) {
    const fitted_plane plane = plane_of_inliers(problem, found);
    const double *middle = plane.middle, *normal = plane.normal;
    double arm[3], axis[3], turn[3] = {0}, swing[9], swung[3];

    add_scaled3(found->pose.centre, -1, middle, arm);
    cross3(arm, normal, axis);
    const double sine = normalise3(axis);
    add_scaled3(turn, 2 * atan(sine / dot3(arm, normal)), axis, turn);
    rotation_of_turn(turn, swing);
    resection twin = *found;
    mat3_apply(swing, arm, swung);
    add_scaled3(middle, 1, swung, twin.pose.centre);
    mat3_multiply_transposed(found->pose.rotation, swing, twin.pose.rotation);
    resection_problem wide = *problem;
    wide.tolerance *= 4;
    resection_refine(&wide, &twin);
    resection_refine(problem, &twin);
    return twin;
}
