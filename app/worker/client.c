#include "app/worker/client.h"

#include <inttypes.h>
#include <unistd.h>

vlp_message vlp_client_receive(const vlp_client *client) {
    vlp_message answer;
    if (!vlp_channel_receive(&client->connection->channel, &answer))
        _exit(1);
    return answer;
}

static vlp_message exchange(const vlp_client *client, vlp_message call) {
    if (!vlp_channel_send(&client->connection->channel, &call))
        _exit(1);
    return vlp_client_receive(client);
}

vlp_client *vlp_client_of(vlp_run *run) {
    vlp_client *client = vlp_state_of(run)->job->user;
    if (!client->result.trial.filler || g_thread_self() == client->thread)
        return client;
    g_rec_mutex_lock(&client->lock);
    exchange(client, (vlp_message){VLP_CALL_FAULT,
                                   .port = "it called the host from another thread than the run's, "
                                           "where only `progress` may be called"});
    vlp_channel_send(
        &client->connection->channel,
        &(vlp_message){VLP_MESSAGE_DONE, .body = &client->result, .size = sizeof client->result});
    _exit(1);
}

void vlp_client_tell_fault(vlp_client *client) {
    if (client->state->error && !client->has_told_fault) {
        client->has_told_fault = true;
        exchange(client, (vlp_message){VLP_CALL_FAULT, .port = client->state->error->message});
    }
}

vlp_message vlp_client_call(vlp_client *client, vlp_message call) {
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&client->lock);
    /* Progress may come from a thread that must not look at the error. */
    if (call.type != VLP_CALL_PROGRESS)
        vlp_client_tell_fault(client);
    return exchange(client, call);
}

void vlp_client_read(const vlp_client *client, void *to, size_t size) {
    if (!vlp_channel_read(&client->connection->channel, to, size))
        _exit(1);
}

static bool charge(vlp_hosts_share *share, size_t hosts_left, GError **error) {
    if (!share->pool)
        return true;
    const size_t used = share->limit - MIN(share->limit, hosts_left);
    vlp_pool_refund(share->pool, share->bytes);
    const bool fits = vlp_pool_charge(share->pool, used, error);
    share->bytes = fits ? used : 0;
    return fits;
}

bool vlp_client_share_limit(vlp_client *client, vlp_memory_left left, GError **error) {
    return charge(&client->on_cpu, left.on_cpu, error) &&
           charge(&client->on_gpu, left.on_backend, error);
}

char *vlp_call_key(const vlp_message *call) {
    return g_strdup_printf("%d %" PRId64 " %s\n%s", call->type, call->number,
                           call->port ? call->port : "", call->part ? call->part : "");
}
