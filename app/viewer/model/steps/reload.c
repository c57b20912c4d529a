/* Moves forms, steps and layers on to the plugins that were rebuilt. */
#include "app/host/graph/rebuild.h"
#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/steps/steps.h"

enum { GONE = -1 };

static int place_among(const vlp_form *forms, const vlp_form *old) {
    int place = 0;
    while (strcmp(forms[place].operation->name, old->operation->name) != 0)
        place++;
    return place;
}

static void carry_edit(vlp_edit *edit, const vlp_form *old, const vlp_form *forms) {
    edit->form = place_among(forms, old);
    const vlp_rebuild rebuild = vlp_rebuild_between(old->operation, forms[edit->form].operation);
    if (rebuild.before != rebuild.after)
        edit->recipe = vlp_rebuild_recipe(&rebuild, &edit->recipe, NULL);
}

static void carry_form(const vlp_form *old, vlp_form *form) {
    const vlp_rebuild rebuild = vlp_rebuild_between(old->operation, form->operation);
    form->step = old->step;
    form->recipe = rebuild.before == rebuild.after
                       ? old->recipe
                       : vlp_rebuild_recipe(&rebuild, &old->recipe, NULL);
    for (int port = 0; port < form->operation->input_count; port++) {
        const int place = vlp_input_find(old->operation, form->operation->inputs[port].key);
        if (place >= 0)
            form->inputs[port] = old->inputs[place];
    }
}

static void carry_forms(vlp_document *document) {
    g_autofree vlp_form *old = document->forms;
    document->forms = vlp_forms_new(document->registry);
    for (const vlp_form *form = old; form->operation; form++)
        carry_form(form, &document->forms[place_among(document->forms, form)]);
    vlp_edit *edit;
    for (guint index = 0; (edit = vlp_history_at(&document->history, index)); index++)
        carry_edit(edit, &old[edit->form], document->forms);
    if (old[document->form].operation)
        document->form = place_among(document->forms, &old[document->form]);
}

/* Renumbers the ports of the step's layers. If some output is gone, it gives the pending layer that
 * is to take its place, and otherwise one with node 0. */
static vlp_pending_layer relink_results(const vlp_document *document, const vlp_rebuild *rebuild,
                                        int step) {
    vlp_pending_layer successor = {0};
    GArray *pending_layers = document->pending_layers;
    for (guint index = pending_layers->len; index-- > 0;) {
        vlp_pending_layer *pending = &g_array_index(pending_layers, vlp_pending_layer, index);
        if (pending->link.node != step ||
            (pending->link.port = rebuild->outputs[pending->link.port]) != GONE)
            continue;
        successor = (vlp_pending_layer){.link = {step, 0},
                                        .selects = successor.selects || pending->selects};
        g_array_remove_index(pending_layers, index);
    }
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        if (layer->link.node != step)
            continue;
        layer->link.port = rebuild->outputs[layer->link.port];
        if (layer->link.port != GONE)
            layer->origin = &rebuild->after->outputs[layer->link.port];
        else
            successor = (vlp_pending_layer){
                .link = {step, 0}, .selects = successor.selects || layer->id == document->selected};
    }
    return successor;
}

static void carry_step(vlp_document *document, vlp_node *node, const vlp_declaration *operation) {
    const vlp_rebuild rebuild = vlp_rebuild_between(node->operation, operation);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    vlp_rebuild_step(&rebuild, document->graph, node, warnings);
    vlp_messages_warn(&document->messages, warnings);
    /* Even if its job ends well, the results are those of the earlier build. */
    if (document->running == node->id)
        document->running = 0;
    for (vlp_form *form = document->forms; form->operation; form++)
        vlp_rebuild_links(&rebuild, node->id, &form->recipe);
    vlp_edit *edit;
    for (guint index = 0; (edit = vlp_history_at(&document->history, index)); index++)
        vlp_rebuild_links(&rebuild, node->id, &edit->recipe);
    const vlp_pending_layer successor = relink_results(document, &rebuild, node->id);
    if (successor.link.node)
        vlp_pending_add(document, successor);
    for (int port = 0; port < operation->output_count; port++)
        if (vlp_graph_makes(document->graph, node, port) && !node->values[port])
            vlp_pending_add(document, (vlp_pending_layer){.link = {node->id, port}});
}

static vlp_layer *last_without_output(const vlp_layers *layers) {
    vlp_layer *found = NULL;
    for (vlp_layer *layer = layers->first; layer; layer = layer->next)
        found = layer->link.port == GONE ? layer : found;
    return found;
}

void vlp_reload_steps(vlp_document *document) {
    const vlp_graph *graph = document->graph;
    for (guint index = 0; index < graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(graph, index);
        const vlp_declaration *latest =
            node->operation ? vlp_registry_find(document->registry, node->operation->name) : NULL;
        if (latest != node->operation)
            carry_step(document, node, latest);
    }
    for (vlp_layer *gone; (gone = last_without_output(&document->layers));)
        vlp_document_remove(document, gone);
}

static void announce(vlp_document *document, const vlp_registry *registry) {
    vlp_messages_report_step(&document->messages, VLP_NOTICE_OF_PLUGINS, registry->problems, NULL);
    const GPtrArray *earlier = document->registry->libraries;
    for (guint index = 0; index < earlier->len; index++) {
        const vlp_library *library = earlier->pdata[index];
        if (!g_file_test(library->path, G_FILE_TEST_EXISTS))
            vlp_messages_announce(&document->messages, "Removed", library->path);
    }
    for (guint index = 0; index < registry->owned->len; index++) {
        const vlp_library *library = registry->owned->pdata[index];
        vlp_messages_announce(&document->messages, library->operations ? "Loaded" : "Skipped",
                              library->path);
    }
}

bool vlp_reload_take(vlp_document *document) {
    const vlp_registry *registry =
        document->watch && !document->queued ? vlp_watch_take(document->watch) : NULL;
    if (!registry)
        return false;
    announce(document, registry);
    document->registry = registry;
    carry_forms(document);
    vlp_reload_steps(document);
    /* A form with a step stays, as its plugin is likely being built. */
    if (document->forms[document->form].is_gone && !document->forms[document->form].step)
        vlp_suggest_operation(document);
    return true;
}
