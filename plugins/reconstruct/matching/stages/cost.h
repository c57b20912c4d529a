/* What a plane costs at a pixel, over its partners. */
#pragma once

#include "pixel_state.h"

enum { CHOSEN_PARTNERS = 3, SCREENING_PARTNERS = 3 };

/* A partner that matches this much worse than the best is taken not to see the point. Reduced
 * pictures have more false matches, and get twice as much. */
#define HIDDEN_MARGIN 0.25F
/* A plane pays this share of its cost for each pixel of parallax between it and each neighbour's
 * plane. So a good match keeps its detail. */
#define ROUGHNESS_PRICE 0.01F

VLP_FUNCTION float roughness(const pixel_state *state, float inverse) {
    float sum = 0;
    for (int side = 0; side < 4; side++)
        sum += vlp_minf(vlp_abs(inverse - state->around[side]) / state->pixel, 1.5F);
    return ROUGHNESS_PRICE * sum;
}

/* Keeps the lowest costs in rising order, with a bit for the partner of each. */
VLP_FUNCTION void rank_cost(float costs[CHOSEN_PARTNERS], uint32_t bits[CHOSEN_PARTNERS],
                            float cost, uint32_t bit) {
    for (int place = 0; place < CHOSEN_PARTNERS; place++) {
        const bool lower = cost < costs[place];
        const float other_cost = costs[place];
        const uint32_t other_bit = bits[place];
        costs[place] = lower ? cost : other_cost;
        bits[place] = lower ? bit : other_bit;
        cost = lower ? other_cost : cost;
        bit = lower ? other_bit : bit;
    }
}

/* The price of a point where the partner is sure of another surface, and so cannot show this
 * one. */
VLP_FUNCTION float contradiction(const matching_constants *constants, const matching_memory *memory,
                                 const device_view *other, vlp_vec point, vlp_vec shift,
                                 const float at[2]) {
    if (!(constants->strictness > 0))
        return 0;
    const surfel theirs = resting_surfel(constants, memory, other, at);
    const float apart = vlp_abs(pixels_behind(other, constants->level, surfel_plane(theirs),
                                              vlp_vec_add(point, shift), vlp_vec_length(shift)));
    const float sureness = vlp_clampf(1 - 1.5F * theirs.cost, 0, 1);
    return constants->strictness * sureness * vlp_clampf((apart - 0.5F) / 2, 0, 1);
}

/* Blends the costs in the best few partners only, since the others may not see the point. */
VLP_FUNCTION float plane_cost(const pixel_state *state, const matching_constants *constants,
                              const matching_memory *memory, vlp_vec centre, int z, vlp_vec plane,
                              uint32_t *best_partners) {
    vlp_vec corners[3];
    window_corners(&state->patch, plane, corners);
    float costs[CHOSEN_PARTNERS] = {WORST_COST, WORST_COST, WORST_COST};
    uint32_t bits[CHOSEN_PARTNERS] = {0, 0, 0};
    int tried = 0;
    for (uint32_t left = state->chosen; left; left &= left - 1) {
        const int partner = vlp_trailing_zeros(left);
        const device_view other = memory->views[memory->partners[z].view[partner]];
        const vlp_vec shift = view_offset(&other, centre);
        float at[3][2];
        if (!window_project(&other, corners, shift, at))
            continue;
        rank_cost(costs, bits,
                  window_cost(&state->patch, &other, memory->quads, constants->level, at) +
                      contradiction(constants, memory, &other, corners[0], shift, at[0]),
                  1U << partner);
        /* A plane that the first few partners like less than the best is not pursued. */
        tried++;
        if (tried == MATCHED_PARTNERS ||
            (tried >= SCREENING_PARTNERS && costs[0] > state->cost + 0.05F))
            break;
    }
    const float ceiling = costs[0] + (constants->level ? 2.0F : 1.0F) * HIDDEN_MARGIN;
    *best_partners =
        bits[0] | (costs[1] < ceiling ? bits[1] : 0) | (costs[2] < ceiling ? bits[2] : 0);
    return 0.45F * costs[0] + 0.35F * vlp_minf(costs[1], ceiling) +
           0.2F * vlp_minf(costs[2], ceiling);
}
