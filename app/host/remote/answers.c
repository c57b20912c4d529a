#include "app/host/remote/protocol.h"

#include "app/host/jobs/calls/calls.h"

typedef struct exchange {
    vlp_run *run;
    vlp_channel *channel;
    const vlp_message *call;
} exchange;

static bool give_number(const exchange *with, int64_t number) {
    return vlp_channel_send(with->channel, &(vlp_message){VLP_MESSAGE_ANSWER, .number = number});
}

/* `body` may be NULL, for a call that had no result. */
static bool give(const exchange *with, const void *body, size_t size) {
    return vlp_channel_send(with->channel,
                            &(vlp_message){VLP_MESSAGE_ANSWER, .number = body != NULL, .body = body,
                                           .size = body ? size : 0});
}

/* The worker has its own copy afterwards, so the host's is let go at once. */
static bool give_array(const exchange *with, const vlp_array *array) {
    if (!array)
        return give_number(with, false);
    const bool given = vlp_channel_send(
        with->channel, &(vlp_message){VLP_MESSAGE_ANSWER, .number = true, .shape = array->shape,
                                      .body = array->data, .size = vlp_shape_bytes(&array->shape)});
    with->run->host->release(with->run, array->data);
    return given;
}

static bool give_input(const exchange *with, const vlp_input *input) {
    if (!input)
        return give_number(with, false);
    g_autoptr(GString) body = g_string_new_len((const char *)input, sizeof *input);
    g_string_append_c(g_string_append(body, input->name), '\0');
    for (const char *const *part = input->parts; *part; part++)
        g_string_append_c(g_string_append(body, *part), '\0');
    return give(with, body->str, body->len);
}

static bool give_calibration(const exchange *with, const vlp_calibration *rig) {
    if (!rig)
        return give_number(with, false);
    const vlp_flat_calibration flat = {
        *rig, {*rig->cameras[0], *rig->cameras[1]}, {*rig->rectified[0], *rig->rectified[1]}};
    return give(with, &flat, sizeof flat);
}

static bool take_delivery(const exchange *with) {
    const vlp_job *job = vlp_state_of(with->run)->job;
    const vlp_message *call = with->call;
    const int port = vlp_output_find(job->operation, call->port);
    g_autoptr(vlp_buffer) buffer =
        port >= 0 && job->outputs[port]
            ? vlp_value_held_part(job->outputs[port], call->number, call->part)
            : NULL;
    vlp_array array;
    return buffer && vlp_buffer_view(buffer, VLP_CPU, &array, NULL) &&
           vlp_channel_read(with->channel, array.data, vlp_shape_bytes(&array.shape)) &&
           give_number(with, true);
}

static bool take_kept(const exchange *with) {
    vlp_run *run = with->run;
    void *scratch = run->host->scratch(run, with->call->size, VLP_CPU);
    if (scratch && !vlp_channel_read(with->channel, scratch, with->call->size))
        return false;
    if (scratch)
        run->host->keep(run, with->call->port, with->call->part, scratch);
    run->host->release(run, scratch);
    return give_number(with, true);
}

static bool take_block(const exchange *with) {
    vlp_block block;
    return vlp_channel_read(with->channel, &block, sizeof block) &&
           give_number(with, with->run->host->add_block(with->run, with->call->port, &block));
}

static bool give_placement(const exchange *with) {
    vlp_placement placement = {.size = sizeof placement};
    with->run->host->placement(with->run, with->call->port, &placement);
    return give(with, &placement, sizeof placement);
}

static bool take_placement(const exchange *with) {
    vlp_placement placement;
    return vlp_channel_read(with->channel, &placement, sizeof placement) &&
           give_number(with, with->run->host->place(with->run, with->call->port, &placement));
}

static bool give_photographs(const exchange *with) {
    const vlp_message *call = with->call;
    const vlp_host *host = with->run->host;
    int32_t asked[2];
    if (!vlp_channel_read(with->channel, asked, sizeof asked))
        return false;
    const vlp_input *input = host->input(with->run, call->port);
    /* With more than there are, the call fails before it gives any. */
    g_autofree const vlp_array **arrays = g_new(const vlp_array *, input ? input->count : 0);
    const bool read = host->read_photographs(with->run, call->port, call->number, asked[0],
                                             asked[1], VLP_CPU, arrays) == VLP_OK;
    bool given = give_number(with, read);
    for (int32_t index = 0; read && given && index < asked[0]; index++)
        given = give_array(with, arrays[index]);
    return given;
}

static bool take_view(const exchange *with) {
    const vlp_message *call = with->call;
    vlp_camera camera;
    return vlp_channel_read(with->channel, &camera, sizeof camera) &&
           give_number(with, with->run->host->add_view(with->run, call->port, &camera, call->part,
                                                       call->number));
}

static bool show_preview(const exchange *with, vlp_camera *cameras) {
    const vlp_message *call = with->call;
    for (int64_t index = 0; index < call->number; index++)
        cameras[index].size = sizeof *cameras;
    const size_t count =
        (call->size - (size_t)call->number * sizeof *cameras) / (3 * sizeof(float) + 3);
    const float *points = (const float *)(cameras + call->number);
    const vlp_preview preview = {sizeof preview, call->number,
                                 (int64_t)count, cameras,
                                 points,         (const uint8_t *)(points + 3 * count)};
    return with->run->host->preview(with->run, call->port, &preview);
}

