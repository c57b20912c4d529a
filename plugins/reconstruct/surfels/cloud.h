/* One cloud of points from the surfels of all views, with each piece of surface in it once. */
#pragma once

#include "surfel.h"

#include <voxloupe/machine.h>

enum { CLOUD_BYTES_PER_PIXEL = 40 };

typedef struct cloud_point {
    vlp_vec place;
    uint32_t colour; /* packed as in a view_set */
} cloud_point;

/* Gives the points of the first `view_count` views that lie within `region`, as scratch on the CPU.
 * The maps must be of level 0. */
const cloud_point *cloud_fuse(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                              int view_count, vlp_bounds region, size_t *count);
