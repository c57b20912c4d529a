#include "app/host/jobs/ports/inputs.h"

#include "app/host/values/value_file.h"
#include "scene/io/calibration/calibration_file.h"

typedef struct fitted {
    vlp_calibration calibration; /* first, so that freeing it frees its cameras */
    vlp_rig rig;
} fitted;

static bool has_colour(const vlp_array *image) {
    const size_t count = vlp_shape_count(&image->shape);
    for (size_t index = 0; index < count; index += (size_t)image->shape.channels)
        if (fabs(vlp_array_get(image, index) - vlp_array_get(image, index + 2)) > 0)
            return true;
    return false;
}

static bool choose_rig(const vlp_value *calibration, vlp_value *image, vlp_rig *rig,
                       GError **error) {
    g_autoptr(vlp_buffer) pixels = vlp_value_part(image, 0, NULL, error);
    if (!pixels)
        return false;
    vlp_array seen = {.shape = *vlp_buffer_shape(pixels)};
    /* A grey camera's picture may have been saved as RGB. */
    if (calibration->rigs->count > 1 && seen.shape.channels >= 3) {
        if (!vlp_buffer_view(pixels, VLP_CPU, &seen, error))
            return false;
        seen.shape.channels = has_colour(&seen) ? 3 : 1;
    }
    return (image->kind == VLP_DISPARITY ? vlp_rigs_choose_for_disparity : vlp_rigs_choose)(
               calibration->rigs, image->name, &seen.shape, rig, error) ||
           vlp_blame(error, calibration->name);
}

/* An operation may ask for its rig more than once. */
static void warn_once(GPtrArray *warnings, char *warning) {
    if (g_ptr_array_find_with_equal_func(warnings, warning, g_str_equal, NULL))
        g_free(warning);
    else
        g_ptr_array_add(warnings, warning);
}

vlp_calibration *vlp_calibration_fit(const vlp_value *calibration, vlp_value *image,
                                     GPtrArray *warnings, GError **error) {
    vlp_rig rig;
    if (!choose_rig(calibration, image, &rig, error))
        return NULL;
    if (!calibration->rigs->of->cameras->width && vlp_rig_is_off_centre(&rig))
        warn_once(warnings,
                  g_strdup_printf("%s: its principal point, (%.0f, %.0f), is far from the "
                                  "middle of %d×%d images; it may be for another size",
                                  calibration->name, rig.cameras->cx, rig.cameras->cy,
                                  rig.cameras->width, rig.cameras->height));
    if (calibration->rigs->has_more_cameras)
        warn_once(warnings,
                  g_strdup_printf("%s: of its cameras, cam0 and cam1 are taken as the pair",
                                  calibration->name));
    fitted *made = g_new(fitted, 1);
    made->rig = rig;
    const bool bounded = rig.most_disparity > 0;
    made->calibration = (vlp_calibration){
        .size = sizeof(vlp_calibration),
        .raw = rig.raw,
        .cameras = {&made->rig.cameras[0], &made->rig.cameras[1]},
        .rectified = {&made->rig.rectified[0], &made->rig.rectified[1]},
        .least_disparity = bounded ? 0 : rig.rectified[0].cx - rig.rectified[1].cx,
        .most_disparity = bounded ? rig.most_disparity : INFINITY};
    return &made->calibration;
}

bool vlp_folder_has_calibration(const char *folder) {
    g_autofree char *path = vlp_calibration_default_path(folder);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static vlp_value *open_beside(vlp_value *image, GPtrArray *warnings) {
    g_autofree char *folder = g_path_get_dirname(image->name);
    if (!vlp_folder_has_calibration(folder))
        return NULL;
    g_autofree char *path = vlp_calibration_default_path(folder);
    g_autoptr(GError) error = NULL;
    g_autoptr(vlp_value) found =
        vlp_value_open_calibration(image->runtime, (const char *[]){path, NULL}, &error);
    vlp_rig rig;
    if (found && choose_rig(found, image, &rig, &error))
        return g_steal_pointer(&found);
    g_ptr_array_add(warnings, g_strdup_printf("%s; the file is not used", error->message));
    return NULL;
}

void vlp_calibration_find(vlp_job *job) {
    vlp_value *first = job->inputs[0];
    for (int port = 1; first && first->is_file && port < job->operation->input_count; port++)
        if (!job->inputs[port] && job->operation->inputs[port].kinds == VLP_CALIBRATION)
            job->inputs[port] = open_beside(first, job->warnings);
}
