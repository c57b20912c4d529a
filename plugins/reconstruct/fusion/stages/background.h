/* Gathers the background from what the photographs show where their rays pass the scene. */
#pragma once

#include "ray_gradients.h"

/* The weight of a ray that passes: from a plain backdrop, from anything else, which is seldom that
 * far away, and through a gap in a surface. One that is stopped counts a little too, since what the
 * views saw in a direction is the best guess for a gap. */
#define OPEN_RAY 4096.0F
#define PATTERNED_RAY 512.0F
#define GAP_RAY 128.0F
#define CLOSED_RAY 8.0F

/* Over (x, y, view), in strides. */
VLP_FUNCTION void fusion_sum_background(const fusion_constants *constants,
                                        const fusion_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    x *= constants->stride;
    y *= constants->stride;
    if (!view_holds(&view, 0, x, y) || !is_opaque_at(memory, &view, (float)x, (float)y))
        return;
    const vlp_ray ray = vlp_optics_ray(&view.optics, (float)x + 0.5F, (float)y + 0.5F);
    const float start = start_at(constants, memory, &view, x, y);
    path trace;
    trace.visibility = 1;
    if (start < NEVER)
        path_trace(&trace, constants, memory, &ray, start, NEVER);
    const surfel piece = surfel_at(constants, memory, &view, (float)x, (float)y);
    const float range = surfel_range(piece, vlp_vec_load(ray.direction));
    const bool is_gap =
        range > 0 &&
        vlp_bounds_hold(constants->reach,
                        vlp_vec_advance(view_centre(&view), vlp_vec_load(ray.direction), range));
    const float passing = trace.visibility * trace.visibility;
    const float open = (is_gap                            ? GAP_RAY
                        : piece.weight == BACKDROP_WEIGHT ? OPEN_RAY
                                                          : PATTERNED_RAY) *
                       passing * passing;
    const uint32_t pixel = memory->colours[view_index(&view, 0, x, y)];
    const vlp_cube_taps taps = vlp_cube_taps_of(constants->background_side, ray.direction[0],
                                                ray.direction[1], ray.direction[2]);
    for (int tap = 0; tap < 4; tap++) {
        VLP_GLOBAL uint64_t *sums = memory->texels + TEXEL_SUMS * taps.texel[tap];
        const uint64_t weight = (uint32_t)(taps.weight[tap] * (open + CLOSED_RAY));
        for (int channel = 0; channel < 3; channel++)
            vlp_atomic_add_wide(sums + channel, weight * (pixel >> 8 * channel & 255));
        vlp_atomic_add_wide(sums + TEXEL_WEIGHT, weight);
        vlp_atomic_add_wide(sums + TEXEL_OPEN, (uint32_t)(taps.weight[tap] * open));
    }
}
