#include "resample.h"

typedef struct resampling {
    const surface_band *band;
    const surface_block *block;
    bool weighted;
    uint8_t leaf_sizes[VLP_TREE_DEPTH + 1];
    surface_range cells[3]; /* of the size of a tile, which the block overlaps */
} resampling;

typedef struct tile_sums {
    const int32_t *corner;
    uint8_t *leaf_size;
    float open[GC_TILE_NODES], solid[GC_TILE_NODES];
} tile_sums;

static void resample_leaf(const resampling *job, const int tree[3], const vlp_leaves *each,
                          tile_sums *tile) {
    const surface_cell *cell = &job->block->cells[each->leaf.cell];
    if (cell->matter == SURFACE_UNSEEN || (cell->matter == SURFACE_CLEAR && !job->weighted))
        return;
    surface_range nodes[3];
    float shares[3][GC_TILE_SIDE];
    for (int axis = 0; axis < 3; axis++) {
        const float *faces =
            job->band->places[axis] + tree[axis] * VLP_TREE_SIDE + each->place[axis];
        const float from = faces[0] - (float)tile->corner[axis];
        const float to = faces[each->side] - (float)tile->corner[axis];
        nodes[axis] = surface_overlap(from, to, GC_TILE_SIDE);
        if (nodes[axis].first >= nodes[axis].end)
            return;
        for (int node = nodes[axis].first; node < nodes[axis].end; node++)
            shares[axis][node] = vlp_minf(to, (float)node + 1) - vlp_maxf(from, (float)node);
    }
    const uint8_t leaf_size = job->leaf_sizes[surface_resolved_depth(job->block, each->leaf)];
    const float open = cell->open, solid = SURFACE_WHOLE - open;
    for (int z = nodes[2].first; z < nodes[2].end; z++)
        for (int y = nodes[1].first; y < nodes[1].end; y++)
            for (int x = nodes[0].first; x < nodes[0].end; x++) {
                const int node = (z * GC_TILE_SIDE + y) * GC_TILE_SIDE + x;
                const float share = shares[0][x] * shares[1][y] * shares[2][z];
                tile->open[node] += share * open;
                tile->solid[node] += share * solid;
                if (cell->front && (!tile->leaf_size[node] || leaf_size < tile->leaf_size[node]))
                    tile->leaf_size[node] = leaf_size;
            }
}

static surface_range trees_under(const resampling *job, int corner, int axis) {
    const surface_axis *line = &job->band->lattice.axes[axis];
    const double origin = job->block->origin[axis], edge = surface_leaf_edge(job->block, 0);
    return surface_overlap(
        (float)((surface_axis_coordinate(line, corner) - origin) / edge),
        (float)((surface_axis_coordinate(line, corner + GC_TILE_SIDE) - origin) / edge),
        job->block->counts[axis]);
}

static void add_to(uint8_t *shares, const float *sums) {
    for (int node = 0; node < GC_TILE_NODES; node++)
        shares[node] = surface_round((float)shares[node] + sums[node]);
}

static void resample_tile(const resampling *job, int index) {
    const surface_nodes *nodes = &job->band->nodes;
    const size_t first = (size_t)index * GC_TILE_NODES;
    tile_sums tile = {.corner = nodes->tiles[index].corner, .leaf_size = nodes->leaf_size + first};
    surface_range trees[3];
    for (int axis = 0; axis < 3; axis++)
        trees[axis] = trees_under(job, tile.corner[axis], axis);
    for (int x = trees[0].first; x < trees[0].end; x++)
        for (int y = trees[1].first; y < trees[1].end; y++)
            for (int z = trees[2].first; z < trees[2].end; z++)
                for (vlp_leaves each = vlp_leaves_of(surface_tree_at(job->block, x, y, z));
                     vlp_leaves_next(&each);)
                    resample_leaf(job, (int[]){x, y, z}, &each, &tile);
    add_to(nodes->open + first, tile.open);
    add_to(nodes->solid + first, tile.solid);
}

static void resample_row(const void *context, int row, int worker) {
    (void)worker;
    const resampling *job = context;
    const int down = job->cells[1].end - job->cells[1].first;
    for (int x = job->cells[0].first; x < job->cells[0].end; x++) {
        const int tile = gc_tile_in(&job->band->grid, x, job->cells[1].first + row % down,
                                    job->cells[2].first + row / down);
        if (tile < job->band->grid.tile_count)
            resample_tile(job, tile);
    }
}

static void resample_block(vlp_machine *machine, vlp_stage stage, resampling *job) {
    const surface_band *band = job->band;
    surface_band_place_block(band, job->block);
    for (int depth = 0; depth <= VLP_TREE_DEPTH; depth++)
        job->leaf_sizes[depth] = surface_size_code(band, surface_leaf_edge(job->block, depth));
    int counts[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *faces = band->places[axis];
        job->cells[axis] = surface_overlap(
            faces[0] / GC_TILE_SIDE, faces[job->block->counts[axis] * VLP_TREE_SIDE] / GC_TILE_SIDE,
            gc_cell_count(&band->grid, axis));
        counts[axis] = vlp_max(job->cells[axis].end - job->cells[axis].first, 0);
    }
    vlp_machine_for(machine, stage, counts[1] * counts[2], resample_row, job);
}

void surface_resample(vlp_machine *machine, vlp_stage stage, const surface_band *band,
                      const surface_scene *scene) {
    const surface_nodes *nodes = &band->nodes;
    const size_t count = (size_t)band->grid.tile_count * GC_TILE_NODES;
    memset(nodes->open, 0, count);
    memset(nodes->solid, 0, count);
    memset(nodes->leaf_size, 0, count);
    for (int block = 0; vlp_machine_works(machine) && block < scene->count; block++)
        resample_block(machine, vlp_stage_step(stage, block, scene->count),
                       &(resampling){band, &scene->blocks[block], .weighted = scene->weighted});
    if (!scene->weighted)
        for (size_t node = 0; node < count; node++)
            nodes->open[node] = SURFACE_WHOLE - nodes->solid[node];
}
