#include "epipolar.h"

#include "homography.h"

#include <string.h>

enum {
    TRIALS_IN_TURN = 12,
    MOST_TRIALS = 600,
    PARALLAX_TRIALS = 24,
    MOST_OFF_PLANE = 256,
    LEAST_FOR_LENSES = 40 /* inliers; fewer would bend the lenses to fit outliers */
};

/* The spread of real lenses' bends, and of the difference between two of a set. */
static const double BEND_SPREAD = 0.1, BEND_DIFFERENCE = 0.03;

/* A pair's residual, the square of its gradient in both pictures, and its rays. */
typedef struct epipolar_terms {
    float residual, slope2, first_w, second_w, first_line_w, second_line_w;
} epipolar_terms;

static inline epipolar_terms terms_of(const ray_list *a, const ray_list *b, int i,
                                      const float model[11]) {
    const float *f = model, ax = a->x[i], ay = a->y[i], bx = b->x[i], by = b->y[i];
    const float aw = a->w[i] + model[9] * (ax * ax + ay * ay);
    const float bw = b->w[i] + model[10] * (bx * bx + by * by);
    const float p = f[0] * ax + f[1] * ay + f[2] * aw, s = f[0] * bx + f[3] * by + f[6] * bw;
    const float q = f[3] * ax + f[4] * ay + f[5] * aw, t = f[1] * bx + f[4] * by + f[7] * bw;
    const float r = f[6] * ax + f[7] * ay + f[8] * aw, u = f[2] * bx + f[5] * by + f[8] * bw;
    const float a_curve = 2 * (a->bend + model[9]) * u, b_curve = 2 * (b->bend + model[10]) * r;
    const float slopes[4] = {s + a_curve * ax, t + a_curve * ay, p + b_curve * bx,
                             q + b_curve * by};
    return (epipolar_terms){p * bx + q * by + r * bw,
                            slopes[0] * slopes[0] + slopes[1] * slopes[1] + slopes[2] * slopes[2] +
                                slopes[3] * slopes[3] + 1e-12F,
                            aw,
                            bw,
                            u,
                            r};
}

static void to_floats(const epipolar_model *model, float numbers[11]) {
    for (int index = 0; index < 9; index++)
        numbers[index] = (float)model->matrix[index];
    numbers[9] = (float)model->bends[0];
    numbers[10] = (float)model->bends[1];
}

consensus epipolar_measure(const ray_pairs *pairs, int count, const epipolar_model *model) {
    const ray_list first = pairs->first, second = pairs->second;
    float numbers[11], *errors = pairs->errors;
    to_floats(model, numbers);
#pragma omp simd
    for (int index = 0; index < count; index++) {
        const epipolar_terms terms = terms_of(&first, &second, index, numbers);
        errors[index] = terms.residual * terms.residual / terms.slope2;
    }
    return consensus_of(errors, count, pairs->tolerance);
}

static void cofactors_of(const double m[9], double result[9]) {
    for (int row = 0; row < 3; row++)
        cross3(&m[3 * ((row + 1) % 3)], &m[3 * ((row + 2) % 3)], &result[3 * row]);
}

static double dot9(const double a[9], const double b[9]) {
    return dot3(a, b) + dot3(a + 3, b + 3) + dot3(a + 6, b + 6);
}

static void add_lens_priors(normal_equations *sums, const double bends[2], double noise) {
    const double own = noise * noise / (BEND_SPREAD * BEND_SPREAD);
    equations_add(sums, (double[LINEAR_MOST]){[9] = 1, [RIGHT_SIDE] = -bends[0]}, own);
    equations_add(sums, (double[LINEAR_MOST]){[10] = 1, [RIGHT_SIDE] = -bends[1]}, own);
    equations_add(sums, (double[LINEAR_MOST]){[9] = 1, -1, bends[1] - bends[0]},
                  noise * noise / (BEND_DIFFERENCE * BEND_DIFFERENCE));
}

/* One step of Gauss–Newton on the pairs whose error in pairs->errors is within `reach` tolerances,
 * with Cauchy's weights. The rank is one more equation, which weighs far more than the rest. */
