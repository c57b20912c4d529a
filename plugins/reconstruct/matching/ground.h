/* The plane that a scene stands on, if it has one. Floors and tables are often plain, or seen
 * at a grazing angle, and what one view finds of them then serves all. */
#pragma once

#include "stages/shared.h"

#include <voxloupe/machine.h>

/* From the surfels of the spots, on the CPU. Its `down` is 0 if there is none. */
ground_plane ground_find(vlp_machine *machine, const view_set *photos, const device_view *views,
                         const surfel *surfels, int level);
