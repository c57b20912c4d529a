/* A camera with its lens, as kernels use it: in floats, relative to a local origin. */
#ifndef VOXLOUPE_KERNEL_OPTICS_H
#define VOXLOUPE_KERNEL_OPTICS_H

#include <voxloupe/kernel/ray.h>

enum { VLP_OPTICS_PINHOLE, VLP_OPTICS_BROWN, VLP_OPTICS_FISHEYE };

typedef struct vlp_optics {
    float centre[3], rotation[9];
    float fx, fy, cx, cy, skew;
    float above[4], below[3]; /* the radial gain's two polynomials in r², after their leading 1 */
    float tangential[2];
    float reach; /* as vlp_lens_reach */
    int32_t model, width, height;
} vlp_optics;

/* A point in the camera's frame. */
VLP_FUNCTION void vlp_optics_local(const vlp_optics *optics, const float point[3],
                                   float relative[3]) {
    const float x = point[0] - optics->centre[0], y = point[1] - optics->centre[1],
                z = point[2] - optics->centre[2];
    for (int row = 0; row < 3; row++)
        relative[row] = optics->rotation[3 * row] * x + optics->rotation[3 * row + 1] * y +
                        optics->rotation[3 * row + 2] * z;
}

VLP_FUNCTION float vlp_optics_gain(const vlp_optics *optics, float r2) {
    const float *a = optics->above, *b = optics->below;
    return (1 + r2 * (a[0] + r2 * (a[1] + r2 * (a[2] + r2 * a[3])))) /
           (1 + r2 * (b[0] + r2 * (b[1] + r2 * b[2])));
}

VLP_FUNCTION void vlp_optics_distort(const vlp_optics *optics, float x, float y, float moved[2]) {
    const float p1 = optics->tangential[0], p2 = optics->tangential[1];
    const float r2 = x * x + y * y, gain = vlp_optics_gain(optics, r2);
    moved[0] = x * gain + 2 * p1 * x * y + p2 * (r2 + 2 * x * x);
    moved[1] = y * gain + 2 * p2 * x * y + p1 * (r2 + 2 * y * y);
}

/* Where a point in the camera's frame falls. False if that is not in the picture. */
VLP_FUNCTION bool vlp_optics_project(const vlp_optics *optics, const float relative[3],
                                     float pixel[2]) {
    float scale;
    if (optics->model == VLP_OPTICS_FISHEYE) {
        const float off_axis =
            vlp_sqrt(relative[0] * relative[0] + relative[1] * relative[1]) + 1e-30F;
        scale = vlp_atan2(off_axis, relative[2]) / off_axis;
    } else if (relative[2] > 0) {
        scale = 1 / relative[2];
    } else {
        return false;
    }
    float at[2] = {relative[0] * scale, relative[1] * scale};
    if (optics->model != VLP_OPTICS_PINHOLE) {
        if (!(at[0] * at[0] + at[1] * at[1] <= optics->reach * optics->reach))
            return false;
        vlp_optics_distort(optics, at[0], at[1], at);
    }
    pixel[0] = optics->fx * at[0] + optics->skew * at[1] + optics->cx;
    pixel[1] = optics->fy * at[1] + optics->cy;
    return pixel[0] >= 0 && pixel[0] < (float)optics->width && pixel[1] >= 0 &&
           pixel[1] < (float)optics->height;
}

/* Newton's method, with the radial part of the derivative. False if no ray within the lens's reach
 * falls there; `at` then ends near the rim. */
