/* The calls that move no array, and the choice among all. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/remote/exchange.h"
#include "app/host/remote/protocol.h"

/* `body` may be NULL, for a call that had no result. */
static bool give(const vlp_exchange *with, const void *body, size_t size) {
    return vlp_exchange_answer(
        with, (vlp_message){.number = body != NULL, .body = body, .size = body ? size : 0});
}

static bool give_input(const vlp_exchange *with, const vlp_input *input) {
    if (!input)
        return vlp_exchange_give_number(with, false);
    g_autoptr(GString) body = g_string_new_len((const char *)input, sizeof *input);
    g_string_append_c(g_string_append(body, input->name), '\0');
    for (const char *const *part = input->parts; *part; part++)
        g_string_append_c(g_string_append(body, *part), '\0');
    return give(with, body->str, body->len);
}

static bool give_calibration(const vlp_exchange *with, const vlp_calibration *rig) {
    if (!rig)
        return vlp_exchange_give_number(with, false);
    const vlp_flat_calibration flat = {
        *rig, {*rig->cameras[0], *rig->cameras[1]}, {*rig->rectified[0], *rig->rectified[1]}};
    return give(with, &flat, sizeof flat);
}

static bool take_block(const vlp_exchange *with) {
    vlp_block block;
    return vlp_channel_read(&with->worker->channel, &block, sizeof block) &&
           vlp_exchange_give_number(
               with, with->run->host->add_block(with->run, with->call->port, &block));
}

static bool give_placement(const vlp_exchange *with) {
    vlp_placement placement = {.size = sizeof placement};
    with->run->host->placement(with->run, with->call->port, &placement);
    return give(with, &placement, sizeof placement);
}

static bool take_placement(const vlp_exchange *with) {
    vlp_placement placement;
    return vlp_channel_read(&with->worker->channel, &placement, sizeof placement) &&
           vlp_exchange_give_number(
               with, with->run->host->place(with->run, with->call->port, &placement));
}

static bool take_view(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    vlp_camera camera;
    return vlp_channel_read(&with->worker->channel, &camera, sizeof camera) &&
           vlp_exchange_give_number(with, with->run->host->add_view(with->run, call->port, &camera,
                                                                    call->part, call->number));
}

