/* Poses and lenses: where a point falls in a picture, and how that moves with each unknown. The
 * lens is that of voxloupe/lens.h. */
#pragma once

#include "linear.h"

#include <voxloupe/data.h>

/* A point X lies at rotation (X - centre) in the camera's frame. */
typedef struct camera_pose {
    double rotation[9], centre[3];
} camera_pose;

/* A step of a pose is a turn in the camera's frame, and then a move of the centre. */
enum { POSE_TERMS = 6 };

/* The terms of a step of a lens. Those of the focal length and the aspect are logarithms. For a
 * fisheye, P1 and P2 stand for its k3 and k4, and K3 for nothing. */
enum {
    LENS_FOCAL,
    LENS_K1,
    LENS_K2,
    LENS_CX,
    LENS_CY,
    LENS_ASPECT,
    LENS_P1,
    LENS_P2,
    LENS_K3,
    LENS_TERMS
};

/* The derivatives of a pixel's two coordinates. */
typedef struct pixel_slopes {
    double pose[2][POSE_TERMS]; /* those by the point are minus those by the centre */
    double lens[2][LENS_TERMS];
} pixel_slopes;

/* False if the point is behind the camera. `slopes` may be NULL. */
bool project_point(const vlp_camera *lens, const camera_pose *pose, const double point[3],
                   double pixel[2], pixel_slopes *slopes);

/* The unit ray of a pixel, in the camera's frame. */
void ray_of_pixel(const vlp_camera *lens, double x, double y, double ray[3]);

void pose_step(camera_pose *pose, const double step[POSE_TERMS]);
void lens_step(vlp_camera *lens, const double step[LENS_TERMS]);
/* The step that leads from one lens to another. */
void lens_difference(const vlp_camera *from, const vlp_camera *to, double step[LENS_TERMS]);

static inline double longer_side(const vlp_camera *lens) {
    return lens->width > lens->height ? lens->width : lens->height;
}

/* Cauchy's loss of a squared error, which is that error while it is well below `scale` squared, and
 * the weight that makes least squares follow it. */
static inline double cauchy_loss(double square, double scale) {
    return scale * scale * log(1 + square / (scale * scale));
}

static inline double cauchy_weight(double square, double scale) {
    return scale * scale / (scale * scale + square);
}
