#include "pan.h"

enum { MATCHES = 64, STEPS = 8 };
/* A far plane under a long or strongly bent lens passes for any pan, so these bound the lens: the
 * focal length in sides, or as a share of EXIF's, and k1. */
static const double SHORTEST = 0.25, LONGEST = 3, EXIF_SLACK = 0.1, MOST_K1 = 0.25;
/* As shares of the side. */
static const double NO_PARALLAX = 1e-4, MOST_PAN_PARALLAX = 0.003;
static const double PLANE_MARGIN = 1.4;
/* How far a receiver that stands still may wander between two photographs, in metres. */
static const double GPS_WANDER = 8;

int sample_rays(const sparse_model *model, const verified_pair *pair, const vlp_camera *first,
                const vlp_camera *second, int most, ray_match *rays) {
    const int count = fewer(pair->count, most);
    for (int i = 0; i < count; i++) {
        int32_t at[2];
        nodes_of_match(&model->graph, pair, spread_index(i, count, pair->count), at);
        const graph_node *a = &model->graph.nodes[at[0]], *b = &model->graph.nodes[at[1]];
        ray_of_pixel(first, a->x, a->y, rays[i].first);
        ray_of_pixel(second, b->x, b->y, rays[i].second);
    }
    return count;
}

typedef struct pan_trial {
    double change[2]; /* of the logarithm of the focal lengths, and of k1 */
    double sides;     /* that a radian spans */
    int count;
    ray_match rays[MATCHES];
    double misses[MATCHES][3], parallax; /* in sides */
} pan_trial;

static void try_lens(const sparse_model *model, const verified_pair *pair, double zoom, double bend,
                     pan_trial *trial) {
    vlp_camera lenses[2] = {*lens_of_view(model, pair->first), *lens_of_view(model, pair->second)};
    for (int i = 0; i < 2; i++)
        lens_step(&lenses[i], (double[LENS_TERMS]){[LENS_FOCAL] = zoom, [LENS_K1] = bend});
    trial->change[0] = zoom;
    trial->change[1] = bend;
    trial->sides = lenses[0].fx / longer_side(&lenses[0]);
    trial->count = sample_rays(model, pair, &lenses[0], &lenses[1], MATCHES, trial->rays);
    double rotation[9];
    trial->parallax = trial->sides * parallax_of_matches(trial->rays, trial->count, rotation);
    for (int i = 0; i < trial->count; i++) {
        double *miss = trial->misses[i];
        mat3_apply(rotation, trial->rays[i].first, miss);
        for (int k = 0; k < 3; k++)
            miss[k] = trial->sides * (miss[k] - trial->rays[i].second[k]);
    }
}

/* Gauss and Newton's step for the two terms, by differences. */
static bool lens_descent(const sparse_model *model, const verified_pair *pair, const pan_trial *now,
                         double step[2]) {
    static const double NUDGE = 1e-3;
    pan_trial nudged[2];
    try_lens(model, pair, now->change[0] + NUDGE, now->change[1], &nudged[0]);
    try_lens(model, pair, now->change[0], now->change[1] + NUDGE, &nudged[1]);
    double matrix[4] = {0};
    step[0] = step[1] = 0;
    for (int i = 0; i < now->count; i++) {
        const double *miss = now->misses[i];
        const double weight = cauchy_weight(dot3(miss, miss), 2 * now->parallax);
        double slopes[2][3];
        for (int j = 0; j < 2; j++) {
            add_scaled3(nudged[j].misses[i], -1, miss, slopes[j]);
            step[j] -= NUDGE * weight * dot3(slopes[j], miss);
        }
        for (int j = 0; j < 4; j++)
            matrix[j] += weight * dot3(slopes[j / 2], slopes[j % 2]) * (j % 3 ? 1 : 1.001);
    }
    return linear_solve(2, matrix, step);
}

static double clamped(double value, double least, double most) {
    return fmin(fmax(value, least), most);
}

static bool gps_has_moved(const vlp_camera *a, const vlp_camera *b) {
    return a->position_source == VLP_GPS_POSITION && b->position_source == VLP_GPS_POSITION &&
           hypot(a->position[0] - b->position[0], a->position[1] - b->position[1]) >
               GPS_WANDER + a->accuracy[0] + b->accuracy[0];
}

pan_fit pan_of_pair(const sparse_model *model, const verified_pair *pair) {
    if (gps_has_moved(model->views[pair->first].given, model->views[pair->second].given))
        return (pan_fit){INFINITY, false};
    const uint32_t unknown = lens_of_view(model, pair->first)->unknown;
    pan_trial now;
    try_lens(model, pair, 0, 0, &now);
    const double least = unknown & VLP_UNKNOWN_FOCAL ? log(SHORTEST / now.sides) : -EXIF_SLACK;
    const double most = unknown & VLP_UNKNOWN_FOCAL ? log(LONGEST / now.sides) : EXIF_SLACK;
    double off_plane = now.sides * parallax_off_plane(now.rays, now.count), step[2];
    double parallax = now.parallax;
    for (int i = 0;
         i < STEPS && unknown & VLP_UNKNOWN_LENS && lens_descent(model, pair, &now, step); i++) {
        try_lens(model, pair, clamped(now.change[0] + clamped(step[0], -0.4, 0.4), least, most),
                 clamped(now.change[1] + step[1], -MOST_K1, MOST_K1), &now);
        parallax = fmin(parallax, now.parallax);
    }
    off_plane = fmin(off_plane, now.sides * parallax_off_plane(now.rays, now.count));
    return (pan_fit){parallax,
                     parallax < fmin(PLANE_MARGIN * off_plane + NO_PARALLAX, MOST_PAN_PARALLAX)};
}
