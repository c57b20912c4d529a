/* Completion works on small pictures, whose pixels are spots. These kernels reduce what was
 * matched to spots. */
#pragma once

#include "../stages/backdrop.h"

/* Flags above a spot's colour. */
enum {
    SPOT_OPAQUE = 1 << 24,
    SPOT_OPEN = 1 << 25,   /* it looks like a backdrop */
    SPOT_PLAIN = 1 << 26,  /* there is no edge beside it */
    SPOT_INNER = 1 << 27,  /* it matched by a faint pattern, and not by some edge nearby */
    SPOT_MATCHED = 1 << 28 /* its windows matched */
};

/* The least colour_gap of an edge, and the most from black and from white. */
enum { EDGE_GAP = 24, BLACK_GAP = 16, WHITE_GAP = 8 };
enum { INNER_REACH = 6, SPOT_SAMPLES = 4 };

/* What matched only at the spots' own level keeps this share of its weight. */
#define COARSE_SHARE 0.2F

/* From 1 for like colours towards 0. */
VLP_FUNCTION float gap_likeness(int gap) {
    const float ratio = (float)gap / 20;
    return 1 / (1 + ratio * ratio);
}

/* How much the inverse range may differ on one surface of the spots. */
VLP_FUNCTION float spot_tolerance(const matching_constants *constants,
                                  const matching_memory *memory, const device_view *view, int z) {
    return 0.5F * inverse_per_pixel(view, constants->spot_level, memory->partners[z].baseline);
}

/* One of the evenly spread samples of a spot, in a level's array. */
VLP_FUNCTION uint32_t spot_sample(const matching_constants *constants, const device_view *view,
                                  int level, int x, int y, int sample) {
    const int across = sample % SPOT_SAMPLES, down = sample / SPOT_SAMPLES;
    const float side = (float)(1 << constants->spot_level);
    return view_index_at(view, level, side * ((float)x + ((float)across + 0.5F) / SPOT_SAMPLES),
                         side * ((float)y + ((float)down + 0.5F) / SPOT_SAMPLES));
}

VLP_FUNCTION void matching_tint_spots(const matching_constants *constants,
                                      const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->spot_level, x, y))
        return;
    uint32_t sums[3] = {0, 0, 0}, known = 0, open = 0;
    for (int sample = 0; sample < SPOT_SAMPLES * SPOT_SAMPLES; sample++) {
        const uint32_t pixel = memory->colours[spot_sample(constants, &view, 0, x, y, sample)];
        known += pixel_is_opaque(pixel);
        for (int channel = 0; channel < 3; channel++)
            sums[channel] += pixel >> 8 * channel & 255;
        open +=
            memory->source &&
            memory->source[spot_sample(constants, &view, constants->level, x, y, sample)].weight ==
                BACKDROP_WEIGHT;
    }
    const vlp_vec ray = view_direction(&view, constants->spot_level, x, y);
    float span[2];
    const bool opaque =
        known > 0 && vlp_bounds_clip(constants->region, view_centre(&view), ray, span);
    VLP_GLOBAL spot *result = memory->spots + view_index(&view, constants->spot_level, x, y);
    result->ray = ray;
    result->look = !opaque ? 0
                           : sums[0] / known | sums[1] / known << 8 | sums[2] / known << 16 |
                                 SPOT_OPAQUE | (2 * open > known ? SPOT_OPEN : 0);
}

/* Whether all the spots within `reach` are within `gap` of a colour. */
VLP_FUNCTION bool is_even_about(const matching_constants *constants, const matching_memory *memory,
                                const device_view *view, int x, int y, int reach, int gap) {
    const int level = constants->spot_level;
    const uint32_t own = memory->spots[view_index(view, level, x, y)].look;
    for (int down = y - reach; down <= y + reach; down++)
        for (int across = x - reach; across <= x + reach; across++) {
            if (!view_holds(view, level, across, down))
                continue;
            const uint32_t look = memory->spots[view_index(view, level, across, down)].look;
            if (!(look & SPOT_OPAQUE) || colour_gap(own, look) > gap)
                return false;
        }
    return true;
}

/* The mean of the surfels in a spot that lie on the surface of the heaviest. */
VLP_FUNCTION surfel gather_surfels(const matching_constants *constants,
                                   const VLP_GLOBAL surfel *surfels, const device_view *view, int x,
                                   int y, vlp_vec ray, float tolerance) {
    surfel heaviest = surfel_unknown();
    for (int sample = 0; sample < SPOT_SAMPLES * SPOT_SAMPLES; sample++) {
        const surfel piece = surfels[spot_sample(constants, view, constants->level, x, y, sample)];
        if (piece.weight > heaviest.weight)
            heaviest = piece;
    }
    vlp_vec sum = {0, 0, 0};
    float weight = 0;
    for (int sample = 0; heaviest.weight > 0 && sample < SPOT_SAMPLES * SPOT_SAMPLES; sample++) {
        const surfel piece = surfels[spot_sample(constants, view, constants->level, x, y, sample)];
        if (piece.weight > 0 &&
            vlp_abs(surfel_inverse(piece, ray) - surfel_inverse(heaviest, ray)) < tolerance) {
            sum = vlp_vec_advance(sum, surfel_plane(piece), piece.weight);
            weight += piece.weight;
        }
    }
    return weight > 0 && vlp_vec_dot(sum, ray) > 0
               ? surfel_of(vlp_vec_scale(sum, 1 / weight), weight / (SPOT_SAMPLES * SPOT_SAMPLES))
               : surfel_unknown();
}

/* `source` is NULL, or `confirmed` without its backdrop. `surfels` comes with what matched at the
 * spots' own level, which serves where the finer ones found little. */
VLP_FUNCTION void matching_seed_spots(const matching_constants *constants,
                                      const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->spot_level, x, y))
        return;
    const uint32_t index = view_index(&view, constants->spot_level, x, y);
    spot own = memory->spots[index];
    surfel piece = surfel_unknown();
    if (own.look & SPOT_OPAQUE) {
        own.look |= is_even_about(constants, memory, &view, x, y, 1, EDGE_GAP / 3) ? SPOT_PLAIN : 0;
        piece = memory->surfels[index];
    }
    if (own.look & SPOT_OPAQUE && memory->source) {
        piece = gather_surfels(constants, own.look & SPOT_OPEN ? memory->confirmed : memory->source,
                               &view, x, y, own.ray, spot_tolerance(constants, memory, &view, z));
        const surfel coarse = memory->surfels[index];
        if (COARSE_SHARE * coarse.weight > piece.weight)
            piece = surfel_of(surfel_plane(coarse), COARSE_SHARE * coarse.weight);
    }
    const bool even =
        piece.weight > 0 && is_even_about(constants, memory, &view, x, y, INNER_REACH, EDGE_GAP);
    const int side = 1 << constants->spot_level;
    if (even && shows_any_pattern(constants, memory, x * side + side / 2, y * side + side / 2, z,
                                  surfel_plane(piece)))
        own.look |= SPOT_INNER;
    else if (own.look & SPOT_OPEN || (even && piece.weight < 2))
        piece = surfel_unknown();
    piece.weight = piece.weight / (piece.weight + 2);
    own.look |= piece.weight > MATCHED_TRUST ? SPOT_MATCHED : 0;
    memory->surfels[index] = piece;
    memory->flagged[index] = own;
}
