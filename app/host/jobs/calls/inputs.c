/* The calls that tell of inputs, and read them. */
#include "app/host/jobs/ports/inputs.h"
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"

static const vlp_input *host_input(vlp_run *run, const char *port) {
    const vlp_run_state *state = vlp_state_of(run);
    const vlp_input *inputs = vlp_call_names_remembered(port) ? state->remembered : state->inputs;
    const int index = vlp_call_input_index(run, port);
    return index >= 0 && inputs[index].size ? &inputs[index] : NULL;
}

static const vlp_camera *host_camera(vlp_run *run, const char *port, int64_t item) {
    const vlp_value *value = vlp_call_input_with_item(run, port, VLP_VIEWS, item);
    return value ? &vlp_views_at(value->views, (size_t)item)->camera : NULL;
}

static const char *host_view_name(vlp_run *run, const char *port, int64_t item) {
    const vlp_value *value = vlp_call_input_with_item(run, port, VLP_VIEWS, item);
    return value ? vlp_views_at(value->views, (size_t)item)->name : NULL;
}

static const vlp_block *host_block(vlp_run *run, const char *port, int64_t item) {
    const vlp_value *value = vlp_call_input_with_item(run, port, VLP_SCENE, item);
    return value ? &vlp_scene_block_at(value->scene, (size_t)item)->geometry : NULL;
}

static const vlp_calibration *host_calibration(vlp_run *run, const char *port, const char *left) {
    vlp_run_state *state = vlp_state_of(run);
    const vlp_value *value = vlp_call_input_with_item(run, port, VLP_CALIBRATION, 0);
    vlp_value *image = value ? vlp_call_input_value(run, left) : NULL;
    vlp_calibration *calibration =
        image ? vlp_calibration_fit(value, image, state->job->warnings, vlp_run_error(state))
              : NULL;
    if (calibration) {
        g_ptr_array_add(state->calibrations, calibration);
        state->job->rectified |= calibration->raw != 0;
    }
    return calibration;
}

static vlp_buffer *convert_to_f32(const vlp_value *value, vlp_buffer *buffer, uint32_t types,
                                  GError **error) {
    vlp_array stored, converted;
    if (!(types & VLP_F32))
        VLP_REFUSE(error, "%s: this operation does not take %s values", value->name,
                   vlp_type_name(vlp_buffer_shape(buffer)->type));
    else if (vlp_buffer_view(buffer, VLP_CPU, &stored, error) &&
             vlp_array_to_f32(&stored, vlp_runtime_read_limit(value->runtime), &converted, error))
        return vlp_buffer_adopt(value->runtime, &converted, error);
    return NULL;
}

/* A new reference to an item's main array, as its port asks for it. */
static vlp_buffer *adapt(const vlp_job *job, const vlp_port *port, vlp_value *value,
                         vlp_buffer *stored, GError **error) {
    const bool takes_floats = !port->types || port->types & VLP_F32;
    if (port->flags & VLP_PHOTOGRAPH && value->kind & (VLP_IMAGE | VLP_VIEWS) && takes_floats)
        return vlp_job_photograph(job, value, stored, port->types, error);
    if (!port->types || port->types & vlp_buffer_shape(stored)->type)
        return vlp_buffer_ref(stored);
    return convert_to_f32(value, stored, port->types, error);
}

vlp_buffer *vlp_run_part(vlp_run *run, const char *port, int64_t item, const char *part) {
    vlp_run_state *state = vlp_state_of(run);
    vlp_value *value = vlp_call_input_value(run, port);
    if (!value)
        return NULL;
    const bool on_disk = value->scene || value->views;
    if (on_disk)
        vlp_run_pause(state);
    g_autoptr(vlp_buffer) stored = vlp_value_part(value, item, part, vlp_run_error(state));
    const vlp_port *declared = &state->job->operation->inputs[vlp_call_input_index(run, port)];
    g_autoptr(vlp_buffer) adapted =
        stored && !part ? adapt(state->job, declared, value, stored, vlp_run_error(state)) : NULL;
    if (on_disk)
        vlp_run_resume(state);
    return part ? g_steal_pointer(&stored) : g_steal_pointer(&adapted);
}

static const vlp_array *host_read(vlp_run *run, const char *port, int64_t item, const char *part,
                                  vlp_backend where) {
    g_autoptr(vlp_buffer) buffer = vlp_run_part(run, port, item, part);
    return vlp_call_hold(run, buffer, where);
}

typedef struct decoded {
    vlp_buffer *buffer;
    GError *error;
} decoded;

/* A photograph that memory has no room for is not damaged. */
static bool is_damaged(const vlp_value *value, int64_t item) {
    enum { MOST_PIXEL_BYTES = 32 };
    const vlp_camera *camera = &vlp_views_at(value->views, (size_t)item)->camera;
    return (double)camera->width * camera->height * MOST_PIXEL_BYTES <
           (double)vlp_runtime_read_limit(value->runtime);
}

static vlp_status host_read_photographs(vlp_run *run, const char *port, const int64_t *items,
                                        int32_t count, int32_t least_side, vlp_backend where,
                                        const vlp_array **photographs) {
    vlp_run_state *state = vlp_state_of(run);
    if (count <= 0)
        return VLP_OK;
    vlp_value *value = NULL;
    for (int32_t index = 0; index < count; index++)
        if (!(value = vlp_call_input_with_item(run, port, VLP_VIEWS, items[index])))
            return VLP_FAILED;
    const vlp_port *declared = &state->job->operation->inputs[vlp_call_input_index(run, port)];
    g_autofree decoded *results = g_new0(decoded, count);
    vlp_run_pause(state);
#pragma omp parallel for schedule(dynamic) num_threads(run->threads)
    for (int32_t index = 0; index < count; index++) {
        GError **error = &results[index].error;
        g_autoptr(vlp_buffer) stored = vlp_value_photograph(value, items[index], least_side, error);
        results[index].buffer = stored ? adapt(state->job, declared, value, stored, error) : NULL;
    }
    vlp_run_resume(state);
    for (int32_t index = 0; index < count; index++) {
        const GError *error = results[index].error;
        if (error && declared->flags & VLP_UNPOSED && is_damaged(value, items[index]))
            vlp_job_warn_once(state->job, g_strconcat("left out ", error->message, NULL));
        else if (error)
            vlp_fail(run, "%s", error->message);
        photographs[index] = vlp_call_hold(run, results[index].buffer, where);
    }
    for (int32_t index = 0; index < count; index++) {
        g_clear_pointer(&results[index].buffer, vlp_buffer_unref);
        g_clear_error(&results[index].error);
    }
    return state->error ? VLP_FAILED : VLP_OK;
}

static bool host_has(vlp_run *run, const char *port, int64_t item, const char *part) {
    vlp_value *value = host_input(run, port) ? vlp_call_input_value(run, port) : NULL;
    vlp_run_pause(vlp_state_of(run));
    const bool has = value && vlp_value_has_part(value, item, part);
    vlp_run_resume(vlp_state_of(run));
    return has;
}

void vlp_calls_add_inputs(vlp_host *calls) {
    calls->input = host_input;
    calls->camera = host_camera;
    calls->view_name = host_view_name;
    calls->block = host_block;
    calls->calibration = host_calibration;
    calls->read = host_read;
    calls->read_photographs = host_read_photographs;
    calls->has = host_has;
}
