/* Makes the expected images match the photographs, by damped Gauss-Newton steps on each cell's
 * colour and fill. A cell's curvature counts all the cells that share its rays, as in SART
 * (Andersen and Kak 1984), so that steps taken together do not overshoot. */
#ifndef RECONSTRUCT_FUSION_LEARN_H
#define RECONSTRUCT_FUSION_LEARN_H

#include "exposure.h"

enum { MOST_CROSSINGS = 32 };
#define NEARLY_OPAQUE 0.01F
#define NEVER 3e38F

typedef struct crossing {
    uint32_t cell;
    float weight; /* the probability that the ray stops here */
    float slope;  /* of the optical depth that it crosses, by the fill */
    vec change;   /* of the ray's colour, by that optical depth; at first without the ray's total */
} crossing;

typedef struct path {
    crossing cells[MOST_CROSSINGS];
    int count;
    vec colour;
    float visibility;
} path;

/* The range of the surfel at a pixel, or NaN. */
VLP_FUNCTION float measured_range(const fusion_constants *constants, const fusion_memory *memory,
                                  const album_view *view, int x, int y, const vlp_ray *ray) {
    const surfel piece = surfel_at(constants, memory, view, (float)x, (float)y);
    return piece.weight > 0 ? surfel_range(piece, vec_load(ray->direction)) : VLP_UNKNOWN;
}

VLP_FUNCTION float first_learner(const fusion_constants *constants, const fusion_memory *memory,
                                 const vlp_ray *ray) {
    vlp_walk walk;
    vlp_segment segment;
    walk.end = 0;
    while (vlp_walk_enter(&walk, ray, walk.end, memory->grids, constants->grid_count))
        while (vlp_walk_next(&walk, memory->trees, &segment))
            if (memory->looks[segment.leaf.cell].fill >= 0)
                return segment.start;
    return NEVER;
}

/* Finds where each ray starts to matter, and gathers the backdrop from those that never do. */
VLP_FUNCTION void fusion_scout(const fusion_constants *constants, const fusion_memory *memory,
                               int x, int y, int z) {
    const album_view view = memory->views[z];
    const int level = constants->scout_level;
    if (!album_holds(&view, level, x, y))
        return;
    VLP_GLOBAL float *found = memory->starts + album_index(&view, level, x, y);
    x <<= level;
    y <<= level;
    const vlp_ray ray = vlp_optics_ray(&view.optics, (float)x + 0.5F, (float)y + 0.5F);
    const float start = first_learner(constants, memory, &ray);
    const float range = measured_range(constants, memory, &view, x, y, &ray);
    const bool hidden = range < start &&
                        !bounds_hold(constants->region,
                                     vec_step(album_centre(&view), vec_load(ray.direction), range));
    const uint32_t pixel = album_index(&view, 0, x, y);
    *found = hidden ? VLP_UNKNOWN : start;
    if (start < NEVER)
        return;
    VLP_GLOBAL colour_sum *tile =
        memory->backdrops + album_index_at(&view, BACKDROP_LEVEL, (float)x, (float)y);
    for (int channel = 0; channel < 3; channel++)
        vlp_atomic_add(&tile->colour[channel],
                       (int32_t)(memory->colours[pixel] >> 8 * channel & 255));
    vlp_atomic_add(&tile->count, 1);
}

/* The least start of the scouts about a pixel. NaN if something outside the region hides it. */
VLP_FUNCTION float start_at(const fusion_constants *constants, const fusion_memory *memory,
                            const album_view *view, int x, int y) {
    const int level = constants->scout_level, reach = (1 << level) - 1;
    float start = NEVER;
    for (int corner = 0; corner < 4; corner++) {
        const float scouted = memory->starts[album_index_at(
            view, level, (float)(x + (corner & 1) * reach), (float)(y + (corner >> 1) * reach))];
        if (is_unknown(scouted))
            return scouted;
        start = vlp_minf(start, scouted);
    }
    return start;
}

/* Gives how sure it is, from 0 to 1, that a backdrop shows near the pixel. */
VLP_FUNCTION float backdrop_at(const fusion_memory *memory, const album_view *view, int x, int y,
                               vec *colour) {
    vec sum = {0, 0, 0};
    float count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int reach = 1 << (BACKDROP_LEVEL - 1);
        const colour_sum tile = memory->backdrops[album_index_at(
            view, BACKDROP_LEVEL, (float)(corner & 1 ? x + reach : x - reach),
            (float)(corner & 2 ? y + reach : y - reach))];
        sum = vec_add(sum,
                      vec_of((float)tile.colour[0], (float)tile.colour[1], (float)tile.colour[2]));
        count += (float)tile.count;
    }
    if (count > 0)
        *colour = vec_scale(sum, 1 / (255 * count));
    return vlp_minf(count / 4, 1);
}

