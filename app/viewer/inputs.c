/* The layers that an operation takes where the user has chosen none. */
#include "app/viewer/state.h"

bool vlp_layer_can_serve(const vlp_layer *layer, const vlp_port *port) {
    const bool plain = layer->value->is_file && layer->value->kind & VLP_ARRAY_KINDS &&
                       layer->grid.channels == 1 && !vlp_layer_is_volume(layer);
    return vlp_port_accepts(port, layer->value) || (plain && port->kinds & VLP_ARRAY_KINDS);
}

/* Lower is likelier to be meant. Any file passes for an image or a field, so those come after the
 * kinds that say more. Files come before results, and a run's own last output comes last. */
static int unlikeliness(const vlp_declaration *operation, const vlp_port *port,
                        const vlp_layer *layer) {
    if (vlp_layer_is_made_by(layer, operation))
        return G_MAXINT;
    if (!vlp_port_accepts(port, layer->value))
        return G_MAXINT - 1;
    const vlp_kind kind = layer->value->kind;
    return 2 * (kind == VLP_IMAGE ? 2 : kind == VLP_FIELD) + (layer->origin != NULL);
}

static vlp_layer *likeliest_unused(const vlp_layers *layers, const vlp_declaration *operation,
                                   const vlp_port *port, vlp_layer *const inputs[VLP_MAX_PORTS]) {
    vlp_layer *found = NULL;
    for (guint index = 0; index < layers->list->len; index++) {
        vlp_layer *layer = vlp_layers_at(layers, index);
        bool used = false;
        for (int other = 0; other < VLP_MAX_PORTS; other++)
            used |= inputs[other] == layer;
        if (!used && vlp_layer_can_serve(layer, port) &&
            (!found || unlikeliness(operation, port, layer) < unlikeliness(operation, port, found)))
            found = layer;
    }
    return found;
}

/* The selected layer, or else what it was made from or lies on. Each of those is older than the
 * last, unless a result was replaced, and so the walk is bounded. */
static vlp_layer *nearest_to_selection(const vlp_viewer *viewer, const vlp_declaration *operation,
                                       const vlp_port *port) {
    vlp_layer *layer = vlp_viewer_selected(viewer);
    for (guint step = 0; layer && step < viewer->layers.list->len; step++) {
        if (vlp_port_accepts(port, layer->value) && !vlp_layer_is_made_by(layer, operation))
            return layer;
        vlp_layer *source = vlp_layers_find(&viewer->layers, layer->source);
        layer = source ? source : layer->base;
    }
    return NULL;
}

int vlp_required_input_count(const vlp_declaration *operation) {
    int count = 0;
    for (int port = 0; port < operation->input_count; port++)
        count += !(operation->inputs[port].flags & VLP_OPTIONAL);
    return count;
}

bool vlp_form_inputs(const vlp_viewer *viewer, const vlp_form *form,
                     vlp_layer *inputs[VLP_MAX_PORTS]) {
    const vlp_declaration *operation = form->operation;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        inputs[port] = vlp_layers_find(&viewer->layers, form->inputs[port]);
    bool complete = true;
    for (int port = 0; port < operation->input_count; port++) {
        const vlp_port *declared = &operation->inputs[port];
        if (declared->kinds == VLP_CALIBRATION && form->inputs[port] == VLP_AUTOMATIC_INPUT)
            inputs[port] = likeliest_unused(&viewer->layers, operation, declared, inputs);
        if (inputs[port] || declared->flags & VLP_OPTIONAL)
            continue;
        /* With several inputs the order of the files says which is which, as for left and right. */
        if (vlp_required_input_count(operation) == 1)
            inputs[port] = nearest_to_selection(viewer, operation, declared);
        if (!inputs[port])
            inputs[port] = likeliest_unused(&viewer->layers, operation, declared, inputs);
        complete &= inputs[port] != NULL;
    }
    return complete;
}
