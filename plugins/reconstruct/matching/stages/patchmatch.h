/* One step of PatchMatch stereo (Bleyer et al. 2011), on one colour of a chessboard (Galliani et
 * al. 2015): a pixel tries planes from other pixels, and then variations of the best. */
#pragma once

#include "cost.h"
#include "proposals.h"

/* A plane that meets the ray at a smaller angle is edge-on, and is not tried. */
#define LEAST_SQUARED_SINE 0.004F
#define HOPELESS_COST 0.75F

/* A plane must lie within the ranges to search, not be edge-on, and differ from the pixel's
 * own. */
VLP_FUNCTION bool is_worth_trying(const pixel_state *state, const partner_list *partners,
                                  vlp_vec plane, int trial) {
    const float inverse = vlp_vec_dot(plane, state->patch.rays[0]),
                square = vlp_vec_dot(plane, plane);
    if (!(inverse >= partners->least_inverse && inverse <= partners->most_inverse &&
          inverse * inverse > LEAST_SQUARED_SINE * square))
        return false;
    const vlp_vec change = vlp_vec_sub(plane, state->plane);
    return trial == TRY_CURRENT || trial >= TRY_NEARER ||
           vlp_abs(vlp_vec_dot(change, state->patch.rays[0])) > 0.3F * state->pixel ||
           vlp_vec_dot(change, change) > 0.02F * square;
}

/* Whether to make a trial. After the coarsest level's search, the costlier ones are only for
 * pixels that stand to gain. */
VLP_FUNCTION bool is_due(const pixel_state *state, const matching_constants *constants, int trial) {
    if (constants->searching || trial < TRY_PARTNERS)
        return true;
    if (trial < TRY_SLOPE_AROUND)
        return state->cost >= (trial == TRY_ANYWHERE ? 0.4F : 0.2F);
    return state->cost <= HOPELESS_COST && (constants->settled == 0 || state->changed);
}

VLP_FUNCTION bool pixel_state_open(pixel_state *state, const matching_constants *constants,
                                   const matching_memory *memory, const device_view *view,
                                   const partner_list *partners, int x, int y) {
    const int level = constants->level;
    const uint32_t index = view_index(view, level, x, y);
    const surfel own = memory->surfels[index];
    if (own.cost < constants->settled ||
        !window_open(&state->patch, constants, memory->quads, memory->colours, view, level, x, y,
                     GREY_TOLERANCE))
        return false;
    for (int side = 0; side < 4; side++)
        state->around[side] =
            surfel_inverse(neighbour_at(memory, view, level, x, y, side, 1), state->patch.rays[0]);
    state->chosen = (1U << partners->count) - 1;
    state->suited = 0;
    state->random = index * 0x2C1B3C6DU + (uint32_t)constants->round * 0x297A2D39U;
    state->pixel = inverse_per_pixel(view, level, partners->baseline);
    state->plane = state->probed = surfel_plane(own);
    state->cost = WORST_COST;
    state->changed = false;
    state->total = state->totals[0] = state->totals[1] = state->totals[2] = 3 * WORST_COST;
    return true;
}

VLP_FUNCTION void try_plane(pixel_state *state, const matching_constants *constants,
                            const matching_memory *memory, vlp_vec centre, int z, vlp_vec plane,
                            int trial) {
    if (state->cost < GOOD_COST || trial >= TRY_SLOPE_AROUND)
        state->chosen = state->suited;
    uint32_t best_partners;
    const float cost = plane_cost(state, constants, memory, centre, z, plane, &best_partners);
    const float total = cost * (1 + roughness(state, vlp_vec_dot(plane, state->patch.rays[0])));
    state->totals[1] = trial == TRY_NEARER ? total : state->totals[1];
    state->totals[2] = trial == TRY_FARTHER ? total : state->totals[2];
    if (total < state->total) {
        state->plane = plane;
        state->cost = cost;
        state->total = total;
        state->suited = best_partners;
        state->changed = trial != TRY_CURRENT;
    }
}

/* Windows overlap so much that a pixel amid four on one plane would only find that plane again. */
VLP_FUNCTION bool interpolate(const matching_constants *constants, const matching_memory *memory,
                              const device_view *view, float baseline, int x, int y) {
    const int level = constants->level;
    const uint32_t index = view_index(view, level, x, y);
    if (constants->searching || !constants->parity || !(memory->quads[index] & 255))
        return false;
    const vlp_vec ray = view_direction(view, level, x, y);
    vlp_vec sum = {0, 0, 0};
    float cost = 0, least = 1e30F, most = 0;
    for (int side = 0; side < 4; side++) {
        const surfel beside = neighbour_at(memory, view, level, x, y, side, 1);
        sum = vlp_vec_add(sum, surfel_plane(beside));
        cost += beside.cost;
        least = vlp_minf(least, surfel_inverse(beside, ray));
        most = vlp_maxf(most, surfel_inverse(beside, ray));
    }
    if (!(least > 0 && most - least < 0.7F * inverse_per_pixel(view, level, baseline)))
        return false;
    memory->surfels[index] = surfel_of(vlp_vec_scale(sum, 0.25F), cost / 4);
    return true;
}

/* Here x counts only the pixels of one colour. */
VLP_FUNCTION void matching_patchmatch(const matching_constants *constants,
                                      const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const partner_list partners = memory->partners[z];
    x = 2 * x + ((y + constants->parity) & 1);
    pixel_state state;
    if (!partners.count || !view_holds(&view, constants->level, x, y) ||
        interpolate(constants, memory, &view, partners.baseline, x, y) ||
        !pixel_state_open(&state, constants, memory, &view, &partners, x, y))
        return;
    for (int trial = TRY_CURRENT; trial < TRIALS; trial++) {
        if (!is_due(&state, constants, trial))
            continue;
        const vlp_vec plane = propose(&state, constants, memory, &view, &partners, x, y, z, trial);
        if (is_worth_trying(&state, &partners, plane, trial))
            try_plane(&state, constants, memory, view_centre(&view), z, plane, trial);
    }
    memory->surfels[view_index(&view, constants->level, x, y)] = surfel_of(state.plane, state.cost);
}
