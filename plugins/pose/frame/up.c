#include "up.h"

enum { MOST_SAMPLES = 128, DIRECTIONS = 1500 };
/* The usual roll of a camera and slope of its path, in radians. */
static const double USUAL_TILT = 0.05;
/* Errors of neighbouring views go together, so a cue counts as a few measurements, however many
 * views there are. Most sets with GPS are flown. */
static const double ROLL_WEIGHT = 3, UPRIGHT_WEIGHT = 4, GPS_WEIGHT = 3;
static const double LEVEL_WEIGHT = 0.5, FLOWN_LEVEL_WEIGHT = 2;
/* In metres. */
static const double BEST_GPS = 0.02;

/* Means and covariances, from which the fit for any up follows. */
typedef struct fix_moments {
    double from[3], to[3], own[9], mixed[9], to_across, to_up;
} fix_moments;

typedef struct up_cues {
    int count;
    double rights[MOST_SAMPLES][3], steps[MOST_SAMPLES][3], upright[3];
    bool has_gps;
    fix_moments gps;
} up_cues;

void levelling_rotation(const double up[3], const double right[3], double rotation[9]) {
    memcpy(&rotation[6], up, 3 * sizeof *up);
    cross3(up, right, &rotation[3]);
    if (normalise3(&rotation[3]) < 1e-6) {
        cross3(up, (double[3]){right[1] - right[2], right[2] + right[0], right[0]}, &rotation[3]);
        normalise3(&rotation[3]);
    }
    cross3(&rotation[3], up, &rotation[0]);
}

static fix_moments moments_of(const point_match *fixes, int count) {
    fix_moments sums = {0};
    double total = 0;
    for (int i = 0; i < count; i++)
        total += fixes[i].weight;
    for (int i = 0; i < count; i++) {
        add_scaled3(sums.from, fixes[i].weight / total, fixes[i].from, sums.from);
        add_scaled3(sums.to, fixes[i].weight / total, fixes[i].to, sums.to);
    }
    for (int i = 0; i < count; i++) {
        const double share = fixes[i].weight / total;
        double a[3], b[3];
        add_scaled3(fixes[i].from, -1, sums.from, a);
        add_scaled3(fixes[i].to, -1, sums.to, b);
        for (int row = 0; row < 3; row++) {
            add_scaled3(&sums.own[3 * row], share * a[row], a, &sums.own[3 * row]);
            add_scaled3(&sums.mixed[3 * row], share * b[row], a, &sums.mixed[3 * row]);
        }
        sums.to_across += share * (b[0] * b[0] + b[1] * b[1]);
        sums.to_up += share * b[2] * b[2];
    }
    return sums;
}

/* Leaves the variances of the errors on the map and in height. */
static similarity fit_at(const fix_moments *sums, const double up[3], double variances[2]) {
    double axes[9], along[3], east[3];
    levelling_rotation(up, (double[3]){1, 0, 0}, axes);
    mat3_apply(sums->own, up, along);
    const double height = dot3(along, up);
    const double across = sums->own[0] + sums->own[4] + sums->own[8] - height;
    const double cosine = dot3(&sums->mixed[0], &axes[0]) + dot3(&sums->mixed[3], &axes[3]);
    const double sine = dot3(&sums->mixed[3], &axes[0]) - dot3(&sums->mixed[0], &axes[3]);
    similarity move = {.scale = hypot(cosine, sine) / across};
    variances[0] = sums->to_across - move.scale * move.scale * across;
    variances[1] = sums->to_up + move.scale * (move.scale * height - 2 * dot3(&sums->mixed[6], up));
    for (int i = 0; i < 3; i++)
        east[i] = cosine * axes[i] - sine * axes[3 + i];
    normalise3(east);
    levelling_rotation(up, east, move.rotation);
    mat3_apply(move.rotation, sums->from, along);
    add_scaled3(sums->to, -move.scale, along, move.shift);
    return move;
}

similarity level_fit(const point_match *fixes, int count, const double up[3]) {
    const fix_moments sums = moments_of(fixes, count);
    double variances[2];
    return fit_at(&sums, up, variances);
}

