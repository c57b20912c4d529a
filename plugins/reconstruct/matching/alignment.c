/* Bundle adjustment, linearised once since the corrections are small. Each track's range is
 * eliminated, which leaves a dense block for each view and its partners; conjugate gradients solve
 * their sum. A pose has six unknowns, in about pixels: a turn and a move. */
#include "alignment.h"

enum { POSE = 6, SLOTS = 1 + TRACKED_PARTNERS, BLOCK = POSE * SLOTS };
enum { VIEW_TRACKS = TRACK_SIDE * TRACK_SIDE, REWEIGHTINGS = 2, SOLVER_STEPS = 40 };

/* Holds a pose to the given one, in pixels. It is less than poses are off, since the errors of
 * sightings are not independent, and would else bend the scene. */
#define POSE_DEVIATION 0.5F
/* Sightings that miss by this many deviations count half. */
#define OUTLIER 2.5F
/* Poses stay as they are unless the tracks' loss falls below this share. */
#define WORTHWHILE 0.9F

typedef struct block {
    float matrix[BLOCK][BLOCK], right[BLOCK];
    double loss;
} block;

typedef struct adjustment {
    const device_view *given, *views;
    const partner_list *partners;
    const track *tracks;
    int count;
    float *ranges; /* the typical range in each view, which scales its move */
    block *blocks;
    double *change; /* POSE for each view */
} adjustment;

/* A sighting's derivatives by the two poses and by the track's range. */
typedef struct equation {
    float own[POSE], other[POSE], range, displacement, miss;
    int slot;
} equation;

static int slot_count(const adjustment *work, int view) {
    return 1 + vlp_min(work->partners[view].count, TRACKED_PARTNERS);
}

static size_t first_unknown(const adjustment *work, int view, int slot) {
    return POSE * (size_t)(slot ? work->partners[view].view[slot - 1] : view);
}

static void store(float to[3], vlp_vec from, float scale) {
    to[0] = scale * from.x;
    to[1] = scale * from.y;
    to[2] = scale * from.z;
}

static void derive(const adjustment *work, int view, vlp_vec offset, vlp_vec slope,
                   float to[POSE]) {
    const float pixel = 1 / work->views[view].optics.fx;
    store(to, vlp_vec_cross(offset, slope), pixel);
    store(to + 3, slope, pixel * work->ranges[view]);
}

static int list_equations(const adjustment *work, int view, const track *from, equation *list) {
    int count = 0;
    for (int slot = 1; slot < slot_count(work, view); slot++)
        for (int axis = 0; axis < 2; axis++) {
            const sighting seen = from->sightings[slot - 1][axis];
            if (!(vlp_vec_dot(seen.slope, seen.slope) > 0))
                continue;
            const int other = work->partners[view].view[slot - 1];
            const vlp_vec shift = view_shift(&work->views[view], &work->views[other]);
            equation *next = &list[count++];
            derive(work, view, from->offset, seen.slope, next->own);
            derive(work, other, vlp_vec_add(from->offset, shift), vlp_vec_scale(seen.slope, -1),
                   next->other);
            next->range = vlp_vec_dot(seen.slope, from->offset);
            next->miss = next->displacement = seen.displacement;
            next->slot = slot;
            for (size_t part = 0; part < POSE; part++)
                next->miss -=
                    next->own[part] * (float)work->change[first_unknown(work, view, 0) + part] +
                    next->other[part] * (float)work->change[first_unknown(work, view, slot) + part];
        }
    return count;
}

/* Cauchy's weights, at the range that suits the equations best. Gives their loss. */
static float weigh(const equation *list, int count, float *weights) {
    float loss = 0;
    for (int row = 0; row < count; row++)
        weights[row] = 1;
    for (int pass = 0; pass < 3; pass++) {
        float sum = 0, norm = 1e-6F;
        for (int row = 0; row < count; row++) {
            sum += weights[row] * list[row].range * list[row].miss;
            norm += weights[row] * list[row].range * list[row].range;
        }
        loss = 0;
        for (int row = 0; row < count; row++) {
            const float miss = (list[row].miss - list[row].range * sum / norm) / OUTLIER;
            weights[row] = 1 / (1 + miss * miss);
            loss += 1 - weights[row];
        }
    }
    return loss;
}

