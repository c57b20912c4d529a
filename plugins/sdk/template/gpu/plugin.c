/* Declares the filter of filter.h, and launches it on whichever backend the run has. */
#include "filter.h"

#include <voxloupe/machine.h>
#include <voxloupe/plugin.h>

/* The host owns all memory, and has recorded why when a call gives NULL. */
static vlp_status filter(vlp_run *run) {
    const vlp_host *host = run->host;
    const vlp_array *image = host->read(run, "image", 0, NULL, run->backend);
    if (!image)
        return VLP_FAILED;
    const int height = (int)image->shape.extent[0], width = (int)image->shape.extent[1];
    const vlp_shape shape = vlp_image_shape(width, height, 1, VLP_F32);
    float *result = host->write(run, "result", 0, NULL, &shape, run->backend);
    if (!result)
        return VLP_FAILED;

    const filter_constants constants = {width, height, vlp_photograph_of(&image->shape),
                                        (float)host->number(run, "gain")};
    /* The launch reports progress, and notices when the run is cancelled. */
    vlp_machine machine = {run, VLP_OK};
    vlp_machine_launch(&machine, (vlp_stage){"Filtering", 0, 1}, &filter_pixel_kernel, &constants,
                       &(filter_memory){image->data, result}, (vlp_extent){width, height, 1});
    return machine.status;
}

/* These tables make the subcommand, its help and its panel in the viewer. Each ends with {0}. */
static const vlp_port INPUTS[] = {
    {"image", "Any image", .kinds = VLP_IMAGE, .types = VLP_PHOTOGRAPH_TYPES}, {0}};
static const vlp_port OUTPUTS[] = {{"result", "Its edges", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {"gain", "Brightens faint edges", .type = VLP_REAL, .initial = "4", .maximum = 20}, {0}};
static const vlp_operation OPERATIONS[] = {
    {"@NAME@", "Find an image's edges", INPUTS, OUTPUTS, PARAMETERS, VLP_EVERY_BACKEND(filter)},
    {0}};

VLP_PLUGIN("@NAME@", "0.1", OPERATIONS);
