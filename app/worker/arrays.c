/* The calls that give the plugin memory, and take it back. */
#include "app/worker/buffers.h"

#include <unistd.h>

static vlp_client_buffer buffer_for(const vlp_message *call, vlp_use use, const vlp_message *answer,
                                    vlp_backend where) {
    return (vlp_client_buffer){.array.shape = use == VLP_FOR_OUTPUT ? call->shape : answer->shape,
                               .where = where,
                               .use = use,
                               .port = (char *)call->port,
                               .part = (char *)call->part,
                               .item = call->number,
                               .route = answer->route,
                               .loan = answer->number};
}

static bool share_limit(vlp_client *client, vlp_message answer) {
    return vlp_client_share_limit(client, answer.left, vlp_run_error(client->state));
}

static bool has_relay(vlp_client *client) {
    vlp_connection *connection = client->connection;
    if (!connection->has_tried_relay &&
        vlp_client_call(client, (vlp_message){.type = VLP_CALL_RELAY}).number) {
        vlp_memory_handle handle;
        vlp_client_read(client, &handle, sizeof handle);
        vlp_device *device = client->state->device;
        connection->relay = (vlp_relay){device, device->import_memory(&handle)};
    }
    connection->has_tried_relay = true;
    return connection->relay.data != NULL;
}

/* The route to propose, with the lock held. A trial needs the margins of the worker's own memory.
 */
static vlp_route route_to(vlp_client *client, vlp_backend where) {
    if (client->result.trial.filler)
        return VLP_BY_SOCKET;
    if (where == VLP_CUDA && client->state->run.backend == VLP_CUDA && has_relay(client))
        return VLP_BY_RELAY;
    return where == VLP_CPU ? VLP_BY_MAPPING : VLP_BY_SOCKET;
}

static void receive_content(vlp_client *client, vlp_client_buffer *buffer, void *data,
                            G_GNUC_UNUSED void *unused) {
    vlp_client_read(client, data, vlp_shape_bytes(&buffer->array.shape));
}

static void send_content(vlp_client *client, vlp_client_buffer *buffer, void *data, void *call) {
    vlp_message with_content = *(const vlp_message *)call;
    with_content.body = data;
    with_content.size = vlp_shape_bytes(&buffer->array.shape);
    const vlp_message answer = vlp_client_call(client, with_content);
    if (with_content.type == VLP_CALL_KEEP)
        share_limit(client, answer);
}

static vlp_client_buffer *receive(vlp_client *client, const vlp_message *call, vlp_message answer,
                                  vlp_backend where) {
    if (!answer.number)
        return NULL;
    vlp_connection *connection = client->connection;
    vlp_client_buffer *buffer =
        share_limit(client, answer)
            ? vlp_client_buffer_new(client, buffer_for(call, VLP_FOR_READING, &answer, where))
            : NULL;
    if (answer.route == VLP_BY_RELAY &&
        !vlp_relay_receive(&connection->relay, &connection->channel,
                           buffer ? buffer->array.data : NULL, vlp_shape_bytes(&answer.shape),
                           vlp_run_error(client->state)))
        _exit(1);
    if (buffer && answer.route == VLP_BY_SOCKET &&
        !vlp_client_buffer_fill(client, buffer, receive_content, NULL))
        return NULL;
    return buffer;
}

static vlp_client_buffer *fetch(vlp_client *client, vlp_message call, vlp_backend where) {
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    call.route = route_to(client, where);
    return receive(client, &call, vlp_client_call(client, call), where);
}

static vlp_status read_photographs(vlp_run *run, const char *port, const int64_t *items,
                                   int32_t count, int32_t least_side, vlp_backend where,
                                   const vlp_array **photographs) {
    vlp_client *client = vlp_client_of(run);
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    vlp_message call = {VLP_CALL_READ_PHOTOGRAPHS, port, .number = least_side, .body = items,
                        .size = (size_t)MAX(count, 0) * sizeof *items};
    vlp_run_pause(client->state);
    call.route = route_to(client, where);
    const bool read = vlp_client_call(client, call).number;
    for (int32_t index = 0; read && index < count; index++) {
        call.number = items[index];
        const vlp_client_buffer *buffer = receive(client, &call, vlp_client_receive(client), where);
        photographs[index] = buffer ? &buffer->array : NULL;
    }
    vlp_run_resume(client->state);
    return read && !client->state->error ? VLP_OK : VLP_FAILED;
}

/* Reading a part again costs nothing, as in the host. */
static const vlp_array *acquire(vlp_run *run, vlp_message call, vlp_backend where) {
    vlp_client *client = vlp_client_of(run);
    g_autofree char *asked = vlp_call_key(&call);
    g_autofree char *key = g_strdup_printf("%d %s", (int)where, asked);
    vlp_client_buffer *buffer = g_hash_table_lookup(client->named, key);
    if (buffer) {
        buffer->count++;
        return &buffer->array;
    }
    vlp_run_pause(client->state);
    buffer = fetch(client, call, where);
    vlp_run_resume(client->state);
    if (buffer && call.type == VLP_CALL_READ)
        g_hash_table_insert(client->named, buffer->key = g_steal_pointer(&key), buffer);
    return buffer ? &buffer->array : NULL;
}

static const vlp_array *read_part(vlp_run *run, const char *port, int64_t item, const char *part,
                                  vlp_backend where) {
    return acquire(run, (vlp_message){VLP_CALL_READ, port, part, .number = item}, where);
}

