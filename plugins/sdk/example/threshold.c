/* An image filter: marks where an image's first channel is above a level. */
#include <voxloupe/plugin.h>

static vlp_status threshold(vlp_run *run) {
    const vlp_host *host = run->host;
    const vlp_array *image = host->read(run, "image", 0, NULL, VLP_CPU);
    if (!image)
        return VLP_FAILED;
    vlp_shape shape = image->shape;
    shape.channels = 1;
    shape.type = VLP_U8;
    uint8_t *mask = host->write(run, "mask", 0, NULL, &shape, VLP_CPU);
    if (!mask)
        return VLP_FAILED;

    const float *samples = image->data;
    const double level = host->number(run, "level");
    double marked = 0;
    const int64_t height = shape.extent[0], width = shape.extent[1];
    for (int64_t y = 0; y < height; y++) {
        if (!host->progress(run, (double)y / (double)height, "Marking"))
            return VLP_CANCELLED;
        for (int64_t pixel = y * width; pixel < (y + 1) * width; pixel++) {
            mask[pixel] = samples[pixel * image->shape.channels] > level;
            marked += mask[pixel];
        }
    }
    host->metric(run, "marked", marked);
    return VLP_OK;
}

static const vlp_port INPUTS[] = {
    {.key = "image", .help = "Any image", .kinds = VLP_IMAGE, .types = VLP_F32}, {0}};
static const vlp_port OUTPUTS[] = {{.key = "mask", .help = "Where it is bright", .kinds = VLP_MASK},
                                   {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "level", .help = "In the image's own numbers", .type = VLP_REAL, .initial = "127"},
    {0}};
static const vlp_operation OPERATIONS[] = {
    {"threshold", "Mark the bright pixels", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = threshold},
    {0}};

VLP_PLUGIN("threshold", "1.0", OPERATIONS);
