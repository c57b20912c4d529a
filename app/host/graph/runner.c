#include "app/host/graph/runner.h"

#include "app/host/graph/resuming.h"
#include "app/host/values/value_file.h"
#include "scene/quantile.h"

/* Quicker steps are done again, and so leave no folder. */
enum { LEAST_KEPT_MS = 5000 };

static bool may_continue(const vlp_runner *runner, GError **error) {
    return !runner->may_continue || runner->may_continue(error);
}

bool vlp_runner_open(const vlp_runner *runner, vlp_node *file, GError **error) {
    if (!file->path || file->values[0])
        return true;
    const uint32_t kinds = file->is_typed ? file->kinds : VLP_ANY_KIND;
    file->values[0] =
        kinds == VLP_CALIBRATION
            ? vlp_value_open_calibration(runner->runtime, (const char *const *)file->paths, error)
            : vlp_value_open(runner->runtime, file->path, kinds, file->filter, error);
    if (!file->values[0])
        return vlp_node_blame(error, file);
    if (runner->on_opened)
        runner->on_opened(vlp_value_warnings(file->values[0]));
    file->state = VLP_CURRENT;
    return true;
}

bool vlp_runner_open_inputs(const vlp_runner *runner, const vlp_graph *graph, const vlp_node *step,
                            GError **error) {
    for (int port = 0; port < step->operation->input_count; port++) {
        vlp_node *source = vlp_graph_source(graph, step, port);
        if (source && !vlp_runner_open(runner, source, error))
            return false;
    }
    return true;
}

/* An operation never sees a file's name. So where it leaves its switch "texture" to "auto", the
 * format in which its mesh will be saved decides. */
static void ask_for_texture(const vlp_node *step, vlp_settings *settings) {
    const vlp_declaration *operation = step->operation;
    const int port = vlp_output_of_kind(operation, VLP_MESH);
    const int index = vlp_parameter_find(operation, "texture");
    if (port >= 0 && index >= 0 && operation->parameters[index].type == VLP_SWITCH &&
        !settings->of[index].count && step->exports[port] &&
        vlp_value_path_wants_texture(step->exports[port]))
        settings->of[index] = (vlp_setting){1, .numbers = {1}};
}

vlp_job *vlp_runner_job(const vlp_runner *runner, const vlp_node *step) {
    vlp_job *job = vlp_job_new(runner->runtime, step->operation);
    job->settings = step->recipe.settings;
    ask_for_texture(step, &job->settings);
    job->requested_backend = runner->backend;
    job->threads = runner->threads;
    return job;
}

vlp_step_run *vlp_runner_begin(const vlp_runner *runner, const vlp_graph *graph, vlp_node *step) {
    vlp_step_run *run = g_new(vlp_step_run, 1);
    *run = (vlp_step_run){*runner, step->id, step->visit, vlp_runner_job(runner, step), .count = 1};
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_node *source = vlp_graph_source(graph, step, port);
        vlp_value *value = source ? source->values[step->recipe.inputs[port].port] : NULL;
        if (!value)
            continue;
        run->job->inputs[port] = vlp_value_ref(value);
        const bool may_be_bare = source->path && value->views &&
                                 !vlp_views_are_bare(value->views) &&
                                 step->operation->inputs[port].flags & VLP_UNPOSED;
        run->files[port].is_provisional = (value->is_file || may_be_bare) && !source->is_typed;
        run->files[port].filter = vlp_view_filter_copy_typed(source->filter);
        run->files[port].filter.ignores_cameras = may_be_bare;
    }
    for (int port = 0; port < step->operation->output_count; port++)
        run->job->wanted[port] = vlp_graph_makes(graph, step, port);
    step->state = VLP_RUNNING;
    return run;
}

