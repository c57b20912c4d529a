/* Where a ray falls in a camera with lens distortion: Brown's model with OpenCV's rational terms,
 * or an equidistant fisheye. A ray's radius is its distance from the axis at z = 1, or for a
 * fisheye its angle to the axis. Kernels use voxloupe/kernel/optics.h. */
#ifndef VOXLOUPE_LENS_H
#define VOXLOUPE_LENS_H

#include <voxloupe/data.h>

#include <math.h>

/* `r2` is the square of the radius. */
static inline double vlp_lens_radial_gain(const vlp_camera *camera, double r2) {
    const double *k = camera->distortion;
    if (camera->lens == VLP_FISHEYE)
        return 1 + r2 * (k[0] + r2 * (k[1] + r2 * (k[2] + r2 * k[3])));
    return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
           (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

/* The pixel of the ray (x, y, 1) in the camera's frame. */
static inline void vlp_lens_project(const vlp_camera *camera, double x, double y, double pixel[2]) {
    const bool fisheye = camera->lens == VLP_FISHEYE;
    if (fisheye && (x != 0 || y != 0)) {
        const double off_axis = hypot(x, y);
        x *= atan(off_axis) / off_axis;
        y *= atan(off_axis) / off_axis;
    }
    const double p1 = fisheye ? 0 : camera->distortion[2], p2 = fisheye ? 0 : camera->distortion[3];
    const double r2 = x * x + y * y, gain = vlp_lens_radial_gain(camera, r2);
    const double across = x * gain + 2 * p1 * x * y + p2 * (r2 + 2 * x * x);
    const double down = y * gain + 2 * p2 * x * y + p1 * (r2 + 2 * y * y);
    pixel[0] = camera->fx * across + camera->skew * down + camera->cx;
    pixel[1] = camera->fy * down + camera->cy;
}

/* The radius up to which the model holds; at most 10, or 3.1 for a fisheye. Beyond it the
 * polynomial turns back, and would put rays that the camera does not see inside its picture. */
static inline double vlp_lens_reach(const vlp_camera *camera) {
    const double step = 0.01;
    const int most_steps = camera->lens == VLP_FISHEYE ? 310 : 1000;
    double reached = 0;
    for (int steps = 1; steps <= most_steps; steps++) {
        const double radius = steps * step;
        const double moved = radius * vlp_lens_radial_gain(camera, radius * radius);
        if (!(moved > reached))
            return radius - step;
        reached = moved;
    }
    return most_steps * step;
}

#endif
