#include "learning.h"

#include "kernels.h"

#include <voxloupe/interim.h>

/* The tree changes after each of so many rounds, which take this share of the steps. */
enum { ROUNDS = 12, WARM_UP_STEPS = 20, COUNTING_STEPS = 4 };
static const double GROWING_SHARE = 0.7;

/* Errors are ranked by the high bits of their floats. */
enum { RANK_SHIFT = 19, RANKS = 1 << (31 - RANK_SHIFT) };

static float between(float first, float last, double progress) {
    return first * powf(last / first, (float)progress);
}

float learning_caution(int view_count) {
    return vlp_clampf(powf(11.0F / (float)view_count, 2), 0.1F, 1);
}

static void set_rates(radiance_constants *constants, int32_t step, int32_t steps) {
    const double progress = (double)step / steps, settling = fmax(progress - 0.5, 0) / 0.5;
    const float rate = between(1, 0.08F, settling);
    const float caution = learning_caution(constants->view_count);
    const float depth_weight = between(0.008F, 0.001F, progress);
    constants->seed = scramble((uint32_t)step + 1);
    constants->density_rate = between(0.13F, 0.06F, caution) * rate;
    constants->colour_rate = 0.01F * rate;
    constants->slope_rate = between(0.012F, 0.002F, caution) * rate;
    constants->background_rate = 0.01F * rate;
    /* Until the background has its colour, fog would grow to hide it. */
    if (step < WARM_UP_STEPS) {
        constants->density_rate = 0;
        constants->background_rate = 0.03F;
    }
    constants->depth_weight = caution * depth_weight;
    constants->plain_depth_weight = depth_weight;
    constants->guess_weight = between(1, 3, caution) * constants->depth_weight;
    constants->background_weight = 0.2F * caution * caution;
    constants->distortion_weight = between(0.009F, 0.04F, caution) * (float)fmin(2 * progress, 1);
    constants->gain_rate = 0.004F * rate;
    constants->structure_weight = 0.004F * (float)fmin(progress / 0.3, 1);
}

typedef struct round_plan {
    float least_weight; /* that a leaf must have had of some ray */
    float split_share;  /* of the leaves, at most */
    float least_edge;
    int32_t most_leaves;
} round_plan;

/* 0 for a leaf that may not split. */
static uint32_t split_rank(const radiance_field *work, const round_plan *plan,
                           const leaf_usage *usage, int32_t leaf) {
    const float child = (float)(1 << work->places[leaf].shift) / 2;
    const float least = plan->least_edge > 0 ? plan->least_edge : work->traits[leaf].footprint;
    return child >= vlp_maxf(least, 1)
               ? vlp_bits_of((float)(uint32_t)usage[leaf].error) >> RANK_SHIFT
               : 0;
}

static void choose_fates(const radiance_field *work, const round_plan *plan,
                         const leaf_usage *usage, uint8_t *fates) {
    int32_t ranked[RANKS] = {0}, kept = 0;
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++) {
        const float weight = vlp_float_from_bits(usage[leaf].most_weight);
        fates[leaf] =
            weight < plan->least_weight && !work->traits[leaf].is_floor ? DROP_LEAF : KEEP_LEAF;
        kept += fates[leaf] == KEEP_LEAF;
        ranked[split_rank(work, plan, usage, leaf)] += fates[leaf] == KEEP_LEAF;
    }
    int32_t room =
        vlp_min((int32_t)(plan->split_share * (float)kept), (plan->most_leaves - kept) / 7);
    uint32_t least_rank = RANKS;
    while (least_rank > 1 && ranked[least_rank - 1] <= room)
        room -= ranked[--least_rank];
    for (int32_t leaf = 0; leaf < work->leaf_count; leaf++)
        if (fates[leaf] == KEEP_LEAF && split_rank(work, plan, usage, leaf) >= least_rank)
            fates[leaf] = SPLIT_LEAF;
}

static void change_tree(radiance_field *work, vlp_stage stage, round_plan plan) {
    vlp_machine *machine = work->machine;
    const size_t leaves = (size_t)work->leaf_count;
    leaf_usage *usage = vlp_machine_take(machine, leaves * sizeof *usage, VLP_CPU);
    uint8_t *fates = vlp_machine_take(machine, leaves, VLP_CPU);
    if (vlp_machine_download(machine, usage, work->memory.usage, 0, leaves * sizeof *usage))
        choose_fates(work, &plan, usage, fates);
    field_reshape(work, fates);
    vlp_machine_release(machine, fates);
    vlp_machine_release(machine, usage);
    field_rebuild(work, stage, NULL);
}

