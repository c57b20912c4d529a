/* The calls of vlp_host. A plugin's mistakes in using them become errors of the run. */
#include "app/host/calibration.h"
#include "app/host/run.h"
#include "app/host/scene_output.h"

#include <math.h>

static vlp_run_state *state_of(vlp_run *run) {
    return (vlp_run_state *)run;
}

static int declared(vlp_run *run, int (*find)(const vlp_declaration *, const char *),
                    const char *what, const char *key) {
    const vlp_declaration *operation = state_of(run)->job->operation;
    const int index = find(operation, key);
    if (index < 0)
        vlp_fail(run, "%s uses the %s '%s', which it does not declare", operation->name, what, key);
    return index;
}

static bool is_backend(vlp_run *run, vlp_backend where) {
    if ((unsigned)where >= VLP_BACKEND_COUNT)
        vlp_fail(run, "%d is no backend", (int)where);
    return (unsigned)where < VLP_BACKEND_COUNT;
}

static const double *host_numbers(vlp_run *run, const char *key, int32_t *count) {
    const int index = declared(run, vlp_parameter_find, "parameter", key);
    const vlp_setting *setting = index < 0 ? NULL : &state_of(run)->job->settings.of[index];
    *count = setting ? setting->count : 0;
    return setting ? setting->numbers : NULL;
}

static double host_number(vlp_run *run, const char *key) {
    int32_t count;
    const double *numbers = host_numbers(run, key, &count);
    return count ? numbers[0] : NAN;
}

static const char REMEMBERED[] = "/views";

static bool names_remembered(const char *port) {
    return port && g_str_has_suffix(port, REMEMBERED);
}

/* The index of an input or, for "KEY/views", of the input KEY. */
static int input_index(vlp_run *run, const char *port) {
    g_autofree char *key = g_strdup(port);
    if (names_remembered(port))
        key[strlen(key) - strlen(REMEMBERED)] = '\0';
    return declared(run, vlp_input_find, "input", key);
}

static const vlp_input *host_input(vlp_run *run, const char *port) {
    const vlp_run_state *state = state_of(run);
    const vlp_input *inputs = names_remembered(port) ? state->remembered : state->inputs;
    const int index = input_index(run, port);
    return index >= 0 && inputs[index].size ? &inputs[index] : NULL;
}

static vlp_value *input_value(vlp_run *run, const char *port) {
    const int index = input_index(run, port);
    vlp_value *value = index < 0 ? NULL : state_of(run)->job->inputs[index];
    if (value && names_remembered(port))
        value = value->remembered;
    if (!value)
        vlp_fail(run, "the input '%s' was not given", port);
    return value;
}

static const vlp_value *input_with_item(vlp_run *run, const char *port, vlp_kind kind,
                                        int64_t item) {
    const vlp_value *value = input_value(run, port);
    if (value && value->kind == kind && item >= 0 && item < value->count)
        return value;
    vlp_fail(run, "the input '%s' is no %s with an item %lld", port, vlp_kind_name(kind),
             (long long)item);
    return NULL;
}

static const vlp_camera *host_camera(vlp_run *run, const char *port, int64_t item) {
    const vlp_value *value = input_with_item(run, port, VLP_VIEWS, item);
    return value ? &vlp_views_at(value->views, (size_t)item)->camera : NULL;
}

static const vlp_block *host_block(vlp_run *run, const char *port, int64_t item) {
    const vlp_value *value = input_with_item(run, port, VLP_SCENE, item);
    return value ? &vlp_scene_block_at(value->scene, (size_t)item)->geometry : NULL;
}

static const vlp_calibration *host_calibration(vlp_run *run, const char *port, const char *left) {
    vlp_run_state *state = state_of(run);
    const vlp_value *value = input_with_item(run, port, VLP_CALIBRATION, 0);
    vlp_value *image = value ? input_value(run, left) : NULL;
    vlp_calibration *calibration =
        image ? vlp_calibration_fit(value, image, state->job->warnings, vlp_run_error(state))
              : NULL;
    if (calibration) {
        g_ptr_array_add(state->calibrations, calibration);
        state->job->rectified |= calibration->raw != 0;
    }
    return calibration;
}

