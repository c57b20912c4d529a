#include "scene.h"

/* Optical depths across a leaf. One that is DENSE holds matter whatever its weight, since BOXM2
 * clears the weights of the cells that it splits. */
static const float CLEAR = 0.06F, DENSE = 0.36F, OPAQUE = 16;

typedef struct reading {
    surface_block *block;
    const surface_parts *parts;
} reading;

static uint8_t to_byte(float share) {
    return (uint8_t)(vlp_minf(vlp_maxf(share, 0), 1) * SURFACE_WHOLE + 0.5F);
}

static surface_cell read_cell(const surface_parts *parts, size_t index, float edge, bool observed) {
    const float depth = parts->alpha[index] * edge;
    if (!observed && !(depth > DENSE))
        return (surface_cell){.matter = SURFACE_UNSEEN};
    if (!(depth > CLEAR))
        return (surface_cell){
            .matter = SURFACE_CLEAR, .passes = SURFACE_WHOLE, .open = SURFACE_WHOLE};
    const float passes = expf(-depth);
    float rgb[3];
    vlp_appearance_mean(parts->appearance, parts->records, index, rgb);
    return (surface_cell){.matter = depth < OPAQUE ? SURFACE_HAZY : SURFACE_OPAQUE,
                          .passes = to_byte(passes),
                          .open = to_byte((1 - passes) / depth),
                          .colour = {to_byte(rgb[0]), to_byte(rgb[1]), to_byte(rgb[2])}};
}

static void read_slab(const void *context, int x, int worker) {
    (void)worker;
    const reading *job = context;
    surface_block *block = job->block;
    const surface_parts *parts = job->parts;
    const size_t slab = (size_t)block->counts[1] * (size_t)block->counts[2];
    bool any = false;
    for (size_t tree = (size_t)x * slab; tree < (size_t)(x + 1) * slab; tree++)
        for (vlp_leaves each = vlp_leaves_of(block->trees[tree]); vlp_leaves_next(&each);) {
            const size_t cell = each.leaf.cell;
            const bool observed = !parts->weights || parts->weights[cell * parts->weight_stride];
            block->cells[cell] =
                read_cell(parts, cell, (float)(block->finest * each.side), observed);
            any |= observed;
        }
    if (any)
        __atomic_store_n(&block->observed, true, __ATOMIC_RELAXED);
}

bool surface_block_read(surface_block *block, const surface_parts *parts, const vlp_team *team,
                        vlp_stage stage) {
    return vlp_parallel_for(team, stage, block->counts[0], read_slab, &(reading){block, parts});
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

bool surface_scene_locate(const surface_scene *scene, const double point[3], surface_spot *spot) {
    bool found = spot->block && locate_in(spot->block, point, spot);
    for (int block = 0; !found && block < scene->count; block++)
        found = locate_in(&scene->blocks[block], point, spot);
    return found;
}
