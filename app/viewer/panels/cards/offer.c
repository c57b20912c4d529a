/* Offers to find the cameras of bare photographs, or what changed between two visits. */
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/panels/cards/cards.h"

enum { WIDTH = 380, RISE = 160, RISE_OF_VISITS = 120 };

static bool is_being_posed(const vlp_graph *graph, const vlp_layer *set) {
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        if (node->operation && node->state != VLP_HALTED &&
            vlp_link_equal(node->recipe.inputs[0], set->link))
            return true;
    }
    return false;
}

static bool can_pose(const vlp_document *document) {
    const vlp_layer *set = vlp_document_focus(document);
    const vlp_declaration *operation = document->forms[document->form].operation;
    return set && vlp_views_are_bare(set->value->views) && operation &&
           vlp_bare_input_find(operation) == 0 && !is_being_posed(document->graph, set);
}

static bool offer(const char *text, bool is_main) {
    return is_main ? vlp_ui_main_button(text, true) : vlp_ui_wide_button(text);
}

static void offer_posing(vlp_document *document, bool is_main) {
    const vlp_layer *set = vlp_document_focus(document);
    vlp_form *form = &document->forms[document->form];
    const vlp_layer *frame = vlp_form_likely_frame(document, form);
    g_autofree char *text = g_strdup_printf("These %u photographs have no cameras yet. A "
                                            "reconstruction needs to know where each was taken.",
                                            set->value->views->list->len);
    vlp_ui_paragraph(is_main ? VLP_PLAIN : VLP_DIM, text);
    g_autofree char *within = frame ? g_strconcat("Find them in ", frame->name, NULL) : NULL;
    if (frame && offer(within, is_main))
        vlp_form_pose(document, form, set, frame);
    const bool alone = frame && vlp_ui_wide_button("Find them on their own");
    if (alone)
        vlp_form_reset_ports(form);
    if (alone || (!frame && offer("Find the cameras", is_main)))
        vlp_form_pose(document, form, set, NULL);
}

/* A scene and posed views need no offer, as their form is ready to run. */
static bool can_compare(const vlp_document *document, vlp_layer *visits[2]) {
    const vlp_layer *focus = vlp_document_focus(document);
    return focus && vlp_visits_form(document) && vlp_visits_find(document, visits) &&
           (focus == visits[0] || focus == visits[1]) &&
           (visits[0]->value->views || !vlp_layer_is_posed(visits[1]));
}

/* Folders that are picked together open in the order of their names, which need not be time's. */
static bool offer_comparison(vlp_document *document, vlp_layer *const opened[2]) {
    const bool is_reversed = vlp_visits_seem_reversed(opened);
    vlp_layer *const earlier = opened[is_reversed], *const later = opened[!is_reversed];
    g_autofree char *text =
        g_strdup_printf("Are these two visits to one place, first \"%s\" and then \"%s\"?",
                        earlier->name, later->name);
    vlp_ui_paragraph(VLP_PLAIN, text);
    const bool compares = offer("Find what changed", true);
    const bool swaps = earlier->value->views && offer("Find it the other way round", false);
    if (compares || swaps)
        vlp_visits_compare(document,
                           (vlp_layer *[]){swaps ? later : earlier, swaps ? earlier : later});
    return compares || swaps;
}

void vlp_offer_draw(vlp_document *document, vlp_rect canvas, float zoom) {
    vlp_layer *visits[2];
    const bool poses = can_pose(document), compares = can_compare(document, visits);
    if (!poses && !compares)
        return;
    const float width = MIN(canvas.width, WIDTH * zoom),
                rise = poses ? (float)(RISE + compares * RISE_OF_VISITS) : RISE;
    vlp_ui_panel_begin("offer", VLP_CARD, canvas.x + (canvas.width - width) / 2,
                       canvas.y + canvas.height - rise * zoom, width, 0);
    if (!(compares && offer_comparison(document, visits)) && poses)
        offer_posing(document, !compares);
    vlp_ui_panel_end();
}
