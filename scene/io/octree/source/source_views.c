#include "scene/io/octree/source/source_views.h"

#include "scene/cameras/pose.h"
#include "scene/io/path.h"
#include "scene/io/stored_path.h"

static const char *const LENSES[] = {[VLP_PERSPECTIVE] = "perspective", [VLP_FISHEYE] = "fisheye"};
static const double MAX_PIXELS = 0x1p30;

static json_t *camera_json(const vlp_camera *camera) {
    return json_pack("{s[ii] s[ff] s[ff] sf so so ss so}", "size", camera->width, camera->height,
                     "focal", camera->fx, camera->fy, "principal_point", camera->cx, camera->cy,
                     "skew", camera->skew, "rotation", vlp_json_reals(camera->rotation, 9),
                     "centre", vlp_json_reals(camera->centre, 3), "lens", LENSES[camera->lens],
                     "distortion", vlp_json_reals(camera->distortion, 8));
}

static json_t *view_json(const vlp_view *view, const char *folder) {
    json_t *entry = json_pack("{so so*}", "name", vlp_stored_text(view->name), "photograph",
                              vlp_stored_path(folder, view->path));
    json_object_update_new(entry, camera_json(&view->camera));
    if (view->checksum)
        json_object_set_new(entry, "crc32", json_integer(view->checksum));
    if (view->depth_path)
        json_object_set_new(
            entry, "depth",
            json_pack("{so sf so*}", "image", vlp_stored_path(folder, view->depth_path), "scale",
                      view->depth_scale, "camera",
                      view->depth_camera.width ? camera_json(&view->depth_camera) : NULL));
    if (view->mask_path)
        json_object_set_new(entry, "mask",
                            json_pack("{so sb}", "image", vlp_stored_path(folder, view->mask_path),
                                      "inverted", view->mask_inverted));
    return entry;
}

void vlp_remembered_add(json_t *object, const vlp_views *views, const char *path) {
    if (!views->list->len)
        return;
    g_autofree char *folder = vlp_path_folder(path);
    json_t *list = json_array();
    for (size_t index = 0; index < views->list->len; index++)
        json_array_append_new(list, view_json(vlp_views_at(views, index), folder));
    json_object_set_new(object, "folder", vlp_stored_text(folder));
    json_object_set_new(object, "views", list);
}

static bool read_camera(json_t *entry, vlp_camera *camera, GError **error) {
    const char *lens;
    *camera = (vlp_camera){.size = sizeof *camera};
    if (!vlp_json_unpack(entry, error, "{s[ii] s[FF] s[FF] sF ss}", "size", &camera->width,
                         &camera->height, "focal", &camera->fx, &camera->fy, "principal_point",
                         &camera->cx, &camera->cy, "skew", &camera->skew, "lens", &lens) ||
        !vlp_json_reals_at(entry, "rotation", camera->rotation, 9, error) ||
        !vlp_json_reals_at(entry, "centre", camera->centre, 3, error) ||
        !vlp_json_reals_at(entry, "distortion", camera->distortion, 8, error))
        return false;
    if (camera->width < 1 || camera->height < 1 ||
        (double)camera->width * camera->height > MAX_PIXELS)
        return VLP_REFUSE(error, "its size is impossible");
    if (!vlp_camera_check(camera, error)) {
        g_prefix_error(error, "its camera ");
        return false;
    }
    for (; camera->lens < G_N_ELEMENTS(LENSES); camera->lens++)
        if (strcmp(lens, LENSES[camera->lens]) == 0)
            return true;
    return VLP_REFUSE(error, "the lens \"%s\" needs a newer Voxloupe", lens);
}

static bool read_view(json_t *entry, const char *const folders[2], vlp_views *views,
                      GError **error) {
    const char *name, *photograph = NULL, *depth = NULL, *mask = NULL;
    json_t *depth_camera = NULL;
    int inverted = 0;
    json_int_t checksum = 0;
    vlp_view view = {0};
    if (!vlp_json_unpack(entry, error, "{ss s?s s?I s?{ss sF s?o} s?{ss s?b}}", "name", &name,
                         "photograph", &photograph, "crc32", &checksum, "depth", "image", &depth,
                         "scale", &view.depth_scale, "camera", &depth_camera, "mask", "image",
                         &mask, "inverted", &inverted) ||
        !read_camera(entry, &view.camera, error) ||
        (depth_camera && !read_camera(depth_camera, &view.depth_camera, error)))
        return false;
    if (depth && view.depth_scale <= 0)
        return VLP_REFUSE(error, "its depth scale is not above 0");
    view.name = vlp_stored_text_read(name);
    view.path = vlp_stored_path_find(folders, photograph);
    view.checksum = (uint32_t)checksum;
    view.depth_path = vlp_stored_path_find(folders, depth);
    view.mask_path = vlp_stored_path_find(folders, mask);
    view.mask_inverted = inverted;
    g_array_append_val(views->list, view);
    return true;
}

bool vlp_remembered_read(json_t *object, const char *path, vlp_views *views, GError **error) {
    const char *stored = "";
    json_t *list = NULL;
    if (!vlp_json_unpack(object, error, "{s?s s?o}", "folder", &stored, "views", &list))
        return false;
    g_autofree char *folder = vlp_path_folder(path), *written_in = vlp_stored_text_read(stored);
    const char *const folders[2] = {folder, g_path_is_absolute(written_in) ? written_in : folder};
    for (size_t index = 0; index < json_array_size(list); index++)
        if (!read_view(json_array_get(list, index), folders, views, error)) {
            g_prefix_error(error, "view %zu: ", index);
            return false;
        }
    return true;
}
