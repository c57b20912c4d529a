/* The parts of a layer's properties that belong to some kinds only. Each is in the file of its
 * name. */
#pragma once

#include "app/viewer/view3d/view3d.h"

/* Whether a file is the truth, and how a layer fares against one. */
void vlp_score_panel_draw(const vlp_document *document, vlp_layer *layer);
void vlp_paint_panel_draw(const vlp_document *document, vlp_layer *layer);
/* It is in paint_panel.c too. */
void vlp_opacity_draw(vlp_paint *paint);
void vlp_view3d_panel_draw(vlp_view3d *view3d, vlp_layer *layer);
/* `typed` keeps the pattern from frame to frame. */
void vlp_subset_panel_draw(vlp_document *document, const vlp_layer *layer,
                           char typed[VLP_LINE_BYTES]);
/* The current row of a list of changes. */
void vlp_review_panel_draw(vlp_document *document, vlp_layer *table);
void vlp_table_panel_draw(vlp_view3d *view3d, vlp_layer *layer);
