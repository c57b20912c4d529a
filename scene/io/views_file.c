/* Decides which cameras a path means. */
#include "scene/io/views_private.h"

typedef bool (*reader)(vlp_view_reading *reading, const char *path, GError **error);

static const char FORMATS[] =
    "a set is a COLMAP model, a transforms.json, a Middlebury *_par.txt, images beside camera "
    "files of the same name, or RGB-D frames with *.pose.txt";

static bool is_folder(const char *path) {
    return g_file_test(path, G_FILE_TEST_IS_DIR);
}

bool vlp_views_are_likely(const char *path) {
    static const char *const extensions[] = {".txt", ".json", ".bin", ".P"};
    for (size_t index = 0; index < G_N_ELEMENTS(extensions); index++)
        if (vlp_path_has_extension(path, extensions[index]))
            return true;
    return is_folder(path);
}

static bool read_as(reader read, vlp_view_reading *reading, const char *source, GError **error) {
    reading->views->source = g_strdup(source);
    return read(reading, source, error) && vlp_view_reading_finish(reading, error);
}

typedef struct candidates {
    GPtrArray *paths;
    reader read; /* for the last */
} candidates;

static void propose(candidates *found, reader read, const char *path) {
    g_ptr_array_add(found->paths, g_strdup(path));
    found->read = read;
}

static bool propose_model(candidates *found, const char *folder, const char *below) {
    g_autofree char *model = g_build_filename(folder, below, NULL);
    const bool there = vlp_colmap_is_in(model);
    if (there)
        propose(found, vlp_colmap_read, model);
    return there;
}

static bool propose_conventional(candidates *found, const char *folder) {
    if (propose_model(found, folder, "sparse/0") || propose_model(found, folder, "sparse"))
        return true;
    g_autofree char *transforms = g_build_filename(folder, "transforms.json", NULL);
    if (!g_file_test(transforms, G_FILE_TEST_IS_REGULAR))
        return propose_model(found, folder, NULL) || propose_model(found, folder, "0");
    propose(found, vlp_transforms_read, transforms);
    return true;
}

static bool propose_all(candidates *found, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    if (!names)
        return false;
    for (guint index = 0; index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        if (is_folder(path))
            (void)(propose_model(found, path, NULL) || propose_model(found, path, "0"));
        else if (vlp_path_has_extension(path, ".json") && vlp_transforms_is_in(path))
            propose(found, vlp_transforms_read, path);
        else if (vlp_path_has_extension(path, ".txt") && vlp_middlebury_is_in(path))
            propose(found, vlp_middlebury_read, path);
    }
    propose_model(found, folder, "colmap/sparse/0");
    if (vlp_rgbd_is_in(folder))
        propose(found, vlp_rgbd_read, folder);
    else if (found->paths->len == 0 && vlp_cameras_beside_are_in(folder))
        propose(found, vlp_cameras_beside_read, folder);
    return true;
}

bool vlp_views_are_in(const char *folder) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    candidates found = {.paths = paths};
    return (propose_conventional(&found, folder) || propose_all(&found, folder, NULL)) &&
           found.read;
}

static bool read_folder(vlp_view_reading *reading, const char *folder, GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    candidates found = {.paths = paths};
    if (!propose_conventional(&found, folder) && !propose_all(&found, folder, error))
        return false;
    if (!found.read)
        return VLP_REFUSE(error, "%s: found no views; %s", folder, FORMATS);
    if (paths->len == 1)
        return read_as(found.read, reading, paths->pdata[0], error);
    g_autofree char *list = g_strjoinv(", ", (char **)paths->pdata);
    return VLP_REFUSE(error, "%s: it has %u sets of cameras; name one of %s", folder, paths->len,
                      list);
}

static bool read_file(vlp_view_reading *reading, const char *path, const char *name,
                      GError **error) {
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_regex_match_simple("^(cameras|images|points3D)\\.(bin|txt)$", name, G_REGEX_RAW, 0) &&
        !vlp_middlebury_is_in(path)) {
        reading->lone = name;
        return read_as(vlp_colmap_read, reading, folder, error);
    }
    if (vlp_path_has_extension(path, ".json") || vlp_transforms_is_in(path))
        return read_as(vlp_transforms_read, reading, path, error);
    if (vlp_middlebury_is_in(path))
        return read_as(vlp_middlebury_read, reading, path, error);
    reading->lone = name;
    const bool of_frames = g_regex_match_simple(
        "^camera-intrinsics\\.txt$|\\.(pose|color|depth)\\.\\w+$", name, G_REGEX_RAW, 0);
    if (of_frames && vlp_rgbd_is_in(folder))
        return read_as(vlp_rgbd_read, reading, folder, error);
    reading->views->source = g_strdup(path);
    if (!vlp_cameras_beside_read(reading, folder, error))
        return false;
    if (reading->views->list->len == 0 && !reading->filtered)
        return VLP_REFUSE(error, "%s: found no views; %s", path, FORMATS);
    return vlp_view_reading_finish(reading, error);
}

vlp_views *vlp_views_read(const char *path, vlp_view_filter filter, GError **error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        VLP_REFUSE(error, "%s: there is no such folder or file", path);
        return NULL;
    }
    g_autofree char *name = g_path_get_basename(path);
    g_auto(vlp_view_reading) reading = {.views = vlp_views_new(), .filter = filter};
    const bool read = is_folder(path) ? read_folder(&reading, path, error)
                                      : read_file(&reading, path, name, error);
    return read ? g_steal_pointer(&reading.views) : NULL;
}
