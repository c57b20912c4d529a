/* The public functions of values, and of the views of their parts. */
#include "app/host/api/handles.h"
#include "app/host/values/placement.h"
#include "app/host/values/value_file.h"

#include <pthread.h>

typedef struct held_view {
    vlp_array array; /* first, so that the caller's pointer leads back here */
    vlp_buffer *buffer;
    voxloupe_context *context;
    GList link; /* in `shared_views`, if it has data */
} held_view;

/* The buffers of the views that lie in shared memory, as a worker's large results do. */
static GQueue shared_views;
static GMutex shared_views_lock;

static void before_fork(void) {
    g_mutex_lock(&shared_views_lock);
    for (const GList *link = shared_views.head; link; link = link->next)
        vlp_buffer_prepare_fork(link->data);
}

static void after_fork(void) {
    g_mutex_unlock(&shared_views_lock);
}

static void watch_forks(void) {
    pthread_atfork(before_fork, after_fork, after_fork);
}

static void list_as_shared(held_view *held) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    held->link.data = held->buffer;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared_views_lock);
    g_queue_push_tail_link(&shared_views, &held->link);
}

voxloupe_value *voxloupe_value_open(voxloupe_context *context, const char *path, uint32_t kinds,
                                    const voxloupe_open_options *options, voxloupe_error **error) {
    const vlp_view_filter filter = vlp_api_filter(options);
    kinds = kinds ? kinds : vlp_filter_kinds(filter, VLP_ANY_KIND);
    return vlp_api_value(
        context, vlp_value_open(context->runtime, path, kinds, filter, vlp_api_error(error)));
}

voxloupe_value *voxloupe_value_ref(voxloupe_value *value) {
    return g_atomic_rc_box_acquire(value);
}

static void handle_clear(void *memory) {
    voxloupe_value *handle = memory;
    vlp_value_unref(handle->value);
    voxloupe_context_unref(handle->context);
}

void voxloupe_value_unref(voxloupe_value *value) {
    if (value)
        g_atomic_rc_box_release_full(value, handle_clear);
}

vlp_kind voxloupe_value_kind(const voxloupe_value *value) {
    return value->value->kind;
}

int64_t voxloupe_value_count(const voxloupe_value *value) {
    return value->value->count;
}

const char *const *voxloupe_value_parts(const voxloupe_value *value) {
    return vlp_value_part_names(value->value);
}

bool voxloupe_value_has(const voxloupe_value *value, int64_t item, const char *part) {
    return vlp_value_has_part(value->value, item, part);
}

static const vlp_view *view_at(const vlp_value *value, int64_t item) {
    return value->views && item >= 0 && item < value->count
               ? vlp_views_at(value->views, (size_t)item)
               : NULL;
}

const vlp_camera *voxloupe_value_camera(const voxloupe_value *value, int64_t item) {
    if (value->value->rigs && (item == 0 || item == 1))
        return &value->value->rigs->of->cameras[item];
    const vlp_view *view = view_at(value->value, item);
    return view ? &view->camera : NULL;
}

const char *voxloupe_value_view_name(const voxloupe_value *value, int64_t item) {
    const vlp_view *view = view_at(value->value, item);
    return view ? view->name : NULL;
}

const vlp_block *voxloupe_value_block(const voxloupe_value *value, int64_t item) {
    const vlp_value *of = value->value;
    return of->scene && item >= 0 && item < of->count
               ? &vlp_scene_block_at(of->scene, (size_t)item)->geometry
               : NULL;
}

voxloupe_value *voxloupe_value_remembered(const voxloupe_value *value) {
    vlp_value *views = value->value->remembered;
    return vlp_api_value(value->context, views ? vlp_value_ref(views) : NULL);
}

void voxloupe_value_placement(const voxloupe_value *value, vlp_placement *placement) {
    vlp_placement_read(&value->value->metadata, placement);
}

char *voxloupe_value_json(const voxloupe_value *value) {
    return value->value->table ? json_dumps(value->value->table->rows, JSON_COMPACT) : NULL;
}

const char *voxloupe_value_warning(const voxloupe_value *value, size_t index) {
    return vlp_api_entry(vlp_value_warnings(value->value), index);
}

bool voxloupe_value_save(const voxloupe_value *value, int64_t item, const char *path,
                         voxloupe_error **error) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    return vlp_value_save(staging, path, value->value, item, vlp_api_error(error)) &&
           vlp_staging_commit(staging, vlp_api_error(error));
}

const vlp_array *voxloupe_value_view(const voxloupe_value *value, int64_t item, const char *part,
                                     vlp_backend where, voxloupe_error **error) {
    if (!vlp_api_backend_check(where, error))
        return NULL;
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value->value, item, part, vlp_api_error(error));
    vlp_array array;
    if (!buffer || !vlp_buffer_view(buffer, where, &array, vlp_api_error(error)))
        return NULL;
    held_view *held = g_new(held_view, 1);
    *held = (held_view){array, g_steal_pointer(&buffer),
                        .context = voxloupe_context_ref(value->context)};
    if (vlp_buffer_descriptor(held->buffer))
        list_as_shared(held);
    return &held->array;
}

void voxloupe_view_free(const vlp_array *view) {
    held_view *held = (held_view *)view;
    if (!held)
        return;
    if (held->link.data) {
        g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&shared_views_lock);
        g_queue_unlink(&shared_views, &held->link);
    }
    vlp_buffer_unref(held->buffer);
    voxloupe_context_unref(held->context);
    g_free(held);
}
