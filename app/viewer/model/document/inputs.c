/* The layers that an operation takes where the user has chosen none. */
#include "app/host/jobs/ports/inputs.h"
#include "app/viewer/model/document/forms.h"

bool vlp_layer_can_serve(const vlp_layer *layer, const vlp_port *port) {
    const bool plain = layer->value->is_file && layer->value->kind & VLP_ARRAY_KINDS &&
                       layer->grid.channels == 1 && !vlp_layer_is_volume(layer);
    return vlp_port_accepts(port, layer->value) || (plain && port->kinds & VLP_ARRAY_KINDS);
}

/* Whether the port takes views to go with a scene. Those are seldom the ones that it was made from,
 * and tend to be opened last. */
static bool is_beside_scene(const vlp_declaration *operation, const vlp_port *port) {
    return port->kinds == VLP_VIEWS && operation->inputs[0].kinds == VLP_SCENE;
}

/* Ranks a layer for the port, and the lowest is the likeliest to be meant. Any file passes for an
 * image or a field, so those come after the kinds that say more. Files come before results, and a
 * run's own last output comes last. */
static int unlikeliness(const vlp_declaration *operation, const vlp_port *port,
                        const vlp_layer *layer) {
    if (vlp_layer_is_made_by(layer, operation))
        return G_MAXINT;
    if (!vlp_port_accepts(port, layer->value))
        return G_MAXINT - 1;
    const vlp_kind kind = layer->value->kind;
    if (is_beside_scene(operation, port))
        return -layer->id;
    return 2 * (kind == VLP_IMAGE ? 2 : kind == VLP_FIELD) + (layer->origin != NULL);
}

/* The focus is no nearer to itself than to its partner, or it would always be the left of a pair.
 */
static int nearness(const vlp_document *document, const vlp_layer *layer) {
    const vlp_layer *focus = vlp_document_focus(document);
    if (!focus)
        return 0;
    const int kinship = vlp_layer_kinship(focus, layer);
    if (layer->value->kind != focus->value->kind)
        return kinship + (layer->id == document->selected);
    int most = 0;
    for (const vlp_layer *other = document->layers.first; other; other = other->next)
        if (other != focus && !other->origin && other->value->kind == focus->value->kind)
            most = MAX(most, vlp_layer_kinship(focus, other));
    return MIN(kinship, most);
}

/* A file may be named for its port. Of several, it is the one whose name ends like the focus's, as
 * right02.png does like left02.png. */
static int likeness(const vlp_document *document, const vlp_port *port, const vlp_layer *layer) {
    const vlp_layer *focus = vlp_document_focus(document);
    g_autofree char *name = g_path_get_basename(layer->name), *lower = g_ascii_strdown(name, -1);
    if (layer->origin || !focus || !strstr(lower, port->key))
        return 0;
    size_t own = strlen(name), other = strlen(focus->name), shared = 0;
    while (shared < MIN(own, other) && name[own - 1 - shared] == focus->name[other - 1 - shared])
        shared++;
    return 1 + (int)shared;
}

/* A truth goes only to an input of that name, and the selected layer is then the one to score. */
static int scoring_claim(const vlp_document *document, const vlp_declaration *operation,
                         const vlp_port *port, const vlp_layer *layer) {
    if (vlp_input_find(operation, "truth") < 0 || vlp_layer_is_made_by(layer, operation))
        return 0;
    if (strcmp(port->key, "truth") == 0)
        return layer->is_truth;
    return layer->is_truth ? -1 : layer->base && layer->id == document->selected;
}

static bool is_likelier(const vlp_document *document, const vlp_declaration *operation,
                        const vlp_port *port, const vlp_layer *a, const vlp_layer *b) {
    int lead =
        scoring_claim(document, operation, port, a) - scoring_claim(document, operation, port, b);
    if (!lead)
        lead = unlikeliness(operation, port, b) - unlikeliness(operation, port, a);
    if (!lead)
        lead = nearness(document, a) - nearness(document, b);
    if (!lead)
        lead = likeness(document, port, a) - likeness(document, port, b);
    return lead > 0;
}

static vlp_layer *likeliest_unused(const vlp_document *document, const vlp_declaration *operation,
                                   const vlp_port *port, vlp_layer *const inputs[VLP_MAX_PORTS]) {
    vlp_layer *found = NULL;
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        bool used = false;
        for (int other = 0; other < VLP_MAX_PORTS; other++)
            used |= inputs[other] == layer;
        if (!used && vlp_layer_can_serve(layer, port) &&
            (!found || is_likelier(document, operation, port, layer, found)))
            found = layer;
    }
    return found;
}

/* A calibration is not taken if it lies nearer to other pictures than to the pair, or if it lies
 * elsewhere and the pair has a calib.txt of its own.
 */
static vlp_layer *likely_calibration(const vlp_document *document, const vlp_declaration *operation,
                                     const vlp_port *port, vlp_layer *const inputs[VLP_MAX_PORTS]) {
    vlp_layer *found = likeliest_unused(document, operation, port, inputs);
    const vlp_layer *first = inputs[0];
    if (!found || !first || strcmp(found->folder, first->folder) == 0)
        return found;
    for (const vlp_layer *other = document->layers.first; other; other = other->next)
        if (other->value->kind == VLP_IMAGE &&
            vlp_layer_kinship(found, other) > vlp_layer_kinship(found, first))
            return NULL;
    return first->value->is_file && vlp_folder_has_calibration(first->folder) ? NULL : found;
}

/* The selected layer, or else what it was made from or lies on. Each of those is older than the
 * last, unless a result was replaced, and so the walk is bounded. */
