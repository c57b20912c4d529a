#include "scene/io/views/formats/frames.h"

#include "scene/io/lines.h"
#include "scene/matrix.h"

vlp_camera vlp_sensor_camera(const double intrinsics[4], int width, int height) {
    vlp_camera camera = {.width = width,
                         .height = height,
                         .fx = intrinsics[0],
                         .fy = intrinsics[1],
                         .cx = intrinsics[2],
                         .cy = intrinsics[3],
                         .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    vlp_camera_shift_half_pixel(&camera);
    return camera;
}

bool vlp_sensor_camera_from_k(vlp_camera *camera, const GArray *numbers, GError **error) {
    if (numbers->len != 9 && numbers->len != 16)
        return VLP_REFUSE(error, "has %u numbers, but K has 9, or 16 as a 4×4 matrix",
                          numbers->len);
    double k[9];
    for (guint index = 0; index < 9; index++)
        k[index] = g_array_index(numbers, double, numbers->len == 9 ? index : index + index / 3);
    vlp_camera read = {0};
    if (!vlp_camera_from_k(&read, k, error))
        return false;
    *camera = vlp_sensor_camera((double[]){read.fx, read.fy, read.cx, read.cy}, 0, 0);
    camera->skew = read.skew;
    return true;
}

bool vlp_sensor_camera_read(vlp_camera *camera, const char *path, GError **error) {
    g_autoptr(GArray) numbers = vlp_numbers_read(path, NULL, error);
    return (numbers && vlp_sensor_camera_from_k(camera, numbers, error)) || vlp_blame(error, path);
}

/* 3DMatch's copies keep the file above their sequences. */
bool vlp_sensor_read_intrinsics(vlp_sensor *sensor, const char *folder, GError **error) {
    g_autofree char *path = vlp_file_near(folder, VLP_INTRINSICS_FILE);
    return !path || vlp_sensor_camera_read(&sensor->colour, path, error);
}

bool vlp_sensor_presume(vlp_view_reading *reading, vlp_sensor *sensor, const vlp_view *view,
                        vlp_camera camera, const char *whose, GError **error) {
    if (sensor->colour.fx != 0)
        return true;
    vlp_camera picture;
    if (!vlp_camera_size_read(&picture, vlp_view_picture(view), error))
        return false;
    if (picture.width != camera.width || picture.height != camera.height)
        return VLP_REFUSE(error, "%s: it needs a %s, with the 9 numbers of K by rows",
                          reading->views->source, VLP_INTRINSICS_FILE);
    vlp_view_reading_warn(reading,
                          "with no %s, the camera is taken to be that of %s, with a focal length "
                          "of %g",
                          VLP_INTRINSICS_FILE, whose, camera.fx);
    sensor->colour = camera;
    return true;
}

bool vlp_frame_wanted(vlp_view_reading *reading, vlp_view *view) {
    char *path =
        view->path && !(reading->depth_only && view->depth_path) ? view->path : view->depth_path;
    char *slash = strrchr(path, '/');
    view->name = slash ? slash + 1 : path;
    reading->of_sensor = true;
    return vlp_view_wanted(reading, view);
}

static vlp_camera placed(vlp_camera camera, const vlp_camera *pose) {
    const vlp_camera mounted = camera;
    double to_world[9];
    vlp_matrix_multiply(mounted.rotation, pose->rotation, camera.rotation);
    vlp_matrix_transpose(pose->rotation, to_world);
    vlp_matrix_apply(to_world, mounted.centre, camera.centre);
    for (int axis = 0; axis < 3; axis++)
        camera.centre[axis] += pose->centre[axis];
    return camera;
}

bool vlp_frame_take(vlp_view_reading *reading, const vlp_sensor *sensor, vlp_view view,
                    const vlp_camera *pose, const vlp_camera *depth_pose, GError **error) {
    view.camera = placed(sensor->colour, pose);
    if (sensor->depth.fx != 0 || depth_pose != pose)
        view.depth_camera =
            placed(sensor->depth.fx != 0 ? sensor->depth : sensor->colour, depth_pose);
    view.depth_scale = sensor->depth_scale;
    /* All these formats are in metres, but with another unit of depth the poses may not be. */
    reading->views->datum.is_metric = !(reading->filter.depth_scale > 0);
    return vlp_view_take(reading, &view, error);
}

bool vlp_pose_from_numbers(vlp_camera *camera, const GArray *numbers, GError **error) {
    if (numbers->len != 16 && numbers->len != 12)
        return VLP_REFUSE(error, "has %u numbers, but a pose is a 4×4 matrix", numbers->len);
    double matrix[16] = {0};
    memcpy(matrix, numbers->data, numbers->len * sizeof *matrix);
    return vlp_pose_from_placement(camera, matrix, error);
}

/* BundleFusion and ScanNet fill the pose with -inf where tracking was lost, or -1.#INF on Windows.
 */
static bool is_lost(const char *pose_path) {
    g_autofree char *text = vlp_text_read(pose_path, NULL);
    return text && g_regex_match_simple("\\b(inf|nan)\\b", text, G_REGEX_CASELESS, 0);
}

bool vlp_frame_take_posed_by(vlp_view_reading *reading, const vlp_sensor *sensor, vlp_view view,
                             const char *pose_path, GError **error) {
    if (!g_file_test(pose_path, G_FILE_TEST_EXISTS) || is_lost(pose_path)) {
        vlp_tally_add(&reading->unposed, view.name);
        return true;
    }
    vlp_camera pose = {0};
    g_autoptr(GArray) numbers = vlp_numbers_read(pose_path, NULL, error);
    if (!numbers || !vlp_pose_from_numbers(&pose, numbers, error))
        return vlp_blame(error, pose_path);
    return vlp_frame_take(reading, sensor, view, &pose, &pose, error);
}
