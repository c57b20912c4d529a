#include "app/cli/report.h"

json_t *vlp_report_new(const vlp_job *job) {
    vlp_pool *pool = vlp_runtime_pool(job->runtime, job->backend, NULL);
    return json_pack("{ss ss so sI}", "operation", job->operation->name, "backend",
                     vlp_backend_name(job->backend), "device",
                     vlp_json_text(vlp_pool_device(pool)->name), "peak_bytes",
                     (json_int_t)vlp_pool_peak(pool));
}

json_t *vlp_report_list(const GPtrArray *texts) {
    json_t *list = json_array();
    for (guint index = 0; index < texts->len; index++)
        json_array_append_new(list, vlp_json_text(texts->pdata[index]));
    return list;
}

json_t *vlp_report_metrics(const GArray *metrics) {
    json_t *object = json_object();
    for (guint index = 0; index < metrics->len; index++) {
        const vlp_metric *metric = &g_array_index(metrics, vlp_metric, index);
        json_object_set_new(object, metric->key,
                            metric->choice ? json_string(metric->choice)
                                           : vlp_json_number(metric->value));
    }
    return object;
}

/* By key: a path, or a list of them for an output that is per view. */
static json_t *output_paths(const vlp_step_run *run) {
    json_t *by_key = json_object();
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        const GPtrArray *paths = run->outputs->paths[port];
        const vlp_port *output = &run->job->operation->outputs[port];
        if (paths)
            json_object_set_new(by_key, output->key,
                                output->flags & VLP_PER_VIEW ? vlp_report_list(paths)
                                                             : vlp_json_text(paths->pdata[0]));
    }
    if (run->outputs->report)
        json_object_set_new(by_key, "report", vlp_json_text(run->outputs->report));
    return by_key;
}

void vlp_report_add_results(json_t *report, const vlp_step_run *run) {
    const vlp_job *job = run->job;
    json_object_update_new(report,
                           json_pack("{sf so so so}", "compute_ms", job->compute_ms, "metrics",
                                     vlp_report_metrics(job->metrics), "outputs", output_paths(run),
                                     "warnings", vlp_report_list(job->warnings)));
    if (job->items_reused)
        json_object_set_new(report, "items_reused", json_integer(job->items_reused));
}

double vlp_report_total_ms(const json_t *reports) {
    double total = 0;
    for (size_t index = 0; index < json_array_size(reports); index++)
        total += json_number_value(json_object_get(json_array_get(reports, index), "compute_ms"));
    return total;
}

char *vlp_report_metrics_text(const GArray *metrics, const char *label) {
    GString *lines = g_string_new(NULL);
    for (guint index = 0; index < metrics->len; index++) {
        const vlp_metric *metric = &g_array_index(metrics, vlp_metric, index);
        /* Sixteen digits hold every exact whole number, but show the noise in others. */
        const int digits = metric->value == floor(metric->value) ? 16 : 15;
        g_autofree char *number = g_strdup_printf("%.*g", digits, metric->value);
        const char *text = metric->choice ? metric->choice : number;
        if (label)
            g_string_append_printf(lines, "%s%s %s %s%s", index ? "" : label, index ? "," : ":",
                                   metric->key, text, index + 1 < metrics->len ? "" : "\n");
        else
            g_string_append_printf(lines, "%s: %s\n", metric->key, text);
    }
    return g_string_free(lines, FALSE);
}

void vlp_report_print_metrics(const GArray *metrics, const char *label) {
    g_autofree char *lines = vlp_report_metrics_text(metrics, label);
    (void)fputs(lines, stdout);
}

void vlp_report_print(json_t *report, const char *what, bool json) {
    if (json)
        vlp_print_json(json_incref(report));
    else
        vlp_say("%s: %.1f ms on %s (%s)", what,
                json_number_value(json_object_get(report, "compute_ms")),
                json_string_value(json_object_get(report, "backend")),
                json_string_value(json_object_get(report, "device")));
}
