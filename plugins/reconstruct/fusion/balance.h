/* Evens out the exposure of the photographs. */
#pragma once

#include "../setting/exposures.h"
#include "stages/shared.h"
#include <common/views/view_list.h>

#include <voxloupe/machine.h>

/* The gains, on a grid over a picture, that bring it to the scene's exposure. */
typedef struct view_correction {
    vlp_vec nodes[GAIN_NODES];
} view_correction;

/* Alternates between summing the colours that views share and solving for their gains, and then
 * corrects the photographs. Sets each view's correction, and the `log_gain` of its exposure. Depth
 * may be off by `noise_pixels`. */
void balance_exposure(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                      float noise_pixels, view_correction *corrections, view_exposure *exposures);

/* That of a view's window, from that of its whole picture. */
view_correction balance_crop(const view_correction *whole, const view_ref *view);

/* Corrects the photographs. */
void balance_apply(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                   const view_correction *corrections);
