/* Evens out the exposure of the photographs. */
#pragma once

#include "../setting/exposures.h"
#include "../surfels/surfel.h"

#include <voxloupe/machine.h>

/* By so many pixels' widths matched depth may be off. */
#define MATCHED_NOISE_PIXELS 3.0F

/* Alternates between summing the colours that views share and solving for their gains, and then
 * corrects the photographs. Sets the `log_gain` of each view's exposure. Depth may be off by
 * `noise_pixels`. */
void balance_exposure(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                      float noise_pixels, view_exposure *exposures);
