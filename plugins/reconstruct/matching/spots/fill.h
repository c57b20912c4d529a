/* Gives the spots' planes to the pixels that have none of their own, or a doubtful one. */
#pragma once

#include "../stages/check.h"
#include "seeds.h"

/* A spot serves from the first trust on, and counts as confirmed from the second. */
#define LEAST_TRUST 0.2F
#define CONFIRMED_TRUST 0.45F
/* A heavier surfel stays, whatever the spots say. */
#define SURE_WEIGHT 2.5F

/* Of the four spots about a pixel, the one of its own colour and the most trust. Those on the same
 * surface are blended in. Sets `opened` if one looked like a backdrop, but has a plane. */
VLP_FUNCTION surfel spot_for(const matching_constants *constants, const matching_memory *memory,
                             const device_view *view, const float at[2], uint32_t colour,
                             vlp_vec ray, float tolerance, bool *opened) {
    const float side = (float)(1 << constants->spot_level);
    const float place[2] = {at[0] / side - 0.5F, at[1] / side - 0.5F};
    surfel pieces[4], best = surfel_unknown();
    float shares[4], most = 0, all = 1e-9F, sum = 0, trust = 0;
    for (int corner = 0; corner < 4; corner++) {
        const float x = vlp_floor(place[0]) + (float)(corner & 1);
        const float y = vlp_floor(place[1]) + (float)(corner >> 1);
        const uint32_t index = view_index_at(view, constants->spot_level, x * side, y * side);
        pieces[corner] = memory->source[index];
        shares[corner] = (1.05F - vlp_abs(x - place[0])) * (1.05F - vlp_abs(y - place[1])) *
                         gap_likeness(2 * colour_gap(colour, memory->spots[index].look));
        all += shares[corner];
        *opened |= memory->spots[index].look & SPOT_OPEN && pieces[corner].weight > 0;
        if (shares[corner] * pieces[corner].weight > most) {
            most = shares[corner] * pieces[corner].weight;
            best = pieces[corner];
        }
    }
    vlp_vec plane = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++)
        if (pieces[corner].weight > 0 &&
            vlp_abs(surfel_inverse(pieces[corner], ray) - surfel_inverse(best, ray)) < tolerance) {
            plane = vlp_vec_advance(plane, surfel_plane(pieces[corner]), shares[corner]);
            sum += shares[corner];
            trust += shares[corner] * pieces[corner].weight;
        }
    return sum > 0 ? surfel_of(vlp_vec_scale(plane, 1 / sum), trust / all) : surfel_unknown();
}

/* Whether a pixel differs in colour from most spots about it, as a thin thing does. */
VLP_FUNCTION bool stands_out(const matching_constants *constants, const matching_memory *memory,
                             const device_view *view, const float at[2], uint32_t colour) {
    const float reach = (float)(3 << constants->spot_level);
    uint32_t unlike = 0;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const uint32_t index = view_index_at(view, constants->spot_level,
                                             at[0] + reach * (float)direction_across(direction),
                                             at[1] + reach * (float)direction_down(direction));
        unlike += colour_gap(colour, memory->spots[index].look) > EDGE_GAP;
    }
    return unlike >= 6;
}

VLP_FUNCTION void matching_fill(const matching_constants *constants, const matching_memory *memory,
                                int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, level, x, y);
    const float scale = (float)(1 << level);
    const float at[2] = {((float)x + 0.5F) * scale, ((float)y + 0.5F) * scale};
    const uint32_t colour = memory->colours[view_index_at(&view, 0, at[0], at[1])];
    if (piece->weight > SURE_WEIGHT || !pixel_is_opaque(colour))
        return;
    const vlp_vec ray = view_direction(&view, level, x, y);
    const float tolerance = spot_tolerance(constants, memory, &view, z);
    bool opened = false;
    const surfel prior = spot_for(constants, memory, &view, at, colour, ray, tolerance, &opened);
    const float inverse = surfel_inverse(prior, ray);
    if ((piece->weight < 0 && !opened) || !(inverse > 0))
        return;
    /* What matched well before the spots' plane stays: partners also vote for what it hides. */
    const float before = (surfel_inverse(*piece, ray) - inverse) / tolerance;
    if (piece->weight > 0 && (vlp_abs(before) < 0.5F || before > 2))
        return;
    if (prior.weight > LEAST_TRUST)
        *piece = surfel_of(surfel_plane(prior),
                           prior.weight > CONFIRMED_TRUST ? INFERRED_WEIGHT : GUESSED_WEIGHT);
}

/* Over the spots, which are here the pixels. One whose plane is not confirmed starts afresh from
 * the completed one, at a cost that leaves it to the windows to confirm that. */
VLP_FUNCTION void matching_restart(const matching_constants *constants,
                                   const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->level, x, y))
        return;
    const uint32_t index = view_index(&view, constants->level, x, y);
    const surfel prior = memory->source[index];
    const vlp_vec ray = memory->spots[index].ray;
    const float before =
        (surfel_inverse(memory->surfels[index], ray) - surfel_inverse(prior, ray)) /
        spot_tolerance(constants, memory, &view, z);
    const float at[2] = {(float)(x << constants->level), (float)(y << constants->level)};
    const bool thin = before > 3 && memory->surfels[index].cost < FAIR_COST &&
                      stands_out(constants, memory, &view, at, memory->spots[index].look);
    if (prior.weight > LEAST_TRUST / 2 && !(vlp_abs(before) < 1) && !thin)
        memory->surfels[index] = surfel_of(surfel_plane(prior), FAIR_COST);
}
