/* One step of PatchMatch stereo (Bleyer et al. 2011), on one colour of a chessboard (Galliani et
 * al. 2015): a pixel tries its neighbours' planes, and then variations of the best. */
#ifndef RECONSTRUCT_MATCHING_PATCHMATCH_H
#define RECONSTRUCT_MATCHING_PATCHMATCH_H

#include "window.h"

/* Once the search is over, a pixel keeps to the partners that suit its plane best. */
enum { CHOSEN_PARTNERS = 3 };

enum trial {
    TRY_CURRENT,
    TRY_NEIGHBOUR, /* four of them */
    TRY_PARTNERS = TRY_NEIGHBOUR + 4,
    TRY_ANYWHERE,
    TRY_BORROWED_SLOPE,
    TRY_SLOPE_AROUND,
    TRY_TILTED,
    TRY_NEARER,
    TRY_FARTHER,
    TRY_BETWEEN,
    TRIALS
};

typedef struct contest {
    window patch;
    uint32_t chosen; /* a bit for each partner */
    uint32_t suited; /* the partners that gave the best plane its cost */
    uint32_t random;
    float graze;
    float pixel;       /* as inverse_per_pixel */
    float around[4];   /* the inverse ranges that the four adjacent planes give this pixel, or 0 */
    vec plane;         /* the best so far */
    float cost, total; /* its cost, without and with the price of roughness */
    vec probed;        /* the plane about which nearer and farther are tried, */
    float totals[3];   /* and the totals of the three */
} contest;

/* From -1 to 1. */
VLP_FUNCTION float contest_draw(contest *state) {
    uint32_t bits = state->random += 0x9E3779B9U;
    bits = (bits ^ bits >> 16) * 0x7FEB352DU;
    bits = (bits ^ bits >> 15) * 0x846CA68BU;
    return (float)(int)(bits >> 8) * (1.0F / (1 << 23)) - 1;
}

/* From 0 to count - 1. */
VLP_FUNCTION int contest_pick(contest *state, int count) {
    return vlp_min((int)((0.5F + 0.5F * contest_draw(state)) * (float)count), count - 1);
}

/* A plane with its normal turned at random, at an inverse range. */
VLP_FUNCTION vec contest_tilt(contest *state, vec normal, float amount, float inverse) {
    const float x = contest_draw(state), y = contest_draw(state), z = contest_draw(state);
    normal = vec_step(vec_unit(normal), vec_of(x, y, z), amount);
    return vec_scale(normal, inverse / vlp_maxf(vec_dot(normal, state->patch.rays[0]), 0.01F));
}

VLP_FUNCTION surfel neighbour_at(const matching_memory *memory, const album_view *view, int level,
                                 int x, int y, int side, int distance) {
    x += side == 0 ? distance : side == 1 ? -distance : 0;
    y += side == 2 ? distance : side == 3 ? -distance : 0;
    return album_holds(view, level, x, y) ? memory->surfels[album_index(view, level, x, y)]
                                          : surfel_of(vec_of(0, 0, 0), WORST_COST);
}

/* The cheapest plane along one side. Odd distances have the other colour, which is at rest. */
VLP_FUNCTION vec best_neighbour(const matching_memory *memory, const album_view *view, int level,
                                int x, int y, int side, float most_cost) {
    surfel best = neighbour_at(memory, view, level, x, y, side, 1);
    for (int step = 1; step <= 3; step++) {
        const surfel other = neighbour_at(memory, view, level, x, y, side, (1 << step) + 1);
        if (other.cost + 0.01F * (float)step < best.cost)
            best = other;
    }
    return best.cost < most_cost ? surfel_plane(best) : vec_of(0, 0, 0);
}

