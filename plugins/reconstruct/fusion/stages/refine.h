/* Splits the trees near surfels, and finds where the resulting cells lie. */
#pragma once

#include "shared.h"

/* Over the surfels. Drops the matched ones in boxes that islands.c did not keep. */
VLP_FUNCTION void fusion_drop_islands(const fusion_constants *constants,
                                      const fusion_memory *memory, int x, int y, int z) {
    const device_view view = memory->views[z];
    const int level = constants->surfel_level;
    if (!view_holds(&view, level, x, y))
        return;
    VLP_GLOBAL surfel *piece = memory->surfels + view_index(&view, level, x, y);
    if (!(piece->weight > 0) || surfel_is_measured(*piece))
        return;
    const vlp_vec ray = view_direction(&view, level, x, y);
    const int32_t box = lattice_box(&constants->boxes, surfel_point(*piece, &view, ray));
    if (box >= 0 && !memory->kept[box])
        piece->weight = 0;
}

/* The tree at a point, and the finest cell within its block; or -1 if that does not hold it. */
VLP_FUNCTION int32_t tree_at(const vlp_grid *grid, vlp_vec point, int cell[3]) {
    const vlp_bounds block = {vlp_vec_load(grid->least), vlp_vec_load(grid->most)};
    if (!vlp_bounds_hold(block, point))
        return -1;
    const vlp_vec within = vlp_vec_scale(vlp_vec_sub(point, block.least), grid->cells_per_unit);
    cell[0] = (int)within.x;
    cell[1] = (int)within.y;
    cell[2] = (int)within.z;
    int32_t tree = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (cell[axis] >> VLP_TREE_DEPTH >= grid->trees[axis])
            return -1;
        tree = tree * grid->trees[axis] + (cell[axis] >> VLP_TREE_DEPTH);
    }
    return (int32_t)grid->first_tree + tree;
}

/* Splits down to the leaf at a point whose edge is the nearest to `edge`. */
VLP_FUNCTION void split_at(const fusion_memory *memory, const vlp_grid *grid, vlp_vec point,
                           float edge) {
    int cell[3];
    const int32_t number = tree_at(grid, point, cell);
    const float finest_cells = edge * grid->cells_per_unit;
    if (number < 0 || finest_cells > 6.4F)
        return;
    VLP_GLOBAL vlp_tree *tree = memory->trees + number;
    const int x = cell[0], y = cell[1], z = cell[2];
    const int child = (x >> 2 & 1) | (y >> 1 & 2) | (z & 4);
    const int grandchild = (x >> 1 & 1) | (y & 2) | (z << 1 & 4);
    vlp_atomic_or(&tree->upper, VLP_ROOT_SPLIT | (finest_cells > 3.2F ? 0 : 1U << child));
    if (finest_cells <= 1.6F)
        vlp_atomic_or(&tree->lower[child >> 2], 1U << ((child & 3) * 8 + grandchild));
}

/* Splits a thin shell within `bounds`, from just before a surface to well behind it. */
VLP_FUNCTION void split_about(const fusion_constants *constants, const fusion_memory *memory,
                              vlp_bounds bounds, vlp_vec surface, vlp_vec inwards, float edge) {
    for (int number = 0; number < constants->grid_count; number++) {
        const VLP_GLOBAL vlp_grid *listed = memory->grids + number;
        const float beyond =
            vlp_maxf(vlp_maxf(vlp_maxf(listed->least[0] - surface.x, surface.x - listed->most[0]),
                              vlp_maxf(listed->least[1] - surface.y, surface.y - listed->most[1])),
                     vlp_maxf(listed->least[2] - surface.z, surface.z - listed->most[2]));
        if (beyond > 2 * edge && beyond * listed->cells_per_unit > 2)
            continue;
        const vlp_grid grid = *listed;
        const float step = vlp_maxf(edge, 1 / grid.cells_per_unit);
        for (int layer = -1; layer <= 1; layer++) {
            const vlp_vec point =
                vlp_vec_advance(surface, inwards, step * (0.3F + 1.3F * (float)layer));
            if (vlp_bounds_hold(bounds, point))
                split_at(memory, &grid, point, edge);
        }
    }
}

/* Over (x, y, view), in strides. Splits the trees about a surfel. */
VLP_FUNCTION void fusion_split(const fusion_constants *constants, const fusion_memory *memory,
                               int x, int y, int z) {
    const device_view view = memory->views[z];
    x *= constants->stride;
    y *= constants->stride;
    if (!view_holds(&view, 0, x, y))
        return;
    const surfel piece = surfel_at(constants, memory, &view, (float)x, (float)y);
    if (!(piece.weight > 0))
        return;
    const vlp_vec ray = view_direction(&view, 0, x, y);
    const float range = surfel_range(piece, ray);
    if (range > 0)
        split_about(constants, memory, constants->region,
                    vlp_vec_advance(view_centre(&view), ray, range),
                    vlp_vec_unit(surfel_plane(piece)), wanted_edge(constants, &view, piece, range));
}

