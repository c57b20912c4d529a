#include "pipeline.h"

#include "choose.h"
#include "stages/merge.h"
#include "stages/outputs.h"
#include "stages/seed.h"
#include "stages/split.h"

/* What one thread takes at a time. */
enum { TASK_ELEMENTS = 1 << 12, TASK_ITEMS = 1 << 9 };

typedef void (*item_stage)(const sp_work *work, const sp_state *state, int item);

typedef struct runner {
    const sp_work *work;
    const sp_kernels *kernels;
    const vlp_team *team;
    sp_state state;
    vlp_stage stage;
    bool going; /* once it is false, the loops do nothing */
} runner;

typedef struct loop {
    const runner *run;
    sp_span_stage on_row;
    item_stage on_item; /* if there is no `on_row` */
    int first, stride, count, task_size;
} loop;

static void run_task(const void *context, int task, int worker) {
    (void)worker;
    const loop *job = context;
    const sp_state *state = &job->run->state;
    const int end = vlp_min((task + 1) * job->task_size, job->count);
    for (int index = task * job->task_size; index < end; index++)
        if (job->on_row)
            job->on_row(job->run->work, state, job->first + index * job->stride, 0,
                        state->level.width);
        else
            job->on_item(job->run->work, state, index);
}

static void run_loop(runner *run, const loop *job) {
    const int tasks = (job->count + job->task_size - 1) / job->task_size;
    vlp_team team = *run->team;
    /* All or one, since OpenMP ends the threads that a smaller team leaves out. */
    team.threads = tasks > 1 ? team.threads : 1;
    run->going = run->going && vlp_parallel_for(&team, run->stage, tasks, run_task, job);
}

static void each_row_from(runner *run, int first, int stride, sp_span_stage stage) {
    const sp_level *level = &run->state.level;
    const int rows = (level->height - first + stride - 1) / stride;
    run_loop(run, &(loop){run, stage, NULL, first, stride, rows, TASK_ELEMENTS / level->width + 1});
}

static void each_row(runner *run, sp_span_stage stage) {
    each_row_from(run, 0, 1, stage);
}

static void each_item(runner *run, int count, item_stage stage) {
    run_loop(run, &(loop){run, NULL, stage, 0, 1, count, TASK_ITEMS});
}

static void each_superpixel(runner *run, item_stage stage) {
    each_item(run, run->state.count, stage);
}

static int choose(const runner *run, sp_quota quota) {
    const sp_work *work = run->work;
    return run->going ? sp_choose(work->offers, run->state.count, quota, work->chosen_before) : 0;
}

static void start(runner *run) {
    const sp_work *work = run->work;
    memset(work->survey, 0, sizeof *work->survey);
    memset(work->contacts, 0, sizeof *work->contacts << work->contact_bits);
    memset(&work->models[SP_OUTSIDE], 0, sizeof *work->models);
    memset(run->state.sums, 0, (size_t)run->state.count * sizeof(sp_sums));
    if (work->shape.type != VLP_U8)
        each_row(run, sp_measure_range);
    each_row(run, run->kernels->unpack_colours);
    if (work->guide)
        each_row(run, sp_unpack_depths);
    for (int shift = 1; shift <= work->top; shift++) {
        run->state.level = work->levels[shift];
        each_row(run, run->kernels->coarsen);
    }
    each_row(run, sp_seed);
}

static void refine(runner *run) {
    each_superpixel(run, sp_fit);
    for (int parity = 0; parity < 2; parity++)
        each_row_from(run, parity, 2, run->kernels->relabel);
}

static void split(runner *run, int most) {
    each_superpixel(run, sp_place_cuts);
    each_row(run, sp_measure_cuts);
    each_superpixel(run, sp_offer_split);
    const int splits = choose(run, sp_split_quota(most));
    each_superpixel(run, sp_split_sums);
    each_row(run, sp_split_labels);
    run->state.count += splits;
}

static void merge(runner *run) {
    const sp_work *work = run->work;
    for (int merges = 1; merges > 0 && run->state.count > work->settings.count;) {
        each_superpixel(run, sp_forget_partner);
        each_row(run, run->kernels->find_contacts);
        each_item(run, 1 << work->contact_bits, sp_price_contact);
        each_superpixel(run, sp_offer_merge);
        merges = choose(run, sp_merge_quota(work, &run->state));
        each_superpixel(run, sp_merge_sums);
        each_row(run, sp_merge_labels);
        sp_end_merge_round(&run->state, merges);
    }
}

static void finish(runner *run) {
    const sp_work *work = run->work;
    each_row(run, sp_store_labels);
    if (!work->mean)
        return;
    memset(work->samples, 0, (size_t)work->settings.count * sizeof *work->samples);
    each_row(run, sp_sum_samples);
    each_superpixel(run, sp_average_samples);
    each_row(run, sp_paint_means);
}

/* A loop is too short to move the bar itself, so that moves between them. */
static void announce(runner *run, const char *name, double steps_done) {
    const double fraction = (1 + steps_done) / (run->work->step_count + 2);
    run->stage = (vlp_stage){name, fraction, fraction};
}

static void take_step(runner *run, int index) {
    const sp_step step = run->work->steps[index];
    announce(run, "Segmenting", index);
    switch (step.action) {
    case SP_REFINE:
        for (int iteration = 0; iteration < step.amount; iteration++) {
            announce(run, "Segmenting", index + (double)iteration / step.amount);
            refine(run);
        }
        break;
    case SP_SPLIT:
        split(run, step.amount);
        break;
    case SP_MERGE:
        merge(run);
        break;
    case SP_DESCEND:
        run->state.level = run->work->levels[run->state.level.shift - 1];
        each_row(run, sp_descend);
        break;
    }
}

bool sp_run_cpu(const sp_work *work, const sp_kernels *kernels, const vlp_team *team) {
    runner run = {work, kernels, team, sp_state_at(work, 0), {"Reading colours", 0, 0}, true};
    start(&run);
    for (int index = 0; index < work->step_count; index++)
        take_step(&run, index);
    announce(&run, "Writing", work->step_count);
    finish(&run);
    return run.going;
}
