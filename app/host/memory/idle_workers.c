#include "app/host/memory/idle_workers.h"

typedef struct idle_entry {
    char *stamp;
    vlp_worker *worker;
} idle_entry;

struct vlp_idle_workers {
    size_t memory_limit;
    GMutex lock;
    GHashTable *by_path; /* of idle_entry, so a later build's worker displaces an earlier one's */
};

static void entry_free(void *memory) {
    idle_entry *entry = memory;
    g_clear_pointer(&entry->worker, vlp_worker_stop);
    g_free(entry->stamp);
    g_free(entry);
}

vlp_idle_workers *vlp_idle_workers_new(size_t memory_limit) {
    vlp_idle_workers *idle = g_new0(vlp_idle_workers, 1);
    idle->memory_limit = memory_limit;
    idle->by_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, entry_free);
    g_mutex_init(&idle->lock);
    return idle;
}

void vlp_idle_workers_free(vlp_idle_workers *idle) {
    g_hash_table_unref(idle->by_path);
    g_mutex_clear(&idle->lock);
    g_free(idle);
}

static vlp_worker *take_idle(vlp_idle_workers *idle, const vlp_library *library) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&idle->lock);
    idle_entry *entry = g_hash_table_lookup(idle->by_path, library->path);
    vlp_worker *worker =
        entry && strcmp(entry->stamp, library->stamp) == 0 && vlp_worker_lives(entry->worker)
            ? g_steal_pointer(&entry->worker)
            : NULL;
    g_hash_table_remove(idle->by_path, library->path);
    return worker;
}

vlp_worker *vlp_idle_workers_take(vlp_idle_workers *idle, const vlp_library *library,
                                  GError **error) {
    vlp_worker *worker = take_idle(idle, library);
    if (!worker)
        worker = vlp_library_start_worker(library, idle->memory_limit, error);
    if (worker && g_bytes_equal(worker->description, library->description))
        return worker;
    if (worker) {
        vlp_worker_stop(worker);
        VLP_REFUSE(error,
                   "it has since been rebuilt or changed, and has other declarations; try again");
    }
    vlp_blame(error, library->path);
    return NULL;
}

void vlp_idle_workers_give(vlp_idle_workers *idle, const vlp_library *library, vlp_worker *worker) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&idle->lock);
    idle_entry *entry = g_new(idle_entry, 1);
    *entry = (idle_entry){g_strdup(library->stamp), worker};
    g_hash_table_insert(idle->by_path, g_strdup(library->path), entry);
}
