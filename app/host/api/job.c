/* The public functions of jobs. */
#include "app/host/jobs/job.h"
#include "app/host/api/handles.h"
#include "app/host/values/value_file.h"

struct voxloupe_job {
    voxloupe_context *context;
    vlp_job *job;
    GPtrArray *file_warnings;        /* from the inputs that it opened */
    char *texts[VLP_MAX_PARAMETERS]; /* of its settings; interned ones would pile up */
    bool (*report)(void *user, double fraction, const char *stage);
    void *user;
    bool has_run;
};

static bool report_progress(vlp_job *job, const vlp_progress *progress) {
    const voxloupe_job *handle = job->user;
    return !handle->report || handle->report(handle->user, progress->fraction, progress->stage);
}

voxloupe_job *voxloupe_job_new(voxloupe_context *context, const char *operation,
                               voxloupe_error **error) {
    const vlp_declaration *declared = vlp_registry_find(context->registry, operation);
    if (!declared) {
        VLP_MISUSE(vlp_api_error(error), "there is no operation '%s'", operation);
        return NULL;
    }
    voxloupe_job *job = g_new(voxloupe_job, 1);
    *job = (voxloupe_job){voxloupe_context_ref(context), vlp_job_new(context->runtime, declared),
                          .file_warnings = g_ptr_array_new_with_free_func(g_free)};
    job->job->on_progress = report_progress;
    job->job->user = job;
    return job;
}

void voxloupe_job_free(voxloupe_job *job) {
    if (!job)
        return;
    vlp_job_free(job->job);
    g_ptr_array_unref(job->file_warnings);
    for (int index = 0; index < VLP_MAX_PARAMETERS; index++)
        g_free(job->texts[index]);
    voxloupe_context_unref(job->context);
    g_free(job);
}

/* The index of a port or parameter, or -1 with an error. */
static int index_of(const voxloupe_job *job, int (*find)(const vlp_declaration *, const char *),
                    const char *what, const char *key, voxloupe_error **error) {
    const int index = find(job->job->operation, key);
    if (index < 0)
        VLP_MISUSE(vlp_api_error(error), "%s has no %s '%s'", job->job->operation->name, what, key);
    return index;
}

bool voxloupe_job_set_input(voxloupe_job *job, const char *key, const voxloupe_value *value,
                            voxloupe_error **error) {
    const int port = index_of(job, vlp_input_find, "input", key, error);
    if (port < 0)
        return false;
    if (value->context != job->context)
        return VLP_MISUSE(vlp_api_error(error), "the value for '%s' is of another context", key);
    g_clear_pointer(&job->job->inputs[port], vlp_value_unref);
    job->job->inputs[port] = vlp_value_ref(value->value);
    return true;
}

bool voxloupe_job_open_input(voxloupe_job *job, const char *key, const char *path,
                             const voxloupe_open_options *options, voxloupe_error **error) {
    const int port = index_of(job, vlp_input_find, "input", key, error);
    if (port < 0)
        return false;
    const vlp_port *input = &job->job->operation->inputs[port];
    vlp_view_filter filter = vlp_api_filter(options);
    filter.ignores_cameras = input->flags & VLP_UNPOSED;
    voxloupe_value *value = vlp_api_value(
        job->context, vlp_value_open(job->context->runtime, path, vlp_port_file_kinds(input),
                                     filter, vlp_api_error(error)));
    for (size_t index = 0; value && voxloupe_value_warning(value, index); index++)
        g_ptr_array_add(job->file_warnings, g_strdup(voxloupe_value_warning(value, index)));
    const bool is_set = value && voxloupe_job_set_input(job, key, value, error);
    voxloupe_value_unref(value);
    return is_set;
}

static bool set_parameter(voxloupe_job *job, int index, const char *text, GError **error) {
    const vlp_parameter *parameter = &job->job->operation->parameters[index];
    vlp_setting *setting = &job->job->settings.of[index];
    if (!vlp_parameter_takes_text(parameter))
        return vlp_setting_parse(parameter, text, setting, error);
    char *parsed = vlp_setting_text_parse(parameter, text, error);
    if (!parsed)
        return false;
    g_free(job->texts[index]);
    setting->text = job->texts[index] = parsed;
    return true;
}

bool voxloupe_job_set_parameter(voxloupe_job *job, const char *key, const char *text,
                                voxloupe_error **error) {
    const int index = index_of(job, vlp_parameter_find, "parameter", key, error);
    if (index < 0 || !set_parameter(job, index, text, vlp_api_error(error)))
        return false;
    job->job->settings.is_typed[index] = true;
    return true;
}

bool voxloupe_job_request_output(voxloupe_job *job, const char *key, voxloupe_error **error) {
    const int port = index_of(job, vlp_output_find, "output", key, error);
    if (port >= 0)
        job->job->wanted[port] = true;
    return port >= 0;
}

bool voxloupe_job_set_backend(voxloupe_job *job, vlp_backend backend, voxloupe_error **error) {
    if (!vlp_api_backend_check(backend, error))
        return false;
    job->job->requested_backend = (int)backend;
    return true;
}

void voxloupe_job_set_threads(voxloupe_job *job, uint16_t threads) {
    job->job->threads = threads;
}

void voxloupe_job_set_progress(voxloupe_job *job,
                               bool (*report)(void *user, double fraction, const char *stage),
                               void *user) {
    job->report = report;
    job->user = user;
}

/* A second run would inherit the calibration and the settings that the first found for itself. */
bool voxloupe_job_run(voxloupe_job *job, voxloupe_error **error) {
    if (job->has_run)
        return VLP_MISUSE(vlp_api_error(error), "a job runs once; make another");
    job->has_run = true;
    return vlp_job_run(job->job, vlp_api_error(error));
}

void voxloupe_job_cancel(voxloupe_job *job) {
    vlp_job_cancel(job->job);
}

voxloupe_value *voxloupe_job_output(const voxloupe_job *job, const char *key,
                                    voxloupe_error **error) {
    const int port = index_of(job, vlp_output_find, "output", key, error);
    if (port >= 0 && job->job->outputs[port])
        return vlp_api_value(job->context, vlp_value_ref(job->job->outputs[port]));
    if (port >= 0)
        VLP_MISUSE(vlp_api_error(error), "'%s' was not requested, or no run has succeeded", key);
    return NULL;
}

vlp_backend voxloupe_job_backend(const voxloupe_job *job) {
    return job->job->backend;
}

double voxloupe_job_compute_ms(const voxloupe_job *job) {
    return job->job->compute_ms;
}

const char *voxloupe_job_metric(const voxloupe_job *job, size_t index, double *number) {
    if (index >= job->job->metrics->len)
        return NULL;
    const vlp_metric *metric = &g_array_index(job->job->metrics, vlp_metric, index);
    *number = metric->value;
    return metric->key;
}

const char *voxloupe_job_warning(const voxloupe_job *job, size_t index) {
    const size_t from_files = job->file_warnings->len;
    return index < from_files ? vlp_api_entry(job->file_warnings, index)
                              : vlp_api_entry(job->job->warnings, index - from_files);
}
