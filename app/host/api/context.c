/* The public functions of errors, contexts and operations. */
#include "app/host/api/handles.h"

#ifdef VLP_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

const char *voxloupe_version(void) {
    return VLP_VERSION;
}

voxloupe_code voxloupe_error_code(const voxloupe_error *error) {
    if (g_error_matches((const GError *)error, VLP_ERROR_DOMAIN, VLP_ERROR_USAGE))
        return VOXLOUPE_USAGE;
    return g_error_matches((const GError *)error, VLP_ERROR_DOMAIN, VLP_ERROR_CANCELLED)
               ? VOXLOUPE_CANCELLED
               : VOXLOUPE_FAILED;
}

const char *voxloupe_error_message(const voxloupe_error *error) {
    return ((const GError *)error)->message;
}

void voxloupe_error_free(voxloupe_error *error) {
    if (error)
        g_error_free((GError *)error);
}

voxloupe_context *voxloupe_context_new(const voxloupe_context_options *options) {
    voxloupe_context_options known = {0};
    if (options)
        memcpy(&known, options, MIN(options->size, sizeof known));
    const vlp_isolation isolation = {known.in_process,
                                     known.hang_after_s > 0 ? known.hang_after_s
                                                            : VLP_USUAL_ISOLATION.patience_s,
                                     .python = g_intern_string(known.python)};
    voxloupe_context *context = g_atomic_rc_box_new(voxloupe_context);
    *context = (voxloupe_context){vlp_registry_load_from(known.plugin_path, isolation),
                                  vlp_runtime_new(known.memory_limit, NULL)};
    return context;
}

voxloupe_context *voxloupe_context_ref(voxloupe_context *context) {
    return g_atomic_rc_box_acquire(context);
}

static void context_clear(void *memory) {
    voxloupe_context *context = memory;
    vlp_runtime_free(context->runtime);
    vlp_registry_free(context->registry);
}

void voxloupe_context_unref(voxloupe_context *context) {
    if (context)
        g_atomic_rc_box_release_full(context, context_clear);
}

const char *voxloupe_context_warning(const voxloupe_context *context, size_t index) {
    return vlp_api_entry(context->registry->problems, index);
}

const voxloupe_operation *voxloupe_context_operation(const voxloupe_context *context,
                                                     size_t index) {
    return vlp_api_entry(context->registry->operations, index);
}

void *voxloupe_context_cuda_stream(voxloupe_context *context, voxloupe_error **error) {
    const vlp_device *device = vlp_runtime_device(context->runtime, VLP_CUDA, vlp_api_error(error));
    return device ? device->queue : NULL;
}

void voxloupe_cuda_wait(void) {
#ifdef VLP_WITH_CUDA
    cudaDeviceSynchronize();
#endif
}

static const vlp_declaration *declared(const voxloupe_operation *operation) {
    return (const vlp_declaration *)operation;
}

const char *voxloupe_operation_name(const voxloupe_operation *operation) {
    return declared(operation)->name;
}

const char *voxloupe_operation_summary(const voxloupe_operation *operation) {
    return declared(operation)->summary;
}

bool voxloupe_operation_supports(const voxloupe_operation *operation, vlp_backend backend) {
    return vlp_api_backend_check(backend, NULL) && declared(operation)->run[backend];
}

const vlp_port *voxloupe_operation_input(const voxloupe_operation *operation, size_t index) {
    const vlp_declaration *of = declared(operation);
    return index < (size_t)of->input_count ? &of->inputs[index] : NULL;
}

const vlp_port *voxloupe_operation_output(const voxloupe_operation *operation, size_t index) {
    const vlp_declaration *of = declared(operation);
    return index < (size_t)of->output_count ? &of->outputs[index] : NULL;
}

const vlp_parameter *voxloupe_operation_parameter(const voxloupe_operation *operation,
                                                  size_t index) {
    const vlp_declaration *of = declared(operation);
    return index < (size_t)of->parameter_count ? &of->parameters[index] : NULL;
}
