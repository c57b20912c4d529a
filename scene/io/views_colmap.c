/* Joins a COLMAP model to its images, whose folder it does not record. */
#include "scene/io/views_colmap_model.h"
#include "scene/io/views_private.h"

enum { LEVELS_UP = 3 }; /* as from colmap/sparse/0 */

static bool has_file(const char *folder, const char *name) {
    g_autofree char *path = vlp_listed_path(folder, name);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

bool vlp_colmap_is_in(const char *folder) {
    return has_file(folder, "cameras.bin") || has_file(folder, "images.bin") ||
           (has_file(folder, "cameras.txt") && has_file(folder, "images.txt"));
}

static bool has_any_image(const char *folder, const vlp_views *listed) {
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return false;
    for (size_t index = 0; index < listed->list->len; index++)
        if (has_file(folder, vlp_views_at(listed, index)->name))
            return true;
    return false;
}

/* Where a project whose model is in this folder would keep them. */
static char *usual_images(const char *model) {
    g_autofree char *name = g_path_get_basename(model);
    g_autofree char *parent = vlp_folder_parent(model);
    g_autofree char *project = g_ascii_isdigit(name[0]) ? vlp_folder_parent(parent) : NULL;
    return g_build_filename(project ? project : parent, "images", NULL);
}

/* The nearest folder that has any of them. The NeRF data sets come with reduced copies. */
static char *find_images(const char *model, const vlp_views *listed) {
    static const char *const names[] = {"images", "", "images_2", "images_4", "images_8"};
    g_autofree char *above = g_strdup(model);
    for (int level = 0; level <= LEVELS_UP; level++) {
        for (size_t index = 0; index < G_N_ELEMENTS(names); index++) {
            g_autofree char *folder = g_build_filename(above, names[index], NULL);
            if (has_any_image(folder, listed))
                return g_steal_pointer(&folder);
        }
        g_autofree char *below = above;
        above = vlp_folder_parent(below);
    }
    return usual_images(model);
}

static int compare_names(const void *a, const void *b) {
    return strverscmp(((const vlp_view *)a)->name, ((const vlp_view *)b)->name);
}

bool vlp_colmap_read(vlp_view_reading *reading, const char *folder, GError **error) {
    const bool binary = reading->lone
                            ? vlp_path_has_extension(reading->lone, ".bin")
                            : has_file(folder, "cameras.bin") || has_file(folder, "images.bin");
    reading->views->format = binary ? "COLMAP binary" : "COLMAP text";
    g_autoptr(vlp_views) listed = vlp_views_new();
    if (!vlp_colmap_model_read(folder, binary, listed, error))
        return false;
    /* COLMAP writes them in the order of a hash table. */
    g_array_sort(listed->list, compare_names);
    g_autofree char *images = find_images(folder, listed);
    for (size_t index = 0; index < listed->list->len; index++) {
        const vlp_view *image = vlp_views_at(listed, index);
        g_autofree char *name = vlp_listed_name(image->name);
        g_autofree char *path = vlp_listed_path(images, image->name);
        const vlp_view view = {.name = name, .path = path, .camera = image->camera};
        if (vlp_view_wanted(reading, name, path) && !vlp_view_take(reading, &view, error))
            return false;
    }
    return true;
}
