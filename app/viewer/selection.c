/* Which layer is selected, and the operation that is offered for it. */
#include "app/viewer/state.h"

vlp_layer *vlp_viewer_selected(const vlp_viewer *viewer) {
    return vlp_layers_find(&viewer->layers, viewer->selected);
}

vlp_layer *vlp_viewer_focus(const vlp_viewer *viewer) {
    vlp_layer *selected = vlp_viewer_selected(viewer);
    return selected ? vlp_layer_root(selected) : NULL;
}

/* The first required input that accepts the value, or VLP_MAX_PORTS. */
static int port_for(const vlp_declaration *operation, const vlp_value *value) {
    for (int port = 0; port < operation->input_count; port++)
        if (!(operation->inputs[port].flags & VLP_OPTIONAL) &&
            vlp_port_accepts(&operation->inputs[port], value))
            return port;
    return VLP_MAX_PORTS;
}

void vlp_viewer_select(vlp_viewer *viewer, const vlp_layer *layer) {
    viewer->selected = layer->id;
    const vlp_value *shown = (layer->base ? layer->base : layer)->value;
    const vlp_declaration *current = viewer->forms[viewer->form].operation;
    int earliest = current ? port_for(current, shown) : VLP_MAX_PORTS;
    if (viewer->form_is_chosen && earliest < VLP_MAX_PORTS)
        return;
    /* An operation is about its first input, so the one that takes the layer earliest wins. */
    for (int form = 0; viewer->forms[form].operation; form++) {
        const int port = port_for(viewer->forms[form].operation, shown);
        if (port < earliest) {
            earliest = port;
            viewer->form = form;
            viewer->form_is_chosen = false;
        }
    }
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
