/* The calls that move arrays. The worker proposes a route, and the host takes it if it can. The
 * socket always serves. */
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/calls/checks.h"
#include "app/host/remote/exchange.h"

/* The socket takes a smaller array in one or two steps, which is quicker than a mapping. */
enum { LEAST_SHARED_BYTES = 256 << 10 };

static vlp_runtime *runtime_of(const vlp_exchange *with) {
    return vlp_state_of(with->run)->job->runtime;
}

static GError **error_of(const vlp_exchange *with) {
    return vlp_run_error(vlp_state_of(with->run));
}

bool vlp_answer_relay(const vlp_exchange *with) {
    vlp_relay *relay = &with->worker->relay;
    vlp_device *device = vlp_runtime_device(runtime_of(with), VLP_CUDA, NULL);
    if (device && !relay->data)
        *relay = (vlp_relay){device, device->allocate(device, VLP_RELAY_BYTES)};
    vlp_memory_handle handle = {0};
    const bool is_open = device && relay->data && device->export_memory(relay->data, &handle);
    return vlp_exchange_answer(
        with, (vlp_message){.number = is_open, .body = &handle, .size = sizeof handle});
}

/* An array that takes the relay is on the GPU twice, which must not be what fills it. */
static vlp_route route_for(const vlp_exchange *with, size_t bytes, bool is_on_gpu) {
    const vlp_route proposed = with->call->route;
    if (bytes < LEAST_SHARED_BYTES)
        return VLP_BY_SOCKET;
    if (proposed != VLP_BY_RELAY)
        return proposed == VLP_BY_MAPPING ? VLP_BY_MAPPING : VLP_BY_SOCKET;
    const bool fits = with->worker->relay.data &&
                      (is_on_gpu || bytes < with->run->host->memory_left(with->run, VLP_CUDA) / 4);
    return fits ? VLP_BY_RELAY : VLP_BY_SOCKET;
}

static vlp_backend home_for(vlp_route route) {
    return route == VLP_BY_RELAY ? VLP_CUDA : VLP_CPU;
}

/* The host holds it until the worker releases it by the answer's number. */
static bool lend(const vlp_exchange *with, vlp_buffer *shared) {
    const vlp_array *array = vlp_call_hold(with->run, shared, VLP_CPU);
    return vlp_exchange_answer(with, (vlp_message){.number = (intptr_t)array->data,
                                                   .shape = array->shape,
                                                   .route = VLP_BY_MAPPING,
                                                   .descriptor = vlp_buffer_descriptor(shared)});
}

/* NULL is no array. */
static bool give_array(const vlp_exchange *with, vlp_buffer *buffer) {
    if (!buffer)
        return vlp_exchange_give_number(with, false);
    const size_t bytes = vlp_shape_bytes(vlp_buffer_shape(buffer));
    const vlp_route route = route_for(with, bytes, vlp_buffer_is_resident(buffer, VLP_CUDA));
    g_autoptr(vlp_buffer) shared = route == VLP_BY_MAPPING ? vlp_buffer_share(buffer) : NULL;
    if (shared)
        return lend(with, shared);
    vlp_array array;
    if (!vlp_buffer_view(buffer, home_for(route), &array, error_of(with)))
        return vlp_exchange_give_number(with, false);
    vlp_worker *worker = with->worker;
    if (route == VLP_BY_RELAY)
        return vlp_exchange_answer(
                   with, (vlp_message){.number = true, .shape = array.shape, .route = route}) &&
               vlp_relay_send(&worker->relay, &worker->channel, array.data, bytes, error_of(with));
    return vlp_exchange_answer(
        with,
        (vlp_message){.number = true, .shape = array.shape, .body = array.data, .size = bytes});
}

bool vlp_answer_read(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    g_autoptr(vlp_buffer) buffer = vlp_run_part(with->run, call->port, call->number, call->part);
    return give_array(with, buffer);
}

bool vlp_answer_kept(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    g_autoptr(vlp_buffer) buffer =
        call->part ? vlp_run_kept(with->run, call->port, call->part) : NULL;
    return call->part && give_array(with, buffer);
}

