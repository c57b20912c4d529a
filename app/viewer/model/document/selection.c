#include "app/viewer/model/document/selection.h"

#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/forms.h"

void vlp_document_select(vlp_document *document, vlp_layer *layer) {
    vlp_layer *root = vlp_layer_root(layer);
    document->selected = layer->id;
    /* What lies on a set's photographs has no place among its cameras. */
    root->in_3d &= root == layer || !root->value->views;
    if (vlp_layer_is_spatial(root) && !root->visible)
        vlp_layers_show_alone(&document->layers, root);
    /* The form then shows the step that made it, whatever inputs were picked since. */
    const vlp_node *node = vlp_node_of(document, layer);
    vlp_form *form = vlp_form_of(document, node->operation);
    for (int port = 0; form && port < form->operation->input_count; port++)
        if (!(form->operation->inputs[port].flags & VLP_OPTIONAL))
            form->inputs[port] = VLP_AUTOMATIC_INPUT;
    vlp_suggest_operation(document);
}

void vlp_document_select_next(vlp_document *document, int step) {
    vlp_layer *selected = vlp_document_selected(document), *previous = document->layers.first;
    if (!selected)
        return;
    while (previous != selected && previous->next != selected)
        previous = previous->next;
    vlp_document_select(document, step < 0 ? previous : selected->next ? selected->next : selected);
}

void vlp_document_remove(vlp_document *document, vlp_layer *layer) {
    vlp_layer *next = layer->base ? layer->base : vlp_layers_find(&document->layers, layer->source);
    document->options.before_removal(document->options.listener, layer);
    /* An optional output would otherwise come back with the next run. */
    vlp_node *node = vlp_node_of(document, layer);
    vlp_form *form = vlp_form_of(document, node->operation);
    if (form && layer->link.port > 0) {
        node->recipe.wanted[layer->link.port] = false;
        form->recipe.wanted[layer->link.port] &= form->step != node->id;
    }
    vlp_value *value = vlp_value_ref(layer->value);
    vlp_layers_remove(&document->layers, layer);
    vlp_document_prune(document);
    vlp_tasks_discard(document->tasks, value, vlp_value_unref);
    if (vlp_document_selected(document))
        return;
    document->selected = 0;
    /* What is opened next is other work, and must not be saved over that session. */
    if (!document->layers.first)
        g_clear_pointer(&document->session, g_free);
    else
        vlp_document_select(document, next ? next : document->layers.first);
}

/* Of several stand-ins, one that is shown comes first, then the selected one, then the last. */
static int precedence(const vlp_document *document, const vlp_layer *layer) {
    return 2 * layer->visible + (layer->id == document->selected);
}

vlp_layer *vlp_document_stand_in(const vlp_document *document, const vlp_layer *base) {
    vlp_layer *found = NULL;
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (layer->base == base && vlp_layer_is_stand_in(layer) &&
            (!found || precedence(document, layer) >= precedence(document, found)))
            found = layer;
    return found;
}

vlp_layer *vlp_document_main_scene(const vlp_document *document) {
    vlp_layer *focus = vlp_document_focus(document), *found = NULL;
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (layer->value->scene && layer->visible && (!found || layer == focus))
            found = layer;
    return found;
}
