#include "app/host/graph/path_conflicts.h"

#include "app/host/graph/session_format.h"
#include "app/host/values/value_file.h"
#include "scene/io/array/array_file.h"
#include "scene/io/calibration/calibration_file.h"
#include "scene/io/destination.h"
#include "scene/io/drafts.h"
#include "scene/io/octree/scene_file.h"
#include "scene/io/text.h"
#include "scene/io/views/writing/set_file.h"

static GHashTable *text_set_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static void list_file(const char *path, GPtrArray *paths) {
    if (path)
        g_ptr_array_add(paths, g_strdup(path));
}

/* Protects the masks of views that a filter left out, by listing the whole folder of masks. A
 * folder that also holds the photographs is not one of masks alone, and is not listed. */
static void list_mask_folder(const vlp_view *view, GHashTable *listed, GPtrArray *paths) {
    if (!view->mask_path || !view->path)
        return;
    g_autofree char *folder = g_path_get_dirname(view->mask_path);
    g_autofree char *photographs = g_path_get_dirname(view->path);
    if (strcmp(folder, photographs) == 0 || !g_hash_table_add(listed, g_strdup(folder)))
        return;
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++)
        if (vlp_array_path_known(names->pdata[index]))
            g_ptr_array_add(paths, g_build_filename(folder, names->pdata[index], NULL));
}

static void list_referenced_files(const vlp_value *value, GPtrArray *paths) {
    /* A calibration's name joins the paths of all its files. */
    g_auto(GStrv) halves = value->rigs ? g_strsplit(value->name, " + ", -1) : NULL;
    for (char **half = halves; half && *half; half++)
        list_file(*half, paths);
    const vlp_views *views = value->scene ? value->scene->views : value->views;
    if (!views)
        return;
    list_file(views->source, paths);
    for (guint index = 0; index < views->files->len; index++)
        list_file(views->files->pdata[index], paths);
    g_autoptr(GHashTable) mask_folders = text_set_new();
    for (size_t item = 0; item < views->list->len; item++) {
        const vlp_view *view = vlp_views_at(views, item);
        list_file(view->path, paths);
        list_file(view->depth_path, paths);
        list_file(view->mask_path, paths);
        if (views->files->len)
            list_mask_folder(view, mask_folders, paths);
    }
}

GPtrArray *vlp_graph_files(const vlp_graph *graph) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        if (node->operation)
            vlp_settings_list_files(node->operation, &node->recipe.settings, paths);
        if (!node->path)
            continue;
        g_ptr_array_add(paths, g_strdup(node->path));
        char *partner = node->is_typed ? NULL : vlp_calibration_partner(node->path);
        if (partner)
            g_ptr_array_add(paths, partner);
        if (node->values[0])
            list_referenced_files(node->values[0], paths);
    }
    return paths;
}

vlp_conflicts vlp_conflicts_new(void) {
    return (vlp_conflicts){text_set_new(), text_set_new(), text_set_new()};
}

vlp_conflicts vlp_conflicts_of_graph(const vlp_graph *graph) {
    g_autoptr(GPtrArray) inputs = vlp_graph_files(graph);
    vlp_conflicts conflicts = vlp_conflicts_new();
    vlp_conflicts_add_inputs(&conflicts, inputs);
    return conflicts;
}

void vlp_conflicts_clear(vlp_conflicts *conflicts) {
    g_hash_table_unref(conflicts->inputs);
    g_hash_table_unref(conflicts->outputs);
    g_hash_table_unref(conflicts->folders);
}

void vlp_conflicts_add_input(vlp_conflicts *conflicts, const char *path) {
    if (!path)
        return;
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(files, g_strdup(path));
    vlp_scene_list_companions(path, files);
    char *data_file = vlp_array_companion(path);
    if (data_file)
        g_ptr_array_add(files, data_file);
    for (guint index = 0; index < files->len; index++)
        g_hash_table_add(conflicts->inputs, vlp_file_identity(files->pdata[index]));
}

/* Readers find cameras, calibrations and blocks beside their inputs. No output has their
 * extensions, so only a link or a session's free name can lead to one. */
