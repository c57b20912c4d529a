/* Each ray adds, to the cells that it crosses, the gradient and curvature of its pixel's squared
 * residual by their colour and fill. A cell's curvature counts all the cells that share its rays,
 * as in SART (Andersen and Kak 1984), so that steps taken together do not overshoot. */
#pragma once

#include "exposure.h"
#include "record.h"
#include "sparse_rays.h"

enum { MOST_CROSSINGS = 32 };
#define NEARLY_OPAQUE 0.01F

/* The weights, beside a colour's residual, of three faults: light that passes a surface, density
 * that hides a backdrop, and density outside a cut-out's outline. */
#define LEAK_PRICE 0.5F
#define HIDING_PRICE 0.15F
#define OUTLINE_PRICE 0.7F

/* Ranges within this factor may belong to one surface. */
#define SAME_SURFACE 1.15F

typedef struct crossing {
    uint32_t cell;
    float weight;   /* the probability that the ray stops here */
    float slope;    /* the derivative, by the fill, of the optical depth crossed */
    vlp_vec change; /* the derivative of the ray's colour by that depth, plus the ray's colour */
} crossing;

typedef struct path {
    crossing cells[MOST_CROSSINGS];
    int count;
    vlp_vec colour;
    float visibility;
} path;

/* Cells beyond `farthest` get no weight, lest an outline be painted on what lies behind it. */
VLP_FUNCTION void path_trace(path *trace, const fusion_constants *constants,
                             const fusion_memory *memory, const vlp_ray *ray, float start,
                             float farthest) {
    trace->count = 0;
    trace->colour = vlp_vec_of(0, 0, 0);
    trace->visibility = 1;
    vlp_walk walk;
    vlp_segment segment;
    walk.end = start;
    while (trace->visibility > NEARLY_OPAQUE &&
           vlp_walk_enter(&walk, ray, walk.end, memory->grids, constants->grid_count)) {
        const float per_tree = memory->grids[walk.grid].cells_per_unit / VLP_TREE_SIDE;
        while (trace->visibility > NEARLY_OPAQUE && vlp_walk_next(&walk, memory->trees, &segment)) {
            const cell_value cell = memory->values[segment.leaf.cell];
            if (cell.fill < 0)
                continue;
            const float edges = segment.length * per_tree * (float)(1 << segment.leaf.depth);
            const float passing = cell.fill > 0 ? vlp_exp(-edges * optical_depth(cell.fill)) : 1;
            const float weight = trace->visibility * (1 - passing);
            trace->visibility *= passing;
            trace->colour = vlp_vec_advance(trace->colour, cell.colour, weight);
            const crossing crossed = {
                segment.leaf.cell, segment.start < farthest ? weight : 0,
                edges * optical_depth_slope(cell.fill),
                vlp_vec_advance(trace->colour, cell.colour, trace->visibility)};
            /* When the list is full, the last place is for whichever cell matters most. */
            if (trace->count < MOST_CROSSINGS)
                trace->cells[trace->count++] = crossed;
            else if (weight > trace->cells[MOST_CROSSINGS - 1].weight)
                trace->cells[MOST_CROSSINGS - 1] = crossed;
        }
    }
}

VLP_FUNCTION void add_colour_gradients(const path *trace, const fusion_memory *memory,
                                       vlp_vec residual, float trust) {
    for (int index = 0; index < trace->count; index++) {
        const float weight = trust * trace->cells[index].weight;
        VLP_GLOBAL cell_sums *sums = memory->sums + trace->cells[index].cell;
        if (weight < NEARLY_OPAQUE)
            continue;
        add_colour(sums->colour, vlp_vec_scale(residual, weight));
        add_scaled(&sums->weight, weight);
    }
}

/* The light that gets through acts as a fourth channel: `leak` is its weighted value, and
 * `excess` is by how much that exceeds its goal. */
VLP_FUNCTION void add_fill_gradients(const path *trace, const fusion_memory *memory,
                                     vlp_vec expected, vlp_vec residual, float leak, float excess,
                                     float trust) {
    float lengths[MOST_CROSSINGS], total = 0;
    for (int index = 0; index < trace->count; index++) {
        const vlp_vec change = vlp_vec_sub(trace->cells[index].change, expected);
        lengths[index] =
            trace->cells[index].slope * vlp_sqrt(vlp_vec_dot(change, change) + leak * leak);
        total += lengths[index];
    }
    for (int index = 0; index < trace->count; index++) {
        const crossing crossed = trace->cells[index];
        if (lengths[index] < 0.01F)
            continue;
        const float pull =
            vlp_vec_dot(vlp_vec_sub(crossed.change, expected), residual) + leak * excess;
        add_scaled(&memory->sums[crossed.cell].gradient, trust * crossed.slope * pull);
        add_scaled(&memory->sums[crossed.cell].curvature,
                   vlp_minf(trust * lengths[index] * total, 8));
    }
}

