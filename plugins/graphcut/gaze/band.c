#include "band.h"

/* The least side of a reduced image, and about how many nodes a site has in a band. */
enum { LEAST_SIDE = 8, USUAL_NODES = 16 };

/* Halving leaves an eighth of the nodes, but loses thin things. So it stops once the whole graph is
 * no larger than the last band will be. */
int gaze_coarsest_shrink(const gaze_work *work) {
    const int top = work->extent.top_rank, side = vlp_min(work->pair.width, work->pair.height);
    if (!work->settings.band || top <= vlp_max(work->settings.band, GC_TILE_SIDE) ||
        side < 2 * LEAST_SIDE)
        return 1;
    int shrink = 2;
    while (top > USUAL_NODES * shrink * shrink * shrink && side >= 2 * shrink * LEAST_SIDE)
        shrink *= 2;
    return shrink;
}

size_t gaze_usual_band_bytes(const gaze_work *work) {
    /* Beyond the band itself, whole tiles and the surface's slopes take about this many. */
    const int spare = 10, nodes = 2 * work->settings.band / work->settings.step + spare;
    return gaze_stack_count(&work->grid) * gc_tile_bytes(GC_GAZE) *
               (size_t)vlp_min(nodes, work->extent.top_rank) / GC_TILE_SIDE +
           stereo_pixel(&work->pair, 0, work->pair.height) * sizeof(float);
}

size_t gaze_stack_count(const gc_grid *grid) {
    return gaze_stack_index(grid, 0, gc_cell_count(grid, 2));
}

size_t gaze_cell_count(const gc_grid *grid) {
    return grid->extent[1] ? gaze_stack_count(grid) * (size_t)gc_cell_count(grid, 1) : 0;
}

size_t gaze_number_tiles(const gc_grid *grid, const stereo_span *stacks, int32_t *tile_at) {
    const int across = gc_cell_count(grid, 0);
    size_t count = 0;
    for (int z = 0; z < gc_cell_count(grid, 2); z++) {
        const stereo_span *slab = stacks + gaze_stack_index(grid, 0, z);
        for (int rank = 0; rank < grid->extent[1]; rank += GC_TILE_SIDE)
            for (int x = 0; x < across; x++)
                *tile_at++ = stereo_within(slab[x], rank) ? (int32_t)count++ : -1;
    }
    return count;
}
