#include "plugin_match.h"

#include "pipeline.h"
#include "stages/probe.h"
#include "survey.h"
#ifdef VLP_WITH_CUDA
#include "cuda/pipeline.h"

#include <voxloupe/cuda.h>
#endif

/* Each strip also matches this many rows of its neighbours, in which its paths get going. */
enum { STRIP_OVERLAP = 32, LEAST_STRIP = 3 * STRIP_OVERLAP, MOST_BLOCKS = 48 };

static const double SURVEY_SHARE = 0.05, MOST_BEYOND = 0.04;

/* The memory of one work, so that it can be given back. */
typedef struct lender {
    vlp_run *run;
    void *blocks[MOST_BLOCKS];
    int count;
} lender;

static void *borrow(void *owner, size_t bytes) {
    lender *memory = owner;
    return memory->blocks[memory->count++] =
               memory->run->host->scratch(memory->run, bytes, memory->run->backend);
}

static void give_back(lender *memory) {
    while (memory->count)
        memory->run->host->release(memory->run, memory->blocks[--memory->count]);
}

static size_t scratch_bytes(const vlp_run *run, const stereo_work *work) {
    return run->backend == VLP_CPU ? (size_t)run->threads * stereo_scratch_bytes(work) : 1;
}

static vlp_status solve(vlp_run *run, const stereo_work *work, vlp_stage stage, void *scratch) {
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA)
        return run->host->progress(run, stage.from, "Matching")
                   ? vlp_cuda_check(run, stereo_match_cuda(work, vlp_cuda_stream(run)))
                   : VLP_CANCELLED;
#endif
    const vlp_team team = vlp_team_of(run);
    const stereo_kernels *tuned = stereo_avx2_kernels();
    return stereo_match_cpu(work, tuned ? tuned : &STEREO_REFERENCE, &team, stage, scratch)
               ? VLP_OK
               : VLP_CANCELLED;
}

/* NULL on failure. A copy into pageable memory is done when the call returns. */
static const uint16_t *bring_home(vlp_run *run, const uint16_t *words, size_t count) {
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA) {
        uint16_t *copy = run->host->scratch(run, count * sizeof *copy, VLP_CPU);
        const bool copied =
            copy && vlp_cuda_check(run, cudaMemcpyAsync(copy, words, count * sizeof *copy,
                                                        cudaMemcpyDeviceToHost,
                                                        vlp_cuda_stream(run))) == VLP_OK;
        return copied ? copy : NULL;
    }
#endif
    (void)run, (void)count;
    return words;
}

static vlp_status survey_pair(vlp_run *run, const stereo_image images[2], double least, double most,
                              stereo_findings *findings) {
    stereo_work work = stereo_survey_plan(images);
    lender memory = {.run = run};
    void *scratch = borrow(&memory, scratch_bytes(run, &work));
    work.probes = borrow(&memory, STEREO_PROBE_COSTS * sizeof *work.probes);
    if (!scratch || !work.probes ||
        !stereo_work_allocate(&work, run->backend != VLP_CPU, borrow, &memory))
        return VLP_FAILED;
    const vlp_status status =
        solve(run, &work, (vlp_stage){"Surveying the pair", 0, SURVEY_SHARE}, scratch);
    if (status != VLP_OK)
        return status;
    const uint16_t *map = bring_home(run, work.map, stereo_pixel(&work, 0, work.height));
    const uint16_t *probes = bring_home(run, work.probes, STEREO_PROBE_COSTS);
    if (!map || !probes)
        return VLP_FAILED;
    *findings = stereo_survey_read(&work, map, probes, (int)fmax(least, -STEREO_MAX_SIDE),
                                   (int)fmin(most, STEREO_MAX_SIDE));
    give_back(&memory);
    return VLP_OK;
}

