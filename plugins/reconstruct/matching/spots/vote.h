/* The views vote on each other's spots. A spot weighs its own plane against those that its partners
 * have there: a partner is for a point on its own surface, and against one that it sees through. */
#pragma once

#include "seeds.h"

enum { CANDIDATES = 3 };
/* The support that gives a trust of one half, and the weight of an objection beside it. */
#define HALF_SUPPORT 2.0F
#define OBJECTION_WEIGHT 1.5F

typedef struct tally {
    float support, objection;
    vlp_vec planes; /* times `support` */
    vlp_vec rival;  /* the plane of the most trusted partner that disagrees */
} tally;

VLP_FUNCTION tally count_votes(const matching_constants *constants, const matching_memory *memory,
                               vlp_vec centre, spot own, float own_trust, int z, vlp_vec plane,
                               float tolerance) {
    tally votes = {0, 0, {0, 0, 0}, {0, 0, 0}};
    const float inverse = vlp_vec_dot(plane, own.ray);
    float rival_trust = 0;
    for (int partner = 0; inverse > 0 && partner < memory->partners[z].count; partner++) {
        const device_view other = memory->views[memory->partners[z].view[partner]];
        const vlp_vec shift = view_offset(&other, centre);
        const vlp_vec offset = vlp_vec_advance(shift, own.ray, 1 / inverse);
        float at[2];
        if (!view_project(&other, offset, at))
            continue;
        const uint32_t index = view_index_at(&other, constants->spot_level, at[0], at[1]);
        const surfel theirs = memory->source[index];
        const uint32_t look = memory->spots[index].look;
        const float likeness = gap_likeness(colour_gap(own.look, look) / 2);
        if (!(theirs.weight > 0)) {
            votes.objection += look & SPOT_OPEN ? 0.5F * (1 - likeness) : 0;
            continue;
        }
        /* The fringe about an outline must not spread into the backdrop. */
        if (own.look & SPOT_OPEN && !(look & (SPOT_OPEN | SPOT_INNER)) && !(own_trust > 0))
            continue;
        const vlp_vec moved =
            vlp_vec_scale(surfel_plane(theirs), 1 / (1 - surfel_inverse(theirs, shift)));
        const float miss = vlp_abs(vlp_vec_dot(moved, own.ray) - inverse) / tolerance;
        const float trust = theirs.weight * (0.1F + 0.9F * likeness);
        if (miss < 2) {
            const float share = trust * (1 - miss * miss / 4);
            votes.support += share;
            votes.planes = vlp_vec_advance(votes.planes, moved, share);
            continue;
        }
        if (surfel_inverse(theirs, offset) < 1)
            votes.objection += theirs.weight;
        if (trust > rival_trust && vlp_vec_dot(moved, own.ray) > 0) {
            rival_trust = trust;
            votes.rival = moved;
        }
    }
    return votes;
}

VLP_FUNCTION void matching_vote(const matching_constants *constants, const matching_memory *memory,
                                int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, constants->spot_level, x, y))
        return;
    const uint32_t index = view_index(&view, constants->spot_level, x, y);
    const spot own = memory->spots[index];
    const surfel piece = memory->source[index];
    const float tolerance = spot_tolerance(constants, memory, &view, z);
    const bool black = own.look & SPOT_OPEN && colour_gap(own.look, 0) <= BLACK_GAP;
    vlp_vec plane = surfel_plane(piece);
    surfel best = surfel_of(plane, 0);
    for (int trial = 0; trial < CANDIDATES && vlp_vec_dot(plane, own.ray) > 0; trial++) {
        const tally votes = count_votes(constants, memory, view_centre(&view), own, piece.weight, z,
                                        plane, tolerance);
        const float mine = trial == 0 ? 2 * piece.weight : 0, all = mine + votes.support;
        const float trust = all / (all + HALF_SUPPORT + OBJECTION_WEIGHT * votes.objection);
        if (trust > best.weight && (piece.weight > 0 || (votes.support > 1 && !black)))
            best = surfel_of(vlp_vec_scale(vlp_vec_advance(votes.planes, plane, mine), 1 / all),
                             trust);
        plane = votes.rival;
        /* Partners also see what lies hidden behind the spot, which is no reason to go there. */
        if (vlp_vec_dot(plane, own.ray) < surfel_inverse(best, own.ray) && best.weight > 0 &&
            votes.objection < all)
            break;
    }
    memory->surfels[index] = best;
}
