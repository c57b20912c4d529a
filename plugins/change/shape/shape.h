/* Evidence from the shape of the later visit. */
#pragma once

#include "../state/change_state.h"

/* Fills `shapes` from `later_surface`, and raises `probabilities` where the shape has changed. */
void shape_gather(change_state *work, vlp_stage stage);