static void refit(const ray_pairs *pairs, int count, float reach, bool with_lenses,
                  epipolar_model *model) {
    const ray_list *a = &pairs->first, *b = &pairs->second;
    const float limit = reach * reach * pairs->tolerance * pairs->tolerance;
    float numbers[11];
    to_floats(model, numbers);
    normal_equations sums = {{{0}}};
    double weights = 0;
    for (int index = 0; index < count; index++) {
        if (!(pairs->errors[index] < limit))
            continue;
        const epipolar_terms at = terms_of(a, b, index, numbers);
        const double from[3] = {a->x[index], a->y[index], at.first_w};
        const double to[3] = {b->x[index], b->y[index], at.second_w};
        double terms[LINEAR_MOST] = {[9] =
                                         at.first_line_w * (from[0] * from[0] + from[1] * from[1]),
                                     at.second_line_w * (to[0] * to[0] + to[1] * to[1]),
                                     -at.residual};
        for (int term = 0; term < 9; term++)
            terms[term] = to[term / 3] * from[term % 3];
        const double weight = 1 / (at.slope2 * (1 + 9 * pairs->errors[index] / limit));
        equations_add(&sums, terms, weight);
        weights += weight;
    }
    double rank[LINEAR_MOST] = {[RIGHT_SIDE] = -mat3_determinant(model->matrix)}, unknowns[11];
    cofactors_of(model->matrix, rank);
    equations_add(&sums, rank, 10 * weights);
    add_lens_priors(&sums, model->bends, pairs->tolerance / 2);
    memcpy(unknowns, model->matrix, sizeof model->matrix);
    memcpy(unknowns + 9, model->bends, sizeof model->bends);
    equations_step(&sums, with_lenses ? 11 : 9, unknowns);
    memcpy(model->bends, unknowns + 9, sizeof model->bends);
    cofactors_of(unknowns, rank);
    const double excess = mat3_determinant(unknowns) / (dot9(rank, rank) + 1e-30);
    for (int index = 0; index < 9; index++)
        model->matrix[index] = unknowns[index] - excess * rank[index];
}

consensus epipolar_polish(const ray_pairs *pairs, int count, epipolar_model *model) {
    consensus best = epipolar_measure(pairs, count, model);
    epipolar_model moved = *model;
    /* A lens shows at the rim, far from the first guess, so the first passes reach farther. */
    for (int pass = 0; pass < 6; pass++) {
        refit(pairs, count, pass < 3 ? 8.0F / (float)(1 << pass) : 2,
              best.inliers >= LEAST_FOR_LENSES, &moved);
        const consensus found = epipolar_measure(pairs, count, &moved);
        const bool has_settled = found.score < 1.005F * best.score;
        if (found.score > best.score) {
            best = found;
            *model = moved;
        }
        if (has_settled && pass >= 2)
            break;
    }
    return best;
}

void epipolar_straighten(const ray_pairs *pairs, int count, const epipolar_model *model,
                         double matrix[9]) {
    epipolar_measure(pairs, count, model);
    epipolar_model straight = {0};
    memcpy(straight.matrix, model->matrix, sizeof straight.matrix);
    for (int pass = 0; pass < 2; pass++)
        refit(pairs, count, 1, false, &straight);
    memcpy(matrix, straight.matrix, sizeof straight.matrix);
}

/* Two matrices that span those which fit seven pairs, by elimination. */
static bool span_of_seven(const ray_pairs *pairs, const int sample[7], double span[2][9]) {
    double rows[7][9];
    for (int row = 0; row < 7; row++) {
        double from[3], to[3];
        ray_at(&pairs->first, sample[row], from);
        ray_at(&pairs->second, sample[row], to);
        for (int term = 0; term < 9; term++)
            rows[row][term] = to[term / 3] * from[term % 3];
    }
    for (int which = 0; which < 2; which++) {
        double square[7 * 7];
        for (int row = 0; row < 7; row++) {
            memcpy(&square[7 * row], rows[row], 7 * sizeof *square);
            span[which][row] = -rows[row][7 + which];
        }
        span[which][7 + which] = 1;
        span[which][8 - which] = 0;
        if (!linear_solve(7, square, span[which]) || !scale_to_unit_length(span[which]))
            return false;
    }
    return true;
}

