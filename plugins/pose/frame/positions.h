/* Placing a model by where its cameras were measured to be: GPS, or a list of positions. */
#pragma once

#include "../model/refinement.h"

/* Moves the model, whose up is z so far, into the frame of the views' positions. Where those are
 * good enough to straighten it, it is adjusted with them. False, with a warning if there are any,
 * if they cannot give a frame. */
bool place_by_positions(sparse_model *model, const view_list *views, lens_freedom freedom);
