#include "app/host/jobs/state/job_state.h"

enum { PREVIEW_PERIOD_US = 200000 };

static void metric_clear(void *metric) {
    g_free(((vlp_metric *)metric)->key);
    g_free(((vlp_metric *)metric)->choice);
}

GArray *vlp_metrics_new(void) {
    GArray *metrics = g_array_new(FALSE, FALSE, sizeof(vlp_metric));
    g_array_set_clear_func(metrics, metric_clear);
    return metrics;
}

vlp_job *vlp_job_new(vlp_runtime *runtime, const vlp_declaration *operation) {
    vlp_job *job = g_new0(vlp_job, 1);
    job->runtime = runtime;
    job->operation = operation;
    job->requested_backend = VLP_AUTO_BACKEND;
    job->metrics = vlp_metrics_new();
    job->tally = g_array_new(FALSE, FALSE, sizeof(double));
    job->warnings = g_ptr_array_new_with_free_func(g_free);
    vlp_settings_reset(&job->settings, operation);
    g_mutex_init(&job->lock);
    return job;
}

static void drop_values(vlp_value *values[VLP_MAX_PORTS]) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (values[port])
            vlp_value_unref(g_steal_pointer(&values[port]));
}

void vlp_job_free(vlp_job *job) {
    drop_values(job->inputs);
    drop_values(job->outputs);
    g_clear_pointer(&job->preview, vlp_value_unref);
    g_array_unref(job->metrics);
    g_array_unref(job->tally);
    g_ptr_array_unref(job->warnings);
    g_mutex_clear(&job->lock);
    g_free(job);
}

const vlp_metric *vlp_metric_find(const GArray *metrics, const char *key) {
    for (guint index = 0; metrics && index < metrics->len; index++)
        if (strcmp(g_array_index(metrics, vlp_metric, index).key, key) == 0)
            return &g_array_index(metrics, vlp_metric, index);
    return NULL;
}

void vlp_metrics_set(GArray *metrics, const char *key, double value, const char *choice) {
    const vlp_metric metric = {g_strdup(key), value, g_strdup(choice)};
    vlp_metric *earlier = (vlp_metric *)vlp_metric_find(metrics, key);
    if (earlier) {
        metric_clear(earlier);
        *earlier = metric;
    } else {
        g_array_append_val(metrics, metric);
    }
}

void vlp_job_warn_once(vlp_job *job, char *text) {
    if (g_ptr_array_find_with_equal_func(job->warnings, text, g_str_equal, NULL))
        g_free(text);
    else
        g_ptr_array_add(job->warnings, text);
}

void vlp_job_clear_results(vlp_job *job) {
    drop_values(job->outputs);
    g_array_set_size(job->metrics, 0);
    g_array_set_size(job->tally, 0);
    g_ptr_array_set_size(job->warnings, 0);
    job->items_done = job->items_reused = 0;
    job->rectified = job->was_ended = job->was_cut_short = false;
}

void vlp_job_cancel(vlp_job *job) {
    g_atomic_int_set(&job->cancelled, TRUE);
}

/* A plugin's threads never wait for one another here: a report that meets another is dropped. */
bool vlp_job_report(vlp_job *job, const vlp_progress *progress) {
    if (g_mutex_trylock(&job->lock)) {
        job->progress = *progress;
        if (job->on_progress && !job->on_progress(job, &job->progress))
            vlp_job_cancel(job);
        g_mutex_unlock(&job->lock);
    }
    return !g_atomic_int_get(&job->cancelled);
}

vlp_progress vlp_job_progress(vlp_job *job) {
    g_mutex_lock(&job->lock);
    const vlp_progress progress = job->progress;
    g_mutex_unlock(&job->lock);
    return progress;
}

bool vlp_job_wants_preview(vlp_job *job) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    return job->takes_previews && !job->preview && g_get_monotonic_time() >= job->preview_due_us;
}

void vlp_job_give_preview(vlp_job *job, int port, vlp_value *value, gint64 pause_us) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    g_clear_pointer(&job->preview, vlp_value_unref);
    job->preview = value;
    job->preview_port = port;
    job->preview_due_us = g_get_monotonic_time() + MAX(pause_us, PREVIEW_PERIOD_US);
}

vlp_value *vlp_job_take_preview(vlp_job *job, int *port) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&job->lock);
    *port = job->preview_port;
    return g_steal_pointer(&job->preview);
}

int64_t vlp_job_view_count(const vlp_job *job) {
    const int port = vlp_views_input_find(job->operation);
    return port >= 0 && job->inputs[port] ? job->inputs[port]->count : 0;
}
