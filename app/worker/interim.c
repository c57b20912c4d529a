/* The calls of voxloupe/interim.h. */
#include "app/worker/client.h"

#include <voxloupe/interim.h>

static bool begin(vlp_run *run, const char *port) {
    vlp_client *client = vlp_client_of(run);
    if (!vlp_client_call(client, (vlp_message){VLP_CALL_BEGIN_INTERIM, .port = port}).number)
        return false;
    client->interim = client->operation->outputs[vlp_output_find(client->operation, port)].key;
    return true;
}

/* The host has by then heard of any fault since the beginning, and has made a warning of it. */
static void end(vlp_run *run) {
    vlp_client *client = vlp_client_of(run);
    vlp_client_deliver(client, VLP_INTERIM_ITEMS);
    vlp_client_tell_fault(client);
    const vlp_message answer = vlp_client_call(client, (vlp_message){.type = VLP_CALL_END_INTERIM});
    if (g_steal_pointer(&client->interim)) {
        g_clear_error(&client->state->error);
        client->has_told_fault = false;
    }
    vlp_client_share_limit(client, answer.left, vlp_run_error(client->state));
}

static bool should_finish(vlp_run *run) {
    return vlp_client_call(vlp_client_of(run), (vlp_message){.type = VLP_CALL_SHOULD_FINISH})
        .number;
}

static const void *extension(vlp_run *run, const char *name) {
    static const vlp_interim interim = {sizeof interim, begin, end, should_finish};
    if (strcmp(name, VLP_ITEMS_EXTENSION) == 0)
        return &VLP_CLIENTS_ITEMS;
    const void *own = vlp_state_of(run)->calls.extension(run, name);
    return own && strcmp(name, VLP_INTERIM_EXTENSION) == 0 ? &interim : own;
}

void vlp_client_add_interim(vlp_host *calls) {
    calls->extension = extension;
}
