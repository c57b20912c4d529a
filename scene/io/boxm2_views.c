/* Images beside camera files of 21 numbers: K and R by rows, then t, with pixel ∝ K (R X + t). */
#include "scene/io/array_file.h"
#include "scene/io/boxm2.h"
#include "scene/io/text.h"

enum { CAMERA_NUMBERS = 21 };

static bool is_rotation(const double rows[9]) {
    for (size_t a = 0; a < 9; a += 3)
        for (size_t b = 0; b < 9; b += 3) {
            const double dot =
                rows[a] * rows[b] + rows[a + 1] * rows[b + 1] + rows[a + 2] * rows[b + 2];
            if (!(fabs(dot - (a == b)) < 1e-2))
                return false;
        }
    return true;
}

static bool read_camera(const char *path, vlp_camera *camera, GError **error) {
    g_autoptr(GArray) numbers = vlp_numbers_read(path, error);
    if (!numbers)
        return false;
    if (numbers->len != CAMERA_NUMBERS)
        return VLP_REFUSE(error, "has %u numbers, but a camera file has 21: K, R and t",
                          numbers->len);
    const double *k = &g_array_index(numbers, double, 0), *r = k + 9, *t = k + 18;
    if (k[0] == 0 || k[4] == 0 || k[8] == 0 ||
        fabs(k[3]) + fabs(k[6]) + fabs(k[7]) > 1e-6 * fabs(k[8]))
        return VLP_REFUSE(error, "the first nine numbers are not an upper triangular K, by rows");
    if (!is_rotation(r))
        return VLP_REFUSE(error, "numbers 10 to 18 are not a rotation matrix");
    *camera = (vlp_camera){.size = sizeof(vlp_camera),
                           .fx = k[0] / k[8],
                           .skew = k[1] / k[8],
                           .cx = k[2] / k[8],
                           .fy = k[4] / k[8],
                           .cy = k[5] / k[8]};
    memcpy(camera->rotation, r, sizeof camera->rotation);
    for (int axis = 0; axis < 3; axis++)
        camera->centre[axis] = -(r[axis] * t[0] + r[3 + axis] * t[1] + r[6 + axis] * t[2]);
    return true;
}

static bool add_view(vlp_views *views, const char *folder, const char *image_name,
                     const char *camera_name, GError **error) {
    g_autofree char *image_path = g_build_filename(folder, image_name, NULL);
    g_autofree char *camera_path = g_build_filename(folder, camera_name, NULL);
    vlp_camera camera;
    if (!read_camera(camera_path, &camera, error))
        return vlp_blame(error, camera_path);
    vlp_array image;
    const vlp_read_options options = {.kind = VLP_IMAGE, .shape_only = true};
    if (!vlp_array_read(image_path, options, &image, error))
        return false;
    camera.height = (int32_t)image.shape.extent[0];
    camera.width = (int32_t)image.shape.extent[1];
    vlp_views_add(views, image_name, image_path, &camera);
    return true;
}

static GHashTable *cameras_by_stem(const GPtrArray *names) {
    GHashTable *cameras = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; index < names->len; index++)
        if (vlp_path_has_extension(names->pdata[index], ".txt"))
            g_hash_table_insert(cameras, vlp_path_stem(names->pdata[index]), names->pdata[index]);
    return cameras;
}

/* Takes the whole folder, or only the view whose files are named `lone_stem`. */
static bool add_views(vlp_views *views, const char *folder, const char *lone_stem,
                      vlp_view_filter filter, GError **error) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    if (!names)
        return false;
    g_autoptr(GHashTable) cameras = cameras_by_stem(names);
    g_autoptr(GHashTable) images = g_hash_table_new(NULL, NULL);
    size_t unposed = 0;
    for (guint index = 0; index < names->len; index++) {
        char *name = names->pdata[index];
        g_autofree char *stem = vlp_path_stem(name);
        if (!vlp_array_path_known(name) || !vlp_view_filter_passes(filter, name) ||
            (lone_stem && strcmp(stem, lone_stem) != 0))
            continue;
        char *camera = g_hash_table_lookup(cameras, stem);
        const char *twin = g_hash_table_lookup(images, camera);
        if (twin)
            return VLP_REFUSE(error, "%s: %s and %s share a camera file; choose with --only",
                              folder, twin, name);
        if (!camera)
            unposed++;
        else if (add_view(views, folder, name, camera, error))
            g_hash_table_insert(images, camera, name);
        else
            return false;
    }
    if (unposed)
        g_ptr_array_add(views->warnings,
                        g_strdup_printf("%s: left out %zu image%s with no camera file", folder,
                                        unposed, unposed == 1 ? "" : "s"));
    return true;
}

vlp_views *vlp_boxm2_views_read(const char *path, vlp_view_filter filter, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        VLP_REFUSE(error, "%s: there is no such folder or file", path);
        return NULL;
    }
    const bool whole = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autofree char *folder = whole ? g_strdup(path) : g_path_get_dirname(path);
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *lone_stem = whole ? NULL : vlp_path_stem(name);
    g_autoptr(vlp_views) views = vlp_views_new();
    if (!add_views(views, folder, lone_stem, filter, error))
        return NULL;
    if (views->list->len == 0) {
        VLP_REFUSE(error,
                   "%s: found no views%s; a view is an image beside a .txt camera file of the same "
                   "name",
                   path, filter.only || filter.except ? " that pass --only and --except" : "");
        return NULL;
    }
    return g_steal_pointer(&views);
}

bool vlp_boxm2_camera_write(vlp_staging *staging, const char *path, const vlp_camera *camera,
                            GError **error) {
    double numbers[CAMERA_NUMBERS] = {
        camera->fx, camera->skew, camera->cx, 0, camera->fy, camera->cy, 0, 0, 1};
    for (int index = 0; index < 9; index++) {
        numbers[9 + index] = camera->rotation[index];
        numbers[18 + index / 3] -= camera->rotation[index] * camera->centre[index % 3];
    }
    g_autoptr(GString) text = g_string_new(NULL);
    for (int count = 1; count <= CAMERA_NUMBERS; count++) {
        g_autofree char *number = vlp_number_format(numbers[count - 1]);
        g_string_append_printf(text, "%s%s", number, count % 3 ? " " : count % 9 ? "\n" : "\n\n");
    }
    return vlp_staging_write_bytes(staging, path, text->str, text->len, error);
}
