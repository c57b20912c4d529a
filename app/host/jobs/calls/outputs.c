/* The calls that make outputs, and the check of what was made. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"
#include "app/host/jobs/ports/scene_output.h"
#include "app/host/jobs/ports/table_output.h"
#include "app/host/jobs/ports/views_output.h"

static bool host_wanted(vlp_run *run, const char *port) {
    const int index = vlp_call_declared(run, vlp_output_find, "output", port);
    return index >= 0 && vlp_state_of(run)->job->outputs[index];
}

static bool check_output(const vlp_job *job, int port, int64_t item, const char *part,
                         const vlp_shape *shape, GError **error) {
    const vlp_value *value = job->outputs[port];
    if (!value)
        return VLP_REFUSE(error, "it is not wanted");
    if (value->views)
        return vlp_views_output_check_part(item, part, shape, error);
    if (value->kind == VLP_CALIBRATION)
        return VLP_REFUSE(error, "operations cannot make %s in this version",
                          vlp_kind_name(value->kind));
    if (value->kind == VLP_TABLE && vlp_column_find(&job->operation->columns[port], part) < 0)
        return VLP_REFUSE(error, "it declares no column '%s'", part ? part : "");
    return vlp_value_check_part(value, item, part, shape, error);
}

vlp_buffer *vlp_run_output_part(vlp_run *run, const char *port, int64_t item, const char *part,
                                const vlp_shape *shape, vlp_backend where, bool is_shared) {
    vlp_job *job = vlp_state_of(run)->job;
    const int index = vlp_call_declared(run, vlp_output_find, "output", port);
    if (index < 0 || !vlp_call_names_backend(run, where))
        return NULL;
    GError **error = vlp_run_error(vlp_state_of(run));
    vlp_buffer *buffer = NULL;
    if (check_output(job, index, item, part, shape, error))
        buffer = is_shared ? vlp_buffer_new_shared(job->runtime, shape, error)
                           : vlp_buffer_new(job->runtime, shape, where, error);
    if (buffer)
        vlp_value_set_part(job->outputs[index], item, part, buffer);
    else
        g_prefix_error(error, "%s, output '%s': ", job->operation->name, port);
    return buffer;
}

static void *host_write(vlp_run *run, const char *port, int64_t item, const char *part,
                        const vlp_shape *shape, vlp_backend where) {
    g_autoptr(vlp_buffer) buffer = vlp_run_output_part(run, port, item, part, shape, where, false);
    vlp_array view;
    return buffer && vlp_buffer_view(buffer, where, &view, NULL) ? view.data : NULL;
}

static int64_t host_add_block(vlp_run *run, const char *port, const vlp_block *block) {
    vlp_job *job = vlp_state_of(run)->job;
    const int index = vlp_call_declared(run, vlp_output_find, "output", port);
    if (index < 0)
        return -1;
    GError **error = vlp_run_error(vlp_state_of(run));
    if (vlp_scene_output_add_block(job, job->outputs[index], block, error))
        return job->outputs[index]->count - 1;
    g_prefix_error(error, "%s, output '%s': ", job->operation->name, port);
    return -1;
}

/* Meshes and scenes are checked here, since whatever reads them next trusts their indices. */
static bool finish_item(const vlp_job *job, int port, int64_t item, GError **error) {
    vlp_value *value = job->outputs[port];
    if (value->scene)
        return vlp_scene_output_finish(job, value, error);
    if (value->views)
        return vlp_views_output_finish(value, error);
    if (value->kind == VLP_TABLE)
        return vlp_table_output_finish(job, port, error);
    return value->kind != VLP_MESH || vlp_value_mesh(value, item, &(vlp_mesh){0}, error);
}

bool vlp_output_finish(const vlp_job *job, int port, int64_t item, GError **error) {
    const char *operation = job->operation->name, *key = job->operation->outputs[port].key;
    vlp_value *value = job->outputs[port];
    if (!vlp_value_has_item(value, item) && !((value->scene || value->views) && value->count))
        return VLP_REFUSE(error, "%s did not write its output '%s'", operation, key);
    if (finish_item(job, port, item, error))
        return true;
    g_prefix_error(error, "%s, output '%s': ", operation, key);
    return false;
}

static bool check_written(vlp_run_state *state, bool per_view, int64_t item) {
    const vlp_job *job = state->job;
    for (int port = 0; port < job->operation->output_count; port++)
        if (job->outputs[port] &&
            per_view == ((job->operation->outputs[port].flags & VLP_PER_VIEW) != 0) &&
            !vlp_output_finish(job, port, item, vlp_run_error(state)))
            return false;
    return true;
}

static bool hand_over(vlp_run_state *state, int64_t item) {
    vlp_job *job = state->job;
    if (item < 0 || item >= vlp_job_view_count(job) || state->handed_over[item])
        return VLP_REFUSE(vlp_run_error(state), "%s handed over a view that it does not hold",
                          job->operation->name);
    state->handed_over[item] = true;
    if (!check_written(state, true, item))
        return false;
    if (!job->on_item)
        return true;
    vlp_run_pause(state);
    const bool taken = !state->error && job->on_item(job, item, &state->error);
    for (int index = 0; index < job->operation->output_count; index++)
        if (job->outputs[index] && job->operation->outputs[index].flags & VLP_PER_VIEW)
            vlp_value_drop_item(job->outputs[index], item);
    vlp_run_resume(state);
    return taken;
}

static vlp_status host_hand_over(vlp_run *run, int64_t item) {
    return hand_over(vlp_state_of(run), item) ? VLP_OK : VLP_FAILED;
}

void vlp_run_finish_outputs(vlp_run_state *state) {
    check_written(state, false, 0);
    for (int64_t item = 0; !state->error && item < vlp_job_view_count(state->job); item++)
        if (!state->handed_over[item])
            hand_over(state, item);
}

void vlp_calls_add_outputs(vlp_host *calls) {
    calls->wanted = host_wanted;
    calls->write = host_write;
    calls->add_block = host_add_block;
    calls->hand_over = host_hand_over;
}
