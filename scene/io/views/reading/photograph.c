#include "scene/image/photograph.h"
#include "scene/io/array/array_file.h"
#include "scene/io/views/reading/parts.h"

#include <voxloupe/host.h>

/* What stands in for the photograph of a frame that has only depth. */
static bool make_grey(const vlp_camera *camera, size_t max_bytes, vlp_array *array,
                      GError **error) {
    if (!vlp_array_allocate(array, vlp_image_shape(camera->width, camera->height, 1, VLP_U8),
                            max_bytes, error))
        return false;
    memset(array->data, 128, vlp_shape_bytes(&array->shape));
    return true;
}

static bool fits(const vlp_camera *camera, const vlp_shape *shape, bool may_be_reduced) {
    const int step = may_be_reduced ? vlp_reduction_of(camera, shape) : 1;
    return shape->extent[0] == (camera->height + step - 1) / step &&
           shape->extent[1] == (camera->width + step - 1) / step;
}

static bool read_picture(const vlp_view *view, int least_side, size_t max_bytes, vlp_array *array,
                         GError **error) {
    if (!view->path && view->depth_path)
        return make_grey(&view->camera, max_bytes, array, error);
    if (!view->path)
        return VLP_REFUSE(error, "the view %s has no photograph", view->name);
    /* Poses refer to the pixels as stored, so the picture is not turned upright. */
    const vlp_read_options options = {
        .max_bytes = max_bytes, .kind = VLP_IMAGE, .least_side = least_side};
    if (!vlp_array_read(view->path, options, array, error))
        return false;
    return fits(&view->camera, &array->shape, least_side > 0) ||
           VLP_REFUSE(error, "%s: its size is not its camera's, %d×%d", view->path,
                      view->camera.width, view->camera.height);
}

bool vlp_view_photograph_read(const vlp_view *view, int least_side, size_t max_bytes,
                              vlp_array *array, GError **error) {
    if (!read_picture(view, least_side, max_bytes, array, error))
        return false;
    g_auto(vlp_array) mask = {0};
    if (view->mask_path && !vlp_view_mask_read(view, max_bytes, &mask, error))
        return false;
    return !mask.data || vlp_photograph_mask(array, &mask, max_bytes, error);
}
