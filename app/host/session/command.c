#include "app/host/session/command.h"

#include "app/host/graph/outputs.h"
#include "app/host/graph/suggestion.h"
#include "scene/io/calibration/calibration_file.h"
#include "scene/io/text.h"
#include "scene/io/views/views_file.h"

typedef struct writer {
    const vlp_graph *graph;
    GHashTable *suggestions;
    GString *line;
} writer;

static void add_quoted(GString *line, const char *word) {
    if (g_regex_match_simple("^[A-Za-z0-9_@%+=:,./-]+\\z", word, G_REGEX_RAW, 0)) {
        g_string_append(line, word);
        return;
    }
    for (const char *end;; word = end + 1) {
        const bool whole = g_utf8_validate(word, -1, &end);
        g_autofree char *valid = g_strndup(word, (size_t)(end - word));
        g_autofree char *quoted = g_shell_quote(valid);
        g_string_append(line, quoted);
        if (whole)
            return;
        /* A clipboard holds only UTF-8, so the shell has to make any other byte. */
        g_string_append_printf(line, "\"$(printf '\\%o')\"", (unsigned char)*end);
    }
}

/* `key` is NULL for a positional word. A value such as -h must not pass for a flag. */
static void add_argument(GString *line, const char *key, const char *value) {
    if (key && strcmp(key, "output") == 0)
        g_string_append(line, " -o");
    else if (key)
        g_string_append_printf(line, " --%s", key);
    g_string_append_c(line, key && value[0] == '-' ? '=' : ' ');
    add_quoted(line, value);
}

/* An input that takes one array reads the first of those that were made for each view. */
static char *first_view_path(const vlp_graph *graph, const vlp_node *step, const char *pattern) {
    const vlp_node *file = vlp_graph_source(graph, step, vlp_views_input_find(step->operation));
    const int port = step->recipe.inputs[vlp_views_input_find(step->operation)].port;
    const vlp_views *views = file && file->values[port] ? file->values[port]->views : NULL;
    g_autoptr(vlp_views) read =
        !views && file && file->path ? vlp_views_read(file->path, file->filter, NULL) : NULL;
    views = views ? views : read;
    return views ? vlp_pattern_fill(pattern, vlp_views_at(views, 0)->name) : g_strdup(pattern);
}

static char *input_path(const writer *out, const vlp_node *source, int port) {
    if (source->path)
        return g_strdup(source->path);
    const char *pattern = vlp_suggestions_at(out->suggestions, source, port);
    return source->operation->outputs[port].flags & VLP_PER_VIEW
               ? first_view_path(out->graph, source, pattern)
               : g_strdup(pattern);
}

static void add_inputs(const writer *out, const vlp_node *step, bool optional) {
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_port *input = &step->operation->inputs[port];
        const vlp_link link = step->recipe.inputs[port];
        const vlp_node *source = vlp_graph_find(out->graph, link.node);
        if (!source || optional != ((input->flags & VLP_OPTIONAL) != 0))
            continue;
        g_autofree char *path = input_path(out, source, link.port);
        g_autofree char *partner =
            optional && input->kinds == VLP_CALIBRATION ? vlp_calibration_partner(path) : NULL;
        add_argument(out->line, optional ? input->key : NULL, path);
        if (partner)
            add_argument(out->line, input->key, partner);
    }
}

static void add_scale(GString *line, const char *key, double scale) {
    g_autofree char *text = vlp_number_format(scale);
    if (scale > 0)
        add_argument(line, key, text);
}

/* The filter of the first file that the step takes as one of these kinds. A command line has one
 * for all its files. */
static vlp_view_filter filter_for(const writer *out, const vlp_node *step, uint32_t kinds) {
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_node *file = vlp_graph_source(out->graph, step, port);
        if (file && file->path && step->operation->inputs[port].kinds & kinds)
            return file->filter;
    }
    return (vlp_view_filter){0};
}

static void add_filter(const writer *out, const vlp_node *step) {
    const vlp_view_filter of_views = filter_for(out, step, VLP_VIEWS);
    if (of_views.only)
        add_argument(out->line, "only", of_views.only);
    if (of_views.except)
        add_argument(out->line, "except", of_views.except);
    if (of_views.masks)
        add_argument(out->line, "masks", of_views.masks);
    const bool poses = vlp_output_of_kind(step->operation, VLP_VIEWS) >= 0;
    if (poses && of_views.positions)
        add_argument(out->line, "positions", of_views.positions);
    if (poses && of_views.control)
        add_argument(out->line, "control", of_views.control);
    add_scale(out->line, "depth-scale", filter_for(out, step, VLP_VIEWS | VLP_DEPTH).depth_scale);
    add_scale(out->line, "disparity-scale", filter_for(out, step, VLP_DISPARITY).disparity_scale);
}

static void add_parameters(GString *line, const vlp_node *step) {
    vlp_settings defaults;
    vlp_settings_reset(&defaults, step->operation);
    for (int index = 0; index < step->operation->parameter_count; index++) {
        const vlp_parameter *parameter = &step->operation->parameters[index];
        g_autofree char *text = vlp_setting_format(parameter, &step->recipe.settings.of[index]);
        g_autofree char *initial = vlp_setting_format(parameter, &defaults.of[index]);
        if (strcmp(text, initial) == 0)
            continue;
        if (parameter->type == VLP_SWITCH)
            g_string_append_printf(line, " --%s%s", strcmp(text, "on") == 0 ? "" : "no-",
                                   parameter->key);
        else
            add_argument(line, parameter->key, text);
    }
}

static void add_step(const writer *out, const vlp_node *step, int backend) {
    const vlp_declaration *operation = step->operation;
    g_string_append_printf(out->line, "%svoxloupe %s", out->line->len ? " && " : "",
                           operation->name);
    add_inputs(out, step, false);
    add_inputs(out, step, true);
    const int later = vlp_later_scene_input_find(operation);
    if (later >= 0 && !step->recipe.inputs[later].node)
        g_string_append_printf(out->line, " --no-%s", operation->inputs[later].key);
    add_filter(out, step);
    for (int port = 0; port < operation->output_count; port++)
        if (vlp_graph_makes(out->graph, step, port))
            add_argument(out->line, port ? operation->outputs[port].key : "output",
                         vlp_suggestions_at(out->suggestions, step, port));
    if (step->report)
        add_argument(out->line, "report", step->report);
    add_parameters(out->line, step);
    if (backend != VLP_AUTO_BACKEND)
        add_argument(out->line, "backend", vlp_backend_name(backend));
}

char *vlp_graph_command(const vlp_graph *graph, const vlp_node *step, int backend) {
    g_autoptr(GPtrArray) order = vlp_graph_order(graph, step);
    g_autoptr(GHashTable) suggestions = vlp_suggestions_new(graph);
    const writer out = {graph, suggestions, g_string_new(NULL)};
    for (guint index = 0; index < order->len; index++) {
        const vlp_node *node = order->pdata[index];
        if (node->operation)
            add_step(&out, node, backend);
    }
    return g_string_free(out.line, FALSE);
}
