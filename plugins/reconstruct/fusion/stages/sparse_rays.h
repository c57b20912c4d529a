/* One ray for every few pixels is cast before the optimisation. It finds how much empty space
 * the rays about it can skip, or else the colour of what lies beyond the scene. */
#pragma once

#include "shared.h"

#define NEVER 3e38F

/* The range of the surfel at a pixel, or NaN. */
VLP_FUNCTION float measured_range(const fusion_constants *constants, const fusion_memory *memory,
                                  const device_view *view, int x, int y, const vlp_ray *ray) {
    const surfel piece = surfel_at(constants, memory, view, (float)x, (float)y);
    return piece.weight > 0 ? surfel_range(piece, vlp_vec_load(ray->direction)) : VLP_UNKNOWN;
}

VLP_FUNCTION float first_active_range(const fusion_constants *constants,
                                      const fusion_memory *memory, const vlp_ray *ray) {
    vlp_walk walk;
    vlp_segment segment;
    walk.end = 0;
    while (vlp_walk_enter(&walk, ray, walk.end, memory->grids, constants->grid_count))
        while (vlp_walk_next(&walk, memory->trees, &segment))
            if (memory->values[segment.leaf.cell].fill >= 0)
                return segment.start;
    return NEVER;
}

/* Finds where each ray starts to matter, and gathers the backdrop from those that never do. */
VLP_FUNCTION void fusion_sparse_rays(const fusion_constants *constants, const fusion_memory *memory,
                                     int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->sparse_level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL float *found = memory->starts + view_index(&view, level, x, y);
    x <<= level;
    y <<= level;
    const vlp_ray ray = vlp_optics_ray(&view.optics, (float)x + 0.5F, (float)y + 0.5F);
    const float start = first_active_range(constants, memory, &ray);
    const float range = measured_range(constants, memory, &view, x, y, &ray);
    const bool hidden =
        range < start &&
        !vlp_bounds_hold(constants->reach,
                         vlp_vec_advance(view_centre(&view), vlp_vec_load(ray.direction), range));
    const uint32_t pixel = view_index(&view, 0, x, y);
    *found = hidden ? VLP_UNKNOWN : start;
    if (start < NEVER || !pixel_is_opaque(memory->colours[pixel]))
        return;
    VLP_GLOBAL colour_sum *tile =
        memory->backdrops + view_index_at(&view, BACKDROP_LEVEL, (float)x, (float)y);
    for (int channel = 0; channel < 3; channel++)
        vlp_atomic_add(&tile->colour[channel],
                       (int32_t)(memory->colours[pixel] >> 8 * channel & 255));
    vlp_atomic_add(&tile->count, 1);
}

/* The least start of the sparse rays about a pixel. NaN if something out of reach hides
 * it. */
VLP_FUNCTION float start_at(const fusion_constants *constants, const fusion_memory *memory,
                            const device_view *view, int x, int y) {
    const int level = constants->sparse_level, reach = (1 << level) - 1;
    float start = NEVER;
    for (int corner = 0; corner < 4; corner++) {
        const float found = memory->starts[view_index_at(
            view, level, (float)(x + (corner & 1) * reach), (float)(y + (corner >> 1) * reach))];
        if (vlp_is_unknown(found))
            return found;
        start = vlp_minf(start, found);
    }
    return start;
}

/* Sets `colour` to that of the backdrop near a pixel, if any shows. Gives how sure that is, from
 * 0 to 1. */
VLP_FUNCTION float backdrop_at(const fusion_memory *memory, const device_view *view, int x, int y,
                               vlp_vec *colour) {
    vlp_vec sum = {0, 0, 0};
    float count = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int reach = 1 << (BACKDROP_LEVEL - 1);
        const colour_sum tile = memory->backdrops[view_index_at(
            view, BACKDROP_LEVEL, (float)(corner & 1 ? x + reach : x - reach),
            (float)(corner & 2 ? y + reach : y - reach))];
        sum = vlp_vec_add(
            sum, vlp_vec_of((float)tile.colour[0], (float)tile.colour[1], (float)tile.colour[2]));
        count += (float)tile.count;
    }
    if (count > 0)
        *colour = vlp_vec_scale(sum, 1 / (255 * count));
    return vlp_minf(count / 4, 1);
}