/* A partner's surfel at a point of its picture, or beside it: one that this step leaves alone. */
VLP_FUNCTION surfel resting_surfel(const matching_constants *constants,
                                   const matching_memory *memory, const album_view *other,
                                   const float at[2]) {
    const int level = constants->level;
    const int y = vlp_clamp((int)at[1] >> level, 0, (other->optics.height >> level) - 1);
    const int x = vlp_clamp((int)at[0] >> level, 0, (other->optics.width >> level) - 2);
    return memory->surfels[album_index(other, level, x + ((x + y + constants->parity + 1) & 1), y)];
}

/* The plane that one of the partners has where it sees the best point so far. */
VLP_FUNCTION vec partners_plane(contest *state, const matching_constants *constants,
                                const matching_memory *memory, vec centre, int z) {
    const vec point =
        vec_scale(state->patch.rays[0], 1 / vec_dot(state->plane, state->patch.rays[0]));
    const int partner = contest_pick(state, vlp_min(memory->links[z].count, 4));
    const album_view other = memory->views[memory->links[z].view[partner]];
    const vec shift = vec_sub(centre, album_centre(&other));
    float at[2];
    if (!(state->cost < WORST_COST) || !album_project(&other, vec_add(point, shift), at))
        return state->plane;
    const vec theirs = surfel_plane(resting_surfel(constants, memory, &other, at));
    return vec_scale(theirs, 1 / (1 - vec_dot(theirs, shift)));
}

/* The slope of a pixel anywhere in the view, since walls and floors repeat theirs, near the range
 * of a neighbour. */
VLP_FUNCTION vec borrowed_slope(contest *state, const matching_constants *constants,
                                const matching_memory *memory, const album_view *view) {
    const float at[2] = {(float)contest_pick(state, view->optics.width),
                         (float)contest_pick(state, view->optics.height)};
    const surfel lender = resting_surfel(constants, memory, view, at);
    const float jump = contest_draw(state);
    const int side = contest_pick(state, 4);
    const float beside = side < 2 ? (side ? state->around[1] : state->around[0])
                                  : (side > 2 ? state->around[3] : state->around[2]);
    const vec normal = lender.cost < 0.3F && vec_dot(surfel_plane(lender), state->patch.rays[0]) > 0
                           ? surfel_plane(lender)
                           : state->patch.rays[0];
    return contest_tilt(state, normal, 0.05F,
                        beside + constants->knob[18] * jump * jump * jump * state->pixel);
}

/* The plane with the slope of the ranges three pixels to each side. */
VLP_FUNCTION vec slope_around(const contest *state, const matching_memory *memory,
                              const album_view *view, int level, int x, int y) {
    const vec *rays = state->patch.rays;
    float inverses[3] = {vec_dot(state->plane, rays[0]), 0, 0};
    for (int axis = 1; axis < 3; axis++) {
        const vec reach = vec_scale(vec_sub(rays[axis], rays[0]), 3);
        const vec after = surfel_plane(neighbour_at(memory, view, level, x, y, 2 * axis - 2, 3));
        const vec before = surfel_plane(neighbour_at(memory, view, level, x, y, 2 * axis - 1, 3));
        const float rise =
            vec_dot(after, vec_add(rays[0], reach)) - vec_dot(before, vec_sub(rays[0], reach));
        inverses[axis] = inverses[0] + rise / 6;
    }
    return plane_through(rays, inverses);
}

/* The lowest point of the parabola through the three probes. */
VLP_FUNCTION float between_probes(const float totals[3]) {
    const float curvature = totals[1] + totals[2] - 2 * totals[0];
    return curvature > 1e-6F       ? clamped((totals[2] - totals[1]) / (2 * curvature), -2.5F, 2.5F)
           : totals[1] < totals[2] ? 2.5F
                                   : -2.5F;
}

