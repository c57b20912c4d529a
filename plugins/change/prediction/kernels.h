/* Casts the rays of a set of views through the scene. */
#pragma once

#include "cells.h"
#include "prediction.h"

#define PREDICTION_OPAQUE (1.0F / 256)
/* Where a block starts less than this factor beyond the last one's end, only rounding parts them.
 */
#define LEAST_GAP 1.001F

#define PREDICTION_BUFFERS(X)                                                                      \
    SCENE_BUFFERS(X)                                                                               \
    X(const device_view, views)                                                                    \
    X(const uint32_t, colours)                                                                     \
    X(prediction, predictions)                                                                     \
    X(const prediction, others) /* or NULL */                                                      \
    X(prediction, filled)

#define PREDICTION_KERNELS(X) X(prediction_cast) X(prediction_fill_holes)

typedef struct prediction_constants {
    scene_format scene;
    int32_t level;
    vlp_vec shift; /* from the origin of the scene to that of the views */
} prediction_constants;

typedef struct prediction_memory {
    PREDICTION_BUFFERS(VLP_BUFFER_FIELD)
} prediction_memory;

VLP_FUNCTION void prediction_cast(const prediction_constants *frame,
                                  const prediction_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, frame->level, x, y))
        return;
    const float scale = (float)(1 << frame->level);
    vlp_ray ray;
    const bool exists =
        vlp_optics_aim(&view.optics, ((float)x + 0.5F) * scale, ((float)y + 0.5F) * scale, &ray) &&
        (frame->level || pixel_is_opaque(memory->colours[view_index(&view, 0, x, y)]));
    ray.origin[0] += frame->shift.x;
    ray.origin[1] += frame->shift.y;
    ray.origin[2] += frame->shift.z;
    prediction seen = {0, 0, 0};
    float visibility = 1, mean[3] = {0, 0, 0};
    vlp_walk walk;
    vlp_segment segment;
    float from = 0;
    while (exists && visibility > PREDICTION_OPAQUE &&
           vlp_walk_enter(&walk, &ray, from, memory->grids, frame->scene.grid_count)) {
        if (frame->scene.gaps_are_unseen && visibility > 0.5F && walk.at > from * LEAST_GAP)
            seen.clear_from = walk.at;
        while (visibility > PREDICTION_OPAQUE && vlp_walk_next(&walk, memory->trees, &segment)) {
            const float density = memory->densities[segment.leaf.cell];
            if (density < 0 && visibility > 0.5F)
                seen.clear_from = segment.start + segment.length;
            if (density <= 0)
                continue;
            const float weight = visibility * vlp_stopping_chance(density * segment.length);
            if (visibility > 0.5F && visibility - weight <= 0.5F)
                seen.range =
                    segment.start + vlp_minf(vlp_log(2 * visibility) / density, segment.length);
            vlp_record_add_mean(
                frame->scene.record,
                vlp_record_at(frame->scene.record, memory->records, segment.leaf.cell), weight,
                mean);
            visibility -= weight;
        }
        from = walk.end;
    }
    float rgb[3];
    for (int channel = 0; channel < 3; channel++)
        mean[channel] /= vlp_maxf(1 - visibility, PREDICTION_OPAQUE);
    mean_to_rgb(frame->scene, mean, rgb);
    seen.colour = seen.range > 0 ? pack_colour(vlp_vec_load(rgb)) : 0;
    memory->predictions[view_index(&view, frame->level, x, y)] = seen;
}

/* Steps from a pixel to the first that shows a surface. Gives the steps, or 0, and sets its range.
 */
VLP_FUNCTION int find_rim(const prediction_memory *memory, const device_view *view, int x, int y,
                          int across, int down, float *range) {
    const int most = vlp_max(view->optics.width, view->optics.height) / 8;
    for (int steps = 1; steps <= most && view_holds(view, 0, x + steps * across, y + steps * down);
         steps += 1 + steps / 8) {
        *range =
            memory->predictions[view_index(view, 0, x + steps * across, y + steps * down)].range;
        if (*range > 0)
            return steps;
    }
    return 0;
}

/* Plain surfaces leave holes in a scene. This interpolates a rough range across them, which is
 * enough to compare photographs there. The later scene's range is better, and it also
 * finds what now stands before the sky. */
VLP_FUNCTION void prediction_fill_holes(const prediction_constants *frame,
                                        const prediction_memory *memory, int x, int y, int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const prediction own = memory->predictions[view_index(&view, 0, x, y)];
    const float elsewhere = memory->others ? memory->others[view_index(&view, 0, x, y)].range : 0;
    if (own.range <= 0 && elsewhere > 0) {
        const prediction borrowed = {elsewhere, 0, GUESSED};
        memory->filled[view_index(&view, 0, x, y)] = borrowed;
        return;
    }
    float nearness = 0, total = 0;
    int spans = 0;
    for (int line = 0;
         line < 4 && own.range <= 0 && pixel_is_opaque(memory->colours[view_index(&view, 0, x, y)]);
         line++) {
        const int across = line ? 1 : 0, down = line ? line - 2 : 1;
        float first = 0, second = 0;
        const int forth = find_rim(memory, &view, x, y, across, down, &first);
        const int back = forth ? find_rim(memory, &view, x, y, -across, -down, &second) : 0;
        if (!back)
            continue;
        const float length = (float)(forth + back), weight = 1 / (length * length);
        nearness += weight * ((float)back / first + (float)forth / second) / length;
        total += weight;
        spans++;
    }
    const prediction guess = {spans ? total / nearness : 0, 0, GUESSED};
    memory->filled[view_index(&view, 0, x, y)] = spans >= 2 ? guess : own;
}

PREDICTION_KERNELS(VLP_KERNEL_DECLARE)
