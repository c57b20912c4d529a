#include "reader.h"

scene_reader scene_reader_open(vlp_machine *machine, const char *port) {
    const vlp_input *input = machine->run->host->input(machine->run, port);
    scene_reader scene = {.machine = machine,
                          .port = port,
                          .name = input->name,
                          .count = (int)input->count,
                          .colour_part = vlp_appearance_part(input->parts),
                          .weights_part = vlp_weights_part(input->parts)};
    for (const char *const *part = input->parts; *part; part++) {
        scene.is_learned |= strcmp(*part, "radiance_corners") == 0;
        scene.has_slopes |= strcmp(*part, "radiance_slopes") == 0;
    }
    scene.has_guesses = scene.is_learned ||
                        machine->run->host->has(machine->run, port, VLP_WHOLE_SCENE, "background");
    if (scene.colour_part) {
        const vlp_shape record = vlp_part_shape(scene.colour_part, 1);
        scene.appearance = vlp_part_appearance(scene.colour_part);
        scene.record_bytes = vlp_shape_bytes(&record);
    }
    return scene;
}

const vlp_block *scene_geometry(const scene_reader *scene, int item) {
    vlp_run *run = scene->machine->run;
    return run->host->block(run, scene->port, item);
}

void scene_bounds(const scene_reader *scene, double box[6]) {
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = INFINITY;
        box[3 + axis] = -INFINITY;
        for (int item = 0; item < scene->count; item++) {
            const vlp_block *block = scene_geometry(scene, item);
            const double least = block->origin[axis];
            box[axis] = fmin(box[axis], least);
            box[3 + axis] = fmax(box[3 + axis], least + block->trees[axis] * block->tree_edge);
        }
    }
}

double scene_narrow_to_observed(const scene_reader *scene, double box[6]) {
    vlp_run *run = scene->machine->run;
    const vlp_array *stored = run->host->has(run, scene->port, VLP_WHOLE_SCENE, VLP_OBSERVED_EXTENT)
                                  ? vlp_machine_read(scene->machine, scene->port, VLP_WHOLE_SCENE,
                                                     VLP_OBSERVED_EXTENT, VLP_CPU)
                                  : NULL;
    if (!stored)
        return 0;
    const vlp_observed_extent extent = *(const vlp_observed_extent *)stored->data;
    vlp_machine_release(scene->machine, stored->data);
    const bool is_sound =
        extent.usual_edge >= scene_finest_edge(scene) && extent.usual_edge <= box[3] - box[0];
    return is_sound && vlp_observed_narrow(&extent, box, box + 3) ? extent.usual_edge : 0;
}

double scene_finest_edge(const scene_reader *scene) {
    double finest = INFINITY;
    for (int item = 0; item < scene->count; item++) {
        const vlp_block *block = scene_geometry(scene, item);
        finest = fmin(finest, ldexp(block->tree_edge, -block->max_depth));
    }
    return finest;
}

/* An empty array if the part is not wanted, has no name or cannot be read. */
static vlp_array read_part(const scene_reader *scene, int item, bool wanted, const char *part) {
    const vlp_array *array =
        wanted && part ? vlp_machine_read(scene->machine, scene->port, item, part, VLP_CPU) : NULL;
    return array ? *array : (vlp_array){0};
}

scene_block scene_read_block(const scene_reader *scene, int item, int parts) {
    const vlp_array trees = read_part(scene, item, parts & SCENE_TREES, "trees");
    const vlp_array alpha = read_part(scene, item, parts & SCENE_ALPHA, "alpha");
    const vlp_array records = read_part(scene, item, parts & SCENE_COLOURS, scene->colour_part);
    const vlp_array weights = read_part(scene, item, parts & SCENE_WEIGHTS, scene->weights_part);
    const vlp_array slopes =
        read_part(scene, item, parts & SCENE_SLOPES && scene->has_slopes, "radiance_slopes");
    return (scene_block){.geometry = scene_geometry(scene, item),
                         .trees = trees.data,
                         .alpha = alpha.data,
                         .cell_count = vlp_shape_count(&alpha.shape),
                         .records = records.data,
                         .appearance = records.data ? scene->appearance : VLP_NO_APPEARANCE,
                         .weights = weights.data,
                         .weight_fields = (size_t)weights.shape.channels,
                         .slopes = slopes.data,
                         .is_learned = scene->is_learned,
                         .has_guesses = scene->has_guesses};
}

void scene_release_block(const scene_reader *scene, const scene_block *block) {
    vlp_machine_release(scene->machine, block->trees);
    vlp_machine_release(scene->machine, block->alpha);
    vlp_machine_release(scene->machine, block->records);
    vlp_machine_release(scene->machine, block->weights);
    vlp_machine_release(scene->machine, block->slopes);
}