bool vlp_answer_read_photographs(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    const vlp_host *host = with->run->host;
    g_autoptr(GBytes) items = vlp_channel_read_rest(&with->worker->channel);
    if (!items)
        return false;
    const int32_t count = (int32_t)MIN(g_bytes_get_size(items) / sizeof(int64_t), INT32_MAX);
    g_autofree const vlp_array **arrays = g_new(const vlp_array *, count);
    const bool read =
        host->read_photographs(with->run, call->port, g_bytes_get_data(items, NULL), count,
                               (int32_t)call->number, VLP_CPU, arrays) == VLP_OK;
    bool given = vlp_exchange_give_number(with, read);
    for (int32_t index = 0; read && given && index < count; index++) {
        const vlp_array *array = arrays[index];
        given = give_array(with, array ? vlp_hold_of(array)->buffer : NULL);
        host->release(with->run, array ? array->data : NULL);
    }
    return given;
}

bool vlp_answer_release(const vlp_exchange *with) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): it is only looked up among those that are held. */
    with->run->host->release(with->run, (const void *)(intptr_t)with->call->number);
    return vlp_exchange_give_number(with, true);
}

bool vlp_answer_write(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    const bool is_sound = vlp_shape_check(&call->shape, SIZE_MAX, NULL);
    const vlp_route route = route_for(with, is_sound ? vlp_shape_bytes(&call->shape) : 0, false);
    g_autoptr(vlp_buffer) buffer =
        vlp_run_output_part(with->run, call->port, call->number, call->part, &call->shape,
                            home_for(route), route == VLP_BY_MAPPING);
    const int *descriptor = buffer ? vlp_buffer_descriptor(buffer) : NULL;
    const bool fell_back = route == VLP_BY_MAPPING && !descriptor;
    return vlp_exchange_answer(with, (vlp_message){.number = buffer != NULL,
                                                   .route = fell_back ? VLP_BY_SOCKET : route,
                                                   .descriptor = descriptor});
}

/* Fills a buffer that was made for the call's route. */
static bool take_content(const vlp_exchange *with, vlp_buffer *buffer) {
    vlp_worker *worker = with->worker;
    const vlp_route route = with->call->route;
    vlp_array array;
    if (!buffer || vlp_buffer_home(buffer) != home_for(route) ||
        !vlp_buffer_view(buffer, home_for(route), &array, NULL))
        return false;
    const size_t bytes = vlp_shape_bytes(&array.shape);
    return route == VLP_BY_RELAY ? vlp_relay_receive(&worker->relay, &worker->channel, array.data,
                                                     bytes, error_of(with))
                                 : vlp_channel_read(&worker->channel, array.data, bytes);
}

bool vlp_answer_deliver(const vlp_exchange *with) {
    const vlp_job *job = vlp_state_of(with->run)->job;
    const vlp_message *call = with->call;
    const int port = vlp_output_find(job->operation, call->port);
    g_autoptr(vlp_buffer) buffer =
        port >= 0 && job->outputs[port]
            ? vlp_value_held_part(job->outputs[port], call->number, call->part)
            : NULL;
    return take_content(with, buffer) && vlp_exchange_give_number(with, true);
}

/* It is kept in shared memory, so that later runs map it. */
bool vlp_answer_keep(const vlp_exchange *with) {
    const vlp_message *call = with->call;
    const vlp_shape shape = vlp_scratch_shape(call->size);
    g_autoptr(vlp_buffer) buffer =
        call->size < LEAST_SHARED_BYTES
            ? vlp_buffer_new(runtime_of(with), &shape, VLP_CPU, error_of(with))
            : vlp_buffer_new_shared(runtime_of(with), &shape, error_of(with));
    if (!call->part || (buffer && !take_content(with, buffer)))
        return false;
    if (buffer)
        vlp_run_keep(with->run, call->port, call->part, buffer);
    return vlp_exchange_give_number(with, true);
}
