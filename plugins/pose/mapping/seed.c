#include "seed.h"

#include "../model/points.h"
#include "../model/tracks.h"
#include "growth.h"
#include "pan.h"

#include <stdlib.h>

enum { PAN_SAMPLES = 9, TRIAL_FAILURES = 12 };
enum { PARALLAX_MATCHES = 24, MOTION_MATCHES = 300, TRIAL_VIEWS = 4, LEAST_SEED_POINTS = 25 };
/* As shares of the side: more parallax than the first is no better for a start, and the second is
 * more than any pan leaves. */
static const double AMPLE_PARALLAX = 0.02, CLEAR_PARALLAX = 0.005;
/* In radians: the angle at which a seed's points must see their views, and that within which two
 * motions are the same. */
static const double LEAST_SEED_ANGLE = 0.035, SAME_MOTION = 0.01;
/* Less noise than this is no better. Further views should not raise the pair's by the factor. */
static const double FINE_NOISE = 0.05, SUSPECT_NOISE = 2;
/* If the focal length grows by this factor, the lens is long and the model may be inside out. The
 * motions are then tried again from a longer guess. */
static const double RUNAWAY_FOCAL = 1.8;
/* In sides. Beyond it the length has run away for good. */
static const double LONGEST_FOCAL = 15;
/* A motion is not grown if it gives less than this share of the best one's points. */
static const double RIVAL_POINTS = 0.7;
/* A motion from a guessed lens misses by many pixels until it is adjusted. */
static const double ROUGH_TOLERANCE = 60;

bool seeds_are_mostly_pans(const sparse_model *model) {
    const correspondences *found = model->graph.found;
    const int samples = fewer(found->pair_count, PAN_SAMPLES);
    int pans = 0;
    for (int i = 0; i < samples; i++) {
        const verified_pair *pair = &found->pairs[spread_index(i, samples, found->pair_count)];
        pans += pan_of_pair(model, pair).is_pan;
    }
    return 2 * pans > samples;
}

bool seed_has_parallax(const sparse_model *model, const verified_pair *pair, bool among_pans) {
    const pan_fit fit = pan_of_pair(model, pair);
    return among_pans ? fit.parallax > CLEAR_PARALLAX : !fit.is_pan;
}

static int rays_of_pair(const sparse_model *model, const verified_pair *pair, int most,
                        ray_match *rays) {
    return sample_rays(model, pair, lens_of_view(model, pair->first),
                       lens_of_view(model, pair->second), most, rays);
}

/* As a share of the picture's side. */
static double rough_parallax(const sparse_model *model, const verified_pair *pair) {
    ray_match rays[PARALLAX_MATCHES];
    double rotation[9];
    const vlp_camera *lens = lens_of_view(model, pair->first);
    return parallax_of_matches(rays, rays_of_pair(model, pair, PARALLAX_MATCHES, rays), rotation) *
           lens->fx / longer_side(lens);
}

typedef struct ranking {
    const sparse_model *model;
    seed_pair *seeds;
} ranking;

/* Matches that other views see too count double, since a third view must follow. */
static void rank_pairs(const void *context, int from, int to) {
    const ranking *work = context;
    const match_graph *graph = &work->model->graph;
    for (int index = from; index < to; index++) {
        const verified_pair *pair = &graph->found->pairs[index];
        const int samples = fewer(pair->count, PARALLAX_MATCHES);
        int shared = 0;
        for (int i = 0; i < samples; i++) {
            int32_t at[2];
            nodes_of_match(graph, pair, spread_index(i, samples, pair->count), at);
            shared += graph->edge_starts[at[0] + 1] - graph->edge_starts[at[0]] > 1;
        }
        const double parallax = rough_parallax(work->model, pair);
        const double rank = graph->strengths[index] * (1 + (double)shared / samples) *
                            pow(fmin(parallax / AMPLE_PARALLAX, 1), 1.5) *
                            (graph->is_backbone[index] ? 1 : 0.3);
        work->seeds[index] = (seed_pair){index, rank > 0 ? (float)rank : 0};
    }
}

static int falling_ranks(const void *left, const void *right) {
    const seed_pair *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank) : a->pair - b->pair;
}

seed_pair *seeds_rank(const sparse_model *model) {
    const int count = model->graph.found->pair_count;
    const ranking work = {model, workshop_take(model->shop, (size_t)count, sizeof(seed_pair))};
    if (workshop_for_runs(model->shop, count, 16, rank_pairs, &work))
        qsort(work.seeds, (size_t)count, sizeof *work.seeds, falling_ranks);
    return work.seeds;
}