static bool reopen_for_port(const vlp_step_run *run, int port, GError **error) {
    vlp_job *job = run->job;
    const uint32_t kinds = vlp_port_file_kinds(&job->operation->inputs[port]);
    const vlp_view_filter filter = run->files[port].filter;
    const bool is_scaled = (kinds & VLP_DEPTH && filter.depth_scale > 0) ||
                           (kinds & VLP_DISPARITY && filter.disparity_scale > 0);
    /* A picture that was opened in its palette's colours may be a mask or labels by its indices. */
    const uint32_t settled = kinds & (VLP_MASK | VLP_LABELS) ? kinds & ~VLP_IMAGE : kinds;
    if (job->inputs[port]->kind & settled && !is_scaled && !filter.ignores_cameras)
        return true;
    g_autoptr(vlp_value) opened = job->inputs[port];
    job->inputs[port] = vlp_value_open(job->runtime, opened->name, kinds, filter, error);
    return job->inputs[port] != NULL;
}

static bool stage_view(vlp_job *job, int64_t item, GError **error) {
    return vlp_outputs_stage_view(((const vlp_step_run *)job->user)->outputs, job, item, error);
}

static bool drop_view(G_GNUC_UNUSED vlp_job *job, G_GNUC_UNUSED int64_t item,
                      G_GNUC_UNUSED GError **error) {
    return true;
}

static bool report_progress(vlp_job *job, const vlp_progress *progress) {
    const vlp_step_run *run = job->user;
    return !run->runner.on_progress || run->runner.on_progress(run, progress);
}

static void pass_notice(vlp_job *job, const char *text) {
    const vlp_step_run *run = job->user;
    if (run->runner.on_notice)
        run->runner.on_notice(run, text);
}

bool vlp_step_run_compute(vlp_step_run *run, GError **error) {
    vlp_job *job = run->job;
    for (int port = 0; port < job->operation->input_count; port++)
        if (run->files[port].is_provisional && !reopen_for_port(run, port, error))
            return false;
    job->user = run;
    job->on_progress = report_progress;
    job->on_notice = pass_notice;
    /* A timed run must not reuse the items of the one before. */
    job->work = run->runner.repeat ? NULL : run->runner.work;
    job->peers = run->runner.repeat ? NULL : run->runner.peers;
    /* An operation on a GPU may never report progress of its own. */
    report_progress(job, &(vlp_progress){0, "Starting"});
    const int repeat = run->runner.repeat;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    for (int pass = 0; pass <= repeat; pass++) {
        if (run->outputs)
            job->on_item = pass == repeat ? stage_view : drop_view;
        const bool done = run->is_resumable && job->work
                              ? vlp_job_run_or_resume(job, LEAST_KEPT_MS, error)
                              : vlp_job_run(job, error);
        if (!done || !may_continue(&run->runner, error))
            return false;
        g_array_append_val(times, job->compute_ms);
    }
    if (repeat)
        job->compute_ms = vlp_quantile(&g_array_index(times, double, 1), (size_t)repeat, 0.5);
    return true;
}

void vlp_step_run_end(const vlp_step_run *run, vlp_node *step) {
    const vlp_job *job = run->job;
    vlp_step_annotate(step, job->outputs);
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        g_clear_pointer(&step->values[port], vlp_value_unref);
        step->values[port] = job->outputs[port] ? vlp_value_ref(job->outputs[port]) : NULL;
        step->exported[port] = false;
    }
    g_clear_pointer(&step->metrics, g_array_unref);
    step->metrics = g_array_ref(job->metrics);
    g_clear_pointer(&step->warnings, g_ptr_array_unref);
    step->warnings = g_ptr_array_ref(job->warnings);
    step->compute_ms = job->compute_ms;
    if (step->state == VLP_RUNNING)
        step->state = VLP_CURRENT;
}

void vlp_step_run_free(vlp_step_run *run) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        vlp_view_filter_clear(&run->files[port].filter);
    vlp_job_free(run->job);
    g_free(run);
}

/* Where the value of a step's input is held, or NULL if it has no such input. */
static vlp_value **input_slot(const vlp_graph *graph, const vlp_node *step, int port) {
    vlp_node *source = vlp_graph_source(graph, step, port);
    return source ? &source->values[step->recipe.inputs[port].port] : NULL;
}

