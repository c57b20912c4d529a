#include "scene.h"

#include "clearance.h"

/* The outputs in colour, and a photograph of four floats. */
enum { MOST_PIXEL_BYTES = (5 + 4) * sizeof(float) + 1 };

static uint32_t quantise(float value, int most) {
    return (uint32_t)lrintf(vlp_clampf(value, 0, 1) * (float)most);
}

static void convert_cells(const scene_block *stored, size_t first, size_t count, void *elements) {
    const scene_block block = *stored; /* a copy, which the stores below cannot alias */
    raycast_cell *packed = elements;
    for (size_t cell = 0; cell < count; cell++) {
        float rgb[3];
        scene_cell_colour(&block, first + cell, rgb);
        const float density = scene_cell_density(&block, first + cell);
        packed[cell].alpha = scene_cell_is_guessed(&block, first + cell) ? -density : density;
        packed[cell].colour = block.appearance == VLP_GAUSS_RGB
                                  ? quantise(rgb[0], RAYCAST_RED_MOST) << 21 |
                                        quantise(rgb[1], RAYCAST_GREEN_MOST) << 10 |
                                        quantise(rgb[2], RAYCAST_BLUE_MOST)
                                  : vlp_bits_of(rgb[0]);
    }
}

static void convert_slopes(const scene_block *block, size_t first, size_t count, void *elements) {
    raycast_slopes *packed = elements;
    for (size_t cell = 0; cell < count; cell++)
        for (size_t channel = 0; channel < 3; channel++) {
            uint32_t word = 0;
            for (size_t axis = 0; axis < 3; axis++)
                word |= (uint32_t)(RAYCAST_LEVEL_SLOPE +
                                   scene_cell_slope(block, first + cell, channel, axis))
                        << 8 * axis;
            packed[cell].of[channel] = word;
        }
}

void raycast_scene_bind(const scene_buffers *packed, raycast_memory *memory) {
    memory->trees = packed->trees;
    memory->cells = packed->cells[0];
    memory->corners = packed->cells[1];
    memory->slopes = packed->cells[2];
}

scene_packer raycast_scene_open(vlp_machine *machine) {
    scene_packer scene = scene_packer_open(machine, "scene");
    scene.arrays[0] =
        (scene_array){"cells", sizeof(raycast_cell), convert_cells,
                      .parts = SCENE_ALPHA | (scene.source.is_learned ? 0 : SCENE_COLOURS) |
                               (scene.source.has_guesses ? SCENE_WEIGHTS : 0)};
    if (scene.source.is_learned) {
        scene.arrays[1] =
            (scene_array){.name = "radiance_corners", .cell_bytes = sizeof(vlp_corners)};
        scene.arrays[2] =
            (scene_array){"slopes", sizeof(raycast_slopes), convert_slopes, .parts = SCENE_SLOPES};
    }
    return scene;
}

static size_t most_view_bytes(vlp_run *run) {
    return most_view_pixels(run, "views") * MOST_PIXEL_BYTES;
}

/* Whether the packed scene leaves room to read its largest block, and later to draw a view. */
static bool fits_memory(const scene_packer *scene) {
    vlp_run *run = scene->source.machine->run;
    const size_t viewing = most_view_bytes(run);
    const size_t read_bytes = scene->source.is_learned
                                  ? sizeof(vlp_corners)
                                  : sizeof(float) + scene->source.record_bytes +
                                        (scene->source.has_guesses ? sizeof(uint16_t) : 0);
    size_t beside = viewing, cell_bytes = 0;
    for (int array = 0; array < SCENE_MOST_ARRAYS; array++)
        cell_bytes += scene->arrays[array].cell_bytes;
    for (int index = 0; index < scene->slab_count; index++) {
        const size_t reading = scene->slabs[index].cell_count * read_bytes;
        beside = reading > beside ? reading : beside;
    }
    const size_t packed = scene->tree_count * sizeof(vlp_tree) + scene->cell_count * cell_bytes +
                          (size_t)scene->slab_count * sizeof(vlp_grid);
    return scene->cell_count <= UINT32_MAX &&
           packed + beside <= run->host->memory_left(run, VLP_CPU) &&
           packed + viewing <= run->host->memory_left(run, run->backend);
}

scene_buffers raycast_scene_pack(scene_packer *scene, vlp_stage stage) {
    vlp_machine *machine = scene->source.machine;
    vlp_run *run = machine->run;
    const size_t largest = vlp_largest_buffer(run);
    scene_plan_slabs(scene, stage, largest);
    if (vlp_machine_works(machine) && scene->source.count && !scene->source.appearance &&
        !scene->source.is_learned && run->host->number(run, "mode") == RAYCAST_COLOUR)
        vlp_warn(run, "the scene has no appearance that render knows, so it is drawn in white");
    /* Streaming a single slab would save no memory. */
    if (scene->slab_count < 2 ||
        (scene->slab_count == scene->source.count &&
         scene_arrays_fit(scene, scene->tree_count, scene->cell_count, largest) &&
         fits_memory(scene)))
        return scene_pack_and_keep(scene, stage);
    return (scene_buffers){.grids = scene_pack_grids(scene)};
}

typedef struct clearance_work {
    const scene_buffers *packed;
    size_t tree_count;
    uint8_t *clearances;
} clearance_work;

static void measure_octant(const void *context, int index, int worker) {
    (void)worker;
    const clearance_work *work = context;
    const int octant = index % RAYCAST_OCTANTS;
    raycast_measure_clearance(&work->packed->grids[index / RAYCAST_OCTANTS], work->packed->trees,
                              work->packed->cells[0], octant,
                              work->clearances + (size_t)octant * work->tree_count);
}

static void keep_clearances(const scene_packer *scene, vlp_stage stage, size_t bytes) {
    vlp_machine *machine = scene->source.machine;
    vlp_run *run = machine->run;
    scene_buffers packed;
    if (!scene_find_kept(scene, VLP_CPU, &packed))
        machine->status = VLP_FAILED;
    const clearance_work work = {&packed, scene->tree_count,
                                 vlp_machine_take(machine, bytes, VLP_CPU)};
    if (vlp_machine_for(machine, stage, RAYCAST_OCTANTS * scene->source.count, measure_octant,
                        &work))
        run->host->keep(run, "scene", "clearances", work.clearances);
    vlp_machine_release(machine, work.clearances);
}

const uint8_t *raycast_scene_clearances(const scene_packer *scene, const scene_buffers *packed,
                                        vlp_stage stage) {
    vlp_machine *machine = scene->source.machine;
    vlp_run *run = machine->run;
    if (!vlp_machine_works(machine) || !packed->trees ||
        (run->backend != VLP_CPU && !scene->source.is_learned))
        return NULL;
    const uint8_t *kept = run->host->kept(run, "scene", "clearances", run->backend);
    const size_t bytes = RAYCAST_OCTANTS * scene->tree_count, needed = bytes + most_view_bytes(run);
    if (kept || needed > run->host->memory_left(run, VLP_CPU) ||
        needed > run->host->memory_left(run, run->backend))
        return kept;
    keep_clearances(scene, stage, bytes);
    return run->host->kept(run, "scene", "clearances", run->backend);
}
