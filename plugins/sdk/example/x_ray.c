/* Casts the functor of x_ray.h through a scene from each of a set of views, on any backend.
 * A sum takes its terms in any order, so the blocks are cast one by one, as they are stored. */
#include "x_ray.h"

#include <voxloupe/machine.h>
#include <voxloupe/plugin.h>

static void cast_view(vlp_machine *machine, vlp_stage stage, int view) {
    vlp_run *run = machine->run;
    const vlp_host *host = run->host;
    const vlp_camera *camera = host->camera(run, "views", view);
    const vlp_shape shape = vlp_image_shape(camera->width, camera->height, 1, VLP_F32);
    x_ray_memory memory = {.thickness =
                               host->write(run, "thickness", view, NULL, &shape, run->backend)};
    if (!memory.thickness)
        machine->status = VLP_FAILED;

    /* Floats are measured from the camera, so a scene far from the world's origin stays exact. */
    const x_ray_constants constants = {vlp_camera_optics(camera, camera->centre),
                                       (float)host->number(run, "density")};
    const vlp_extent pixels = {camera->width, camera->height, 1};
    vlp_machine_launch(machine, vlp_stage_part(stage, 0, 0), &x_ray_clear_kernel, &constants,
                       &memory, pixels);
    const int blocks = (int)host->input(run, "scene")->count;
    for (int block = 0; block < blocks; block++) {
        const vlp_array *trees = vlp_machine_read(machine, "scene", block, "trees", run->backend);
        const vlp_array *alpha = vlp_machine_read(machine, "scene", block, "alpha", run->backend);
        if (!trees || !alpha)
            return;
        const vlp_grid grid = vlp_block_grid(host->block(run, "scene", block), camera->centre, 0);
        memory.grid = vlp_machine_copy(machine, &grid, sizeof grid);
        memory.trees = trees->data;
        memory.alpha = alpha->data;
        vlp_machine_launch(machine, vlp_stage_step(stage, block, blocks), &x_ray_add_block_kernel,
                           &constants, &memory, pixels);
        vlp_machine_release(machine, memory.grid);
        vlp_machine_release(machine, memory.trees);
        vlp_machine_release(machine, memory.alpha);
    }
    if (vlp_machine_works(machine))
        machine->status = host->hand_over(run, view);
}

static vlp_status cast(vlp_run *run) {
    vlp_machine machine = {run, VLP_OK};
    const int views = (int)run->host->input(run, "views")->count;
    for (int view = 0; view < views && vlp_machine_works(&machine); view++)
        cast_view(&machine, vlp_stage_step((vlp_stage){"Casting", 0, 1}, view, views), view);
    return machine.status;
}

static const vlp_port INPUTS[] = {{"scene", "What to look through", .kinds = VLP_SCENE},
                                  {"views", "Where to look from", .kinds = VLP_VIEWS},
                                  {0}};
static const vlp_port OUTPUTS[] = {
    {"thickness", "Of matter along each ray", "world units", VLP_FIELD, .flags = VLP_PER_VIEW},
    {0}};
static const vlp_parameter PARAMETERS[] = {
    {"density", "Above which a cell is matter", "per world unit", "1", .type = VLP_REAL}, {0}};
static const vlp_operation OPERATIONS[] = {{"x-ray", "Measure the matter along rays", INPUTS,
                                            OUTPUTS, PARAMETERS, VLP_EVERY_BACKEND(cast)},
                                           {0}};

VLP_PLUGIN("x-ray", "1.0", OPERATIONS);
