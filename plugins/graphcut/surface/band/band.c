#include "band.h"

/* The band reaches a leaf's width and this many nodes beyond each front leaf. */
static const float MARGIN = 1.5F;

typedef struct marking {
    const surface_band *band;
    const surface_block *block;
} marking;

uint8_t surface_size_code(const surface_band *band, double edge) {
    const double steps = round(SURFACE_SIZES_AN_OCTAVE * log2(edge / band->lattice.cell));
    return (uint8_t)fmin(fmax(SURFACE_SIZE_OF_CELL + steps, 1), SURFACE_LEAF_SIZES - 1);
}

size_t surface_band_cells(const surface_band *band) {
    const gc_grid *grid = &band->grid;
    return (size_t)gc_cell_count(grid, 0) * (size_t)gc_cell_count(grid, 1) *
           (size_t)gc_cell_count(grid, 2);
}

void surface_band_place_block(const surface_band *band, const surface_block *block) {
    for (int axis = 0; axis < 3; axis++)
        for (int face = 0; face <= block->counts[axis] * VLP_TREE_SIDE; face++)
            band->places[axis][face] = (float)surface_axis_place(
                &band->lattice.axes[axis], block->origin[axis] + face * block->finest);
}

static void mark_leaf(const marking *job, const int tree[3], const vlp_leaves *each) {
    const surface_band *band = job->band;
    const float resolved =
        1.0F / (float)(1 << (surface_resolved_depth(job->block, each->leaf) - each->leaf.depth));
    surface_range cells[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *faces = band->places[axis] + tree[axis] * VLP_TREE_SIDE + each->place[axis];
        const float from = faces[0], to = faces[each->side];
        const float margin = MARGIN + vlp_minf(resolved * (to - from), GC_TILE_SIDE);
        cells[axis] = surface_overlap((from - margin) / GC_TILE_SIDE, (to + margin) / GC_TILE_SIDE,
                                      gc_cell_count(&band->grid, axis));
    }
    const size_t across = (size_t)gc_cell_count(&band->grid, 0);
    const size_t down = (size_t)gc_cell_count(&band->grid, 1);
    for (int z = cells[2].first; z < cells[2].end; z++)
        for (int y = cells[1].first; y < cells[1].end; y++)
            for (int x = cells[0].first; x < cells[0].end; x++)
                __atomic_store_n(&band->tile_at[(z * down + y) * across + x], 0, __ATOMIC_RELAXED);
}

static void mark_slab(const void *context, int x, int worker) {
    (void)worker;
    const marking *job = context;
    const surface_block *block = job->block;
    x += block->least[0];
    for (int y = block->least[1]; y < block->end[1]; y++)
        for (int z = block->least[2]; z < block->end[2]; z++)
            for (vlp_leaves each = vlp_leaves_of(surface_tree_at(block, x, y, z));
                 vlp_leaves_next(&each);)
                if (block->cells[each.leaf.cell].front)
                    mark_leaf(job, (int[]){x, y, z}, &each);
}

bool surface_band_choose(vlp_machine *machine, vlp_stage stage, surface_band *band,
                         const surface_scene *scene) {
    const size_t cells = surface_band_cells(band);
    vlp_machine_release(machine, band->tile_at);
    band->grid.tile_at = band->tile_at = surface_take(machine, cells, sizeof *band->tile_at);
    if (!band->tile_at)
        return false;
    memset(band->tile_at, SURFACE_NO_TILE, cells * sizeof *band->tile_at);
    for (int index = 0; index < scene->count; index++) {
        const surface_block *block = &scene->blocks[index];
        surface_band_place_block(band, block);
        if (!vlp_machine_for(machine, vlp_stage_step(stage, index, scene->count),
                             block->end[0] - block->least[0], mark_slab, &(marking){band, block}))
            return false;
    }
    band->grid.tile_count = 0;
    for (size_t cell = 0; cell < cells; cell++)
        if (band->tile_at[cell] != SURFACE_NO_TILE)
            band->tile_at[cell] = band->grid.tile_count++;
    return true;
}

static void link_tile(const surface_band *band, surface_tile *tile, const int cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        tile->corner[axis] = cell[axis] * GC_TILE_SIDE;
        for (int side = 0; side < 2; side++) {
            int next[3] = {cell[0], cell[1], cell[2]};
            next[axis] += 2 * side - 1;
            const int found = gc_tile_in(&band->grid, next[0], next[1], next[2]);
            tile->beside[axis][side] = found < band->grid.tile_count ? found : SURFACE_NO_TILE;
        }
    }
}

void surface_band_link(surface_band *band) {
    const int32_t *tile = band->tile_at;
    for (int z = 0; z < gc_cell_count(&band->grid, 2); z++)
        for (int y = 0; y < gc_cell_count(&band->grid, 1); y++)
            for (int x = 0; x < gc_cell_count(&band->grid, 0); x++, tile++)
                if (*tile != SURFACE_NO_TILE)
                    link_tile(band, &band->nodes.tiles[*tile], (int[]){x, y, z});
    band->leaf_edges[0] = 0;
    for (int leaf_size = 1; leaf_size < SURFACE_LEAF_SIZES; leaf_size++)
        band->leaf_edges[leaf_size] =
            (float)(band->lattice.cell *
                    exp2((double)(leaf_size - SURFACE_SIZE_OF_CELL) / SURFACE_SIZES_AN_OCTAVE));
}
