#include "app/viewer/model/comparing/comparing.h"

/* That is no edit of the user's, so nobody is asked to save it. */
static void put_away(vlp_layer *layer) {
    layer->visible = false;
    json_object_set_new(layer->saved_style, "visible", json_false());
}

/* One that has just been ticked comes first, then the selected one, then the last in the list. */
static int precedence(const vlp_document *document, const vlp_layer *layer) {
    return 2 * !layer->was_visible + (layer->id == document->selected);
}

void vlp_overlays_update(const vlp_document *document) {
    for (vlp_layer *layer = document->layers.first; layer; layer = layer->next) {
        for (vlp_layer *later = layer->next; later && layer->visible; later = later->next)
            if (later->visible && later->base == layer->base && vlp_layer_covers(layer) &&
                vlp_layer_covers(later))
                put_away(precedence(document, later) >= precedence(document, layer) ? layer
                                                                                    : later);
        layer->was_visible = layer->visible;
    }
}