static bool show_preview(const vlp_exchange *with, vlp_camera *cameras) {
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
static bool take_preview(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    if (!call->size)
        return vlp_exchange_give_number(with,
                                        with->run->host->preview(with->run, call->port, NULL));
    if ((uint64_t)call->number > call->size / sizeof(vlp_camera))
        return false;
    vlp_camera *body = g_try_malloc(call->size);
    const bool taken = (!body || vlp_channel_read(&with->worker->channel, body, call->size)) &&
                       vlp_exchange_give_number(with, body && show_preview(with, body));
    g_free(body);
    return taken;
}

static bool take_tally(const vlp_exchange *with) {
    g_autoptr(GBytes) numbers = vlp_channel_read_rest(&with->worker->channel);
    if (!numbers)
        return false;
    with->run->host->tally(with->run, g_bytes_get_data(numbers, NULL),
                           (int32_t)(g_bytes_get_size(numbers) / sizeof(double)));
    return vlp_exchange_give_number(with, true);
}

/* The body is the costs, if there are any. */
static bool take_stage(const vlp_exchange *with) {
    g_autoptr(GBytes) body = vlp_channel_read_rest(&with->worker->channel);
    const vlp_message *call = with->call;
    if (!body || (call->size && call->size / sizeof(double) != (uint64_t)call->number))
        return false;
    const double *costs = call->size ? g_bytes_get_data(body, NULL) : NULL;
    return vlp_exchange_give_number(
        with, VLP_HOSTS_ITEMS.begin(with->run, call->port, call->number, costs));
}

static bool take_item(const vlp_exchange *with) {
    g_autoptr(GBytes) note = vlp_channel_read_rest(&with->worker->channel);
    return note && vlp_exchange_give_number(
                       with, VLP_HOSTS_ITEMS.finish(with->run, g_bytes_get_data(note, NULL),
                                                    g_bytes_get_size(note)));
}

static bool give_note(const vlp_exchange *with) {
    size_t bytes;
    const void *note = VLP_HOSTS_ITEMS.note(with->run, with->call->number, &bytes);
    const bool given = give(with, note, bytes);
    with->run->host->release(with->run, note);
    return given;
}

/* As vlp_cuda_check, vlp_opencl_check and Python word it. */
static bool is_a_fault(const char *message) {
    return g_str_has_prefix(message, "CUDA: ") || g_str_has_prefix(message, "OpenCL: ") ||
           strstr(message, "Traceback (most recent call last)");
}

static bool take_report(const vlp_exchange *with, vlp_severity severity) {
    vlp_run_state *state = vlp_state_of(with->run);
    if (severity == VLP_ERROR && !state->error)
        state->job->trial.declined = !is_a_fault(with->call->port);
    with->run->host->report(with->run, severity, with->call->port);
    return vlp_exchange_give_number(with, true);
}

/* In a trial, declining an input does not excuse a fault. */
static bool take_fault(const vlp_exchange *with) {
    vlp_run_state *state = vlp_state_of(with->run);
    vlp_trial *trial = &state->job->trial;
    if (trial->filler && trial->declined)
        g_clear_error(&state->error);
    trial->declined = false;
    with->run->host->report(with->run, VLP_ERROR, with->call->port);
    return vlp_exchange_give_number(with, true);
}

bool vlp_answer_call(const vlp_exchange *with) {
    vlp_run *run = with->run;
    const vlp_message *call = with->call;
    const vlp_host *host = run->host;
    const char *port = call->port, *part = call->part;
    const int64_t item = call->number;
    switch (call->type) {
    case VLP_CALL_NUMBER:
        return vlp_exchange_give_number(with, !isnan(host->number(run, port)));
    case VLP_CALL_INPUT:
        return give_input(with, host->input(run, port));
    case VLP_CALL_CAMERA:
        return give(with, host->camera(run, port, item), sizeof(vlp_camera));
    case VLP_CALL_BLOCK:
        return give(with, host->block(run, port, item), sizeof(vlp_block));
    case VLP_CALL_VIEW_NAME: {
        const char *name = host->view_name(run, port, item);
        return give(with, name, name ? strlen(name) + 1 : 0);
    }
    case VLP_CALL_CALIBRATION:
        return give_calibration(with, host->calibration(run, port, part));
    case VLP_CALL_HAS:
        return vlp_exchange_give_number(with, host->has(run, port, item, part));
    case VLP_CALL_WANTED:
        return vlp_exchange_give_number(with, host->wanted(run, port));
    case VLP_CALL_READ:
        return vlp_answer_read(with);
    case VLP_CALL_RELEASE:
        return vlp_answer_release(with);
    case VLP_CALL_RELAY:
        return vlp_answer_relay(with);
    case VLP_CALL_WRITE:
        return vlp_answer_write(with);
    case VLP_CALL_DELIVER:
        return vlp_answer_deliver(with);
    case VLP_CALL_HAND_OVER:
        return vlp_exchange_give_number(with, host->hand_over(run, item) == VLP_OK);
    case VLP_CALL_ADD_BLOCK:
        return take_block(with);
    case VLP_CALL_KEEP:
        return vlp_answer_keep(with);
    case VLP_CALL_KEPT:
        return vlp_answer_kept(with);
    case VLP_CALL_PROGRESS:
        return vlp_exchange_give_number(with, host->progress(run, call->real, port));
    case VLP_CALL_REPORT:
        return port && take_report(with, (vlp_severity)call->number);
    case VLP_CALL_FAULT:
        return port && take_fault(with);
    case VLP_CALL_METRIC:
        host->metric(run, port, call->real);
        return vlp_exchange_give_number(with, true);
    case VLP_CALL_TALLY:
        return take_tally(with);
    case VLP_CALL_PLACEMENT:
        return give_placement(with);
    case VLP_CALL_PLACE:
        return take_placement(with);
    case VLP_CALL_READ_PHOTOGRAPHS:
        return vlp_answer_read_photographs(with);
    case VLP_CALL_ADD_VIEW:
        return take_view(with);
    case VLP_CALL_SHARE_FRAME:
        return vlp_exchange_give_number(with, host->share_frame(run, port, part));
    case VLP_CALL_PREVIEW:
        return take_preview(with);
    case VLP_CALL_BEGIN_INTERIM:
        return vlp_exchange_give_number(with, vlp_interim_begin(run, port));
    case VLP_CALL_END_INTERIM:
        vlp_interim_end(run);
        return vlp_exchange_give_number(with, true);
    case VLP_CALL_SHOULD_FINISH:
        return vlp_exchange_give_number(with, vlp_should_finish(run));
    case VLP_CALL_BEGIN_STAGE:
        return take_stage(with);
    case VLP_CALL_NEXT_ITEM:
        return vlp_exchange_give_number(with, VLP_HOSTS_ITEMS.next(run));
    case VLP_CALL_FINISH_ITEM:
        return take_item(with);
    case VLP_CALL_NOTE:
        return give_note(with);
    default:
        return false;
    }
}
