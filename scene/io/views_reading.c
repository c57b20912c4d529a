/* Joins the cameras that a reader finds to their images, and keeps count of what does not fit. */
#include "scene/io/array_file.h"
#include "scene/io/views_private.h"

#include <math.h>

static const double MILLIMETRE = 0.001;

void vlp_tally_add(vlp_tally *tally, const char *example) {
    if (tally->count++ == 0)
        tally->first = g_strdup(example);
}

void vlp_view_reading_clear(vlp_view_reading *reading) {
    g_clear_pointer(&reading->views, vlp_views_free);
    g_free(reading->missing.first);
    g_free(reading->unposed.first);
    g_free(reading->resized.first);
    g_free(reading->off_centre.first);
    g_free(reading->missing_depths.first);
}

char *vlp_listed_path(const char *folder, const char *listed) {
    g_autofree char *plain = g_strdelimit(g_strdup(listed), "\\", '/');
    if (g_path_is_absolute(plain))
        return g_steal_pointer(&plain);
    return g_build_filename(folder, g_str_has_prefix(plain, "./") ? plain + 2 : plain, NULL);
}

char *vlp_listed_name(const char *listed) {
    g_autofree char *plain = g_strdelimit(g_strdup(listed), "\\", '/');
    g_autofree char *rooted = g_canonicalize_filename(plain, "/");
    return g_strdup(g_path_skip_root(rooted));
}

char *vlp_folder_parent(const char *folder) {
    g_autofree char *name = g_path_get_basename(folder);
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return g_build_filename(folder, "..", NULL);
    g_autofree char *trimmed = g_strdup(folder);
    for (size_t length = strlen(trimmed); length > 1 && trimmed[length - 1] == '/'; length--)
        trimmed[length - 1] = '\0';
    return g_path_get_dirname(trimmed);
}

bool vlp_camera_size_set(vlp_camera *camera, double width, double height, GError **error) {
    if (!(width >= 1 && height >= 1 && MAX(width, height) <= VLP_MAX_CAMERA_SIDE))
        return VLP_REFUSE(error, "the size is %g×%g, but each side must be from 1 to %d", width,
                          height, VLP_MAX_CAMERA_SIDE);
    camera->width = (int32_t)lround(width);
    camera->height = (int32_t)lround(height);
    return true;
}

static bool read_shape(const char *path, vlp_kind kind, vlp_shape *shape, GError **error) {
    vlp_array header;
    if (!vlp_array_read(path, (vlp_read_options){.kind = kind, .shape_only = true}, &header, error))
        return false;
    *shape = header.shape;
    return true;
}

bool vlp_camera_size_read(vlp_camera *camera, const char *image_path, GError **error) {
    vlp_shape shape;
    if (!read_shape(image_path, VLP_IMAGE, &shape, error))
        return false;
    return vlp_camera_size_set(camera, (double)shape.extent[1], (double)shape.extent[0], error) ||
           vlp_blame(error, image_path);
}

/* Whether one factor gives both sides, each rounded up or down. */
static bool is_scaled(const vlp_camera *camera, double width, double height) {
    return fabs(width * camera->height - height * camera->width) <
           fmax(camera->width + camera->height, width + height);
}

static bool scale_camera(vlp_view_reading *reading, vlp_camera *camera, const vlp_camera *image,
                         const char *path, GError **error) {
    g_autofree char *sizes = g_strdup_printf("%s is %d×%d and its camera %d×%d", path, image->width,
                                             image->height, camera->width, camera->height);
    if (!is_scaled(camera, image->width, image->height))
        return VLP_REFUSE(error, "%s; %s", sizes,
                          is_scaled(camera, image->height, image->width)
                              ? "poses refer to the pixels as stored, whatever EXIF says, so save "
                                "the images turned as they were when posed"
                              : "use the images that were posed, or copies that are scaled but "
                                "not cropped");
    const double across = (double)image->width / camera->width;
    const double down = (double)image->height / camera->height;
    camera->fx *= across;
    camera->skew *= across;
    camera->cx *= across;
    camera->fy *= down;
    camera->cy *= down;
    vlp_tally_add(&reading->resized, sizes);
    return true;
}

/* Reducing an image leaves its camera's principal point out along the diagonal. */
static bool seems_reduced(const vlp_camera *camera, const vlp_camera *image) {
    const double across = camera->cx / image->width, down = camera->cy / image->height;
    return fmin(across, down) > 0.65 && fmax(across, down) < 1.2 * fmin(across, down);
}