/* Keeps a reference to the buffer for as long as the plugin may use the view. */
static const vlp_array *hold(vlp_run *run, vlp_buffer *buffer, vlp_backend where) {
    vlp_run_state *state = state_of(run);
    if (!buffer || !is_backend(run, where))
        return NULL;
    const bool moves = !vlp_buffer_is_resident(buffer, where);
    if (moves)
        vlp_run_pause(state);
    vlp_array view;
    const bool there = vlp_buffer_view(buffer, where, &view, vlp_run_error(state));
    if (moves)
        vlp_run_resume(state);
    if (!there)
        return NULL;
    vlp_hold *held = g_new(vlp_hold, 1);
    *held = (vlp_hold){vlp_buffer_ref(buffer), view};
    g_ptr_array_add(state->holds, held);
    return &held->view;
}

static void *hold_data(vlp_run *run, vlp_buffer *buffer, vlp_backend where) {
    const vlp_array *view = hold(run, buffer, where);
    return view ? view->data : NULL;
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

static const vlp_array *host_read(vlp_run *run, const char *port, int64_t item, const char *part,
                                  vlp_backend where) {
    vlp_run_state *state = state_of(run);
    vlp_value *value = input_value(run, port);
    if (!value)
        return NULL;
    const bool on_disk = value->scene || value->views;
    if (on_disk)
        vlp_run_pause(state);
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, item, part, vlp_run_error(state));
    if (on_disk)
        vlp_run_resume(state);
    const uint32_t types = part ? 0 : state->job->operation->inputs[input_index(run, port)].types;
    if (!buffer || !types || types & vlp_buffer_shape(buffer)->type)
        return hold(run, buffer, where);
    g_autoptr(vlp_buffer) converted = convert_to_f32(value, buffer, types, vlp_run_error(state));
    return hold(run, converted, where);
}

static bool host_has(vlp_run *run, const char *port, int64_t item, const char *part) {
    vlp_value *value = host_input(run, port) ? input_value(run, port) : NULL;
    vlp_run_pause(state_of(run));
    const bool has = value && vlp_value_has_part(value, item, part);
    vlp_run_resume(state_of(run));
    return has;
}

static bool host_wanted(vlp_run *run, const char *port) {
    const int index = declared(run, vlp_output_find, "output", port);
    return index >= 0 && state_of(run)->job->outputs[index];
}

static bool check_output(const vlp_value *value, int64_t item, const char *part,
                         const vlp_shape *shape, GError **error) {
    if (!value)
        return VLP_REFUSE(error, "it is not wanted");
    if (item < 0 || item >= value->count)
        return VLP_REFUSE(error, "it has no item %lld", (long long)item);
    if (value->kind & (VLP_VIEWS | VLP_CALIBRATION))
        return VLP_REFUSE(error, "operations cannot make %s in this version",
                          vlp_kind_name(value->kind));
    if (value->scene && !(part && vlp_part_name_is_valid(part)))
        return VLP_REFUSE(error, "a block's parts are named with letters, digits, _, - and .");
    if (value->kind & (VLP_IMAGE | VLP_DISPARITY | VLP_DEPTH) &&
        (shape->rank != 2 || shape->channels > (value->kind == VLP_IMAGE ? 4 : 1)))
        return VLP_REFUSE(error, "its shape is not that of its kind, %s",
                          vlp_kind_name(value->kind));
    vlp_shape room = *shape;
    if (value->kind & VLP_GEOMETRY_KINDS && shape->rank == 1 && shape->extent[0] == 0)
        room.extent[0] = 1;
    return vlp_shape_check(&room, SIZE_MAX, error);
}

static void *host_write(vlp_run *run, const char *port, int64_t item, const char *part,
                        const vlp_shape *shape, vlp_backend where) {
    vlp_job *job = state_of(run)->job;
    const int index = declared(run, vlp_output_find, "output", port);
    if (index < 0 || !is_backend(run, where))
        return NULL;
    GError **error = vlp_run_error(state_of(run));
    g_autoptr(vlp_buffer) buffer = check_output(job->outputs[index], item, part, shape, error)
                                       ? vlp_buffer_new(job->runtime, shape, where, error)
                                       : NULL;
    vlp_array view;
    if (!buffer || !vlp_buffer_view(buffer, where, &view, error)) {
        g_prefix_error(error, "%s, output '%s': ", job->operation->name, port);
        return NULL;
    }
    vlp_value_set_part(job->outputs[index], item, part, buffer);
    return view.data;
}

static int64_t host_add_block(vlp_run *run, const char *port, const vlp_block *block) {
    vlp_job *job = state_of(run)->job;
    const int index = declared(run, vlp_output_find, "output", port);
    if (index < 0)
        return -1;
    GError **error = vlp_run_error(state_of(run));
    if (vlp_scene_output_add_block(job, job->outputs[index], block, error))
        return job->outputs[index]->count - 1;
    g_prefix_error(error, "%s, output '%s': ", job->operation->name, port);
    return -1;
}

