#include "point_grid.h"

static const float *point_at(const void *records, size_t stride, int index) {
    return (const float *)((const char *)records + (size_t)index * stride);
}

static int cell_of(const point_grid *grid, const float *point) {
    return point_grid_cell(grid, 1, point[1]) * grid->side + point_grid_cell(grid, 0, point[0]);
}

void point_grid_fill(point_grid *grid, const void *records, size_t stride, int count, int in_cell,
                     int32_t *order) {
    grid->side = vlp_clamp((int)sqrt((double)count / in_cell), 1, MOST_CELLS_ALONG);
    grid->order = order;
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (int index = 0; index < count; index++) {
            least = vlp_minf(least, point_at(records, stride, index)[axis]);
            most = vlp_maxf(most, point_at(records, stride, index)[axis]);
        }
        grid->corner[axis] = least;
        grid->gain[axis] = (float)grid->side / (most - least + 1);
    }
    const int cells = grid->side * grid->side;
    memset(grid->starts, 0, (size_t)(cells + 2) * sizeof *grid->starts);
    for (int index = 0; index < count; index++)
        grid->starts[cell_of(grid, point_at(records, stride, index)) + 2]++;
    for (int cell = 0; cell < cells; cell++)
        grid->starts[cell + 2] += grid->starts[cell + 1];
    for (int index = 0; index < count; index++)
        order[grid->starts[cell_of(grid, point_at(records, stride, index)) + 1]++] = index;
}