static vlp_layer *nearest_to_selection(const vlp_document *document,
                                       const vlp_declaration *operation, const vlp_port *port) {
    vlp_layer *layer = vlp_document_selected(document);
    for (int step = 0; layer && step < document->layers.last_id; step++) {
        if (vlp_port_accepts(port, layer->value) && !vlp_layer_is_made_by(layer, operation))
            return layer;
        const bool via_views = port->kinds == VLP_VIEWS && layer->views_source;
        if (via_views && is_beside_scene(operation, port) && layer->value->scene &&
            !vlp_layer_is_made_by(layer, operation))
            return NULL;
        vlp_layer *source =
            vlp_layers_find(&document->layers, via_views ? layer->views_source : layer->source);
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

/* Whether another required input takes the same kinds. The order of the files then tells the two
 * apart, as for left and right. */
static bool has_rival(const vlp_declaration *operation, const vlp_port *port) {
    const uint32_t alike =
        port->kinds & VLP_ARRAY_KINDS ? port->kinds | VLP_ARRAY_KINDS : port->kinds;
    for (const vlp_port *other = operation->inputs;
         other < operation->inputs + operation->input_count; other++)
        if (other != port && !(other->flags & VLP_OPTIONAL) && other->kinds & alike)
            return true;
    return false;
}

/* The step behind the selection, if it is the operation's. A comparison of visits that is about to
 * be selected counts too, since its inputs have no layers yet by which it could be found. */
static const vlp_node *selected_step(const vlp_document *document,
                                     const vlp_declaration *operation) {
    for (guint index = 0; index < document->pending_layers->len; index++) {
        const vlp_pending_layer *pending =
            &g_array_index(document->pending_layers, vlp_pending_layer, index);
        const vlp_node *step = vlp_graph_find(document->graph, pending->link.node);
        if (pending->selects && step->operation == operation && step->state != VLP_HALTED &&
            vlp_changes_output_find(operation) >= 0)
            return step;
    }
    const vlp_layer *selected = vlp_document_selected(document);
    return selected && vlp_layer_is_made_by(selected, operation) ? vlp_node_of(document, selected)
                                                                 : NULL;
}

static vlp_layer *given_input(const vlp_document *document, const vlp_form *form, int port) {
    if (form->operation->inputs[port].flags & VLP_OPTIONAL)
        return vlp_layers_of_link(&document->layers, form->recipe.inputs[port]);
    const vlp_node *step = selected_step(document, form->operation);
    vlp_layer *picked = vlp_layers_find(&document->layers, form->inputs[port]);
    return picked || !step ? picked
                           : vlp_layers_of_link(&document->layers, step->recipe.inputs[port]);
}

bool vlp_form_inputs(const vlp_document *document, const vlp_form *form,
                     vlp_layer *inputs[VLP_MAX_PORTS]) {
    const vlp_declaration *operation = form->operation;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        inputs[port] = port < operation->input_count ? given_input(document, form, port) : NULL;
    bool complete = true;
    for (int port = 0; port < operation->input_count; port++) {
        const vlp_port *declared = &operation->inputs[port];
        if (!inputs[port] && declared->kinds == VLP_CALIBRATION &&
            form->inputs[port] == VLP_AUTOMATIC_INPUT && !form->step)
            inputs[port] = likely_calibration(document, operation, declared, inputs);
        if (inputs[port] || declared->flags & VLP_OPTIONAL)
            continue;
        if (!has_rival(operation, declared))
            inputs[port] = nearest_to_selection(document, operation, declared);
        if (!inputs[port])
            inputs[port] = likeliest_unused(document, operation, declared, inputs);
        complete &= inputs[port] != NULL;
    }
    return complete;
}

bool vlp_form_resolve(const vlp_document *document, const vlp_form *form, vlp_recipe *recipe) {
    const vlp_node *own = selected_step(document, form->operation);
    vlp_layer *inputs[VLP_MAX_PORTS];
    vlp_form_inputs(document, form, inputs);
    *recipe = form->recipe;
    bool complete = true;
    for (int port = 0; port < form->operation->input_count; port++) {
        const bool optional = form->operation->inputs[port].flags & VLP_OPTIONAL;
        vlp_link *link = &recipe->inputs[port];
        /* A step keeps its inputs when their layers are closed. */
        if (!optional && own && !vlp_layers_find(&document->layers, form->inputs[port]))
            *link = own->recipe.inputs[port];
        else if (!(optional && form->step && vlp_graph_find(document->graph, link->node)))
            *link = inputs[port] ? inputs[port]->link : (vlp_link){0};
        complete &= optional || link->node;
    }
    return complete;
}

static bool takes(const vlp_node *node, const vlp_declaration *operation,
                  const vlp_recipe *recipe) {
    bool same = node->operation == operation;
    for (int port = 0; same && port < operation->input_count; port++)
        same = operation->inputs[port].flags & VLP_OPTIONAL ||
               vlp_link_equal(node->recipe.inputs[port], recipe->inputs[port]);
    return same;
}

vlp_node *vlp_form_bind(const vlp_document *document, vlp_form *form) {
    const vlp_graph *graph = document->graph;
    const vlp_layer *selected = vlp_document_selected(document);
    vlp_recipe recipe;
    vlp_form_resolve(document, form, &recipe);
    vlp_node *step = NULL;
    /* Among forks, it is the selected one. */
    for (guint index = 0; index < graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(graph, index);
        if (takes(node, form->operation, &recipe) &&
            (!step || (selected && selected->link.node == node->id)))
            step = node;
    }
    if (step && step->id != form->step)
        form->recipe = step->recipe;
    /* Parameters carry over to other inputs, but a calibration and what needs it do not. */
    if (!step && vlp_graph_find(graph, form->step))
        vlp_form_reset_ports(form);
    form->step = step ? step->id : 0;
    return step;
}
