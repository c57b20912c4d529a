/* Offers the unsaved work of a viewer that ended without asking. */
#include "app/viewer/panels/cards/cards.h"

enum { WIDTH = 440, RISE = 130 };

void vlp_recovery_draw(vlp_document *document, vlp_rect canvas, float zoom) {
    const float width = MIN(canvas.width, WIDTH * zoom);
    vlp_ui_panel_begin("recovery", VLP_CARD, floorf(canvas.x + (canvas.width - width) / 2),
                       floorf(canvas.y + canvas.height - RISE * zoom), width, 0);
    vlp_ui_paragraph(VLP_PLAIN, document->recovery.offer);
    const bool recovers = vlp_ui_tool("Recover it", true, true);
    vlp_ui_same_line();
    const bool discards = vlp_ui_button("Discard it");
    vlp_ui_same_line();
    const bool defers = vlp_ui_button("Later");
    vlp_ui_explain("It is offered again at the next start");
    vlp_ui_panel_end();
    if (recovers || discards || defers)
        vlp_recovery_answer(document, recovers   ? VLP_RECOVER
                                      : discards ? VLP_DISCARD_WORK
                                                 : VLP_ASK_LATER);
}
