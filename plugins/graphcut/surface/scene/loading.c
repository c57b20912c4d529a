#include "loading.h"

#include "fusion.h"
#include "visibility.h"

#include <common/scene/reader.h>

/* Floats are finest near the origin, so that lies in a block with the smallest cells. */
static void choose_origin(const scene_reader *reader, surface_scene *scene) {
    double finest = INFINITY;
    for (int item = 0; item < scene->count; item++) {
        const vlp_block *block = scene_geometry(reader, item);
        for (int axis = 0; block->tree_edge < finest && axis < 3; axis++)
            scene->origin[axis] = block->origin[axis] + block->trees[axis] * block->tree_edge / 2;
        finest = fmin(finest, block->tree_edge);
    }
}

/* The block keeps its trees for the whole run. */
static surface_block lay_out_block(const scene_reader *reader, const surface_scene *scene,
                                   int item) {
    const vlp_block *geometry = scene_geometry(reader, item);
    surface_block block = {.trees = scene_read_block(reader, item, SCENE_TREES).trees,
                           .finest = geometry->tree_edge / VLP_TREE_SIDE,
                           .max_depth = geometry->max_depth};
    for (int axis = 0; axis < 3; axis++) {
        block.counts[axis] = geometry->trees[axis];
        block.origin[axis] = geometry->origin[axis] - scene->origin[axis];
    }
    return block;
}

static void read_cells(const scene_reader *reader, vlp_stage stage, surface_scene *scene,
                       int parts) {
    vlp_machine *machine = reader->machine;
    for (int item = 0; vlp_machine_works(machine) && item < scene->count; item++) {
        surface_block *block = &scene->blocks[item];
        const scene_block source = scene_read_block(reader, item, parts);
        if (!block->cells)
            block->cells = surface_take(machine, source.cell_count, sizeof *block->cells);
        surface_block_read(machine, vlp_stage_step(stage, item, scene->count), block, &source,
                           scene->learned);
        scene->weighted |= source.weights && block->observed;
        scene_release_block(reader, &source);
    }
}

bool surface_read_scene(vlp_machine *machine, vlp_stage stage, surface_scene *scene) {
    const scene_reader reader = scene_reader_open(machine, "scene");
    if (reader.count == 0)
        machine->status = vlp_fail(machine->run, "%s: the scene has no blocks", reader.name);
    *scene =
        (surface_scene){.name = reader.name, .coloured = reader.colour_part, .count = reader.count};
    const vlp_input *views = machine->run->host->input(machine->run, SURFACE_VIEWS);
    scene->knows_views = reader.has_guesses && views && views->count;
    scene->learned = reader.is_learned && scene->knows_views;
    scene->blocks = surface_take(machine, (size_t)scene->count, sizeof *scene->blocks);
    scene->boxes = surface_take(machine, 2 * (size_t)scene->count, sizeof *scene->boxes);
    choose_origin(&reader, scene);
    for (int item = 0; vlp_machine_works(machine) && item < scene->count; item++)
        scene->blocks[item] = lay_out_block(&reader, scene, item);
    const vlp_stage reading = vlp_stage_named(stage, "Reading the scene", 0, 0.5);
    read_cells(&reader, reading, scene, SCENE_CELLS);
    scene->weighted |= scene->learned;
    /* A scene that was built and not learned may have weights that are all 0. */
    if (reader.weights_part && !scene->weighted)
        read_cells(&reader, vlp_stage_part(reading, 1, 1), scene, SCENE_ALPHA | SCENE_COLOURS);
    if (!vlp_machine_works(machine))
        return false;
    surface_scene_index(scene);
    const vlp_stage lighting = vlp_stage_named(stage, "Finding what is visible", 0.5, 1);
    if (scene->learned)
        surface_fuse_views(machine, lighting, scene);
    for (int item = 0; !scene->learned && item < scene->count; item++)
        surface_block_visibility(machine, vlp_stage_step(lighting, item, scene->count), scene,
                                 &scene->blocks[item]);
    return vlp_machine_works(machine);
}
