#include "app/host/values/value.h"

#include "scene/io/array/array_file.h"
#include "scene/io/text.h"
#include "scene/io/views/views_file.h"

#include <voxloupe/appearance.h>

#include <inttypes.h>

vlp_value *vlp_value_new(vlp_runtime *runtime, vlp_kind kind, const char *name, int64_t count) {
    vlp_value *value = g_atomic_rc_box_new0(vlp_value);
    value->runtime = runtime;
    value->kind = kind;
    value->name = g_strdup(name);
    value->count = count;
    value->buffers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, vlp_buffer_unref);
    value->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, vlp_buffer_unref);
    value->parts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_mutex_init(&value->lock);
    g_mutex_init(&value->range_lock);
    return value;
}

vlp_value *vlp_value_of_views(vlp_runtime *runtime, const char *name, vlp_views *views) {
    vlp_value *value = vlp_value_new(runtime, VLP_VIEWS, name, views->list->len);
    value->views = views;
    if (!vlp_views_are_bare(views))
        vlp_views_number_lenses(views);
    if (vlp_views_count_depths(views))
        g_ptr_array_add(value->parts, g_strdup("depth"));
    return value;
}

vlp_value *vlp_value_of_scene(vlp_runtime *runtime, const char *name, vlp_scene *scene) {
    vlp_value *value = vlp_value_new(runtime, VLP_SCENE, name, scene->blocks->len);
    value->scene = scene;
    vlp_value_recall_views(value);
    return value;
}

void vlp_value_recall_views(vlp_value *value) {
    if (!value->scene->views->list->len)
        return;
    vlp_views *views = vlp_views_new();
    vlp_views_merge(views, value->scene->views);
    views->datum = value->scene->datum;
    value->remembered = vlp_value_of_views(value->runtime, value->name, views);
    value->remembered->may_have_gone = true;
}

vlp_value *vlp_value_ref(vlp_value *value) {
    return g_atomic_rc_box_acquire(value);
}

static void value_clear(void *memory) {
    vlp_value *value = memory;
    if (value->views)
        vlp_views_free(value->views);
    if (value->scene)
        vlp_scene_free(value->scene);
    g_clear_pointer(&value->remembered, vlp_value_unref);
    g_clear_pointer(&value->table, vlp_table_free);
    g_free(value->rigs);
    g_hash_table_unref(value->buffers);
    g_hash_table_unref(value->kept);
    g_ptr_array_unref(value->parts);
    g_mutex_clear(&value->lock);
    g_mutex_clear(&value->range_lock);
    g_free(value->name);
}

void vlp_value_unref(void *value) {
    g_atomic_rc_box_release_full(value, value_clear);
}

bool vlp_kind_shape_check(vlp_kind kind, const vlp_shape *shape, GError **error) {
    if (kind & (VLP_IMAGE | VLP_DISPARITY | VLP_DEPTH) &&
        (shape->rank != 2 || shape->channels > (kind == VLP_IMAGE ? 4 : 1)))
        return VLP_REFUSE(error, "its kind, %s, has rank 2 and %s, not rank %d and %d",
                          vlp_kind_name(kind), kind == VLP_IMAGE ? "1 to 4 channels" : "1 channel",
                          shape->rank, shape->channels);
    if (kind == VLP_PROBABILITY && (shape->channels != 1 || !(shape->type & VLP_REAL_TYPES)))
        return VLP_REFUSE(error, "a probability has one channel of reals");
    const bool may_be_empty = kind == VLP_TABLE || (kind & VLP_GEOMETRY_KINDS && shape->rank == 1);
    vlp_shape room = *shape;
    if (may_be_empty && shape->extent[0] == 0)
        room.extent[0] = 1;
    return vlp_shape_check(&room, SIZE_MAX, error);
}

bool vlp_value_check_part(const vlp_value *value, int64_t item, const char *part,
                          const vlp_shape *shape, GError **error) {
    const bool is_whole = value->scene && item == VLP_WHOLE_SCENE;
    if (!is_whole && (item < 0 || item >= value->count))
        return VLP_REFUSE(error, "it has no item %lld", (long long)item);
    if (value->scene && !(part && vlp_part_name_is_valid(part)))
        return VLP_REFUSE(error, "a block's parts are named with letters, digits, _, - and .");
    return is_whole ? vlp_whole_part_shape_check(part, shape, error)
                    : vlp_kind_shape_check(value->kind, shape, error);
}

static char *part_key(int64_t item, const char *part) {
    return g_strdup_printf("%" PRId64 "/%s", item, part ? part : "");
}

static vlp_buffer *look_up(vlp_value *value, GHashTable *table, const char *key) {
    g_mutex_lock(&value->lock);
    vlp_buffer *buffer = g_hash_table_lookup(table, key);
    if (buffer)
        vlp_buffer_ref(buffer);
    g_mutex_unlock(&value->lock);
    return buffer;
}

const char *const *vlp_value_part_names(const vlp_value *value) {
    return (const char *const *)(value->scene ? value->scene->parts : value->parts)->pdata;
}

