/* Writes the model, and carries the parts of "from" that it does not hold over to its new cells. */
#include "model.h"

static void *open_part(vlp_machine *machine, int block, const char *part, vlp_shape shape) {
    return vlp_machine_write(machine, "scene", block, part, &shape, VLP_CPU);
}

static size_t cells_of(const bayes_model *model, int block) {
    return model->blocks[block + 1].first_cell - model->blocks[block].first_cell;
}

static void fetch_trees(const bayes_model *model, int block, vlp_tree *trees) {
    const bayes_block *place = &model->blocks[block];
    const size_t count = place[1].first_tree - place->first_tree;
    if (vlp_machine_download(model->machine, trees, model->memory.trees,
                             place->first_tree * sizeof *trees, count * sizeof *trees))
        for (size_t index = 0; index < count; index++)
            trees[index].first_cell -= place->first_cell;
}

static void save_cells(const bayes_model *model, int block, const char *part, const void *all) {
    const vlp_shape one = vlp_part_shape(part, 1);
    const vlp_shape shape = vlp_part_shape(part, (int64_t)cells_of(model, block));
    vlp_machine_download(model->machine, open_part(model->machine, block, part, shape), all,
                         model->blocks[block].first_cell * vlp_shape_bytes(&one),
                         vlp_shape_bytes(&shape));
}

/* A part of unknown layout may come as plain bytes, and a block may lack it. This gives its shape
 * for one cell, or 0 channels unless the blocks that have it agree on a whole record a cell. */
static vlp_shape record_shape(const bayes_model *model, const char *part) {
    vlp_machine *machine = model->machine;
    vlp_shape record = vlp_part_shape(part, 1);
    if (record.channels)
        return record;
    for (int block = 0; block < model->constants.block_count; block++) {
        if (!machine->run->host->has(machine->run, "from", block, part))
            continue;
        const vlp_array *trees = vlp_machine_read(machine, "from", block, "trees", VLP_CPU);
        const vlp_array *stored = vlp_machine_read(machine, "from", block, part, VLP_CPU);
        if (!stored)
            break;
        const int64_t cells = (int64_t)vlp_cells_addressed(
            trees->data, vlp_block_tree_count(bayes_geometry(model, block)));
        vlp_shape found = stored->shape;
        const bool whole = found.extent[0] % cells == 0;
        found.extent[0] /= cells;
        vlp_machine_release(machine, stored->data);
        vlp_machine_release(machine, trees->data);
        if (!whole || (record.channels && vlp_shape_bytes(&found) != vlp_shape_bytes(&record))) {
            vlp_warn(machine->run,
                     "the part '%s' is left out, since it has no whole record for each cell", part);
            return vlp_part_shape(part, 1);
        }
        record = found;
    }
    return record;
}

static void carry_tree(vlp_tree old, vlp_tree grown, const char *from, char *to, size_t bytes,
                       bool is_inherited) {
    size_t cell = grown.first_cell;
    int node = 0;
    do {
        if (is_inherited || bayes_node_exists(old, node))
            memcpy(to + cell * bytes, from + bayes_node_cell(old, node) * bytes, bytes);
        cell++;
    } while ((node = bayes_node_after(grown, node)) != 0);
}

static void carry_part(const bayes_model *model, int block, const char *part, vlp_shape shape) {
    vlp_machine *machine = model->machine;
    const size_t bytes = vlp_shape_bytes(&shape);
    shape.extent[0] *= (int64_t)cells_of(model, block);
    char *cells = open_part(machine, block, part, shape);
    if (!cells)
        return;
    memset(cells, 0, vlp_shape_bytes(&shape));
    if (!machine->run->host->has(machine->run, "from", block, part))
        return;
    const size_t count = vlp_block_tree_count(bayes_geometry(model, block));
    vlp_tree *grown = vlp_machine_take(machine, count * sizeof *grown, VLP_CPU);
    fetch_trees(model, block, grown);
    const vlp_array *old = vlp_machine_read(machine, "from", block, "trees", VLP_CPU);
    const vlp_array *stored = vlp_machine_read(machine, "from", block, part, VLP_CPU);
    if (!stored)
        return;
    const bool is_inherited = !vlp_part_is(part, "boxm2_num_obs");
    for (size_t index = 0; index < count; index++)
        carry_tree(((const vlp_tree *)old->data)[index], grown[index], stored->data, cells, bytes,
                   is_inherited);
    vlp_machine_release(machine, stored->data);
    vlp_machine_release(machine, old->data);
    vlp_machine_release(machine, grown);
}

static void carry_other_parts(const bayes_model *model) {
    for (const char *const *part = model->from->parts; *part; part++) {
        if (strcmp(*part, "trees") == 0 || strcmp(*part, "alpha") == 0 ||
            strcmp(*part, model->record_part) == 0 || strcmp(*part, model->count_part) == 0)
            continue;
        /* They would be drawn in place of the means that were updated. */
        if (vlp_part_is(*part, "radiance_corners"))
            vlp_warn(model->machine->run,
                     "the Bayesian update keeps only the cells' means of a learned scene");
        if (vlp_part_is(*part, "radiance_corners") || vlp_part_is(*part, "radiance_slopes"))
            continue;
        const vlp_shape record = record_shape(model, *part);
        for (int block = 0; record.channels && block < model->constants.block_count; block++)
            carry_part(model, block, *part, record);
    }
}

/* A draft keeps its background, which also tells readers that it holds guesses. */
static void carry_whole_parts(vlp_machine *machine) {
    static const char *const PARTS[] = {"background", VLP_OBSERVED_EXTENT};
    for (size_t index = 0; index < sizeof PARTS / sizeof *PARTS; index++) {
        if (!machine->run->host->has(machine->run, "from", VLP_WHOLE_SCENE, PARTS[index]))
            continue;
        const vlp_array *stored =
            vlp_machine_read(machine, "from", VLP_WHOLE_SCENE, PARTS[index], VLP_CPU);
        void *copy =
            stored ? open_part(machine, VLP_WHOLE_SCENE, PARTS[index], stored->shape) : NULL;
        if (copy)
            memcpy(copy, stored->data, vlp_shape_bytes(&stored->shape));
    }
}

void bayes_save(const bayes_model *model, vlp_stage stage) {
    vlp_machine *machine = model->machine;
    const int blocks = model->constants.block_count;
    for (int block = 0; block < blocks; block++) {
        if (!vlp_machine_progress(machine, vlp_stage_step(stage, block, blocks)))
            return;
        const vlp_block *geometry = bayes_geometry(model, block);
        if (machine->run->host->add_block(machine->run, "scene", geometry) < 0)
            machine->status = VLP_FAILED;
        fetch_trees(model, block,
                    open_part(machine, block, "trees", vlp_block_tree_shape(geometry)));
        save_cells(model, block, "alpha", model->memory.alpha);
        save_cells(model, block, model->record_part, model->memory.records);
        save_cells(model, block, model->count_part, model->memory.counts);
    }
    if (!model->from)
        return;
    carry_other_parts(model);
    if (!scene_reader_open(machine, "from").is_learned)
        carry_whole_parts(machine);
}
