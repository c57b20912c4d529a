/* Keeps what a depth sensor measured and fusion averaged away, such as a pole thinner than a cell.
 * As in an occupancy grid (Hornung et al. 2013), a view that has points in a cell counts for it,
 * and only one that sees past all of it counts against. */
#pragma once

#include "exposure.h"
#include "refine.h"

#define OBSTACLE_FILL 0.6F
/* A cell with this fill already stands for the measured points near it. */
#define SOLID_FILL 0.3F
/* What a view that sees past a cell counts against one that has points in it. */
#define MISS_WEIGHT 0.5F
/* Fewer points than this in one view are taken for the sensor's speckle. */
enum { LEAST_POINTS = 3 };

/* The leaf at a point, or -1. */
VLP_FUNCTION int32_t cell_at(const fusion_constants *constants, const fusion_memory *memory,
                             vlp_vec point) {
    for (int number = 0; number < constants->grid_count; number++) {
        const vlp_grid grid = memory->grids[number];
        int at[3];
        const int32_t tree = tree_at(&grid, point, at);
        if (tree >= 0)
            return (int32_t)vlp_tree_leaf(memory->trees[tree], at[0], at[1], at[2]).cell;
    }
    return -1;
}

/* The inverse of a pixel's measured depth, or 0. */
VLP_FUNCTION float measured_inverse(const fusion_constants *constants, const fusion_memory *memory,
                                    const device_view *view, int x, int y) {
    const surfel piece = surfel_at(constants, memory, view, (float)x, (float)y);
    const vlp_vec ray = view_direction(view, 0, x, y);
    return surfel_is_measured(piece)
               ? surfel_inverse(piece, ray) / vlp_vec_dot(ray, view_axis(view))
               : 0;
}

/* Whether a pixel lies before those on both sides of it, by more than the noise. */
VLP_FUNCTION bool protrudes(const fusion_constants *constants, const fusion_memory *memory,
                            const device_view *view, int x, int y) {
    const float limit = measured_inverse(constants, memory, view, x, y) * (1 - SENSOR_NOISE);
    const int radius = (int)vlp_clampf(1.5F * SENSOR_NOISE * view->optics.fx, 1, 4096);
    for (int line = 0; line < 4; line++) {
        const int across = line ? radius : 0, down = line ? (line - 2) * radius : radius;
        const float first = measured_inverse(constants, memory, view, x + across, y + down),
                    second = measured_inverse(constants, memory, view, x - across, y - down);
        if ((first > 0) == (second > 0) && vlp_maxf(first, second) < limit)
            return true;
    }
    return false;
}

VLP_FUNCTION bool is_solid_at(const fusion_constants *constants, const fusion_memory *memory,
                              vlp_vec point) {
    const int32_t cell = cell_at(constants, memory, point);
    return cell >= 0 && memory->values[cell].fill >= SOLID_FILL;
}

/* Looks in 26 directions, at half that distance and at all of it. */
VLP_FUNCTION bool has_solid_within(const fusion_constants *constants, const fusion_memory *memory,
                                   vlp_vec point, float distance) {
    for (int probe = 0; probe < 2 * 27; probe++) {
        const int across = probe % 3 - 1, down = probe / 3 % 3 - 1, along = probe / 9 % 3 - 1;
        const vlp_vec way = vlp_vec_of((float)across, (float)down, (float)along);
        if ((across || down || along) &&
            is_solid_at(
                constants, memory,
                vlp_vec_advance(point, vlp_vec_unit(way), probe < 27 ? distance / 2 : distance)))
            return true;
    }
    return false;
}

/* Over the pixels. Marks the cells of measured points that have no solid cell near them. A wide
 * surface may lie twice as far off, since frames disagree on it and no obstacle is lost there. */
