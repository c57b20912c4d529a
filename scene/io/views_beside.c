/* Images that each have a camera file beside them: BOXM2's 21 numbers, or a 3×4 matrix. */
#include "scene/io/array_file.h"
#include "scene/io/lines.h"
#include "scene/io/views_private.h"

enum { BOXM2_NUMBERS = 21, MATRIX_NUMBERS = 12 };

/* The name of its camera file among `names`, or NULL. */
static const char *camera_of(GHashTable *names, const char *image) {
    static const char *const endings[] = {"_P.txt", ".P", ".txt", ".TXT"};
    g_autofree char *stem = vlp_path_stem(image);
    for (size_t index = 0; index < 2 * G_N_ELEMENTS(endings); index++) {
        g_autofree char *name = g_strconcat(index % 2 ? stem : image, endings[index / 2], NULL);
        const char *found = g_hash_table_lookup(names, name);
        if (found)
            return found;
    }
    return NULL;
}

static GHashTable *set_of(const GPtrArray *names) {
    GHashTable *set = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint index = 0; index < names->len; index++)
        g_hash_table_add(set, names->pdata[index]);
    return set;
}

bool vlp_cameras_beside_are_in(const char *folder) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    if (!names)
        return false;
    g_autoptr(GHashTable) set = set_of(names);
    for (guint index = 0; index < names->len; index++)
        if (vlp_array_path_known(names->pdata[index]) && camera_of(set, names->pdata[index]))
            return true;
    return false;
}

static bool read_camera(const char *path, vlp_camera *camera, const char **format, GError **error) {
    g_autoptr(GArray) list = vlp_numbers_read(path, error);
    if (!list)
        return false;
    const double *numbers = (const double *)(void *)list->data;
    *format = list->len == BOXM2_NUMBERS ? "BOXM2 cameras" : "3x4 matrices";
    if (list->len == BOXM2_NUMBERS)
        return vlp_camera_from_krt(camera, numbers, error);
    if (list->len != MATRIX_NUMBERS)
        return VLP_REFUSE(error,
                          "has %u numbers, but a camera file has 21 (K, R and t) or 12 (a 3×4 "
                          "projection matrix)",
                          list->len);
    if (!vlp_camera_from_projection(camera, numbers, error))
        return false;
    if (camera->fx < 2 && camera->cx < 1)
        return VLP_REFUSE(error, "the matrix does not project to pixels; if it is a pose [R | t], "
                                 "multiply it by K");
    vlp_camera_shift_half_pixel(camera);
    return true;
}

static bool add_view(vlp_view_reading *reading, const char *folder, char *image,
                     const char *camera_name, GError **error) {
    g_autofree char *image_path = g_build_filename(folder, image, NULL);
    g_autofree char *camera_path = g_build_filename(folder, camera_name, NULL);
    vlp_view view = {.name = image, .path = image_path};
    if (!read_camera(camera_path, &view.camera, &reading->views->format, error))
        return vlp_blame(error, camera_path);
    return vlp_view_take(reading, &view, error);
}

bool vlp_cameras_beside_read(vlp_view_reading *reading, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    if (!names)
        return false;
    g_autoptr(GHashTable) set = set_of(names);
    g_autoptr(GHashTable) images_by_camera = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < names->len; index++) {
        char *image = names->pdata[index];
        if (!vlp_array_path_known(image))
            continue;
        const char *camera = camera_of(set, image);
        if (reading->lone && strcmp(reading->lone, image) != 0 &&
            g_strcmp0(reading->lone, camera) != 0)
            continue;
        const char *twin = g_hash_table_lookup(images_by_camera, camera);
        if (!vlp_view_filter_passes(reading->filter, image))
            reading->filtered++;
        else if (twin)
            return VLP_REFUSE(error, "%s: %s and %s share a camera file; choose with --only",
                              folder, twin, image);
        else if (!camera)
            vlp_tally_add(&reading->unposed, image);
        else if (add_view(reading, folder, image, camera, error))
            g_hash_table_insert(images_by_camera, (char *)camera, image);
        else
            return false;
    }
    return true;
}