static bool is_found_by_readers(const vlp_destination *place) {
    static const char *const extensions[] = {".txt", ".P", ".log", ".bin", ".yaml", ".yml"};
    for (size_t index = 0; place->exists && index < G_N_ELEMENTS(extensions); index++)
        if (vlp_path_has_extension(place->path, extensions[index]))
            return !vlp_session_is_likely(place->path);
    return false;
}

/* A set may replace cameras, since vlp_set_path_check has seen whose they are. */
typedef enum output_role { OPTIONAL_FILE, REQUIRED_FILE, FILE_OF_SET } output_role;

static bool add_file(vlp_conflicts *conflicts, const vlp_destination *place, output_role role,
                     GError **error) {
    char *identity = vlp_file_identity(place->path);
    if (!g_hash_table_add(conflicts->outputs, identity))
        return VLP_MISUSE(error, "two outputs have this name");
    if (g_hash_table_contains(conflicts->inputs, identity))
        return VLP_MISUSE(error, "this output would replace an input");
    return role == FILE_OF_SET || !is_found_by_readers(place) ||
           VLP_MISUSE(error, "this output would replace %s, which may hold cameras or blocks",
                      place->path);
}

static bool add_folders(vlp_conflicts *conflicts, const vlp_destination *place, GError **error) {
    bool clashes = g_hash_table_contains(conflicts->folders, place->path);
    for (const char *end = place->path + strlen(place->folder); (end = strchr(end + 1, '/'));) {
        char *missing = g_strndup(place->path, (size_t)(end - place->path));
        clashes |= g_hash_table_contains(conflicts->outputs, missing);
        g_hash_table_add(conflicts->folders, missing);
    }
    if (clashes)
        return VLP_MISUSE(error, "one output has the name of another's folder");
    return !g_hash_table_add(conflicts->folders, g_strdup(place->folder)) ||
           vlp_draft_try(place->folder) || vlp_cannot_write(error);
}

static bool add_path(vlp_conflicts *conflicts, const char *path, output_role role, GError **error) {
    g_auto(vlp_destination) place = vlp_destination_of(path);
    return (add_file(conflicts, &place, role, error) &&
            ((place.exists && role == OPTIONAL_FILE) ||
             (vlp_destination_check(&place, error) && add_folders(conflicts, &place, error)))) ||
           vlp_blame(error, path);
}

/* Whether its companions will be written is not known yet, so they are never required. */
static bool add_output(vlp_conflicts *conflicts, const char *path, output_role role,
                       GError **error) {
    g_auto(GStrv) companions = vlp_value_path_companions(path);
    bool added = add_path(conflicts, path, role, error);
    for (char **companion = companions; added && *companion; companion++)
        added = add_path(conflicts, *companion, OPTIONAL_FILE, error);
    return added;
}

bool vlp_conflicts_add_output(vlp_conflicts *conflicts, const char *path, GError **error) {
    return add_output(conflicts, path, OPTIONAL_FILE, error);
}

bool vlp_conflicts_require_output(vlp_conflicts *conflicts, const char *path, GError **error) {
    return add_output(conflicts, path, REQUIRED_FILE, error);
}

bool vlp_conflicts_require_set(vlp_conflicts *conflicts, const char *path, GError **error) {
    g_autofree char *identity = vlp_file_identity(path);
    if (g_hash_table_contains(conflicts->inputs, identity))
        return VLP_MISUSE(error, "%s: this output would replace an input", path);
    g_auto(GStrv) files = vlp_set_path_files(path);
    bool added = vlp_set_path_check(path, error);
    for (char **file = files; added && *file; file++)
        added = add_path(conflicts, *file, FILE_OF_SET, error);
    return added;
}

void vlp_conflicts_add_inputs(vlp_conflicts *conflicts, const GPtrArray *paths) {
    for (guint index = 0; index < paths->len; index++)
        vlp_conflicts_add_input(conflicts, paths->pdata[index]);
}

void vlp_conflicts_add_value(vlp_conflicts *conflicts, const char *path, const vlp_value *value) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    list_file(path, paths);
    list_referenced_files(value, paths);
    vlp_conflicts_add_inputs(conflicts, paths);
}
