/* Whether a faint pattern is truly on a surface. */
#pragma once

#include "window.h"

/* A pattern shows below this cost, if it costs this much more three pixels off. */
#define PATTERN_COST 0.5F
#define PATTERN_MARGIN 0.08F

/* Whether two partners show a pixel's own pattern on a plane, and not beside it, as they would the
 * sky's gradient. A surfel may instead stem from a larger window, which held an outline. */
VLP_FUNCTION bool shows_own_pattern(const matching_constants *constants,
                                    const matching_memory *memory, const VLP_GLOBAL uint32_t *quads,
                                    int level, int x, int y, int z, vlp_vec plane) {
    const device_view view = memory->views[z];
    window patch;
    if (!window_open(&patch, constants, quads, memory->colours, &view, level, x, y, GREY_TOLERANCE))
        return false;
    const float step = 3 * inverse_per_pixel(&view, level, memory->partners[z].baseline) /
                       vlp_vec_dot(plane, patch.rays[0]);
    int showing = 0;
    for (int partner = 0; partner < memory->partners[z].count && showing < 2; partner++) {
        const device_view other = memory->views[memory->partners[z].view[partner]];
        float least = 0;
        int trial = 0;
        for (; trial < 3; trial++) {
            vlp_vec corners[3];
            float at[3][2];
            window_corners(&patch,
                           vlp_vec_scale(plane, trial == 0   ? 1
                                                : trial == 1 ? 1 + step
                                                             : 1 - step),
                           corners);
            if (!window_project(&other, corners, view_shift(&view, &other), at))
                break;
            const float cost = window_cost(&patch, &other, quads, level, at);
            if (trial == 0 ? cost > PATTERN_COST : cost < least + PATTERN_MARGIN)
                break;
            least = trial == 0 ? cost : least;
        }
        showing += trial == 3;
    }
    return showing == 2;
}

/* The same at a point of the picture, at the spots' level or else at the present one. */
VLP_FUNCTION bool shows_any_pattern(const matching_constants *constants,
                                    const matching_memory *memory, int x, int y, int z,
                                    vlp_vec plane) {
    const device_view view = memory->views[z];
    for (int pass = 0; pass <= (constants->level < constants->spot_level); pass++) {
        const int level = pass ? constants->level : constants->spot_level;
        if (view_holds(&view, level, x >> level, y >> level) &&
            shows_own_pattern(constants, memory, pass ? memory->fine_quads : memory->quads, level,
                              x >> level, y >> level, z, plane))
            return true;
    }
    return false;
}