/* Maps the slot of each value that is read to the last step that reads it. */
static GHashTable *find_last_readers(const vlp_graph *graph, const GPtrArray *plan) {
    GHashTable *last_readers = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < plan->len; index++) {
        vlp_node *step = vlp_graph_find(graph, ((const vlp_outputs *)plan->pdata[index])->step);
        for (int port = 0; port < step->operation->input_count; port++)
            g_hash_table_insert(last_readers, (void *)input_slot(graph, step, port), step);
    }
    return last_readers;
}

/* Views that a later step reads stay in memory, and are saved only when all have been made. */
static bool compute_and_save(vlp_step_run *run, const vlp_node *step, vlp_outputs *outputs,
                             bool keeps_views, GError **error) {
    const vlp_job *job = run->job;
    run->outputs = keeps_views ? NULL : outputs;
    if (!vlp_step_run_compute(run, error))
        return false;
    run->outputs = outputs;
    vlp_step_annotate(step, job->outputs);
    const int64_t kept = keeps_views ? job->inputs[vlp_views_input_find(job->operation)]->count : 0;
    for (int64_t item = 0; item < kept; item++)
        if (!vlp_outputs_stage_view(outputs, job, item, error) ||
            !may_continue(&run->runner, error))
            return false;
    return vlp_outputs_commit(outputs, job, error);
}

static bool run_step(const vlp_runner *runner, vlp_graph *graph, const GPtrArray *plan, guint index,
                     GHashTable *last_readers, GError **error) {
    vlp_outputs *outputs = plan->pdata[index];
    vlp_node *step = vlp_graph_find(graph, outputs->step);
    const vlp_declaration *operation = step->operation;
    if (!may_continue(runner, error) || !vlp_runner_open_inputs(runner, graph, step, error))
        return false;
    if (!vlp_outputs_settle(outputs, graph, error))
        return vlp_node_blame(error, step);
    g_autoptr(vlp_step_run) run = vlp_runner_begin(runner, graph, step);
    if (outputs->report)
        outputs->findings = vlp_findings_of_step(graph, step);
    run->index = index;
    run->count = plan->len;
    /* The job is left with the last reference to each input that no later step needs. */
    for (int port = 0; port < operation->input_count; port++) {
        vlp_value **slot = input_slot(graph, step, port);
        if (slot && g_hash_table_lookup(last_readers, (void *)slot) == step)
            g_clear_pointer(slot, vlp_value_unref);
    }
    bool is_read[VLP_MAX_PORTS] = {0}, keeps_views = false;
    for (int port = 0; port < operation->output_count; port++) {
        is_read[port] = g_hash_table_contains(last_readers, (void *)&step->values[port]);
        run->is_resumable |= is_read[port] && operation->outputs[port].kinds == VLP_VIEWS;
        keeps_views |= is_read[port] && operation->outputs[port].flags & VLP_PER_VIEW;
    }
    g_autoptr(GError) failure = NULL;
    const bool done = compute_and_save(run, step, outputs, keeps_views, &failure);
    const bool goes_on = done || (step->is_expendable && may_continue(runner, NULL));
    if (!done && goes_on)
        g_ptr_array_add(run->job->warnings, vlp_graph_do_without(graph, step, failure));
    if (runner->on_finished)
        runner->on_finished(run, done);
    if (!goes_on) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return vlp_node_blame(error, step);
    }
    vlp_step_run_end(run, step);
    for (int port = 0; port < operation->output_count; port++)
        if (!is_read[port])
            g_clear_pointer(&step->values[port], vlp_value_unref);
    return true;
}

bool vlp_runner_run(const vlp_runner *runner, vlp_graph *graph, const GPtrArray *plan,
                    GError **error) {
    g_autoptr(GHashTable) last_readers = find_last_readers(graph, plan);
    for (guint index = 0; index < plan->len; index++)
        if (!run_step(runner, graph, plan, index, last_readers, error))
            return false;
    return true;
}
