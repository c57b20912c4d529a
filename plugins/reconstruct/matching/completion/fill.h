/* Gives the spots' planes to the pixels that have none of their own, or a doubtful one. */
#pragma once

#include "spots.h"

#define LEAST_TRUST 0.2F
#define CONFIRMED_TRUST 0.45F

/* Of the nine spots about a pixel, the one of its own colour and the most trust. Those on the same
 * surface are blended in. */
VLP_FUNCTION surfel spot_for(const matching_constants *constants, const matching_memory *memory,
                             const device_view *view, const float at[2], uint32_t colour,
                             vlp_vec ray, float tolerance) {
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

VLP_FUNCTION void matching_fill(const matching_constants *constants, const matching_memory *memory,
                                int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, level, x, y);
    const float scale = (float)(1 << level);
    const float at[2] = {((float)x + 0.5F) * scale, ((float)y + 0.5F) * scale};
    const uint32_t colour = memory->pixels[view_index_at(&view, 0, at[0], at[1])];
    if (piece->weight > 1.5F || !pixel_is_opaque(colour))
        return;
    const vlp_vec ray = view_direction(&view, level, x, y);
    const float tolerance = spot_tolerance(constants, memory, &view, z);
    const surfel prior = spot_for(constants, memory, &view, at, colour, ray, tolerance);
    const float inverse = surfel_inverse(prior, ray);
    const bool in_backdrop =
        piece->weight < 0 &&
        !(memory->source[view_index_at(&view, constants->spot_level, at[0], at[1])].weight > 0 &&
          memory->spots[view_index_at(&view, constants->spot_level, at[0], at[1])].look &
              SPOT_OPEN);
    if (in_backdrop || !(inverse > 0) ||
        (piece->weight > 0 && vlp_abs(surfel_inverse(*piece, ray) - inverse) < 0.5F * tolerance))
        return;
    if (prior.weight > LEAST_TRUST)
        *piece = surfel_of(surfel_plane(prior),
                           prior.weight > CONFIRMED_TRUST ? INFERRED_WEIGHT : GUESSED_WEIGHT);
}
