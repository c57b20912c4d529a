#include "app/host/remote/serve.h"

#include "app/host/remote/exchange.h"
#include "app/host/remote/protocol.h"

/* How long a plugin has to stop, once its run is cancelled. */
enum { GRACE_US = 2 * G_USEC_PER_SEC };

typedef struct service {
    vlp_run_state *state;
    vlp_worker *worker;
    gint64 deadline_us; /* 0 until the run is cancelled */
} service;

static bool is_overdue(service *serving) {
    const gint64 now = g_get_monotonic_time();
    if (!serving->deadline_us && g_atomic_int_get(&serving->state->job->cancelled)) {
        serving->deadline_us = now + GRACE_US;
        vlp_worker_interrupt(serving->worker);
    }
    return serving->deadline_us && now > serving->deadline_us;
}

/* Repeating the last report lets Ctrl-C be noticed even if the plugin makes none. */
static bool on_wait(void *listener) {
    service *serving = listener;
    const vlp_progress last = vlp_job_progress(serving->state->job);
    vlp_job_report(serving->state->job, &last);
    return !is_overdue(serving);
}

static bool send_request(const service *serving, const double *sums) {
    const vlp_job *job = serving->state->job;
    vlp_run *run = &serving->state->run;
    vlp_run_request request = {job->settings,
                               run->backend,
                               run->threads,
                               sums != NULL,
                               job->sum_count,
                               .trial = job->trial,
                               .takes_previews = job->takes_previews};
    g_autoptr(GString) body = g_string_new_len((const char *)&request, sizeof request);
    if (sums)
        g_string_append_len(body, (const char *)sums, (gssize)(job->sum_count * sizeof *sums));
    for (int index = 0; index < job->operation->parameter_count; index++)
        if (request.settings.of[index].text)
            g_string_append_c(g_string_append(body, request.settings.of[index].text), '\0');
    return vlp_channel_send(&serving->worker->channel,
                            &(vlp_message){VLP_MESSAGE_RUN, job->operation->name,
                                           .number = sizeof request, .body = body->str,
                                           .size = body->len, .left = vlp_run_memory_left(run)});
}

static bool serve_calls(service *serving, vlp_run_result *result) {
    vlp_channel *channel = &serving->worker->channel;
    for (vlp_message message; vlp_channel_receive(channel, &message);) {
        serving->worker->silent_s = 0;
        if (message.type == VLP_MESSAGE_DONE)
            return vlp_channel_read(channel, result, sizeof *result);
        if (!on_wait(serving) ||
            !vlp_answer_call(&(vlp_exchange){&serving->state->run, serving->worker, &message}))
            return false;
    }
    return false;
}

static const char *advice(const vlp_job *job, bool overdue, bool hangs) {
    if (!overdue && !hangs)
        return job->operation->isolated->python ? "Any traceback is on standard error"
                                                : "With --in-process a debugger can show where";
    if (job->backend != VLP_CPU)
        return overdue
                   ? "It should queue little work at a time, and return once `progress` is false"
                   : "If it is only slow, let it wait for its queued work and call `progress` "
                     "now and then, or raise --hang-after";
    return overdue ? "It should return once `progress` is false"
                   : "If it is only slow, let it call `progress`, or raise --hang-after";
}

/* This outweighs any earlier error, since a plugin that ignores one often crashes next. */
static void report_loss(service *serving) {
    vlp_run_state *state = serving->state;
    const vlp_declaration *operation = state->job->operation;
    const bool overdue = is_overdue(serving), hangs = vlp_worker_hangs(serving->worker);
    g_autofree char *cause = vlp_worker_reap(serving->worker);
    g_autoptr(GError) earlier = g_steal_pointer(&state->error);
    state->job->trial.declined = false;
    state->job->was_ended = overdue;
    VLP_REFUSE(&state->error, "%s (%s) %s%s%s. %s", operation->name, operation->file,
               overdue ? "did not stop when asked, and was ended" : cause,
               earlier ? " after this error: " : "", earlier ? earlier->message : "",
               advice(state->job, overdue, hangs));
}

/* Makes the worker's peak that of the host's pool, which reports give. */
static void note_peak(const vlp_job *job, size_t least_left) {
    vlp_pool *pool = vlp_runtime_pool(job->runtime, job->backend, NULL);
    const size_t left = vlp_pool_left(pool);
    if (left > least_left && vlp_pool_charge(pool, left - least_left, NULL))
        vlp_pool_refund(pool, left - least_left);
}

vlp_status vlp_run_in_worker(vlp_run_state *state, const double *sums) {
    vlp_job *job = state->job;
    const vlp_library *library = job->operation->isolated;
    vlp_idle_workers *idle = vlp_runtime_idle_workers(job->runtime);
    const gint64 start = g_get_monotonic_time();
    service serving = {state, vlp_idle_workers_take(idle, library, &state->error), 0};
    if (!serving.worker)
        return VLP_FAILED;
    serving.worker->on_wait = on_wait;
    serving.worker->listener = &serving;
    serving.worker->silent_s = 0;
    job->trial.declined = false;
    vlp_run_result result;
    if (!send_request(&serving, sums) || !serve_calls(&serving, &result)) {
        report_loss(&serving);
        return VLP_FAILED;
    }
    serving.worker->on_wait = NULL;
    result.trial.declined = job->trial.declined;
    job->trial = result.trial;
    note_peak(job, result.least_left);
    if (state->error && !g_str_has_prefix(state->error->message, job->operation->name))
        vlp_blame(&state->error, job->operation->name);
    /* A failure may be a GPU's fault, which lasts as long as the process. A refusal is none. */
    if (state->error && !job->trial.declined)
        vlp_worker_stop(serving.worker);
    else
        vlp_idle_workers_give(idle, library, serving.worker);
    state->paused_us = g_get_monotonic_time() - start - (gint64)(1000 * result.compute_ms);
    return result.status;
}