VLP_FUNCTION void path_trace(path *trace, const fusion_constants *constants,
                             const fusion_memory *memory, const vlp_ray *ray, float start) {
    trace->count = 0;
    trace->colour = vec_of(0, 0, 0);
    trace->visibility = 1;
    vlp_walk walk;
    vlp_segment segment;
    walk.end = start;
    while (trace->visibility > NEARLY_OPAQUE &&
           vlp_walk_enter(&walk, ray, walk.end, memory->grids, constants->grid_count)) {
        const float per_tree = memory->grids[walk.grid].cells_per_unit / VLP_TREE_SIDE;
        while (trace->visibility > NEARLY_OPAQUE && vlp_walk_next(&walk, memory->trees, &segment)) {
            const cell_look look = memory->looks[segment.leaf.cell];
            if (look.fill < 0)
                continue;
            const float edges = segment.length * per_tree * (float)(1 << segment.leaf.depth);
            const float passing = look.fill > 0 ? vlp_exp(-edges * optical_depth(look.fill)) : 1;
            const float weight = trace->visibility * (1 - passing);
            trace->visibility *= passing;
            trace->colour = vec_step(trace->colour, look.colour, weight);
            const crossing crossed = {segment.leaf.cell, weight,
                                      edges * optical_depth_slope(look.fill),
                                      vec_step(trace->colour, look.colour, trace->visibility)};
            /* When the list is full, the last place is for whichever cell matters most. */
            if (trace->count < MOST_CROSSINGS)
                trace->cells[trace->count++] = crossed;
            else if (weight > trace->cells[MOST_CROSSINGS - 1].weight)
                trace->cells[MOST_CROSSINGS - 1] = crossed;
        }
    }
}

VLP_FUNCTION void teach_colours(const path *trace, const fusion_memory *memory, vec residual,
                                float trust) {
    for (int index = 0; index < trace->count; index++) {
        const float weight = trust * trace->cells[index].weight;
        VLP_GLOBAL cell_sums *sums = memory->sums + trace->cells[index].cell;
        if (weight < NEARLY_OPAQUE)
            continue;
        add_colour(sums->colour, vec_scale(residual, weight));
        add_scaled(&sums->weight, weight);
    }
}

/* `leak` is the light that gets through where none should: a fourth channel, whose goal is 0. */
VLP_FUNCTION void teach_fills(const path *trace, const fusion_memory *memory, vec expected,
                              vec residual, float leak, float excess, float trust) {
    float lengths[MOST_CROSSINGS], total = 0;
    for (int index = 0; index < trace->count; index++) {
        const vec change = vec_sub(trace->cells[index].change, expected);
        lengths[index] =
            trace->cells[index].slope * vlp_sqrt(vec_dot(change, change) + leak * leak);
        total += lengths[index];
    }
    for (int index = 0; index < trace->count; index++) {
        const crossing crossed = trace->cells[index];
        if (lengths[index] < 0.01F)
            continue;
        const float pull = vec_dot(vec_sub(crossed.change, expected), residual) + leak * excess;
        add_scaled(&memory->sums[crossed.cell].gradient, trust * crossed.slope * pull);
        add_scaled(&memory->sums[crossed.cell].curvature,
                   vlp_minf(trust * lengths[index] * total, 8));
    }
}

VLP_FUNCTION vec yuv_of(vec rgb) {
    const float y = vec_dot(rgb, vec_of(0.299F, 0.587F, 0.114F));
    return vec_of(y, (rgb.z - y) / (2.03252F * 0.872F), (rgb.x - y) / (1.14025F * 1.23F));
}

