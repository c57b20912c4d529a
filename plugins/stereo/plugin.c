/* The operation `stereo`. */
#include "plugin_geometry.h"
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

static vlp_status match(vlp_run *run, const stereo_image images[2],
                        const vlp_calibration *calibration) {
    const int64_t *extent = images->array.shape.extent;
    const vlp_shape shape = vlp_image_shape(extent[1], extent[0], 1, VLP_F32);
    float *disparity = run->host->write(run, "disparity", 0, NULL, &shape, run->backend);
    const bool rated = run->host->wanted(run, "confidence");
    float *confidence =
        rated ? run->host->write(run, "confidence", 0, NULL, &shape, run->backend) : NULL;
    /* Every output has its memory first, since matching may use all that is left. */
    stereo_triangulation triangulation;
    if (!disparity || (rated && !confidence) ||
        !stereo_triangulation_prepare(run, calibration, images, disparity, &triangulation))
        return VLP_FAILED;
    const vlp_status status = stereo_match_pair(run, images, disparity, confidence);
    return status == VLP_OK ? stereo_triangulate_pair(run, &triangulation) : status;
}

static vlp_status run_stereo(vlp_run *run) {
    stereo_image images[2];
    const vlp_calibration *calibration = NULL;
    vlp_status status = read_images(run, images);
    if (status == VLP_OK)
        status = stereo_read_calibration(run, &calibration);
    if (status == VLP_OK && calibration)
        status = stereo_rectify_pair(run, calibration, images);
    return status == VLP_OK ? match(run, images, calibration) : status;
}

static const vlp_port INPUTS[] = {
    {.key = "left",
     .help = "The left image of a pair that is rectified, or else calibrated",
     .kinds = VLP_IMAGE,
     .types = IMAGE_TYPES},
    {.key = "right", .help = "The right image", .kinds = VLP_IMAGE, .types = IMAGE_TYPES},
    {.key = "calibration",
     .help = "The rig, from Middlebury, KITTI or OpenCV; by default a calib.txt beside the images",
     .kinds = VLP_CALIBRATION,
     .flags = VLP_OPTIONAL},
    {0}};

static const vlp_port OUTPUTS[] = {
    {.key = "disparity",
     .help = "For the left view: its (x, y) matches (x - d, y)",
     .unit = "px",
     .kinds = VLP_DISPARITY},
    {.key = "confidence",
     .help = "From 0 to 1: how far to trust each disparity",
     .kinds = VLP_FIELD,
     .flags = VLP_OPTIONAL},
    {.key = "depth",
     .help = "In the calibration's unit: mm for Middlebury, m for KITTI, that of T for OpenCV",
     .kinds = VLP_DEPTH,
     .flags = VLP_OPTIONAL},
    {.key = "points",
     .help = "Coloured, in the left camera's frame and the calibration's unit",
     .kinds = VLP_POINTS,
     .flags = VLP_OPTIONAL},
    {.key = "left-rectified",
     .help = "The left image as it was matched; the other outputs line up with it",
     .kinds = VLP_IMAGE,
     .flags = VLP_OPTIONAL},
    {.key = "right-rectified",
     .help = "The right image as it was matched",
     .kinds = VLP_IMAGE,
     .flags = VLP_OPTIONAL},
    {0}};

static const vlp_operation OPERATIONS[] = {
    {
        .name = "stereo",
        .summary = "Find the disparity of a stereo pair, and its depth and points",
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
