/* Opens files as layers, off the interface's thread. */
#include "app/host/value_file.h"
#include "app/viewer/state.h"

typedef struct opening {
    vlp_task task;
    vlp_runtime *runtime;
    char *path;
    vlp_view_filter filter;
    bool select;
    vlp_value *value;
} opening;

static void open_value(vlp_task *task) {
    opening *file = (opening *)task;
    file->value =
        vlp_value_open(file->runtime, file->path, VLP_ANY_KIND, file->filter, &task->error);
}

static void add_layer(vlp_task *task, vlp_viewer *viewer) {
    opening *file = (opening *)task;
    g_autoptr(vlp_value) value = file->value;
    g_free(file->path);
    if (!value) {
        vlp_viewer_fail(viewer, task->error);
        return;
    }
    vlp_viewer_warn(viewer, vlp_value_warnings(value));
    vlp_layer *base = vlp_layers_find_base(&viewer->layers, value);
    const vlp_layer *layer = vlp_layers_add(&viewer->layers, value, NULL, base);
    if (file->select || !viewer->selected || (base && base == vlp_viewer_focus(viewer)))
        vlp_viewer_select(viewer, layer);
}

void vlp_viewer_open(vlp_viewer *viewer, const char *path, bool select) {
    opening *file = g_new(opening, 1);
    *file = (opening){{open_value, add_layer, NULL, VLP_FILE_LANE},
                      viewer->runtime,
                      g_strdup(path),
                      viewer->request->filter,
                      select,
                      NULL};
    vlp_tasks_start(viewer->tasks, &file->task);
}