/* Over (x, y) in strides, and the views of one step. */
VLP_FUNCTION void fusion_cast(const fusion_constants *constants, const fusion_memory *memory, int x,
                              int y, int z) {
    const int number = constants->first_view + z * constants->view_step;
    const album_view view = memory->views[number];
    /* Sparse rays fall on other pixels in each view and pass. */
    const int turn = constants->pass + z;
    x = x * constants->stride + (turn & 1) * (constants->stride / 2);
    y = y * constants->stride + ((turn + 1) >> 1 & 1) * (constants->stride / 2);
    const float start =
        album_holds(&view, 0, x, y) ? start_at(constants, memory, &view, x, y) : NEVER;
    if (!(start < NEVER))
        return;
    const vlp_ray ray = vlp_optics_ray(&view.optics, (float)x + 0.5F, (float)y + 0.5F);
    path trace;
    path_trace(&trace, constants, memory, &ray, start);
    const vec photographed = album_colour(memory->colours[album_index(&view, 0, x, y)]);

    /* Light that gets through shows the backdrop. Where there is none, it should not get through.
     */
    vec behind = photographed;
    float openness = 0;
    const bool backdrop = surfel_at(constants, memory, &view, (float)x, (float)y).weight < 0;
    if (!backdrop && trace.visibility > NEARLY_OPAQUE) {
        const float range = measured_range(constants, memory, &view, x, y, &ray);
        const vec surface = vec_step(album_centre(&view), vec_load(ray.direction), range);
        openness = range == range && !bounds_hold(constants->region, surface)
                       ? 1
                       : backdrop_at(memory, &view, x, y, &behind);
    }
    const vec undo = correction_at(memory, &view, number, (float)x, (float)y);
    const vec expected = vec_step(trace.colour, vec_mul(behind, undo), trace.visibility);
    const vec residual = vec_sub(vec_mul(photographed, undo), expected);
    if (constants->measuring) {
        teach_colours(&trace, memory, vec_scale(vec_mul(yuv_of(residual), yuv_of(residual)), 16),
                      1);
        return;
    }
    /* Highlights and things that moved should not count by their square. */
    const bool unsure = surfel_at(constants, memory, &view, (float)x, (float)y).weight == 0;
    const float misfit = 1 + vec_dot(residual, residual) * constants->knob[5];
    const float trust = unsure ? constants->knob[17] / misfit : 1 / vlp_sqrt(misfit);
    teach_colours(&trace, memory, residual, backdrop ? trust * constants->knob[16] : trust);
    const float strictness = backdrop ? constants->knob[15] : constants->knob[6] * (1 - openness);
    if (constants->fill_rate > 0)
        teach_fills(&trace, memory, expected, residual, strictness * trace.visibility,
                    strictness * (trace.visibility - (backdrop ? 1.0F : 0)), trust);
}

/* Over the cells. */
VLP_FUNCTION void fusion_step(const fusion_constants *constants, const fusion_memory *memory, int x,
                              int y, int z) {
    const cell_sums sums = memory->sums[x + y + z], none = {{0, 0, 0}, 0, 0, 0};
    if (!sums.weight && !sums.curvature)
        return;
    memory->sums[x] = none;
    cell_look look = memory->looks[x];
    cell_history history = memory->histories[x];
    const float weight = vlp_maxf((float)sums.weight / SUM_SCALE, 0);
    const float curvature = vlp_maxf((float)sums.curvature / SUM_SCALE, 0);
    history.weight = constants->fading * history.weight + weight;
    history.curvature = constants->fading * history.curvature + curvature;

    const float rate = 1 / (SUM_SCALE * (vlp_maxf(history.weight / constants->colour_rate,
                                                  weight * constants->knob[9]) +
                                         constants->knob[7]));
    look.colour = vec_of(clamped(look.colour.x + rate * (float)sums.colour[0], 0, 1),
                         clamped(look.colour.y + rate * (float)sums.colour[1], 0, 1),
                         clamped(look.colour.z + rate * (float)sums.colour[2], 0, 1));
    if (constants->fill_rate > 0) {
        const float stiffness = constants->knob[8];
        const float pull =
            (float)sums.gradient / SUM_SCALE + stiffness * (history.fused_fill - look.fill);
        const float step = pull / (vlp_maxf(history.curvature / constants->fill_rate,
                                            curvature * constants->knob[10]) +
                                   stiffness + constants->knob[12]);
        look.fill = clamped(look.fill + clamped(step, -constants->knob[11], constants->knob[11]), 0,
                            MOST_FILL);
    }
    memory->looks[x] = look;
    memory->histories[x] = history;
}

VLP_FUNCTION uint8_t to_byte(float value) {
    return (uint8_t)(255 * clamped(value, 0, 1) + 0.5F);
}

/* Over the cells, after a measuring pass. */
VLP_FUNCTION void fusion_record(const fusion_constants *constants, const fusion_memory *memory,
                                int x, int y, int z) {
    const cell_look look = memory->looks[x + y + z];
    const cell_sums sums = memory->sums[x];
    const float weight = vlp_maxf((float)sums.weight / SUM_SCALE, 0),
                support = memory->histories[x].support;
    cell_record record = {
        0, {0, 128, 128}, {0, 0, 0}, (uint16_t)(support > 0 ? vlp_minf(1 + support, 65535) : 0)};
    if (look.fill > constants->knob[13]) {
        const vec yuv = yuv_of(look.colour);
        const float means[3] = {yuv.x, yuv.y + 0.5F, yuv.z + 0.5F};
        record.optical_depth = optical_depth(look.fill);
        for (int channel = 0; channel < 3; channel++) {
            /* One imagined ray, off by a tenth, keeps a cell that few rays met from being sure. */
            const float squares = vlp_maxf((float)sums.colour[channel], 0) / (16 * SUM_SCALE);
            record.means[channel] = to_byte(means[channel]);
            record.deviations[channel] =
                to_byte(vlp_maxf(vlp_sqrt((squares + 0.01F) / (weight + 1)), 0.01F));
        }
    }
    memory->records[x] = record;
}

#endif
