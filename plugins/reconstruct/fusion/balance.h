/* Evens out the exposure of the photographs. */
#pragma once

#include "../setting/exposures.h"
#include "stages/shared.h"

#include <voxloupe/machine.h>

/* Alternates between summing the colours that views share and solving for their gains, and then
 * corrects the photographs. Sets the `log_gain` of each view's exposure. */
void balance_exposure(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                      fusion_constants constants, fusion_memory memory, view_exposure *exposures);
