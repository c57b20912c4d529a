/* The visible meshes, points and tie points. They reach GL when they are first shown, and are drawn
 * again only when the view changes. */
#include "app/viewer/base/first_view.h"
#include "app/viewer/view3d/view3d.h"

/* In pixels of the interface. */
static const double SMALLEST_POINT = 1.5, LARGEST_POINT = 8, LARGEST_TIE_POINT = 3;

typedef struct packing {
    vlp_task task;
    int layer;
    vlp_value *value;
    vlp_framing framing;
    vlp_packed_mesh packed;
    vlp_model model; /* which takes the earlier one's place once it is whole */
    vlp_model_loading loading;
} packing;

static void enclose_cameras(const vlp_views *views, bool has_points, vlp_box *box) {
    for (size_t index = 0; index < views->list->len; index++)
        for (int axis = 0; axis < 3; axis++) {
            const double place = vlp_views_at(views, index)->camera.centre[axis];
            box->least[axis] = index || has_points ? fmin(box->least[axis], place) : place;
            box->most[axis] = index || has_points ? fmax(box->most[axis], place) : place;
        }
}

static void pack_meshes(packing *work, const vlp_mesh *meshes, size_t count) {
    work->framing = vlp_framing_of(meshes, count);
    vlp_meshes_pack(meshes, count, work->framing.centre, work->framing.radius,
                    vlp_runtime_read_limit(work->value->runtime), &work->packed, &work->task.error);
}

static void pack_set(vlp_task *task) {
    packing *work = (packing *)task;
    vlp_marks ties;
    if (!vlp_value_ties(work->value, &ties, &task->error))
        return;
    pack_meshes(
        work,
        &(vlp_mesh){.vertices = ties.of[VLP_MARK_PLACES], .colours = ties.of[VLP_MARK_LABELS]}, 1);
    enclose_cameras(work->value->views, vlp_marks_count(&ties, VLP_MARK_PLACES) > 0,
                    &work->framing.bounds);
}

static void pack(vlp_task *task) {
    packing *work = (packing *)task;
    const size_t count = (size_t)work->value->count;
    g_autofree vlp_mesh *meshes = g_new(vlp_mesh, count);
    for (size_t item = 0; item < count; item++)
        if (!vlp_value_mesh(work->value, (int64_t)item, &meshes[item], &task->error))
            return;
    pack_meshes(work, meshes, count);
}

/* A run with other settings keeps the user's view, so that the results can be compared. What is
 * made from a scene starts with the scene's. */
static void reframe(const vlp_document *document, vlp_layer *layer, const vlp_framing *framing) {
    const vlp_framing *before = &layer->framing;
    const vlp_layer *source = vlp_layers_find(&document->layers, layer->source);
    const bool alike = layer->is_framed && framing->likely_up == before->likely_up &&
                       fabs(log2(framing->radius / before->radius)) < 1;
    const bool keeps = alike || layer->keeps_orbit;
    layer->framing = *framing;
    layer->bounds = framing->bounds;
    layer->is_framed = true;
    layer->keeps_orbit = false;
    if (keeps)
        return;
    if (source && source->value->scene && vlp_boxes_share_view(&source->bounds, &layer->bounds)) {
        layer->up = source->up;
        layer->orbit = source->orbit;
    } else {
        layer->up = vlp_layer_has_vantage(layer) ? vlp_vantage_likely_up(&layer->value->vantage)
                                                 : framing->likely_up;
        vlp_layer_reset_orbit(layer);
    }
}

/* The view follows a preview as it grows, until the user steers. The result may have another frame.
 */
static void reframe_set(vlp_layer *layer, vlp_drawable *drawable, const vlp_framing *framing) {
    const bool is_steered = !vlp_orbit_equal(&layer->orbit, &drawable->first_orbit);
    const bool alike = layer->is_framed && vlp_boxes_share_view(&layer->bounds, &framing->bounds) &&
                       (layer->is_preview ? is_steered : !drawable->is_of_preview);
    const bool keeps = alike || layer->keeps_orbit;
    layer->framing = *framing;
    layer->bounds = framing->bounds;
    layer->is_framed = true;
    layer->keeps_orbit = false;
    drawable->is_of_preview = layer->is_preview;
    if (keeps)
        return;
    layer->up = vlp_views_likely_up(layer->value->views, layer->bounds.least);
    vlp_layer_reset_orbit(layer);
    drawable->first_orbit = layer->orbit;
}

