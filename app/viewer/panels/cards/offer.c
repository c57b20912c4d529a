/* Offers to find the cameras of bare photographs. */
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/panels/cards/cards.h"

enum { WIDTH = 380, RISE = 160 };

static bool is_being_posed(const vlp_graph *graph, const vlp_layer *set) {
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        if (node->operation && node->state != VLP_HALTED &&
            vlp_link_equal(node->recipe.inputs[0], set->link))
            return true;
    }
    return false;
}

void vlp_offer_draw(vlp_document *document, vlp_rect canvas, float zoom) {
    const vlp_layer *set = vlp_document_focus(document);
    vlp_form *form = &document->forms[document->form];
    if (!set || !vlp_views_are_bare(set->value->views) || !form->operation ||
        vlp_bare_input_find(form->operation) != 0 || is_being_posed(document->graph, set))
        return;
    const vlp_layer *frame = vlp_form_likely_frame(document, form);
    const float width = MIN(canvas.width, WIDTH * zoom);
    vlp_ui_panel_begin("offer", VLP_CARD, canvas.x + (canvas.width - width) / 2,
                       canvas.y + canvas.height - RISE * zoom, width, 0);
    g_autofree char *text = g_strdup_printf("These %u photographs have no cameras yet. A "
                                            "reconstruction needs to know where each was taken.",
                                            set->value->views->list->len);
    vlp_ui_paragraph(VLP_PLAIN, text);
    g_autofree char *within = frame ? g_strconcat("Find them in ", frame->name, NULL) : NULL;
    if (frame && vlp_ui_main_button(within, true))
        vlp_form_pose(document, form, set, frame);
    const bool alone = frame && vlp_ui_wide_button("Find them on their own");
    if (alone)
        vlp_form_reset_ports(form);
    if (alone || (!frame && vlp_ui_main_button("Find the cameras", true)))
        vlp_form_pose(document, form, set, NULL);
    vlp_ui_panel_end();
}
