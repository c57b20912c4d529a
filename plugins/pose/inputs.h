/* The inputs of `pose`, as its parameters amend them. */
#pragma once

#include "frame/control.h"

/* The choices of --lens. */
enum { LENS_PINHOLE, LENS_RADIAL, LENS_FISHEYE, LENS_AUTO };

/* The earlier views of --from, if any, and then the photographs. It gives the number of the former
 * in `fixed_count`. The cameras are copies. */
view_list list_pose_views(vlp_machine *machine, int *fixed_count);

/* It has no points if the photographs came with none. */
ground_control read_ground_control(vlp_machine *machine);
