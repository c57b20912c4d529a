/* Extends floors and walls behind the things before them, and past the edges of the pictures. */
#pragma once

#include "refine.h"

/* The points along a side of the square that is split about a support point. */
enum { EXTENSION_SIDE = 32 };

/* Over (EXTENSION_SIDE, EXTENSION_SIDE, support point). */
VLP_FUNCTION void fusion_split_supports(const fusion_constants *constants,
                                        const fusion_memory *memory, int x, int y, int z) {
    const support_point point = memory->support_points[z];
    const scene_plane plane = memory->planes[point.plane];
    const float across = (float)(2 * x + 1) / EXTENSION_SIDE - 1,
                along = (float)(2 * y + 1) / EXTENSION_SIDE - 1,
                reach = SUPPORT_REACH * point.range;
    if (across * across + along * along < 1)
        split_about(constants, memory, constants->reach,
                    moved_within(plane, point.place, reach * across, reach * along), plane.normal,
                    SUPPORT_EDGE * point.range);
}

/* The cell that the supports make of one that no view saw. Its colour is a mean of the points', in
 * which the nearest count most. */
VLP_FUNCTION cell_value extended_cell(const fusion_constants *constants,
                                      const fusion_memory *memory, cell_place place) {
    cell_value cell = {{0, 0, 0}, INACTIVE};
    for (int number = 0; cell.fill < 0 && number < constants->plane_count; number++) {
        const scene_plane plane = memory->planes[number];
        const float depth = 0.5F + height_over(plane, place.centre) / place.edge;
        if (!(plane.support > LEAST_SUPPORT) || !(depth > 0.1F && depth < 2))
            continue;
        vlp_vec sum = {0, 0, 0};
        float total = 0;
        bool is_reached = false;
        for (int index = 0; index < constants->support_count; index++) {
            const support_point point = memory->support_points[index];
            if (point.plane != number)
                continue;
            const vlp_vec offset =
                vlp_vec_scale(vlp_vec_sub(place.centre, point.place), 1 / place.edge);
            const float square = vlp_vec_dot(offset, offset), range = point.range / place.edge;
            const float weight = 1 / ((square + 4) * (square + 4) * (square + 4));
            is_reached |= square < SUPPORT_REACH * SUPPORT_REACH * range * range &&
                          3 * SUPPORT_EDGE * range > 1;
            sum = vlp_vec_advance(sum, pixel_colour(point.colour), weight);
            total += weight;
        }
        if (is_reached && total > 0) {
            cell.colour = vlp_vec_scale(sum, 1 / total);
            cell.fill = vlp_minf(depth, constants->most_fill);
        }
    }
    return cell;
}
