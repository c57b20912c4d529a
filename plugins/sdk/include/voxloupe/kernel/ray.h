/* Rays through pixels. Kernels work in floats, relative to a local origin near the scene. */
#ifndef VOXLOUPE_KERNEL_RAY_H
#define VOXLOUPE_KERNEL_RAY_H

#include <voxloupe/kernel/portable.h>

typedef struct vlp_ray {
    float origin[3];
    float direction[3]; /* of length 1 */
    float depth_scale;  /* depth along the optical axis per unit of distance along the ray */
} vlp_ray;

/* A camera as kernels use it: pixel (x, y) looks along first + x * across + y * down. */
typedef struct vlp_eye {
    float centre[3], first[3], across[3], down[3];
} vlp_eye;

VLP_FUNCTION vlp_ray vlp_eye_ray(const vlp_eye *eye, int x, int y) {
    vlp_ray ray;
    float square = 0;
    for (int axis = 0; axis < 3; axis++) {
        ray.origin[axis] = eye->centre[axis];
        ray.direction[axis] =
            eye->first[axis] + (float)x * eye->across[axis] + (float)y * eye->down[axis];
        square += ray.direction[axis] * ray.direction[axis];
    }
    ray.depth_scale = 1 / vlp_sqrt(square);
    for (int axis = 0; axis < 3; axis++)
        ray.direction[axis] *= ray.depth_scale;
    return ray;
}

#ifndef __OPENCL_VERSION__
#include <voxloupe/data.h>

static inline vlp_eye vlp_camera_eye(const vlp_camera *camera, const double local_origin[3]) {
    vlp_eye eye;
    for (int axis = 0; axis < 3; axis++) {
        const double across = camera->rotation[axis] / camera->fx;
        const double down = (camera->rotation[3 + axis] - camera->skew * across) / camera->fy;
        eye.centre[axis] = (float)(camera->centre[axis] - local_origin[axis]);
        eye.across[axis] = (float)across;
        eye.down[axis] = (float)down;
        eye.first[axis] = (float)(camera->rotation[6 + axis] + (0.5 - camera->cx) * across +
                                  (0.5 - camera->cy) * down);
    }
    return eye;
}
#endif

#endif
