/* Makes every node first and links them after, since a step may take a node that is listed later.
 */
#include "app/host/findings/notes.h"
#include "app/host/session/paths.h"
#include "app/host/session/session.h"
#include "scene/io/path.h"
#include "scene/io/text.h"

/* This limit leaves room for the ids of nodes that are added later. */
enum { MAX_ID = 1000000000 };

typedef struct reading {
    const vlp_registry *registry;
    const char *folder;
    vlp_graph *graph;
} reading;

/* An absent member is NULL, and so is a null one. */
static json_t *member(const json_t *object, const char *key) {
    json_t *found = json_object_get(object, key);
    return json_is_null(found) ? NULL : found;
}

static bool check_type(const json_t *object, const char *key, json_type type, GError **error) {
    const json_t *found = member(object, key);
    const char *noun = type == JSON_OBJECT ? "an object" : type == JSON_ARRAY ? "a list" : "text";
    return !found || json_typeof(found) == type ||
           VLP_REFUSE(error, "\"%s\" must be %s", key, noun);
}

/* 0 unless it is a whole number that an id can be. */
static int id_at(const json_t *object, const char *key) {
    const double number = json_number_value(json_object_get(object, key));
    return number >= 1 && number <= MAX_ID && number == (int)number ? (int)number : 0;
}

static bool read_text(const json_t *object, const char *key, char **text, GError **error) {
    const json_t *stored = member(object, key);
    *text = stored ? vlp_session_text_read(stored) : NULL;
    return !stored || *text || VLP_REFUSE(error, "\"%s\" must be text", key);
}

static bool read_path(const reading *in, const json_t *object, const char *key, char **path,
                      GError **error) {
    g_autofree char *way = NULL;
    if (!read_text(object, key, &way, error))
        return false;
    if (way && !*way)
        return VLP_REFUSE(error, "\"%s\" is an empty path", key);
    *path = way ? vlp_session_path_absolute(in->folder, way) : NULL;
    return true;
}

/* A value as the command line spells it, or NULL. People also write JSON's own numbers and lists.
 */
static char *spelling_of(const json_t *value) {
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "on" : "off");
    if (json_is_number(value))
        return vlp_number_format(json_number_value(value));
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t index = 0; index < json_array_size(value); index++) {
        const json_t *element = json_array_get(value, index);
        if (!json_is_number(element))
            return NULL;
        g_autofree char *number = vlp_number_format(json_number_value(element));
        g_string_append_printf(list, "%s%s", index ? "," : "", number);
    }
    return list->len ? g_strdup(list->str) : NULL;
}

static bool read_scale(const json_t *entry, const char *key, double *scale, GError **error) {
    const json_t *stored = member(entry, key);
    g_autofree char *text = stored ? spelling_of(stored) : NULL;
    return !stored || (text && vlp_number_parse(text, scale) && *scale > 0) ||
           VLP_REFUSE(error, "\"%s\" must be a number above 0", key);
}

static bool read_file(const reading *in, const json_t *entry, vlp_node *file, GError **error) {
    vlp_view_filter *filter = &file->filter;
    return read_path(in, entry, "file", &file->path, error) &&
           read_text(entry, "only", (char **)&filter->only, error) &&
           read_text(entry, "except", (char **)&filter->except, error) &&
           read_path(in, entry, "masks", (char **)&filter->masks, error) &&
           read_path(in, entry, "positions", (char **)&filter->positions, error) &&
           read_path(in, entry, "control", (char **)&filter->control, error) &&
           read_scale(entry, "depth_scale", &filter->depth_scale, error) &&
           read_scale(entry, "disparity_scale", &filter->disparity_scale, error);
}

static bool lacks(const vlp_declaration *operation, const char *what, const char *key,
                  GError **error) {
    return VLP_REFUSE(error, "%s has no %s \"%s\"; see 'voxloupe %s --help'", operation->name, what,
                      key, operation->name);
}

/* The value of a file parameter, whose path starts at the session's folder. */
static char *path_of(const reading *in, const json_t *value) {
    g_autofree char *way = vlp_session_text_read(value);
    return way && *way ? vlp_session_path_absolute(in->folder, way) : g_steal_pointer(&way);
}

static bool read_parameters(const reading *in, json_t *parameters, vlp_node *step, GError **error) {
    vlp_settings_reset(&step->recipe.settings, step->operation);
    const char *key;
    json_t *value;
    json_object_foreach(parameters, key, value) {
        const int index = vlp_parameter_find(step->operation, key);
        if (index < 0)
            return lacks(step->operation, "parameter", key, error);
        const bool is_file = step->operation->parameters[index].type == VLP_FILE;
        g_autofree char *text = is_file ? path_of(in, value) : spelling_of(value);
        if (!text && !json_is_null(value))
            return VLP_REFUSE(error, "the parameter \"%s\" must be %s", key,
                              is_file ? "a path" : "text, a number or numbers");
        if (text && !vlp_setting_parse(&step->operation->parameters[index], text,
                                       &step->recipe.settings.of[index], error))
            return false;
    }
    return true;
}

