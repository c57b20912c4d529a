#include "app/host/memory/runtime.h"

#include "app/device/allowance.h"
#include "app/host/registry/library.h"

#include <malloc.h>

typedef struct backend_slot {
    GMutex lock; /* one for each backend, since opening a GPU can take a second */
    vlp_pool *pool;
    GError *failure;
    GMutex
        plugin_lock; /* of the next; trying a plugin must not hold up those who ask for the pool */
    GHashTable *plugin_errors;   /* by a plugin's path and stamp: why it cannot run here, or NULL */
    const char *fallback_reason; /* why a run last passed this backend over, until it is reported */
} backend_slot;

struct vlp_runtime {
    size_t memory_limit;
    const intptr_t *gl_properties;
    backend_slot slots[VLP_BACKEND_COUNT];
    vlp_idle_workers *idle;
};

/* malloc would else learn to keep freed blocks of up to 32 MiB, which no pool counts. */
static void return_freed_memory(void) {
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);
}

vlp_runtime *vlp_runtime_new(size_t memory_limit, const intptr_t *gl_properties) {
    if (memory_limit)
        return_freed_memory();
    vlp_runtime *runtime = g_new0(vlp_runtime, 1);
    runtime->memory_limit = memory_limit;
    runtime->gl_properties = gl_properties;
    runtime->idle = vlp_idle_workers_new(memory_limit);
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++) {
        backend_slot *slot = &runtime->slots[backend];
        g_mutex_init(&slot->lock);
        g_mutex_init(&slot->plugin_lock);
        slot->plugin_errors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    return runtime;
}

void vlp_runtime_free(vlp_runtime *runtime) {
    vlp_idle_workers_free(runtime->idle);
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++) {
        backend_slot *slot = &runtime->slots[backend];
        g_clear_pointer(&slot->pool, vlp_pool_free);
        g_clear_error(&slot->failure);
        g_hash_table_unref(slot->plugin_errors);
        g_mutex_clear(&slot->lock);
        g_mutex_clear(&slot->plugin_lock);
    }
    g_free(runtime);
}

static vlp_device *open_device(vlp_backend backend, G_GNUC_UNUSED const intptr_t *gl_properties,
                               GError **error) {
    if (backend == VLP_CPU)
        return vlp_cpu_open();
#ifdef VLP_WITH_CUDA
    if (backend == VLP_CUDA)
        return vlp_cuda_open(error);
#endif
#ifdef VLP_WITH_OPENCL
    if (backend == VLP_OPENCL)
        return vlp_opencl_open(gl_properties, error);
#endif
    return VLP_REFUSE_NULL(error, "this build does not include it");
}

static void open_slot(vlp_runtime *runtime, vlp_backend backend) {
    backend_slot *slot = &runtime->slots[backend];
    vlp_device *device = open_device(backend, runtime->gl_properties, &slot->failure);
    slot->pool = device ? vlp_pool_new(device, runtime->memory_limit) : NULL;
    if (slot->failure && g_error_matches(slot->failure, VLP_ERROR_DOMAIN, VLP_ERROR_GPU_WITHHELD))
        slot->fallback_reason = slot->failure->message;
    if (backend == VLP_CPU)
        return;
    /* A driver maps hundreds of mebibytes, even one that then finds no GPU. */
    backend_slot *cpu = &runtime->slots[VLP_CPU];
    g_mutex_lock(&cpu->lock);
    if (cpu->pool)
        vlp_pool_confine(cpu->pool, vlp_allowed_memory().bytes);
    g_mutex_unlock(&cpu->lock);
}

vlp_pool *vlp_runtime_pool(vlp_runtime *runtime, vlp_backend backend, GError **error) {
    backend_slot *slot = &runtime->slots[backend];
    g_mutex_lock(&slot->lock);
    if (!slot->pool && !slot->failure)
        open_slot(runtime, backend);
    g_mutex_unlock(&slot->lock);
    if (slot->failure)
        VLP_REFUSE(error, "%s is not available: %s", vlp_backend_name(backend),
                   slot->failure->message);
    return slot->pool;
}

vlp_device *vlp_runtime_device(vlp_runtime *runtime, vlp_backend backend, GError **error) {
    const vlp_pool *pool = vlp_runtime_pool(runtime, backend, error);
    return pool ? vlp_pool_device(pool) : NULL;
}

vlp_device *vlp_runtime_device_for(vlp_runtime *runtime, vlp_backend backend, const char *plugin,
                                   GError **error) {
    vlp_device *device = vlp_runtime_device(runtime, backend, error);
    if (!device || !device->runs_plugin || !plugin)
        return device;
    backend_slot *slot = &runtime->slots[backend];
    g_autofree char *stamp = vlp_library_stamp(plugin);
    g_autofree char *key = g_strconcat(plugin, " ", stamp, NULL);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&slot->plugin_lock);
    char *reason = g_hash_table_lookup(slot->plugin_errors, key);
    if (!g_hash_table_contains(slot->plugin_errors, key)) {
        g_autoptr(GError) lack = NULL;
        if (!device->runs_plugin(device, plugin, &lack)) {
            g_autoptr(GMutexLocker) telling = g_mutex_locker_new(&slot->lock);
            slot->fallback_reason = reason = g_strdup(lack->message);
        }
        g_hash_table_insert(slot->plugin_errors, g_steal_pointer(&key), reason);
    }
    if (reason)
        VLP_REFUSE(error, "%s is not available: %s", vlp_backend_name(backend), reason);
    return reason ? NULL : device;
}

char *vlp_runtime_take_warning(vlp_runtime *runtime, vlp_backend backend) {
    backend_slot *slot = &runtime->slots[backend];
    g_mutex_lock(&slot->lock);
    const char *fallback_reason = g_steal_pointer(&slot->fallback_reason);
    g_mutex_unlock(&slot->lock);
    return fallback_reason ? g_strdup_printf("%s is passed over, since %s",
                                             vlp_backend_name(backend), fallback_reason)
                           : NULL;
}

vlp_idle_workers *vlp_runtime_idle_workers(const vlp_runtime *runtime) {
    return runtime->idle;
}

size_t vlp_runtime_memory_limit(const vlp_runtime *runtime) {
    return runtime->memory_limit;
}

size_t vlp_runtime_read_limit(vlp_runtime *runtime) {
    const size_t left = vlp_pool_left(vlp_runtime_pool(runtime, VLP_CPU, NULL));
    return MAX(left, 1);
}
