/* The order of the stages on the CPU, and how threads share them. Stages that follow one another
 * along the same lines run together, while those lines are in cache. */
#include "adcensus.h"
#include "refine.h"

typedef struct pipeline {
    stereo_work work;
    const stereo_kernels *kernels;
    const vlp_team *team;
    char *scratch;
    size_t scratch_bytes;
    int axis, first_pass, end_pass; /* of the current sweep */
} pipeline;

size_t stereo_scratch_bytes(const stereo_work *work) {
    const size_t planes = (sizeof **work->census + sizeof **work->colour) * (size_t)work->slots;
    const size_t ring = (size_t)stereo_ring_size(work) * STEREO_BUNDLE * (size_t)work->stride * 2;
    const size_t line = 4 * ((size_t)vlp_max(work->width, work->height) + 1);
    return (planes + ring + line) / 64 * 64 + 64;
}

VLP_FUNCTION void each_in_row(const void *context, int y,
                              void (*stage)(const stereo_work *work, int x, int y)) {
    /* A local copy, which stores through the arrays cannot be taken to change. */
    const stereo_work work = ((const pipeline *)context)->work;
    for (int x = 0; x < work.width; x++)
        stage(&work, x, y);
}

#define ROW_LOOP(name, stage)                                                                      \
    static void name(const void *context, int y, int worker) {                                     \
        (void)worker;                                                                              \
        each_in_row(context, y, stage);                                                            \
    }

ROW_LOOP(unpack_row, stereo_unpack)
ROW_LOOP(interpolate_row, stereo_interpolate)
ROW_LOOP(sharpen_row, stereo_sharpen)
ROW_LOOP(median_row, stereo_median)

static void vote_row(const void *context, int y, int worker) {
    const pipeline *run = context;
    (void)worker;
    run->kernels->vote(&run->work, y);
}

/* The passes are those of aggregation. Matching comes before them, and the columns' paths after. */
static void sweep_lines(const void *context, int index, int worker) {
    const pipeline *run = context;
    const stereo_work *work = &run->work;
    void *scratch = run->scratch + (size_t)worker * run->scratch_bytes;
    const int first = index * STEREO_BUNDLE, passes = 2 * work->settings.iterations;
    const stereo_lines lines =
        run->axis == STEREO_ACROSS
            ? (stereo_lines){STEREO_ACROSS, index, 1}
            : (stereo_lines){STEREO_DOWN, first, vlp_min(STEREO_BUNDLE, work->width - first)};
    if (run->axis == STEREO_ACROSS && run->first_pass == 0) {
        run->kernels->describe(work, index);
        run->kernels->match(work, index, scratch);
    }
    for (int pass = run->first_pass; pass < run->end_pass; pass++)
        run->kernels->aggregate(work, lines, scratch);
    if (run->axis == STEREO_DOWN && run->end_pass == passes)
        run->kernels->scan(work, lines, scratch);
}

static void decide_row(const void *context, int y, int worker) {
    const pipeline *run = context;
    run->kernels->scan(&run->work, (stereo_lines){STEREO_ACROSS, y, 1},
                       run->scratch + (size_t)worker * run->scratch_bytes);
    run->kernels->choose(&run->work, y);
    each_in_row(context, y, stereo_check);
}

static bool for_rows(const pipeline *run, vlp_stage stage, vlp_loop_body body) {
    return vlp_parallel_for(run->team, stage, run->work.height, body, run);
}

static vlp_stage stage_part(vlp_stage whole, int index, int count) {
    const double share = (whole.to - whole.from) / count;
    return (vlp_stage){whole.name, whole.from + share * index, whole.from + share * (index + 1)};
}

/* Sweeps the rows and the columns in turn, ending with the columns. */
static bool sweep_volume(pipeline *run) {
    const int iterations = run->work.settings.iterations, sweeps = iterations / 2 * 2 + 2;
    const int bundles = (run->work.width + STEREO_BUNDLE - 1) / STEREO_BUNDLE;
    for (int sweep = 0; sweep < sweeps; sweep++) {
        run->axis = sweep % 2;
        run->first_pass = run->end_pass;
        while (run->end_pass < 2 * iterations && stereo_pass_axis(run->end_pass) == run->axis)
            run->end_pass++;
        const vlp_stage stage = stage_part((vlp_stage){"Matching", 0.03, 0.65}, sweep, sweeps);
        const int count = run->axis == STEREO_ACROSS ? run->work.height : bundles;
        if (!vlp_parallel_for(run->team, stage, count, sweep_lines, run))
            return false;
    }
    return true;
}

static bool refine(pipeline *run) {
    const int rounds = run->work.settings.vote_rounds;
    for (int round = 0; round < rounds; round++) {
        if (!for_rows(run, stage_part((vlp_stage){"Voting", 0.82, 0.9}, round, rounds), vote_row))
            return false;
        stereo_swap_maps(&run->work);
    }
    if (!for_rows(run, (vlp_stage){"Filling", 0.9, 0.96}, interpolate_row))
        return false;
    stereo_swap_maps(&run->work);
    return for_rows(run, (vlp_stage){"Refining", 0.96, 0.98}, sharpen_row) &&
           for_rows(run, (vlp_stage){"Refining", 0.98, 1}, median_row);
}

bool stereo_match_cpu(const stereo_work *work, const stereo_kernels *kernels, const vlp_team *team,
                      void *scratch) {
    pipeline run = {.work = *work,
                    .kernels = kernels,
                    .team = team,
                    .scratch = scratch,
                    .scratch_bytes = stereo_scratch_bytes(work)};
    return for_rows(&run, (vlp_stage){"Matching", 0, 0.03}, unpack_row) && sweep_volume(&run) &&
           for_rows(&run, (vlp_stage){"Choosing", 0.65, 0.82}, decide_row) && refine(&run);
}
