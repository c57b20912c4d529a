/* Cameras from the forms in which files give them. Matrices are by rows. Each leaves an exact
 * rotation, and refuses one that rounding cannot explain. Errors name no file. */
#pragma once

#include "scene/error.h"

#include <voxloupe/data.h>

/* These set the pose alone. The quaternion is (w, x, y, z), and R X + t is in the camera's frame.
 */
bool vlp_pose_from_quaternion(vlp_camera *camera, const double quaternion[4], const double t[3],
                              GError **error);
/* A 4×4 matrix from the camera's frame to the world. Its last row may be all zeros. */
bool vlp_pose_from_placement(vlp_camera *camera, const double matrix[16], GError **error);

/* The reverse of vlp_pose_from_quaternion, with w ≥ 0. */
void vlp_pose_to_quaternion(const vlp_camera *camera, double quaternion[4], double t[3]);

/* Sets the focal lengths, principal point and skew. */
bool vlp_camera_from_k(vlp_camera *camera, const double k[9], GError **error);
/* These set both. K, R and t, with pixel ∝ K (R X + t). */
bool vlp_camera_from_krt(vlp_camera *camera, const double numbers[21], GError **error);
/* A 3×4 matrix of any scale and sign, in a right-handed world. */
bool vlp_camera_from_projection(vlp_camera *camera, const double matrix[12], GError **error);

/* Whether it is safe to compute with. The message follows the camera's name, as its verb. */
bool vlp_camera_check(const vlp_camera *camera, GError **error);

/* For a camera from a file that puts the first pixel's centre at (0, 0). */
static inline void vlp_camera_shift_half_pixel(vlp_camera *camera) {
    camera->cx += 0.5;
    camera->cy += 0.5;
}
