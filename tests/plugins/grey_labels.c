/* Labels each pixel by its grey level, from so high up that floats would confuse neighbours. */
#include <voxloupe/plugin.h>

#include <string.h>

enum { FIRST_LABEL = 1 << 30, FLAT_GREY = 30 };

static vlp_status label_levels(vlp_run *run) {
    const vlp_array *image = run->host->read(run, "image", 0, NULL, VLP_CPU);
    if (!image)
        return VLP_FAILED;
    vlp_shape shape = image->shape;
    shape.type = VLP_I32;
    int32_t *labels = run->host->write(run, "labels", 0, NULL, &shape, VLP_CPU);
    if (!labels)
        return VLP_FAILED;
    for (size_t index = 0; index < vlp_shape_count(&shape); index++)
        labels[index] = FIRST_LABEL + ((const uint8_t *)image->data)[index];
    if (!run->host->wanted(run, "flat"))
        return VLP_OK;
    void *flat = run->host->write(run, "flat", 0, NULL, &image->shape, VLP_CPU);
    if (flat)
        memset(flat, FLAT_GREY, vlp_shape_bytes(&image->shape));
    return flat ? VLP_OK : VLP_FAILED;
}

static const vlp_port INPUTS[] = {
    {.key = "image", .help = "Grey", .kinds = VLP_IMAGE, .types = VLP_U8}, {0}};
static const vlp_port OUTPUTS[] = {
    {.key = "labels", .help = "One a level", .kinds = VLP_LABELS},
    {.key = "flat", .help = "All one grey", .kinds = VLP_IMAGE, .flags = VLP_OPTIONAL},
    {0}};
const vlp_operation GREY_LABELS = {"grey-labels", "Label the grey levels", INPUTS, OUTPUTS,
                                   .run_cpu = label_levels};