VLP_FUNCTION void fusion_mark_obstacles(const fusion_constants *constants,
                                        const fusion_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const surfel piece = surfel_at(constants, memory, &view, (float)x, (float)y);
    if (!surfel_is_measured(piece))
        return;
    const vlp_vec ray = view_direction(&view, 0, x, y);
    const float range = surfel_range(piece, ray);
    const vlp_vec point = vlp_vec_advance(view_centre(&view), ray, range);
    const int32_t own =
        vlp_bounds_hold(constants->region, point) ? cell_at(constants, memory, point) : -1;
    if (own < 0 || memory->values[own].fill >= SOLID_FILL)
        return;
    const float noise = SENSOR_NOISE * range, edge = wanted_edge(constants, &view, piece, range);
    for (int step = 1; step <= 3; step++)
        if (is_solid_at(
                constants, memory,
                vlp_vec_advance(point, vlp_vec_unit(surfel_plane(piece)), (float)step * edge / 3)))
            return;
    if (has_solid_within(constants, memory, point, noise) ||
        (!protrudes(constants, memory, &view, x, y) &&
         has_solid_within(constants, memory, point, 2 * noise)))
        return;
    vlp_atomic_or(memory->marks + own / 32, 1U << own % 32);
}

typedef struct nearby_points {
    int at, before, beyond; /* the measured points about a cell's line of sight */
    vlp_vec colour;         /* summed over those at it */
} nearby_points;

VLP_FUNCTION nearby_points count_points(const fusion_constants *constants,
                                        const fusion_memory *memory, const device_view *view,
                                        const float pixel[2], float range, float edge) {
    const float spanned = edge * view->optics.fx / range;
    const int radius =
        (int)vlp_clampf(vlp_maxf(spanned, SENSOR_NOISE / 2 * view->optics.fx), 1, 4096);
    const float depth = vlp_maxf(edge, SENSOR_NOISE * range);
    const int left = vlp_max((int)pixel[0] - radius, 0), top = vlp_max((int)pixel[1] - radius, 0);
    const int right = vlp_min((int)pixel[0] + radius, view->optics.width - 1);
    const int bottom = vlp_min((int)pixel[1] + radius, view->optics.height - 1);
    nearby_points seen = {0, 0, 0, {0, 0, 0}};
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            const surfel piece = surfel_at(constants, memory, view, (float)x, (float)y);
            if (!surfel_is_measured(piece))
                continue;
            const float past = surfel_range(piece, view_direction(view, 0, x, y)) - range;
            if (past > depth) {
                seen.beyond++;
            } else if (past < -depth) {
                seen.before++;
            } else {
                seen.at++;
                seen.colour =
                    vlp_vec_add(seen.colour, photographed_at(memory, view, (float)x, (float)y));
            }
        }
    return seen;
}

/* Where the cell's centre falls, or else one of its corners. */
VLP_FUNCTION bool project_cell(const device_view *view, cell_place place, float pixel[2]) {
    bool inside = view_project(view, view_offset(view, place.centre), pixel);
    for (int corner = 0; !inside && corner < 8; corner++)
        inside = view_project(view, view_offset(view, corner_of(place, corner)), pixel);
    return inside;
}

/* Over the cells. Fills the marked ones that more views hit than see past. Close views count
 * most, since a distant one can miss a thin thing. */
VLP_FUNCTION void fusion_fill_obstacles(const fusion_constants *constants,
                                        const fusion_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    if (!(memory->marks[x / 32] >> x % 32 & 1))
        return;
    const cell_place place = memory->places[x];
    float hits = 0, misses = 0, views = 0;
    vlp_vec colour = {0, 0, 0};
    for (int number = 0; number < constants->view_count; number++) {
        const device_view view = memory->views[number];
        const vlp_vec offset = view_offset(&view, place.centre);
        float pixel[2];
        if (!project_cell(&view, place, pixel))
            continue;
        const float range = vlp_maxf(vlp_vec_length(offset), place.edge);
        const float spanned = place.edge * view.optics.fx / range, weight = spanned * spanned;
        const nearby_points seen = count_points(constants, memory, &view, pixel, range, place.edge);
        if (seen.at >= LEAST_POINTS) {
            colour = vlp_vec_advance(colour, seen.colour, weight / (float)seen.at);
            hits += weight;
            views++;
        } else if (seen.at + seen.before == 0 && seen.beyond > 0) {
            misses += weight;
        }
    }
    if (!(hits > MISS_WEIGHT * misses))
        return;
    const cell_value cell = {vlp_vec_scale(colour, 1 / hits), OBSTACLE_FILL};
    const cell_history history = {OBSTACLE_FILL, views, 1, 0};
    memory->values[x] = cell;
    memory->histories[x] = history;
}
