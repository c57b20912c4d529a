#include "app/host/graph/graph.h"

#include "app/host/values/value_file.h"
#include "scene/io/path.h"

void vlp_stored_clear(vlp_stored *stored) {
    json_decref(stored->basis);
    g_clear_pointer(&stored->result, vlp_result_unref);
    g_free(stored->folder);
    *stored = (vlp_stored){0};
}

static void node_free(void *memory) {
    vlp_node *node = memory;
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        g_clear_pointer(&node->values[port], vlp_value_unref);
        g_free(node->exports[port]);
    }
    g_clear_pointer(&node->metrics, g_array_unref);
    g_clear_pointer(&node->warnings, g_ptr_array_unref);
    vlp_view_filter_clear(&node->filter);
    g_clear_pointer(&node->sources, vlp_sources_unref);
    vlp_stored_clear(&node->stored);
    json_decref(node->notes);
    g_free(node->report);
    g_free(node->shortfall);
    g_free(node->path);
    g_strfreev(node->paths);
    g_free(node);
}

vlp_graph *vlp_graph_new(void) {
    vlp_graph *graph = g_new0(vlp_graph, 1);
    graph->nodes = g_ptr_array_new_with_free_func(node_free);
    return graph;
}

void vlp_graph_free(vlp_graph *graph) {
    g_ptr_array_unref(graph->nodes);
    g_free(graph);
}

/* Where the node with that id is, or would be. */
static guint index_of(const vlp_graph *graph, int id) {
    guint low = 0, high = graph->nodes->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (vlp_graph_at(graph, middle)->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

vlp_node *vlp_graph_find(const vlp_graph *graph, int id) {
    const guint place = index_of(graph, id);
    vlp_node *node = place < graph->nodes->len ? vlp_graph_at(graph, place) : NULL;
    return node && node->id == id ? node : NULL;
}

vlp_node *vlp_graph_source(const vlp_graph *graph, const vlp_node *node, int port) {
    const int id = node->recipe.inputs[port].node;
    return id ? vlp_graph_find(graph, id) : NULL;
}

vlp_value *vlp_graph_value(const vlp_graph *graph, vlp_link link) {
    const vlp_node *node = vlp_graph_find(graph, link.node);
    return node ? node->values[link.port] : NULL;
}

vlp_node *vlp_graph_insert(vlp_graph *graph, int id) {
    vlp_node *node = g_new0(vlp_node, 1);
    node->id = id;
    g_ptr_array_insert(graph->nodes, (int)index_of(graph, id), node);
    graph->last_id = MAX(graph->last_id, id);
    return node;
}

vlp_node *vlp_graph_add_file(vlp_graph *graph, const char *path, vlp_view_filter filter) {
    vlp_node *node = vlp_graph_insert(graph, graph->last_id + 1);
    node->path = vlp_path_absolute(path);
    node->filter = vlp_view_filter_copy(filter);
    return node;
}

vlp_node *vlp_graph_add_typed_file(vlp_graph *graph, const char *const *paths, const vlp_port *port,
                                   vlp_view_filter filter) {
    vlp_node *node = vlp_graph_insert(graph, graph->last_id + 1);
    node->is_typed = true;
    node->path = g_strdup(paths[0]);
    node->paths = g_strdupv((char **)paths);
    node->kinds = vlp_port_file_kinds(port);
    node->filter = vlp_view_filter_copy_typed(filter);
    node->filter.ignores_cameras = port->flags & VLP_UNPOSED;
    return node;
}

vlp_node *vlp_graph_add_step(vlp_graph *graph, const vlp_declaration *operation,
                             const vlp_recipe *recipe) {
    vlp_node *node = vlp_graph_insert(graph, graph->last_id + 1);
    node->operation = operation;
    node->recipe = *recipe;
    return node;
}

static bool is_read(const vlp_graph *graph, vlp_link output, bool any_port) {
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        for (int port = 0; node->operation && port < node->operation->input_count; port++) {
            const vlp_link input = node->recipe.inputs[port];
            if (input.node == output.node && (any_port || input.port == output.port))
                return true;
        }
    }
    return false;
}

bool vlp_graph_uses(const vlp_graph *graph, int id) {
    return id && is_read(graph, (vlp_link){id, 0}, true);
}

bool vlp_graph_makes(const vlp_graph *graph, const vlp_node *step, int port) {
    return !(step->operation->outputs[port].flags & VLP_OPTIONAL) || step->recipe.wanted[port] ||
           is_read(graph, (vlp_link){step->id, port}, false);
}

void vlp_graph_remove(vlp_graph *graph, vlp_node *node) {
    g_ptr_array_remove(graph->nodes, node);
}

/* Appends the nodes that `last` needs and then itself, leaving out those already seen. It keeps its
 * own stack, since a chain may be long. */
static void visit(const vlp_graph *graph, const vlp_node *last, GHashTable *seen,
                  GPtrArray *order) {
    g_autoptr(GPtrArray) stack = g_ptr_array_new();
    if (g_hash_table_add(seen, (void *)last))
        g_ptr_array_add(stack, (void *)last);
    while (stack->len) {
        const guint depth = stack->len;
        const vlp_node *top = stack->pdata[depth - 1];
        for (int port = 0; port < VLP_MAX_PORTS && stack->len == depth; port++) {
            vlp_node *source = vlp_graph_source(graph, top, port);
            if (source && g_hash_table_add(seen, source))
                g_ptr_array_add(stack, source);
        }
        if (stack->len == depth)
            g_ptr_array_add(order, g_ptr_array_steal_index(stack, depth - 1));
    }
}

GPtrArray *vlp_graph_order(const vlp_graph *graph, const vlp_node *last) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    GPtrArray *order = g_ptr_array_new();
    if (last)
        visit(graph, last, seen, order);
    for (guint index = 0; !last && index < graph->nodes->len; index++)
        visit(graph, vlp_graph_at(graph, index), seen, order);
    return order;
}

