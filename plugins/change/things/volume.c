/* A sparse scene that is opaque at the objects' points, in the colour of their kind. */
#include "thing.h"

#include <voxloupe/appearance.h>
#include <voxloupe/kernel/colour.h>
#include <voxloupe/kernel/tree.h>

#include <stdlib.h>

enum {
    BLOCK_TREES = 8,
    BLOCK_CELLS = BLOCK_TREES * VLP_TREE_SIDE,
    TREE_COUNT = BLOCK_TREES * BLOCK_TREES * BLOCK_TREES
};

/* A cell is so many pixels wide that the points leave no gaps, and has this optical depth. */
static const float CELL_PIXELS = 2;
static const float CELL_THICKNESS = 8;
/* The colours of the viewer's boxes. */
static const float COLOURS[3][3] = {
    {0.21F, 0.77F, 0.42F}, {0.94F, 0.28F, 0.24F}, {1, 0.69F, 0.13F}};

typedef struct marked_cell {
    int32_t block[3];
    uint8_t cell[3], kind;
} marked_cell;

static int compare_blocks(const marked_cell *a, const marked_cell *b) {
    for (int axis = 0; axis < 3; axis++)
        if (a->block[axis] != b->block[axis])
            return a->block[axis] < b->block[axis] ? -1 : 1;
    return 0;
}

static int compare_marks(const void *left, const void *right) {
    const marked_cell *a = left, *b = right;
    const int order = compare_blocks(a, b);
    return order ? order : b->kind - a->kind;
}

static marked_cell cell_at(vlp_vec point, float edge, change_kind kind) {
    const float place[3] = {point.x, point.y, point.z};
    marked_cell made = {.kind = (uint8_t)kind};
    for (int axis = 0; axis < 3; axis++) {
        const int32_t cell = (int32_t)vlp_clampf(floorf(place[axis] / edge), -1e9F, 1e9F);
        made.cell[axis] = (uint8_t)((uint32_t)cell % BLOCK_CELLS);
        made.block[axis] = (cell - made.cell[axis]) / BLOCK_CELLS;
    }
    return made;
}

static vlp_tree *tree_of(vlp_tree *trees, const marked_cell *at) {
    return &trees[(at->cell[0] / VLP_TREE_SIDE * BLOCK_TREES + at->cell[1] / VLP_TREE_SIDE) *
                      BLOCK_TREES +
                  at->cell[2] / VLP_TREE_SIDE];
}

static uint32_t octant(const marked_cell *at, int bit) {
    return (at->cell[0] >> bit & 1U) | (at->cell[1] >> bit & 1U) << 1 |
           (at->cell[2] >> bit & 1U) << 2;
}

static void paint(uint8_t record[8], const float rgb[3]) {
    float yuv[3];
    vlp_yuv_of(rgb, yuv);
    for (int channel = 0; channel < 3; channel++)
        record[channel] = (uint8_t)lrintf(255 * yuv[channel]);
}

static void *open_zeros(vlp_run *run, int64_t item, const char *part, vlp_shape shape) {
    void *data = run->host->write(run, "volume", item, part, &shape, VLP_CPU);
    return data ? memset(data, 0, vlp_shape_bytes(&shape)) : NULL;
}

static vlp_status write_block(vlp_run *run, const double origin[3], float edge, const int32_t id[3],
                              const marked_cell *marks, size_t count) {
    vlp_block block = {.size = sizeof block,
                       .max_depth = VLP_TREE_DEPTH,
                       .tree_edge = (double)edge * VLP_TREE_SIDE};
    for (int axis = 0; axis < 3; axis++) {
        block.id[axis] = id[axis];
        block.trees[axis] = BLOCK_TREES;
        block.origin[axis] = origin[axis] + id[axis] * block.tree_edge * BLOCK_TREES;
    }
    const int64_t item = run->host->add_block(run, "volume", &block);
    vlp_tree *trees =
        item < 0 ? NULL : open_zeros(run, item, "trees", vlp_block_tree_shape(&block));
    if (!trees)
        return VLP_FAILED;
    for (const marked_cell *at = marks; at < marks + count; at++) {
        const uint32_t child = octant(at, 2);
        tree_of(trees, at)->upper |= VLP_ROOT_SPLIT | 1U << child;
        tree_of(trees, at)->lower[child / 4] |= 1U << (child % 4 * 8 + octant(at, 1));
    }
    const int64_t cells = (int64_t)vlp_cells_assign(trees, TREE_COUNT);
    float *alpha = open_zeros(run, item, "alpha", vlp_part_shape("alpha", cells));
    uint8_t *records =
        open_zeros(run, item, "boxm2_gauss_rgb", vlp_part_shape("boxm2_gauss_rgb", cells));
    if (!alpha || !records)
        return VLP_FAILED;
    for (const marked_cell *at = marks; at < marks + count; at++) {
        const size_t cell =
            vlp_tree_leaf(*tree_of(trees, at), at->cell[0], at->cell[1], at->cell[2]).cell;
        alpha[cell] = CELL_THICKNESS / edge;
        paint(records + 8 * cell, COLOURS[at->kind]);
    }
    return VLP_OK;
}

static size_t list_marks(thing_list found, float edge, marked_cell *marks) {
    size_t count = 0;
    for (const thing *item = found.list; item < found.list + found.count; item++)
        for (size_t point = 0; point < item->count; point++) {
            const vlp_vec place = item->points[point];
            if (marks && vlp_bounds_hold(item->box, place))
                marks[count] = cell_at(place, edge, item->kind);
            count += vlp_bounds_hold(item->box, place);
        }
    return count;
}

void things_write_volume(vlp_machine *machine, thing_list found) {
    float edge = found.count ? 0 : 1;
    for (int index = 0; index < found.count; index++)
        edge = fmaxf(edge, CELL_PIXELS * found.list[index].spacing);
    const size_t count = list_marks(found, edge, NULL);
    marked_cell *marks = vlp_machine_take(machine, (count + 1) * sizeof *marks, VLP_CPU);
    if (!marks)
        return;
    /* With no change there is still a block, since a scene needs one. */
    marks[0] = (marked_cell){0};
    list_marks(found, edge, marks);
    qsort(marks, count, sizeof *marks, compare_marks);
    size_t first = 0, end = 0;
    do {
        while (end < count && compare_blocks(&marks[first], &marks[end]) == 0)
            end++;
        machine->status = write_block(machine->run, found.origin, edge, marks[first].block,
                                      marks + first, end - first);
        first = end;
    } while (first < count && vlp_machine_works(machine));
}
