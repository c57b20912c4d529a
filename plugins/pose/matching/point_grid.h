/* Points of a picture in the order of square cells, for finding those near a place. */
#pragma once

#include <voxloupe/kernel/portable.h>

enum { MOST_CELLS_ALONG = 48 };

typedef struct point_grid {
    int side;
    float corner[2], gain[2];
    int32_t starts[MOST_CELLS_ALONG * MOST_CELLS_ALONG + 2];
    int32_t *order; /* the points' indices, cell after cell */
} point_grid;

/* Each of the `count` records, `stride` bytes long, starts with its x and y as floats. A cell gets
 * about `in_cell` of them, and `order` has room for all. */
void point_grid_fill(point_grid *grid, const void *records, size_t stride, int count, int in_cell,
                     int32_t *order);

/* The column or row of cells that is nearest to a coordinate. */
static inline int point_grid_cell(const point_grid *grid, int axis, float coordinate) {
    const float cell = (coordinate - grid->corner[axis]) * grid->gain[axis];
    return (int)vlp_minf(vlp_maxf(cell, 0), (float)(grid->side - 1));
}

typedef struct point_run {
    const int32_t *next, *end;
} point_run;

/* The points of one row of cells, from the column `first` to `last`, as far as those exist. */
static inline point_run point_grid_row(const point_grid *grid, int row, int first, int last) {
    if (row < 0 || row >= grid->side)
        return (point_run){grid->order, grid->order};
    const int32_t *starts = grid->starts + row * grid->side;
    return (point_run){grid->order + starts[vlp_max(first, 0)],
                       grid->order + starts[vlp_min(last + 1, grid->side)]};
}
