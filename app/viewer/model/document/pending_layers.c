/* The outputs that are to become layers, and the nodes that the graph keeps for both. */
#include "app/viewer/model/document/document.h"

void vlp_pending_clear(void *pending) {
    json_decref(((vlp_pending_layer *)pending)->state);
}

static bool is_needed(const vlp_document *document, const vlp_node *node) {
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        const vlp_link link = {node->id, port};
        if (vlp_layers_of_link(&document->layers, link) || vlp_pending_find(document, link))
            return true;
    }
    /* A step that makes only metrics has no layer, and lasts as long as its first input's. */
    const vlp_link input = node->recipe.inputs[0];
    bool reports = node->operation && (vlp_layers_of_link(&document->layers, input) ||
                                       vlp_pending_find(document, input));
    for (int port = 0; reports && port < node->operation->output_count; port++)
        reports = !vlp_graph_makes(document->graph, node, port);
    return reports || vlp_graph_uses(document->graph, node->id);
}

/* A failed step has no layer to close, so it goes with that of its first input. */
static void drop_orphaned_pending(const vlp_document *document) {
    GArray *pending_layers = document->pending_layers;
    for (guint index = pending_layers->len; index-- > 0;) {
        const vlp_pending_layer *pending = &g_array_index(pending_layers, vlp_pending_layer, index);
        if (!pending->awaits_build || pending->state)
            continue;
        const vlp_link input =
            vlp_graph_find(document->graph, pending->link.node)->recipe.inputs[0];
        if (input.node && !vlp_layers_of_link(&document->layers, input))
            g_array_remove_index(pending_layers, index);
    }
}

void vlp_document_prune(const vlp_document *document) {
    vlp_graph *graph = document->graph;
    drop_orphaned_pending(document);
    for (guint index = graph->nodes->len; index-- > 0;)
        if (!is_needed(document, vlp_graph_at(graph, index))) {
            vlp_graph_remove(graph, vlp_graph_at(graph, index));
            index = graph->nodes->len;
        }
}

vlp_pending_layer *vlp_pending_find(const vlp_document *document, vlp_link link) {
    GArray *pending_layers = document->pending_layers;
    for (guint index = 0; index < pending_layers->len; index++)
        if (vlp_link_equal(g_array_index(pending_layers, vlp_pending_layer, index).link, link))
            return &g_array_index(pending_layers, vlp_pending_layer, index);
    return NULL;
}

void vlp_pending_add(const vlp_document *document, vlp_pending_layer pending) {
    vlp_pending_layer *earlier = vlp_pending_find(document, pending.link);
    if (earlier) {
        earlier->selects |= pending.selects;
        vlp_pending_clear(&pending);
    } else {
        g_array_append_val(document->pending_layers, pending);
    }
}

void vlp_pending_remove(const vlp_document *document, const vlp_pending_layer *pending) {
    GArray *pending_layers = document->pending_layers;
    g_array_remove_index(pending_layers,
                         (guint)(pending - &g_array_index(pending_layers, vlp_pending_layer, 0)));
}
