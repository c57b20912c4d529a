/* What calibration_file.c and the files of the single formats share. All three formats put the
 * first pixel's centre at 0, and the readers of cameras here move it to 0.5. */
#ifndef VLP_SCENE_IO_CALIBRATION_PRIVATE_H
#define VLP_SCENE_IO_CALIBRATION_PRIVATE_H

#include "scene/io/calibration_file.h"
#include "scene/io/entries.h"

bool vlp_middlebury_rigs_read(vlp_entries *entries, vlp_rigs *rigs, GError **error);
bool vlp_kitti_rigs_read(vlp_entries *entries, vlp_rigs *rigs, GError **error);
bool vlp_opencv_rigs_read(vlp_entries *entries, vlp_rigs *rigs, GError **error);

/* From a 3 × 3 K, a camera at the origin. From a 3 × 4 K [I | t], with 4 `columns`, one at -t. */
bool vlp_entries_camera(vlp_entries *entries, const char *name, int columns, vlp_camera *camera,
                        GError **error);
/* From the projections of a rectified pair, with the left camera at the origin. */
bool vlp_entries_projections(vlp_entries *entries, const char *left, const char *right,
                             vlp_camera cameras[2], GError **error);
bool vlp_entries_distortion(vlp_entries *entries, const char *name, vlp_camera *camera,
                            GError **error);
bool vlp_entries_rotation(vlp_entries *entries, const char *name, double rotation[9],
                          GError **error);
/* From two entries, or with no `height` from one that holds both. Does nothing if it is absent. */
bool vlp_entries_size(vlp_entries *entries, const char *width, const char *height,
                      vlp_camera cameras[2], GError **error);

/* Puts the right camera where a point X of the left one's frame is at R X + T. */
void vlp_rig_place_right(vlp_rig *rig, const double rotation[9], const double translation[3]);
/* Poses the rectified cameras, each of which is its raw one turned by a rotation. */
void vlp_rig_turn_rectified(vlp_rig *rig, const double left[9], const double right[9]);

#endif
