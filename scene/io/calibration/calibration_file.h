/* Stereo calibrations from OpenCV, ROS, Kalibr, EuRoC, Middlebury and KITTI. Errors name the file.
 */
#pragma once

#include "scene/cameras/rig.h"

/* Reads the files, which end with NULL, as one rig. Content picks the format. */
bool vlp_calibration_read(const char *const *paths, vlp_rigs *rigs, GError **error);
/* Whether a file of unknown kind is meant as a calibration. */
bool vlp_calibration_is_likely(const char *path);
/* The other half of a calibration: the extrinsics.yml beside an intrinsics.yml, the right.yaml
 * beside a left.yaml, cam1's sensor.yaml for cam0's, or the reverse; else NULL. */
char *vlp_calibration_partner(const char *path);

/* The file that serves the pictures of a folder where no other is named. */
static inline char *vlp_calibration_default_path(const char *folder) {
    return g_build_filename(folder, "calib.txt", NULL);
}
