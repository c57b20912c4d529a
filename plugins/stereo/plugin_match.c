#include "plugin_match.h"

#include "adcensus.h"
#ifdef VLP_WITH_CUDA
#include "cuda/pipeline.h"

#include <voxloupe/cuda.h>
#endif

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

static vlp_status solve(vlp_run *run, const stereo_work *work) {
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA)
        return vlp_cuda_check(run, stereo_match_cuda(work, vlp_cuda_stream(run)));
#endif
    const vlp_team team = vlp_team_of(run);
    void *scratch = allocate(run, (size_t)team.threads * stereo_scratch_bytes(work));
    if (!scratch)
        return VLP_FAILED;
    const stereo_kernels *tuned = stereo_avx2_kernels();
    return stereo_match_cpu(work, tuned ? tuned : &STEREO_REFERENCE, &team, scratch)
               ? VLP_OK
               : VLP_CANCELLED;
}

vlp_status stereo_match_pair(vlp_run *run, const stereo_image images[2], float *disparity,
                             float *confidence) {
    (void)confidence;
    stereo_work work;
    stereo_settings settings = read_tuning(run);
    vlp_status status = read_range(run, (int)images->array.shape.extent[1], &settings);
    if (status == VLP_OK)
        status = check_memory(run, images, settings.levels);
    if (status != VLP_OK)
        return status;
    if (!stereo_work_prepare(&work, &settings, images, allocate, run))
        return VLP_FAILED;
    run->host->metric(run, "min_disparity", settings.min_disparity);
    run->host->metric(run, "max_disparity", settings.min_disparity + settings.levels - 1);
    work.disparity = disparity;
    return solve(run, &work);
}

/* Key, help, unit, default, choices, least, most, type, flags. */
const vlp_parameter STEREO_PARAMETERS[] = {
    {"min-disparity", "The least disparity to try; auto is 0", "px", "auto", NULL, -STEREO_MAX_SIDE,
     STEREO_MAX_SIDE, VLP_INTEGER, 0},
    {"max-disparity", "The greatest disparity to try; auto is a quarter of the width", "px", "auto",
     NULL, -STEREO_MAX_SIDE, STEREO_MAX_SIDE, VLP_INTEGER, 0},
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
