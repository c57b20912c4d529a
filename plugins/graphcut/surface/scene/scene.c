#include "scene.h"

#include <stdlib.h>

/* Optical depths across a leaf. One that is DENSE holds matter whatever its weight, since BOXM2
 * clears the weights of the cells that it splits. */
static const float CLEAR = 0.06F, DENSE = 0.36F, OPAQUE = 16;

typedef struct reading {
    surface_block *block;
    const scene_block *parts;
    bool learned;
} reading;

static uint8_t to_byte(float share) {
    return surface_round(vlp_maxf(share, 0) * SURFACE_WHOLE);
}

static surface_cell read_matter(const scene_block *parts, size_t index, float depth,
                                surface_matter matter) {
    const float passes = expf(-depth);
    float rgb[3];
    scene_cell_colour(parts, index, rgb);
    return (surface_cell){.matter = matter,
                          .passes = to_byte(passes),
                          .open = depth > 0 ? to_byte((1 - passes) / depth) : SURFACE_WHOLE,
                          .colour = {to_byte(rgb[0]), to_byte(rgb[1]), to_byte(rgb[2])}};
}

static surface_cell read_cell(const scene_block *parts, size_t index, float edge, bool observed) {
    const float depth = parts->alpha[index] * edge;
    if (!observed && (parts->has_guesses || !(depth > DENSE)))
        return (surface_cell){.matter = SURFACE_UNSEEN};
    if (!(depth > CLEAR))
        return (surface_cell){
            .matter = SURFACE_CLEAR, .passes = SURFACE_WHOLE, .open = SURFACE_WHOLE};
    return read_matter(parts, index, depth, depth < OPAQUE ? SURFACE_HAZY : SURFACE_OPAQUE);
}

static void read_slab(const void *context, int x, int worker) {
    (void)worker;
    const reading *job = context;
    surface_block *block = job->block;
    const scene_block *parts = job->parts;
    const size_t slab = (size_t)block->counts[1] * (size_t)block->counts[2];
    bool any = false;
    for (size_t tree = (size_t)x * slab; tree < (size_t)(x + 1) * slab; tree++)
        for (vlp_leaves each = vlp_leaves_of(block->trees[tree]); vlp_leaves_next(&each);) {
            const size_t cell = each.leaf.cell;
            const bool observed = scene_cell_is_observed(parts, cell);
            const float edge = (float)(block->finest * each.side);
            block->cells[cell] =
                job->learned ? read_matter(parts, cell, scene_cell_density(parts, cell) * edge,
                                           observed ? SURFACE_HAZY : SURFACE_UNSEEN)
                             : read_cell(parts, cell, edge, observed);
            any |= observed;
        }
    if (any)
        __atomic_store_n(&block->observed, true, __ATOMIC_RELAXED);
}

void surface_block_read(vlp_machine *machine, vlp_stage stage, surface_block *block,
                        const scene_block *parts, bool learned) {
    vlp_machine_for(machine, stage, block->counts[0], read_slab, &(reading){block, parts, learned});
}

static bool locate_in(const surface_block *block, const double point[3], surface_spot *spot) {
    surface_spot found = {block, {0, 0, 0}};
    for (int axis = 0; axis < 3; axis++) {
        const double place = (point[axis] - block->origin[axis]) / block->finest;
        if (!(place >= 0 && place < (double)block->counts[axis] * VLP_TREE_SIDE))
            return false;
        found.at[axis] = (int)place;
    }
    *spot = found;
    return true;
}

/* Neighbours in this order are neighbours in a column, so their bounds are tight. */
static int compare_blocks(const void *first, const void *second) {
    const double *a = ((const surface_block *)first)->origin,
                 *b = ((const surface_block *)second)->origin;
    const int axis = a[0] != b[0] ? 0 : a[1] != b[1] ? 1 : 2;
    return (a[axis] > b[axis]) - (a[axis] < b[axis]);
}

void surface_scene_index(const surface_scene *scene) {
    qsort(scene->blocks, (size_t)scene->count, sizeof *scene->blocks, compare_blocks);
    surface_box *boxes = scene->boxes;
    for (int index = 0; index < scene->count; index++)
        for (int axis = 0; axis < 3; axis++) {
            const surface_block *block = &scene->blocks[index];
            boxes[scene->count + index].least[axis] = block->origin[axis];
            boxes[scene->count + index].most[axis] =
                block->origin[axis] + block->counts[axis] * surface_leaf_edge(block, 0);
        }
    for (int box = scene->count - 1; box > 0; box--)
        for (int axis = 0; axis < 3; axis++) {
            boxes[box].least[axis] =
                fmin(boxes[2 * box].least[axis], boxes[2 * box + 1].least[axis]);
            boxes[box].most[axis] = fmax(boxes[2 * box].most[axis], boxes[2 * box + 1].most[axis]);
        }
}

static bool holds(const surface_box *box, const double point[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= point[axis] >= box->least[axis] && point[axis] <= box->most[axis];
    return within;
}

/* Down to the first child, or else on to the next sibling of the box or of an ancestor. */
static int next_box(int box, bool descends) {
    return descends ? 2 * box : (box + 1) >> vlp_trailing_zeros((uint32_t)box + 1);
}

bool surface_scene_locate(const surface_scene *scene, const double point[3], surface_spot *spot) {
    if (spot->block && locate_in(spot->block, point, spot))
        return true;
    int box = 1;
    do {
        const bool within = holds(&scene->boxes[box], point), is_block = box >= scene->count;
        if (within && is_block && locate_in(&scene->blocks[box - scene->count], point, spot))
            return true;
        box = next_box(box, within && !is_block);
    } while (box > 1);
    return false;
}

double surface_scene_next_block(const surface_scene *scene, const surface_ray *ray, double from,
                                double margin) {
    double nearest = INFINITY;
    int box = 1;
    do {
        double enter = -INFINITY, leave = INFINITY;
        for (int axis = 0; axis < 3; axis++) {
            const double least =
                (scene->boxes[box].least[axis] - ray->origin[axis]) * ray->inverse[axis];
            const double most =
                (scene->boxes[box].most[axis] - ray->origin[axis]) * ray->inverse[axis];
            enter = fmax(enter, fmin(least, most));
            leave = fmin(leave, fmax(least, most));
        }
        const bool crosses = enter < leave && leave > from && enter < nearest,
                   is_block = box >= scene->count;
        if (crosses && is_block && enter >= from)
            nearest =
                nextafter(enter + margin * scene->blocks[box - scene->count].finest, INFINITY);
        box = next_box(box, crosses && !is_block);
    } while (box > 1);
    return nearest;
}