static void add_product(float *to, const float *from, int count, float scale) {
    for (int index = 0; index < count; index++)
        to[index] += scale * from[index];
}

static void add_track(block *sum, const equation *list, int count, const float *weights) {
    float coupling[BLOCK] = {0}, norm = 1e-6F, pull = 0;
    for (int row = 0; row < count; row++) {
        const equation *one = &list[row];
        const int first = POSE * one->slot;
        float whole[BLOCK] = {0};
        memcpy(whole, one->own, sizeof one->own);
        memcpy(whole + first, one->other, sizeof one->other);
        for (int part = 0; part < POSE; part++) {
            add_product(sum->matrix[part], whole, BLOCK, weights[row] * one->own[part]);
            add_product(sum->matrix[first + part], whole, BLOCK, weights[row] * one->other[part]);
        }
        add_product(sum->right, whole, BLOCK, weights[row] * one->displacement);
        add_product(coupling, whole, BLOCK, weights[row] * one->range);
        norm += weights[row] * one->range * one->range;
        pull += weights[row] * one->range * one->displacement;
    }
    for (int row = 0; row < BLOCK; row++)
        add_product(sum->matrix[row], coupling, BLOCK, -coupling[row] / norm);
    add_product(sum->right, coupling, BLOCK, -pull / norm);
}

static void sum_view(const void *context, int view, int worker) {
    (void)worker;
    const adjustment *work = context;
    block *sum = &work->blocks[view];
    memset(sum, 0, sizeof *sum);
    for (size_t index = 0; index < VIEW_TRACKS; index++) {
        equation list[2 * TRACKED_PARTNERS];
        float weights[2 * TRACKED_PARTNERS];
        const int count =
            list_equations(work, view, &work->tracks[(size_t)view * VIEW_TRACKS + index], list);
        if (count < 2)
            continue;
        sum->loss += weigh(list, count, weights);
        add_track(sum, list, count, weights);
    }
}

static double sum_views(vlp_machine *machine, vlp_stage stage, const adjustment *work) {
    vlp_machine_for(machine, stage, work->count, sum_view, work);
    double loss = 0;
    for (int view = 0; vlp_machine_works(machine) && view < work->count; view++)
        loss += work->blocks[view].loss;
    return loss;
}

static void multiply(const adjustment *work, const double *vector, double *result) {
    for (size_t index = 0; index < POSE * (size_t)work->count; index++)
        result[index] = vector[index] / (POSE_DEVIATION * POSE_DEVIATION);
    for (int view = 0; view < work->count; view++) {
        float product[BLOCK] = {0};
        for (int row = 0; row < POSE * slot_count(work, view); row++)
            add_product(product, work->blocks[view].matrix[row], BLOCK,
                        (float)vector[first_unknown(work, view, row / POSE) + row % POSE]);
        for (int row = 0; row < POSE * slot_count(work, view); row++)
            result[first_unknown(work, view, row / POSE) + row % POSE] += product[row];
    }
}

/* The change that would take a view back to its given pose. */
static void way_back(const adjustment *work, int view, float change[POSE]) {
    const vlp_optics *now = &work->views[view].optics, *given = &work->given[view].optics;
    vlp_vec turn = {0, 0, 0};
    for (int row = 0; row < 9; row += 3)
        turn = vlp_vec_add(turn, vlp_vec_cross(vlp_vec_load(now->rotation + row),
                                               vlp_vec_load(given->rotation + row)));
    store(change, turn, now->fx / 2);
    store(change + 3, view_shift(&work->given[view], &work->views[view]),
          now->fx / work->ranges[view]);
}

static void start_solving(const adjustment *work, double *right, double *diagonal) {
    const double prior = 1 / (POSE_DEVIATION * POSE_DEVIATION);
    for (int view = 0; view < work->count; view++) {
        float back[POSE];
        way_back(work, view, back);
        for (size_t part = 0; part < POSE; part++) {
            right[POSE * (size_t)view + part] = prior * back[part];
            diagonal[POSE * (size_t)view + part] = prior;
        }
    }
    for (int view = 0; view < work->count; view++)
        for (int row = 0; row < POSE * slot_count(work, view); row++) {
            const size_t unknown = first_unknown(work, view, row / POSE) + row % POSE;
            right[unknown] += work->blocks[view].right[row];
            diagonal[unknown] += fmaxf(work->blocks[view].matrix[row][row], 0);
        }
}

