#include "app/host/runtime.h"

typedef struct backend_slot {
    GMutex lock; /* its own, since opening a GPU can take a second */
    vlp_pool *pool;
    GError *failure;
    bool is_reported;
} backend_slot;

struct vlp_runtime {
    size_t memory_limit;
    const intptr_t *gl_properties;
    backend_slot slots[VLP_BACKEND_COUNT];
    vlp_standby *standby;
};

vlp_runtime *vlp_runtime_new(size_t memory_limit, const intptr_t *gl_properties) {
    vlp_runtime *runtime = g_new0(vlp_runtime, 1);
    runtime->memory_limit = memory_limit;
    runtime->gl_properties = gl_properties;
    runtime->standby = vlp_standby_new(memory_limit);
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++)
        g_mutex_init(&runtime->slots[backend].lock);
    return runtime;
}

void vlp_runtime_free(vlp_runtime *runtime) {
    vlp_standby_free(runtime->standby);
    for (int backend = 0; backend < VLP_BACKEND_COUNT; backend++) {
        backend_slot *slot = &runtime->slots[backend];
        if (slot->pool)
            vlp_pool_free(slot->pool);
        g_clear_error(&slot->failure);
        g_mutex_clear(&slot->lock);
    }
    g_free(runtime);
}

vlp_pool *vlp_runtime_pool(vlp_runtime *runtime, vlp_backend backend, GError **error) {
    backend_slot *slot = &runtime->slots[backend];
    g_mutex_lock(&slot->lock);
    if (!slot->pool && !slot->failure) {
        vlp_device *device = vlp_device_open(backend, runtime->gl_properties, &slot->failure);
        slot->pool = device ? vlp_pool_new(device, runtime->memory_limit) : NULL;
    }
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

char *vlp_runtime_take_setback(vlp_runtime *runtime, vlp_backend backend) {
    backend_slot *slot = &runtime->slots[backend];
    g_mutex_lock(&slot->lock);
    const bool is_news = !slot->is_reported &&
                         g_error_matches(slot->failure, VLP_ERROR_DOMAIN, VLP_ERROR_GPU_WITHHELD);
    slot->is_reported |= is_news;
    g_mutex_unlock(&slot->lock);
    return is_news ? g_strdup_printf("%s is passed over, since %s", vlp_backend_name(backend),
                                     slot->failure->message)
                   : NULL;
}

vlp_standby *vlp_runtime_standby(const vlp_runtime *runtime) {
    return runtime->standby;
}

size_t vlp_runtime_read_limit(vlp_runtime *runtime) {
    const size_t left = vlp_pool_left(vlp_runtime_pool(runtime, VLP_CPU, NULL));
    return MAX(left, 1);
}
