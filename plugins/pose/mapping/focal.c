#include "focal.h"

/* The candidates rise by equal ratios, in units of the longer side. */
enum { CANDIDATES = 56, MOST_VOTERS = 200 };
static const double SHORTEST = 0.3, STEP = 1.055;
/* Over flat ground the length may never be learned, and phones and drones have about this one. */
static const double USUAL = 0.8;
static const double MOST_PLANAR_SHARE = 0.8;
/* How unequal the singular values of a good pair may be. */
static const double SLACK = 0.01;
/* The winner needs so many times the mean of the votes. */
static const double CLEAR_VOTE = 2.5;

static double candidate(const vlp_camera *lens, int index) {
    return SHORTEST * pow(STEP, index) * longer_side(lens);
}

static double inequality(const double fundamental[9], const vlp_camera *lens, double focal) {
    const double matrix[9] = {focal, 0, lens->cx, 0, focal, lens->cy, 0, 0, 1};
    double transposed[9], half[9], essential[9], u[9], values[3], v[9];
    mat3_transpose(matrix, transposed);
    mat3_multiply(fundamental, matrix, half);
    mat3_multiply(transposed, half, essential);
    mat3_svd(essential, u, values, v);
    return (values[0] - values[1]) / (values[0] + values[1]);
}

static bool is_voter(const sparse_model *model, const verified_pair *pair, int lens) {
    return model->views[pair->first].lens == lens && model->views[pair->second].lens == lens &&
           pair->planar_share < MOST_PLANAR_SHARE && pair->count >= 3 * LEAST_INLIERS;
}

/* A pair shares out one vote, so one that suits every length says nothing. */
static void vote(const verified_pair *pair, const vlp_camera *lens, double *votes) {
    double likes[CANDIDATES], total = 1;
    for (int i = 0; i < CANDIDATES; i++) {
        const double error = inequality(pair->fundamental, lens, candidate(lens, i));
        likes[i] = isfinite(error) ? cauchy_weight(error * error, SLACK) : 0;
        total += likes[i];
    }
    for (int i = 0; i < CANDIDATES; i++)
        votes[i] += likes[i] / total;
}

static void estimate(const void *context, int index) {
    const sparse_model *model = context;
    const correspondences *found = model->graph.found;
    vlp_camera *lens = &model->lenses[index].expected;
    if (!(lens->unknown & VLP_UNKNOWN_FOCAL) || lens->lens != VLP_PERSPECTIVE)
        return;
    int voters = 0, best = 0;
    for (int i = 0; i < found->pair_count; i++)
        voters += is_voter(model, &found->pairs[i], index);
    double votes[CANDIDATES] = {0}, total = 0;
    for (int i = 0, seen = 0; i < found->pair_count; i++)
        if (is_voter(model, &found->pairs[i], index) && seen++ % (voters / MOST_VOTERS + 1) == 0)
            vote(&found->pairs[i], lens, votes);
    for (int i = 0; i < CANDIDATES; i++) {
        best = votes[i] > votes[best] ? i : best;
        total += votes[i];
    }
    if (best > 0 && best < CANDIDATES - 1 && votes[best] > CLEAR_VOTE * total / CANDIDATES)
        lens->fx = lens->fy = candidate(lens, best);
    else
        lens->fx = lens->fy = USUAL * longer_side(lens);
    model->lenses[index].camera = *lens;
}

void focals_from_pairs(sparse_model *model) {
    workshop_for(model->shop, model->lens_count, estimate, model);
}