/* Adds up the gradients of one step's rays. */
static void cast_rays(radiance_field *work, vlp_stage stage, const learning_plan *plan) {
    for (int32_t first = 0; first < plan->rays; first += plan->batch_rays) {
        const int32_t rays = vlp_min(plan->batch_rays, plan->rays - first);
        work->constants.first_ray = first;
        field_launch(work, stage, &radiance_cast_kernel, rays);
        field_launch(work, stage, &radiance_compare_kernel, rays / WINDOW_RAYS);
        field_launch(work, stage, &radiance_spread_kernel, rays << work->constants.lane_bits);
    }
}

/* False if it is to finish early. */
static bool take_steps(radiance_field *work, vlp_stage stage, const learning_plan *plan,
                       int32_t first, int32_t end, const view_set *photos) {
    vlp_run *run = work->machine->run;
    const bool is_watched = vlp_interim_of(run);
    for (int32_t step = first; step < end && vlp_machine_works(work->machine); step++) {
        const vlp_stage now = vlp_stage_part(vlp_stage_step(stage, step, plan->steps), 0, 0);
        set_rates(&work->constants, step, plan->steps);
        cast_rays(work, now, plan);
        field_launch(work, now, &radiance_step_corners_kernel, work->corner_count);
        field_launch(work, now, &radiance_step_slopes_kernel, work->leaf_count);
        field_launch(work, now, &radiance_step_background_kernel, BACKGROUND_TEXELS);
        /* All tiles keep to the exposures of the overview. */
        if (work->scope->kind != TILE)
            field_launch(work, now, &radiance_step_gains_kernel, work->constants.view_count);
        if (step % 8 == 0)
            field_launch(work, now, &radiance_centre_gains_kernel, 3);
        /* Else a GPU's queue would run far ahead of the progress bar, of Ctrl-C, and of the
         * viewer's frames. */
        if (step % 64 == 63 || is_watched)
            vlp_machine_wait(work->machine);
        /* Each round counts anew which views see the background, and that takes some steps. */
        if (is_watched && step >= vlp_min(first + COUNTING_STEPS, end - 1)) {
            if (vlp_should_finish(run))
                return false;
            field_show(work, now, photos);
        }
    }
    return true;
}

void field_learn(radiance_field *work, vlp_stage stage, learning_plan plan,
                 const view_set *photos) {
    vlp_machine *machine = work->machine;
    const vlp_backend backend = machine->run->backend;
    const size_t rays = (size_t)plan.batch_rays;
    work->constants.lane_bits = backend == VLP_CPU ? 0 : 2;
    work->memory.samples =
        vlp_machine_take(machine, rays * MOST_SAMPLES * sizeof(ray_sample), backend);
    work->memory.results = vlp_machine_take(machine, rays * sizeof(ray_result), backend);
    work->memory.ray_gradients = vlp_machine_take(machine, rays * sizeof(ray_gradient), backend);
    int32_t done = 0, changed = 0;
    for (int round = 1; round <= ROUNDS + 1; round++) {
        const bool grows = round <= ROUNDS;
        const int32_t end =
            grows ? (int32_t)(GROWING_SHARE * plan.steps * round / ROUNDS) : plan.steps;
        vlp_machine_fill(work->machine, work->memory.background_views, 0,
                         BACKGROUND_TEXELS * sizeof(uint32_t));
        if (!take_steps(work, stage, &plan, done, end, photos))
            break;
        done = end;
        if ((double)(done - changed) * plan.rays < plan.round_rays)
            continue;
        changed = done;
        const double progress = fmin((double)round / ROUNDS, 1);
        change_tree(work,
                    vlp_stage_part(stage, (double)done / plan.steps, (double)done / plan.steps),
                    (round_plan){.least_weight = grows ? between(0.002F, 0.03F, progress) : 0.005F,
                                 .split_share = grows ? 0.08F : 0,
                                 .least_edge = plan.least_edge * work->constants.units,
                                 .most_leaves = plan.most_leaves});
    }
    FIELD_RELEASE(work, samples);
    FIELD_RELEASE(work, results);
    FIELD_RELEASE(work, ray_gradients);
}
