#include "app/cli/summary/summary.h"

static const char *lens_name(const vlp_camera *camera) {
    if (camera->lens == VLP_FISHEYE)
        return "fisheye";
    for (size_t index = 0; index < G_N_ELEMENTS(camera->distortion); index++)
        if (camera->distortion[index] != 0)
            return "distorted";
    return "pinhole";
}

static void summarise_bare(const vlp_views *views, json_t *summary) {
    double focals = 0, positions = 0;
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_camera *camera = &vlp_views_at(views, index)->camera;
        focals += !(camera->unknown & VLP_UNKNOWN_FOCAL);
        positions += camera->position_source != VLP_NO_POSITION;
    }
    set_number(summary, "exif_focals", focals);
    set_number(summary, "positions", positions);
    set_number(summary, "control_points",
               (double)vlp_marks_count(&views->control, VLP_MARK_PLACES));
}

void vlp_summarise_views(const vlp_views *views, json_t *summary) {
    double least[3] = {NAN, NAN, NAN}, most[3] = {NAN, NAN, NAN}, focal[2] = {NAN, NAN};
    json_t *sizes = json_object(), *lenses = json_object();
    int cameras = 0;
    for (size_t index = 0; index < views->list->len; index++) {
        const vlp_camera *camera = &vlp_views_at(views, index)->camera;
        g_autofree char *size = g_strdup_printf("%dx%d", camera->width, camera->height);
        count_in(sizes, size);
        count_in(lenses, lens_name(camera));
        cameras = MAX(cameras, camera->device);
        focal[0] = fmin(focal[0], camera->fx);
        focal[1] = fmax(focal[1], camera->fx);
        enclose(least, most, camera->centre);
    }
    if (views->format) {
        json_object_set_new(summary, "format", json_string(views->format));
        json_object_set_new(summary, "source", vlp_json_text(views->source));
    }
    set_number(summary, "views", views->list->len);
    set_number(summary, "missing_images", (double)views->missing);
    set_number(summary, "depth_images", (double)vlp_views_count_depths(views));
    set_number(summary, "masks", (double)vlp_views_count_masks(views));
    set_number(summary, "cameras", cameras);
    json_object_set_new(summary, "lenses", lenses);
    json_object_set_new(summary, "sizes", sizes);
    set_numbers(summary, "focal_range", focal, 2);
    if (vlp_views_are_bare(views)) {
        summarise_bare(views, summary);
    } else {
        set_numbers(summary, "centres_from", least, 3);
        set_numbers(summary, "centres_to", most, 3);
    }
    vlp_datum_add(summary, &views->datum);
}

static json_t *with_camera(json_t *entry, const vlp_camera *camera) {
    set_numbers(entry, "size", (double[]){camera->width, camera->height}, 2);
    set_numbers(entry, "focal", (double[]){camera->fx, camera->fy}, 2);
    set_numbers(entry, "principal_point", (double[]){camera->cx, camera->cy}, 2);
    set_number(entry, "skew", camera->skew);
    json_object_set_new(entry, "lens", json_string(lens_name(camera)));
    set_numbers(entry, "distortion", camera->distortion, G_N_ELEMENTS(camera->distortion));
    set_numbers(entry, "rotation", camera->rotation, G_N_ELEMENTS(camera->rotation));
    set_numbers(entry, "centre", camera->centre, G_N_ELEMENTS(camera->centre));
    return entry;
}

static json_t *with_priors(json_t *entry, const vlp_camera *camera) {
    set_numbers(entry, "size", (double[]){camera->width, camera->height}, 2);
    set_number(entry, "camera", camera->device);
    set_number(entry, "quarter_turns", camera->quarter_turns);
    if (!(camera->unknown & VLP_UNKNOWN_FOCAL))
        set_numbers(entry, "focal", (double[]){camera->fx, camera->fy}, 2);
    if (camera->position_source) {
        set_numbers(entry, "position", camera->position, 3);
        set_numbers(entry, "accuracy", camera->accuracy, 2);
    }
    return entry;
}

static json_t *describe(const vlp_view *view) {
    json_t *entry = json_pack("{soso}", "name", vlp_json_text(view->name), "image",
                              view->path ? vlp_json_text(view->path) : json_null());
    if (view->mask_path)
        json_object_set_new(entry, "mask", vlp_json_text(view->mask_path));
    if (view->mask_inverted)
        json_object_set_new(entry, "mask_inverted", json_true());
    if (view->depth_path) {
        json_object_set_new(entry, "depth", vlp_json_text(view->depth_path));
        set_number(entry, "depth_scale", view->depth_scale);
    }
    if (view->depth_camera.width)
        json_object_set_new(entry, "depth_camera", with_camera(json_object(), &view->depth_camera));
    return (view->camera.unknown ? with_priors : with_camera)(entry, &view->camera);
}

void vlp_summarise_each_view(const vlp_views *views, json_t *summary) {
    json_t *list = json_array();
    for (size_t index = 0; index < views->list->len; index++)
        json_array_append_new(list, describe(vlp_views_at(views, index)));
    json_object_set_new(summary, "list", list);
}
