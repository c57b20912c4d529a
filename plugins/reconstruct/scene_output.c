#include "scene_output.h"

#include "fusion/merge.h"

enum { TREES_A_TASK = 2048 };

typedef struct block_writer {
    const vlp_block *block; /* as it is written */
    const vlp_block *whole; /* as it was laid out, with `trees` */
    int first[3];           /* of those trees that are written */
    const vlp_tree *trees;
    vlp_tree *merged;
    cell_record *records;
    block_parts parts;
    bool has_guesses;
} block_writer;

static vlp_tree source_tree(const block_writer *work, size_t tree) {
    size_t index = 0, stride = 1;
    for (int axis = 2; axis >= 0; axis--) {
        index += stride * (tree % (size_t)work->block->trees[axis] + (size_t)work->first[axis]);
        tree /= (size_t)work->block->trees[axis];
        stride *= (size_t)work->whole->trees[axis];
    }
    return work->trees[index];
}

/* Narrows a block to a box, whose faces lie between its trees. False if nothing is left. */
static bool clip_block(vlp_block *block, const exact_box *box, const double origin[3],
                       int first[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double start = block->origin[axis] - origin[axis], rounding = 1e-3;
        first[axis] = (int)fmax(round((box->least[axis] - start) / block->tree_edge), 0);
        const double end = ceil((box->most[axis] - start) / block->tree_edge - rounding);
        block->trees[axis] = (int)fmin(end, block->trees[axis]) - first[axis];
        block->origin[axis] += first[axis] * block->tree_edge;
        if (block->trees[axis] <= 0)
            return false;
    }
    return true;
}

/* The first pass, while the parts have no memory, merges the trees. The second writes their
 * cells. */
static void visit_trees(const void *context, int task, int worker) {
    (void)worker;
    const block_writer *work = context;
    const size_t first = (size_t)task * TREES_A_TASK, count = vlp_block_tree_count(work->block);
    for (size_t tree = first; tree < first + TREES_A_TASK && tree < count; tree++)
        if (work->parts.alpha)
            merge_write(source_tree(work, tree), work->merged[tree], work->block->tree_edge,
                        work->records, &work->parts);
        else
            work->merged[tree] = merge_tree(source_tree(work, tree), work->records);
}

static void pass_over_trees(vlp_machine *machine, vlp_stage stage, const block_writer *work) {
    const int tasks = (int)((vlp_block_tree_count(work->block) - 1) / TREES_A_TASK + 1);
    vlp_machine_for(machine, stage, tasks, visit_trees, work);
}

static void *open_part(vlp_machine *machine, int64_t item, const char *part, size_t cells) {
    const vlp_shape shape = vlp_part_shape(part, (int64_t)cells);
    return vlp_machine_write(machine, "scene", item, part, &shape, VLP_CPU);
}

static scene_block write_block(vlp_machine *machine, vlp_stage stage, block_writer work) {
    const vlp_shape shape = vlp_block_tree_shape(work.block);
    const int64_t item = machine->run->host->add_block(machine->run, "scene", work.block);
    if (item < 0)
        machine->status = VLP_FAILED;
    work.merged = vlp_machine_write(machine, "scene", item, "trees", &shape, VLP_CPU);
    pass_over_trees(machine, vlp_stage_step(stage, 0, 2), &work);
    if (!vlp_machine_works(machine))
        return (scene_block){0};
    const size_t cells = vlp_cells_assign(work.merged, vlp_block_tree_count(work.block));
    const char *colours = work.parts.in_colour ? "boxm2_gauss_rgb" : "boxm2_gauss_grey";
    work.parts.alpha = open_part(machine, item, "alpha", cells);
    work.parts.appearance = open_part(machine, item, colours, cells);
    work.parts.observations = open_part(machine, item, "boxm2_num_obs_single", cells);
    pass_over_trees(machine, vlp_stage_step(stage, 1, 2), &work);
    return (scene_block){.geometry = work.block,
                         .trees = work.merged,
                         .alpha = work.parts.alpha,
                         .cell_count = cells,
                         .records = work.parts.appearance,
                         .appearance = work.parts.in_colour ? VLP_GAUSS_RGB : VLP_GAUSS_GREY,
                         .weights = work.parts.observations,
                         .weight_fields = 1,
                         .has_guesses = work.has_guesses};
}

/* Readers then keep to the region, and leave out the guessed surroundings. */
static void write_extent(vlp_machine *machine, const fused_scene *scene, const double origin[3]) {
    const vlp_vec least = scene->region.least, most = scene->region.most;
    const vlp_shape shape = {{sizeof(vlp_observed_extent) / sizeof(double)}, 1, 1, VLP_F64};
    vlp_observed_extent *extent =
        vlp_machine_write(machine, "scene", VLP_WHOLE_SCENE, VLP_OBSERVED_EXTENT, &shape, VLP_CPU);
    if (extent)
        *extent =
            (vlp_observed_extent){{origin[0] + least.x, origin[1] + least.y, origin[2] + least.z},
                                  {origin[0] + most.x, origin[1] + most.y, origin[2] + most.z},
                                  scene->cell_size};
}

void scene_write(vlp_machine *machine, vlp_stage stage, const fused_scene *scene,
                 const view_set *photos, const scope *made, cpu_scene *written) {
    block_writer work = {.trees = scene->trees,
                         .records = scene->records,
                         .parts.in_colour = photos->in_colour,
                         .has_guesses = scene->background};
    written->count = 0;
    memcpy(written->origin, scene->plan.blocks[0].origin, sizeof written->origin);
    for (int index = 0; vlp_machine_works(machine) && index < scene->plan.count; index++) {
        work.whole = &scene->plan.blocks[index];
        vlp_block part = *work.whole;
        work.block = made->kind == TILE ? &part : work.whole;
        if (made->kind == TILE ? clip_block(&part, &made->core, photos->origin, work.first)
                               : made->kind == WHOLE_SCENE || index >= scene->plan.region_count) {
            written->grids[written->count] = vlp_block_grid(work.block, written->origin, 0);
            written->blocks[written->count] =
                write_block(machine, vlp_stage_step(stage, index, scene->plan.count), work);
            written->blocks[written->count++].geometry = work.whole;
        }
        work.trees += vlp_block_tree_count(work.whole);
    }
    if (scene->background) {
        background_write(machine, scene->background_side, scene->background);
        write_extent(machine, scene, photos->origin);
    }
}
