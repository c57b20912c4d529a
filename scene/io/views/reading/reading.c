/* Joins the cameras that a reader finds to their images, and keeps count of what does not fit. */
#include "scene/io/array/array_file.h"
#include "scene/io/views/reading/private.h"

#include <math.h>

/* ScanNet's 1296×968 photographs and 640×480 depth images are this much apart in shape, nearly. */
static const double STRETCH = 0.005;

void vlp_tally_add(vlp_tally *tally, const char *example) {
    if (tally->count++ == 0)
        tally->first = g_strdup(example);
}

vlp_view_reading vlp_view_reading_new(vlp_view_filter filter) {
    return (vlp_view_reading){
        .views = vlp_views_new(), .filter = filter, .finder = vlp_finder_new()};
}

void vlp_view_reading_clear(vlp_view_reading *reading) {
    g_clear_pointer(&reading->views, vlp_views_free);
    vlp_finder_free(reading->finder);
    g_free(reading->masks_home);
    g_free(reading->missing.first);
    g_free(reading->unposed.first);
    g_free(reading->resized.first);
    g_free(reading->off_centre.first);
    g_free(reading->missing_depths.first);
    g_free(reading->unmasked.first);
}

void vlp_view_reading_warn(vlp_view_reading *reading, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(reading->views->warnings,
                    g_strconcat(reading->views->source, ": ", text, NULL));
}

vlp_found vlp_view_reading_find(vlp_view_reading *reading, vlp_search search,
                                const GPtrArray *listed) {
    const vlp_found found = vlp_listed_find(reading->finder, search, listed);
    if (found.moved)
        vlp_view_reading_warn(reading, "files that it lists elsewhere are taken from %s",
                              found.root);
    return found;
}

bool vlp_camera_size_set(vlp_camera *camera, double width, double height, GError **error) {
    if (!(width >= 1 && height >= 1 && MAX(width, height) <= VLP_MAX_CAMERA_SIDE))
        return VLP_REFUSE(error, "the size is %g×%g, but each side must be from 1 to %d", width,
                          height, VLP_MAX_CAMERA_SIDE);
    camera->width = (int32_t)lround(width);
    camera->height = (int32_t)lround(height);
    return true;
}

bool vlp_camera_size_read(vlp_camera *camera, const char *image_path, GError **error) {
    vlp_array header;
    if (!vlp_array_read(image_path, (vlp_read_options){.kind = VLP_IMAGE, .shape_only = true},
                        &header, error))
        return false;
    const int64_t *extent = header.shape.extent;
    return vlp_camera_size_set(camera, (double)extent[1], (double)extent[0], error) ||
           vlp_blame(error, image_path);
}

/* Whether one factor gives both sides, each rounded up or down and stretched by at most so much. */
static bool is_scaled(const vlp_camera *camera, double width, double height, double stretch) {
    return fabs(width * camera->height - height * camera->width) <
           fmax(camera->width + camera->height, width + height) + stretch * width * camera->height;
}

bool vlp_camera_check_covered(const vlp_camera *camera, const char *path, const vlp_shape *shape,
                              const char *what, GError **error) {
    const double width = (double)shape->extent[1], height = (double)shape->extent[0];
    return is_scaled(camera, width, height, STRETCH) ||
           VLP_REFUSE(error,
                      "%s is %.0f×%.0f and its photograph %d×%d; a %s must cover the same picture",
                      path, width, height, camera->width, camera->height, what);
}

