#include "app/worker/buffers.h"

#include <voxloupe/voxloupe.h>

#include <sys/mman.h>
#include <unistd.h>

enum { MARGIN = 4096 };

static size_t content_bytes(const vlp_client_buffer *buffer) {
    return vlp_shape_bytes(&buffer->array.shape);
}

static size_t whole_bytes(const vlp_client *client, const vlp_client_buffer *buffer) {
    return MAX(content_bytes(buffer), 1) + (client->result.trial.filler ? MARGIN : 0);
}

static vlp_pool *pool_of(const vlp_client *client, vlp_backend where) {
    GError **error = vlp_run_error(client->state);
    if ((unsigned)where < VLP_BACKEND_COUNT)
        return vlp_runtime_pool(client->state->job->runtime, where, error);
    return VLP_REFUSE_NULL(error, "%d is no backend", (int)where);
}

static void *take(const vlp_client *client, vlp_backend where, size_t bytes) {
    vlp_pool *pool = pool_of(client, where);
    return pool ? vlp_pool_take(pool, bytes, vlp_run_error(client->state)) : NULL;
}

static char *checksum_of(const vlp_client_buffer *buffer, const void *data) {
    return g_compute_checksum_for_data(G_CHECKSUM_MD5, data, content_bytes(buffer));
}

static bool visit_on_cpu(vlp_client *client, vlp_client_buffer *buffer, bool fills, vlp_visit visit,
                         void *user) {
    const size_t bytes = whole_bytes(client, buffer);
    const uint8_t filler = client->result.trial.filler;
    vlp_device *device = vlp_pool_device(pool_of(client, buffer->where));
    const bool on_device = buffer->where != VLP_CPU;
    void *on_cpu = on_device ? take(client, VLP_CPU, bytes) : buffer->array.data;
    if (!on_cpu)
        return false;
    bool moved =
        fills || !on_device ||
        device->download(device, on_cpu, buffer->array.data, bytes, vlp_run_error(client->state));
    if (fills && filler)
        memset(on_cpu, filler, bytes);
    if (moved && visit)
        visit(client, buffer, on_cpu, user);
    if (fills && filler && buffer->use == VLP_FOR_READING)
        buffer->checksum = checksum_of(buffer, on_cpu);
    if (fills && on_device)
        moved =
            device->upload(device, buffer->array.data, on_cpu, bytes, vlp_run_error(client->state));
    if (on_device)
        vlp_pool_give(pool_of(client, VLP_CPU), on_cpu, bytes);
    return moved;
}

bool vlp_client_buffer_fill(vlp_client *client, vlp_client_buffer *buffer, vlp_visit visit,
                            void *user) {
    return visit_on_cpu(client, buffer, true, visit, user);
}

bool vlp_client_buffer_read(vlp_client *client, vlp_client_buffer *buffer, vlp_visit visit,
                            void *user) {
    return visit_on_cpu(client, buffer, false, visit, user);
}

/* An input is mapped privately, so a plugin that writes to it spoils only its own view. */
static void *map(const vlp_client *client, const vlp_client_buffer *buffer) {
    const int descriptor = vlp_channel_take_descriptor(&client->connection->channel);
    void *data =
        buffer->use == VLP_FOR_OUTPUT
            ? vlp_mappings_open(client->connection->mappings, descriptor, content_bytes(buffer))
            : vlp_shared_memory_map(descriptor, content_bytes(buffer), false);
    if (descriptor >= 0)
        close(descriptor);
    if (!data)
        VLP_REFUSE(vlp_run_error(client->state), "out of %s: '%s' cannot be mapped",
                   descriptor < 0 ? "file descriptors" : "memory", buffer->port);
    return data;
}

static void give_back(const vlp_client *client, const vlp_client_buffer *buffer) {
    if (buffer->route != VLP_BY_MAPPING)
        vlp_pool_give(pool_of(client, buffer->where), buffer->array.data,
                      whole_bytes(client, buffer));
    else if (buffer->use == VLP_FOR_OUTPUT)
        vlp_mappings_close(client->connection->mappings, buffer->array.data);
    else
        munmap(buffer->array.data, content_bytes(buffer));
}

