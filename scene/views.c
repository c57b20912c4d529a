#include "scene/views.h"

#include <fnmatch.h>

static void view_clear(void *element) {
    vlp_view *view = element;
    g_free(view->name);
    g_free(view->path);
}

vlp_views *vlp_views_new(void) {
    vlp_views *views = g_new(vlp_views, 1);
    views->list = g_array_new(FALSE, FALSE, sizeof(vlp_view));
    g_array_set_clear_func(views->list, view_clear);
    views->warnings = g_ptr_array_new_with_free_func(g_free);
    return views;
}

void vlp_views_free(vlp_views *views) {
    g_array_unref(views->list);
    g_ptr_array_unref(views->warnings);
    g_free(views);
}

void vlp_views_add(vlp_views *views, const char *name, const char *path, const vlp_camera *camera) {
    const vlp_view view = {g_strdup(name), g_strdup(path), *camera};
    g_array_append_val(views->list, view);
}

bool vlp_view_filter_passes(vlp_view_filter filter, const char *name) {
    return (!filter.only || fnmatch(filter.only, name, 0) == 0) &&
           (!filter.except || fnmatch(filter.except, name, 0) != 0);
}
