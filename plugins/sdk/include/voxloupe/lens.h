/* Where a ray falls in a camera with lens distortion: Brown's model, with OpenCV's rational terms.
 */
#ifndef VOXLOUPE_LENS_H
#define VOXLOUPE_LENS_H

#include <voxloupe/data.h>

/* `r2` is the square of the distance from the axis, at z = 1. */
static inline double vlp_lens_radial_gain(const vlp_camera *camera, double r2) {
    const double *k = camera->distortion;
    return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
           (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
}

/* The pixel of the ray (x, y, 1) in the camera's frame. */
static inline void vlp_lens_project(const vlp_camera *camera, double x, double y, double pixel[2]) {
    const double p1 = camera->distortion[2], p2 = camera->distortion[3];
    const double r2 = x * x + y * y, gain = vlp_lens_radial_gain(camera, r2);
    const double across = x * gain + 2 * p1 * x * y + p2 * (r2 + 2 * x * x);
    const double down = y * gain + 2 * p2 * x * y + p1 * (r2 + 2 * y * y);
    pixel[0] = camera->fx * across + camera->skew * down + camera->cx;
    pixel[1] = camera->fy * down + camera->cy;
}

/* The distance from the axis, at z = 1, up to which the model holds; at most 10. Beyond it the
 * polynomial turns back, and would put rays that the camera does not see inside its picture. */
static inline double vlp_lens_reach(const vlp_camera *camera) {
    const double step = 0.01;
    double reached = 0;
    for (int steps = 1; steps <= 1000; steps++) {
        const double radius = steps * step;
        const double moved = radius * vlp_lens_radial_gain(camera, radius * radius);
        if (!(moved > reached))
            return radius - step;
        reached = moved;
    }
    return 1000 * step;
}

#endif