vlp_buffer *vlp_value_held_part(vlp_value *value, int64_t item, const char *part) {
    g_autofree char *key = part_key(item, part);
    return look_up(value, value->buffers, key);
}

static bool scene_lists(const vlp_value *value, int64_t item, const char *part) {
    if (item == VLP_WHOLE_SCENE)
        return vlp_scene_has_whole_part(value->scene, part);
    return item >= 0 && item < value->count && part &&
           g_strv_contains(vlp_value_part_names(value), part);
}

/* Its place among those names, or -1. */
static int mark_part(const char *const names[VLP_MARK_PARTS], const char *part) {
    int index = VLP_MARK_PARTS - 1;
    while (index >= 0 && g_strcmp0(names[index], part) != 0)
        index--;
    return index;
}

static const vlp_array *control_part(const vlp_value *value, const char *part) {
    const int index = mark_part(VLP_CONTROL_PARTS, part);
    return index >= 0 && value->views->control.of[index].data ? &value->views->control.of[index]
                                                              : NULL;
}

vlp_buffer *vlp_value_photograph(vlp_value *value, int64_t item, int least_side, GError **error) {
    vlp_buffer *held = vlp_value_held_part(value, item, NULL);
    g_auto(vlp_array) array = {0};
    if (held || !vlp_view_photograph_read(vlp_views_at(value->views, (size_t)item), least_side,
                                          vlp_runtime_read_limit(value->runtime), &array, error))
        return held;
    return vlp_buffer_adopt(value->runtime, &array, error);
}

bool vlp_value_adopt_ties(vlp_value *value, vlp_marks *ties, GError **error) {
    for (int part = 0; part < VLP_MARK_PARTS; part++)
        if (!vlp_value_adopt_part(value, VLP_WHOLE_SET, VLP_TIE_PARTS[part], &ties->of[part],
                                  error))
            return false;
    return true;
}

/* They are read once, since one pass over the files gives all three parts. */
static bool hold_ties(vlp_value *value, GError **error) {
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&value->range_lock);
    g_autoptr(vlp_buffer) last = vlp_value_held_part(value, VLP_WHOLE_SET, VLP_TIE_SIGHTINGS);
    if (last || !vlp_views_have_ties(value->views))
        return true;
    g_auto(vlp_marks) ties = {0};
    return vlp_views_read_ties(value->views, &ties, error) &&
           vlp_value_adopt_ties(value, &ties, error);
}

bool vlp_value_ties(vlp_value *value, vlp_marks *ties, GError **error) {
    *ties = (vlp_marks){0};
    if (!hold_ties(value, error))
        return false;
    bool any = false;
    for (int part = 0; part < VLP_MARK_PARTS; part++) {
        g_autoptr(vlp_buffer) buffer =
            vlp_value_held_part(value, VLP_WHOLE_SET, VLP_TIE_PARTS[part]);
        if (buffer && !vlp_buffer_view(buffer, VLP_CPU, &ties->of[part], error))
            return false;
        any |= buffer != NULL;
    }
    return !any || vlp_ties_check(ties, (size_t)value->count, error);
}

vlp_buffer *vlp_value_part(vlp_value *value, int64_t item, const char *part, GError **error) {
    vlp_buffer *held = vlp_value_held_part(value, item, part);
    if (held)
        return held;
    const bool exists = item >= 0 && item < value->count;
    const size_t max_bytes = vlp_runtime_read_limit(value->runtime);
    g_auto(vlp_array) array = {0};
    if (exists && value->views && !part)
        return vlp_value_photograph(value, item, 0, error);
    if (value->views && item == VLP_WHOLE_SET && mark_part(VLP_TIE_PARTS, part) >= 0 &&
        vlp_views_have_ties(value->views))
        return vlp_value_ties(value, &(vlp_marks){0}, error)
                   ? vlp_value_held_part(value, item, part)
                   : NULL;
    if (value->views && item == VLP_WHOLE_SET && control_part(value, part))
        return vlp_buffer_wrap(value->runtime, control_part(value, part), VLP_CPU, g_free, NULL,
                               error);
    if (exists && value->views && g_strcmp0(part, "depth") == 0 &&
        !vlp_view_depth_read(vlp_views_at(value->views, (size_t)item), max_bytes, &array, error))
        return NULL;
    if (value->scene && scene_lists(value, item, part) &&
        !value->scene->read_part(value->scene, (size_t)item, part, max_bytes, &array, error))
        return NULL;
    if (array.data)
        return vlp_buffer_adopt(value->runtime, &array, error);
    VLP_REFUSE(error, "%s: item %" PRId64 " has no %s", value->name, item, part ? part : "array");
    return NULL;
}

static bool picture_fits(const char *path, const vlp_camera *camera) {
    vlp_array header;
    return path &&
           vlp_array_read(path, (vlp_read_options){.kind = VLP_IMAGE, .shape_only = true}, &header,
                          NULL) &&
           header.shape.extent[0] == camera->height && header.shape.extent[1] == camera->width;
}

