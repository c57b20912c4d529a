#include "app/host/jobs/job.h"

#include "app/host/jobs/execution.h"
#include "app/host/jobs/ports/inputs.h"
#include "app/host/jobs/ports/kept_settings.h"
#include "app/host/jobs/ports/new_output.h"
#include "scene/matrix.h"

bool vlp_port_accepts(const vlp_port *port, const vlp_value *value) {
    return port->kinds & value->kind &&
           (port->flags & VLP_UNPOSED || !vlp_views_are_bare(value->views));
}

bool vlp_port_check_posed(const vlp_port *port, const vlp_value *value, GError **error) {
    return port->flags & VLP_UNPOSED || !vlp_views_are_bare(value->views) ||
           VLP_REFUSE(error,
                      "%s: its photographs have no cameras, which '%s' needs; find them with pose",
                      value->name, port->key);
}

static const vlp_device *device_for(const vlp_job *job, vlp_backend backend, GError **error) {
    return vlp_runtime_device_for(job->runtime, backend, job->operation->file, error);
}

static bool backend_works(const vlp_job *job, vlp_backend backend, bool must_be_accelerated) {
    const vlp_device *device = job->operation->run[backend] ? device_for(job, backend, NULL) : NULL;
    return device && (device->accelerated || !must_be_accelerated);
}

bool vlp_job_choose_backend(vlp_job *job, GError **error) {
    if (job->requested_backend != VLP_AUTO_BACKEND) {
        job->backend = job->requested_backend;
        if (!job->operation->run[job->backend])
            return VLP_REFUSE(error, "%s has no %s backend; try --backend auto",
                              job->operation->name, vlp_backend_name(job->backend));
        return device_for(job, job->backend, error) != NULL;
    }
    /* OpenCL on the CPU comes last: it must compile its kernels first, and gains nothing. */
    static const struct {
        vlp_backend backend;
        bool accelerated;
    } order[] = {{VLP_CUDA, true}, {VLP_OPENCL, true}, {VLP_CPU, false}, {VLP_OPENCL, false}};
    for (size_t index = 0; index < G_N_ELEMENTS(order); index++) {
        job->backend = order[index].backend;
        if (backend_works(job, job->backend, order[index].accelerated))
            return true;
    }
    return VLP_REFUSE(error, "none of the backends of %s works here; see 'voxloupe plugins'",
                      job->operation->name);
}

/* Without this, a GPU that other programs have filled would only show as a slow run. Only backends
 * that were tried are asked, since asking waits for one that another thread is opening. */
static void warn_of_fallback(vlp_job *job) {
    if (job->requested_backend != VLP_AUTO_BACKEND || job->backend == VLP_CUDA)
        return;
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++) {
        char *fallback_reason =
            job->operation->run[backend] ? vlp_runtime_take_warning(job->runtime, backend) : NULL;
        if (fallback_reason)
            g_ptr_array_add(job->warnings, fallback_reason);
    }
}

static bool check_inputs(const vlp_job *job, GError **error) {
    for (int index = 0; index < job->operation->input_count; index++) {
        const vlp_port *port = &job->operation->inputs[index];
        const vlp_value *value = job->inputs[index];
        if (value && !vlp_port_check_posed(port, value, error))
            return false;
        if (value ? vlp_port_accepts(port, value) : port->flags & VLP_OPTIONAL)
            continue;
        g_autofree char *kinds = vlp_kinds_describe(port->kinds);
        return VLP_MISUSE(error, "%s needs the input '%s' (%s)", job->operation->name, port->key,
                          kinds);
    }
    return true;
}

/* Two flights over one site that were posed apart lie metres from one another. */
static void warn_of_origins(vlp_job *job) {
    const vlp_value *first = NULL;
    for (int port = 0; port < job->operation->input_count; port++) {
        const vlp_value *value = job->inputs[port];
        if (!value || vlp_views_are_bare(value->views) || !vlp_value_datum(value).is_anchored)
            continue;
        first = first ? first : value;
        double offset[3];
        vlp_geodetic_to_local(vlp_value_datum(value).origin, vlp_value_datum(first).origin, offset);
        if (vlp_dot(offset, offset) > 0)
            g_ptr_array_add(job->warnings,
                            g_strdup_printf("%s and %s have their origins %.3g m apart; pose the "
                                            "later photographs with --from, so that they share one",
                                            first->name, value->name,
                                            sqrt(vlp_dot(offset, offset))));
    }
}

static void create_outputs(vlp_job *job) {
    for (int index = 0; index < job->operation->output_count; index++) {
        const vlp_port *port = &job->operation->outputs[index];
        if (job->wanted[index] || !(port->flags & VLP_OPTIONAL))
            job->outputs[index] = vlp_output_new(job, port);
    }
}

bool vlp_job_run(vlp_job *job, GError **error) {
    vlp_job_clear_results(job);
    if (!check_inputs(job, error) || !vlp_kept_settings_apply(job, error) ||
        !vlp_settings_check(job->operation, &job->settings, error) ||
        !vlp_job_choose_backend(job, error))
        return false;
    warn_of_fallback(job);
    warn_of_origins(job);
    vlp_calibration_find(job);
    create_outputs(job);
    const bool done = vlp_run_operation(job, NULL, error);
    for (int port = 0; !done && port < VLP_MAX_PORTS; port++)
        g_clear_pointer(&job->outputs[port], vlp_value_unref);
    return done;
}

bool vlp_job_pool(vlp_job *job, const GArray *sums, GError **error) {
    job->backend = VLP_CPU;
    job->sum_count = sums->len;
    return vlp_run_operation(job, &g_array_index(sums, double, 0), error);
}
