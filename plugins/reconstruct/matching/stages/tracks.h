/* Measures how far from their predicted places a grid of windows appears in the partners. With true
 * poses they are all in place; alignment.c corrects the poses by what is left. */
#pragma once

#include "window.h"

enum { MOST_TRACK_STEPS = 3 };

#define TRACKED_COST 0.3F

/* The cost with the window moved by so many pixels of the level. */
VLP_FUNCTION float displaced_cost(const window *patch, const matching_memory *memory,
                                  const device_view *other, int level, float at[3][2], float across,
                                  float down) {
    float moved[3][2];
    for (int corner = 0; corner < 3; corner++) {
        moved[corner][0] = at[corner][0] + across * (float)(1 << level);
        moved[corner][1] = at[corner][1] + down * (float)(1 << level);
    }
    return window_cost(patch, other, memory->quads, level, moved);
}

/* Walks downhill, and leaves the 3×3 costs about the least, `step` apart. False if it finds none.
 */
VLP_FUNCTION bool descend(const window *patch, const matching_memory *memory,
                          const device_view *other, int level, float at[3][2], float step,
                          float place[2], float costs[9]) {
    for (int walked = 0; walked <= MOST_TRACK_STEPS; walked++) {
        for (int cell = 0; cell < 9; cell++) {
            const int across = cell % 3 - 1, down = cell / 3 - 1;
            costs[cell] =
                displaced_cost(patch, memory, other, level, at, place[0] + step * (float)across,
                               place[1] + step * (float)down);
        }
        int best = 4;
        /* Without the margin a window would slide along an edge. */
        float least = costs[4] - 0.005F;
        for (int cell = 0; cell < 9; cell++) {
            best = costs[cell] < least ? cell : best;
            least = vlp_minf(least, costs[cell]);
        }
        if (best == 4)
            return costs[4] < TRACKED_COST;
        const int across = best % 3 - 1, down = best / 3 - 1;
        place[0] += step * (float)across;
        place[1] += step * (float)down;
    }
    return false;
}

/* How a point's place in the picture changes as it moves, along a direction of the picture. */
VLP_FUNCTION vlp_vec picture_slope(const device_view *view, vlp_vec offset, const float at[2],
                                   const float along[2]) {
    const float nudge = vlp_vec_length(offset) / view->optics.fx;
    float slope[3];
    for (int axis = 0; axis < 3; axis++) {
        const vlp_vec move = vlp_vec_of((float)(axis == 0), (float)(axis == 1), (float)(axis == 2));
        float moved[2] = {at[0], at[1]};
        view_project(view, vlp_vec_advance(offset, move, nudge), moved);
        slope[axis] = ((moved[0] - at[0]) * along[0] + (moved[1] - at[1]) * along[1]) / nudge;
    }
    return vlp_vec_load(slope);
}

/* Fits a paraboloid to the costs. Each of its axes gives a sighting, so an edge gives only one. */
VLP_FUNCTION void sight(const window *patch, const matching_memory *memory,
                        const device_view *other, int level, const vlp_vec corners[3],
                        vlp_vec shift, VLP_GLOBAL sighting *sightings) {
    const float step = 0.7F, scale = (float)(1 << level);
    float at[3][2], place[2] = {0, 0}, costs[9];
    if (!window_project(other, corners, shift, at) ||
        !descend(patch, memory, other, level, at, step, place, costs))
        return;
    const float rise[2] = {(costs[5] - costs[3]) / 2, (costs[7] - costs[1]) / 2};
    const float xx = costs[3] + costs[5] - 2 * costs[4], yy = costs[1] + costs[7] - 2 * costs[4];
    const float xy = (costs[0] + costs[8] - costs[2] - costs[6]) / 4;
    const float angle = vlp_atan2(2 * xy, xx - yy) / 2, c = vlp_cos(angle), s = vlp_sin(angle);
    const float steepest = xx * c * c + 2 * xy * c * s + yy * s * s;
    for (int axis = 0; axis < 2; axis++) {
        const float along[2] = {axis ? -s : c, axis ? c : s};
        const float curvature = axis ? xx + yy - steepest : steepest;
        if (!(curvature > 0.01F && curvature > 0.15F * steepest))
            continue;
        const float rest = vlp_clampf((rise[0] * along[0] + rise[1] * along[1]) / curvature, -1, 1);
        const float moved = place[0] * along[0] + place[1] * along[1] - step * rest;
        const float deviation = vlp_sqrt(0.02F + 0.03F * (costs[4] + 0.03F) / curvature);
        sightings[axis].displacement = moved / deviation;
        sightings[axis].slope =
            vlp_vec_scale(picture_slope(other, vlp_vec_add(corners[0], shift), at[0], along),
                          1 / (deviation * scale));
    }
}

/* Over the grid. Each of its cells follows the pixel that matches best. */
VLP_FUNCTION void matching_track(const matching_constants *constants, const matching_memory *memory,
                                 int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level, side = 3 * TRACK_SIDE;
    VLP_GLOBAL track *result = memory->tracks + ((size_t)z * TRACK_SIDE + y) * TRACK_SIDE + x;
    surfel best = surfel_of(vlp_vec_of(0, 0, 0), 0.6F);
    int column = -1, row = 0;
    for (int other = 0; other < 9; other++) {
        const int across =
            (view.optics.width >> level) * (2 * (3 * x + other % 3) + 1) / (2 * side);
        const int down = (view.optics.height >> level) * (2 * (3 * y + other / 3) + 1) / (2 * side);
        const surfel piece = memory->surfels[view_index(&view, level, across, down)];
        if (piece.cost < best.cost) {
            best = piece;
            column = across;
            row = down;
        }
    }
    window patch;
    if (column < 0 ||
        !window_open(&patch, constants, memory->quads, memory->colours, &view, level, column, row,
                     GREY_TOLERANCE) ||
        !(surfel_inverse(best, patch.rays[0]) > 0))
        return;
    vlp_vec corners[3];
    window_corners(&patch, surfel_plane(best), corners);
    result->offset = corners[0];
    for (int partner = 0; partner < vlp_min(memory->partners[z].count, TRACKED_PARTNERS);
         partner++) {
        const device_view other = memory->views[memory->partners[z].view[partner]];
        sight(&patch, memory, &other, level, corners, view_shift(&view, &other),
              result->sightings[partner]);
    }
}

/* Turns planes from the aligned cameras' frames into those of the given ones. */
VLP_FUNCTION void matching_turn_back(const matching_constants *constants,
                                     const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z], given = memory->given_views[z];
    if (!view_holds(&view, constants->level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, constants->level, x, y);
    vlp_vec plane = {0, 0, 0};
    for (int row = 0; row < 9; row += 3)
        plane = vlp_vec_advance(
            plane, vlp_vec_load(given.optics.rotation + row),
            vlp_vec_dot(vlp_vec_load(view.optics.rotation + row), surfel_plane(*piece)));
    *piece = surfel_of(plane, piece->weight);
}
