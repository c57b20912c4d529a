/* Which layer is selected. */
#include "app/viewer/state.h"

vlp_layer *vlp_viewer_selected(const vlp_viewer *viewer) {
    return vlp_layers_find(&viewer->layers, viewer->selected);
}

vlp_layer *vlp_viewer_focus(const vlp_viewer *viewer) {
    vlp_layer *selected = vlp_viewer_selected(viewer);
    return selected ? vlp_layer_root(selected) : NULL;
}

void vlp_viewer_select(vlp_viewer *viewer, const vlp_layer *layer) {
    viewer->selected = layer->id;
    vlp_viewer_offer(viewer);
}

void vlp_viewer_select_next(vlp_viewer *viewer, int step) {
    guint index;
    if (!g_ptr_array_find(viewer->layers.list, vlp_viewer_selected(viewer), &index))
        return;
    const int next = CLAMP((int)index + step, 0, (int)viewer->layers.list->len - 1);
    vlp_viewer_select(viewer, vlp_layers_at(&viewer->layers, (guint)next));
}

void vlp_viewer_remove(vlp_viewer *viewer, vlp_layer *layer) {
    const vlp_layer *base = layer->base;
    if (viewer->scene_view.job && viewer->scene_view.asked.layer == layer->id)
        vlp_job_cancel(viewer->scene_view.job);
    vlp_layers_remove(&viewer->layers, layer);
    if (vlp_viewer_selected(viewer))
        return;
    viewer->selected = 0;
    if (viewer->layers.list->len)
        vlp_viewer_select(viewer, base ? base : vlp_layers_at(&viewer->layers, 0));
}
