/* The worker's side of its talk with the host. */
#include "app/host/jobs/execution.h"
#include "app/host/registry/description.h"
#include "app/worker/buffers.h"
#include "app/worker/client.h"

#include <voxloupe/voxloupe.h>

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

static void finish(vlp_client *client) {
    vlp_run_pause(client->state);
    if (client->result.status == VLP_OK && !client->state->error && !client->interim)
        vlp_client_deliver(client, -1);
    g_autoptr(GList) buffers = g_hash_table_get_values(client->buffers);
    for (const GList *link = buffers; link; link = link->next)
        vlp_client_buffer_end(client, link->data);
    vlp_client_tell_fault(client);
    vlp_run_resume(client->state);
}

/* Stands in for the plugin's function, to point its run at the forwarding calls. This process's
 * own still serve for parameters, progress, extensions and the memory left. */
static vlp_status enter(vlp_run *run, const double *sums) {
    vlp_client *client = vlp_client_of(run);
    vlp_host calls = *run->host;
    vlp_client_add_queries(&calls);
    vlp_client_add_arrays(&calls);
    vlp_client_add_reports(&calls);
    vlp_client_add_interim(&calls);
    client->state = vlp_state_of(run);
    run->host = &calls;
    client->result.status =
        sums ? client->operation->pool(run, sums) : client->operation->run[run->backend](run);
    finish(client);
    run->host = &client->state->calls;
    return VLP_OK;
}

static vlp_status enter_run(vlp_run *run) {
    return enter(run, NULL);
}

static vlp_hosts_share share_of(vlp_runtime *runtime, vlp_backend backend) {
    vlp_pool *pool = vlp_runtime_pool(runtime, backend, NULL);
    return (vlp_hosts_share){pool, vlp_pool_left(pool), 0};
}

static void run_within_limit(vlp_job *job, vlp_memory_left left, const double *sums) {
    vlp_client *client = job->user;
    client->on_cpu = share_of(job->runtime, VLP_CPU);
    if (job->backend != VLP_CPU)
        client->on_gpu = share_of(job->runtime, job->backend);
    vlp_client_share_limit(client, left, NULL);
    vlp_run_operation(job, sums, NULL);
    vlp_client_share_limit(client, (vlp_memory_left){SIZE_MAX, SIZE_MAX}, NULL);
}

static vlp_run_result run_operation(vlp_connection *connection, const vlp_declaration *operation,
                                    const vlp_run_request *request, vlp_memory_left left,
                                    const double *sums) {
    vlp_channel *channel = &connection->channel;
    vlp_runtime *runtime = connection->runtime;
    vlp_client client = {.operation = operation,
                         .connection = connection,
                         .thread = g_thread_self(),
                         .result = {VLP_FAILED, .least_left = SIZE_MAX, .trial = request->trial}};
    g_autoptr(GError) error = NULL;
    if (!vlp_runtime_device(runtime, request->backend, &error)) {
        if (vlp_channel_send(channel, &(vlp_message){VLP_CALL_FAULT, .port = error->message}))
            vlp_channel_receive(channel, &(vlp_message){0});
        return client.result;
    }
    vlp_declaration wrapped = *operation;
    wrapped.run[request->backend] = enter_run;
    wrapped.pool = enter;
    g_autoptr(vlp_job) job = vlp_job_new(runtime, &wrapped);
    job->settings = request->settings;
    job->backend = request->backend;
    job->threads = request->threads;
    job->takes_previews = request->takes_previews;
    job->on_progress = vlp_client_tell_progress;
    job->user = &client;
    g_autoptr(GHashTable) answers = client.answers =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) buffers = client.buffers = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) named = client.named = g_hash_table_new(g_str_hash, g_str_equal);
    g_rec_mutex_init(&client.lock);
    run_within_limit(job, left, sums);
    g_rec_mutex_clear(&client.lock);
    vlp_pool *pool = vlp_runtime_pool(runtime, request->backend, NULL);
    client.result.least_left = vlp_pool_left(pool) - vlp_pool_peak(pool);
    client.result.compute_ms = job->compute_ms;
    client.result.trial.reports = client.reports;
    return client.result;
}

static bool serve_request(vlp_connection *connection, const vlp_library *library) {
    vlp_channel *channel = &connection->channel;
    vlp_message message;
    vlp_run_request request;
    if (!vlp_channel_receive(channel, &message) || message.type != VLP_MESSAGE_RUN ||
        message.number != sizeof request || !vlp_channel_read(channel, &request, sizeof request))
        return false;
    const vlp_declaration *operation = vlp_library_find(library, message.port);
    g_autoptr(GBytes) rest = vlp_channel_read_rest(channel);
    if (!operation || !rest)
        return false;
    const double *sums = g_bytes_get_data(rest, NULL);
    const char *text = (const char *)(sums + request.sum_count);
    for (int index = 0; index < operation->parameter_count; index++)
        if (request.settings.of[index].text) {
            request.settings.of[index].text = text;
            text = strchr(text, '\0') + 1;
        }
    const vlp_run_result result =
        run_operation(connection, operation, &request, message.left, request.pools ? sums : NULL);
    return vlp_channel_send(
        channel, &(vlp_message){VLP_MESSAGE_DONE, .body = &result, .size = sizeof result});
}

/* Even a plugin that hangs must not outlive the host. */
static void *watch_host(G_GNUC_UNUSED void *unused) {
    TEMP_FAILURE_RETRY(poll(&(struct pollfd){VLP_WORKER_SOCKET, POLLRDHUP, 0}, 1, -1));
    _exit(1);
}

bool voxloupe_worker_prepare(void) {
    if (fcntl(VLP_WORKER_SOCKET, F_SETFD, FD_CLOEXEC) != 0)
        return false;
    /* These reach the whole group, and the host answers them by cancelling the run. */
    (void)signal(SIGINT, SIG_IGN);
    (void)signal(SIGTERM, SIG_IGN);
    /* What a plugin prints must not spoil a JSON report, nor be lost in a buffer at a crash. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    (void)setvbuf(stdout, NULL, _IONBF, 0);
    g_thread_unref(g_thread_new("watch", watch_host, NULL));
    return true;
}

void voxloupe_worker_serve(const vlp_plugin *plugin, const char *problem, size_t memory_limit) {
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) operations = plugin ? vlp_declarations_read(plugin, &error) : NULL;
    g_autoptr(GBytes) description =
        operations ? vlp_description_write(operations) : g_bytes_new(NULL, 0);
    const vlp_message hello = {VLP_MESSAGE_HELLO, error ? error->message : problem,
                               .body = g_bytes_get_data(description, NULL),
                               .size = g_bytes_get_size(description)};
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(memory_limit, NULL);
    g_autoptr(vlp_mappings) mappings = vlp_mappings_new();
    vlp_connection connection = {{.socket = VLP_WORKER_SOCKET}, runtime, .mappings = mappings};
    for (bool going = vlp_channel_send(&connection.channel, &hello); going;)
        going = serve_request(&connection, &(vlp_library){.operations = operations});
    /* The socket stays open, since the host takes its closing for the end of the process. */
    vlp_channel_clear(&connection.channel);
}