vlp_client_buffer *vlp_client_buffer_new(vlp_client *client, vlp_client_buffer wanted) {
    wanted.array.data = wanted.route == VLP_BY_MAPPING
                            ? map(client, &wanted)
                            : take(client, wanted.where, whole_bytes(client, &wanted));
    if (!wanted.array.data)
        return NULL;
    wanted.port = g_strdup(wanted.port);
    wanted.part = g_strdup(wanted.part);
    wanted.count = 1;
    vlp_client_buffer *buffer = g_memdup2(&wanted, sizeof wanted);
    g_hash_table_insert(client->buffers, buffer->array.data, buffer);
    const bool needs_filler = client->result.trial.filler && buffer->use != VLP_FOR_READING;
    return !needs_filler || vlp_client_buffer_fill(client, buffer, NULL, NULL) ? buffer : NULL;
}

static void inspect(vlp_client *client, vlp_client_buffer *buffer, void *data,
                    G_GNUC_UNUSED void *unused) {
    const uint8_t *margin = (const uint8_t *)data + content_bytes(buffer);
    size_t overrun = MARGIN;
    while (overrun && margin[overrun - 1] == client->result.trial.filler)
        overrun--;
    g_autofree char *checksum = buffer->checksum ? checksum_of(buffer, data) : NULL;
    g_autofree char *name =
        buffer->port ? g_strdup_printf("'%s'", buffer->port)
                     : g_strdup_printf("its scratch of %zu bytes", content_bytes(buffer));
    if (overrun)
        VLP_REFUSE(vlp_run_error(client->state), "it wrote up to %zu byte%s past the end of %s",
                   overrun, overrun == 1 ? "" : "s", name);
    else if (g_strcmp0(checksum, buffer->checksum) != 0)
        VLP_REFUSE(vlp_run_error(client->state), "it changed %s, which is read-only", name);
}

void vlp_client_buffer_end(vlp_client *client, vlp_client_buffer *buffer) {
    if (client->result.trial.filler && !client->state->error)
        vlp_client_buffer_read(client, buffer, inspect, NULL);
    g_hash_table_remove(client->buffers, buffer->array.data);
    if (buffer->key)
        g_hash_table_remove(client->named, buffer->key);
    if (!buffer->is_detached)
        give_back(client, buffer);
    g_free(buffer->port);
    g_free(buffer->part);
    g_free(buffer->key);
    g_free(buffer->checksum);
    g_free(buffer);
}

struct voxloupe_detached {
    void *data;
    size_t bytes;
    vlp_device device; /* a copy, since this may outlive the runtime; zeros for a mapping */
};

/* The host will reuse the memory, so each page is written to, which makes it this process's own. */
static void make_private(volatile char *data, size_t bytes) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    for (size_t offset = 0; offset < bytes; offset += page)
        data[offset] = data[offset];
}

voxloupe_detached *voxloupe_worker_detach(vlp_run *run, const void *data) {
    vlp_client *client = vlp_client_of(run);
    vlp_client_buffer *buffer = g_hash_table_lookup(client->buffers, data);
    if (!buffer || buffer->use != VLP_FOR_READING)
        return NULL;
    voxloupe_detached detached = {buffer->array.data, .bytes = whole_bytes(client, buffer)};
    if (buffer->route == VLP_BY_MAPPING) {
        make_private(detached.data, content_bytes(buffer));
    } else {
        vlp_pool *pool = pool_of(client, buffer->where);
        detached.device = *vlp_pool_device(pool);
        vlp_pool_refund(pool, detached.bytes);
    }
    buffer->is_detached = true;
    vlp_client_buffer_end(client, buffer);
    return g_memdup2(&detached, sizeof detached);
}

void voxloupe_detached_free(voxloupe_detached *detached) {
    if (detached && detached->device.deallocate)
        detached->device.deallocate(&detached->device, detached->data);
    else if (detached)
        munmap(detached->data, detached->bytes);
    g_free(detached);
}
