/* Joins sets of views, as a scene does when it learns from more of them. */
#include "scene/io/path.h"
#include "scene/io/text.h"
#include "scene/views.h"

static bool same_pose(const vlp_camera *a, const vlp_camera *b) {
    bool same = true;
    for (int index = 0; index < 9; index++)
        same &= a->rotation[index] == b->rotation[index] &&
                a->centre[index / 3] == b->centre[index / 3];
    return same;
}

/* A fixed camera's later photographs may have the earlier ones' names, so a name and a pose tell a
 * view only once its file has gone. */
static bool has_moved_to(const vlp_view *earlier, const vlp_view *view) {
    return strcmp(earlier->name, view->name) == 0 && same_pose(&earlier->camera, &view->camera) &&
           !(earlier->path && g_file_test(earlier->path, G_FILE_TEST_EXISTS));
}

static guint find_repeated(const vlp_views *views, const GPtrArray *files, const vlp_view *view) {
    g_autofree char *file = view->path && files->len ? vlp_file_identity(view->path) : NULL;
    guint index = 0;
    while (index < files->len && !(file && g_strcmp0(files->pdata[index], file) == 0) &&
           !has_moved_to(vlp_views_at(views, index), view))
        index++;
    return index;
}

static char *absolute(const char *path) {
    return path ? vlp_path_absolute(path) : NULL;
}

void vlp_views_merge(vlp_views *views, const vlp_views *more) {
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    for (guint index = 0; index < views->list->len; index++) {
        const char *path = vlp_views_at(views, index)->path;
        g_ptr_array_add(files, path ? vlp_file_identity(path) : NULL);
    }
    for (guint index = 0; index < more->list->len; index++) {
        vlp_view view = *vlp_views_at(more, index);
        const guint repeated = find_repeated(views, files, &view);
        view.name = g_strdup(view.name);
        view.path = absolute(view.path);
        view.depth_path = absolute(view.depth_path);
        g_array_append_val(views->list, view);
        if (repeated < files->len)
            g_array_remove_index_fast(views->list, repeated);
    }
}
