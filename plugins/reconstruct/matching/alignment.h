/* Small corrections to the poses, which hold while matching. A tracker's poses are often a few
 * pixels off, and that both spoils fine windows and bends the depth. */
#pragma once

#include "stages/shared.h"

#include <voxloupe/machine.h>

/* Moves `views` to where the tracks, which were measured with them, agree best, and keeps them near
 * those of `photos`. False, with no change, if that would gain little. All is on the CPU. */
bool alignment_improve(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                       const partner_list *partners, const track *tracks, device_view *views);
