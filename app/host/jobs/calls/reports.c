/* The calls for parameters, progress, messages and metrics. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"

static const double *host_numbers(vlp_run *run, const char *key, int32_t *count) {
    const int index = vlp_call_declared(run, vlp_parameter_find, "parameter", key);
    const vlp_setting *setting = index < 0 ? NULL : &vlp_state_of(run)->job->settings.of[index];
    *count = setting ? setting->count : 0;
    return setting ? setting->numbers : NULL;
}

static double host_number(vlp_run *run, const char *key) {
    int32_t count;
    const double *numbers = host_numbers(run, key, &count);
    return count ? numbers[0] : NAN;
}

static const char *host_text(vlp_run *run, const char *key) {
    const vlp_job *job = vlp_state_of(run)->job;
    const int index = vlp_call_declared(run, vlp_parameter_find, "parameter", key);
    const char *text = index < 0 ? NULL : job->settings.of[index].text;
    if (!text)
        vlp_fail(run, "%s reads '%s' as text, which it is not", job->operation->name, key);
    return text;
}

static bool host_inherited(vlp_run *run, const char *key) {
    const vlp_job *job = vlp_state_of(run)->job;
    const int index = key ? vlp_parameter_find(job->operation, key) : -1;
    return index >= 0 && job->settings.is_inherited[index];
}

static bool host_progress(vlp_run *run, double fraction, const char *stage) {
    vlp_progress progress = {.fraction = fmin(fmax(fraction, 0), 1)};
    g_strlcpy(progress.stage, stage ? stage : "", sizeof progress.stage);
    vlp_run_widen_progress(vlp_state_of(run), &progress);
    return vlp_job_report(vlp_state_of(run)->job, &progress);
}

static void host_report(vlp_run *run, vlp_severity severity, const char *message) {
    if (severity == VLP_ERROR)
        VLP_REFUSE(vlp_run_error(vlp_state_of(run)), "%s", message);
    else
        g_ptr_array_add(vlp_state_of(run)->job->warnings, g_strdup(message));
}

static char *choice_named(const vlp_declaration *operation, const char *key, double value) {
    const int index = vlp_parameter_find(operation, key);
    const vlp_parameter *parameter = index < 0 ? NULL : &operation->parameters[index];
    if (!parameter || parameter->type != VLP_CHOICE || !vlp_parameter_allows_auto(parameter))
        return NULL;
    g_auto(GStrv) words = vlp_parameter_words(parameter);
    return value >= 0 && value < g_strv_length(words) && value == floor(value)
               ? g_strdup(words[(int)value])
               : NULL;
}

static void host_metric(vlp_run *run, const char *key, double value) {
    const vlp_job *job = vlp_state_of(run)->job;
    if (!key || !g_utf8_validate(key, -1, NULL)) {
        vlp_fail(run, "a metric needs a key in UTF-8");
        return;
    }
    const vlp_metric metric = {g_strdup(key), value, choice_named(job->operation, key, value)};
    g_array_append_val(job->metrics, metric);
}

static void host_tally(vlp_run *run, const double *numbers, int32_t count) {
    GArray *tally = g_array_set_size(vlp_state_of(run)->job->tally, 0);
    if (count < 0 || (count && !numbers))
        vlp_fail(run, "a tally needs its numbers, and a count of 0 or more");
    else
        g_array_append_vals(tally, numbers, (guint)count);
}

void vlp_calls_add_reports(vlp_host *calls) {
    calls->numbers = host_numbers;
    calls->number = host_number;
    calls->text = host_text;
    calls->inherited = host_inherited;
    calls->progress = host_progress;
    calls->report = host_report;
    calls->metric = host_metric;
    calls->tally = host_tally;
}
