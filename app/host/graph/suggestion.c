#include "app/host/graph/suggestion.h"

#include "app/host/graph/path_conflicts.h"
#include "scene/io/text.h"

/* TIFF holds every type of image. Unlike NPY, it tells channels from a third axis, and a disparity
 * from a depth. */
static const char *lossless_extension(vlp_kind kind, bool must_say_kind) {
    if (kind & VLP_GEOMETRY_KINDS)
        return ".ply";
    if (kind == VLP_SCENE)
        return ".vlp";
    /* A COLMAP model, which is a folder, keeps the tie points. */
    if (kind == VLP_VIEWS)
        return "";
    if (kind == VLP_TABLE)
        return ".json";
    return kind == VLP_IMAGE || (must_say_kind && kind & (VLP_DISPARITY | VLP_DEPTH)) ? ".tif"
                                                                                      : ".npy";
}

/* Marks as taken each pattern that would name this input, from whichever folder it is used. */
static void reserve(GHashTable *taken, const char *input) {
    g_autofree char *stem = vlp_path_stem(input);
    g_auto(GStrv) parts = g_strsplit(input, "/", -1);
    for (char **part = parts; *part; part++)
        g_hash_table_add(taken, part[1] ? g_strconcat(*part, "/{name}", input + strlen(stem), NULL)
                                        : g_strdup(*part));
}

static char *choose(GHashTable *taken, const vlp_node *node, const vlp_port *output,
                    bool must_say_kind) {
    g_autoptr(GString) stem = g_string_new(output->key);
    for (;; g_string_append_printf(stem, "-%d", node->id)) {
        g_autofree char *pattern =
            g_strconcat(stem->str, output->flags & VLP_PER_VIEW ? "/{name}" : "",
                        lossless_extension(output->kinds, must_say_kind), NULL);
        if (g_hash_table_add(taken, g_strdup(pattern)))
            return g_steal_pointer(&pattern);
    }
}

/* The outputs, by the addresses of their values, that go to an input which takes several kinds.
 * Their files must say which kind they hold. */
static GHashTable *find_ambiguous(const vlp_graph *graph) {
    GHashTable *outputs = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *step = vlp_graph_at(graph, index);
        for (int port = 0; step->operation && port < step->operation->input_count; port++) {
            const vlp_link link = step->recipe.inputs[port];
            const uint32_t kinds = step->operation->inputs[port].kinds;
            vlp_node *source = vlp_graph_find(graph, link.node);
            if (source && kinds & (kinds - 1))
                g_hash_table_add(outputs, (void *)&source->values[link.port]);
        }
    }
    return outputs;
}

static GStrv name_outputs(GHashTable *taken, GHashTable *ambiguous, const vlp_node *step) {
    GStrv patterns = g_new0(char *, VLP_MAX_PORTS + 1);
    for (int port = 0; port < step->operation->output_count; port++)
        patterns[port] =
            choose(taken, step, &step->operation->outputs[port],
                   g_hash_table_contains(ambiguous, (const void *)&step->values[port]));
    return patterns;
}

static GStrv name_copy(GHashTable *taken, const vlp_node *file) {
    g_autofree char *name = g_path_get_basename(file->path), *stem = vlp_path_stem(name);
    const vlp_port copy = {.key = stem, .kinds = file->values[0] ? file->values[0]->kind : 0};
    GStrv patterns = g_new0(char *, 2);
    patterns[0] = choose(taken, file, &copy, false);
    return patterns;
}

GHashTable *vlp_suggestions_new(const vlp_graph *graph) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) inputs = vlp_graph_files(graph);
    for (guint index = 0; index < inputs->len; index++)
        reserve(taken, inputs->pdata[index]);
    GHashTable *suggestions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_strfreev);
    g_autoptr(GHashTable) ambiguous = find_ambiguous(graph);
    /* Steps choose first, since files are seldom saved again. */
    for (guint index = 0; index < graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(graph, index);
        if (node->operation)
            g_hash_table_insert(suggestions, node, name_outputs(taken, ambiguous, node));
    }
    for (guint index = 0; index < graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(graph, index);
        if (!node->operation)
            g_hash_table_insert(suggestions, node, name_copy(taken, node));
    }
    return suggestions;
}

char *vlp_export_suggestion(const vlp_graph *graph, vlp_link output) {
    g_autoptr(GHashTable) suggestions = vlp_suggestions_new(graph);
    return g_strdup(
        vlp_suggestions_at(suggestions, vlp_graph_find(graph, output.node), output.port));
}
