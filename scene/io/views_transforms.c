/* The transforms.json of NeRF, instant-ngp and nerfstudio: poses from camera to world, in OpenGL's
 * axes. A frame's keys override those at the top. */
#include "scene/io/array_file.h"
#include "scene/io/json.h"
#include "scene/io/views_colmap_model.h"
#include "scene/io/views_private.h"

#include <math.h>

enum { MAX_MIB = 64, MAX_BYTES = MAX_MIB << 20 };

typedef struct frame {
    const json_t *own, *top;
    const char *mistyped; /* a key that was asked for as a number, and is none */
} frame;

bool vlp_transforms_is_in(const char *path) {
    static const char key[] = "\"transform_matrix\"";
    g_autoptr(GMappedFile) file = vlp_file_map(path, NULL);
    return file && memmem(g_mapped_file_get_contents(file),
                          MIN(g_mapped_file_get_length(file), MAX_BYTES), key, sizeof key - 1);
}

static const json_t *entry(const frame *from, const char *key) {
    const json_t *own = json_object_get(from->own, key);
    const json_t *found = own && !json_is_null(own) ? own : json_object_get(from->top, key);
    return json_is_null(found) ? NULL : found;
}

static double number(frame *from, const char *key, double otherwise) {
    const json_t *found = entry(from, key);
    if (found && !json_is_number(found))
        from->mistyped = key;
    return json_is_number(found) ? json_number_value(found) : otherwise;
}

static bool read_row(const json_t *row, size_t count, double *numbers) {
    for (size_t index = 0; index < count; index++) {
        if (!json_is_number(json_array_get(row, index)))
            return false;
        numbers[index] = json_number_value(json_array_get(row, index));
    }
    return json_array_size(row) == count;
}

static bool read_pose(const frame *from, vlp_camera *camera, GError **error) {
    const json_t *rows = json_object_get(from->own, "transform_matrix");
    double matrix[16] = {0};
    bool sound = json_array_size(rows) == 3 || json_array_size(rows) == 4;
    for (size_t row = 0; sound && row < json_array_size(rows); row++)
        sound = read_row(json_array_get(rows, row), 4, matrix + 4 * row);
    if (!sound)
        return VLP_REFUSE(error, "it needs a transform_matrix of four rows of four numbers");
    /* OpenGL's y is up and its z backward. */
    for (size_t row = 0; row < 3; row++) {
        matrix[4 * row + 1] *= -1;
        matrix[4 * row + 2] *= -1;
    }
    return vlp_pose_from_placement(camera, matrix, error);
}

static const char *lens_name(const frame *from) {
    if (json_is_true(entry(from, "latlong")) || json_is_true(entry(from, "equirectangular")))
        return "EQUIRECTANGULAR";
    if (entry(from, "ftheta_p0"))
        return "FTHETA";
    if (json_is_true(entry(from, "is_fisheye")))
        return "OPENCV_FISHEYE";
    const char *name = json_string_value(entry(from, "camera_model"));
    return name ? name : "OPENCV";
}

static bool read_lens(frame *from, vlp_camera *camera, GError **error) {
    static const char *const keys[] = {"k1", "k2", "k3", "k4", "p1", "p2", "k5", "k6"};
    const char *name = lens_name(from);
    if (!vlp_colmap_lens_find(name, &camera->lens))
        return VLP_REFUSE(error, "the camera model %.40s is not read; undistort the images first",
                          name);
    double k[G_N_ELEMENTS(keys)] = {0};
    const json_t *list = entry(from, "distortion_params");
    if (list && !read_row(list, 6, k))
        return VLP_REFUSE(error, "distortion_params must be k1, k2, k3, k4, p1 and p2");
    for (size_t index = 0; index < G_N_ELEMENTS(keys); index++)
        k[index] = number(from, keys[index], k[index]);
    if (camera->lens == VLP_FISHEYE) {
        memcpy(camera->distortion, k, 4 * sizeof *k);
        return (k[4] == 0 && k[5] == 0) ||
               VLP_REFUSE(error,
                          "a fisheye lens with p1 or p2 is not read; undistort the images first");
    }
    const double in_order[] = {k[0], k[1], k[4], k[5], k[2], k[3], k[6], k[7]};
    memcpy(camera->distortion, in_order, sizeof in_order);
    return k[3] == 0 || g_ascii_strcasecmp(name, "FULL_OPENCV") == 0 ||
           VLP_REFUSE(error, "nerfstudio's k4, a term in r^8, is not read; undistort the images, "
                             "or set camera_model to FULL_OPENCV if it is OpenCV's k4");
}

/* NaN if the frame or the top gives neither key. A frame's angle outranks the top's length. */
static double focal(frame *from, const char *length_key, const char *angle_key, double side) {
    const double from_angle = side / 2 / tan(number(from, angle_key, NAN) / 2);
    if (json_object_get(from->own, angle_key) && !json_object_get(from->own, length_key))
        return from_angle;
    return number(from, length_key, from_angle);
}

