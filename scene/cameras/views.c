#include "scene/cameras/views.h"

#include "scene/io/path.h"

#include <fnmatch.h>
#include <math.h>

enum { STEPS_A_PIXEL = 1000 };
static const double USUAL_FOCAL = 1.2; /* in longer sides */

static void view_clear(void *element) {
    vlp_view *view = element;
    g_free(view->name);
    g_free(view->path);
    g_free(view->depth_path);
    g_free(view->mask_path);
}

vlp_views *vlp_views_new(void) {
    vlp_views *views = g_new0(vlp_views, 1);
    views->list = g_array_new(FALSE, FALSE, sizeof(vlp_view));
    g_array_set_clear_func(views->list, view_clear);
    views->warnings = g_ptr_array_new_with_free_func(g_free);
    views->files = g_ptr_array_new_with_free_func(g_free);
    return views;
}

void vlp_views_free(vlp_views *views) {
    g_array_unref(views->list);
    g_ptr_array_unref(views->warnings);
    g_ptr_array_unref(views->files);
    g_free(views->source);
    g_free(views->model);
    vlp_marks_clear(&views->control);
    g_free(views);
}

void vlp_views_add(vlp_views *views, const char *name, const char *path, const vlp_camera *camera) {
    const vlp_view view = {.name = g_strdup(name), .path = g_strdup(path), .camera = *camera};
    g_array_append_val(views->list, view);
}

vlp_camera vlp_bare_camera(int32_t width, int32_t height, double focal) {
    const double guess = focal > 0 ? focal : USUAL_FOCAL * MAX(width, height);
    return (vlp_camera){sizeof(vlp_camera),
                        width,
                        height,
                        guess,
                        guess,
                        width / 2.0,
                        height / 2.0,
                        .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                        .unknown = VLP_UNKNOWN_POSE | VLP_UNKNOWN_LENS |
                                   (focal > 0 ? 0 : VLP_UNKNOWN_FOCAL)};
}

size_t vlp_views_count_depths(const vlp_views *views) {
    size_t count = 0;
    for (size_t index = 0; index < views->list->len; index++)
        count += vlp_views_at(views, index)->depth_path != NULL;
    return count;
}

size_t vlp_views_count_masks(const vlp_views *views) {
    size_t count = 0;
    for (size_t index = 0; index < views->list->len; index++)
        count += vlp_views_at(views, index)->mask_path != NULL;
    return count;
}

/* The same for views that differ only in pose, or by the rounding of their projection matrices. */
static GBytes *intrinsics_of(const vlp_camera *camera) {
    double numbers[8 + G_N_ELEMENTS(camera->distortion)] = {
        camera->width, camera->height, camera->fx,   camera->fy,
        camera->cx,    camera->cy,     camera->skew, camera->lens};
    for (int index = 0; index < 8; index++)
        numbers[index] = (double)llround(numbers[index] * STEPS_A_PIXEL);
    memcpy(numbers + 8, camera->distortion, sizeof camera->distortion);
    return g_bytes_new(numbers, sizeof numbers);
}

void vlp_views_number_lenses(vlp_views *views) {
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (size_t index = 0; index < views->list->len; index++) {
        vlp_camera *camera = &vlp_views_edit(views, index)->camera;
        g_autoptr(GBytes) lens = intrinsics_of(camera);
        const vlp_camera *first = g_hash_table_lookup(firsts, lens);
        if (!first)
            g_hash_table_insert(firsts, g_steal_pointer(&lens), camera);
        camera->device = first ? first->device : (int32_t)g_hash_table_size(firsts);
    }
}

static vlp_view_filter copy_filter(vlp_view_filter filter, char *(*copy_path)(const char *)) {
    filter.only = g_strdup(filter.only);
    filter.except = g_strdup(filter.except);
    filter.masks = filter.masks ? copy_path(filter.masks) : NULL;
    filter.positions = filter.positions ? copy_path(filter.positions) : NULL;
    filter.control = filter.control ? copy_path(filter.control) : NULL;
    return filter;
}

vlp_view_filter vlp_view_filter_copy(vlp_view_filter filter) {
    return copy_filter(filter, vlp_path_absolute);
}

vlp_view_filter vlp_view_filter_copy_typed(vlp_view_filter filter) {
    return copy_filter(filter, g_strdup);
}

void vlp_view_filter_drop_survey(vlp_view_filter *filter) {
    g_free((char *)filter->positions);
    g_free((char *)filter->control);
    filter->positions = filter->control = NULL;
}

void vlp_view_filter_clear(vlp_view_filter *filter) {
    g_free((char *)filter->only);
    g_free((char *)filter->except);
    g_free((char *)filter->masks);
    g_free((char *)filter->positions);
    g_free((char *)filter->control);
    *filter = (vlp_view_filter){0};
}

static bool matches(const char *glob, const char *name) {
    const char *slash = strrchr(name, '/');
    return fnmatch(glob, name, 0) == 0 || (slash && fnmatch(glob, slash + 1, 0) == 0);
}

bool vlp_view_filter_passes(vlp_view_filter filter, const char *name) {
    return (!filter.only || matches(filter.only, name)) &&
           !(filter.except && matches(filter.except, name));
}
