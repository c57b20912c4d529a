/* Two visits that are open, and the steps from them to their changes. */
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"

/* A set and a part of it are one visit, but two parts of it may be two. */
static bool are_apart(const vlp_document *document, const vlp_layer *one, const vlp_layer *other) {
    const vlp_node *a = vlp_node_of(document, one), *b = vlp_node_of(document, other);
    return g_strcmp0(a->path, b->path) != 0 ||
           (a->filter.only && b->filter.only && strcmp(a->filter.only, b->filter.only) != 0);
}

static bool can_be_earlier(const vlp_document *document, const vlp_layer *layer,
                           const vlp_layer *later) {
    return (layer->value->views || layer->value->scene) && layer->id < later->id &&
           !layer->is_preview && layer->link.port == 0 && are_apart(document, layer, later);
}

bool vlp_visits_find(const vlp_document *document, vlp_layer *visits[2]) {
    visits[0] = visits[1] = NULL;
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (layer->value->views && !layer->origin && (!visits[1] || layer->id > visits[1]->id))
            visits[1] = layer;
    if (!visits[1] || vlp_graph_uses(document->graph, visits[1]->link.node))
        return false;
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (can_be_earlier(document, layer, visits[1]) && (!visits[0] || layer->id > visits[0]->id))
            visits[0] = layer;
    return visits[0] != NULL;
}

static bool has_word(const vlp_layer *layer, const char *words) {
    g_autofree char *pattern = g_strdup_printf("(?<![a-z])(%s)(?![a-z])", words);
    return g_regex_match_simple(pattern, layer->name, G_REGEX_CASELESS, 0);
}

static int lateness(const vlp_layer *layer) {
    return has_word(layer, "after|later|new|post") - has_word(layer, "before|earlier|old|pre");
}

bool vlp_visits_seem_reversed(vlp_layer *const visits[2]) {
    return visits[0]->value->views && lateness(visits[0]) > lateness(visits[1]);
}

vlp_form *vlp_visits_form(const vlp_document *document) {
    const vlp_declaration *change = vlp_registry_find(document->registry, "change");
    return change && vlp_operation_takes_visits(change) ? vlp_form_of(document, change) : NULL;
}

bool vlp_operation_takes_visits(const vlp_declaration *operation) {
    return vlp_changes_output_find(operation) >= 0 && vlp_views_input_find(operation) == 1;
}

void vlp_form_take_visits(vlp_document *document, vlp_form *form, vlp_layer *const visits[2]) {
    form->inputs[0] = visits[0]->id;
    form->inputs[1] = visits[1]->id;
    document->form = (int)(form - document->forms);
    vlp_form_bind(document, form);
}

void vlp_visits_compare(vlp_document *document, vlp_layer *const visits[2]) {
    vlp_form *form = vlp_visits_form(document);
    vlp_form_take_visits(document, form, visits);
    vlp_form_run(document, form, vlp_changes_output_find(form->operation));
}