static const void *kept(vlp_run *run, const char *port, const char *key, vlp_backend where) {
    const vlp_array *array = acquire(run, (vlp_message){VLP_CALL_KEPT, port, .part = key}, where);
    return array ? array->data : NULL;
}

static void *write_part(vlp_run *run, const char *port, int64_t item, const char *part,
                        const vlp_shape *shape, vlp_backend where) {
    vlp_client *client = vlp_client_of(run);
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    const vlp_message call = {
        VLP_CALL_WRITE, port, part, item, .shape = *shape, .route = route_to(client, where)};
    const vlp_message answer = vlp_client_call(client, call);
    if (!answer.number || !share_limit(client, answer))
        return NULL;
    /* It replaces an earlier one on any backend. */
    vlp_client_buffer wanted = buffer_for(&call, VLP_FOR_OUTPUT, &answer, where);
    wanted.is_interim = g_strcmp0(port, client->interim) == 0;
    g_autofree char *asked = vlp_call_key(&call);
    g_autofree char *key = g_strconcat(wanted.is_interim ? "interim " : "", asked, NULL);
    vlp_client_buffer *earlier = g_hash_table_lookup(client->named, key);
    if (earlier)
        vlp_client_buffer_end(client, earlier);
    vlp_client_buffer *buffer = vlp_client_buffer_new(client, wanted);
    if (buffer)
        g_hash_table_insert(client->named, buffer->key = g_steal_pointer(&key), buffer);
    return buffer ? buffer->array.data : NULL;
}

static void deliver(vlp_client *client, vlp_client_buffer *buffer) {
    vlp_message call = {VLP_CALL_DELIVER, buffer->port, buffer->part, buffer->item,
                        .route = buffer->route};
    if (buffer->route == VLP_BY_SOCKET)
        vlp_client_buffer_read(client, buffer, send_content, &call);
    if (buffer->route != VLP_BY_RELAY)
        return;
    vlp_connection *connection = client->connection;
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    if (!vlp_channel_send(&connection->channel, &call) ||
        !vlp_relay_send(&connection->relay, &connection->channel, buffer->array.data,
                        vlp_shape_bytes(&buffer->array.shape), vlp_run_error(client->state)))
        _exit(1);
    vlp_client_receive(client);
}

void vlp_client_deliver(vlp_client *client, int64_t item) {
    g_autoptr(GList) buffers = g_hash_table_get_values(client->buffers);
    for (const GList *link = buffers; link; link = link->next) {
        vlp_client_buffer *buffer = link->data;
        if (buffer->use != VLP_FOR_OUTPUT || buffer->is_interim != (item == VLP_INTERIM_ITEMS))
            continue;
        const vlp_port *port =
            &client->operation->outputs[vlp_output_find(client->operation, buffer->port)];
        if (item >= 0 && !(port->flags & VLP_PER_VIEW && buffer->item == item))
            continue;
        deliver(client, buffer);
        vlp_client_buffer_end(client, buffer);
    }
}

static vlp_status hand_over(vlp_run *run, int64_t item) {
    vlp_client *client = vlp_client_of(run);
    vlp_run_pause(client->state);
    if (item >= 0)
        vlp_client_deliver(client, item);
    const vlp_message answer =
        vlp_client_call(client, (vlp_message){VLP_CALL_HAND_OVER, .number = item});
    share_limit(client, answer);
    vlp_run_resume(client->state);
    return answer.number && !client->state->error ? VLP_OK : VLP_FAILED;
}

static void *scratch(vlp_run *run, size_t bytes, vlp_backend where) {
    const vlp_client_buffer *buffer = vlp_client_buffer_new(
        vlp_client_of(run), (vlp_client_buffer){.array.shape = vlp_scratch_shape(bytes),
                                                .where = where,
                                                .use = VLP_FOR_SCRATCH});
    return buffer ? buffer->array.data : NULL;
}

static vlp_client_buffer *buffer_at(vlp_client *client, const void *data) {
    vlp_client_buffer *buffer = g_hash_table_lookup(client->buffers, data);
    if (buffer && buffer->use != VLP_FOR_OUTPUT)
        return buffer;
    vlp_run_refuse_memory(client->state);
    return NULL;
}

static void release(vlp_run *run, const void *data) {
    vlp_client *client = vlp_client_of(run);
    vlp_client_buffer *buffer = data ? buffer_at(client, data) : NULL;
    if (!buffer || --buffer->count > 0)
        return;
    const bool is_lent = buffer->route == VLP_BY_MAPPING;
    const vlp_message call = {VLP_CALL_RELEASE, .number = buffer->loan};
    vlp_client_buffer_end(client, buffer);
    if (is_lent)
        share_limit(client, vlp_client_call(client, call));
}

static void keep(vlp_run *run, const char *port, const char *key, const void *data) {
    vlp_client *client = vlp_client_of(run);
    vlp_client_buffer *buffer = buffer_at(client, data);
    vlp_run_pause(client->state);
    if (buffer && !client->state->error)
        vlp_client_buffer_read(client, buffer, send_content,
                               &(vlp_message){VLP_CALL_KEEP, port, .part = key});
    vlp_run_resume(client->state);
}

void vlp_client_add_arrays(vlp_host *calls) {
    calls->read = read_part;
    calls->read_photographs = read_photographs;
    calls->write = write_part;
    calls->hand_over = hand_over;
    calls->scratch = scratch;
    calls->release = release;
    calls->keep = keep;
    calls->kept = kept;
}
