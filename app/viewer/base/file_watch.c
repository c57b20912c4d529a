/* It polls, since that also sees through links and on network drives. */
#include "app/viewer/base/file_watch.h"

#include <time.h>

enum { PERIOD_US = 150000, SETTLING_US = 50000 };
/* The watch rests so many times as long as it works. */
enum { REST_FOR_WORK = 400 };
/* A file that never stays the same is loaded after so many looks anyway. */
enum { MOST_UNSTEADY_LOOKS = 10 };

typedef struct entry {
    int id;
    vlp_sources *sources;
    bool has_changed;
    /* The thread's own. */
    char *stamp;
    int unsteady_looks;
    gint64 due_us;
} entry;

struct vlp_file_watch {
    GThread *thread;
    GMutex lock;
    GCond changed;
    GPtrArray *entries;
    bool stops;
    void (*wake)(void);
};

static void entry_clear(void *memory) {
    vlp_sources_unref(((entry *)memory)->sources);
    g_free(((entry *)memory)->stamp);
}

static void entry_release(void *memory) {
    g_atomic_rc_box_release_full(memory, entry_clear);
}

static gint64 thread_time_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * G_USEC_PER_SEC + time.tv_nsec / 1000;
}

/* Whether the files have changed and come to rest, so that they are not read half written. */
static bool look_at(entry *watched, guint entry_count) {
    const gint64 start = thread_time_us();
    g_autofree char *earlier = watched->stamp;
    watched->stamp = vlp_paths_stamp(watched->sources->watched);
    const bool differs = strcmp(watched->stamp, watched->sources->stamp) != 0;
    const gint64 rest = (thread_time_us() - start) * REST_FOR_WORK * entry_count;
    /* On common ticks, so that one waking serves all entries. */
    watched->due_us = differs ? g_get_monotonic_time() + SETTLING_US
                              : ((g_get_monotonic_time() + rest) / PERIOD_US + 1) * PERIOD_US;
    return differs && (g_strcmp0(watched->stamp, earlier) == 0 ||
                       ++watched->unsteady_looks >= MOST_UNSTEADY_LOOKS);
}

static entry *first_due(const GPtrArray *entries) {
    entry *first = NULL;
    for (guint index = 0; index < entries->len; index++) {
        entry *each = entries->pdata[index];
        first = !each->has_changed && (!first || each->due_us < first->due_us) ? each : first;
    }
    return first;
}

static void *keep_watch(void *memory) {
    vlp_file_watch *watch = memory;
    g_mutex_lock(&watch->lock);
    while (!watch->stops) {
        entry *next = first_due(watch->entries);
        if (!next || next->due_us > g_get_monotonic_time()) {
            g_cond_wait_until(&watch->changed, &watch->lock, next ? next->due_us : G_MAXINT64);
            continue;
        }
        const guint count = watch->entries->len;
        next = g_atomic_rc_box_acquire(next);
        g_mutex_unlock(&watch->lock);
        const bool has_changed = look_at(next, count);
        g_mutex_lock(&watch->lock);
        next->has_changed = has_changed;
        entry_release(next);
        if (has_changed)
            watch->wake();
    }
    g_mutex_unlock(&watch->lock);
    return NULL;
}

vlp_file_watch *vlp_file_watch_start(void (*wake)(void)) {
    vlp_file_watch *watch = g_new0(vlp_file_watch, 1);
    watch->entries = g_ptr_array_new_with_free_func(entry_release);
    watch->wake = wake;
    g_mutex_init(&watch->lock);
    g_cond_init(&watch->changed);
    watch->thread = g_thread_new("files", keep_watch, watch);
    return watch;
}

void vlp_file_watch_stop(vlp_file_watch *watch) {
    g_mutex_lock(&watch->lock);
    watch->stops = true;
    g_cond_signal(&watch->changed);
    g_mutex_unlock(&watch->lock);
    g_thread_join(watch->thread);
    g_ptr_array_unref(watch->entries);
    g_cond_clear(&watch->changed);
    g_mutex_clear(&watch->lock);
    g_free(watch);
}

void vlp_file_watch_add(vlp_file_watch *watch, int id, vlp_sources *sources) {
    entry *added = g_atomic_rc_box_new0(entry);
    *added = (entry){.id = id, .sources = vlp_sources_ref(sources)};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    g_ptr_array_add(watch->entries, added);
    g_cond_signal(&watch->changed);
}

int vlp_file_watch_take(vlp_file_watch *watch,
                        bool (*is_open)(const void *owner, int id, const vlp_sources *sources),
                        const void *owner) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&watch->lock);
    int changed = 0;
    for (guint index = watch->entries->len; !changed && index-- > 0;) {
        const entry *each = watch->entries->pdata[index];
        const bool stays = is_open(owner, each->id, each->sources);
        changed = stays && each->has_changed ? each->id : 0;
        if (changed || !stays)
            g_ptr_array_remove_index(watch->entries, index);
    }
    return changed;
}
