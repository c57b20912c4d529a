/* Pairs of cameras in which a point falls on one row. The left camera is at the origin. */
#ifndef VLP_SCENE_RECTIFICATION_H
#define VLP_SCENE_RECTIFICATION_H

#include <voxloupe/data.h>

/* `slant` is how far the right camera may lie off the left one's x axis, in baselines. */
bool vlp_cameras_are_rectified(const vlp_camera cameras[2], double slant);
/* Turns both cameras about their centres. They keep their size and their mean focal length, and
 * share a principal point, so that infinity has disparity 0. */
void vlp_cameras_rectify(const vlp_camera cameras[2], vlp_camera rectified[2]);

#endif
