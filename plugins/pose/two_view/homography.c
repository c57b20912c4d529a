#include "homography.h"

#include <string.h>

enum { MOST_TRIALS = 48 };

consensus homography_measure(const ray_pairs *pairs, int count, const double homography[9]) {
    const ray_list a = pairs->first, b = pairs->second;
    float h[9], *errors = pairs->errors;
    for (int index = 0; index < 9; index++)
        h[index] = (float)homography[index];
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const float x = h[0] * a.x[i] + h[1] * a.y[i] + h[2] * a.w[i];
        const float y = h[3] * a.x[i] + h[4] * a.y[i] + h[5] * a.w[i];
        const float w = h[6] * a.x[i] + h[7] * a.y[i] + h[8] * a.w[i];
        /* The cross product of the two rays, as one of them would have it at the other's length. */
        const float p = y * b.w[i] - w * b.y[i], q = w * b.x[i] - x * b.w[i];
        const float r = x * b.y[i] - y * b.x[i];
        errors[i] = (p * p + q * q + r * r) / (x * x + y * y + w * w);
    }
    return consensus_of(errors, count, HOMOGRAPHY_LENIENCE * pairs->tolerance);
}

/* The matrix that takes the three axes and (1, 1, 1) to four rays. */
static bool basis_of(const ray_list *rays, const int sample[4], double basis[9]) {
    double rows[9], columns[9], inverse[9], last[3], weights[3];
    for (int row = 0; row < 3; row++)
        ray_at(rays, sample[row], &rows[3 * row]);
    ray_at(rays, sample[3], last);
    mat3_transpose(rows, columns);
    if (!mat3_invert(columns, inverse))
        return false;
    mat3_apply(inverse, last, weights);
    for (int index = 0; index < 9; index++)
        basis[index] = columns[index] * weights[index % 3];
    return true;
}

static bool from_four(const ray_pairs *pairs, const int sample[4], double homography[9]) {
    double from[9], to[9], back[9];
    if (!basis_of(&pairs->first, sample, from) || !basis_of(&pairs->second, sample, to) ||
        !mat3_invert(from, back))
        return false;
    mat3_multiply(to, back, homography);
    return scale_to_unit_length(homography);
}

/* One step of the direct linear transform, on the pairs that are near. */
static void refit(const ray_pairs *pairs, int count, double homography[9]) {
    const float reach = 1.5F * HOMOGRAPHY_LENIENCE * pairs->tolerance;
    homography_measure(pairs, count, homography);
    normal_equations sums = {{{0}}};
    for (int index = 0; index < count; index++) {
        if (!(pairs->errors[index] < reach * reach))
            continue;
        double from[3], to[3], moved[3];
        ray_at(&pairs->first, index, from);
        ray_at(&pairs->second, index, to);
        mat3_apply(homography, from, moved);
        for (int axis = 0; axis < 2; axis++) {
            double terms[LINEAR_MOST] = {[RIGHT_SIDE] = to[axis] * moved[2] - to[2] * moved[axis]};
            for (int column = 0; column < 3; column++) {
                terms[3 * axis + column] = to[2] * from[column];
                terms[6 + column] = -to[axis] * from[column];
            }
            equations_add(&sums, terms, 1);
        }
    }
    equations_step(&sums, 9, homography);
}

void homography_find(const ray_pairs *pairs, int count, generator *random, double homography[9]) {
    memcpy(homography, (double[9]){1, 0, 0, 0, 1, 0, 0, 0, 1}, 9 * sizeof *homography);
    scale_to_unit_length(homography);
    consensus best = {0};
    for (int trial = 0, trials = MOST_TRIALS; trial < trials; trial++) {
        int sample[4];
        double guess[9];
        generator_sample(random, count, 4, sample);
        if (!from_four(pairs, sample, guess))
            continue;
        const consensus found = homography_measure(pairs, count, guess);
        if (found.score <= best.score)
            continue;
        best = found;
        memcpy(homography, guess, sizeof guess);
        trials = ransac_trials((double)best.inliers / count, 4, MOST_TRIALS);
    }
    for (int pass = 0; pass < 2; pass++)
        refit(pairs, count, homography);
}
