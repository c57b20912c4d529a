/* The transforms.json of NeRF, instant-ngp and nerfstudio: poses from camera to world, in OpenGL's
 * axes. A frame's keys override those at the top. */
#include "scene/io/json.h"
#include "scene/io/views/formats/colmap_model.h"
#include "scene/io/views/formats/formats.h"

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

static bool is_set(const frame *from, const char *key) {
    const json_t *found = entry(from, key);
    return found && !json_is_false(found) &&
           !(json_is_number(found) && json_number_value(found) == 0);
}

/* instant-ngp has a key for each lens, and nerfstudio a name. */
static const char *lens_name(const frame *from) {
    static const char *const switches[][2] = {{"latlong", "EQUIRECTANGULAR (latlong)"},
                                              {"equirectangular", "EQUIRECTANGULAR"},
                                              {"orthographic", "ORTHOGRAPHIC (orthographic)"}};
    for (size_t index = 0; index < G_N_ELEMENTS(switches); index++)
        if (is_set(from, switches[index][0]))
            return switches[index][1];
    if (entry(from, "ftheta_p0"))
        return "FTHETA (ftheta_p0)";
    const json_t *model = entry(from, entry(from, "camera_model") ? "camera_model" : "camera_type");
    const char *name = json_string_value(model);
    if (model && !name)
        return "that is given with no name";
    if (!name || g_ascii_strcasecmp(name, "perspective") == 0)
        name = "OPENCV";
    vlp_lens_model lens;
    return is_set(from, "is_fisheye") && vlp_colmap_lens_find(name, &lens) ? "OPENCV_FISHEYE"
                                                                           : name;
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

static const char *const FOCAL_KEYS[2][3] = {{"fl_x", "camera_angle_x", "x_fov"},
                                             {"fl_y", "camera_angle_y", "y_fov"}};

/* From a length, an angle in radians or one in degrees. NaN if the object gives none. */
static bool read_focal(frame *from, const char *const keys[3], double side, double *focal,
                       GError **error) {
    const double angle = number(from, keys[1], number(from, keys[2], NAN) * G_PI / 180);
    *focal = number(from, keys[0], side / 2 / tan(angle / 2));
    if (from->mistyped)
        return VLP_REFUSE(error, "%s must be a number, with no quotes", from->mistyped);
    return !(angle >= G_PI) || entry(from, keys[0]) ||
           VLP_REFUSE(error, "%s is in radians, below π, and %s in degrees", keys[1], keys[2]);
}

/* As in instant-ngp, one axis serves for both, and a frame that gives either takes neither from the
 * top. */
static bool read_focals(const frame *from, const double size[2], vlp_camera *camera,
                        GError **error) {
    const json_t *const objects[] = {from->own, from->top};
    for (size_t index = 0; index < G_N_ELEMENTS(objects); index++) {
        frame alone = {.own = objects[index]};
        double fx, fy;
        if (!read_focal(&alone, FOCAL_KEYS[0], size[0], &fx, error) ||
            !read_focal(&alone, FOCAL_KEYS[1], size[1], &fy, error))
            return false;
        camera->fx = isnan(fx) ? fy : fx;
        camera->fy = isnan(fy) ? fx : fy;
        if (!isnan(camera->fx))
            return true;
    }
    return VLP_REFUSE(error, "it needs fl_x or camera_angle_x, in the frame or at the top");
}

/* Where the file gives no size, the camera comes with its image's. */
static bool read_camera(frame *from, vlp_camera *camera, GError **error) {
    const double width = number(from, "w", camera->width),
                 height = number(from, "h", camera->height);
    camera->cx = number(from, "cx", width / 2);
    camera->cy = number(from, "cy", height / 2);
    if (!read_lens(from, camera, error))
        return false;
    if (from->mistyped)
        return VLP_REFUSE(error, "%s must be a number, with no quotes", from->mistyped);
    return read_focals(from, (double[]){width, height}, camera, error) &&
           vlp_camera_size_set(camera, width, height, error) && read_pose(from, camera, error);
}

/* The files that each frame lists. */
enum { PHOTOGRAPH, DEPTH, MASK, ROLES };

static const struct {
    const char *keys[2], *folder;
} LISTED[ROLES] = {{{"file_path", "file_path"}, "images"},
                   {{"depth_file_path", "depth_path"}, "depths"},
                   {{"mask_path", "mask_file_path"}, "masks"}};

static const char *listed_path(const json_t *frames, size_t index, int role) {
    const json_t *own = json_array_get(frames, index);
    const char *path = json_string_value(json_object_get(own, LISTED[role].keys[0]));
    path = path ? path : json_string_value(json_object_get(own, LISTED[role].keys[1]));
    return path && *path ? path : NULL;
}

static vlp_found find_listed(vlp_view_reading *reading, const char *folder, const json_t *frames,
                             int role) {
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    for (size_t index = 0; index < json_array_size(frames); index++)
        g_ptr_array_add(listed, (char *)listed_path(frames, index, role));
    return vlp_view_reading_find(reading, (vlp_search){folder, LISTED[role].folder, .levels = 1},
                                 listed);
}

/* instant-ngp finds two kinds of mask beside a photograph: its alpha, and what moves in it. */
static char *mask_beside(vlp_finder *finder, const char *photograph, bool *inverted) {
    g_autofree char *folder = g_path_get_dirname(photograph),
                    *name = g_path_get_basename(photograph);
    g_autofree char *stem = vlp_path_stem(name);
    g_autofree char *moving = g_strconcat(folder, "/" VLP_DYNAMIC_MASK, stem, NULL);
    g_autofree char *alpha = g_strconcat(photograph, ".alpha", NULL);
    char *mask = vlp_finder_picture(finder, moving);
    *inverted = mask != NULL;
    return mask ? mask : vlp_finder_picture(finder, alpha);
}

static bool add_frame(vlp_view_reading *reading, const json_t *top, size_t index,
                      const vlp_found *const found[ROLES], GError **error) {
    frame from = {.own = json_array_get(json_object_get(top, "frames"), index), .top = top};
    char *name = found[PHOTOGRAPH]->names->pdata[index];
    vlp_view view = {.name = name ? name : found[DEPTH]->names->pdata[index],
                     .path = found[PHOTOGRAPH]->paths->pdata[index],
                     .depth_path = found[DEPTH]->paths->pdata[index],
                     .depth_scale = number(&from, "integer_depth_scale",
                                           number(&from, "depth_unit_scale_factor", 0)),
                     .mask_path = found[MASK]->paths->pdata[index]};
    g_autofree char *beside = view.path && !view.mask_path
                                  ? mask_beside(reading->finder, view.path, &view.mask_inverted)
                                  : NULL;
    view.mask_path = beside ? beside : view.mask_path;
    if (!vlp_view_wanted(reading, &view))
        return true;
    const bool sized = entry(&from, "w") && entry(&from, "h");
    if (!sized && !vlp_camera_size_read(&view.camera, vlp_view_picture(&view), error))
        return false;
    /* With no size and no principal point, only its folder's name tells that an image is reduced.
     */
    const int factor = view.path && !entry(&from, "cx") ? MAX(reading->reduction, 1) : 1;
    view.camera.width *= factor;
    view.camera.height *= factor;
    if (!read_camera(&from, &view.camera, error))
        return VLP_LOCATE(error, "%s: frame %zu (%s): ", reading->views->source, index + 1,
                          view.name);
    if (!entry(&from, "w") && !entry(&from, "h") && factor == 1)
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
    if (!vlp_datum_read(json_object_get(top, VLP_TRANSFORMS_KEY), &reading->views->datum, error))
        return vlp_blame(error, path);
    g_autofree char *folder = g_path_get_dirname(path);
    for (size_t index = 0; index < json_array_size(frames); index++) {
        if (!listed_path(frames, index, PHOTOGRAPH) && !listed_path(frames, index, DEPTH))
            return VLP_REFUSE(error, "%s: frame %zu has no file_path", path, index + 1);
        for (int role = DEPTH; role < ROLES; role++) {
            const char *listed = listed_path(frames, index, role);
            g_autofree char *file = listed ? vlp_listed_path(folder, listed) : NULL;
            if (file)
                vlp_finder_reserve(reading->finder, file);
        }
    }
    g_auto(vlp_found) photographs = find_listed(reading, folder, frames, PHOTOGRAPH);
    g_auto(vlp_found) depths = find_listed(reading, folder, frames, DEPTH);
    g_auto(vlp_found) masks = find_listed(reading, folder, frames, MASK);
    reading->reduction = photographs.reduction;
    for (size_t index = 0; index < json_array_size(frames); index++)
        if (!add_frame(reading, top, index, (const vlp_found *[]){&photographs, &depths, &masks},
                       error))
            return false;
    return true;
}