static double tilt_cost(const double directions[][3], int count, const double up[3]) {
    double cost = 0;
    for (int i = 0; i < count; i++)
        cost += log1p(pow(dot3(directions[i], up) / USUAL_TILT, 2)) / count;
    return cost;
}

static double cost_of(const up_cues *cues, const double up[3]) {
    double cost = ROLL_WEIGHT * tilt_cost(cues->rights, cues->count, up) -
                  UPRIGHT_WEIGHT * dot3(cues->upright, up) +
                  (cues->has_gps ? FLOWN_LEVEL_WEIGHT : LEVEL_WEIGHT) *
                      tilt_cost(cues->steps, cues->count, up);
    if (cues->has_gps) {
        double variances[2];
        fit_at(&cues->gps, up, variances);
        for (int i = 0; i < 2; i++)
            cost += GPS_WEIGHT * log(fabs(variances[i]) + BEST_GPS * BEST_GPS);
    }
    return isnan(cost) ? INFINITY : cost;
}

/* The picture's right and up once it is set upright. */
static void upright_axes(const double rotation[9], int quarter_turns, double right[3],
                         double up[3]) {
    static const int COSINES[4] = {1, 0, -1, 0};
    const int cosine = COSINES[quarter_turns & 3], sine = COSINES[(quarter_turns + 3) & 3];
    mat3_apply_transposed(rotation, (double[3]){cosine, -sine, 0}, right);
    mat3_apply_transposed(rotation, (double[3]){-sine, -cosine, 0}, up);
}

static void gather_cues(const sparse_model *model, view_group posed, up_cues *cues) {
    generator source = {1};
    double back[3] = {0};
    cues->count = fewer(posed.count, MOST_SAMPLES);
    for (int i = 0; i < cues->count; i++) {
        const int view = posed.list[spread_index(i, cues->count, posed.count)];
        const camera_pose *pose = &model->views[view].pose;
        const model_view *other = &model->views[posed.list[generator_below(&source, posed.count)]];
        double up[3];
        upright_axes(pose->rotation, model->views[view].given->quarter_turns, cues->rights[i], up);
        add_scaled3(cues->upright, 1.0 / cues->count, up, cues->upright);
        add_scaled3(back, -1.0 / cues->count, &pose->rotation[6], back);
        add_scaled3(other->pose.centre, -1, pose->centre, cues->steps[i]);
        normalise3(cues->steps[i]);
    }
    add_scaled3(cues->upright, fmax(0.5 - norm3(cues->upright), 0), back, cues->upright);
}

static void try_direction(const up_cues *cues, double tried[3], double best[3], double *least) {
    normalise3(tried);
    const double cost = cost_of(cues, tried);
    if (cost < *least) {
        *least = cost;
        memcpy(best, tried, 3 * sizeof *best);
    }
}

/* Over a Fibonacci spiral, and then by ever smaller steps. */
static void search(const up_cues *cues, double up[3]) {
    double least = INFINITY;
    for (int i = 0; i < DIRECTIONS; i++) {
        const double z = (2 * i + 1.0) / DIRECTIONS - 1, turn = i * M_PI * (3 - sqrt(5));
        const double radius = sqrt(1 - z * z);
        try_direction(cues, (double[3]){radius * cos(turn), radius * sin(turn), z}, up, &least);
    }
    for (int steps = 0, halvings = 4; steps < 400 && halvings < 22; steps++) {
        const double before = least;
        for (int i = 0; i < 6; i++) {
            double tried[3] = {up[0], up[1], up[2]};
            tried[i / 2] += ldexp(i % 2 ? 1 : -1, -halvings);
            try_direction(cues, tried, up, &least);
        }
        halvings += least == before;
    }
}

void estimate_up(const sparse_model *model, const point_match *fixes, int fix_count, double up[3]) {
    const int mark = model->shop->held_count;
    up_cues cues = {.has_gps = fix_count > 0, .gps = moments_of(fixes, fix_count)};
    gather_cues(model, model_posed_views(model, 0), &cues);
    workshop_release(model->shop, mark);
    memcpy(up, (double[3]){0, 0, 1}, 3 * sizeof *up);
    search(&cues, up);
}