/* Where the file gives no size, the camera comes with its image's. */
static bool read_camera(frame *from, vlp_camera *camera, GError **error) {
    const double width = number(from, "w", camera->width),
                 height = number(from, "h", camera->height);
    const double fx = focal(from, "fl_x", "camera_angle_x", width);
    const double fy = focal(from, "fl_y", "camera_angle_y", height);
    camera->fx = isnan(fx) ? fy : fx;
    camera->fy = isnan(fy) ? fx : fy;
    camera->cx = number(from, "cx", width / 2);
    camera->cy = number(from, "cy", height / 2);
    if (!read_lens(from, camera, error))
        return false;
    if (from->mistyped)
        return VLP_REFUSE(error, "%s must be a number, with no quotes", from->mistyped);
    if (fmax(number(from, "camera_angle_x", 0), number(from, "camera_angle_y", 0)) >= G_PI &&
        !entry(from, "fl_x"))
        return VLP_REFUSE(error, "camera_angle_x and camera_angle_y are in radians, below π");
    if (isnan(camera->fx))
        return VLP_REFUSE(error, "it needs fl_x or camera_angle_x, in the frame or at the top");
    return vlp_camera_size_set(camera, width, height, error) && read_pose(from, camera, error);
}

/* NeRF's synthetic scenes leave the extension out. */
static char *image_path(const char *folder, const char *listed) {
    static const char *const extensions[] = {".png", ".jpg", ".jpeg", ".PNG", ".JPG", ".JPEG"};
    g_autofree char *path = vlp_listed_path(folder, listed);
    if (vlp_array_path_known(path) || g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    for (size_t index = 0; index < G_N_ELEMENTS(extensions); index++) {
        g_autofree char *longer = g_strconcat(path, extensions[index], NULL);
        if (g_file_test(longer, G_FILE_TEST_EXISTS))
            return g_steal_pointer(&longer);
    }
    return g_strconcat(path, extensions[0], NULL);
}

static const char *listed_image(const json_t *own) {
    return json_string_value(json_object_get(own, "file_path"));
}

/* The length of the folders with which every frame's name starts, such as "images/". */
static size_t shared_length(const json_t *frames) {
    g_autofree char *first = vlp_listed_name(listed_image(json_array_get(frames, 0)));
    size_t length = strlen(first);
    for (size_t index = 0; index < json_array_size(frames); index++) {
        g_autofree char *name = vlp_listed_name(listed_image(json_array_get(frames, index)));
        size_t same = 0;
        while (same < length && first[same] == name[same])
            same++;
        while (same && first[same - 1] != '/')
            same--;
        length = same;
    }
    return length;
}

static bool add_frame(vlp_view_reading *reading, const json_t *top, size_t index, size_t shared,
                      GError **error) {
    const char *source = reading->views->source;
    frame from = {.own = json_array_get(json_object_get(top, "frames"), index), .top = top};
    g_autofree char *folder = g_path_get_dirname(source);
    g_autofree char *path = image_path(folder, listed_image(from.own));
    g_autofree char *listed = vlp_listed_path(folder, listed_image(from.own));
    g_autofree char *bare = vlp_listed_name(listed_image(from.own));
    g_autofree char *name = g_strconcat(bare + shared, path + strlen(listed), NULL);
    if (!vlp_view_wanted(reading, name, path))
        return true;
    const char *depth = json_string_value(json_object_get(from.own, "depth_file_path"));
    if (!depth)
        depth = json_string_value(json_object_get(from.own, "depth_path"));
    g_autofree char *depth_path = depth ? image_path(folder, depth) : NULL;
    vlp_view view = {.name = name,
                     .path = path,
                     .depth_path = depth_path,
                     .depth_scale = number(&from, "integer_depth_scale", 0)};
    const bool sized = entry(&from, "w") && entry(&from, "h");
    if (!sized && !vlp_camera_size_read(&view.camera, path, error))
        return false;
    if (!read_camera(&from, &view.camera, error)) {
        g_prefix_error(error, "%s: frame %zu (%s): ", source, index + 1, name);
        return false;
    }
    if (!entry(&from, "w") && !entry(&from, "h"))
        view.camera.width = 0;
    return vlp_view_take(reading, &view, error);
}

bool vlp_transforms_read(vlp_view_reading *reading, const char *path, GError **error) {
    reading->views->format = "transforms.json";
    json_auto_t *top = vlp_json_read(path, MAX_MIB, JSON_DECODE_INT_AS_REAL, error);
    if (!top)
        return vlp_blame(error, path);
    const json_t *frames = json_object_get(top, "frames");
    if (json_array_size(frames) == 0)
        return VLP_REFUSE(error, "%s: it lists no \"frames\", as a transforms.json does", path);
    for (size_t index = 0; index < json_array_size(frames); index++)
        if (!listed_image(json_array_get(frames, index)))
            return VLP_REFUSE(error, "%s: frame %zu has no file_path", path, index + 1);
    const size_t shared = shared_length(frames);
    for (size_t index = 0; index < json_array_size(frames); index++)
        if (!add_frame(reading, top, index, shared, error))
            return false;
    return true;
}
