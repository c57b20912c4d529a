/* The left sidebar's lower part: what the selected layer holds, and how it is drawn. */
#pragma once

#include "app/viewer/panels/browser/browser.h"
#include "app/viewer/view3d/view3d.h"

/* What the left sidebar's widgets act on. */
typedef struct vlp_sidebar {
    vlp_document *document;
    vlp_view3d *view3d;
    vlp_browser *browser;
    char subset[VLP_LINE_BYTES]; /* the pattern that is being typed for a set of views */
    char known[32];              /* a true length, likewise */
    bool wants_shortcuts;        /* their button was pressed in the last frame */
} vlp_sidebar;

/* score_panel.c: names the metric that stands beside the layers' names, if any has one. */
void vlp_score_choice_draw(const vlp_document *document);
/* survey_panel.c */
void vlp_measurements_panel_draw(vlp_sidebar *sidebar);
void vlp_viewpoints_panel_draw(vlp_sidebar *sidebar);
void vlp_properties_draw(vlp_sidebar *sidebar, vlp_layer *layer);
