/* Coarse depth for wide areas in which no single window matches, such as foliage. Their
 * correlations are weak, but over many windows they add up at the right depth. So planes are swept
 * through such tiles, and each tile takes the one that suits its surroundings best. */
#pragma once

#include "window.h"

/* Tiles lie TILE_STEP levels above the windows, and sum the scores of those within SUM_REACH. */
enum { SWEPT_PLANES = 128, TILE_STEP = 2, SWEPT_PARTNERS = 5, SUM_REACH = 5 };

/* Two depths are of one surface within this many pixels of parallax, at the windows' level. */
#define COARSE_TOLERANCE 5.0F
/* The best plane must score this multiple of what chance would. No plane that is over PEAK_REACH
 * from it may score this share of that. */
#define LEAST_PEAK 0.4F
#define MOST_RIVAL 0.8F
enum { PEAK_REACH = 8 };
/* So many of the 49 tiles about one must lie on its surface. */
enum { LEAST_NEIGHBOURS = 14 };

VLP_FUNCTION float coarse_tolerance(const matching_constants *constants,
                                    const matching_memory *memory, int z) {
    const device_view view = memory->views[z];
    return COARSE_TOLERANCE *
           inverse_per_pixel(&view, constants->window_level, memory->partners[z].baseline);
}

/* The planes are square to the optical axis. */
VLP_FUNCTION vlp_vec swept_plane(const device_view *view, const partner_list *partners,
                                 float number) {
    const float least = partners->least_found, span = partners->most_inverse - least;
    return vlp_vec_scale(view_axis(view), least + span * number / (SWEPT_PLANES - 1));
}

VLP_FUNCTION bool is_mostly_unknown(const matching_constants *constants,
                                    const matching_memory *memory, const device_view *view, int x,
                                    int y) {
    const int step = 1 << constants->window_level, side = 1 << TILE_STEP;
    int known = 0;
    for (int down = y * side; down < (y + 1) * side; down++)
        for (int across = x * side; across < (x + 1) * side; across++) {
            const uint32_t index =
                view_index_at(view, constants->level, (float)(across * step), (float)(down * step));
            known += memory->source[index].weight != 0;
        }
    return 4 * known <= side * side;
}

/* The correlation in one partner. It is negative if the partner sees through the plane, and 0 if
 * something hides the plane from it. */
VLP_FUNCTION float partner_score(const matching_constants *constants, const matching_memory *memory,
                                 const window *patch, const device_view *other,
                                 const vlp_vec corners[3], vlp_vec shift) {
    const float conflict = -0.15F;
    float at[3][2];
    if (!window_project(other, corners, shift, at))
        return 0;
    const surfel theirs =
        memory->source[view_index_at(other, constants->level, at[0][0], at[0][1])];
    const float behind = pixels_behind(other, constants->window_level, surfel_plane(theirs),
                                       vlp_vec_add(corners[0], shift), vlp_vec_length(shift));
    if (theirs.weight < 0)
        return conflict;
    if (theirs.weight > 0 && vlp_abs(behind) > 2)
        return behind > 0 ? 0 : conflict;
    return 1 - window_cost(patch, other, memory->quads, constants->window_level, at);
}

