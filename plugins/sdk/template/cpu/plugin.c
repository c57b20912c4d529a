/* An image filter that finds edges. Make it your own from `edge_at` on. */
#include <voxloupe/kernel/photograph.h>
#include <voxloupe/plugin.h>

/* From 0 to 1, whatever the image's type and channels. The border repeats outwards. */
static float grey_at(const vlp_array *image, int x, int y) {
    const int height = (int)image->shape.extent[0], width = (int)image->shape.extent[1];
    const size_t pixel = (size_t)vlp_clamp(y, 0, height - 1) * width + vlp_clamp(x, 0, width - 1);
    return vlp_photograph_grey(vlp_photograph_of(&image->shape), image->data, pixel);
}

static float edge_at(const vlp_array *image, int x, int y, float gain) {
    const float across = grey_at(image, x + 1, y) - grey_at(image, x - 1, y);
    const float down = grey_at(image, x, y + 1) - grey_at(image, x, y - 1);
    return fminf(gain * sqrtf(across * across + down * down), 1);
}

/* The host owns all memory, and has recorded why when a call gives NULL. */
static vlp_status filter(vlp_run *run) {
    const vlp_host *host = run->host;
    const vlp_array *image = host->read(run, "image", 0, NULL, VLP_CPU);
    if (!image)
        return VLP_FAILED;
    const int height = (int)image->shape.extent[0], width = (int)image->shape.extent[1];
    const vlp_shape shape = vlp_image_shape(width, height, 1, VLP_F32);
    float *result = host->write(run, "result", 0, NULL, &shape, VLP_CPU);
    if (!result)
        return VLP_FAILED;

    const float gain = (float)host->number(run, "gain");
    for (int y = 0; y < height; y++) {
        if (!host->progress(run, (double)y / height, "Filtering"))
            return VLP_CANCELLED;
        for (int x = 0; x < width; x++)
            *result++ = edge_at(image, x, y, gain);
    }
    return VLP_OK;
}

/* These tables make the subcommand, its help and its panel in the viewer. Each ends with {0}. */
static const vlp_port INPUTS[] = {
    {"image", "Any image", .kinds = VLP_IMAGE, .types = VLP_PHOTOGRAPH_TYPES}, {0}};
static const vlp_port OUTPUTS[] = {{"result", "Its edges", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {"gain", "Brightens faint edges", .type = VLP_REAL, .initial = "4", .maximum = 20}, {0}};
static const vlp_operation OPERATIONS[] = {
    {"@NAME@", "Find an image's edges", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = filter}, {0}};

VLP_PLUGIN("@NAME@", "0.1", OPERATIONS);
