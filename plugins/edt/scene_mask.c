#include "scene_mask.h"

#include <voxloupe/box.h>

enum { BOX_NUMBERS = 6, MARGIN_VOXELS = 4 };

static const double USUAL_VOXELS = 0x1p27, MAX_VOXELS = 0x1p36;
/* A learned scene's leaves follow the pixels, and are finer than its surfaces are exact. */
static const double USUAL_LEARNED_VOXELS = 0x1p25;
static const double USUAL_OCCUPANCY = 0.3;
static const double ROUNDING = 1e-6; /* of a voxel */

static vlp_status check_box(const scene_reader *scene, const double given[BOX_NUMBERS],
                            const double box[BOX_NUMBERS]) {
    vlp_run *run = scene->machine->run;
    for (int axis = 0; axis < 3; axis++)
        if (given[axis] >= box[axis + 3] || given[axis + 3] <= box[axis])
            return vlp_fail(run,
                            "%s: --box misses the scene, which spans %.9g,%.9g,%.9g,%.9g,%.9g,%.9g",
                            scene->name, box[0], box[1], box[2], box[3], box[4], box[5]);
    return VLP_OK;
}

static double cells_along(const double box[BOX_NUMBERS], int axis, double cell_size) {
    return fmax(ceil((box[axis + 3] - box[axis]) / cell_size - ROUNDING), 1);
}

static double voxels_in(const double box[BOX_NUMBERS], double cell_size) {
    return cells_along(box, 0, cell_size) * cells_along(box, 1, cell_size) *
           cells_along(box, 2, cell_size);
}

/* Of a scene with guesses this is the observed part, with a margin of voxels that line up with
 * leaves.
 */
static void default_box(const double whole[BOX_NUMBERS], const double observed[BOX_NUMBERS],
                        double cell_size, double box[BOX_NUMBERS]) {
    for (int axis = 0; axis < 3; axis++) {
        const double before = floor((observed[axis] - whole[axis]) / cell_size) - MARGIN_VOXELS;
        box[axis] = whole[axis] + fmax(before, 0) * cell_size;
        box[3 + axis] = fmin(observed[3 + axis] + MARGIN_VOXELS * cell_size, whole[3 + axis]);
    }
}

/* Sets the region, and the cell size that suits it unless --cell-size is given. */
static vlp_status choose_region(const scene_reader *scene, double box[BOX_NUMBERS],
                                double *cell_size) {
    vlp_run *run = scene->machine->run;
    double whole[BOX_NUMBERS], observed[BOX_NUMBERS];
    scene_bounds(scene, whole);
    const double *given;
    vlp_status status =
        vlp_read_box(run, "--box takes x0,y0,z0,x1,y1,z1, with the least corner first", &given);
    if (given)
        status = check_box(scene, given, whole);
    if (status != VLP_OK)
        return status;
    memcpy(observed, whole, sizeof observed);
    *cell_size = fmax(scene_narrow_to_observed(scene, observed), scene_finest_edge(scene));
    while (voxels_in(given ? given : observed, *cell_size) >
           (scene->is_learned ? USUAL_LEARNED_VOXELS : USUAL_VOXELS))
        *cell_size *= 2;
    *cell_size = vlp_number_or(run, "cell-size", *cell_size);
    if (given)
        memcpy(box, given, sizeof whole);
    else
        default_box(whole, observed, *cell_size, box);
    return scene->machine->status;
}

/* A scene that counts no observations is a made-up model, so the space around it is empty. */
static uint8_t unobserved_state(const scene_reader *scene) {
    vlp_run *run = scene->machine->run;
    static const uint8_t choices[] = {EDT_FREE, EDT_OCCUPIED, EDT_UNKNOWN};
    const double choice = run->host->number(run, "unobserved");
    if (!isnan(choice))
        return choices[(int)choice];
    return scene->weights_part ? EDT_UNKNOWN : EDT_FREE;
}

vlp_status edt_scene_grid(const scene_reader *scene, edt_grid *grid) {
    static const char *const origin_keys[] = {"origin_x", "origin_y", "origin_z"};
    vlp_run *run = scene->machine->run;
    if (scene->count == 0)
        return vlp_fail(run, "%s: the scene has no blocks", scene->name);
    double box[BOX_NUMBERS], cell_size;
    const vlp_status status = choose_region(scene, box, &cell_size);
    if (status != VLP_OK)
        return status;
    *grid = (edt_grid){.cell_size = cell_size,
                       .occupancy = vlp_number_or(run, "occupancy", USUAL_OCCUPANCY),
                       .unobserved = unobserved_state(scene)};
    for (int axis = 0; axis < 3; axis++) {
        const double cells = cells_along(box, axis, grid->cell_size);
        if (cells > EDT_MAX_SIDE || voxels_in(box, grid->cell_size) > MAX_VOXELS)
            return vlp_fail(run, "%s: %.3g voxels are too many; raise --cell-size or shrink --box",
                            scene->name, voxels_in(box, grid->cell_size));
        grid->cells[axis] = (int64_t)cells;
        grid->origin[axis] = box[axis];
        run->host->metric(run, origin_keys[axis], box[axis]);
    }
    run->host->metric(run, "cell_size", grid->cell_size);
    return VLP_OK;
}

void edt_scene_paint(const scene_reader *scene, vlp_stage stage, const edt_grid *grid) {
    vlp_machine *machine = scene->machine;
    const bool cautious = grid->unobserved != EDT_FREE;
    if (cautious && !scene->weights_part)
        vlp_warn(machine->run, "the scene holds no counts of observations, so only the space "
                               "outside its blocks is unobserved");
    const size_t voxels = (size_t)(grid->cells[0] * grid->cells[1] * grid->cells[2]);
    memset(grid->mask, grid->unobserved, voxels);
    for (int item = 0; cautious && item < scene->count; item++)
        edt_grid_clear(grid, scene_geometry(scene, item));
    const vlp_team team = vlp_team_of(machine->run);
    const int parts =
        SCENE_TREES | SCENE_ALPHA | (cautious || scene->has_guesses ? SCENE_WEIGHTS : 0);
    for (int item = 0; vlp_machine_works(machine) && item < scene->count; item++) {
        if (!edt_grid_meets(grid, scene_geometry(scene, item)))
            continue;
        const scene_block block = scene_read_block(scene, item, parts);
        if (vlp_machine_works(machine) &&
            !edt_grid_paint(grid, &block, &team, vlp_stage_step(stage, item, scene->count)))
            machine->status = VLP_CANCELLED;
        scene_release_block(scene, &block);
    }
}
