/* The operation `depth`. */
#include "operations.h"

#include "inputs/photographs.h"
#include "matching/matching.h"
#include "surfels/cloud.h"
#include <common/views/loading.h>

/* NULL if the output is not wanted. */
static float *open_output(vlp_machine *machine, const char *port, int view, int channels) {
    vlp_run *run = machine->run;
    const vlp_camera *camera = run->host->camera(run, "views", view);
    const vlp_shape shape = vlp_image_shape(camera->width, camera->height, channels, VLP_F32);
    return run->host->wanted(run, port)
               ? vlp_machine_write(machine, port, view, NULL, &shape, run->backend)
               : NULL;
}

static void write_views(vlp_machine *machine, vlp_stage stage, const depth_maps *maps) {
    vlp_run *run = machine->run;
    for (int view = 0; vlp_machine_works(machine) && view < maps->photos->count; view++) {
        float *depths = open_output(machine, "depth", view, 1);
        float *normals = open_output(machine, "normals", view, 3);
        matching_export_view(machine, vlp_stage_step(stage, view, maps->photos->count), maps, view,
                             run->host->camera(run, "views", view), depths, normals);
        if (vlp_machine_works(machine))
            machine->status = run->host->hand_over(run, view);
    }
}

static void write_points(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                         vlp_bounds region) {
    size_t count;
    const cloud_point *points = cloud_fuse(machine, stage, maps, region, &count);
    const vlp_shape places = {{(int64_t)count}, 1, 3, VLP_F64};
    const vlp_shape colours = {{(int64_t)count}, 1, 3, VLP_U8};
    double *place = vlp_machine_write(machine, "points", 0, NULL, &places, VLP_CPU);
    uint8_t *colour = vlp_machine_write(machine, "points", 0, "colour", &colours, VLP_CPU);
    for (size_t index = 0; colour && index < count; index++) {
        const vlp_vec at = points[index].place;
        const float local[3] = {at.x, at.y, at.z};
        for (size_t axis = 0; axis < 3; axis++) {
            place[3 * index + axis] = maps->photos->origin[axis] + local[axis];
            colour[3 * index + axis] = (uint8_t)(points[index].colour >> 8 * axis);
        }
    }
}

vlp_status depth_run(vlp_run *run) {
    vlp_machine machine = {run, VLP_OK};
    const bool with_points = run->host->wanted(run, "points");
    const size_t bytes_per_pixel =
        MATCHING_BYTES_PER_PIXEL + (with_points ? CLOUD_BYTES_PER_PIXEL : 8);
    view_set photos;
    bool boxed;
    photographs_load(&machine, (vlp_stage){NULL, 0, 0.04}, false, bytes_per_pixel, &photos);
    const vlp_bounds region = view_set_region(&machine, &photos, &boxed);
    if (!vlp_machine_works(&machine))
        return machine.status;
    const depth_maps maps =
        matching_run(&machine, (vlp_stage){"Matching", 0.04, 0.92}, &photos, region, 0, false);
    write_views(&machine, (vlp_stage){"Writing depth", 0.92, 0.96}, &maps);
    if (with_points)
        write_points(&machine, (vlp_stage){"Fusing points", 0.96, 1}, &maps, region);
    return machine.status;
}
