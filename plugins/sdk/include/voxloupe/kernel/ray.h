/* A ray, such as voxloupe/kernel/optics.h gives for a pixel. Kernels work in floats, relative to a
 * local origin near the scene. */
#ifndef VOXLOUPE_KERNEL_RAY_H
#define VOXLOUPE_KERNEL_RAY_H

#include <voxloupe/kernel/portable.h>

typedef struct vlp_ray {
    float origin[3];
    float direction[3]; /* of length 1 */
    float depth_scale;  /* depth along the optical axis per unit of distance along the ray */
} vlp_ray;

#endif
