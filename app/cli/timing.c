#include "app/cli/timing.h"

#include "scene/quantile.h"

typedef struct listener {
    vlp_outputs *outputs; /* NULL while a run only serves timing */
    vlp_turn turn;
} listener;

static bool save_view(vlp_job *job, int64_t item, GError **error) {
    const listener *told = job->user;
    return !told->outputs || vlp_outputs_stage_view(told->outputs, item, error);
}

static bool show_progress(vlp_job *job, const vlp_progress *progress) {
    const vlp_turn *turn = &((const listener *)job->user)->turn;
    if (turn->count == 1)
        return vlp_meter_update(turn->meter, progress->fraction, progress->stage);
    char stage[2 * VLP_STAGE_BYTES];
    g_snprintf(stage, sizeof stage, "%zu of %zu: %s", turn->index + 1, turn->count,
               progress->stage);
    return vlp_meter_update(
        turn->meter, ((double)turn->index + progress->fraction) / (double)turn->count, stage);
}

bool vlp_run_timed(vlp_job *job, vlp_outputs *outputs, int repeat, vlp_turn turn, GError **error) {
    listener told = {.turn = turn};
    job->user = &told;
    job->on_item = outputs ? save_view : NULL;
    job->on_progress = show_progress;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    /* An operation on a GPU may never report progress of its own. */
    show_progress(job, &(vlp_progress){0, "Starting"});
    bool done = true;
    for (int pass = 0; done && pass <= repeat; pass++) {
        told.outputs = pass == repeat ? outputs : NULL;
        done = vlp_job_run(job, error) && vlp_interrupts_check(error);
        if (pass > 0 || repeat == 0)
            g_array_append_val(times, job->compute_ms);
    }
    job->user = NULL;
    if (!done)
        return false;
    job->compute_ms = vlp_quantile(&g_array_index(times, double, 0), times->len, 0.5);
    return true;
}