enum { MOST_SPLITS_A_RAY = 8 };

/* Likewise about a guess, or a surfel beyond the region. At a grazing angle the rays meet it far
 * apart, so each also splits between them. */
VLP_FUNCTION void fusion_split_guess(const fusion_constants *constants, const fusion_memory *memory,
                                     int x, int y, int z) {
    const device_view view = memory->views[z];
    x *= constants->stride;
    y *= constants->stride;
    if (!view_holds(&view, 0, x, y))
        return;
    const surfel piece = surfel_at(constants, memory, &view, (float)x, (float)y);
    if (!has_plane(constants, piece))
        return;
    const vlp_vec ray = view_direction(&view, 0, x, y), inwards = vlp_vec_unit(surfel_plane(piece));
    const float range = surfel_range(piece, ray), facing = vlp_vec_dot(ray, inwards);
    const vlp_vec surface = vlp_vec_advance(view_centre(&view), ray, range);
    if (!(range > 0) || (piece.weight > 0 && vlp_bounds_hold(constants->region, surface)))
        return;
    /* A plain backdrop has no detail to keep. */
    const float edge = guessed_edge(constants, &view, surface, range) *
                       (piece.weight == BACKDROP_WEIGHT ? 2.0F : 1);
    const float gap = (float)constants->stride * range / (view.optics.fx * facing);
    const int count = 1 + (int)vlp_minf(gap / (1.5F * edge), MOST_SPLITS_A_RAY - 1);
    const vlp_vec along = vlp_vec_advance(ray, inwards, -facing);
    for (int step = 0; step < count; step++)
        split_about(constants, memory, constants->reach,
                    vlp_vec_advance(surface, along, 0.75F * edge * (float)(2 * step + 1 - count)),
                    inwards, edge);
}

VLP_FUNCTION cell_place child_place(cell_place parent, int child) {
    const vlp_vec side =
        vlp_vec_of((float)(child & 1), (float)(child >> 1 & 1), (float)(child >> 2));
    const cell_place place = {vlp_vec_advance(parent.centre,
                                              vlp_vec_sub(side, vlp_vec_of(0.5F, 0.5F, 0.5F)),
                                              parent.edge / 2),
                              parent.edge / 2};
    return place;
}

VLP_FUNCTION vlp_vec corner_of(cell_place place, int corner) {
    place.edge *= 2;
    return child_place(place, corner).centre;
}

/* Places the children of a cell from `first` on, after which it is no leaf. */
VLP_FUNCTION void place_children(VLP_GLOBAL cell_place *places, int parent, int first) {
    for (int child = 0; child < 8; child++)
        places[first + child] = child_place(places[parent], child);
    places[parent].edge = 0;
}

VLP_FUNCTION cell_place root_place(const fusion_constants *constants, const fusion_memory *memory,
                                   int tree) {
    int number = constants->grid_count - 1;
    while (memory->grids[number].first_tree > (uint32_t)tree)
        number--;
    const vlp_grid grid = memory->grids[number];
    const int within = tree - (int)grid.first_tree, column = within / grid.trees[2];
    const int x = column / grid.trees[1], y = column % grid.trees[1], z = within % grid.trees[2];
    const float edge = VLP_TREE_SIDE / grid.cells_per_unit;
    const cell_place root = {
        vlp_vec_advance(vlp_vec_load(grid.least),
                        vlp_vec_of((float)x + 0.5F, (float)y + 0.5F, (float)z + 0.5F), edge),
        edge};
    return root;
}

/* Over the trees. Gives each cell its centre and edge. */
VLP_FUNCTION void fusion_place(const fusion_constants *constants, const fusion_memory *memory,
                               int x, int y, int z) {
    (void)y, (void)z;
    const vlp_tree tree = memory->trees[x];
    VLP_GLOBAL cell_place *places = memory->places + tree.first_cell;
    places[0] = root_place(constants, memory, x);
    if (!tree.upper)
        return;
    place_children(places, 0, 1);
    int next = 9, next_lower = 1 + 8 * vlp_popcount(tree.upper);
    for (int child = 0; child < 8; child++) {
        if (!(tree.upper >> child & 1))
            continue;
        place_children(places, 1 + child, next);
        const uint32_t word = child < 4 ? tree.lower[0] : tree.lower[1];
        for (int grandchild = 0; grandchild < 8; grandchild++)
            if (word >> ((child & 3) * 8 + grandchild) & 1) {
                place_children(places, next + grandchild, next_lower);
                next_lower += 8;
            }
        next += 8;
    }
}
