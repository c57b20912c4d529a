#include "range.h"

#include <common/matcher/range_estimate.h>

static const vlp_stage ESTIMATING = {"Surveying the pair", 0, STEREO_ESTIMATE_SHARE};

/* The share of the scene that may lie outside a given range with no warning. */
static const double MOST_BEYOND = 0.04;

static void warn_of_misalignment(vlp_run *run, const char *finding,
                                 const vlp_calibration *calibration) {
    const char *left = run->host->input(run, "left")->name;
    const char *file = calibration ? run->host->input(run, "calibration")->name : NULL;
    if (!calibration)
        vlp_warn(run, "%s: %s. Give --calibration to rectify it.", left, finding);
    else if (calibration->raw)
        vlp_warn(run,
                 "%s: %s. Check that %s is right for these cameras in this order, and that the "
                 "images were not rectified already.",
                 left, finding, file);
    else
        vlp_warn(run,
                 "%s: %s. %s is for a rectified pair; raw images need the calibration of the raw "
                 "cameras.",
                 left, finding, file);
}

static void warn_of_faults(vlp_run *run, const stereo_range_estimate *estimate, bool expects_beyond,
                           const vlp_calibration *calibration) {
    const char *left = run->host->input(run, "left")->name;
    char rows[96];
    (void)snprintf(rows, sizeof rows,
                   "the pair is badly rectified: its rows are about %.1f px apart",
                   estimate->row_offset);
    if (estimate->row_offset > 0)
        warn_of_misalignment(run, rows, calibration);
    else if (estimate->unrelated)
        warn_of_misalignment(
            run, "little of the pair matches: it lacks texture, or is not a rectified pair",
            calibration);
    else if (estimate->swapped && !expects_beyond && calibration)
        vlp_warn(
            run,
            "%s: left and right seem to be swapped; give them in the order of the cameras in %s",
            left, run->host->input(run, "calibration")->name);
    else if (estimate->swapped && !expects_beyond)
        vlp_warn(run, "%s: left and right seem to be swapped: the disparities are negative", left);
    else if (estimate->beyond > MOST_BEYOND)
        vlp_warn(run,
                 "%s: about %.0f%% of the scene lies beyond the range; --min-disparity %d "
                 "--max-disparity "
                 "%d would fit it",
                 left, 100 * estimate->beyond, estimate->least, estimate->most);
}

static int within_limits(double disparity) {
    return (int)fmin(fmax(disparity, -STEREO_MAX_SIDE), STEREO_MAX_SIDE);
}

static vlp_status set_range(vlp_run *run, int width, double least, double most,
                            stereo_settings *settings) {
    if (least >= width || most <= -width)
        return vlp_fail(run, "%s: it is %d pixels wide, so no disparity from %.0f to %.0f fits it",
                        run->host->input(run, "left")->name, width, least, most);
    /* Disparities beyond the width match nothing. */
    settings->min_disparity = (int)fmax(least, 1 - width);
    settings->levels = (int)fmin(most, width - 1) - settings->min_disparity + 1;
    if (settings->levels > STEREO_MAX_LEVELS)
        return vlp_fail(run,
                        "a range may have at most %d disparities; narrow the range with "
                        "--min-disparity and --max-disparity",
                        STEREO_MAX_LEVELS);
    run->host->metric(run, "min_disparity", settings->min_disparity);
    run->host->metric(run, "max_disparity", settings->min_disparity + settings->levels - 1);
    return VLP_OK;
}

static vlp_status choose_range(vlp_machine *machine, const vlp_array images[2], bool hurried,
                               stereo_settings *settings) {
    vlp_run *run = machine->run;
    const vlp_host *host = run->host;
    double least = host->number(run, "min-disparity"), most = host->number(run, "max-disparity");
    if (least > most) {
        vlp_fail(run, "--min-disparity (%.0f) is above --max-disparity (%.0f)", least, most);
        return VLP_BAD_PARAMETERS;
    }
    const bool given = !isnan(least) && !isnan(most);
    const bool check =
        isnan(host->number(run, "check")) ? !(given && hurried) : host->number(run, "check") != 0;
    const bool calibrated = host->input(run, "calibration") != NULL;
    const vlp_calibration *calibration =
        calibrated ? host->calibration(run, "calibration", "left") : NULL;
    if (calibrated && !calibration)
        return VLP_FAILED;
    const stereo_range_query asked = {
        .least = within_limits(least),
        .most = isnan(most) ? STEREO_MAX_SIDE : within_limits(most),
        .farthest = calibration ? within_limits(floor(calibration->least_disparity)) : 0,
        .is_whole = given};
    const stereo_range_estimate estimate =
        check || !given ? stereo_estimate_range(machine, ESTIMATING, images, asked)
                        : (stereo_range_estimate){0};
    if (!vlp_machine_works(machine))
        return machine->status;
    /* A user whose range reaches beyond infinity expects such disparities, and no swap. */
    if (check)
        warn_of_faults(run, &estimate, least < asked.farthest, calibration);
    const int width = (int)images->shape.extent[1], quarter = width / 4;
    if (isnan(least))
        least = fmin(estimate.clear ? estimate.least : asked.farthest, most);
    if (isnan(most))
        most = fmax(estimate.clear ? estimate.most : vlp_max(asked.farthest, 0) + quarter, least);
    return set_range(run, width, least, most, settings);
}

bool stereo_choose_range(vlp_machine *machine, const vlp_array images[2], bool hurried,
                         stereo_settings *settings) {
    if (vlp_machine_works(machine))
        machine->status = choose_range(machine, images, hurried, settings);
    return vlp_machine_works(machine);
}