/* Over the tiles. The first score of one that takes no part is NaN. */
VLP_FUNCTION void matching_sweep(const matching_constants *constants, const matching_memory *memory,
                                 int x, int y, int z) {
    const device_view view = memory->views[z];
    const partner_list partners = memory->partners[z];
    const int level = constants->window_level;
    if (!view_holds(&view, level + TILE_STEP, x, y))
        return;
    VLP_GLOBAL float *scores =
        memory->scores + (size_t)view_index(&view, level + TILE_STEP, x, y) * SWEPT_PLANES;
    scores[0] = VLP_UNKNOWN;
    if (!partners.count || !is_mostly_unknown(constants, memory, &view, x, y))
        return;
    x = (x << TILE_STEP) + (1 << TILE_STEP) / 2;
    y = (y << TILE_STEP) + (1 << TILE_STEP) / 2;
    window patch;
    if (!window_open(&patch, constants, memory->quads, memory->colours, &view, level, x, y,
                     1000 * GREY_TOLERANCE))
        return;
    for (int plane = 0; plane < SWEPT_PLANES; plane++) {
        vlp_vec corners[3];
        window_corners(&patch, swept_plane(&view, &partners, (float)plane), corners);
        float score = 0, contributors = 1;
        for (int partner = 0; partner < vlp_min(partners.count, SWEPT_PARTNERS); partner++) {
            const device_view other = memory->views[memory->partners[z].view[partner]];
            const float theirs = partner_score(constants, memory, &patch, &other, corners,
                                               view_shift(&view, &other));
            score += theirs;
            contributors += theirs != 0 ? 1.0F : 0;
        }
        scores[plane] = score / vlp_sqrt(contributors);
    }
}

VLP_FUNCTION float blurred_sum(const float sums[SWEPT_PLANES], int plane) {
    return (3 * sums[plane] + 2 * (sums[plane - 1] + sums[plane + 1]) + sums[plane - 2] +
            sums[plane + 2]) /
           9;
}

/* Over the tiles. Gives each its inverse depth, or 0 if no plane stands out. */
VLP_FUNCTION void matching_choose_plane(const matching_constants *constants,
                                        const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->window_level + TILE_STEP, side = 2 * SUM_REACH + 1;
    if (!view_holds(&view, level, x, y))
        return;
    const uint32_t tile = view_index(&view, level, x, y);
    memory->coarse[tile] = 0;
    if (vlp_is_unknown(memory->scores[(size_t)tile * SWEPT_PLANES]))
        return;
    float sums[SWEPT_PLANES] = {0}, weights = 0;
    for (int other = 0; other < side * side; other++) {
        const int across = other % side - SUM_REACH, down = other / side - SUM_REACH;
        if (!view_holds(&view, level, x + across, y + down))
            continue;
        const VLP_GLOBAL float *scores =
            memory->scores + (size_t)view_index(&view, level, x + across, y + down) * SWEPT_PLANES;
        if (vlp_is_unknown(scores[0]))
            continue;
        const float weight = vlp_exp((float)(across * across + down * down) * -0.08F);
        weights += weight;
        for (int plane = 0; plane < SWEPT_PLANES; plane++)
            sums[plane] += weight * scores[plane];
    }
    int best = 2;
    for (int plane = 3; plane < SWEPT_PLANES - 2; plane++)
        best = blurred_sum(sums, plane) > blurred_sum(sums, best) ? plane : best;
    float rival = 0;
    for (int plane = 2; plane < SWEPT_PLANES - 2; plane++)
        if (plane < best - PEAK_REACH || plane > best + PEAK_REACH)
            rival = vlp_maxf(rival, blurred_sum(sums, plane));
    /* Chance lifts a sum by the root of its count, and few tiles say little whatever they score. */
    const float chance = vlp_sqrt(weights + 10), peak = blurred_sum(sums, best);
    const partner_list partners = memory->partners[z];
    if (peak > LEAST_PEAK * chance && rival < MOST_RIVAL * peak)
        memory->coarse[tile] = vlp_vec_length(swept_plane(&view, &partners, (float)best));
}

VLP_FUNCTION bool partner_agrees(const matching_constants *constants, const matching_memory *memory,
                                 const device_view *view, int z, vlp_vec point) {
    for (int partner = 0; partner < vlp_min(memory->partners[z].count, SWEPT_PARTNERS); partner++) {
        const device_view other = memory->views[memory->partners[z].view[partner]];
        const vlp_vec shift = view_shift(view, &other);
        const vlp_vec offset = vlp_vec_add(point, shift);
        float at[2];
        if (!view_project(&other, offset, at))
            continue;
        const int level = constants->window_level;
        const float inverse =
            memory->scores[view_index_at(&other, level + TILE_STEP, at[0], at[1])];
        const vlp_vec plane = vlp_vec_scale(view_axis(&other), inverse);
        if (inverse > 0 && vlp_abs(pixels_behind(&other, level, plane, offset,
                                                 vlp_vec_length(shift))) < COARSE_TOLERANCE)
            return true;
    }
    return false;
}

