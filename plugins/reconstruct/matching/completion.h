/* Depth where windows find none: from the planes about a pixel, from the other views, and from the
 * ground. The kernels are in `spots`. */
#pragma once

#include "matcher.h"

/* At the spots' level, offers the completed planes to PatchMatch, whose windows often confirm what
 * they did not find. */
void completion_restart(matcher *work, vlp_stage stage);

/* Turns `memory.confirmed` into the final `memory.surfels`. It releases `spotted`, the checked
 * surfels of the spots' level. Coarse depth is swept with windows of `window_level`. */
void completion_finish(matcher *work, vlp_stage stage, surfel *spotted, int window_level);