static bool fit_camera(vlp_view_reading *reading, vlp_camera *camera, const char *path,
                       GError **error) {
    vlp_camera image;
    if (!vlp_camera_size_read(&image, path, error))
        return false;
    const bool differs = camera->width != image.width || camera->height != image.height;
    if (camera->width && differs && !scale_camera(reading, camera, &image, path, error))
        return false;
    if (!camera->width && seems_reduced(camera, &image))
        vlp_tally_add(&reading->off_centre, path);
    camera->width = image.width;
    camera->height = image.height;
    return true;
}

static bool attach_depth(vlp_view_reading *reading, const vlp_view *listed, vlp_view *view,
                         GError **error) {
    if (!g_file_test(listed->depth_path, G_FILE_TEST_EXISTS)) {
        vlp_tally_add(&reading->missing_depths, listed->depth_path);
        return true;
    }
    vlp_shape shape;
    if (!read_shape(listed->depth_path, VLP_DEPTH, &shape, error))
        return false;
    if (!is_scaled(&view->camera, (double)shape.extent[1], (double)shape.extent[0]))
        return VLP_REFUSE(error,
                          "%s is %lld×%lld and its photograph %d×%d; a depth image must cover the "
                          "same picture",
                          listed->depth_path, (long long)shape.extent[1],
                          (long long)shape.extent[0], view->camera.width, view->camera.height);
    if (listed->depth_scale < 0)
        return VLP_REFUSE(error, "%s: its depth scale is negative", reading->views->source);
    const double for_integers = listed->depth_scale > 0 ? listed->depth_scale : MILLIMETRE;
    const double usual = shape.type & VLP_REAL_TYPES ? 1 : for_integers;
    view->depth_path = g_strdup(listed->depth_path);
    view->depth_scale = reading->filter.depth_scale > 0 ? reading->filter.depth_scale : usual;
    return true;
}

bool vlp_view_wanted(vlp_view_reading *reading, const char *name, const char *path) {
    if (!vlp_view_filter_passes(reading->filter, name))
        reading->filtered++;
    else if (!g_file_test(path, G_FILE_TEST_EXISTS))
        vlp_tally_add(&reading->missing, path);
    else
        return true;
    return false;
}

bool vlp_view_take(vlp_view_reading *reading, const vlp_view *view, GError **error) {
    GArray *list = reading->views->list;
    vlp_camera camera = view->camera;
    camera.size = sizeof camera;
    if (!vlp_camera_check(&camera, error)) {
        g_prefix_error(error, "%s: the camera of %s ", reading->views->source, view->name);
        return false;
    }
    if (!fit_camera(reading, &camera, view->path, error))
        return false;
    vlp_views_add(reading->views, view->name, view->path, &camera);
    return !view->depth_path ||
           attach_depth(reading, view, &g_array_index(list, vlp_view, list->len - 1), error);
}

static void warn(vlp_views *views, const vlp_tally *tally, const char *verb, const char *noun,
                 const char *why) {
    if (tally->count)
        g_ptr_array_add(views->warnings,
                        g_strdup_printf("%s: %s %zu %s%s %s (%s%s)", views->source, verb,
                                        tally->count, noun, tally->count == 1 ? "" : "s", why,
                                        tally->count == 1 ? "" : "first: ", tally->first));
}

static bool refuse_empty(const vlp_view_reading *reading, GError **error) {
    const char *source = reading->views->source;
    if (reading->missing.count)
        return VLP_REFUSE(error, "%s: found none of its images; the first belongs at %s", source,
                          reading->missing.first);
    if (reading->filtered)
        return VLP_REFUSE(error, "%s: found no views that pass --only and --except", source);
    return VLP_REFUSE(error, "%s: found no views in it", source);
}

bool vlp_view_reading_finish(vlp_view_reading *reading, GError **error) {
    vlp_views *views = reading->views;
    if (views->list->len == 0)
        return refuse_empty(reading, error);
    views->missing = reading->missing.count;
    warn(views, &reading->missing, "left out", "view", "whose image is missing");
    warn(views, &reading->unposed, "left out", "image", "with no camera");
    warn(views, &reading->resized, "scaled", "camera", "to the size of the image");
    warn(views, &reading->off_centre, "kept", "view",
         "whose principal point is far to the lower right; if the images were reduced, scale the "
         "cameras too");
    warn(views, &reading->missing_depths, "kept", "view", "whose depth image is missing");
    /* Open3D and TUM give the reciprocal. */
    if (reading->filter.depth_scale >= 256 && vlp_views_count_depths(views))
        g_ptr_array_add(views->warnings,
                        g_strdup_printf("--depth-scale multiplies what is stored; if %g steps make "
                                        "one world unit, give %g",
                                        reading->filter.depth_scale,
                                        1 / reading->filter.depth_scale));
    return true;
}
