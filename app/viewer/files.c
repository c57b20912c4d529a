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
    bool two_levels;
} opening;

/* Black and one other level. A photograph ends the search within its first pixels. */
static bool has_two_levels(vlp_value *value) {
    g_autoptr(vlp_buffer) buffer =
        value->kind == VLP_IMAGE ? vlp_value_part(value, 0, NULL, NULL) : NULL;
    vlp_array array;
    if (!buffer || !vlp_buffer_view(buffer, VLP_CPU, &array, NULL))
        return false;
    const size_t count = vlp_shape_count(&array.shape);
    double lit = 0;
    for (size_t index = 0; index < count; index++) {
        const double level = vlp_array_get(&array, index);
        if (level != 0 && lit != 0 && level != lit)
            return false;
        lit = level != 0 ? level : lit;
    }
    return true;
}

static void open_value(vlp_task *task) {
    opening *file = (opening *)task;
    file->value =
        vlp_value_open(file->runtime, file->path, VLP_ANY_KIND, file->filter, &task->error);
    file->two_levels = file->value && has_two_levels(file->value);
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
    vlp_layer *layer = vlp_layers_add_file(&viewer->layers, value);
    layer->two_levels = file->two_levels;
    if (file->select || !viewer->selected ||
        (layer->base && layer->base == vlp_viewer_focus(viewer)))
        viewer->selected = layer->id;
    /* Also where the selection stays, since the file may complete a pair. */
    vlp_viewer_offer(viewer);
}

void vlp_viewer_open(vlp_viewer *viewer, const char *path, bool select) {
    opening *file = g_new(opening, 1);
    *file = (opening){{open_value, add_layer, NULL, VLP_FILE_LANE},
                      viewer->runtime,
                      g_strdup(path),
                      viewer->request->filter,
                      select,
                      NULL,
                      false};
    vlp_tasks_start(viewer->tasks, &file->task);
}
