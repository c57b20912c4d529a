#include "scene/io/views/writing/set_file.h"

#include "scene/io/views/formats/colmap_notes.h"
#include "scene/io/views/formats/formats.h"
#include "scene/io/views/writing/writers.h"

#include <math.h>

enum { MAX_MIB = 64 };
static const double NOTICED_SHIFT = 0.05; /* in pixels */

bool vlp_set_path_holds_ties(const char *path) {
    return !vlp_path_has_extension(path, ".json");
}

static bool holds_foreign_transforms(const char *path) {
    if (!vlp_transforms_is_in(path))
        return false;
    json_auto_t *root = vlp_json_read(path, MAX_MIB, 0, NULL);
    return !json_object_get(root, VLP_TRANSFORMS_KEY);
}

/* Newer versions of COLMAP add frames.bin, which would not fit the new images. */
static bool holds_foreign_model(const char *folder) {
    if (vlp_folder_has(folder, "images.txt") || vlp_folder_has(folder, "frames.bin"))
        return true;
    if (!vlp_colmap_is_in(folder) && !vlp_folder_has(folder, "points3D.bin") &&
        !vlp_folder_has(folder, VLP_NOTES_FILE))
        return false;
    g_auto(vlp_colmap_notes) notes = {0};
    return !vlp_colmap_notes_read(folder, &notes, NULL) ||
           !(notes.is_current || (notes.photographs && !vlp_folder_has(folder, "images.bin")));
}

bool vlp_set_path_check(const char *path, GError **error) {
    const bool is_model = vlp_set_path_holds_ties(path);
    if (is_model && (!*path || (g_file_test(path, G_FILE_TEST_EXISTS) && !vlp_folder_exists(path))))
        return VLP_MISUSE(error,
                          "%s: views are saved as a .json file or as a folder, and this is "
                          "neither",
                          path);
    return !(is_model ? holds_foreign_model(path) : holds_foreign_transforms(path)) ||
           VLP_MISUSE(error,
                      "%s: it holds cameras that another program wrote; remove them, or "
                      "choose another name",
                      path);
}

GStrv vlp_set_path_files(const char *path) {
    static const char *const names[] = {"cameras.bin", "images.bin", "points3D.bin",
                                        VLP_NOTES_FILE};
    GStrv files = g_new0(char *, G_N_ELEMENTS(names) + 1);
    if (!vlp_set_path_holds_ties(path))
        files[0] = g_strdup(path);
    else
        for (size_t index = 0; index < G_N_ELEMENTS(names); index++)
            files[index] = g_build_filename(path, names[index], NULL);
    return files;
}

GPtrArray *vlp_set_losses(const char *path, const vlp_views *views) {
    size_t depths = 0;
    double shift = 0;
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        const vlp_camera *camera = &view->camera;
        depths += view->depth_path &&
                  (vlp_set_path_holds_ties(path) || !vlp_transforms_holds_depth(view));
        shift = fmax(shift, fabs(camera->skew) / camera->fy * camera->height / 2);
    }
    GPtrArray *losses = g_ptr_array_new_with_free_func(g_free);
    if (depths)
        g_ptr_array_add(losses, g_strdup_printf("%s: left out %zu depth image%s that this format "
                                                "cannot describe",
                                                path, depths, depths == 1 ? "" : "s"));
    if (shift > NOTICED_SHIFT)
        g_ptr_array_add(losses, g_strdup_printf("%s: this format has no skew, so points move by "
                                                "up to %.2g pixels",
                                                path, shift));
    return losses;
}

bool vlp_set_write(vlp_staging *staging, const char *path, const vlp_views *views,
                   const vlp_marks *ties, GError **error) {
    if (vlp_views_are_bare(views))
        return VLP_REFUSE(error,
                          "%s: the photographs of %s have no cameras to write; find them "
                          "with 'voxloupe pose'",
                          path, views->source);
    return vlp_set_path_check(path, error) &&
           (vlp_set_path_holds_ties(path) ? vlp_colmap_write(staging, path, views, ties, error)
                                          : vlp_transforms_write(staging, path, views, error));
}
