#include "clearance.h"

/* Stands for all that lies beyond the block, since a leap out of it just ends its walk. */
static const uint8_t OPEN = UINT8_MAX;

/* The least clearance at `place` in the rows that lie ahead, of which any may be NULL. */
static int least_ahead(const uint8_t *const rows[3], int place) {
    int least = OPEN;
    for (int row = 0; row < 3; row++)
        if (rows[row])
            least = vlp_min(least, rows[row][place]);
    return least;
}

/* The sweep runs against the rays, so that what lies ahead of a tree is known before it. */
static int place_in_sweep(const vlp_grid *grid, int octant, int axis, int step) {
    return octant >> axis & 1 ? step : grid->trees[axis] - 1 - step;
}

/* A cube is empty if its first tree is, and the seven cubes one smaller that start at its
 * neighbours ahead. `trees` and `row` start at one row along z. */
static void measure_row(const vlp_grid *grid, const vlp_tree *trees, const raycast_cell *cells,
                        int octant, const uint8_t *const rows_ahead[3], uint8_t *row) {
    int layer_ahead = OPEN;
    for (int step = 0; step < grid->trees[2]; step++) {
        const int z = place_in_sweep(grid, octant, 2, step), beside = least_ahead(rows_ahead, z);
        const bool empty = !trees[z].upper && cells[trees[z].first_cell].alpha == 0;
        row[z] = empty ? (uint8_t)vlp_min(vlp_min(beside, layer_ahead) + 1, OPEN) : 0;
        layer_ahead = vlp_min(beside, row[z]);
    }
}

void raycast_measure_clearance(const vlp_grid *grid, const vlp_tree *trees,
                               const raycast_cell *cells, int octant, uint8_t *clearances) {
    const ptrdiff_t line = grid->trees[2], plane = grid->trees[1] * line;
    const ptrdiff_t ahead_x = octant & 1 ? -plane : plane, ahead_y = octant & 2 ? -line : line;
    for (int step_x = 0; step_x < grid->trees[0]; step_x++)
        for (int step_y = 0; step_y < grid->trees[1]; step_y++) {
            const ptrdiff_t first = grid->first_tree +
                                    place_in_sweep(grid, octant, 0, step_x) * plane +
                                    place_in_sweep(grid, octant, 1, step_y) * line;
            uint8_t *row = clearances + first;
            const uint8_t *const rows_ahead[3] = {
                step_x ? row + ahead_x : NULL, step_y ? row + ahead_y : NULL,
                step_x && step_y ? row + ahead_x + ahead_y : NULL};
            measure_row(grid, trees + first, cells, octant, rows_ahead, row);
        }
}