/* A body that memory has no room for is skipped. */
static bool take_preview(const exchange *with) {
    const vlp_message *call = with->call;
    if (!call->size)
        return give_number(with, with->run->host->preview(with->run, call->port, NULL));
    if ((uint64_t)call->number > call->size / sizeof(vlp_camera))
        return false;
    vlp_camera *body = g_try_malloc(call->size);
    const bool taken = (!body || vlp_channel_read(with->channel, body, call->size)) &&
                       give_number(with, body && show_preview(with, body));
    g_free(body);
    return taken;
}

static bool take_tally(const exchange *with) {
    g_autoptr(GBytes) numbers = vlp_channel_read_rest(with->channel);
    if (!numbers)
        return false;
    with->run->host->tally(with->run, g_bytes_get_data(numbers, NULL),
                           (int32_t)(g_bytes_get_size(numbers) / sizeof(double)));
    return give_number(with, true);
}

/* As vlp_cuda_check and vlp_opencl_check word it. */
static bool is_a_drivers_error(const char *message) {
    return g_str_has_prefix(message, "CUDA: ") || g_str_has_prefix(message, "OpenCL: ");
}

static bool take_report(const exchange *with, vlp_severity severity) {
    vlp_run_state *state = vlp_state_of(with->run);
    if (severity == VLP_ERROR && !state->error)
        state->job->trial.declined = !is_a_drivers_error(with->call->port);
    with->run->host->report(with->run, severity, with->call->port);
    return give_number(with, true);
}

/* In a trial, declining an input does not excuse a fault. */
static bool take_fault(const exchange *with) {
    vlp_run_state *state = vlp_state_of(with->run);
    vlp_trial *trial = &state->job->trial;
    if (trial->filler && trial->declined)
        g_clear_error(&state->error);
    trial->declined = false;
    with->run->host->report(with->run, VLP_ERROR, with->call->port);
    return give_number(with, true);
}

bool vlp_call_answer(vlp_run *run, vlp_channel *channel, const vlp_message *call) {
    const exchange with = {run, channel, call};
    const vlp_host *host = run->host;
    const char *port = call->port, *part = call->part;
    const int64_t item = call->number;
    switch (call->type) {
    case VLP_CALL_NUMBER:
        return give_number(&with, !isnan(host->number(run, port)));
    case VLP_CALL_INPUT:
        return give_input(&with, host->input(run, port));
    case VLP_CALL_CAMERA:
        return give(&with, host->camera(run, port, item), sizeof(vlp_camera));
    case VLP_CALL_BLOCK:
        return give(&with, host->block(run, port, item), sizeof(vlp_block));
    case VLP_CALL_VIEW_NAME: {
        const char *name = host->view_name(run, port, item);
        return give(&with, name, name ? strlen(name) + 1 : 0);
    }
    case VLP_CALL_CALIBRATION:
        return give_calibration(&with, host->calibration(run, port, part));
    case VLP_CALL_HAS:
        return give_number(&with, host->has(run, port, item, part));
    case VLP_CALL_WANTED:
        return give_number(&with, host->wanted(run, port));
    case VLP_CALL_READ:
        return give_array(&with, host->read(run, port, item, part, VLP_CPU));
    case VLP_CALL_WRITE:
        return give_number(&with,
                           host->write(run, port, item, part, &call->shape, VLP_CPU) != NULL);
    case VLP_CALL_DELIVER:
        return take_delivery(&with);
    case VLP_CALL_HAND_OVER:
        return give_number(&with, host->hand_over(run, item) == VLP_OK);
    case VLP_CALL_ADD_BLOCK:
        return take_block(&with);
    case VLP_CALL_KEEP:
        return part && take_kept(&with);
    case VLP_CALL_KEPT:
        return part && give_array(&with, vlp_run_kept(run, port, part, VLP_CPU));
    case VLP_CALL_MEMORY_LEFT:
        return give_number(&with, (int64_t)host->memory_left(run, VLP_CPU));
    case VLP_CALL_PROGRESS:
        return give_number(&with, host->progress(run, call->real, port));
    case VLP_CALL_REPORT:
        return port && take_report(&with, (vlp_severity)call->number);
    case VLP_CALL_FAULT:
        return port && take_fault(&with);
    case VLP_CALL_METRIC:
        host->metric(run, port, call->real);
        return give_number(&with, true);
    case VLP_CALL_TALLY:
        return take_tally(&with);
    case VLP_CALL_PLACEMENT:
        return give_placement(&with);
    case VLP_CALL_PLACE:
        return take_placement(&with);
    case VLP_CALL_READ_PHOTOGRAPHS:
        return give_photographs(&with);
    case VLP_CALL_ADD_VIEW:
        return take_view(&with);
    case VLP_CALL_SHARE_FRAME:
        return give_number(&with, host->share_frame(run, port, part));
    case VLP_CALL_PREVIEW:
        return take_preview(&with);
    case VLP_CALL_BEGIN_INTERIM:
        return give_number(&with, vlp_interim_begin(run, port));
    case VLP_CALL_END_INTERIM:
        vlp_interim_end(run);
        return give_number(&with, true);
    case VLP_CALL_SHOULD_FINISH:
        return give_number(&with, vlp_should_finish(run));
    default:
        return false;
    }
}
