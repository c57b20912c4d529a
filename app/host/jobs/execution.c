#include "app/host/jobs/execution.h"

#include "app/device/allowance.h"
#include "app/host/jobs/calls/calls.h"
#include "app/host/remote/serve.h"

/* Turns the plugin's status into the run's error, and checks the outputs of a run that has none. */
static void conclude(vlp_run_state *state, vlp_status status) {
    vlp_job *job = state->job;
    g_autoptr(vlp_value) interim = vlp_run_take_interim(state);
    if (g_atomic_int_get(&job->cancelled) || status == VLP_CANCELLED)
        g_set_error(vlp_run_error(state), VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED, "%s was cancelled",
                    job->operation->name);
    else if (status != VLP_OK)
        VLP_REFUSE(vlp_run_error(state), "%s failed and gave no reason", job->operation->name);
    else if (interim)
        VLP_REFUSE(vlp_run_error(state), "%s did not end its interim output", job->operation->name);
    if (state->error && status == VLP_BAD_PARAMETERS) {
        state->error->domain = VLP_ERROR_DOMAIN;
        state->error->code = VLP_ERROR_USAGE;
    }
    if (vlp_run_end_items(state) && !state->error)
        vlp_run_finish_outputs(state);
}

static void hold_free(void *memory) {
    vlp_hold *hold = memory;
    vlp_buffer_unref(hold->buffer);
    g_free(hold);
}

static vlp_input describe(const vlp_value *value) {
    return (vlp_input){sizeof(vlp_input), value->kind, value->count, value->name,
                       vlp_value_part_names(value)};
}

bool vlp_run_operation(vlp_job *job, const double *sums, GError **error) {
    const int threads = vlp_allowed_threads(job->threads);
    vlp_run_state state = {.run = {sizeof(vlp_run), &state.calls, job->backend, threads},
                           .calls.size = sizeof(vlp_host),
                           .job = job,
                           .device = vlp_runtime_device(job->runtime, job->backend, NULL),
                           .holds = g_ptr_array_new_with_free_func(hold_free),
                           .calibrations = g_ptr_array_new_with_free_func(g_free),
                           .handed_over = g_new0(bool, (size_t)vlp_job_view_count(job) + 1)};
    vlp_calls_add_inputs(&state.calls);
    vlp_calls_add_outputs(&state.calls);
    vlp_calls_add_views(&state.calls);
    vlp_calls_add_placement(&state.calls);
    vlp_calls_add_memory(&state.calls);
    vlp_calls_add_reports(&state.calls);
    vlp_calls_add_extensions(&state.calls);
    for (int port = 0; port < job->operation->input_count; port++) {
        const vlp_value *value = job->inputs[port];
        if (value)
            state.inputs[port] = describe(value);
        if (value && value->remembered)
            state.remembered[port] = describe(value->remembered);
    }

    const gint64 start = g_get_monotonic_time();
    const vlp_status status = job->operation->isolated ? vlp_run_in_worker(&state, sums)
                              : sums                   ? job->operation->pool(&state.run, sums)
                                     : job->operation->run[job->backend](&state.run);
    vlp_run_wait(&state);
    job->compute_ms = (double)(g_get_monotonic_time() - start - state.paused_us) / 1000;
    conclude(&state, status);

    g_clear_pointer(&state.kernels, g_hash_table_unref);
    g_ptr_array_unref(state.calibrations);
    g_ptr_array_unref(state.holds);
    g_free(state.extension);
    g_free(state.handed_over);
    if (state.error)
        g_propagate_error(error, state.error);
    return !state.error;
}