VLP_FUNCTION vec contest_variation(contest *state, const matching_constants *constants,
                                   const partners *links, int trial) {
    const vec ray = state->patch.rays[0];
    if (trial == TRY_ANYWHERE) {
        const float share = 0.5F + 0.5F * contest_draw(state);
        const float span = links->most_inverse - links->least_inverse;
        return contest_tilt(state, ray, 0.7F, links->least_inverse + share * share * span);
    }
    if (trial == TRY_TILTED)
        return contest_tilt(state, state->plane, constants->searching ? 0.5F : 0.2F,
                            vec_dot(state->plane, ray));
    if (trial == TRY_NEARER) {
        state->probed = state->plane;
        state->totals[0] = state->total;
    }
    const float steps = trial == TRY_NEARER    ? 1
                        : trial == TRY_FARTHER ? -1
                                               : between_probes(state->totals);
    const float inverse = vlp_maxf(vec_dot(state->probed, ray), 1e-30F);
    return vec_scale(state->probed, 1 + steps * constants->knob[1] * state->pixel / inverse);
}

VLP_FUNCTION float roughness(const contest *state, float inverse) {
    float sum = 0;
    for (int side = 0; side < 4; side++)
        sum += vlp_minf(vlp_abs(inverse - state->around[side]) / state->pixel, 1.5F);
    return sum;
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

/* A partner's pixel that is sure of another surface cannot show this one too. */
VLP_FUNCTION float contradiction(const matching_constants *constants, const matching_memory *memory,
                                 const album_view *other, vec point, vec shift, const float at[2]) {
    if (!(constants->strictness > 0))
        return 0;
    const surfel theirs = resting_surfel(constants, memory, other, at);
    const float apart = vlp_abs(pixels_behind(other, constants->level, surfel_plane(theirs),
                                              vec_add(point, shift), vec_length(shift)));
    return constants->strictness * clamped(1 - theirs.cost * constants->knob[19], 0, 1) *
           clamped((apart - constants->knob[20]) * constants->knob[21], 0, 1);
}

/* Only the best few partners count, since the others may not see the point. */
VLP_FUNCTION float plane_cost(const contest *state, const matching_constants *constants,
                              const matching_memory *memory, vec centre, int z, vec plane,
                              uint32_t *best_partners) {
    vec corners[3];
    window_corners(&state->patch, plane, corners);
    float costs[CHOSEN_PARTNERS] = {WORST_COST, WORST_COST, WORST_COST};
    uint32_t bits[CHOSEN_PARTNERS] = {0, 0, 0};
    int tried = 0;
    for (uint32_t left = state->chosen; left; left &= left - 1) {
        const int partner = vlp_trailing_zeros(left);
        const album_view other = memory->views[memory->links[z].view[partner]];
        const vec shift = vec_sub(centre, album_centre(&other));
        float at[3][2];
        if (!window_project(&other, corners, shift, at))
            continue;
        rank_cost(costs, bits,
                  window_cost(&state->patch, &other, memory->quads, constants->level, at) +
                      contradiction(constants, memory, &other, corners[0], shift, at[0]),
                  1U << partner);
        /* A plane that the first few partners like less than the best is not pursued. */
        if (++tried >= (int)constants->knob[29] && costs[0] > state->cost + 0.05F)
            break;
    }
    /* A good match in one view is worth something even if no other can see the point. */
    const float ceiling = costs[0] + constants->knob[22];
    *best_partners =
        bits[0] | (costs[1] < ceiling ? bits[1] : 0) | (costs[2] < ceiling ? bits[2] : 0);
    return 0.45F * costs[0] + 0.35F * vlp_minf(costs[1], ceiling) +
           0.2F * vlp_minf(costs[2], ceiling);
}

/* Within the ranges to search, not edge-on, and not what the pixel has already. */
VLP_FUNCTION bool is_worth_trying(const contest *state, const partners *links, vec plane,
                                  int trial) {
    const float inverse = vec_dot(plane, state->patch.rays[0]), square = vec_dot(plane, plane);
    if (!(inverse >= links->least_inverse && inverse <= links->most_inverse &&
          inverse * inverse > state->graze * square))
        return false;
    const vec change = vec_sub(plane, state->plane);
    return trial == TRY_CURRENT || trial >= TRY_NEARER ||
           vlp_abs(vec_dot(change, state->patch.rays[0])) > 0.3F * state->pixel ||
           vec_dot(change, change) > 0.02F * square;
}

VLP_FUNCTION bool contest_open(contest *state, const matching_constants *constants,
                               const matching_memory *memory, const album_view *view, int x,
                               int y) {
    const int level = constants->level;
    if (!window_open(&state->patch, constants, memory, view, level, x, y, constants->knob[2]))
        return false;
    for (int side = 0; side < 4; side++)
        state->around[side] = vec_dot(
            surfel_plane(neighbour_at(memory, view, level, x, y, side, 1)), state->patch.rays[0]);
    return true;
}

/* x counts the pixels of one colour. */
VLP_FUNCTION void matching_step(const matching_constants *constants, const matching_memory *memory,
                                int x, int y, int z) {
    const album_view view = memory->views[z];
    const partners links = memory->links[z];
    const int level = constants->level;
    x = 2 * x + ((y + constants->parity) & 1);
    contest state;
    const uint32_t index = album_index(&view, level, x, y);
    if (!links.count || !album_holds(&view, level, x, y) ||
        memory->surfels[index].cost < constants->settled ||
        !contest_open(&state, constants, memory, &view, x, y))
        return;
    state.chosen = (1U << vlp_min(links.count, (int)constants->knob[7])) - 1;
    state.random = index * 0x2C1B3C6DU + (uint32_t)constants->round * 0x297A2D39U;
    state.pixel = inverse_per_pixel(&view, level, links.baseline);
    state.plane = state.probed = surfel_plane(memory->surfels[index]);
    state.cost = WORST_COST;
    state.suited = 0;
    state.graze = constants->knob[17];
    state.total = state.totals[0] = state.totals[1] = state.totals[2] = 2 * WORST_COST;

    bool changed = false;
    for (int trial = TRY_CURRENT; trial < TRIALS; trial++) {
        if (trial == TRY_SLOPE_AROUND && !constants->searching &&
            (state.cost > constants->knob[32] ||
             (constants->settled > 0 && !changed && constants->knob[33] > 0)))
            break;
        if (state.cost < constants->knob[5] || trial >= TRY_SLOPE_AROUND)
            state.chosen = state.suited;
        if (trial >= TRY_PARTNERS && trial <= TRY_BORROWED_SLOPE && !constants->searching &&
            state.cost < (trial == TRY_ANYWHERE ? 0.4F : constants->knob[23]))
            continue;
        const vec plane =
            trial == TRY_CURRENT ? state.plane
            : trial < TRY_PARTNERS
                ? best_neighbour(memory, &view, level, x, y, trial - TRY_NEIGHBOUR,
                                 vlp_minf(state.cost + constants->knob[30],
                                          constants->searching ? 2 : constants->knob[31]))
            : trial == TRY_PARTNERS
                ? partners_plane(&state, constants, memory, album_centre(&view), z)
            : trial == TRY_BORROWED_SLOPE ? borrowed_slope(&state, constants, memory, &view)
            : trial == TRY_SLOPE_AROUND   ? slope_around(&state, memory, &view, level, x, y)
                                          : contest_variation(&state, constants, &links, trial);
        if (!is_worth_trying(&state, &links, plane, trial))
            continue;
        uint32_t best_partners;
        const float cost =
            plane_cost(&state, constants, memory, album_centre(&view), z, plane, &best_partners);
        const float total =
            cost + constants->knob[4] * roughness(&state, vec_dot(plane, state.patch.rays[0]));
        state.totals[1] = trial == TRY_NEARER ? total : state.totals[1];
        state.totals[2] = trial == TRY_FARTHER ? total : state.totals[2];
        if (total < state.total) {
            state.plane = plane;
            state.cost = cost;
            state.total = total;
            state.suited = best_partners;
            changed = trial != TRY_CURRENT;
        }
    }
    memory->surfels[index] = surfel_of(state.plane, state.cost);
}

#endif
