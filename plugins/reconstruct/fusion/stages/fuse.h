/* Each leaf asks every view where the surface lies. Views that see a surface near it average their
 * signed distances (Curless and Levoy 1996), and those that see past it vote for free space.
 * Guessed surfaces, and all beyond the region, have a vote of their own. */
#pragma once

#include "exposure.h"
#include "extension.h"

/* A surfel counts for the cells within this many of it, to either side. */
#define BAND_CELLS 3.0F
/* The weight of a vote for free space, against one for a surface. */
#define VETO 0.7F
/* Completed depth misses what stands before its plane, so its veto has only this share. */
#define COMPLETED_VETO 0.2F
/* Of a cube, in edges, over all directions. */
#define MEAN_CELL_WIDTH 1.5F

typedef struct votes {
    float near, free; /* the weights of views that see a surface near the cell, and past it */
    float open;       /* views that see a backdrop past it */
    float cut_out;    /* views whose outline leaves it out, though they do not show it to be free */
    float hidden;     /* views that a surface hides it from */
    float behind;     /* those of them in which that surface was matched */
    float cleared;    /* the weights of the matched surfels that lie past it */
    float passed;     /* and of the completed ones */
    float views;      /* `near`, without favouring close views */
    float distance;   /* times `near`; positive in front of the surface */
    float facing;     /* times `near`; the cosine at which the views meet the surface */
    vlp_vec colour;   /* times `near` */
} votes;

/* The same for a surface that is only guessed. */
typedef struct guess_votes {
    float near, free, distance;
    float doubt; /* the part of `free` that comes from other guesses */
    vlp_vec colour;
} guess_votes;

/* The weights of a vote against a guess: by another guess, by the background, and by a match. */
#define GUESSED_VETO 0.5F
#define BACKGROUND_VETO 0.35F
#define MATCHED_VETO 1.5F
/* Below this agreement a matched surface gives a cell no fill. */
#define LEAST_AGREEMENT 0.375F

/* How far a surfel may be off. A sensor with large pixels is not noisier for that, and a band that
 * grew with them would extend each outline far into the space behind it. */
VLP_FUNCTION float depth_noise(const fusion_constants *constants, const device_view *view,
                               surfel piece, float range) {
    const float noise = constants->noise_pixels * range / view->optics.fx;
    return surfel_is_measured(piece) ? vlp_minf(noise, SENSOR_NOISE * range) : noise;
}

VLP_FUNCTION void add_veto(guess_votes *tally, float veto) {
    tally->free += veto;
    tally->doubt += veto == GUESSED_VETO ? veto : 0;
}

/* `guess` is the surface at the pixel where the cell falls, and `veto` its weight against the cell.
 */
VLP_FUNCTION void add_guess(guess_votes *tally, const fusion_constants *constants,
                            const fusion_memory *memory, const device_view *view,
                            const float pixel[2], cell_place place, surfel guess, float veto) {
    if (!is_opaque_at(memory, view, pixel[0], pixel[1]))
        return;
    if (!has_plane(constants, guess)) {
        tally->free += BACKGROUND_VETO;
        return;
    }
    const vlp_vec offset = view_offset(view, place.centre);
    const float range = vlp_vec_length(offset), reached = surfel_inverse(guess, offset);
    const float nearness = vlp_vec_length(surfel_plane(guess));
    const float distance = (1 - reached) / nearness, facing = reached / (range * nearness);
    const float wanted = guessed_edge(constants, view, place.centre, range);
    const float along =
        distance / (vlp_maxf(place.edge, wanted) * vlp_clampf(8 * facing, 1.5F, BAND_CELLS));
    if (along > 1 || (distance > place.edge / 2 && place.edge > 4 * wanted)) {
        add_veto(tally, veto);
    } else if (along > -1 && place.edge <= 4 * wanted) {
        const float share = vlp_minf(2 + 2 * along, 1);
        tally->near += share;
        tally->distance += share * distance;
        tally->colour = vlp_vec_advance(tally->colour,
                                        photographed_at(memory, view, pixel[0], pixel[1]), share);
    }
}

VLP_FUNCTION void add_free_vote(votes *tally, bool is_matched, float views, float weight) {
    tally->free += is_matched ? weight : COMPLETED_VETO * weight;
    tally->cleared += is_matched ? views : 0;
    tally->passed += is_matched ? 0 : views;
}

