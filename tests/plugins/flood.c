/* Fills a picture with one grey. Below 100 it never finishes, and waits to be cancelled. */
#include <voxloupe/plugin.h>

#include <string.h>
#include <unistd.h>

static vlp_status flood(vlp_run *run) {
    const vlp_array *image = run->host->read(run, "image", 0, NULL, VLP_CPU);
    const int grey = (int)run->host->number(run, "grey");
    if (!image)
        return VLP_FAILED;
    if (grey == 255)
        return vlp_fail(run, "that is too bright");
    while (grey < 100 && run->host->progress(run, 0.5, "Waiting"))
        usleep(2000);
    const vlp_shape shape =
        vlp_image_shape(image->shape.extent[1], image->shape.extent[0], 1, VLP_U8);
    void *flooded = run->host->write(run, "flooded", 0, NULL, &shape, VLP_CPU);
    return flooded && memset(flooded, grey, vlp_shape_bytes(&shape)) ? VLP_OK : VLP_FAILED;
}

static const vlp_port INPUTS[] = {{.key = "image", .help = "For its size", .kinds = VLP_IMAGE},
                                  {0}};
static const vlp_port OUTPUTS[] = {{.key = "flooded", .help = "One grey", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "grey", .help = "Its level", .type = VLP_INTEGER, .initial = "120", .maximum = 255},
    {0}};
const vlp_operation FLOOD = {"flood", "Fill a picture", INPUTS,
                             OUTPUTS, PARAMETERS,       .run_cpu = flood};