VLP_FUNCTION void add_outline_gradients(path *trace, const fusion_memory *memory) {
    const vlp_vec none = {0, 0, 0};
    for (int index = 0; index < trace->count; index++)
        trace->cells[index].change = none;
    add_fill_gradients(trace, memory, none, none, OUTLINE_PRICE * trace->visibility,
                       OUTLINE_PRICE * (trace->visibility - 1), 1);
}

/* A pixel is a mean over its square, so successive turns aim all over that, by the R2 sequence. */
VLP_FUNCTION vlp_ray jittered_ray(const device_view *view, int x, int y, int turn) {
    const float across = (float)(((uint32_t)turn * 49472U + 32768U) & 65535U) / 65536,
                down = (float)(((uint32_t)turn * 37345U + 32768U) & 65535U) / 65536;
    return vlp_optics_ray(&view->optics, (float)x + across, (float)y + down);
}

/* Over (x, y) in strides, and the views of one step. */
VLP_FUNCTION void fusion_ray_gradients(const fusion_constants *constants,
                                       const fusion_memory *memory, int x, int y, int z) {
    const int number = constants->first_view + z * constants->view_step;
    const int turn = x + 2 * y + z + constants->pass;
    const device_view view = memory->views[number];
    x *= constants->stride;
    y *= constants->stride;
    if (!view_holds(&view, 0, x, y))
        return;
    const surfel piece = surfel_at(constants, memory, &view, (float)x, (float)y);
    const float weight = piece.weight;
    const float start = start_at(constants, memory, &view, x, y);
    if (!(start < NEVER))
        return;
    const bool opaque = is_opaque_at(memory, &view, (float)x, (float)y);
    if (!opaque && (weight != CUT_OUT_WEIGHT || constants->measuring || constants->fill_rate == 0))
        return;
    const vlp_ray ray = jittered_ray(&view, x, y, turn);
    const float own_range =
        constants->has_guesses ? surfel_range(piece, vlp_vec_load(ray.direction)) : 0;
    /* A guess's cells are large, so a quarter of the rays that meet nothing before it will do. */
    if (weight <= COARSE_WEIGHT && turn % 4 && own_range > 0 && start * SAME_SURFACE > own_range)
        return;
    path trace;
    path_trace(&trace, constants, memory, &ray, start,
               own_range > 0 ? SAME_SURFACE * own_range : NEVER);
    if (!opaque) {
        add_outline_gradients(&trace, memory);
        return;
    }
    const vlp_vec photographed = photographed_at(memory, &view, (float)x, (float)y);

    /* Light that gets through shows what lies beyond the scene, if anything does. */
    vlp_vec behind = photographed;
    float openness = 0;
    const bool backdrop = weight == BACKDROP_WEIGHT && !has_plane(constants, piece);
    if (!backdrop && trace.visibility > NEARLY_OPAQUE) {
        const float range = measured_range(constants, memory, &view, x, y, &ray);
        const vlp_vec surface =
            vlp_vec_advance(view_centre(&view), vlp_vec_load(ray.direction), range);
        openness = !vlp_is_unknown(range) && !vlp_bounds_hold(constants->reach, surface)
                       ? 1
                       : backdrop_at(memory, &view, x, y, &behind);
    }
    const vlp_vec expected = vlp_vec_advance(trace.colour, behind, trace.visibility);
    const vlp_vec residual = vlp_vec_sub(photographed, expected);
    if (constants->measuring) {
        add_colour_gradients(
            &trace, memory,
            vlp_vec_scale(vlp_vec_mul(yuv_difference(residual), yuv_difference(residual)),
                          SQUARES_SCALE),
            1);
        return;
    }
    /* Highlights and things that moved should not count by their square, least of all
     * where no view confirmed the depth. */
    const float misfit = 1 + vlp_vec_dot(residual, residual) * (weight == 0 ? 12.0F : 2.0F);
    const float trust = weight <= 0 && !backdrop ? 0.7F / misfit : 1 / vlp_sqrt(misfit);
    add_colour_gradients(&trace, memory, residual, backdrop ? trust * 0.2F : trust);
    const float strictness = backdrop ? HIDING_PRICE : LEAK_PRICE * (1 - openness);
    if (constants->fill_rate > 0)
        add_fill_gradients(&trace, memory, expected, residual, strictness * trace.visibility,
                           strictness * (trace.visibility - (backdrop ? 1.0F : 0)), trust);
}
