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

/* The cell that the supports make of one that no view saw. */
VLP_FUNCTION cell_value extended_cell(const fusion_constants *constants,
                                      const fusion_memory *memory, cell_place place) {
    cell_value cell = {{0, 0, 0}, INACTIVE};
    for (int number = 0; cell.fill < 0 && number < constants->plane_count; number++) {
        const scene_plane plane = memory->planes[number];
        const float depth = 0.5F + height_over(plane, place.centre) / place.edge;
        if (!(plane.support > LEAST_SUPPORT) || !(depth > 0.1F && depth < 2))
            continue;
        const support_sample sample = support_sample_at(
            memory->support_points, constants->support_count, number, place.centre, place.edge, 0);
        if (3 * SUPPORT_EDGE * sample.range > place.edge) {
            cell.colour = sample.colour;
            cell.fill = vlp_minf(depth, constants->most_fill);
        }
    }
    return cell;
}
