/* Joins sets of views, as a scene does when it learns from more of them. */
#include "scene/cameras/views.h"
#include "scene/io/path.h"
#include "scene/io/text.h"

/* A fixed camera's later photographs may have the earlier ones' names, so a name and a pose tell a
 * view only once its file has gone. */
char *vlp_view_name_and_pose(const vlp_view *view) {
    GString *key = g_string_new(view->name);
    for (int index = 0; index < 12; index++)
        g_string_append_printf(
            key, " %a",
            0.0 + (index < 9 ? view->camera.rotation[index] : view->camera.centre[index - 9]));
    return g_string_free(key, FALSE);
}

/* NULL if its file has gone. */
static char *file_of(const vlp_view *view) {
    const char *path = vlp_view_picture(view);
    return path && g_file_test(path, G_FILE_TEST_EXISTS) ? vlp_file_identity(path) : NULL;
}

static char *absolute(const char *path) {
    return path ? vlp_path_absolute(path) : NULL;
}

void vlp_views_append(vlp_views *views, const vlp_view *original) {
    vlp_view view = *original;
    view.name = g_strdup(view.name);
    view.path = absolute(view.path);
    view.depth_path = absolute(view.depth_path);
    view.mask_path = absolute(view.mask_path);
    g_array_append_val(views->list, view);
}

void vlp_views_merge(vlp_views *views, const vlp_views *more) {
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (guint index = views->list->len; index-- > 0;) {
        const vlp_view *earlier = vlp_views_at(views, index);
        char *file = file_of(earlier);
        g_hash_table_insert(places, file ? file : vlp_view_name_and_pose(earlier),
                            g_memdup2(&index, sizeof index));
    }
    for (guint index = 0; index < more->list->len; index++) {
        const vlp_view *view = vlp_views_at(more, index);
        g_autofree char *file = file_of(view), *pose = vlp_view_name_and_pose(view);
        const guint *repeated = file ? g_hash_table_lookup(places, file) : NULL;
        repeated = repeated ? repeated : g_hash_table_lookup(places, pose);
        vlp_views_append(views, view);
        if (repeated)
            g_array_remove_index_fast(views->list, *repeated);
    }
}
