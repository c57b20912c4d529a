#include "scene/rectification.h"

#include "scene/matrix.h"

#include <string.h>

/* Files round their numbers, some to six digits. */
static const double PIXEL_TOLERANCE = 0.01, ROTATION_TOLERANCE = 2e-5;

static bool is_pinhole(const vlp_camera *camera) {
    bool straight = camera->skew == 0;
    for (int term = 0; term < 8; term++)
        straight &= camera->distortion[term] == 0;
    return straight;
}

bool vlp_cameras_are_rectified(const vlp_camera cameras[2], double slant) {
    const vlp_camera *left = &cameras[0], *right = &cameras[1];
    double offset[3];
    vlp_matrix_apply(left->rotation, right->centre, offset);
    bool aligned = hypot(offset[1], offset[2]) <= slant * offset[0];
    for (int index = 0; index < 9; index++)
        aligned &= fabs(left->rotation[index] - right->rotation[index]) <= ROTATION_TOLERANCE;
    return aligned && is_pinhole(left) && is_pinhole(right) &&
           fabs(left->fx - right->fx) <= PIXEL_TOLERANCE &&
           fabs(left->fy - right->fy) <= PIXEL_TOLERANCE &&
           fabs(left->cy - right->cy) <= PIXEL_TOLERANCE;
}

/* x runs along the baseline, and z is as near as that allows to the mean optical axis. */
static void choose_rotation(const vlp_camera cameras[2], double rotation[9]) {
    double forward[3];
    for (int axis = 0; axis < 3; axis++) {
        rotation[axis] = cameras[1].centre[axis];
        forward[axis] = cameras[0].rotation[6 + axis] + cameras[1].rotation[6 + axis];
    }
    vlp_normalise(rotation);
    vlp_cross(forward, rotation, rotation + 3);
    vlp_normalise(rotation + 3);
    vlp_cross(rotation, rotation + 3, rotation + 6);
}

/* The ray through the middle of a picture, where distortion is slight, in the turned frame. */
static void middle_ray(const vlp_camera *camera, const double rotation[9], double ray[3]) {
    const double own[3] = {(camera->width / 2.0 - camera->cx) / camera->fx,
                           (camera->height / 2.0 - camera->cy) / camera->fy, 1};
    double back[9], world[3];
    vlp_matrix_transpose(camera->rotation, back);
    vlp_matrix_apply(back, own, world);
    vlp_matrix_apply(rotation, world, ray);
}

void vlp_cameras_rectify(const vlp_camera cameras[2], vlp_camera rectified[2]) {
    const double focal = (cameras[0].fx + cameras[0].fy + cameras[1].fx + cameras[1].fy) / 4;
    vlp_camera common = {.size = sizeof common,
                         .width = cameras->width,
                         .height = cameras->height,
                         .fx = focal,
                         .fy = focal,
                         .cx = cameras->width / 2.0,
                         .cy = cameras->height / 2.0};
    choose_rotation(cameras, common.rotation);
    for (int side = 0; side < 2; side++) {
        double ray[3];
        middle_ray(&cameras[side], common.rotation, ray);
        common.cx -= focal * ray[0] / ray[2] / 2;
        common.cy -= focal * ray[1] / ray[2] / 2;
    }
    rectified[0] = rectified[1] = common;
    memcpy(rectified[1].centre, cameras[1].centre, sizeof common.centre);
}
