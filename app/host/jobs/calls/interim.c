/* The calls of voxloupe/interim.h. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"
#include "app/host/jobs/ports/new_output.h"

/* A run goes on for so many times as long as its last interim output took, before the next. */
enum { WORK_FOR_SHOWING = 4 };

static bool host_begin(vlp_run *run, const char *key) {
    vlp_run_state *state = vlp_state_of(run);
    vlp_job *job = state->job;
    const int port = vlp_call_declared(run, vlp_output_find, "output", key);
    if (port < 0)
        return false;
    if (state->interim.set_aside || job->operation->outputs[port].flags & VLP_PER_VIEW)
        return VLP_REFUSE(vlp_run_error(state), "%s, output '%s': %s", job->operation->name, key,
                          state->interim.set_aside ? "the last interim output was not ended"
                                                   : "one for each view cannot be interim");
    if (state->error || state->interim.has_failed || !job->outputs[port] ||
        !vlp_job_wants_preview(job))
        return false;
    vlp_run_wait(state);
    state->interim.port = port;
    state->interim.set_aside = job->outputs[port];
    state->interim.begun_us = g_get_monotonic_time();
    job->outputs[port] = vlp_output_new(job, &job->operation->outputs[port]);
    return true;
}

vlp_value *vlp_run_take_interim(vlp_run_state *state) {
    if (!state->interim.set_aside)
        return NULL;
    vlp_value **output = &state->job->outputs[state->interim.port], *interim = *output;
    *output = g_steal_pointer(&state->interim.set_aside);
    return interim;
}

static void host_end(vlp_run *run) {
    vlp_run_state *state = vlp_state_of(run);
    vlp_job *job = state->job;
    if (!state->interim.set_aside) {
        vlp_fail(run, "%s ended an interim output that it had not begun", job->operation->name);
        return;
    }
    vlp_run_wait(state);
    const bool is_wanted = !g_atomic_int_get(&job->cancelled);
    const bool is_sound =
        is_wanted && !state->error && vlp_output_finish(job, state->interim.port, 0, &state->error);
    g_autoptr(vlp_value) interim = vlp_run_take_interim(state);
    const gint64 taken_us = g_get_monotonic_time() - state->interim.begun_us;
    if (is_sound)
        vlp_job_give_preview(job, state->interim.port, g_steal_pointer(&interim),
                             WORK_FOR_SHOWING * taken_us);
    if (state->error)
        g_ptr_array_add(job->warnings, g_strconcat("it could not be shown while it ran: ",
                                                   state->error->message, NULL));
    state->interim.has_failed = state->error;
    g_clear_error(&state->error);
}

static bool host_should_finish(vlp_run *run) {
    vlp_job *job = vlp_state_of(run)->job;
    g_atomic_int_set(&job->can_finish, TRUE);
    if (!job->was_cut_short && g_atomic_int_get(&job->should_finish)) {
        job->was_cut_short = true;
        g_ptr_array_add(job->warnings,
                        g_strdup_printf("%s was stopped at %.0f%%, and kept what it had; run it "
                                        "again for the whole result",
                                        job->operation->name,
                                        100 * vlp_job_progress(job).fraction));
    }
    return job->was_cut_short;
}

const vlp_interim VLP_HOSTS_INTERIM = {sizeof(vlp_interim), host_begin, host_end,
                                       host_should_finish};