VLP_FUNCTION bool vlp_optics_undistort(const vlp_optics *optics, float at[2]) {
    const float goal[2] = {at[0], at[1]}, goal2 = at[0] * at[0] + at[1] * at[1];
    float radius = 0, miss2 = 0;
    for (int step = 0; step < 24; step++) {
        /* The slope vanishes at the reach, so a step goes at most halfway there, or to the axis. */
        const float asked = vlp_sqrt(at[0] * at[0] + at[1] * at[1]) + 1e-30F;
        radius = vlp_minf(vlp_maxf(asked, radius / 2), (radius + optics->reach) / 2);
        at[0] *= radius / asked;
        at[1] *= radius / asked;
        float moved[2];
        vlp_optics_distort(optics, at[0], at[1], moved);
        const float x = goal[0] - moved[0], y = goal[1] - moved[1], r2 = radius * radius;
        miss2 = x * x + y * y;
        if (miss2 <= 1e-13F * goal2 + 1e-20F || step == 23)
            break;
        const float gain = vlp_optics_gain(optics, r2), nudge = 1e-3F * (1 + r2);
        const float slope = 2 * (vlp_optics_gain(optics, r2 + nudge) - gain) / nudge;
        const float outwards = (x * at[0] + y * at[1]) / (r2 + 1e-30F);
        const float stretch = vlp_maxf(outwards / vlp_maxf(gain + slope * r2, 0.01F), -0.5F);
        at[0] += stretch * at[0] + (x - outwards * at[0]) / gain;
        at[1] += stretch * at[1] + (y - outwards * at[1]) / gain;
    }
    return miss2 < 1e-8F;
}

/* The ray through a point of the picture; the first pixel's centre is (0.5, 0.5). Its depth_scale
 * is negative where a fisheye looks backwards. False, with a ray near the rim, where the point lies
 * outside the lens's image circle. */
VLP_FUNCTION bool vlp_optics_aim(const vlp_optics *optics, float x, float y, vlp_ray *ray) {
    float relative[3] = {0, (y - optics->cy) / optics->fy, 1};
    relative[0] = (x - optics->cx - optics->skew * relative[1]) / optics->fx;
    const bool seen = optics->model == VLP_OPTICS_PINHOLE || vlp_optics_undistort(optics, relative);
    const float r2 = relative[0] * relative[0] + relative[1] * relative[1];
    if (optics->model == VLP_OPTICS_FISHEYE && r2 > 0) {
        const float angle = vlp_sqrt(r2);
        relative[2] = angle * vlp_cos(angle) / vlp_sin(angle);
    }
    const float scale = 1 / vlp_sqrt(r2 + relative[2] * relative[2]);
    ray->depth_scale = relative[2] * scale;
    for (int axis = 0; axis < 3; axis++) {
        ray->origin[axis] = optics->centre[axis];
        ray->direction[axis] = scale * (optics->rotation[axis] * relative[0] +
                                        optics->rotation[3 + axis] * relative[1] +
                                        optics->rotation[6 + axis] * relative[2]);
    }
    return seen;
}

VLP_FUNCTION vlp_ray vlp_optics_ray(const vlp_optics *optics, float x, float y) {
    vlp_ray ray;
    vlp_optics_aim(optics, x, y, &ray);
    return ray;
}

#ifndef __OPENCL_VERSION__
#include <voxloupe/lens.h>

static inline vlp_optics vlp_camera_optics(const vlp_camera *camera, const double local_origin[3]) {
    const double *k = camera->distortion;
    vlp_optics optics;
    memset(&optics, 0, sizeof optics);
    for (int axis = 0; axis < 3; axis++)
        optics.centre[axis] = (float)(camera->centre[axis] - local_origin[axis]);
    for (int index = 0; index < 9; index++)
        optics.rotation[index] = (float)camera->rotation[index];
    optics.fx = (float)camera->fx;
    optics.fy = (float)camera->fy;
    optics.cx = (float)camera->cx;
    optics.cy = (float)camera->cy;
    optics.skew = (float)camera->skew;
    optics.width = camera->width;
    optics.height = camera->height;
    if (camera->lens == VLP_FISHEYE) {
        optics.model = VLP_OPTICS_FISHEYE;
        for (int index = 0; index < 4; index++)
            optics.above[index] = (float)k[index];
    } else {
        for (int index = 0; index < 8; index++)
            if (k[index] != 0)
                optics.model = VLP_OPTICS_BROWN;
        for (int index = 0; index < 3; index++) {
            optics.above[index] = (float)k[index < 2 ? index : 4];
            optics.below[index] = (float)k[5 + index];
        }
        optics.tangential[0] = (float)k[2];
        optics.tangential[1] = (float)k[3];
    }
    optics.reach = optics.model == VLP_OPTICS_PINHOLE ? 0 : (float)vlp_lens_reach(camera);
    return optics;
}
#endif

#endif
