#include "app/viewer/model/comparing/comparing.h"

static const char *visit_of(const vlp_document *document, const vlp_layer *layer) {
    return vlp_node_of(document, layer)->visit;
}

/* A result's rivals are those that would have its name, and other people's maps of its picture. */
static bool is_rival(const vlp_document *document, const vlp_layer *result,
                     const vlp_layer *other) {
    if (!other->origin)
        return result->value->kind & (VLP_DISPARITY | VLP_DEPTH) && other->base &&
               other->base == result->base &&
               other->value->kind & (result->value->kind | VLP_FIELD);
    return other != result && strcmp(other->origin->key, result->origin->key) == 0 &&
           g_strcmp0(visit_of(document, other), visit_of(document, result)) == 0;
}

typedef struct differences {
    bool has_rival, inputs[VLP_MAX_PORTS], parameters[VLP_MAX_PARAMETERS];
} differences;

static differences find_differences(const vlp_document *document, const vlp_layer *layer) {
    const vlp_node *step = vlp_node_of(document, layer);
    differences found = {0};
    for (const vlp_layer *other = document->layers.first; other; other = other->next) {
        if (!is_rival(document, layer, other))
            continue;
        found.has_rival = true;
        const vlp_node *rival = vlp_node_of(document, other);
        if (rival->operation != step->operation)
            continue;
        /* The first input that differs is enough, since a pair differs in both its pictures. */
        int port = 0;
        while (port < step->operation->input_count &&
               vlp_link_equal(step->recipe.inputs[port], rival->recipe.inputs[port]))
            port++;
        if (port < step->operation->input_count)
            found.inputs[port] = true;
        for (int index = 0; index < step->operation->parameter_count; index++)
            found.parameters[index] |= !vlp_setting_equal(&step->recipe.settings.of[index],
                                                          &rival->recipe.settings.of[index]);
    }
    return found;
}

static void append_input(const vlp_document *document, const vlp_node *step, int port,
                         GString *name) {
    const vlp_layer *input = vlp_layers_of_link(&document->layers, step->recipe.inputs[port]);
    if (input)
        g_string_append_printf(name, " %s %s", port ? "with" : "of", input->name);
}

/* As in "stereo, preset fast" for a step's first output, and "stereo confidence" for another. */
static char *wanted_name(const vlp_document *document, const vlp_layer *layer) {
    const vlp_node *step = vlp_node_of(document, layer);
    const vlp_declaration *operation = step->operation;
    const differences differ = find_differences(document, layer);
    g_autoptr(GString) name = g_string_new(step->visit);
    g_string_append(name, step->visit ? " " : "");
    g_string_append(name, differ.has_rival ? operation->name : layer->origin->key);
    if (differ.has_rival && layer->link.port > 0)
        g_string_append_printf(name, " %s", layer->origin->key);
    for (int port = 0; port < operation->input_count; port++)
        if (differ.inputs[port])
            append_input(document, step, port, name);
    for (int index = 0; index < operation->parameter_count; index++) {
        if (!differ.parameters[index])
            continue;
        const vlp_parameter *parameter = &operation->parameters[index];
        g_autofree char *value = vlp_setting_format(parameter, &step->recipe.settings.of[index]);
        g_string_append_printf(name, ", %s %s", parameter->key, value);
    }
    return g_utf8_make_valid(name->str, -1);
}

/* Layers are named in the order in which their steps were made, so that a copy gets the number. */
void vlp_names_update(const vlp_document *document) {
    g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (!layer->origin)
            g_hash_table_add(taken, layer->name);
    for (guint index = 0; index < document->graph->nodes->len; index++)
        for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
            if (!layer->origin || layer->link.node != vlp_graph_at(document->graph, index)->id)
                continue;
            g_autofree char *wanted = wanted_name(document, layer);
            g_free(layer->name);
            layer->name = g_strdup(wanted);
            for (int number = 2; g_hash_table_contains(taken, layer->name); number++) {
                g_free(layer->name);
                layer->name = g_strdup_printf("%s (%d)", wanted, number);
            }
            g_hash_table_add(taken, layer->name);
        }
}
