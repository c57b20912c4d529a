#include "app/viewer/base/watch.h"

enum { PERIOD_US = 200000 };

struct vlp_watch {
    GThread *thread;
    GAsyncQueue *stop, *fresh;
    /* Each shares parts of the one before, and jobs and layers may still point into any. */
    GPtrArray *registries;
    const vlp_registry *latest;
    char *fingerprint;
    void (*wake)(void);
};

/* A file is loaded once it has stayed the same for a period, so not while the linker writes it. */
static void *keep_watch(void *memory) {
    vlp_watch *watch = memory;
    bool is_due = true; /* for a build that came after the program read its plugins */
    while (!g_async_queue_timeout_pop(watch->stop, PERIOD_US)) {
        g_autofree char *earlier = watch->fingerprint;
        watch->fingerprint = vlp_registry_survey(watch->latest);
        const bool is_steady = strcmp(watch->fingerprint, earlier) == 0;
        g_autoptr(vlp_registry) registry =
            is_due && is_steady ? vlp_registry_reload(watch->latest) : NULL;
        is_due = !is_steady;
        if (!registry ||
            (!registry->owned->len && registry->libraries->len == watch->latest->libraries->len))
            continue;
        watch->latest = registry;
        g_ptr_array_add(watch->registries, registry);
        g_async_queue_push(watch->fresh, g_steal_pointer(&registry));
        watch->wake();
    }
    return NULL;
}

vlp_watch *vlp_watch_start(const vlp_registry *registry, void (*wake)(void)) {
    char *fingerprint = vlp_registry_survey(registry);
    if (!fingerprint)
        return NULL;
    vlp_watch *watch = g_new(vlp_watch, 1);
    *watch = (vlp_watch){.stop = g_async_queue_new(),
                         .fresh = g_async_queue_new(),
                         .registries = g_ptr_array_new_with_free_func(vlp_registry_free),
                         .latest = registry,
                         .fingerprint = fingerprint,
                         .wake = wake};
    watch->thread = g_thread_new("plugins", keep_watch, watch);
    return watch;
}

const vlp_registry *vlp_watch_take(const vlp_watch *watch) {
    return g_async_queue_try_pop(watch->fresh);
}

void vlp_watch_stop(vlp_watch *watch) {
    g_async_queue_push(watch->stop, watch);
    g_thread_join(watch->thread);
    g_async_queue_unref(watch->stop);
    g_async_queue_unref(watch->fresh);
    g_ptr_array_unref(watch->registries);
    g_free(watch->fingerprint);
    g_free(watch);
}
