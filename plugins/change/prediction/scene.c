#include "scene.h"

#include <common/scene/packing.h>

static void convert_densities(const scene_block *block, size_t first, size_t count,
                              void *elements) {
    float *densities = elements;
    for (size_t cell = 0; cell < count; cell++) {
        const float density = scene_cell_fitted_density(block, first + cell);
        densities[cell] =
            density > 0 || scene_cell_is_observed(block, first + cell) ? density : UNSEEN_DENSITY;
    }
}

packed_scene change_load_shape(vlp_machine *machine, vlp_stage stage, const char *port) {
    scene_packer packer = scene_packer_open(machine, port);
    const scene_reader *source = &packer.source;
    if (!source->count) {
        machine->status =
            vlp_fail(machine->run, "%s has no blocks to compare; make the scene with reconstruct",
                     source->name);
        return (packed_scene){0};
    }
    packer.arrays[0] = (scene_array){"densities", sizeof(float), convert_densities,
                                     .parts = SCENE_ALPHA | SCENE_WEIGHTS};
    if (source->appearance)
        packer.arrays[1] = (scene_array){source->colour_part, .cell_bytes = source->record_bytes};
    scene_buffers packed = {0};
    if (!scene_find_kept(&packer, machine->run->backend, &packed)) {
        scene_plan_slabs(&packer, stage, SIZE_MAX);
        if (vlp_machine_works(machine) && packer.cell_count > UINT32_MAX)
            machine->status =
                vlp_fail(machine->run, "%s has over 2^32 cells, which is more than change takes",
                         source->name);
        packed = scene_pack_and_keep(&packer, stage);
    }
    return (packed_scene){
        {source->count, vlp_appearance_format(source->appearance), source->is_learned},
        {packer.origin[0], packer.origin[1], packer.origin[2]},
        packed.grids,
        packed.trees,
        packed.cells[0],
        packed.cells[1]};
}

packed_scene change_load_scene(vlp_machine *machine, vlp_stage stage, const char *port) {
    const scene_reader source = scene_reader_open(machine, port);
    if (source.appearance || !source.count)
        return change_load_shape(machine, stage, port);
    machine->status =
        vlp_fail(machine->run,
                 "%s has no colours to compare photographs with; make the scene with reconstruct",
                 source.name);
    return (packed_scene){0};
}
