#include "app/host/values/sources.h"

#include "app/host/registry/library.h"
#include "app/host/values/value_file.h"
#include "scene/io/array/array_file.h"
#include "scene/io/calibration/calibration_file.h"
#include "scene/io/octree/boxm2/boxm2.h"
#include "scene/io/octree/scene_file.h"
#include "scene/io/text.h"

static void hash_text(GChecksum *hash, const char *text) {
    g_checksum_update(hash, (const guchar *)text, (gssize)strlen(text) + 1);
}

char *vlp_paths_stamp(const GPtrArray *paths) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    for (guint index = 0; index < paths->len; index++) {
        g_autofree char *stamp = vlp_library_stamp(paths->pdata[index]);
        hash_text(hash, stamp);
    }
    return g_strdup(g_checksum_get_string(hash));
}

/* Takes over the path, which may be NULL. */
static void adopt(GPtrArray *paths, char *path) {
    if (path)
        g_ptr_array_add(paths, path);
}

/* A set's cameras may come from many files, so they are compared themselves. */
static void hash_camera(GChecksum *hash, const vlp_camera *camera) {
    const double numbers[] = {camera->width,
                              camera->height,
                              camera->fx,
                              camera->fy,
                              camera->cx,
                              camera->cy,
                              camera->skew,
                              camera->lens,
                              camera->unknown,
                              camera->quarter_turns,
                              camera->position_source};
    g_checksum_update(hash, (const guchar *)numbers, sizeof numbers);
    g_checksum_update(hash, (const guchar *)camera->rotation, sizeof camera->rotation);
    g_checksum_update(hash, (const guchar *)camera->centre, sizeof camera->centre);
    g_checksum_update(hash, (const guchar *)camera->distortion, sizeof camera->distortion);
    g_checksum_update(hash, (const guchar *)camera->position, sizeof camera->position);
}

static char *layout_of(const vlp_views *views) {
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
    json_auto_t *datum = json_object();
    vlp_datum_add(datum, &views->datum);
    g_autofree char *frame = json_dumps(datum, JSON_SORT_KEYS);
    hash_text(hash, frame ? frame : "");
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        const double numbers[] = {view->depth_scale, view->mask_inverted};
        hash_text(hash, view->name);
        hash_camera(hash, &view->camera);
        hash_camera(hash, &view->depth_camera);
        g_checksum_update(hash, (const guchar *)numbers, sizeof numbers);
    }
    return g_strdup(g_checksum_get_string(hash));
}

/* A picture that the filter leaves out may belong to another visit, and changes nothing here. */
static void list_set(const vlp_views *views, vlp_view_filter filter, GPtrArray *files) {
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        adopt(files, g_strdup(view->path));
        adopt(files, g_strdup(view->depth_path));
        adopt(files, g_strdup(view->mask_path));
    }
    adopt(files, g_strdup(views->model));
    for (guint index = 0; index < views->files->len; index++) {
        const char *path = views->files->pdata[index];
        g_autofree char *name = g_path_get_basename(path);
        if (!vlp_array_path_known(path) || vlp_view_filter_passes(filter, name))
            adopt(files, g_strdup(path));
    }
}

/* `extension` may be NULL. */
static void list_folder(const char *folder, const char *extension, GPtrArray *paths) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++)
        if (!extension || vlp_path_has_extension(names->pdata[index], extension))
            adopt(paths, g_build_filename(folder, names->pdata[index], NULL));
}

static void list_files(const char *path, vlp_view_filter filter, const vlp_value *value,
                       GPtrArray *files) {
    if (!value->views && !g_file_test(path, G_FILE_TEST_IS_DIR))
        adopt(files, g_strdup(path));
    if (value->rigs)
        adopt(files, vlp_calibration_partner(path));
    if (value->kind & VLP_ARRAY_KINDS) {
        g_autofree char *folder = g_path_get_dirname(path);
        adopt(files, vlp_array_companion(path));
        adopt(files, vlp_calibration_default_path(folder));
    }
    if (value->scene)
        vlp_scene_list_companions(path, files);
    if (value->scene && vlp_boxm2_block_folder(value->scene))
        list_folder(vlp_boxm2_block_folder(value->scene), ".bin", files);
    if (value->scene || value->views)
        list_set(value->scene ? value->scene->views : value->views, filter, files);
}

static void watch_also(vlp_sources *sources, GHashTable *listed, const char *path) {
    if (g_hash_table_add(listed, g_strdup(path)))
        adopt(sources->watched, g_strdup(path));
}

