/* Multi-view stereo: finds a surfel for each pixel of each view, from small pictures to
 * large. */
#pragma once

#include "../surfels/surfel.h"

#include <voxloupe/machine.h>

/* The most that it holds at once for each pixel of the finest level, its result included. */
enum { MATCHING_BYTES_PER_PIXEL = 52 };

/* Finds surfels down to the level `finest`, for the pixels that look into `region`. If the set has
 * depth images, they take the place of matched depth, and the level is 0. Poses that are a little
 * off are corrected while matching; with `moves_cameras` the set keeps those corrections. */
depth_maps matching_run(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                        vlp_bounds region, int finest, bool moves_cameras);

/* Writes one view's depth along the optical axis, and its `normals` unless that is NULL. Both are
 * on the run's backend, and have the size of `camera`, the view's own before it was reduced. */
void matching_export_view(vlp_machine *machine, vlp_stage stage, const depth_maps *maps, int view,
                          const vlp_camera *camera, float *depths, float *normals);
