/* What a transparent pixel says of the scene. Where it hides a surface that other views found, as
 * a masked passer-by does, it says nothing. Elsewhere it lies outside a cut-out's outline. */
#pragma once

#include "shared.h"

#include <voxloupe/kernel/atomic.h>

/* A tile has 2^this samples a side. */
enum { MASK_SAMPLING = 2 };
/* Matching may find a surface this many surfels beyond its true outline. */
enum { FRINGE = 2 };
/* Chance matches fall on a mask too. A mask hides a surface only if it has more than this many
 * points, plus one for every so many that fall beside it. */
enum { STRAY_POINTS = 2, POINTS_PER_STRAY = 20 };

VLP_FUNCTION bool is_masked(const matching_memory *memory, const device_view *view, int x, int y) {
    return !pixel_is_opaque(memory->colours[view_index_at(view, 0, (float)x, (float)y)]);
}

VLP_FUNCTION bool is_well_masked(const matching_constants *constants, const matching_memory *memory,
                                 const device_view *view, int x, int y) {
    const int reach = FRINGE << constants->level;
    for (int other = 0; other < 9; other++)
        if (!is_masked(memory, view, x + reach * (other % 3 - 1), y + reach * (other / 3 - 1)))
            return false;
    return true;
}

/* Over samples of the pictures. Counts where their surface falls in each other view. */
VLP_FUNCTION void matching_count_hidden(const matching_constants *constants,
                                        const matching_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->tile_level - MASK_SAMPLING;
    if (!view_holds(&view, level, x, y))
        return;
    x <<= level;
    y <<= level;
    const surfel piece =
        memory->surfels[view_index_at(&view, constants->level, (float)x, (float)y)];
    if (!(piece.weight > GUESSED_WEIGHT) || is_masked(memory, &view, x, y))
        return;
    const vlp_vec ray = view_direction(&view, 0, x, y);
    const vlp_vec point = surfel_point(piece, &view, ray);
    for (int number = 0; number < constants->view_count; number++) {
        const device_view other = memory->views[number];
        float at[2];
        if (number == z || !view_project(&other, view_offset(&other, point), at))
            continue;
        VLP_GLOBAL point_count *tile =
            memory->counts + view_index_at(&other, constants->tile_level, at[0], at[1]);
        if (!is_masked(memory, &other, (int)at[0], (int)at[1]))
            vlp_atomic_add(&tile->shown, 1);
        else if (is_well_masked(constants, memory, &other, (int)at[0], (int)at[1]))
            vlp_atomic_add(&tile->hidden, 1);
    }
}

VLP_FUNCTION bool hides_surface(const matching_constants *constants, const matching_memory *memory,
                                const device_view *view, int x, int y) {
    const int side = 1 << constants->tile_level;
    int shown = 0, hidden = 0;
    for (int down = y - side; down <= y + side; down += side)
        for (int across = x - side; across <= x + side; across += side) {
            const point_count tile = memory->counts[view_index_at(view, constants->tile_level,
                                                                  (float)across, (float)down)];
            shown += tile.shown;
            hidden += tile.hidden;
        }
    return hidden > STRAY_POINTS + shown / POINTS_PER_STRAY;
}

/* Over the surfels. A mask that is too narrow to count points in, such as a wire's, says nothing.
 */
VLP_FUNCTION void matching_mask(const matching_constants *constants, const matching_memory *memory,
                                int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->level, reach = FRINGE << level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, level, x, y);
    x = (x << level) + (1 << level) / 2;
    y = (y << level) + (1 << level) / 2;
    if (!is_masked(memory, &view, x, y))
        return;
    bool wide = false;
    for (int other = 0; !wide && other < 9; other++)
        wide = is_well_masked(constants, memory, &view, x + reach * (other % 3 - 1),
                              y + reach * (other / 3 - 1));
    *piece = surfel_of(vlp_vec_of(0, 0, 0),
                       wide && !hides_surface(constants, memory, &view, x, y) ? CUT_OUT_WEIGHT : 0);
}
