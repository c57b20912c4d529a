/* The calls of voxloupe/items.h. */
#include "app/worker/buffers.h"

static vlp_status begin(vlp_run *run, const char *stage, int64_t count, const double *costs) {
    const bool sends = costs && count > 0 && count <= VLP_MAX_ITEMS;
    const vlp_message call = {VLP_CALL_BEGIN_STAGE, stage, .number = count, .body = costs,
                              .size = sends ? (size_t)count * sizeof *costs : 0};
    return (vlp_status)vlp_client_call(vlp_client_of(run), call).number;
}

static int64_t next(vlp_run *run) {
    vlp_client *client = vlp_client_of(run);
    vlp_client_deliver(client, -1);
    g_autoptr(GList) buffers = g_hash_table_get_values(client->buffers);
    for (const GList *link = buffers; link; link = link->next)
        ((vlp_client_buffer *)link->data)->outlives_item = true;
    return vlp_client_call(client, (vlp_message){.type = VLP_CALL_NEXT_ITEM}).number;
}

static vlp_status finish(vlp_run *run, const void *note, size_t bytes) {
    vlp_client *client = vlp_client_of(run);
    /* It may lie in scratch, which ends first. */
    g_autofree void *copy = g_memdup2(note, bytes);
    vlp_run_pause(client->state);
    vlp_client_deliver(client, -1);
    g_autoptr(GList) buffers = g_hash_table_get_values(client->buffers);
    for (const GList *link = buffers; link; link = link->next)
        if (!((const vlp_client_buffer *)link->data)->outlives_item)
            vlp_client_buffer_end(client, link->data);
    vlp_pool_drop_idle(vlp_runtime_pool(client->state->job->runtime, VLP_CPU, NULL));
    const vlp_message answer = vlp_client_call(
        client, (vlp_message){VLP_CALL_FINISH_ITEM, .body = copy, .size = copy ? bytes : 0});
    vlp_client_share_limit(client, answer.left, vlp_run_error(client->state));
    vlp_run_resume(client->state);
    return (vlp_status)answer.number;
}

static void *note(vlp_run *run, int64_t item, size_t *bytes) {
    vlp_client *client = vlp_client_of(run);
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    const size_t size = vlp_client_call(client, (vlp_message){VLP_CALL_NOTE, .number = item}).size;
    g_autofree void *received = g_malloc(size);
    vlp_client_read(client, received, size);
    void *copy = size ? run->host->scratch(run, size, VLP_CPU) : NULL;
    if (bytes)
        *bytes = copy ? size : 0;
    return copy ? memcpy(copy, received, size) : NULL;
}

const vlp_items VLP_CLIENTS_ITEMS = {sizeof(vlp_items), begin, next, finish, note};