__attribute__((format(printf, 2, 3))) static void warn(vlp_run *run, const char *format, ...) {
    char advice[512], message[4096];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(advice, sizeof advice, format, arguments);
    va_end(arguments);
    (void)snprintf(message, sizeof message, "%s: %s", run->host->input(run, "left")->name, advice);
    run->host->report(run, VLP_WARNING, message);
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
                        "stereo searches at most %d disparities; narrow the range with "
                        "--min-disparity and --max-disparity",
                        STEREO_MAX_LEVELS);
    run->host->metric(run, "min_disparity", settings->min_disparity);
    run->host->metric(run, "max_disparity", settings->min_disparity + settings->levels - 1);
    return VLP_OK;
}

static vlp_status choose_range(vlp_run *run, const stereo_image images[2],
                               stereo_settings *settings) {
    const vlp_host *host = run->host;
    double least = host->number(run, "min-disparity"), most = host->number(run, "max-disparity");
    if (least > most) {
        vlp_fail(run, "--min-disparity (%.0f) is above --max-disparity (%.0f)", least, most);
        return VLP_BAD_PARAMETERS;
    }
    const bool given = !isnan(least) && !isnan(most),
               fast = host->number(run, "preset") == STEREO_FAST;
    const bool check =
        isnan(host->number(run, "check")) ? !(given && fast) : host->number(run, "check") != 0;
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

/* Lowers the work's height until it fits, with room to spare for the rest of the program. A limit
 * of many gibibytes is the machine's whole memory, more of which others need. */
static vlp_status fit_memory(vlp_run *run, stereo_work *work) {
    const size_t left = run->host->memory_left(run, run->backend), plenty = (size_t)4 << 30;
    const size_t budget = (left > plenty ? plenty + (left - plenty) / 2 : left) / 16 * 15;
    for (;; work->height = vlp_max(work->height - 1 - work->height / 32, LEAST_STRIP)) {
        const size_t needed =
            stereo_work_bytes(work, run->backend != VLP_CPU) + scratch_bytes(run, work);
        if (needed <= (work->height > LEAST_STRIP ? budget : left))
            return VLP_OK;
        if (work->height <= LEAST_STRIP)
            return vlp_fail(run,
                            "%s: %d disparities need %.1f MiB even in strips, and the memory limit "
                            "leaves %.1f; "
                            "narrow the range, or raise --max-memory",
                            run->host->input(run, "left")->name, work->settings.levels,
                            ldexp((double)needed, -20), ldexp((double)left, -20));
    }
}

static vlp_status solve_in_strips(vlp_run *run, stereo_work *work, void *scratch) {
    const int height = (int)work->images->array.shape.extent[0];
    vlp_status status = VLP_OK;
    int strips = 0;
    for (int done = 0; status == VLP_OK && done < height; strips++) {
        work->top = vlp_clamp(done - STRIP_OVERLAP, 0, height - work->height);
        const int bottom = work->top + work->height,
                  end = bottom < height ? bottom - STRIP_OVERLAP : height;
        const double share = (1 - SURVEY_SHARE) / height;
        work->kept = (stereo_span){done - work->top, end - work->top};
        status = solve(run, work,
                       (vlp_stage){NULL, SURVEY_SHARE + share * done, SURVEY_SHARE + share * end},
                       scratch);
        done = end;
    }
    run->host->metric(run, "strips", strips);
    return status;
}

vlp_status stereo_match_pair(vlp_run *run, const stereo_image images[2], float *disparity,
                             float *confidence) {
    stereo_settings settings;
    vlp_status status = stereo_read_settings(run, &settings);
    if (status == VLP_OK)
        status = choose_range(run, images, &settings);
    if (status != VLP_OK)
        return status;
    stereo_work work = stereo_work_plan(&settings, images, 1);
    work.disparity = disparity;
    work.confidence = confidence;
    lender memory = {.run = run};
    void *scratch =
        fit_memory(run, &work) == VLP_OK ? borrow(&memory, scratch_bytes(run, &work)) : NULL;
    if (!scratch || !stereo_work_allocate(&work, run->backend != VLP_CPU, borrow, &memory))
        return VLP_FAILED;
    status = solve_in_strips(run, &work, scratch);
    give_back(&memory);
    return status;
}