static void show_model(vlp_view3d *view3d, vlp_layer *layer, packing *work) {
    vlp_drawable *drawable = vlp_drawable_of(view3d, layer);
    const vlp_model earlier = drawable->model;
    drawable->model = work->model;
    work->model = earlier;
    view3d->geometry.shown.content = 0;
    if (work->task.error) {
        vlp_blame(&work->task.error, work->value->name);
        vlp_messages_fail(&view3d->document->messages, work->task.error);
    } else if (work->value->views) {
        reframe_set(layer, drawable, &work->framing);
    } else {
        reframe(view3d->document, layer, &work->framing);
    }
}

/* A large one reaches GL over several frames. */
static void load_model(vlp_task *task, void *owner) {
    vlp_view3d *view3d = owner;
    vlp_document *document = view3d->document;
    packing *work = (packing *)task;
    vlp_layer *layer = vlp_layers_find(&document->layers, work->layer);
    const bool is_wanted = layer && layer->value == work->value && !document->closing;
    if (is_wanted && !task->error &&
        vlp_model_load(&work->model, &work->packed, &work->loading, &task->error) &&
        !work->loading.is_done) {
        task->work = NULL;
        vlp_tasks_start(document->tasks, work, sizeof *work);
        return;
    }
    if (is_wanted)
        show_model(view3d, layer, work);
    vlp_model_clear(&work->model);
    vlp_tasks_discard(document->tasks, work->packed.vertices, g_free);
    vlp_tasks_discard(document->tasks, work->value, vlp_value_unref);
}

static void ask_for_model(vlp_view3d *view3d, vlp_layer *layer) {
    const packing work = {
        .task = {layer->value->views ? pack_set : pack, load_model, view3d, VLP_FILE_LANE, NULL},
        .layer = layer->id,
        .value = vlp_value_ref(layer->value)};
    vlp_drawable_of(view3d, layer)->model_revision = layer->revision;
    vlp_tasks_start(view3d->document->tasks, &work, sizeof work);
}

void vlp_geometry_load(vlp_view3d *view3d) {
    for (vlp_layer *layer = view3d->document->layers.first; layer; layer = layer->next) {
        const bool needed = layer->visible || layer->id == view3d->document->selected;
        if (vlp_layer_is_geometry(layer) && needed &&
            vlp_drawable_of(view3d, layer)->model_revision != layer->revision)
            ask_for_model(view3d, layer);
    }
}

/* The size is large enough that points which cover a surface leave few holes in it. */
static float point_size(const vlp_view3d *view3d, const vlp_layer *layer) {
    const vlp_eye *eye = &view3d->eye;
    const vlp_orbit *fit = &layer->framing.fits[layer->framing.likely_up];
    const double across = fit->distance / fit->focal * eye->camera.fx / eye->distance;
    const double spacing =
        across / sqrt((double)MAX(vlp_drawable_of(view3d, layer)->model.vertex_count, 1));
    const double pixel = view3d->canvas->painter.line_width;
    const double largest = layer->value->views ? LARGEST_TIE_POINT : LARGEST_POINT;
    return (float)CLAMP(1.3 * spacing, SMALLEST_POINT * pixel, largest * pixel);
}

static void redraw(vlp_view3d *view3d) {
    vlp_geometry_frames *frames = &view3d->geometry;
    g_autoptr(GArray) instances = g_array_new(FALSE, FALSE, sizeof(vlp_model_instance));
    for (const vlp_layer *layer = view3d->document->layers.first; layer; layer = layer->next) {
        const vlp_model *model = &vlp_drawable_of(view3d, layer)->model;
        if (!layer->visible || !model->vertex_array || !vlp_layer_is_geometry(layer))
            continue;
        vlp_model_instance instance = {.model = model,
                                       .unit = layer->framing.radius,
                                       .opacity = layer->paint.opacity,
                                       .point_size = point_size(view3d, layer),
                                       .clay = layer->look != VLP_COLOUR_LOOK || !model->coloured};
        memcpy(instance.origin, layer->framing.centre, sizeof instance.origin);
        g_array_append_val(instances, instance);
    }
    g_autoptr(GError) error = NULL;
    frames->failed =
        !vlp_model_pass_draw(&frames->pass, (const void *)instances->data, instances->len,
                             &view3d->eye, vlp_clip_box(view3d->document), &error);
    if (frames->failed)
        vlp_messages_fail(&view3d->document->messages, error);
}

void vlp_geometry_draw(vlp_view3d *view3d, const vlp_orbit *orbit) {
    vlp_geometry_frames *frames = &view3d->geometry;
    const vlp_redraw_key key =
        vlp_redraw_key_of(view3d->canvas, orbit, VLP_GEOMETRY_KINDS | VLP_VIEWS);
    if (!key.content)
        return;
    if (!vlp_redraw_key_equal(&key, &frames->shown))
        redraw(view3d);
    frames->shown = key;
    if (!frames->failed)
        vlp_model_pass_show(&frames->pass);
}
