/* The 3D view's start and end, and its moves from one layer's world to another's. */
#include "app/viewer/view3d/view3d.h"

static void free_drawable(void *memory) {
    vlp_drawable *drawable = memory;
    vlp_model_clear(&drawable->model);
    vlp_texture_clear(&drawable->picture.image);
    vlp_texture_clear(&drawable->picture.depth);
    vlp_texture_clear(&drawable->picture.visibility);
    g_free(drawable);
}

bool vlp_view3d_init(vlp_view3d *view3d, vlp_canvas *canvas, GError **error) {
    *view3d = (vlp_view3d){.document = canvas->document, .canvas = canvas};
    if (!vlp_view3d_pass_init(&view3d->pass, error) ||
        !vlp_model_pass_init(&view3d->geometry.pass, error))
        return false;
    view3d->drawables = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, free_drawable);
    return true;
}

/* Ends all that belongs to one world. */
static void leave_world(vlp_view3d *view3d) {
    vlp_through_camera_leave(view3d);
    vlp_inspection_close(view3d);
    view3d->document->clip = (vlp_clip){0};
    view3d->held_face = 0;
}

void vlp_view3d_clear(vlp_view3d *view3d) {
    leave_world(view3d);
    g_hash_table_unref(view3d->drawables);
}

void vlp_view3d_forget(vlp_view3d *view3d, const vlp_layer *layer) {
    if (!layer || layer->value->scene)
        vlp_scenes_cancel(view3d);
    if (!layer || layer->id == view3d->document->orbit_owner)
        leave_world(view3d);
    vlp_layer_entry_drop(view3d->drawables, layer);
}

/* Overlapping is not enough, since unrelated things often lie about the origin. */
static bool share_a_world(const vlp_document *document, const vlp_layer *a, const vlp_layer *b) {
    const vlp_graph *graph = document->graph;
    bool related = a->visible && b->visible;
    for (guint index = 0; !related && index < graph->nodes->len; index++)
        related = vlp_graph_depends(graph, a->link.node, vlp_graph_at(graph, index)->id) &&
                  vlp_graph_depends(graph, b->link.node, vlp_graph_at(graph, index)->id);
    return related && vlp_boxes_share_view(&a->bounds, &b->bounds);
}

void vlp_view3d_adopt(vlp_view3d *view3d, vlp_layer *layer) {
    const vlp_layer *last =
        vlp_layers_find(&view3d->document->layers, view3d->document->orbit_owner);
    if (last && last != layer && share_a_world(view3d->document, last, layer)) {
        const double radius = layer->orbit.radius;
        layer->orbit = last->orbit;
        layer->orbit.radius = radius;
    } else if (last && last != layer) {
        leave_world(view3d);
    }
    view3d->document->orbit_owner = layer->id;
}

/* Asked again, it steps back from a subject to the whole. */
void vlp_view3d_fit(vlp_view3d *view3d, vlp_layer *focus) {
    const vlp_orbit before = focus->orbit;
    vlp_through_camera_leave(view3d);
    vlp_layer_reset_orbit(focus);
    if (!vlp_orbit_equal(&before, &focus->orbit) ||
        !(focus->value->remembered || vlp_layer_has_vantage(focus)))
        return;
    const vlp_orbit whole = vlp_orbit_around(focus->bounds.least, focus->bounds.most);
    memcpy(focus->orbit.target, whole.target, sizeof whole.target);
    focus->orbit.distance = whole.distance;
    focus->orbit.focal = whole.focal;
}
