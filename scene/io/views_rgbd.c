/* RGB-D frames as in 7-Scenes: X.color.png, X.depth.png, and X.pose.txt from camera to world. */
#include "scene/io/lines.h"
#include "scene/io/views_private.h"

static const char POSE[] = ".pose.txt", INTRINSICS[] = "camera-intrinsics.txt";

bool vlp_rgbd_is_in(const char *folder) {
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++)
        if (g_str_has_suffix(names->pdata[index], POSE))
            return true;
    return false;
}

/* The path of a frame's image, or where it would most likely be. */
static char *find_image(const char *folder, const char *frame, const char *role) {
    static const char *const extensions[] = {"png", "jpg", "jpeg", "PNG",  "JPG", "JPEG",
                                             "ppm", "pgm", "tif",  "tiff", "pfm", "npy"};
    g_autofree char *stem = g_build_filename(folder, frame, NULL);
    for (size_t index = 0; index < G_N_ELEMENTS(extensions); index++) {
        g_autofree char *path = g_strjoin(".", stem, role, extensions[index], NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&path);
    }
    return g_strjoin(".", stem, role, extensions[0], NULL);
}

static bool read_k(const char *path, vlp_camera *camera, GError **error) {
    g_autoptr(GArray) numbers = vlp_numbers_read(path, error);
    if (!numbers)
        return false;
    if (numbers->len != 9)
        return VLP_REFUSE(error, "has %u numbers, but K has 9", numbers->len);
    return vlp_camera_from_k(camera, &g_array_index(numbers, double, 0), error);
}

/* 3DMatch's copies keep the file above their sequences, and 7-Scenes itself has none. */
static bool read_intrinsics(vlp_views *views, const char *folder, const char *image,
                            vlp_camera *camera, GError **error) {
    g_autofree char *parent = vlp_folder_parent(folder);
    const char *const places[] = {folder, parent};
    for (size_t index = 0; index < G_N_ELEMENTS(places); index++) {
        g_autofree char *path = g_build_filename(places[index], INTRINSICS, NULL);
        if (g_file_test(path, G_FILE_TEST_EXISTS))
            return read_k(path, camera, error) || vlp_blame(error, path);
    }
    if (!vlp_camera_size_read(camera, image, error))
        return false;
    if (camera->width != 640 || camera->height != 480)
        return VLP_REFUSE(error, "%s: it needs a %s, with the 9 numbers of K by rows", folder,
                          INTRINSICS);
    g_ptr_array_add(views->warnings,
                    g_strdup_printf("%s: with no %s, the camera is taken to be that of 7-Scenes, "
                                    "with a focal length of 585",
                                    folder, INTRINSICS));
    return vlp_camera_from_k(camera, (double[]){585, 0, 320, 0, 585, 240, 0, 0, 1}, error);
}

/* BundleFusion and ScanNet fill the pose with -inf where tracking was lost. */
static bool is_lost(const char *pose_path) {
    g_autofree char *text = vlp_text_read(pose_path, NULL);
    return text && g_regex_match_simple("\\b(inf|nan)\\b", text, G_REGEX_CASELESS, 0);
}

static bool read_pose(const char *path, vlp_camera *camera, GError **error) {
    g_autoptr(GArray) list = vlp_numbers_read(path, error);
    if (!list)
        return false;
    if (list->len != 16 && list->len != 12)
        return VLP_REFUSE(error, "has %u numbers, but a pose is a 4×4 matrix", list->len);
    double matrix[16] = {0};
    memcpy(matrix, list->data, list->len * sizeof *matrix);
    return vlp_pose_from_placement(camera, matrix, error);
}

/* `shared` holds the intrinsics once the first frame has needed them. */
static bool add_frame(vlp_view_reading *reading, const char *folder, const char *frame,
                      vlp_camera *shared, GError **error) {
    g_autofree char *image = find_image(folder, frame, "color");
    g_autofree char *name = g_path_get_basename(image);
    if (!vlp_view_wanted(reading, name, image))
        return true;
    if (shared->fx == 0 && !read_intrinsics(reading->views, folder, image, shared, error))
        return false;
    g_autofree char *pose_name = g_strconcat(frame, POSE, NULL);
    g_autofree char *pose = g_build_filename(folder, pose_name, NULL);
    if (!g_file_test(pose, G_FILE_TEST_EXISTS) || is_lost(pose)) {
        vlp_tally_add(&reading->unposed, name);
        return true;
    }
    g_autofree char *depth = find_image(folder, frame, "depth");
    vlp_view view = {.name = name, .path = image, .camera = *shared, .depth_path = depth};
    vlp_camera_shift_half_pixel(&view.camera);
    if (!read_pose(pose, &view.camera, error))
        return vlp_blame(error, pose);
    return vlp_view_take(reading, &view, error);
}

/* The X of X.ROLE.EXTENSION, or NULL. */
static char *frame_of(const char *name) {
    g_autofree char *stem = vlp_path_stem(name);
    const bool of_frame = g_str_has_suffix(name, POSE) || vlp_path_has_extension(stem, ".color") ||
                          vlp_path_has_extension(stem, ".depth");
    return of_frame ? vlp_path_stem(stem) : NULL;
}

bool vlp_rgbd_read(vlp_view_reading *reading, const char *folder, GError **error) {
    reading->views->format = "RGB-D";
    vlp_camera shared = {0};
    g_autofree char *lone = reading->lone ? frame_of(reading->lone) : NULL;
    if (lone)
        return add_frame(reading, folder, lone, &shared, error);
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, error);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        char *frame = frame_of(names->pdata[index]);
        if (frame && g_hash_table_add(seen, frame) &&
            !add_frame(reading, folder, frame, &shared, error))
            return false;
    }
    return names != NULL;
}
