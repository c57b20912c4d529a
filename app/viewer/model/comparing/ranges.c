#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/model/document/selection.h"

static bool are_compared(const vlp_document *document, const vlp_layer *a, const vlp_layer *b) {
    const vlp_layer *selected = vlp_document_selected(document);
    return (a == selected || b == selected) &&
           vlp_comparison_partner(document, document->comparison.arrangement) ==
               (a == selected ? b : a);
}

bool vlp_layers_share_range(const vlp_document *document, const vlp_layer *a, const vlp_layer *b) {
    return a != b && vlp_layers_are_alike(a, b) &&
           ((a->base ? a->base : a) == (b->base ? b->base : b) || are_compared(document, a, b));
}

static bool is_in_group(const vlp_document *document, const vlp_layer *layer,
                        const vlp_layer *other) {
    return other == layer || vlp_layers_share_range(document, layer, other);
}

/* Whose colour map the others take: the user's choice, or else that of a known quantity. */
static int say_in_colours(const vlp_layer *layer) {
    return 2 * layer->colours_are_set + (layer->value->kind != VLP_FIELD);
}

void vlp_range_update(const vlp_document *document, vlp_layer *layer) {
    if (layer->paint.mode != VLP_AS_MAPPED || !layer->statistics.done)
        return;
    vlp_range fitted = VLP_EMPTY_RANGE;
    const vlp_layer *ranged = NULL, *coloured = NULL;
    for (const vlp_layer *other = document->layers.first; other; other = other->next) {
        if (!is_in_group(document, layer, other))
            continue;
        if (other->statistics.done)
            fitted = vlp_range_join(fitted, other->statistics.fitted);
        if (other->range_is_set && (!ranged || other->id == document->selected))
            ranged = other;
        if (!coloured || say_in_colours(other) > say_in_colours(coloured))
            coloured = other;
    }
    layer->paint.range = ranged ? ranged->paint.range : fitted;
    layer->paint.colour_map = (coloured ? coloured : layer)->paint.colour_map;
    layer->statistics.span = vlp_histogram_span(fitted);
}

void vlp_range_pass_on(const vlp_document *document, const vlp_layer *layer) {
    for (vlp_layer *other = document->layers.first; other; other = other->next) {
        if (!vlp_layers_share_range(document, layer, other))
            continue;
        other->paint.range = layer->paint.range;
        other->paint.colour_map = layer->paint.colour_map;
        other->range_is_set = layer->range_is_set;
        other->colours_are_set = layer->colours_are_set;
    }
}
