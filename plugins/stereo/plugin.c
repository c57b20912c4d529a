/* The operation `stereo`. */
#include "adcensus.h"

#include <voxloupe/plugin.h>
#ifdef VLP_WITH_CUDA
#include "cuda/pipeline.h"

#include <voxloupe/cuda.h>
#endif

enum { MAX_SIDE = 65535, IMAGE_TYPES = VLP_U8 | VLP_U16 | VLP_F32 };

static const char *const SIDES[2] = {"left", "right"};

static vlp_status check_sizes(vlp_run *run, const stereo_image images[2]) {
    const char *left = run->host->input(run, "left")->name;
    const char *right = run->host->input(run, "right")->name;
    const int64_t *a = images[STEREO_LEFT].array.shape.extent;
    const int64_t *b = images[STEREO_RIGHT].array.shape.extent;
    if (a[0] != b[0] || a[1] != b[1])
        return vlp_fail(run, "%s: it is %lld×%lld, but %s is %lld×%lld; a pair has one size", right,
                        (long long)b[1], (long long)b[0], left, (long long)a[1], (long long)a[0]);
    if (a[0] > MAX_SIDE || a[1] > MAX_SIDE)
        return vlp_fail(run, "%s: stereo takes at most %d pixels a side", left, MAX_SIDE);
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

static vlp_status read_range(vlp_run *run, int width, stereo_settings *settings) {
    double least = run->host->number(run, "min-disparity");
    double most = run->host->number(run, "max-disparity");
    const int span = width / 4;
    if (isnan(least))
        least = most < 0 ? most - span : 0;
    if (isnan(most))
        most = fmax(least, 0) + span;
    if (least > most) {
        vlp_fail(run, "--min-disparity (%.0f) is above --max-disparity (%.0f)", least, most);
        return VLP_BAD_PARAMETERS;
    }
    if (least >= width || most <= -width)
        return vlp_fail(run, "%s: it is %d pixels wide, so no disparity from %.0f to %.0f fits it",
                        run->host->input(run, "left")->name, width, least, most);
    /* Disparities beyond the width match nothing. */
    settings->min_disparity = (int)fmax(least, 1 - width);
    settings->levels = (int)fmin(most, width - 1) - settings->min_disparity + 1;
    if (settings->levels > STEREO_MAX_LEVELS)
        return vlp_fail(run,
                        "stereo searches at most %d disparities; narrow the range with "
                        "--min-disparity and --max-disparity",
                        STEREO_MAX_LEVELS);
    return VLP_OK;
}

static stereo_settings read_tuning(vlp_run *run) {
    double (*const number)(vlp_run *, const char *) = run->host->number;
    return (stereo_settings){.ad_scale = number(run, "ad-scale"),
                             .census_scale = number(run, "census-scale"),
                             .arm_length = (int)number(run, "arm-length"),
                             .arm_colour = (int)number(run, "arm-colour"),
                             .strict_length = (int)number(run, "strict-length"),
                             .strict_colour = (int)number(run, "strict-colour"),
                             .iterations = (int)number(run, "iterations"),
                             .step_penalty = number(run, "step-penalty"),
                             .jump_penalty = number(run, "jump-penalty"),
                             .edge_colour = (int)number(run, "edge-colour"),
                             .vote_rounds = (int)number(run, "vote-rounds"),
                             .subpixel = number(run, "subpixel") != 0};
}

static void *allocate(void *owner, size_t bytes) {
    vlp_run *run = owner;
    return run->host->scratch(run, bytes, run->backend);
}

static vlp_status check_memory(vlp_run *run, const stereo_image images[2], int levels) {
    const double mebibyte = 1 << 20;
    const int64_t *extent = images->array.shape.extent;
    const size_t needed = stereo_work_bytes((int)extent[1], (int)extent[0], levels);
    const size_t left = run->host->memory_left(run, run->backend);
    if (needed <= left)
        return VLP_OK;
    return vlp_fail(run,
                    "%s: %d disparities need %.1f MiB, and the memory limit leaves %.1f; "
                    "narrow the range with --max-disparity, or raise --max-memory",
                    run->host->input(run, "left")->name, levels, (double)needed / mebibyte,
                    (double)left / mebibyte);
}

static vlp_status prepare(vlp_run *run, stereo_work *work) {
    stereo_image images[2];
    stereo_settings settings = read_tuning(run);
    vlp_status status = read_images(run, images);
    if (status == VLP_OK)
        status = read_range(run, (int)images->array.shape.extent[1], &settings);
    if (status == VLP_OK)
        status = check_memory(run, images, settings.levels);
    if (status != VLP_OK)
        return status;
    if (!stereo_work_prepare(work, &settings, images, allocate, run))
        return VLP_FAILED;
    run->host->metric(run, "min_disparity", settings.min_disparity);
    run->host->metric(run, "max_disparity", settings.min_disparity + settings.levels - 1);
    const vlp_shape shape = vlp_image_shape(work->width, work->height, 1, VLP_F32);
    work->disparity = run->host->write(run, "disparity", 0, NULL, &shape, run->backend);
    return work->disparity ? VLP_OK : VLP_FAILED;
}

static vlp_status run_cpu(vlp_run *run) {
    stereo_work work = {0};
    const vlp_status status = prepare(run, &work);
    if (status != VLP_OK)
        return status;
    const vlp_team team = vlp_team_of(run);
    void *scratch = allocate(run, (size_t)team.threads * stereo_scratch_bytes(&work));
    if (!scratch)
        return VLP_FAILED;
    const stereo_kernels *tuned = stereo_avx2_kernels();
    return stereo_match_cpu(&work, tuned ? tuned : &STEREO_REFERENCE, &team, scratch)
               ? VLP_OK
               : VLP_CANCELLED;
}

#ifdef VLP_WITH_CUDA
static vlp_status run_cuda(vlp_run *run) {
    stereo_work work = {0};
    const vlp_status status = prepare(run, &work);
    if (status != VLP_OK)
        return status;
    if (!run->host->progress(run, 0, "Matching"))
        return VLP_CANCELLED;
    return vlp_cuda_check(run, stereo_match_cuda(&work, vlp_cuda_stream(run)));
}
#endif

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

/* Key, help, unit, default, choices, least, most, type, flags. */
static const vlp_parameter PARAMETERS[] = {
    {"min-disparity", "The least disparity to try; auto is 0", "px", "auto", NULL, -MAX_SIDE,
     MAX_SIDE, VLP_INTEGER, 0},
    {"max-disparity", "The greatest disparity to try; auto is a quarter of the width", "px", "auto",
     NULL, -MAX_SIDE, MAX_SIDE, VLP_INTEGER, 0},
    {"arm-length", "How far a cross may reach; longer is smoother, but flattens slanted surfaces",
     "px", "5", NULL, 0, STEREO_MAX_ARM, VLP_INTEGER, 0},
    {"iterations", "How often costs are averaged over the crosses", NULL, "2", NULL, 0, 8,
     VLP_INTEGER, 0},
    {"step-penalty", "The cost of a change of one disparity along a path (P1)", NULL, "0.5", NULL,
     0, 20, VLP_REAL, 0},
    {"jump-penalty", "The cost of any larger change (P2)", NULL, "4", NULL, 0, 60, VLP_REAL, 0},
    {"subpixel", "Refine between whole disparities", NULL, "on", NULL, 0, 0, VLP_SWITCH, 0},
    {"ad-scale", "The mean colour difference that costs 1 - 1/e; higher trusts colour less",
     "of 255", "80", NULL, 1, 255, VLP_REAL, VLP_ADVANCED},
    {"census-scale", "The Hamming distance that costs 1 - 1/e", "bits", "30", NULL, 1, 255,
     VLP_REAL, VLP_ADVANCED},
    {"arm-colour", "The colour difference that ends an arm", "of 255", "20", NULL, 1, 255,
     VLP_INTEGER, VLP_ADVANCED},
    {"strict-length", "The length beyond which an arm needs the strict colour", "px", "17", NULL, 0,
     STEREO_MAX_ARM, VLP_INTEGER, VLP_ADVANCED},
    {"strict-colour", "The colour difference that ends a long arm", "of 255", "6", NULL, 1, 255,
     VLP_INTEGER, VLP_ADVANCED},
    {"edge-colour", "The colour step at which the penalties drop", "of 255", "25", NULL, 1, 255,
     VLP_INTEGER, VLP_ADVANCED},
    {"vote-rounds", "How often outliers take the commonest disparity of their cross", NULL, "5",
     NULL, 0, 20, VLP_INTEGER, VLP_ADVANCED},
    {0}};

static const vlp_operation OPERATIONS[] = {
    {
        .name = "stereo",
        .summary = "Find the disparity of a rectified pair with AD-Census",
        .inputs = INPUTS,
        .outputs = OUTPUTS,
        .parameters = PARAMETERS,
        .run_cpu = run_cpu,
#ifdef VLP_WITH_CUDA
        .run_cuda = run_cuda,
#endif
    },
    {0}};

VLP_PLUGIN("stereo", VLP_VERSION, OPERATIONS);
