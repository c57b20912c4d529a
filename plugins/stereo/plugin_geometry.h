/* The parts of the operation that use a calibration: before matching, and after it. */
#ifndef STEREO_PLUGIN_GEOMETRY_H
#define STEREO_PLUGIN_GEOMETRY_H

#include "geometry/triangulate.h"
#include "work.h"

#include <voxloupe/plugin.h>

/* Leaves `calibration` alone if there is none, unless an output needs it. */
vlp_status stereo_read_calibration(vlp_run *run, const vlp_calibration **calibration);
/* Replaces the images of a raw pair, and writes the rectified ones where they are wanted. */
vlp_status stereo_rectify_pair(vlp_run *run, const vlp_calibration *calibration,
                               stereo_image images[2]);

/* Takes the memory of the depth and the points, if wanted. `calibration` may be NULL. */
bool stereo_triangulation_prepare(vlp_run *run, const vlp_calibration *calibration,
                                  const stereo_image *left, const float *disparity,
                                  stereo_triangulation *work);
vlp_status stereo_triangulate_pair(vlp_run *run, const stereo_triangulation *work);

#endif
