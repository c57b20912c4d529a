/* What the colours of a difference span, as a share of white or of the layer's range. */
#include "app/viewer/model/document/selection.h"

static const float PICTURE_REACH = 0.5F, RANGE_REACH = 0.1F;

bool vlp_layers_compare(const vlp_layer *selected, const vlp_layer *other) {
    vlp_grid grid = other->grid;
    if (selected->value->count > 1 && other->value->count > 1 && vlp_layer_has_pages(other))
        grid.extent[VLP_Z] = selected->grid.extent[VLP_Z];
    return other != selected && vlp_layer_has_pages(selected) &&
           vlp_grid_extents_equal(&selected->grid, &grid);
}

static bool is_picture(const vlp_layer *layer) {
    return layer->paint.mode == VLP_AS_PICTURE;
}

static bool feeds(const vlp_document *document, const vlp_layer *input, const vlp_layer *result) {
    return result->origin &&
           vlp_graph_depends(document->graph, result->link.node, input->link.node);
}

bool vlp_is_right_picture(const vlp_document *document, const vlp_layer *disparity,
                          const vlp_layer *other) {
    const vlp_node *step = vlp_node_of(document, disparity);
    if (!step->operation)
        return !other->base && other != disparity->base && other->value->kind == VLP_IMAGE;
    if (other->link.node == step->id)
        return g_str_has_prefix(other->origin->key, "right");
    /* One that lies on no input was made from resampled pictures. */
    return disparity->base && !disparity->base->origin &&
           vlp_link_equal(other->link, step->recipe.inputs[1]);
}

/* Of the layers that could be the partner, the one with the highest number is taken. */
static int likelihood(const vlp_document *document, vlp_arrangement arrangement, vlp_layer *other) {
    const vlp_layer *selected = vlp_document_selected(document),
                    *focus = vlp_document_focus(document);
    if (vlp_link_equal(other->link, document->comparison.partner))
        return 12;
    /* Another method's result comes before the truth. */
    if (vlp_layers_are_alike(selected, other) && vlp_layer_root(other) == focus)
        return arrangement == VLP_DIFFERENCE ? 10 + other->is_truth : 11 - other->is_truth;
    if (arrangement == VLP_DIFFERENCE && selected->paint.mode == VLP_AS_MAPPED &&
        other->paint.mode == VLP_AS_MAPPED)
        return 7 + (other->value->is_file || other->value->kind == selected->value->kind);
    if (vlp_layer_is_stand_in(other) && vlp_layer_root(other) == focus)
        return 6;
    if (arrangement == VLP_BESIDE && selected->value->kind == VLP_DISPARITY &&
        vlp_is_right_picture(document, selected, other))
        return 5;
    if (other == focus)
        return arrangement == VLP_FLICK || arrangement == VLP_SWIPE ? 4 : 1;
    if (!other->base && is_picture(other))
        return 2 + (feeds(document, other, selected) || strcmp(other->folder, focus->folder) == 0);
    return 0;
}

vlp_layer *vlp_comparison_partner(const vlp_document *document, vlp_arrangement arrangement) {
    const vlp_layer *selected = vlp_document_selected(document);
    vlp_layer *found = NULL;
    if (arrangement == VLP_ALONE)
        return NULL;
    for (vlp_layer *other = document->layers.first; other; other = other->next)
        if (vlp_layers_compare(selected, other) &&
            (!found ||
             likelihood(document, arrangement, other) > likelihood(document, arrangement, found)))
            found = other;
    return found;
}

vlp_layer *vlp_comparison_subject(const vlp_document *document, const vlp_layer *partner) {
    vlp_layer *selected = vlp_document_selected(document), *focus = vlp_document_focus(document);
    return is_picture(partner) && !is_picture(selected) && partner != focus ? focus : selected;
}

float vlp_comparison_reach(const vlp_layer *subject) {
    const vlp_range range = subject->paint.range;
    return is_picture(subject) ? PICTURE_REACH : RANGE_REACH * (range.high - range.low);
}