/* Over the tiles, whose inverse depths are now in `scores`. Keeps those that lie within a wide
 * surface, which a partner found too. */
VLP_FUNCTION void matching_check_coarse(const matching_constants *constants,
                                        const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->window_level + TILE_STEP;
    if (!view_holds(&view, level, x, y))
        return;
    const uint32_t tile = view_index(&view, level, x, y);
    const float inverse = memory->scores[tile], tolerance = coarse_tolerance(constants, memory, z);
    int neighbours = 0;
    for (int other = 0; inverse > 0 && other < 49; other++) {
        const int across = x + other % 7 - 3, down = y + other / 7 - 3;
        neighbours +=
            view_holds(&view, level, across, down) &&
            vlp_abs(memory->scores[view_index(&view, level, across, down)] - inverse) < tolerance;
    }
    const vlp_vec ray = view_direction(&view, level, x, y);
    const float range = 1 / (inverse * vlp_vec_dot(ray, view_axis(&view)));
    const bool kept = neighbours >= LEAST_NEIGHBOURS && range > 0 &&
                      partner_agrees(constants, memory, &view, z, vlp_vec_scale(ray, range));
    memory->coarse[tile] = kept ? inverse : 0;
}

/* The plane at a point of the picture, blended from the tiles about it that lie on its own tile's
 * surface. It is 0 if they are too few. */
VLP_FUNCTION vlp_vec coarse_plane(const matching_constants *constants,
                                  const matching_memory *memory, const device_view *view,
                                  float tolerance, const float at[2]) {
    const int level = constants->window_level + TILE_STEP;
    const float side = (float)(1 << level);
    float sums[2] = {0, 0}, own = 0, nearest = 0;
    for (int pass = 0; pass < 2; pass++)
        for (int corner = 0; corner < 4; corner++) {
            const float x = side * (vlp_floor(at[0] / side - 0.5F) + 0.5F + (float)(corner & 1));
            const float y = side * (vlp_floor(at[1] / side - 0.5F) + 0.5F + (float)(corner >> 1));
            const float share = (1 - vlp_abs(at[0] - x) / side) * (1 - vlp_abs(at[1] - y) / side);
            const float inverse = memory->coarse[view_index_at(view, level, x, y)];
            if (pass == 0 && inverse > 0 && share > nearest) {
                nearest = share;
                own = inverse;
            } else if (pass == 1 && inverse > 0 && vlp_abs(inverse - own) < tolerance) {
                sums[0] += share;
                sums[1] += share * inverse;
            }
        }
    return vlp_vec_scale(view_axis(view), sums[0] > 0.05F ? sums[1] / sums[0] : 0);
}

/* Gives coarse depth to the pixels that have no depth, or a guessed one that it contradicts. */
VLP_FUNCTION void matching_fill_coarse(const matching_constants *constants,
                                       const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, level, x, y);
    if (piece->weight != 0 && piece->weight != GUESSED_WEIGHT)
        return;
    const float scale = (float)(1 << level);
    const float at[2] = {((float)x + 0.5F) * scale, ((float)y + 0.5F) * scale};
    const float tolerance = coarse_tolerance(constants, memory, z);
    const vlp_vec plane = coarse_plane(constants, memory, &view, tolerance, at);
    const vlp_vec ray = view_direction(&view, level, x, y);
    const float inverse = vlp_vec_dot(plane, ray);
    const bool guessed_alike =
        piece->weight > 0 && vlp_abs(surfel_inverse(*piece, ray) - inverse) < tolerance / 2;
    if (inverse > 0 && !guessed_alike)
        *piece = surfel_of(plane, COARSE_WEIGHT);
}