static vlp_status host_hand_over(vlp_run *run, int64_t item) {
    return vlp_run_hand_over(state_of(run), item) ? VLP_OK : VLP_FAILED;
}

static void *host_scratch(vlp_run *run, size_t bytes, vlp_backend where) {
    const vlp_job *job = state_of(run)->job;
    if (!is_backend(run, where))
        return NULL;
    const vlp_shape shape = {{(int64_t)CLAMP(bytes, 1, (size_t)INT64_MAX)}, 1, 1, VLP_U8};
    GError **error = vlp_run_error(state_of(run));
    g_autoptr(vlp_buffer) buffer = vlp_buffer_new(job->runtime, &shape, where, error);
    if (!buffer)
        vlp_blame(error, job->operation->name);
    return hold_data(run, buffer, where);
}

static int find_hold(vlp_run *run, const void *data) {
    const GPtrArray *holds = state_of(run)->holds;
    for (guint index = holds->len; index-- > 0;)
        if (((const vlp_hold *)holds->pdata[index])->view.data == data)
            return (int)index;
    vlp_fail(run, "%s passed memory that the host did not give it",
             state_of(run)->job->operation->name);
    return -1;
}

static void host_release(vlp_run *run, const void *data) {
    const int index = data ? find_hold(run, data) : -1;
    if (index >= 0)
        g_ptr_array_remove_index(state_of(run)->holds, (guint)index);
}

static size_t host_memory_left(vlp_run *run, vlp_backend where) {
    vlp_runtime *runtime = state_of(run)->job->runtime;
    vlp_pool *pool = is_backend(run, where) ? vlp_runtime_pool(runtime, where, NULL) : NULL;
    return pool ? vlp_pool_left(pool) : 0;
}

static char *kept_key(vlp_run *run, const char *key) {
    return g_strconcat(state_of(run)->job->operation->name, "/", key, NULL);
}

static void host_keep(vlp_run *run, const char *port, const char *key, const void *scratch) {
    vlp_value *value = input_value(run, port);
    const int index = find_hold(run, scratch);
    g_autofree char *name = kept_key(run, key);
    if (value && index >= 0)
        vlp_value_keep(value, name, ((vlp_hold *)state_of(run)->holds->pdata[index])->buffer);
}

static const void *host_kept(vlp_run *run, const char *port, const char *key, vlp_backend where) {
    vlp_value *value = input_value(run, port);
    g_autofree char *name = kept_key(run, key);
    g_autoptr(vlp_buffer) buffer = value ? vlp_value_kept(value, name) : NULL;
    return hold_data(run, buffer, where);
}

static bool host_progress(vlp_run *run, double fraction, const char *stage) {
    vlp_job *job = state_of(run)->job;
    /* Workers never wait for one another here: a report that meets another is dropped. */
    if (g_mutex_trylock(&job->lock)) {
        job->progress.fraction = fmin(fmax(fraction, 0), 1);
        g_strlcpy(job->progress.stage, stage ? stage : "", sizeof job->progress.stage);
        if (job->on_progress && !job->on_progress(job, &job->progress))
            vlp_job_cancel(job);
        g_mutex_unlock(&job->lock);
    }
    return !g_atomic_int_get(&job->cancelled);
}

static void host_report(vlp_run *run, vlp_severity severity, const char *message) {
    if (severity == VLP_ERROR)
        VLP_REFUSE(vlp_run_error(state_of(run)), "%s", message);
    else
        g_ptr_array_add(state_of(run)->job->warnings, g_strdup(message));
}

static void host_metric(vlp_run *run, const char *key, double value) {
    const vlp_metric metric = {g_strdup(key), value};
    g_array_append_val(state_of(run)->job->metrics, metric);
}

const vlp_host VLP_HOST_CALLS = {
    .size = sizeof(vlp_host),
    .number = host_number,
    .numbers = host_numbers,
    .input = host_input,
    .camera = host_camera,
    .block = host_block,
    .read = host_read,
    .wanted = host_wanted,
    .write = host_write,
    .hand_over = host_hand_over,
    .scratch = host_scratch,
    .release = host_release,
    .memory_left = host_memory_left,
    .keep = host_keep,
    .kept = host_kept,
    .progress = host_progress,
    .report = host_report,
    .metric = host_metric,
    .extension = vlp_run_extension,
    .calibration = host_calibration,
    .add_block = host_add_block,
    .has = host_has,
};
