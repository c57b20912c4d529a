/* Defaults are left out, so that a plugin's next build changes nothing by itself. */
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/survey/survey.h"

static void describe_settings(GString *text, const vlp_node *step) {
    vlp_settings defaults;
    vlp_settings_reset(&defaults, step->operation);
    for (int index = 0; index < step->operation->parameter_count; index++) {
        const vlp_parameter *parameter = &step->operation->parameters[index];
        const vlp_setting *setting = &step->recipe.settings.of[index];
        g_autofree char *value = vlp_setting_format(parameter, setting);
        if (!vlp_setting_equal(setting, &defaults.of[index]))
            g_string_append_printf(text, " --%s %s", parameter->key, value);
    }
}

static char *describe(const vlp_node *node) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d", node->id);
    for (int port = 0; node->operation && port < VLP_MAX_PORTS; port++) {
        const vlp_link input = node->recipe.inputs[port];
        if (input.node)
            g_string_append_printf(text, " %d<%d.%d", port, input.node, input.port);
        if (node->recipe.wanted[port] && node->operation->outputs[port].flags & VLP_OPTIONAL)
            g_string_append_printf(text, " %d>", port);
    }
    if (node->operation)
        describe_settings(text, node);
    g_autofree char *notes = json_dumps(node->notes, JSON_COMPACT);
    g_string_append(text, notes ? notes : "");
    return g_string_free(text, FALSE);
}

static json_t *style_of(const vlp_layer *layer) {
    json_t *style = vlp_layer_style(layer);
    json_object_set_new(style, "rank", json_integer(layer->rank));
    return style;
}

void vlp_edits_note_new_layers(const vlp_document *document) {
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (!layer->saved_style)
            layer->saved_style = style_of(layer);
}

void vlp_edits_reset(vlp_document *document) {
    document->has_closed_layers = false;
    vlp_survey_mark_saved(document->survey);
    g_hash_table_remove_all(document->saved_nodes);
    for (guint index = 0; index < document->graph->nodes->len; index++)
        g_hash_table_add(document->saved_nodes, describe(vlp_graph_at(document->graph, index)));
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        g_clear_pointer(&layer->saved_style, json_decref);
}

static bool is_exported(const vlp_node *step) {
    bool exported = false;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        exported |= step->exported[port];
    return exported;
}

static bool was_edited(const vlp_history *history, const vlp_node *node) {
    for (guint index = 0; index < history->undo->len; index++) {
        const vlp_edit *edit = &g_array_index(history->undo, vlp_edit, index);
        if (edit->step == node->id &&
            !vlp_settings_equal(node->operation, &edit->recipe.settings, &node->recipe.settings))
            return true;
    }
    return false;
}

/* With no session, a step that was only run is one click to run again, and an edited one is done
 * with once what it leads to is exported. Notes cannot be made again. */
static bool is_worth_a_session(const vlp_document *document, const vlp_node *node) {
    const vlp_graph *graph = document->graph;
    if (node->notes)
        return true;
    if (!was_edited(&document->history, node))
        return false;
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *later = vlp_graph_at(graph, index);
        if (is_exported(later) && later->state == VLP_CURRENT &&
            vlp_graph_depends(graph, later->id, node->id))
            return false;
    }
    return true;
}

static bool has_edited_node(const vlp_document *document) {
    for (guint index = 0; index < document->graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(document->graph, index);
        g_autofree char *text = describe(node);
        if (!g_hash_table_contains(document->saved_nodes, text) &&
            (document->session || is_worth_a_session(document, node)))
            return true;
    }
    return false;
}

/* Selecting a layer shows it and hides other bases, so only hiding an overlay is a choice. */
static bool is_restyled(const vlp_layer *layer) {
    json_auto_t *style = style_of(layer);
    if (layer->visible || !layer->base || vlp_layer_is_stand_in(layer))
        json_object_set(style, "visible", json_object_get(layer->saved_style, "visible"));
    return !json_equal(style, layer->saved_style);
}

static bool has_restyled_layer(const vlp_layers *layers) {
    for (const vlp_layer *layer = layers->first; layer; layer = layer->next)
        if (layer->saved_style && is_restyled(layer))
            return true;
    return false;
}

bool vlp_edits_are_unsaved(const vlp_document *document) {
    return document->has_started &&
           ((document->recovery.is_recovered && document->graph->nodes->len) ||
            has_edited_node(document) || vlp_survey_is_edited(document->survey) ||
            (document->session &&
             (document->has_closed_layers || has_restyled_layer(&document->layers))));
}
