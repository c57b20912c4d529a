/* Evens out the exposure of the photographs. */
#pragma once

#include "../setting/exposures.h"
#include "../surfels/surfel.h"

#include <voxloupe/machine.h>

/* Alternates between summing the colours that views share and solving for their gains, and then
 * corrects the photographs. Sets the `log_gain` of each view's exposure. Depth may be off by
 * `noise_pixels`. */
void balance_exposure(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                      float noise_pixels, view_exposure *exposures);