static bool scale_camera(vlp_view_reading *reading, vlp_camera *camera, const vlp_camera *image,
                         const char *path, GError **error) {
    g_autofree char *sizes = g_strdup_printf("%s is %d×%d and its camera %d×%d", path, image->width,
                                             image->height, camera->width, camera->height);
    if (!is_scaled(camera, image->width, image->height, reading->of_sensor ? STRETCH : 0))
        return VLP_REFUSE(error, "%s; %s", sizes,
                          is_scaled(camera, image->height, image->width, 0)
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

static bool is_centred(const vlp_camera *camera, double width, double height, double tolerance) {
    return fabs(camera->cx / width - 0.5) < tolerance &&
           fabs(camera->cy / height - 0.5) < tolerance;
}

/* For a camera whose file gives no size, and whose picture is plainly not the one that it took. */
static void infer_size(const vlp_view_reading *reading, vlp_camera *camera,
                       const vlp_camera *image) {
    static const int sensors[][2] = {{640, 480}, {1296, 968}};
    for (size_t index = 0; reading->of_sensor && index < G_N_ELEMENTS(sensors); index++) {
        const vlp_camera native = {.width = sensors[index][0], .height = sensors[index][1]};
        if (!is_centred(camera, image->width, image->height, 0.15) &&
            is_centred(camera, native.width, native.height, 0.04) &&
            is_scaled(&native, image->width, image->height, STRETCH)) {
            camera->width = native.width;
            camera->height = native.height;
            return;
        }
    }
    if (seems_reduced(camera, image)) {
        camera->width = image->width * reading->reduction;
        camera->height = image->height * reading->reduction;
    }
}

static bool fit_camera(vlp_view_reading *reading, vlp_camera *camera, const char *name,
                       const char *path, GError **error) {
    camera->size = sizeof *camera;
    if (!vlp_camera_check(camera, error))
        return VLP_LOCATE(error, "%s: the camera of %s ", reading->views->source, name);
    vlp_camera image;
    if (!vlp_camera_size_read(&image, path, error))
        return false;
    if (!camera->width)
        infer_size(reading, camera, &image);
    const bool differs = camera->width != image.width || camera->height != image.height;
    if (camera->width && differs && !scale_camera(reading, camera, &image, path, error))
        return false;
    if (!camera->width && seems_reduced(camera, &image))
        vlp_tally_add(&reading->off_centre, path);
    camera->width = image.width;
    camera->height = image.height;
    return true;
}

static bool exists(const char *path) {
    return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

static bool attach_depth(vlp_view_reading *reading, const vlp_view *listed, vlp_view *view,
                         GError **error) {
    const char *path = listed->depth_path;
    if (!exists(path)) {
        vlp_tally_add(&reading->missing_depths, path);
        return true;
    }
    if (listed->depth_scale < 0)
        return VLP_REFUSE(error, "%s: its depth scale is negative", reading->views->source);
    vlp_shape shape;
    if (!vlp_depth_survey(path, reading->filter.depth_scale, listed->depth_scale, &shape,
                          &view->depth_scale, error))
        return false;
    view->depth_path = g_strdup(path);
    if (!view->path || listed->depth_camera.fx == 0)
        return vlp_camera_check_covered(&view->camera, path, &shape, "depth image", error);
    view->depth_camera = listed->depth_camera;
    return fit_camera(reading, &view->depth_camera, path, path, error);
}

bool vlp_view_wanted(vlp_view_reading *reading, vlp_view *view) {
    const bool has_photograph = exists(view->path), has_depth = exists(view->depth_path);
    reading->photographs += has_photograph;
    reading->depths += has_depth;
    if (reading->depth_only)
        view->path = NULL;
    if (!vlp_view_filter_passes(reading->filter, view->name))
        reading->filtered++;
    else if (reading->depth_only ? has_depth : has_photograph)
        return true;
    else
        vlp_tally_add(&reading->missing, view->path ? view->path : view->name);
    const char *const paths[] = {view->path, view->depth_path, view->mask_path};
    for (size_t index = 0; index < G_N_ELEMENTS(paths); index++)
        if (exists(paths[index]))
            g_ptr_array_add(reading->views->files, g_strdup(paths[index]));
    return false;
}

bool vlp_view_take(vlp_view_reading *reading, const vlp_view *view, GError **error) {
    vlp_camera camera =
        view->path || view->depth_camera.fx == 0 ? view->camera : view->depth_camera;
    if (!fit_camera(reading, &camera, view->name, vlp_view_picture(view), error))
        return false;
    vlp_views_add(reading->views, view->name, view->path, &camera);
    GArray *list = reading->views->list;
    vlp_view *taken = &g_array_index(list, vlp_view, list->len - 1);
    taken->mask_path = g_strdup(view->mask_path);
    taken->mask_inverted = view->mask_inverted;
    taken->record = view->record;
    return !view->depth_path || attach_depth(reading, view, taken, error);
}