/* Leaves the adjusted motion in `motion`. */
static void start_pair(sparse_model *model, const verified_pair *pair, camera_pose *motion) {
    const int32_t views[2] = {pair->second, pair->first};
    model_forget(model);
    model_pose_view(model, pair->first, &(camera_pose){{1, 0, 0, 0, 1, 0, 0, 0, 1}, {0}});
    model_pose_view(model, pair->second, motion);
    model->views[pair->first].is_bridged = model->views[pair->second].is_bridged = true;
    const double tolerance = model->tolerance;
    refinement plan = {{views, 1}, MOTION_MATCHES, FREES_NOTHING, tolerance, {20, 1e-3}};
    model->tolerance = ROUGH_TOLERANCE;
    tracks_create(model, plan.views);
    model_refine(model, &plan);
    model->tolerance = 2 * tolerance;
    model_clear_points(model);
    tracks_create(model, plan.views);
    model->tolerance = tolerance;
    points_measure_noise(model);
    *motion = model->views[pair->second].pose;
    normalise3(motion->centre);
}

/* How much the model explains beyond what its points' places take up, and how closely; 0 if it has
 * no depth. */
static double merit_of_model(const sparse_model *model) {
    double explained = 0;
    int deep = 0, points = 0;
    for (int i = 0; i < model->point_count; i++) {
        const model_point *point = &model->points[i];
        if (!point->count)
            continue;
        explained += point->count - 1.5;
        deep += point_widest_cosine(model, point) < cos(LEAST_SEED_ANGLE);
        points++;
    }
    return deep >= LEAST_SEED_POINTS && 4 * deep > points ? explained / (model->noise + FINE_NOISE)
                                                          : 0;
}

static bool is_same_motion(const camera_pose *a, const camera_pose *b) {
    return rotation_angle_between(a->rotation, b->rotation) < SAME_MOTION &&
           distance3(a->centre, b->centre) < 5 * SAME_MOTION;
}

typedef struct start {
    camera_pose motion;
    double merit;
    double guess, focal; /* of the first view's lens, before growing and after */
} start;

static void guess_focal(sparse_model *model, const verified_pair *pair, double focal) {
    model_forget(model);
    model_lens *lens = &model->lenses[model->views[pair->first].lens];
    if (lens->expected.unknown & VLP_UNKNOWN_FOCAL)
        lens->expected.fx = lens->expected.fy = focal;
    lens->camera = lens->expected;
}

static void try_motions(sparse_model *model, const verified_pair *pair, const growth_options *trial,
                        start *best) {
    ray_match rays[MOTION_MATCHES];
    camera_pose motions[MOST_MOTIONS], adjusted[MOST_MOTIONS];
    const double guess = lens_of_view(model, pair->first)->fx;
    const int count =
        motions_of_matches(rays, rays_of_pair(model, pair, MOTION_MATCHES, rays), motions);
    int points[MOST_MOTIONS], most = 0;
    for (int i = 0; i < count; i++) {
        adjusted[i] = motions[i];
        start_pair(model, pair, &adjusted[i]);
        points[i] = model->point_count;
        most = points[i] > most ? points[i] : most;
    }
    for (int i = 0; i < count && workshop_works(model->shop); i++) {
        bool is_worth_growing = points[i] >= RIVAL_POINTS * most;
        for (int j = 0; j < i; j++)
            is_worth_growing &=
                points[j] < RIVAL_POINTS * most || !is_same_motion(&adjusted[i], &adjusted[j]);
        if (!is_worth_growing)
            continue;
        motions[i] = adjusted[i];
        start_pair(model, pair, &adjusted[i]);
        model_grow(model, trial);
        const double merit = merit_of_model(model);
        if (merit > best->merit)
            *best = (start){motions[i], merit, guess, lens_of_view(model, pair->first)->fx};
    }
}

bool seed_plant(sparse_model *model, const verified_pair *pair, lens_freedom freedom,
                bool is_choosy) {
    const growth_options trial = {
        .most_views = TRIAL_VIEWS, .most_failures = TRIAL_FAILURES, .freedom = freedom};
    start best = {0};
    model_forget(model);
    try_motions(model, pair, &trial, &best);
    if (best.merit == 0)
        return false;
    if (best.focal > RUNAWAY_FOCAL * best.guess) {
        guess_focal(model, pair, fmin(best.focal, 2 * RUNAWAY_FOCAL * best.guess));
        try_motions(model, pair, &trial, &best);
    }
    guess_focal(model, pair, best.guess);
    start_pair(model, pair, &best.motion);
    const double own_noise = model->noise;
    model_grow(model, &trial);
    const vlp_camera *lens = lens_of_view(model, pair->first);
    return workshop_works(model->shop) &&
           !(lens->unknown & VLP_UNKNOWN_FOCAL && lens->fx > LONGEST_FOCAL * longer_side(lens)) &&
           !(is_choosy && model->noise > SUSPECT_NOISE * (own_noise + FINE_NOISE));
}
