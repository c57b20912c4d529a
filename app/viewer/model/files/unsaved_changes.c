/* A scene that is only an operation's by-product is quick to make again. */
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"

static bool reconstructs(const vlp_declaration *operation) {
    return operation && vlp_output_of_kind(operation, VLP_SCENE) == 0;
}

vlp_unsaved_changes vlp_unsaved_changes_of(const vlp_document *document) {
    const bool takes_all = document->close_request.kind != VLP_CLOSING_LAYER;
    const vlp_node *running = vlp_graph_find(document->graph, document->running);
    const vlp_layer *closed = vlp_layers_find(&document->layers, document->close_request.layer);
    vlp_unsaved_changes unsaved = {.cuts_short = (takes_all || (closed && closed->is_preview)) &&
                                                 running && running->state == VLP_RUNNING &&
                                                 reconstructs(running->operation),
                                   .edits = takes_all && vlp_edits_are_unsaved(document)};
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        const vlp_node *node = vlp_node_of(document, layer);
        if (reconstructs(node->operation) && layer->link.port == 0 && !node->exported[0] &&
            node->values[0] && !vlp_step_stays(document, node) &&
            (takes_all || document->close_request.layer == layer->id)) {
            unsaved.first = unsaved.first ? unsaved.first : layer;
            unsaved.count++;
        }
    }
    return unsaved;
}

void vlp_close_answer(vlp_document *document, bool go) {
    vlp_close_request close_request = document->close_request;
    vlp_layer *layer = vlp_layers_find(&document->layers, close_request.layer);
    document->close_request = (vlp_close_request){0};
    document->has_closed_layers |= go && layer;
    /* A session's layer is still pending while it shows an interim output. */
    const vlp_pending_layer *pending = go && layer ? vlp_pending_find(document, layer->link) : NULL;
    if (pending && pending->previewed)
        vlp_pending_remove(document, pending);
    if (go && close_request.kind == VLP_QUITTING)
        document->closing = document->recovery.was_asked = true;
    else if (go && close_request.kind == VLP_CHANGING_SESSION && !document->closing)
        vlp_document_enter_session(document, close_request.path, &close_request.session);
    else if (go && layer)
        vlp_document_remove(document, layer);
    vlp_close_request_clear(&close_request);
}

void vlp_close_ask(vlp_document *document, vlp_close_request close_request) {
    vlp_close_answer(document, false);
    document->interrupts_dialogs = true;
    document->close_request = close_request;
    if (document->options.is_one_shot ||
        !vlp_unsaved_changes_exist(vlp_unsaved_changes_of(document)))
        vlp_close_answer(document, true);
}
