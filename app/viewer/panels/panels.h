/* The panels around the canvas. Each is in the file of its name. */
#pragma once

#include "app/viewer/panels/properties/properties.h"

/* The left sidebar: the file menu and the list of layers, above the selected one's properties. */
void vlp_layer_panel_draw(vlp_sidebar *sidebar, vlp_rect area);
/* The right sidebar: a form made from the chosen operation's declaration. */
void vlp_operation_panel_draw(vlp_browser *browser, vlp_rect area);
/* Within that form, the widgets for the operation's parameters, made from their table. */
void vlp_parameter_panel_draw(vlp_browser *browser, vlp_form *form);
/* Labels the next widget with a key in words: "min-disparity" reads "Min disparity". */
void vlp_key_label_draw(const char *key, const char *help);
/* The bar below the canvas and the window's title, which say what is going on. */
void vlp_status_bar_draw(vlp_canvas *canvas, vlp_rect area);
/* The tools above the canvas. Gives their height, which grows when they need a second row. */
float vlp_toolbar_draw(vlp_view3d *view3d, vlp_rect area);
