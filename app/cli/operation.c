/* Runs an operation as a subcommand. */
#include "app/cli/commands.h"
#include "app/cli/outputs.h"
#include "app/host/value_file.h"

typedef struct request {
    const vlp_declaration *operation;
    const char *inputs[VLP_MAX_PORTS], *outputs[VLP_MAX_PORTS];
    vlp_settings settings;
    vlp_common common;
} request;

typedef struct listener {
    vlp_outputs *outputs; /* NULL while a run only serves timing */
    vlp_meter meter;
} listener;

uint32_t vlp_operation_flags(const vlp_declaration *operation) {
    uint32_t flags = VLP_FLAG_JSON | VLP_FLAG_COMPUTE | VLP_FLAG_MEMORY | VLP_FLAG_REPEAT;
    for (int port = 0; port < operation->input_count; port++)
        if (operation->inputs[port].kinds & VLP_VIEWS)
            flags |= VLP_FLAG_FILTER;
    return flags;
}

static int next_required_input(const request *asked) {
    for (int port = 0; port < asked->operation->input_count; port++)
        if (!asked->inputs[port] && !(asked->operation->inputs[port].flags & VLP_OPTIONAL))
            return port;
    return -1;
}

static bool read_word(request *asked, vlp_arguments *arguments, GError **error) {
    const vlp_declaration *operation = asked->operation;
    if (!arguments->flag[0] && next_required_input(asked) >= 0) {
        asked->inputs[next_required_input(asked)] = arguments->word;
        return true;
    }
    const int input = vlp_input_find(operation, arguments->flag);
    if (input >= 0 && operation->inputs[input].flags & VLP_OPTIONAL)
        return vlp_arguments_value(arguments, &asked->inputs[input], error);
    const bool first = vlp_arguments_is(arguments, "output") && operation->output_count > 0;
    const int output = first ? 0 : vlp_output_find(operation, arguments->flag);
    if (output >= 0)
        return vlp_arguments_value(arguments, &asked->outputs[output], error);
    for (int index = 0; index < operation->parameter_count; index++)
        if (vlp_arguments_names(arguments, &operation->parameters[index]))
            return vlp_arguments_setting(arguments, &operation->parameters[index],
                                         &asked->settings.of[index], error);
    return vlp_common_read(&asked->common, arguments, error);
}

static bool read_request(request *asked, char **words, GError **error) {
    const vlp_declaration *operation = asked->operation;
    vlp_settings_reset(&asked->settings, operation);
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);)
        if (!read_word(asked, &arguments, error))
            return false;
    const int missing = next_required_input(asked);
    if (missing >= 0)
        return VLP_MISUSE(error, "the input '%s' is missing", operation->inputs[missing].key);
    bool any = operation->output_count == 0 || operation->outputs[0].flags & VLP_OPTIONAL;
    for (int port = 0; port < operation->output_count; port++) {
        const char *path = asked->outputs[port];
        if (path && !vlp_value_path_check(path, operation->outputs[port].kinds, error))
            return false;
        any |= path != NULL;
    }
    return any || VLP_MISUSE(error, "name a file for the %s with -o", operation->outputs[0].key);
}

static bool prepare_job(const request *asked, vlp_job *job, GError **error) {
    job->settings = asked->settings;
    job->requested_backend = asked->common.backend;
    job->threads = asked->common.threads;
    for (int port = 0; port < job->operation->output_count; port++)
        job->wanted[port] = asked->outputs[port] != NULL;
    for (int port = 0; port < job->operation->input_count; port++) {
        if (!asked->inputs[port])
            continue;
        job->inputs[port] =
            vlp_value_open(job->runtime, asked->inputs[port], job->operation->inputs[port].kinds,
                           asked->common.filter, error);
        if (!job->inputs[port])
            return false;
        vlp_say_warnings(vlp_value_warnings(job->inputs[port]));
    }
    return true;
}

static bool save_view(vlp_job *job, int64_t item, GError **error) {
    const listener *told = job->user;
    return !told->outputs || vlp_outputs_stage_view(told->outputs, item, error);
}

static bool show_progress(vlp_job *job, const vlp_progress *progress) {
    listener *told = job->user;
    return vlp_meter_update(&told->meter, progress->fraction, progress->stage);
}

static int compare_doubles(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Runs the job once, or `repeat` times after a warm-up. Only the last run's outputs are saved. */
static bool run_timed(vlp_job *job, vlp_outputs *outputs, int repeat, GError **error) {
    listener told = {.meter = vlp_meter_start()};
    job->user = &told;
    job->on_item = save_view;
    job->on_progress = show_progress;
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(double));
    bool done = true;
    for (int pass = 0; done && pass <= repeat; pass++) {
        told.outputs = pass == repeat ? outputs : NULL;
        done = vlp_job_run(job, error) && vlp_interrupts_check(error);
        if (pass > 0 || repeat == 0)
            g_array_append_val(times, job->compute_ms);
    }
    vlp_meter_stop(&told.meter);
    job->user = NULL;
    if (!done)
        return false;
    g_array_sort(times, compare_doubles);
    job->compute_ms = (g_array_index(times, double, times->len / 2) +
                       g_array_index(times, double, (times->len - 1) / 2)) /
                      2;
    return true;
}

static void report(const vlp_job *job, const vlp_outputs *outputs, bool json) {
    vlp_pool *pool = vlp_runtime_pool(job->runtime, job->backend, NULL);
    const char *device = vlp_pool_device(pool)->name;
    json_t *metrics = json_object(), *warnings = json_array();
    for (guint index = 0; index < job->metrics->len; index++) {
        const vlp_metric *metric = &g_array_index(job->metrics, vlp_metric, index);
        json_object_set_new(metrics, metric->key, vlp_json_number(metric->value));
        if (!json)
            printf("%s: %.15g\n", metric->key, metric->value);
    }
    for (guint index = 0; index < job->warnings->len; index++)
        json_array_append_new(warnings, vlp_json_text(job->warnings->pdata[index]));
    json_t *document =
        json_pack("{ss ss so sf sI so so so}", "operation", job->operation->name, "backend",
                  vlp_backend_name(job->backend), "device", vlp_json_text(device), "compute_ms",
                  job->compute_ms, "peak_bytes", (json_int_t)vlp_pool_peak(pool), "metrics",
                  metrics, "outputs", vlp_outputs_json(outputs), "warnings", warnings);
    if (json) {
        vlp_print_json(document);
        return;
    }
    json_decref(document);
    vlp_say("%s: %.1f ms on %s (%s)", job->operation->name, job->compute_ms,
            vlp_backend_name(job->backend), device);
}

bool vlp_operation_command(const vlp_declaration *operation, char **words, GError **error) {
    request asked = {.operation = operation,
                     .common = vlp_common_defaults(vlp_operation_flags(operation))};
    if (!read_request(&asked, words, error))
        return false;
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(asked.common.max_memory, NULL);
    g_autoptr(vlp_job) job = vlp_job_new(runtime, operation);
    if (!prepare_job(&asked, job, error))
        return false;
    g_autoptr(vlp_outputs) outputs = vlp_outputs_plan(job, asked.outputs, error);
    vlp_interrupts_catch();
    const bool done = outputs && run_timed(job, outputs, asked.common.repeat, error);
    vlp_say_warnings(job->warnings);
    if (!done || !vlp_outputs_commit(outputs, error))
        return false;
    report(job, outputs, asked.common.json);
    return true;
}