bool vlp_graph_depends(const vlp_graph *graph, int later, int earlier) {
    const vlp_node *last = vlp_graph_find(graph, later);
    g_autoptr(GPtrArray) needed = last ? vlp_graph_order(graph, last) : NULL;
    return needed && g_ptr_array_find(needed, vlp_graph_find(graph, earlier), NULL);
}

bool vlp_node_blame(GError **error, const vlp_node *node) {
    if (!node->is_typed)
        g_prefix_error(error, "node %d: ", node->id);
    return false;
}

/* Sets the state of `first` and of every node that is made from it, and returns those nodes. */
static GPtrArray *set_state_downstream(vlp_graph *graph, const vlp_node *first,
                                       vlp_node_state state) {
    g_autoptr(GPtrArray) order = vlp_graph_order(graph, NULL);
    g_autoptr(GHashTable) reached = g_hash_table_new(NULL, NULL);
    GPtrArray *changed = g_ptr_array_new();
    for (guint index = 0; index < order->len; index++) {
        vlp_node *node = order->pdata[index];
        bool depends = node == first;
        for (int port = 0; port < VLP_MAX_PORTS; port++)
            depends |= g_hash_table_contains(reached, vlp_graph_source(graph, node, port));
        if (!depends)
            continue;
        node->state = state;
        g_hash_table_add(reached, node);
        g_ptr_array_add(changed, node);
    }
    return changed;
}

void vlp_graph_invalidate(vlp_graph *graph, const vlp_node *node) {
    g_autoptr(GPtrArray) due = set_state_downstream(graph, node, VLP_DUE);
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint index = 0; index < due->len; index++)
        visit(graph, due->pdata[index], seen, needed);
    for (guint index = 0; index < needed->len; index++) {
        vlp_node *source = needed->pdata[index];
        if (source->state == VLP_HALTED)
            source->state = VLP_DUE;
    }
}

void vlp_graph_halt(vlp_graph *graph, const vlp_node *node) {
    g_ptr_array_unref(set_state_downstream(graph, node, VLP_HALTED));
}

char *vlp_graph_do_without(const vlp_graph *graph, const vlp_node *step, const GError *error) {
    char *warning = g_strconcat("the later visit has no scene, and is compared by its photographs "
                                "alone: ",
                                error->message, NULL);
    for (guint index = 0; index < graph->nodes->len; index++) {
        vlp_node *reader = vlp_graph_at(graph, index);
        for (int port = 0; port < VLP_MAX_PORTS; port++)
            if (reader->recipe.inputs[port].node == step->id) {
                reader->recipe.inputs[port] = (vlp_link){0};
                g_free(reader->shortfall);
                reader->shortfall = g_strdup(warning);
            }
    }
    return warning;
}

/* What to run so that `step` gets done: the step itself, or first a source that has yet to make an
 * optional output for it. NULL while an input is not current. */
static vlp_node *runnable_for(const vlp_graph *graph, vlp_node *step) {
    vlp_node *first = step;
    for (int port = 0; port < step->operation->input_count; port++) {
        vlp_node *source = vlp_graph_source(graph, step, port);
        if (source && source->state != VLP_CURRENT)
            return NULL;
        if (source && source->operation && !source->values[step->recipe.inputs[port].port])
            first = source;
    }
    return first;
}

vlp_node *vlp_graph_next_step(const vlp_graph *graph) {
    vlp_node *next = NULL;
    for (guint index = 0; !next && index < graph->nodes->len; index++) {
        vlp_node *node = vlp_graph_at(graph, index);
        if (node->operation && node->state == VLP_DUE)
            next = runnable_for(graph, node);
    }
    return next;
}