VLP_FUNCTION void add_vote(votes *tally, guess_votes *guessed, const fusion_constants *constants,
                           const fusion_memory *memory, int number, cell_place place,
                           bool is_inside) {
    const device_view own = memory->views[number], *view = &own;
    const vlp_vec offset = view_offset(view, place.centre);
    float pixel[2];
    if (!view_project(view, offset, pixel))
        return;
    const surfel piece = surfel_at(constants, memory, view, pixel[0], pixel[1]);
    if (!(piece.weight > 0)) {
        tally->open += piece.weight == BACKDROP_WEIGHT ? 1.0F : 0;
        tally->cut_out += piece.weight == CUT_OUT_WEIGHT ? 1.0F : 0;
        guessed->free += piece.weight == CUT_OUT_WEIGHT ? MATCHED_VETO : 0;
        if (constants->has_guesses)
            add_guess(guessed, constants, memory, view, pixel, place, piece, GUESSED_VETO);
        return;
    }
    const float veto = piece.weight > GUESSED_WEIGHT ? MATCHED_VETO : GUESSED_VETO;
    if (!is_inside) {
        add_guess(guessed, constants, memory, view, pixel, place, piece, veto);
        return;
    }
    const float range = vlp_vec_length(offset), reached = surfel_inverse(piece, offset);
    const float nearness = vlp_vec_length(surfel_plane(piece));
    const float distance = (1 - reached) / nearness, facing = reached / (range * nearness);
    const float wanted = wanted_edge(constants, view, piece, range);
    const float band = vlp_maxf(BAND_CELLS * vlp_maxf(place.edge, wanted),
                                depth_noise(constants, view, piece, range));
    /* At a grazing angle a plane is trusted only a short way along the ray. */
    const float along = distance / (band * vlp_minf(2.5F * vlp_maxf(facing, 0.01F), 1));
    const float detail = constants->cell_size / wanted;
    const float weight = vlp_minf(piece.weight, 4) * detail * detail;
    const bool is_matched = piece.weight > INFERRED_WEIGHT;
    if (along > 1 || (along > 0 && distance > place.edge / 2 && place.edge > 2.2F * wanted)) {
        add_free_vote(tally, is_matched, piece.weight, weight);
        add_veto(guessed, veto);
    } else if (along > -1 && place.edge <= 2.2F * wanted) {
        if (!is_opaque_at(memory, view, pixel[0], pixel[1]))
            return;
        const float share = facing * vlp_minf(2 + 2 * along, 1);
        tally->near += weight * share;
        tally->facing += weight * share * facing;
        tally->views += vlp_minf(piece.weight, 4) * share;
        tally->distance += weight * share * distance;
        tally->colour = vlp_vec_advance(
            tally->colour, photographed_at(memory, view, pixel[0], pixel[1]), weight * share);
    } else {
        tally->hidden++;
        tally->behind += is_matched ? 1.0F : 0;
    }
}

VLP_FUNCTION cell_value guessed_cell(const fusion_constants *constants, guess_votes tally,
                                     cell_place place) {
    cell_value cell = {{0, 0, 0}, INACTIVE};
    if (tally.near > tally.free && tally.distance < tally.near * place.edge) {
        cell.colour = vlp_vec_scale(tally.colour, 1 / tally.near);
        cell.fill =
            vlp_clampf(0.5F - tally.distance / (tally.near * place.edge), 0, constants->most_fill);
    }
    return cell;
}

/* `depth` is 0.5 if the surface runs through the cell's centre, and grows by 1 for each edge by
 * which the cell lies behind it. A fill that no picture will correct is made to end the views' rays
 * on the surface: a slanting ray goes further through the cell for each step into that. */
VLP_FUNCTION float fused_fill(const fusion_constants *constants, float depth, float facing) {
    if (constants->fill_rate > 0)
        return vlp_clampf(depth, 0, constants->most_fill);
    const float share =
        vlp_clampf(0.5F + (depth - 0.5F) / MEAN_CELL_WIDTH, 0, constants->most_fill);
    return fill_of(facing * optical_depth(share));
}

/* Over the cells. */
VLP_FUNCTION void fusion_fuse(const fusion_constants *constants, const fusion_memory *memory, int x,
                              int y, int z) {
    (void)y, (void)z;
    const cell_place place = memory->places[x];
    votes tally = {.near = 0};
    guess_votes guessed = {0, 0, 0, 0, {0, 0, 0}};
    const bool is_inside = vlp_bounds_hold(constants->region, place.centre);
    const bool is_reached = place.edge > 0 && vlp_bounds_hold(constants->reach, place.centre);
    for (int number = 0; is_reached && number < constants->view_count; number++)
        add_vote(&tally, &guessed, constants, memory, number, place, is_inside);
    cell_value cell = {{0, 0, 0}, INACTIVE};
    /* Completed depth alone must not hollow out what other views matched. */
    const bool is_free = is_inside && (tally.cleared > 0 || tally.passed > tally.behind ||
                                       tally.open > 1 + tally.hidden / 8);
    cell_history history = {0, is_free ? 1.0F : 0, 0, 0};
    const float agreement = tally.near / (tally.near + VETO * tally.free + 1e-20F) * tally.views /
                            (tally.views + tally.open + tally.cut_out + 1e-20F);
    if (agreement > 0.25F) {
        const float depth = 0.5F - tally.distance / (tally.near * place.edge);
        history.fused_fill = fused_fill(constants, depth, tally.facing / tally.near) *
                             vlp_clampf(4 * (agreement - LEAST_AGREEMENT), 0, 1);
        history.support = tally.views;
        history.weight = 1;
        cell.colour = vlp_vec_scale(tally.colour, 1 / tally.near);
        cell.fill = depth > -1 ? history.fused_fill : INACTIVE;
    }
    /* Guesses take only the cells that matched surfaces leave. */
    cell_value guess = {{0, 0, 0}, INACTIVE};
    if (is_reached && (cell.fill < 0 || agreement < LEAST_AGREEMENT)) {
        guess = guessed_cell(constants, guessed, place);
        if (guess.fill < 0 && guessed.free - guessed.doubt < GUESSED_VETO)
            guess = extended_cell(constants, memory, place);
    }
    if (guess.fill >= 0) {
        cell = guess;
        history.fused_fill = guess.fill;
        history.support = history.support > 0 ? -2 : -1;
        history.weight = 1;
    }
    memory->values[x] = cell;
    memory->histories[x] = history;
}
