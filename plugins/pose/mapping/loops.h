/* Closing loops. Where a long walk comes back on itself, the model has drifted, and its two ends
 * hold the same things as different points. */
#pragma once

#include "../model/refinement.h"

/* Joins such points, if drift along the way between the views can explain the gap, and adjusts the
 * model as `plan` says but with a wider loss. False if there were none. */
bool loops_close(sparse_model *model, refinement plan);