/* A folder's own time tells of photographs that come and go. */
static void list_watched(const char *path, const vlp_views *views, vlp_sources *sources) {
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) cameras = g_ptr_array_new_with_free_func(g_free);
    watch_also(sources, listed, path);
    for (guint index = 0; index < sources->files->len; index++) {
        g_autofree char *folder = g_path_get_dirname(sources->files->pdata[index]);
        watch_also(sources, listed, sources->files->pdata[index]);
        if (views)
            watch_also(sources, listed, folder);
    }
    if (views && views->source) {
        watch_also(sources, listed, views->source);
        list_folder(views->source, NULL, cameras);
    }
    for (guint index = 0; index < cameras->len; index++)
        watch_also(sources, listed, cameras->pdata[index]);
}

static vlp_sources *sources_new(void) {
    vlp_sources *sources = g_atomic_rc_box_new0(vlp_sources);
    sources->files = g_ptr_array_new_with_free_func(g_free);
    sources->watched = g_ptr_array_new_with_free_func(g_free);
    return sources;
}

vlp_sources *vlp_sources_of_paths(const GPtrArray *paths) {
    vlp_sources *sources = sources_new();
    for (guint index = 0; index < paths->len; index++) {
        adopt(sources->files, g_strdup(paths->pdata[index]));
        list_folder(paths->pdata[index], NULL, sources->files);
    }
    g_ptr_array_unref(sources->watched);
    sources->watched = g_ptr_array_ref(sources->files);
    sources->stamp = vlp_paths_stamp(sources->files);
    sources->files_stamp = g_strdup(sources->stamp);
    sources->layout = g_strdup("");
    return sources;
}

vlp_sources *vlp_sources_of_value(const vlp_value *value) {
    const vlp_views *views = value->scene ? value->scene->views : value->views;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    if (views)
        list_set(views, (vlp_view_filter){0}, files);
    else if (value->is_file || value->rigs)
        adopt(files, g_strdup(value->name));
    vlp_sources *sources = vlp_sources_of_paths(files);
    if (views) {
        g_free(sources->layout);
        sources->layout = layout_of(views);
    }
    return sources;
}

/* What could not be opened is watched as it was before, since any of its files may mend it. */
static vlp_sources *list_sources(const char *path, vlp_view_filter filter, const vlp_value *value,
                                 const GPtrArray *watched_before) {
    vlp_sources *sources = sources_new();
    if (value) {
        list_files(path, filter, value, sources->files);
        list_watched(path, value->views, sources);
    }
    for (guint index = 0; !value && index < watched_before->len; index++)
        adopt(sources->watched, g_strdup(watched_before->pdata[index]));
    sources->stamp = vlp_paths_stamp(sources->watched);
    sources->files_stamp = value ? vlp_paths_stamp(sources->files) : g_strdup("");
    sources->layout = value && value->views ? layout_of(value->views) : g_strdup("");
    return sources;
}

/* Only its name tells a disparity in KITTI's format from a deep photograph. */
static uint32_t likely_kinds(const char *path) {
    vlp_array header;
    const bool is_disparity =
        g_regex_match_simple("(?i)(^|[^a-z])disp(?!l)[^/]*(/[^/]*)?\\.png$", path, 0, 0) &&
        vlp_array_read(path, (vlp_read_options){.shape_only = true}, &header, NULL) &&
        header.shape.type == VLP_U16 && header.shape.channels == 1;
    return is_disparity ? VLP_DISPARITY : VLP_ANY_KIND;
}

vlp_value *vlp_sources_open(vlp_runtime *runtime, const char *path, vlp_view_filter filter,
                            const vlp_sources *earlier, vlp_sources **sources, GError **error) {
    g_autoptr(GPtrArray) alone = g_ptr_array_new();
    g_ptr_array_add(alone, (char *)path);
    const GPtrArray *known = earlier ? earlier->watched : alone;
    g_autofree char *before = vlp_paths_stamp(known);
    vlp_value *value = vlp_value_open(runtime, path, likely_kinds(path), filter, error);
    *sources = list_sources(path, filter, value, known);
    g_autofree char *after = vlp_paths_stamp(known);
    if (strcmp(before, after) != 0)
        *(*sources)->stamp = *(*sources)->files_stamp = '\0';
    return value;
}

vlp_sources *vlp_sources_ref(vlp_sources *sources) {
    return g_atomic_rc_box_acquire(sources);
}

static void sources_clear(void *memory) {
    vlp_sources *sources = memory;
    g_ptr_array_unref(sources->files);
    g_ptr_array_unref(sources->watched);
    g_free(sources->stamp);
    g_free(sources->files_stamp);
    g_free(sources->layout);
}

void vlp_sources_unref(void *sources) {
    g_atomic_rc_box_release_full(sources, sources_clear);
}

bool vlp_sources_equal(const vlp_sources *a, const vlp_sources *b) {
    return *a->files_stamp && strcmp(a->files_stamp, b->files_stamp) == 0 &&
           strcmp(a->layout, b->layout) == 0;
}

bool vlp_sources_are_current(const vlp_sources *sources) {
    g_autofree char *stamp = vlp_paths_stamp(sources->files);
    return strcmp(stamp, sources->files_stamp) == 0;
}
