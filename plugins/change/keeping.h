/* Leaves a comparison with the inputs, so that a new threshold need not repeat it. */
#pragma once

#include "state/change_state.h"

void comparison_keep(const change_state *work);

/* False unless these very inputs were compared with the same parameters. It restores only what
 * finding objects and writing the views need, and that is read-only. */
bool comparison_recall(change_state *work);
