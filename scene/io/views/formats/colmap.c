/* Chooses a COLMAP model, and joins it to its images, whose folder COLMAP does not record. */
#include "scene/io/views/formats/colmap_model.h"
#include "scene/io/views/formats/colmap_notes.h"
#include "scene/io/views/formats/formats.h"

enum { LEVELS_UP = 3 }; /* as from colmap/sparse/0 */

static bool has_binary(const char *folder) {
    return vlp_folder_has(folder, "cameras.bin") || vlp_folder_has(folder, "images.bin");
}

bool vlp_colmap_is_in(const char *folder) {
    return has_binary(folder) ||
           (vlp_folder_has(folder, "cameras.txt") && vlp_folder_has(folder, "images.txt"));
}

GPtrArray *vlp_colmap_models_in(const char *folder) {
    GPtrArray *models = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        const char *name = names->pdata[index];
        g_autofree char *model = g_build_filename(folder, name, NULL);
        if (!name[strspn(name, "0123456789")] && vlp_colmap_is_in(model))
            g_ptr_array_add(models, g_steal_pointer(&model));
    }
    return models;
}

/* Where a project whose model is in this folder would keep them. */
static char *usual_images(const char *model) {
    g_autofree char *name = g_path_get_basename(model);
    g_autofree char *parent = vlp_folder_parent(model);
    g_autofree char *project = g_ascii_isdigit(name[0]) ? vlp_folder_parent(parent) : NULL;
    return g_build_filename(project ? project : parent, "images", NULL);
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(((const vlp_view *)a)->name, ((const vlp_view *)b)->name);
}

static bool take_model(vlp_view_reading *reading, const char *folder, bool binary,
                       vlp_views *listed, GError **error) {
    reading->views->format = binary ? "COLMAP binary" : "COLMAP text";
    /* COLMAP writes them in the order of a hash table. */
    g_array_sort(listed->list, compare_names);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t index = 0; index < listed->list->len; index++)
        g_ptr_array_add(names, vlp_views_at(listed, index)->name);
    g_auto(vlp_colmap_notes) notes = {0};
    if (!vlp_colmap_notes_read(folder, &notes, error))
        return false;
    reading->views->datum = binary ? notes.datum : (vlp_datum){0};
    reading->views->model =
        g_build_filename(folder, binary ? "points3D.bin" : "points3D.txt", NULL);
    g_autofree char *presumed = usual_images(folder);
    const bool is_noted = notes.photographs && vlp_folder_exists(notes.photographs);
    g_auto(vlp_found) found =
        vlp_view_reading_find(reading,
                              is_noted ? (vlp_search){notes.photographs, .usual = "images"}
                                       : (vlp_search){folder, "images", presumed, LEVELS_UP},
                              names);
    reading->masks_home = g_strdup(found.home);
    for (size_t index = 0; index < listed->list->len; index++) {
        g_autofree char *name = vlp_found_whole_name(&found, index);
        vlp_view view = *vlp_views_at(listed, index);
        view.mask_path = g_hash_table_lookup(notes.masks, view.name);
        view.mask_inverted = g_hash_table_contains(notes.inverted, view.name);
        view.name = name;
        view.path = found.paths->pdata[index];
        if (vlp_view_wanted(reading, &view) && !vlp_view_take(reading, &view, error))
            return false;
    }
    return true;
}

bool vlp_colmap_read(vlp_view_reading *reading, const char *folder, GError **error) {
    const bool binary =
        reading->lone ? vlp_path_has_extension(reading->lone, ".bin") : has_binary(folder);
    g_autoptr(vlp_views) listed = vlp_views_new();
    return vlp_colmap_model_read(folder, binary, listed, error) &&
           take_model(reading, folder, binary, listed, error);
}

bool vlp_colmap_read_largest(vlp_view_reading *reading, const char *folder, GError **error) {
    g_autoptr(GPtrArray) models = vlp_colmap_models_in(folder);
    g_autoptr(vlp_views) largest = NULL;
    g_autoptr(GString) sizes = g_string_new(NULL);
    const char *chosen = NULL;
    for (guint index = 0; index < models->len; index++) {
        const char *model = models->pdata[index];
        g_autoptr(vlp_views) listed = vlp_views_new();
        if (!vlp_colmap_model_read(model, has_binary(model), listed, error))
            return false;
        g_string_append_printf(sizes, "%s%u", index ? ", " : "", listed->list->len);
        if (largest && listed->list->len <= largest->list->len)
            continue;
        g_clear_pointer(&largest, vlp_views_free);
        largest = g_steal_pointer(&listed);
        chosen = model;
    }
    if (!largest)
        return true;
    g_free(reading->views->source);
    reading->views->source = g_strdup(chosen);
    vlp_view_reading_warn(reading,
                          "took this as the largest of %u models, which have %s images; name "
                          "another's folder to open that",
                          models->len, sizes->str);
    return take_model(reading, chosen, has_binary(chosen), largest, error);
}