bool vlp_value_has_part(vlp_value *value, int64_t item, const char *part) {
    if (value->scene && item == VLP_WHOLE_SCENE)
        return scene_lists(value, item, part);
    if ((item < 0 || item >= value->count) && !(value->views && item == VLP_WHOLE_SET))
        return false;
    const vlp_view *view =
        value->views && item >= 0 ? vlp_views_at(value->views, (size_t)item) : NULL;
    if (view && g_strcmp0(part, "rewritten") == 0)
        return view->checksum && vlp_file_checksum(view->path) != view->checksum;
    if (view && !part && view->path && !value->may_have_gone)
        return picture_fits(view->path, &view->camera);
    /* Only a part of unknown layout can be missing from a block. */
    if (value->scene && part && (strcmp(part, "trees") == 0 || vlp_part_shape(part, 1).channels))
        return scene_lists(value, item, part);
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, item, part, NULL);
    return buffer != NULL;
}

vlp_buffer *vlp_value_read(vlp_value *value, int64_t item, const char *part, vlp_array *view,
                           GError **error) {
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, item, part, error);
    return buffer && vlp_buffer_view(buffer, VLP_CPU, view, error) ? g_steal_pointer(&buffer)
                                                                   : NULL;
}

/* An absent part leaves the view as it is. */
static bool view_part(vlp_value *value, int64_t item, const char *part, vlp_array *view,
                      GError **error) {
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, item, part, NULL);
    return !buffer || vlp_buffer_view(buffer, VLP_CPU, view, error);
}

bool vlp_value_mesh(vlp_value *value, int64_t item, vlp_mesh *mesh, GError **error) {
    const bool needs_triangles = value->kind == VLP_MESH;
    *mesh = (vlp_mesh){.vantage = value->vantage};
    for (int index = 0; index < (needs_triangles ? VLP_MESH_PARTS : VLP_POINTS_PARTS); index++) {
        const vlp_mesh_part part = vlp_mesh_part_at(mesh, index);
        if (!view_part(value, item, part.name, part.array, error))
            return false;
    }
    if (!mesh->vertices.data)
        return VLP_REFUSE(error, "it lacks the part NULL, which holds the positions");
    if (needs_triangles && !mesh->triangles.data)
        return VLP_REFUSE(error, "it lacks the part 'triangles', which may be empty");
    return vlp_mesh_check(mesh, error);
}

void vlp_value_set_part(vlp_value *value, int64_t item, const char *part, vlp_buffer *buffer) {
    g_mutex_lock(&value->lock);
    g_hash_table_insert(value->buffers, part_key(item, part), vlp_buffer_ref(buffer));
    if (item == VLP_WHOLE_SCENE && value->scene)
        vlp_scene_add_whole_part(value->scene, part);
    else if (item >= 0 && part &&
             !g_ptr_array_find_with_equal_func(value->parts, part, g_str_equal, NULL))
        g_ptr_array_add(value->parts, g_strdup(part));
    g_mutex_unlock(&value->lock);
}

void vlp_value_share_part(vlp_value *value, int64_t item, vlp_value *from, int64_t from_item,
                          const char *part) {
    g_autoptr(vlp_buffer) buffer = vlp_value_held_part(from, from_item, part);
    if (buffer)
        vlp_value_set_part(value, item, part, buffer);
}

bool vlp_value_adopt_part(vlp_value *value, int64_t item, const char *part, vlp_array *array,
                          GError **error) {
    g_autoptr(vlp_buffer) buffer = vlp_buffer_adopt(value->runtime, array, error);
    if (buffer)
        vlp_value_set_part(value, item, part, buffer);
    return buffer != NULL;
}

/* Applies a table operation to each part's key, and says whether any was present. */
static bool for_each_key(vlp_value *value, int64_t item,
                         gboolean (*operation)(GHashTable *table, const void *key)) {
    bool present = false;
    g_mutex_lock(&value->lock);
    for (guint index = 0; index <= value->parts->len; index++) {
        g_autofree char *key = part_key(item, value->parts->pdata[index]);
        present |= operation(value->buffers, key);
    }
    g_mutex_unlock(&value->lock);
    return present;
}

bool vlp_value_has_item(vlp_value *value, int64_t item) {
    return for_each_key(value, item, g_hash_table_contains);
}

void vlp_value_drop_item(vlp_value *value, int64_t item) {
    for_each_key(value, item, g_hash_table_remove);
}

void vlp_value_keep(vlp_value *value, const char *key, vlp_buffer *buffer) {
    g_mutex_lock(&value->lock);
    g_hash_table_insert(value->kept, g_strdup(key), vlp_buffer_ref(buffer));
    g_mutex_unlock(&value->lock);
}

vlp_buffer *vlp_value_kept(vlp_value *value, const char *key) {
    return look_up(value, value->kept, key);
}

static gboolean key_has_prefix(void *key, G_GNUC_UNUSED void *buffer, void *prefix) {
    return g_str_has_prefix(key, prefix);
}

void vlp_value_forget(vlp_value *value, const char *operation) {
    g_autofree char *prefix = g_strconcat(operation, "/", NULL);
    for (; value; value = value->remembered) {
        g_mutex_lock(&value->lock);
        g_hash_table_foreach_remove(value->kept, key_has_prefix, prefix);
        g_mutex_unlock(&value->lock);
    }
}
