/* A transforms.json as nerfstudio and instant-ngp read it, in the set's own frame. */
#include "scene/io/destination.h"
#include "scene/io/path.h"
#include "scene/io/views/formats/formats.h"
#include "scene/io/views/writing/writers.h"

static json_t *lens_json(const vlp_camera *camera) {
    static const char *const perspective[] = {"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"};
    static const char *const fisheye[] = {"k1", "k2", "k3", "k4"};
    const double *k = camera->distortion;
    const bool is_fisheye = camera->lens == VLP_FISHEYE;
    const bool is_full = !is_fisheye && (k[5] != 0 || k[6] != 0 || k[7] != 0);
    const char *model = is_fisheye ? "OPENCV_FISHEYE" : is_full ? "FULL_OPENCV" : "OPENCV";
    json_t *lens = json_pack("{ss si si sf sf sf sf}", "camera_model", model, "w", camera->width,
                             "h", camera->height, "fl_x", camera->fx, "fl_y", camera->fy, "cx",
                             camera->cx, "cy", camera->cy);
    for (int index = 0; index < (is_fisheye ? 4 : is_full ? 8 : 5); index++)
        json_object_set_new(lens, (is_fisheye ? fisheye : perspective)[index], json_real(k[index]));
    if (is_fisheye)
        json_object_set_new(lens, "is_fisheye", json_true());
    return lens;
}

/* From the camera to the world. OpenGL's y is up and its z backward. */
static json_t *pose_json(const vlp_camera *camera) {
    json_t *rows = json_array();
    const double *r = camera->rotation;
    for (int row = 0; row < 3; row++)
        json_array_append_new(
            rows,
            vlp_json_reals((double[]){r[row], -r[3 + row], -r[6 + row], camera->centre[row]}, 4));
    json_array_append_new(rows, vlp_json_reals((double[]){0, 0, 0, 1}, 4));
    return rows;
}

bool vlp_transforms_holds_depth(const vlp_view *view) {
    vlp_shape shape;
    double scale;
    return view->depth_path && !view->depth_camera.width &&
           vlp_depth_survey(view->depth_path, 0, view->depth_scale, &shape, &scale, NULL) &&
           scale == view->depth_scale;
}

static bool add_path(json_t *frame, const char *key, const char *folder, const char *path,
                     GError **error) {
    g_autofree char *way = path ? vlp_path_relative(folder, path) : NULL;
    return !way || json_object_set_new(frame, key, json_string(way)) == 0 ||
           VLP_REFUSE(error, "JSON cannot hold the name %s, which is not UTF-8", path);
}

/* An inverted mask is instant-ngp's, which readers find by its name. */
static bool add_files(json_t *frame, const vlp_view *view, const char *folder, GError **error) {
    const char *depth = vlp_transforms_holds_depth(view) ? view->depth_path : NULL;
    if (!view->path && !depth)
        return VLP_REFUSE(error, "the view %s has no photograph", view->name);
    if (depth)
        json_object_set_new(frame, "integer_depth_scale", json_real(view->depth_scale));
    return add_path(frame, "file_path", folder, view->path, error) &&
           add_path(frame, "depth_file_path", folder, depth, error) &&
           add_path(frame, "mask_path", folder, view->mask_inverted ? NULL : view->mask_path,
                    error);
}

bool vlp_transforms_write(vlp_staging *staging, const char *path, const vlp_views *views,
                          GError **error) {
    /* The system takes a ".." from where the folder really is, whatever links led there. */
    g_autofree char *named = g_path_get_dirname(path);
    g_auto(vlp_destination) folder = vlp_destination_of(named);
    bool has_one_lens = true;
    for (size_t index = 0; index < views->list->len; index++)
        has_one_lens &= vlp_views_at(views, index)->camera.device == 1;
    json_auto_t *root = has_one_lens ? lens_json(&vlp_views_at(views, 0)->camera) : json_object();
    json_t *datum = json_object(), *frames = json_array();
    vlp_datum_add(datum, &views->datum);
    json_object_set_new(root, VLP_TRANSFORMS_KEY, datum);
    json_object_set_new(root, "frames", frames);
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_view *view = vlp_views_at(views, index);
        json_t *frame = json_object();
        json_array_append_new(frames, frame);
        if (!add_files(frame, view, folder.path, error))
            return vlp_blame(error, path);
        if (!has_one_lens)
            json_object_update_new(frame, lens_json(&view->camera));
        json_object_set_new(frame, "transform_matrix", pose_json(&view->camera));
    }
    return vlp_json_write(staging, path, root, error);
}