static bool read_wanted(const json_t *wanted, vlp_node *step, GError **error) {
    for (size_t index = 0; index < json_array_size(wanted); index++) {
        const char *key = json_string_value(json_array_get(wanted, index));
        if (!key)
            return VLP_REFUSE(error, "\"wanted\" must list the keys of outputs");
        const int port = vlp_output_find(step->operation, key);
        if (port < 0)
            return lacks(step->operation, "output", key, error);
        step->recipe.wanted[port] = true;
    }
    return true;
}

static bool read_exports(const reading *in, json_t *exports, vlp_node *step, GError **error) {
    for (void *at = json_object_iter(exports); at; at = json_object_iter_next(exports, at)) {
        const char *key = json_object_iter_key(at);
        const int port = vlp_output_find(step->operation, key);
        if (port < 0)
            return lacks(step->operation, "output", key, error);
        if (!read_path(in, exports, key, &step->exports[port], error))
            return vlp_blame(error, "\"exports\"");
    }
    return true;
}

static bool read_review(const reading *in, const json_t *entry, vlp_node *step, GError **error) {
    const char *visit = json_string_value(member(entry, "visit"));
    step->visit = !visit ? NULL : strcmp(visit, "before") == 0 ? "before" : "after";
    step->notes = json_incref(member(entry, "notes"));
    if (!read_path(in, entry, "report", &step->report, error))
        return false;
    if ((step->notes || step->report) && vlp_changes_output_find(step->operation) < 0)
        return VLP_REFUSE(error, "%s lists no changes, so it has no \"report\" or \"notes\"",
                          step->operation->name);
    return !step->notes || vlp_notes_check(step->notes, error);
}

static bool read_step(const reading *in, const json_t *entry, vlp_node *step, GError **error) {
    if (!check_type(entry, "operation", JSON_STRING, error) ||
        !check_type(entry, "inputs", JSON_OBJECT, error) ||
        !check_type(entry, "parameters", JSON_OBJECT, error) ||
        !check_type(entry, "wanted", JSON_ARRAY, error) ||
        !check_type(entry, "exports", JSON_OBJECT, error))
        return false;
    const char *name = json_string_value(member(entry, "operation"));
    step->operation = vlp_registry_find(in->registry, name);
    if (!step->operation)
        return VLP_REFUSE(error,
                          "there is no operation \"%s\"; see 'voxloupe plugins', and add its "
                          "plugin's folder to VOXLOUPE_PLUGIN_PATH",
                          name);
    return read_parameters(in, member(entry, "parameters"), step, error) &&
           read_wanted(member(entry, "wanted"), step, error) &&
           read_exports(in, member(entry, "exports"), step, error) &&
           read_review(in, entry, step, error);
}

static bool read_node(const reading *in, const json_t *entry, vlp_node *node, GError **error) {
    if (!member(entry, "file") == !member(entry, "operation"))
        return VLP_REFUSE(error, "it needs either a \"file\" or an \"operation\"");
    return member(entry, "file") ? read_file(in, entry, node, error)
                                 : read_step(in, entry, node, error);
}

static bool read_link(const vlp_graph *graph, const json_t *stored, const vlp_port *input,
                      vlp_link *link, GError **error) {
    link->node = id_at(stored, "node");
    if (!link->node)
        return VLP_REFUSE(error, "it must be an object such as {\"node\": 1}");
    const vlp_node *source = vlp_graph_find(graph, link->node);
    if (!source)
        return VLP_REFUSE(error, "there is no node %d", link->node);
    if (!source->operation)
        return !member(stored, "output") ||
               VLP_REFUSE(error, "node %d is a file, which has no \"output\"", link->node);
    const char *key = json_string_value(member(stored, "output"));
    if (!key)
        return VLP_REFUSE(error, "\"output\" must name an output of node %d", link->node);
    link->port = vlp_output_find(source->operation, key);
    if (link->port < 0)
        return lacks(source->operation, "output", key, error);
    const vlp_kind kind = source->operation->outputs[link->port].kinds;
    g_autofree char *kinds = vlp_kinds_describe(input->kinds);
    return input->kinds & kind || VLP_REFUSE(error, "it takes %s, and \"%s\" of node %d is %s",
                                             kinds, key, link->node, vlp_kind_name(kind));
}

static bool read_inputs(const vlp_graph *graph, json_t *inputs, vlp_node *step, GError **error) {
    const vlp_declaration *operation = step->operation;
    const char *key;
    json_t *stored;
    json_object_foreach(inputs, key, stored) {
        const int port = vlp_input_find(operation, key);
        if (port < 0)
            return lacks(operation, "input", key, error);
        if (!json_is_null(stored) &&
            !read_link(graph, stored, &operation->inputs[port], &step->recipe.inputs[port], error))
            return VLP_LOCATE(error, "input \"%s\": ", key);
    }
    for (int port = 0; port < operation->input_count; port++)
        if (!step->recipe.inputs[port].node && !(operation->inputs[port].flags & VLP_OPTIONAL))
            return VLP_REFUSE(error, "%s needs the input \"%s\"", operation->name,
                              operation->inputs[port].key);
    return true;
}