static int from_seven(const ray_pairs *pairs, const int sample[7], epipolar_model models[3]) {
    double span[2][9], minors[2][9], roots[3];
    if (!span_of_seven(pairs, sample, span))
        return 0;
    cofactors_of(span[0], minors[0]);
    cofactors_of(span[1], minors[1]);
    const double cubic[4] = {mat3_determinant(span[0]), dot9(minors[0], span[1]),
                             dot9(minors[1], span[0]), mat3_determinant(span[1])};
    int count = 0;
    for (int root = polynomial_roots(3, cubic, roots) - 1; root >= 0; root--) {
        models[count] = (epipolar_model){0};
        for (int index = 0; index < 9; index++)
            models[count].matrix[index] = span[0][index] + roots[root] * span[1][index];
        count += scale_to_unit_length(models[count].matrix);
    }
    return count;
}

/* The best model as a sample gave it. Polishing costs as much as many samples, so it waits for the
 * best of a few. */
typedef struct contest {
    const ray_pairs *pairs;
    int count;
    epipolar_model model;
    float score;
    bool is_new;
} contest;

static void enter(contest *search, epipolar_model model) {
    const float score = epipolar_measure(search->pairs, search->count, &model).score;
    if (score > search->score)
        *search = (contest){search->pairs, search->count, model, score, true};
}

static void enter_epipole(contest *search, const double epipole[3], const double plane[9]) {
    epipolar_model model = {0};
    double across[9];
    mat3_of_cross(epipole, across);
    mat3_multiply(across, plane, model.matrix);
    if (scale_to_unit_length(model.matrix))
        enter(search, model);
}

/* The lines from where a plane would put two points to where they are meet in the epipole. */
static void try_parallax(contest *search, const double plane[9], generator *random) {
    const ray_pairs *pairs = search->pairs;
    if (2 * homography_measure(pairs, search->count, plane).inliers < search->count)
        return;
    const float reach = HOMOGRAPHY_LENIENCE * pairs->tolerance;
    double lines[MOST_OFF_PLANE][3];
    int count = 0;
    for (int index = 0; index < search->count && count < MOST_OFF_PLANE; index++) {
        if (pairs->errors[index] < reach * reach)
            continue;
        double from[3], to[3], moved[3];
        ray_at(&pairs->first, index, from);
        ray_at(&pairs->second, index, to);
        mat3_apply(plane, from, moved);
        cross3(moved, to, lines[count++]);
    }
    /* With no parallax at all, any epipole will do. */
    enter_epipole(search, (double[3]){1, 0, 0}, plane);
    for (int trial = 0; count >= 2 && trial < PARALLAX_TRIALS && trial < count * count; trial++) {
        int sample[2];
        double epipole[3];
        generator_sample(random, count, 2, sample);
        cross3(lines[sample[0]], lines[sample[1]], epipole);
        enter_epipole(search, epipole, plane);
    }
}

epipolar_model epipolar_find(const ray_pairs *pairs, int count, const double plane[9],
                             generator *random) {
    contest search = {pairs, .count = count};
    try_parallax(&search, plane, random);
    epipolar_model result = {0};
    consensus best = {0};
    for (int trial = 1, trials = MOST_TRIALS;; trial++) {
        int sample[7];
        epipolar_model models[3];
        generator_sample(random, count, 7, sample);
        for (int left = from_seven(pairs, sample, models); left > 0; left--)
            enter(&search, models[left - 1]);
        if (trial % TRIALS_IN_TURN)
            continue;
        const consensus found = search.is_new ? epipolar_polish(pairs, count, &search.model) : best;
        search.is_new = false;
        if (found.score > best.score) {
            best = found;
            result = search.model;
            trials = ransac_trials((double)best.inliers / count, 7, MOST_TRIALS);
        }
        if (trial >= trials)
            return result;
    }
}
