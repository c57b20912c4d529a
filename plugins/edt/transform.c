#include "transform.h"

#include "cuda/routines.h"
#include "kernels.h"

static const double PACKING_SHARE = 0.1;
/* One thread has done so many elements before another is awake. */
enum { FEW_ELEMENTS = 1 << 16 };

static void launch_tasks(vlp_machine *machine, vlp_stage stage, const vlp_kernel *kernel,
                         const edt_launch_work *launch, int64_t items, int64_t task_items) {
    const vlp_extent tasks = {(int32_t)((items - 1) / task_items + 1), launch->workers, 1};
    vlp_machine_launch(machine, stage, kernel, launch, NULL, tasks);
}

static void fill_words(vlp_machine *machine, vlp_stage stage, void *context) {
    const edt_launch_work *launch = context;
    const edt_work *work = &launch->work;
    launch_tasks(machine, stage, &edt_pack_words_kernel, launch, work->word_count, EDT_TASK_WORDS);
    launch_tasks(machine, vlp_stage_part(stage, 1, 1), &edt_carry_sites_kernel, launch,
                 work->count / work->sweep.extent, EDT_TASK_WORDS);
}

static void solve_pass(vlp_machine *machine, vlp_stage stage, void *context) {
    edt_launch_work *launch = context;
    if (!launch->tiles)
        launch->tiles = vlp_machine_take(machine, launch->worker_bytes * (size_t)launch->workers,
                                         machine->run->backend);
    launch_tasks(machine, stage, &edt_solve_lines_kernel, launch, launch->pass.lines,
                 launch->pass.task_lines);
}

/* CUDA fills the words in one launch, and needs no scratch for a pass whose lines fit on chip. */
static const vlp_routine FILL_WORDS = {"edt_fill_words", fill_words,
                                       .tuned_cuda = VLP_IF_CUDA(edt_cuda_fill_words)};
static const vlp_routine SOLVE_PASS = {"edt_solve_pass", solve_pass,
                                       .tuned_cuda = VLP_IF_CUDA(edt_cuda_solve_pass)};

static void transform_once(vlp_machine *machine, vlp_stage stage, edt_launch_work *launch) {
    vlp_machine_run(machine, vlp_stage_part(stage, 0, PACKING_SHARE), &FILL_WORDS, launch);
    edt_pass passes[2];
    const int count = edt_passes(&launch->work, passes);
    const vlp_stage solving = vlp_stage_part(stage, PACKING_SHARE, 1);
    for (int index = 0; index < count; index++) {
        launch->pass = passes[index];
        vlp_machine_run(machine, vlp_stage_step(solving, index, count), &SOLVE_PASS, launch);
    }
}

void edt_transform(vlp_machine *machine, vlp_stage stage, const edt_task *task) {
    const edt_work *first = &task->work;
    const bool is_small = machine->run->backend == VLP_CPU && first->count <= FEW_ELEMENTS;
    const int most_workers = is_small ? 1 : vlp_machine_workers(machine, INT32_MAX);
    edt_launch_work launch = {.workers = edt_worker_count(first, most_workers),
                              .worker_bytes = edt_worker_bytes(first),
                              .shared_limit = task->shared_limit};
    /* A signed transform has a second half, in which the sites and the rest change places. */
    const int halves = task->is_signed ? 2 : 1, count = task->frames * halves;
    const int steps = count + task->has_unknown;
    for (int index = 0; index < count && vlp_machine_works(machine); index++) {
        launch.work = index % halves ? edt_work_inside(first) : *first;
        launch.work.mask += index / halves * first->count;
        launch.work.stored += index / halves * first->count;
        transform_once(machine, vlp_stage_step(stage, index, steps), &launch);
    }
    if (task->has_unknown)
        launch_tasks(machine, vlp_stage_step(stage, count, steps), &edt_mark_unknown_kernel,
                     &launch, first->count, EDT_TASK_ELEMENTS);
}