/* Only a cycle keeps a node from coming after all of its inputs. */
static bool check_acyclic(const vlp_graph *graph, GError **error) {
    g_autoptr(GPtrArray) order = vlp_graph_order(graph, NULL);
    g_autoptr(GHashTable) earlier = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < order->len; index++) {
        vlp_node *node = order->pdata[index];
        for (int port = 0; node->operation && port < node->operation->input_count; port++) {
            const vlp_node *source = vlp_graph_source(graph, node, port);
            if (source && !g_hash_table_contains(earlier, source))
                return VLP_REFUSE(error,
                                  "node %d: input \"%s\": node %d is made from this one, which "
                                  "is a cycle",
                                  node->id, node->operation->inputs[port].key, source->id);
        }
        g_hash_table_add(earlier, node);
    }
    return true;
}

static bool read_nodes(const reading *in, const json_t *entries, GError **error) {
    if (!json_is_array(entries))
        return VLP_REFUSE(error, "\"nodes\" must be a list");
    if (json_array_size(entries) > VLP_SESSION_MAX_NODES)
        return VLP_REFUSE(error, "a session holds at most %d nodes", VLP_SESSION_MAX_NODES);
    size_t index;
    json_t *entry;
    json_array_foreach(entries, index, entry) {
        const int id = id_at(entry, "id");
        if (!id)
            return VLP_REFUSE(error, "entry %zu of \"nodes\" needs a whole \"id\" from 1 to %d",
                              index + 1, MAX_ID);
        if (vlp_graph_find(in->graph, id))
            return VLP_REFUSE(error, "entry %zu of \"nodes\" repeats the id %d", index + 1, id);
        vlp_node *node = vlp_graph_insert(in->graph, id);
        if (!read_node(in, entry, node, error))
            return vlp_node_blame(error, node);
    }
    json_array_foreach(entries, index, entry) {
        vlp_node *node = vlp_graph_find(in->graph, id_at(entry, "id"));
        if (node->operation && !read_inputs(in->graph, member(entry, "inputs"), node, error))
            return vlp_node_blame(error, node);
    }
    return check_acyclic(in->graph, error);
}

static bool check_version(const json_t *root, GError **error) {
    const json_t *stored = json_object_get(root, VLP_SESSION_KEY);
    if (!stored)
        return VLP_REFUSE(error, "this is no session: it lacks the key \"%s\"", VLP_SESSION_KEY);
    const double version = json_number_value(stored);
    if (version > VLP_SESSION_VERSION)
        return VLP_REFUSE(error,
                          "a session of version %g needs a newer Voxloupe; this one reads up to "
                          "version %d",
                          version, VLP_SESSION_VERSION);
    return version >= 1 ||
           VLP_REFUSE(error, "\"%s\" must be a version number, such as 1", VLP_SESSION_KEY);
}

static bool read_backend(const json_t *root, int *backend, GError **error) {
    if (!check_type(root, "backend", JSON_STRING, error))
        return false;
    const char *name = json_string_value(member(root, "backend"));
    *backend = VLP_AUTO_BACKEND;
    for (int index = 0; index < VLP_BACKEND_COUNT; index++)
        if (g_strcmp0(name, vlp_backend_name(index)) == 0)
            *backend = index;
    return *backend != VLP_AUTO_BACKEND || !name || strcmp(name, "auto") == 0 ||
           VLP_REFUSE(error, "\"backend\" must be auto, cpu, cuda or opencl, not \"%s\"", name);
}

bool vlp_session_read(const vlp_registry *registry, const char *path, vlp_session *session,
                      GError **error) {
    *session = (vlp_session){.backend = VLP_AUTO_BACKEND};
    g_autofree char *folder = vlp_path_folder(path);
    g_autoptr(vlp_graph) graph = vlp_graph_new();
    json_auto_t *root = vlp_json_read(path, VLP_SESSION_MAX_MIB, JSON_REJECT_DUPLICATES, error);
    int backend;
    if (root && check_version(root, error) && read_backend(root, &backend, error) &&
        check_type(root, "viewer", JSON_OBJECT, error) &&
        read_nodes(&(reading){registry, folder, graph}, member(root, "nodes"), error)) {
        *session =
            (vlp_session){g_steal_pointer(&graph), backend, json_incref(member(root, "viewer"))};
        return true;
    }
    return vlp_session_blame(error, path);
}

bool vlp_session_blame(GError **error, const char *path) {
    if (error && g_error_matches(*error, VLP_ERROR_DOMAIN, VLP_ERROR_USAGE))
        (*error)->code = VLP_ERROR_FAILED;
    return vlp_blame(error, path);
}

void vlp_session_clear(vlp_session *session) {
    g_clear_pointer(&session->graph, vlp_graph_free);
    g_clear_pointer(&session->viewer, json_decref);
}
