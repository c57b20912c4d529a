#include "app/host/jobs/ports/views_output.h"

#include "scene/cameras/pose.h"

vlp_camera vlp_posed_camera_copy(const vlp_camera *camera) {
    const size_t posed_size = offsetof(vlp_camera, unknown);
    vlp_camera copy = {0};
    if (camera && camera->size >= posed_size) {
        memcpy(&copy, camera, posed_size);
        copy.size = sizeof copy;
    }
    return copy;
}

bool vlp_posed_camera_check(const vlp_camera *camera, GError **error) {
    if (!camera->size)
        return VLP_REFUSE(error, "set a camera's `size` to sizeof(vlp_camera)");
    if (camera->lens != VLP_PERSPECTIVE && camera->lens != VLP_FISHEYE)
        return VLP_REFUSE(error, "%d is no lens model", (int)camera->lens);
    return vlp_camera_check(camera, error) || VLP_LOCATE(error, "a camera ");
}

/* A depth image stays behind, since its unit may no longer be the world's. */
bool vlp_views_output_add(vlp_value *output, const vlp_camera *camera, vlp_value *set, int64_t item,
                          GError **error) {
    const vlp_view *source = vlp_views_at(set->views, (size_t)item);
    if (!output)
        return VLP_REFUSE(error, "it is not wanted");
    vlp_camera posed = vlp_posed_camera_copy(camera);
    posed.width = source->camera.width;
    posed.height = source->camera.height;
    if (!vlp_posed_camera_check(&posed, error))
        return false;
    vlp_views_add(output->views, source->name, source->path, &posed);
    vlp_value_share_part(output, output->count, set, item, NULL);
    vlp_view *view = vlp_views_edit(output->views, (size_t)output->count++);
    view->mask_path = g_strdup(source->mask_path);
    view->mask_inverted = source->mask_inverted;
    return true;
}

bool vlp_views_output_check_part(int64_t item, const char *part, const vlp_shape *shape,
                                 GError **error) {
    for (int index = 0; item == VLP_WHOLE_SET && index < VLP_MARK_PARTS; index++)
        if (g_strcmp0(part, VLP_TIE_PARTS[index]) == 0)
            return vlp_kind_shape_check(VLP_POINTS, shape, error);
    return VLP_REFUSE(error, "views come from add_view, and only tie points are written");
}

bool vlp_views_output_finish(vlp_value *output, GError **error) {
    vlp_views_number_lenses(output->views);
    return vlp_value_ties(output, &(vlp_marks){0}, error);
}

static bool add_points(vlp_value *value, const vlp_preview *preview, GError **error) {
    GArray *places = g_array_new(FALSE, FALSE, 3 * sizeof(double));
    GArray *colours = g_array_new(FALSE, FALSE, 3);
    for (int64_t index = 0; index < preview->point_count; index++) {
        const float *point = preview->points + 3 * index;
        if (!isfinite(point[0] + point[1] + point[2]))
            continue;
        g_array_append_vals(places, (double[]){point[0], point[1], point[2]}, 1);
        g_array_append_vals(colours, preview->colours + 3 * index, 1);
    }
    g_auto(vlp_marks) ties = vlp_marks_of(places, colours, vlp_list_shape(colours->len, 3, VLP_U8),
                                          g_array_new(FALSE, FALSE, sizeof(vlp_sighting)));
    return vlp_value_adopt_ties(value, &ties, error);
}

/* A camera that is not yet sound is no error, and is left out. */
vlp_value *vlp_views_output_preview(vlp_runtime *runtime, const char *name,
                                    const vlp_preview *preview, GError **error) {
    vlp_views *views = vlp_views_new();
    for (int64_t index = 0; index < preview->camera_count; index++) {
        const vlp_camera camera = vlp_posed_camera_copy(vlp_preview_camera(preview, index));
        if (vlp_posed_camera_check(&camera, NULL) && camera.width > 0 && camera.height > 0)
            vlp_views_add(views, "", NULL, &camera);
    }
    g_autoptr(vlp_value) value = vlp_value_of_views(runtime, name, views);
    return add_points(value, preview, error) ? g_steal_pointer(&value) : NULL;
}
