/* The canvas for a mesh or points. They reach GL when they are first shown, and are drawn again
 * only when the view changes. */
#include "app/viewer/state.h"

#include <math.h>

/* In pixels of the interface. */
static const double SMALLEST_POINT = 1.5, LARGEST_POINT = 8;

typedef struct packing {
    vlp_task task;
    int layer;
    vlp_value *value;
    vlp_framing framing;
    vlp_packed_mesh packed;
} packing;

static void pack(vlp_task *task) {
    packing *work = (packing *)task;
    const size_t count = (size_t)work->value->count;
    g_autofree vlp_mesh *meshes = g_new(vlp_mesh, count);
    for (size_t item = 0; item < count; item++)
        if (!vlp_value_mesh(work->value, (int64_t)item, &meshes[item], &task->error))
            return;
    work->framing = vlp_framing_of(meshes, count);
    vlp_meshes_pack(meshes, count, work->framing.centre, work->framing.radius,
                    vlp_runtime_read_limit(work->value->runtime), &work->packed, &task->error);
}

/* A run with other settings keeps the user's view, so that the results can be compared. */
static void reframe(vlp_layer *layer, const vlp_framing *framing) {
    vlp_figure *figure = &layer->figure;
    const bool alike = figure->framing.radius > 0 &&
                       framing->likely_up == figure->framing.likely_up &&
                       fabs(log2(framing->radius / figure->framing.radius)) < 1;
    const double scale = figure->framing.radius / framing->radius;
    figure->framing = *framing;
    if (alike) {
        layer->orbit.distance *= scale;
        for (int axis = 0; axis < 3; axis++)
            layer->orbit.target[axis] *= scale;
    } else {
        figure->up = framing->likely_up;
        vlp_layer_reset_orbit(layer);
    }
}

static void load_model(vlp_task *task, vlp_viewer *viewer) {
    packing *work = (packing *)task;
    g_autoptr(vlp_value) value = work->value;
    g_auto(vlp_packed_mesh) packed = work->packed;
    vlp_layer *layer = vlp_layers_find(&viewer->layers, work->layer);
    if (!layer || layer->value != value)
        return;
    if (task->error || !vlp_model_load(&layer->figure.model, &packed, &task->error)) {
        vlp_model_clear(&layer->figure.model);
        vlp_blame(&task->error, value->name);
        vlp_viewer_fail(viewer, task->error);
        return;
    }
    reframe(layer, &work->framing);
    viewer->mesh_view.shown.layer = 0;
}

static void ask_for_model(vlp_viewer *viewer, vlp_layer *layer) {
    packing *work = g_new(packing, 1);
    *work = (packing){.task = {pack, load_model, NULL, VLP_FILE_LANE},
                      .layer = layer->id,
                      .value = vlp_value_ref(layer->value)};
    layer->figure.is_asked = true;
    vlp_tasks_start(viewer->tasks, &work->task);
}

/* Large enough that points which cover a surface leave few holes in it. */
static float point_size(const vlp_viewer *viewer, const vlp_layer *layer, int side) {
    const vlp_figure *figure = &layer->figure;
    const double zoom = figure->framing.fits[figure->up].distance / layer->orbit.distance;
    const double spacing = zoom * side / sqrt((double)MAX(figure->model.vertex_count, 1));
    const double pixel = viewer->painter.line_width;
    return (float)CLAMP(1.3 * spacing, SMALLEST_POINT * pixel, LARGEST_POINT * pixel);
}

static bool same_picture(const vlp_mesh_frame *a, const vlp_mesh_frame *b) {
    return a->layer == b->layer && a->up == b->up && a->clay == b->clay && a->width == b->width &&
           a->height == b->height && vlp_orbit_equal(&a->orbit, &b->orbit);
}

static void update_picture(vlp_viewer *viewer, const vlp_layer *layer) {
    vlp_mesh_view *view = &viewer->mesh_view;
    const vlp_figure *figure = &layer->figure;
    const float density = vlp_window_density(&viewer->window);
    const vlp_mesh_frame frame = {layer->id,
                                  layer->orbit,
                                  figure->up,
                                  figure->clay || !figure->model.coloured,
                                  (int)lrintf(viewer->painter.canvas.width * density),
                                  (int)lrintf(viewer->painter.canvas.height * density)};
    if (same_picture(&frame, &view->shown))
        return;
    const vlp_shot shot = {
        vlp_framing_camera(&figure->framing, frame.up, &frame.orbit, frame.width, frame.height),
        frame.orbit.distance, point_size(viewer, layer, MIN(frame.width, frame.height)),
        frame.clay};
    g_autoptr(GError) error = NULL;
    view->shown = frame;
    view->failed = !vlp_stage_shoot(&view->stage, &figure->model, &shot, &error);
    if (view->failed)
        vlp_viewer_fail(viewer, error);
}

void vlp_mesh_view_draw(vlp_viewer *viewer, vlp_layer *layer, const vlp_pointer *pointer) {
    const vlp_model *model = &layer->figure.model;
    if (!layer->figure.is_asked)
        ask_for_model(viewer, layer);
    if (!model->vertex_array)
        return;
    vlp_steer(layer, viewer->painter.canvas, pointer);
    update_picture(viewer, layer);
    if (viewer->mesh_view.failed)
        return;
    vlp_stage_show(&viewer->mesh_view.stage, &viewer->painter);
    g_strlcpy(viewer->status.readout, model->vertex_count ? VLP_STEERING_HINT : "It is empty",
              sizeof viewer->status.readout);
}