/* Continues from the present change. `scratch` has room for four vectors. */
static void solve(const adjustment *work, double *scratch) {
    const size_t size = POSE * (size_t)work->count;
    double *rest = scratch, *diagonal = rest + size, *way = diagonal + size, *image = way + size;
    start_solving(work, rest, diagonal);
    multiply(work, work->change, image);
    memset(way, 0, size * sizeof *way);
    double length = 1, last = INFINITY;
    for (int step = 0; step < SOLVER_STEPS; step++) {
        double square = 0, curvature = 0;
        for (size_t index = 0; index < size; index++) {
            rest[index] -= length * image[index];
            square += rest[index] * rest[index] / diagonal[index];
        }
        for (size_t index = 0; index < size; index++)
            way[index] = rest[index] / diagonal[index] + square / last * way[index];
        multiply(work, way, image);
        for (size_t index = 0; index < size; index++)
            curvature += way[index] * image[index];
        if (!(curvature > 1e-12))
            return;
        length = square / curvature;
        last = square;
        for (size_t index = 0; index < size; index++)
            work->change[index] += length * way[index];
    }
}

static void apply_change(const double change[POSE], float range, vlp_optics *optics) {
    const vlp_vec turn = vlp_vec_scale(
        vlp_vec_of((float)change[0], (float)change[1], (float)change[2]), 1 / optics->fx);
    for (int axis = 0; axis < 3; axis++) {
        float *row = optics->rotation + 3 * (size_t)axis;
        const vlp_vec first = vlp_vec_cross(turn, vlp_vec_load(row));
        const vlp_vec step = vlp_vec_advance(first, vlp_vec_cross(turn, first), 0.5F);
        store(row, vlp_vec_add(vlp_vec_load(row), step), 1);
        optics->centre[axis] += (float)change[3 + axis] * range / optics->fx;
    }
}

static float typical_range(const track *tracks, const partner_list *partners) {
    float nearness = 0, count = 0;
    for (const track *one = tracks; one < tracks + VIEW_TRACKS; one++)
        if (vlp_vec_length(one->offset) > 0) {
            nearness += 1 / vlp_vec_length(one->offset);
            count++;
        }
    return count > 0 ? count / nearness : partners->count ? partners->baseline : 1;
}

bool alignment_improve(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                       const partner_list *partners, const track *tracks, device_view *views) {
    const size_t count = (size_t)photos->count, size = POSE * count;
    adjustment work = {photos->views, views, partners, tracks, photos->count, NULL, NULL, NULL};
    work.ranges = vlp_machine_take(machine, count * sizeof *work.ranges, VLP_CPU);
    work.blocks = vlp_machine_take(machine, count * sizeof *work.blocks, VLP_CPU);
    work.change = vlp_machine_take(machine, 5 * size * sizeof *work.change, VLP_CPU);
    if (!vlp_machine_works(machine))
        return false;
    memset(work.change, 0, size * sizeof *work.change);
    for (size_t view = 0; view < count; view++)
        work.ranges[view] = typical_range(tracks + view * VIEW_TRACKS, &partners[view]);
    const double before = sum_views(machine, stage, &work);
    double after = before;
    for (int pass = 0; vlp_machine_works(machine) && pass < REWEIGHTINGS; pass++) {
        solve(&work, work.change + size);
        after = sum_views(machine, stage, &work);
    }
    const bool worthwhile = vlp_machine_works(machine) && after < WORTHWHILE * before;
    for (size_t view = 0; worthwhile && view < count; view++)
        apply_change(work.change + POSE * view, work.ranges[view], &views[view].optics);
    vlp_machine_release(machine, work.change);
    vlp_machine_release(machine, work.blocks);
    vlp_machine_release(machine, work.ranges);
    return worthwhile;
}
