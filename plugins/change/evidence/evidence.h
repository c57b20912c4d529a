/* Compares each later view, on its own, with the earlier visit. */
#pragma once

#include "../state/change_state.h"

/* Fills `tones`, `probabilities` and each view's agreement. A match may lie `reach` pixels away. */
void evidence_gather(change_state *work, vlp_stage stage, int reach);
