/* How badly each label suits a tile: by its anchor, or else by what the witnesses see there. */
#pragma once

#include "shared.h"

/* Colours this far apart do not match at all, and cost 1. */
#define WORST_DISTANCE 30.0F
/* What a witness charges for a point before a surface that it matched, behind one, and off one that
 * it guessed. It counts half where it cannot see the point. Backdrops and the
 * background are often behind a matched surface, and pay nothing for that. */
#define SEEN_THROUGH 2.0F
#define HIDDEN 0.8F
#define OFF_A_GUESS 0.2F
/* The cost of a point that no witness sees, in a patterned tile and in a plain backdrop. The latter
 * matches itself anywhere, so no witness makes it cheaper than this. */
#define UNSEEN_PATTERN 0.5F
#define UNSEEN_BACKDROP 0.4F
/* Other things being equal, a support is best, the background next, and the farther the better. A
 * backdrop pays thrice for a surface. */
#define UNSUPPORTED_PRICE 0.1F
#define PLANE_PRICE 0.028F
#define DEPTH_PRICE 0.04F
#define NEARNESS_PRICE 0.3F
#define MISSED_ANCHOR 2.5F
/* The share of its range by which a plane may miss an anchor. */
#define PLANE_TOLERANCE 0.02F

typedef struct testimony {
    float cost, weight;
} testimony;

/* Adds a witness's view of the point at an inverse range. `towards` is the offset of that point
 * times `inverse`, and so stays finite for the background. `backdrop` is the share of the tile that
 * is one. */
VLP_FUNCTION void testify(testimony *total, const guess_constants *constants,
                          const guess_memory *memory, const device_view *witness, uint32_t colour,
                          float backdrop, vlp_vec towards, float inverse, float tolerance) {
    float at[2];
    if (!view_project(witness, towards, at))
        return;
    const uint32_t tile = view_index_at(witness, constants->level, at[0], at[1]);
    const uint32_t seen = blurred_at(constants, memory, witness, at[0], at[1]);
    if (!pixel_is_opaque(seen))
        return;
    float cost = vlp_clampf(colour_distance(colour, seen) / WORST_DISTANCE,
                            backdrop * UNSEEN_BACKDROP, 1),
          weight = 1;
    const surfel anchor = memory->anchors[tile];
    if (anchor.weight > 0) {
        const float behind = surfel_inverse(anchor, towards) - inverse;
        cost = behind < -tolerance ? SEEN_THROUGH : behind > tolerance ? HIDDEN : cost;
        weight = !(behind > tolerance) ? 1 : inverse > 0 ? 0.5F * (1 - backdrop) : 0;
    } else if (memory->earlier) {
        const float behind = surfel_inverse(memory->earlier[tile], towards) - inverse;
        cost += vlp_abs(behind) > tolerance ? OFF_A_GUESS : 0;
        weight = behind > tolerance ? 0.5F : 1;
    }
    total->cost += weight * cost;
    total->weight += weight;
}

VLP_FUNCTION uint8_t cost_byte(float cost) {
    return (uint8_t)vlp_minf(COST_UNIT * cost + 0.5F, IMPOSSIBLE - 1);
}

VLP_FUNCTION float label_price(const guess_memory *memory, int label, float nearness,
                               float backdrop) {
    const bool is_plane = label >= DEPTH_LABELS;
    const float surface = is_plane ? PLANE_PRICE : label ? DEPTH_PRICE : 0;
    return (is_plane ? 1 - memory->planes[label - DEPTH_LABELS].support : 1) *
           (UNSUPPORTED_PRICE + (1 + 2 * backdrop) * surface + NEARNESS_PRICE * nearness);
}

/* A plane that passes through an anchor suits it a little better than the nearest depth. */
VLP_FUNCTION float anchor_cost(int label, float inverse, float matched, float step) {
    if (label >= DEPTH_LABELS)
        return vlp_clampf(vlp_abs(inverse / matched - 1) / PLANE_TOLERANCE - 0.5F, 0,
                          MISSED_ANCHOR);
    const float miss = vlp_abs(inverse - vlp_minf(matched, DEPTH_LABELS * step));
    return vlp_clampf(miss / step - 0.5F, 0.1F, MISSED_ANCHOR);
}

/* Over the tiles. The costs of an anchor are found only once. */
VLP_FUNCTION void guess_costs(const guess_constants *constants, const guess_memory *memory, int x,
                              int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->level, x, y))
        return;
    const uint32_t tile = view_index(&view, constants->level, x, y);
    const surfel anchor = memory->anchors[tile];
    const bool is_anchored = anchor.weight > 0;
    if (is_anchored && memory->earlier)
        return;
    const vlp_vec ray = view_direction(&view, constants->level, x, y);
    const float step = memory->plans[z].step, backdrop = -anchor.weight;
    const uint32_t colour = tile_colour(constants, memory, &view, x, y);
    const float unseen = UNSEEN_PATTERN + backdrop * (UNSEEN_BACKDROP - UNSEEN_PATTERN);
    float inverses[LABELS];
    testimony totals[LABELS];
    label_inverses(constants, memory, &view, step, ray, inverses);
    for (int label = 0; label < LABELS; label++) {
        totals[label].cost = unseen;
        totals[label].weight = 1;
    }
    const int count = !is_anchored && pixel_is_opaque(colour) ? memory->plans[z].count : 0;
    for (int number = 0; number < count; number++) {
        const device_view witness = memory->views[memory->plans[z].witnesses[number]];
        const vlp_vec shift = view_shift(&view, &witness);
        for (int label = 0; label < LABELS; label++)
            if (inverses[label] >= 0)
                testify(&totals[label], constants, memory, &witness, colour, backdrop,
                        vlp_vec_advance(ray, shift, inverses[label]), inverses[label],
                        step + PLANE_TOLERANCE * inverses[label]);
    }
    for (int label = 0; label < LABELS; label++) {
        /* Nearness counts where few witnesses see the point, since it would float before others. */
        const float inverse = inverses[label],
                    nearness = label ? inverse / (DEPTH_LABELS * step * totals[label].weight) : 0;
        const float cost = is_anchored
                               ? anchor_cost(label, inverse, surfel_inverse(anchor, ray), step)
                               : totals[label].cost / totals[label].weight +
                                     label_price(memory, label, nearness, backdrop);
        memory->costs[(size_t)tile * LABELS + (size_t)label] =
            inverse < 0 ? IMPOSSIBLE : cost_byte(cost);
    }
}
