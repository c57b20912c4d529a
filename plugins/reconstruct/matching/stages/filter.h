/* Clears the backdrop and stray specks from a view's surfels. */
#pragma once

#include "backdrop.h"

/* A surfel is a speck unless it and those nearby on its plane have this weight together. */
#define LEAST_SUPPORT 2.5F

/* The surfel some steps away in one of eight directions, or an unknown one. */
VLP_FUNCTION surfel surfel_towards(const matching_memory *memory, const device_view *view,
                                   int level, int x, int y, int direction, int steps) {
    x += steps * direction_across(direction);
    y += steps * direction_down(direction);
    return view_holds(view, level, x, y) ? memory->source[view_index(view, level, x, y)]
                                         : surfel_unknown();
}

VLP_FUNCTION void matching_filter(const matching_constants *constants,
                                  const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level;
    if (!view_holds(&view, level, x, y))
        return;
    const uint32_t index = view_index(&view, level, x, y);
    surfel piece = memory->source[index];
    if (shows_backdrop(constants, memory, &view, x, y)) {
        piece.weight = BACKDROP_WEIGHT;
    } else if (piece.weight > 0) {
        const vlp_vec ray = view_direction(&view, level, x, y);
        const float inverse = surfel_inverse(piece, ray);
        const float tolerance = 2 * inverse_per_pixel(&view, level, memory->partners[z].baseline);
        float support = piece.weight;
        for (int other = 0; other < 2 * DIRECTIONS; other++) {
            const surfel near = surfel_towards(memory, &view, level, x, y, other % DIRECTIONS,
                                               other < DIRECTIONS ? 2 : 5);
            if (vlp_abs(surfel_inverse(near, ray) - inverse) < tolerance)
                support += vlp_minf(near.weight, 2);
        }
        piece.weight = support < LEAST_SUPPORT ? 0 : piece.weight;
    }
    memory->surfels[index] = piece;
}
