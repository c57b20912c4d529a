#include "app/host/graph/path_conflicts.h"
#include "app/host/session/paths.h"
#include "app/host/session/session.h"
#include "scene/io/path.h"
#include "scene/io/staging.h"
#include "scene/io/text.h"

static json_t *path_json(const char *folder, const char *path) {
    g_autofree char *way = vlp_session_path_relative(folder, path);
    return vlp_session_text_json(way);
}

static json_t *scale_json(double scale) {
    g_autofree char *text = vlp_number_format(scale);
    return scale > 0 ? json_string(text) : NULL;
}

static json_t *file_json(const vlp_node *file, const char *folder) {
    const vlp_view_filter *filter = &file->filter;
    return json_pack("{si so so* so* so* so* so* so* so*}", "id", file->id, "file",
                     path_json(folder, file->path), "only",
                     filter->only ? vlp_session_text_json(filter->only) : NULL, "except",
                     filter->except ? vlp_session_text_json(filter->except) : NULL, "masks",
                     filter->masks ? path_json(folder, filter->masks) : NULL, "positions",
                     filter->positions ? path_json(folder, filter->positions) : NULL, "control",
                     filter->control ? path_json(folder, filter->control) : NULL, "depth_scale",
                     scale_json(filter->depth_scale), "disparity_scale",
                     scale_json(filter->disparity_scale));
}

static json_t *inputs_json(const vlp_graph *graph, const vlp_node *step) {
    json_t *inputs = json_object();
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_link link = step->recipe.inputs[port];
        const vlp_node *source = vlp_graph_find(graph, link.node);
        if (!source)
            continue;
        const char *output = source->operation ? source->operation->outputs[link.port].key : NULL;
        json_object_set_new(inputs, step->operation->inputs[port].key,
                            json_pack("{si ss*}", "node", link.node, "output", output));
    }
    return inputs;
}

/* Numbers are stored as text, since jansson would write 0.1 as 0.10000000000000001. */
static json_t *parameters_json(const vlp_node *step, const char *folder) {
    json_t *parameters = json_object();
    for (int index = 0; index < step->operation->parameter_count; index++) {
        const vlp_parameter *parameter = &step->operation->parameters[index];
        g_autofree char *text = vlp_setting_format(parameter, &step->recipe.settings.of[index]);
        json_object_set_new(parameters, parameter->key,
                            parameter->type == VLP_FILE && *text ? path_json(folder, text)
                                                                 : vlp_json_text(text));
    }
    return parameters;
}

static json_t *step_json(const vlp_graph *graph, const vlp_node *step, const char *folder) {
    json_t *wanted = json_array(), *exports = json_object();
    for (int port = 0; port < step->operation->output_count; port++) {
        const char *key = step->operation->outputs[port].key;
        if (step->recipe.wanted[port])
            json_array_append_new(wanted, json_string(key));
        if (step->exports[port])
            json_object_set_new(exports, key, path_json(folder, step->exports[port]));
    }
    return json_pack("{si ss so so so so so* sO* ss*}", "id", step->id, "operation",
                     step->operation->name, "inputs", inputs_json(graph, step), "parameters",
                     parameters_json(step, folder), "wanted", wanted, "exports", exports, "report",
                     step->report ? path_json(folder, step->report) : NULL, "notes", step->notes,
                     "visit", step->visit);
}

static json_t *session_json(const vlp_session *session, const char *path) {
    g_autofree char *folder = vlp_path_folder(path);
    json_t *nodes = json_array();
    for (guint index = 0; index < session->graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(session->graph, index);
        json_array_append_new(nodes, node->operation ? step_json(session->graph, node, folder)
                                                     : file_json(node, folder));
    }
    const char *backend =
        session->backend == VLP_AUTO_BACKEND ? "auto" : vlp_backend_name(session->backend);
    return json_pack("{si ss so sO*}", VLP_SESSION_KEY, VLP_SESSION_VERSION, "backend", backend,
                     "nodes", nodes, "viewer", session->viewer);
}

char *vlp_session_text(const char *path, const vlp_session *session, GError **error) {
    json_auto_t *root = session_json(session, path);
    g_autofree char *dump = json_dumps(root, JSON_INDENT(2));
    if (!dump)
        return VLP_REFUSE_NULL(error, "%s: the session cannot be written as JSON", path);
    if (session->graph->nodes->len > VLP_SESSION_MAX_NODES || strlen(dump) >= VLP_SESSION_MAX_BYTES)
        return VLP_REFUSE_NULL(error, "%s: a session holds at most %d nodes and %d MiB; close some",
                               path, VLP_SESSION_MAX_NODES, VLP_SESSION_MAX_MIB);
    return g_strconcat(dump, "\n", NULL);
}

bool vlp_session_write(const char *path, const vlp_session *session, GError **error) {
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_of_graph(session->graph);
    if (!vlp_conflicts_add_output(&conflicts, path, error))
        return false;
    g_autofree char *text = vlp_session_text(path, session, error);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    return text && vlp_staging_write_bytes(staging, path, text, strlen(text), error) &&
           vlp_staging_commit(staging, error);
}
