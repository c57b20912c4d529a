#include "plugin_range.h"

#include "../stages/probe.h"
#include "../survey.h"
#include "plugin_backend.h"

static const double MOST_BEYOND = 0.04;

static vlp_status survey_pair(vlp_run *run, const stereo_image images[2], double least, double most,
                              stereo_findings *findings) {
    stereo_work work = stereo_survey_plan(images);
    stereo_lender memory = {.run = run};
    void *scratch = stereo_borrow(&memory, stereo_thread_bytes(run, &work));
    work.probes = stereo_borrow(&memory, STEREO_PROBE_COSTS * sizeof *work.probes);
    if (!scratch || !work.probes ||
        !stereo_work_allocate(&work, run->backend != VLP_CPU, stereo_borrow, &memory))
        return VLP_FAILED;
    const vlp_status status = stereo_match(
        run, &work, (vlp_stage){"Surveying the pair", 0, STEREO_SURVEY_SHARE}, scratch);
    if (status != VLP_OK)
        return status;
    const uint16_t *map =
        stereo_bring_home(run, work.map, stereo_pixel(&work, 0, work.height) * sizeof *map);
    const uint16_t *probes =
        stereo_bring_home(run, work.probes, STEREO_PROBE_COSTS * sizeof *probes);
    if (!map || !probes)
        return VLP_FAILED;
    *findings = stereo_survey_read(&work, map, probes, (int)fmax(least, -STEREO_MAX_SIDE),
                                   (int)fmin(most, STEREO_MAX_SIDE));
    stereo_give_back(&memory);
    return VLP_OK;
}

__attribute__((format(printf, 2, 3))) static void warn(vlp_run *run, const char *format, ...) {
    char advice[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(advice, sizeof advice, format, arguments);
    va_end(arguments);
    vlp_warn(run, "%s: %s", run->host->input(run, "left")->name, advice);
}

/* A range that is given and negative says that the user knows. */
static void warn_of_findings(vlp_run *run, const stereo_findings *findings, double least) {
    if (findings->row_offset > 0)
        warn(run,
             "the pair is badly rectified: its rows are about %.1f px apart. Give --calibration to "
             "rectify it.",
             findings->row_offset);
    else if (findings->unrelated)
        warn(run, "little of the pair matches: it lacks texture, or is not a rectified pair. Give "
                  "--calibration to rectify it.");
    else if (findings->swapped && !(least < 0))
        warn(run, "left and right seem to be swapped: the disparities are negative");
    else if (findings->beyond > MOST_BEYOND)
        warn(run,
             "about %.0f%% of the scene lies beyond the range; --min-disparity %d --max-disparity "
             "%d would fit it",
             100 * findings->beyond, findings->least, findings->most);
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

vlp_status stereo_choose_range(vlp_run *run, const stereo_image images[2], bool hurried,
                               stereo_settings *settings) {
    const vlp_host *host = run->host;
    double least = host->number(run, "min-disparity"), most = host->number(run, "max-disparity");
    if (least > most) {
        vlp_fail(run, "--min-disparity (%.0f) is above --max-disparity (%.0f)", least, most);
        return VLP_BAD_PARAMETERS;
    }
    const bool given = !isnan(least) && !isnan(most);
    const bool check =
        isnan(host->number(run, "check")) ? !(given && hurried) : host->number(run, "check") != 0;
    stereo_findings findings = {0};
    const vlp_status status =
        check || !given ? survey_pair(run, images, least, most, &findings) : VLP_OK;
    if (status != VLP_OK)
        return status;
    if (check)
        warn_of_findings(run, &findings, least);
    const int width = (int)images->array.shape.extent[1], quarter = width / 4;
    if (isnan(least))
        least = fmin(findings.clear ? findings.least : 0, most);
    if (isnan(most))
        most = fmax(findings.clear ? findings.most : quarter, least);
    return set_range(run, width, least, most, settings);
}
