/* The cards and dialogs that lie over the canvas. Each is in the file of its name. */
#pragma once

#include "app/viewer/panels/browser/browser.h"
#include "app/viewer/view3d/view3d.h"

void vlp_inspector_draw(vlp_view3d *view3d, vlp_rect canvas);
void vlp_notices_draw(vlp_canvas *canvas, vlp_rect bounds);
void vlp_start_screen_draw(vlp_browser *browser, vlp_rect canvas, float zoom);
void vlp_recovery_draw(vlp_document *document, vlp_rect canvas, float zoom);
void vlp_offer_draw(vlp_document *document, vlp_rect canvas, float zoom);
void vlp_question_draw(vlp_browser *browser);
/* Says whether the user closed it. */
bool vlp_shortcuts_draw(void);
