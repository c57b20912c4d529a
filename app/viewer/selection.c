/* Which layer is selected, and the operation that is offered for it. */
#include "app/viewer/state.h"

vlp_layer *vlp_viewer_selected(const vlp_viewer *viewer) {
    return vlp_layers_find(&viewer->layers, viewer->selected);
}

vlp_layer *vlp_viewer_focus(const vlp_viewer *viewer) {
    vlp_layer *selected = vlp_viewer_selected(viewer);
    return selected ? vlp_layer_root(selected) : NULL;
}

static bool takes(const vlp_declaration *operation, const vlp_value *value) {
    for (int port = 0; port < operation->input_count; port++)
        if (vlp_port_accepts(&operation->inputs[port], value))
            return true;
    return false;
}

void vlp_viewer_select(vlp_viewer *viewer, const vlp_layer *layer) {
    viewer->selected = layer->id;
    const vlp_value *shown = (layer->base ? layer->base : layer)->value;
    const int count = (int)viewer->registry->operations->len;
    for (int step = 0; step < count; step++) {
        const int form = (viewer->form + step) % count;
        if (takes(viewer->forms[form].operation, shown)) {
            viewer->form = form;
            return;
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
    vlp_layers_remove(&viewer->layers, layer);
    if (vlp_viewer_selected(viewer))
        return;
    viewer->selected = 0;
    if (viewer->layers.list->len)
        vlp_viewer_select(viewer, base ? base : vlp_layers_at(&viewer->layers, 0));
}
