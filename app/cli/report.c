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
        json_object_set_new(object, metric->key, vlp_json_number(metric->value));
    }
    return object;
}

void vlp_report_add_results(json_t *report, const vlp_job *job, const vlp_outputs *outputs) {
    json_object_update_new(report, json_pack("{sf so so so}", "compute_ms", job->compute_ms,
                                             "metrics", vlp_report_metrics(job->metrics), "outputs",
                                             vlp_outputs_json(outputs), "warnings",
                                             vlp_report_list(job->warnings)));
}

void vlp_report_print_metrics(const GArray *metrics, const char *label) {
    for (guint index = 0; index < metrics->len; index++) {
        const vlp_metric *metric = &g_array_index(metrics, vlp_metric, index);
        /* Sixteen digits hold every exact whole number, but show the noise in others. */
        const int digits = metric->value == floor(metric->value) ? 16 : 15;
        if (label)
            printf("%s%s %s %.*g%s", index ? "" : label, index ? "," : ":", metric->key, digits,
                   metric->value, index + 1 < metrics->len ? "" : "\n");
        else
            printf("%s: %.*g\n", metric->key, digits, metric->value);
    }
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
