#include "distances.h"

#include "../things/thing.h"
#include <common/util/quantiles.h>

enum { LINES = 5, LEAST_LINES = 3, BATCH = 1024 };
/* In spacings: the radius at which the normal is found, and from which lines start. */
static const float STAND_OFF = 1.5F;
/* Standard errors in a level of detection of 95%. */
static const float CONFIDENCE_FACTOR = 1.96F;

/* Towards free space, or 0 if none is near. A sheet with free space on both sides takes one. */
static vlp_vec find_normal(const space *in, vlp_vec point, float radius) {
    vlp_vec open[27], sum = {0, 0, 0};
    int count = 0;
    for (int index = 0; index < 27; index++) {
        const int step[3] = {index % 3 - 1, index / 3 % 3 - 1, index / 9 - 1};
        const vlp_vec way =
            vlp_vec_unit(vlp_vec_of((float)step[0], (float)step[1], (float)step[2]));
        if (index != 13 && space_at(in, vlp_vec_advance(point, way, radius)) == FREE)
            sum = vlp_vec_add(sum, open[count++] = way);
    }
    if (!count || vlp_vec_length(sum) > 0.25F * (float)count)
        return vlp_vec_unit(sum);
    vlp_vec axis = {0.48F, 0.6F, 0.64F};
    for (int round = 0; round < 12; round++) {
        sum = vlp_vec_of(0, 0, 0);
        for (int index = 0; index < count; index++)
            sum = vlp_vec_advance(sum, open[index], vlp_vec_dot(open[index], axis));
        axis = vlp_vec_unit(sum);
    }
    return axis;
}

/* The height above a point of the surface that faces the same way and is the first below free
 * space. NaN if unobserved space lies between. */
static float height_of_surface(const space *in, vlp_vec point, vlp_vec normal, float stand_off,
                               float reach, float *edge) {
    const float out = space_way_out(in, vlp_vec_advance(point, normal, stand_off), normal, reach);
    if (isinf(out))
        return NAN;
    const float top = out + stand_off * (out > 0 ? 1.5F : 1);
    const sounding below = space_sound(in, vlp_vec_advance(point, normal, top),
                                       vlp_vec_scale(normal, -1), top + reach);
    /* Below unobserved space, the surface has to be the one that closes it. */
    if (isinf(below.hit) || below.unseen > stand_off + below.edge ||
        (out > 0 && below.hit > 2 * stand_off + below.edge))
        return NAN;
    *edge = fmaxf(*edge, below.edge);
    return top - below.hit;
}

static void measure_core(const scene_side *side, core *at) {
    const float stand_off = STAND_OFF * side->spacing;
    const vlp_vec normal = find_normal(side->own, at->point, stand_off);
    if (vlp_vec_length(normal) < 0.5F)
        return;
    const vlp_vec above = vlp_vec_advance(at->point, normal, stand_off);
    const sounding own = space_sound(side->own, above, vlp_vec_scale(normal, -1), 2 * stand_off);
    if (isinf(own.hit) || space_at(side->own, above) != FREE)
        return;
    at->point = vlp_vec_advance(above, normal, -own.hit);
    at->normal = normal;
    at->tone = own.tone;
    const vlp_vec across = any_perpendicular(normal), down = vlp_vec_cross(normal, across);
    float gaps[LINES], own_edge = own.edge, other_edge = 0;
    size_t count = 0;
    for (int line = 0; line < LINES; line++) {
        const float aside = !line ? 0 : side->spacing * (line % 2 ? 0.7F : -0.7F);
        const vlp_vec from = vlp_vec_advance(at->point, line < 3 ? across : down, aside);
        const float here =
            line ? height_of_surface(side->own, from, normal, stand_off, stand_off, &own_edge) : 0;
        gaps[count] = here - height_of_surface(side->other, from, normal, stand_off, side->reach,
                                               &other_edge);
        count += !isnan(gaps[count]);
    }
    sort_floats(gaps, count);
    at->outside = count < LEAST_LINES ? NAN : gaps[count / 2];
    /* The middle three lines span about one deviation, and a cell hides where in it a surface is.
     */
    const float roughness =
        count < LEAST_LINES ? 0 : gaps[count / 2 + 1 - (count == 4)] - gaps[count / 2 - 1];
    at->deviation =
        sqrtf(roughness * roughness / 4 + (own_edge * own_edge + other_edge * other_edge) / 12);
}

static int count_batches(const scene_side *side) {
    return side->cores.count / BATCH + 1;
}

static void measure_batch(const void *context, int batch, int worker) {
    (void)worker;
    const scene_side *side = context;
    for (int index = batch * BATCH; index / BATCH == batch && index < side->cores.count; index++)
        measure_core(side, &side->cores.list[index]);
}

void distances_measure(vlp_machine *machine, vlp_stage stage, scene_side *side) {
    vlp_machine_for(machine, stage, count_batches(side), measure_batch, side);
    int kept = 0;
    for (int index = 0; index < side->cores.count; index++)
        if (vlp_vec_length(side->cores.list[index].normal) > 0)
            side->cores.list[kept++] = side->cores.list[index];
    side->cores.count = kept;
}

static bool is_in_free_space(const space *in, const core *at, float radius) {
    const vlp_vec across = any_perpendicular(at->normal);
    const vlp_vec axes[3] = {at->normal, across, vlp_vec_cross(at->normal, across)};
    for (int axis = 0; axis < 3; axis++) {
        const sounding met = space_sound(in, vlp_vec_advance(at->point, axes[axis], -radius),
                                         axes[axis], 2 * radius);
        if (!isinf(met.hit) || met.unseen > 0.1F * radius)
            return false;
    }
    return true;
}

typedef struct judging {
    const scene_side *side;
    float registration;
} judging;

static void judge_batch(const void *context, int batch, int worker) {
    (void)worker;
    const judging *work = context;
    const scene_side *side = work->side;
    for (int index = batch * BATCH; index / BATCH == batch && index < side->cores.count; index++) {
        core *at = &side->cores.list[index];
        at->detection = CONFIDENCE_FACTOR * (at->deviation + work->registration);
        at->is_alone = !(at->outside <= at->detection) &&
                       is_in_free_space(side->other, at, fmaxf(at->detection, side->spacing));
    }
}

void distances_judge(vlp_machine *machine, vlp_stage stage, const scene_side *side,
                     float registration) {
    vlp_machine_for(machine, stage, count_batches(side), judge_batch,
                    &(judging){side, registration});
}
