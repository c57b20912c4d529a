/* The operation `stereo`. */
#include "plugin_match.h"

enum { IMAGE_TYPES = VLP_U8 | VLP_U16 | VLP_F32 };

static const char *const SIDES[2] = {"left", "right"};

static vlp_status check_sizes(vlp_run *run, const stereo_image images[2]) {
    const char *left = run->host->input(run, "left")->name;
    const char *right = run->host->input(run, "right")->name;
    const int64_t *a = images[STEREO_LEFT].array.shape.extent;
    const int64_t *b = images[STEREO_RIGHT].array.shape.extent;
    if (a[0] != b[0] || a[1] != b[1])
        return vlp_fail(run, "%s: it is %lld×%lld, but %s is %lld×%lld; a pair has one size", right,
                        (long long)b[1], (long long)b[0], left, (long long)a[1], (long long)a[0]);
    if (a[0] > STEREO_MAX_SIDE || a[1] > STEREO_MAX_SIDE)
        return vlp_fail(run, "%s: stereo takes at most %d pixels a side", left, STEREO_MAX_SIDE);
    return VLP_OK;
}

static vlp_status read_images(vlp_run *run, stereo_image images[2]) {
    float whites[2];
    for (int side = 0; side < 2; side++) {
        const vlp_array *array = run->host->read(run, SIDES[side], 0, NULL, run->backend);
        const vlp_array *samples = !array || array->shape.type == VLP_U8
                                       ? array
                                       : run->host->read(run, SIDES[side], 0, NULL, VLP_CPU);
        if (!samples)
            return VLP_FAILED;
        images[side].array = *array;
        whites[side] = stereo_image_white(samples);
    }
    const bool alike = images[0].array.shape.type == images[1].array.shape.type;
    for (int side = 0; side < 2; side++)
        images[side].gain = UINT16_MAX / (alike ? fmaxf(whites[0], whites[1]) : whites[side]);
    return check_sizes(run, images);
}

static vlp_status run_stereo(vlp_run *run) {
    stereo_image images[2];
    const vlp_status status = read_images(run, images);
    if (status != VLP_OK)
        return status;
    const int64_t *extent = images->array.shape.extent;
    const vlp_shape shape = vlp_image_shape(extent[1], extent[0], 1, VLP_F32);
    float *disparity = run->host->write(run, "disparity", 0, NULL, &shape, run->backend);
    return disparity ? stereo_match_pair(run, images, disparity, NULL) : VLP_FAILED;
}

static const vlp_port INPUTS[] = {
    {.key = "left",
     .help = "The left image of a rectified pair",
     .kinds = VLP_IMAGE,
     .types = IMAGE_TYPES},
    {.key = "right", .help = "The right image", .kinds = VLP_IMAGE, .types = IMAGE_TYPES},
    {0}};

static const vlp_port OUTPUTS[] = {{.key = "disparity",
                                    .help = "For the left view: its (x, y) matches (x - d, y)",
                                    .unit = "px",
                                    .kinds = VLP_DISPARITY},
                                   {0}};

static const vlp_operation OPERATIONS[] = {
    {
        .name = "stereo",
        .summary = "Find the disparity of a rectified pair with AD-Census",
        .inputs = INPUTS,
        .outputs = OUTPUTS,
        .parameters = STEREO_PARAMETERS,
        .run_cpu = run_stereo,
#ifdef VLP_WITH_CUDA
        .run_cuda = run_stereo,
#endif
    },
    {0}};

VLP_PLUGIN("stereo", VLP_VERSION, OPERATIONS);
