/* The pieces of cameras that the calibration formats have in common. */
#include "scene/io/calibration_private.h"
#include "scene/matrix.h"

enum { DISTORTION_TERMS = 8, OPENCV_DISTORTION_TERMS = 14 };

static const double ROTATION_TOLERANCE = 1e-3;

bool vlp_entries_camera(vlp_entries *entries, const char *name, int columns, vlp_camera *camera,
                        GError **error) {
    double numbers[12] = {0};
    if (!vlp_entries_get(entries, name, 3 * (size_t)columns, numbers, error))
        return false;
    const double *x = numbers, *y = x + columns, *z = y + columns;
    if (!(x[0] > 0 && y[1] > 0) || y[0] != 0 || z[0] != 0 || z[1] != 0 || z[2] != 1)
        return vlp_entries_refuse(
            entries, name, "is no camera matrix, whose rows begin fx s cx, 0 fy cy and 0 0 1",
            error);
    *camera = (vlp_camera){.size = sizeof *camera,
                           .fx = x[0],
                           .fy = y[1],
                           .cx = x[2] + 0.5,
                           .cy = y[2] + 0.5,
                           .skew = x[1],
                           .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    if (columns == 4) {
        double *centre = camera->centre;
        centre[2] = -z[3];
        centre[1] = -(y[3] + y[2] * centre[2]) / y[1];
        centre[0] = -(x[3] + x[1] * centre[1] + x[2] * centre[2]) / x[0];
    }
    return true;
}

bool vlp_entries_projections(vlp_entries *entries, const char *left, const char *right,
                             vlp_camera cameras[2], GError **error) {
    if (!vlp_entries_camera(entries, left, 4, &cameras[0], error) ||
        !vlp_entries_camera(entries, right, 4, &cameras[1], error))
        return false;
    for (int axis = 0; axis < 3; axis++) {
        cameras[1].centre[axis] -= cameras[0].centre[axis];
        cameras[0].centre[axis] = 0;
    }
    return true;
}

bool vlp_entries_distortion(vlp_entries *entries, const char *name, vlp_camera *camera,
                            GError **error) {
    const vlp_entry *entry = vlp_entries_find(entries, name);
    const size_t count = entry && !entry->fault ? entry->numbers->len : 5;
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != OPENCV_DISTORTION_TERMS)
        return vlp_entries_refuse(entries, name, "needs 4, 5 or 8 distortion terms", error);
    double terms[OPENCV_DISTORTION_TERMS] = {0};
    if (!vlp_entries_get(entries, name, count, terms, error))
        return false;
    /* OpenCV pads its rational model with zeros. */
    for (size_t term = DISTORTION_TERMS; term < count; term++)
        if (terms[term] != 0)
            return vlp_entries_refuse(
                entries, name, "has thin-prism or tilt terms; calibrate with at most 8", error);
    memcpy(camera->distortion, terms, sizeof camera->distortion);
    return true;
}

/* Rodrigues' formula: the vector is the axis, and its length the angle. */
static void rotation_of_vector(const double vector[3], double rotation[9]) {
    const double angle = sqrt(vlp_dot(vector, vector)), scale = angle > 0 ? 1 / angle : 0;
    const double u[3] = {vector[0] * scale, vector[1] * scale, vector[2] * scale};
    const double crossing[9] = {0, -u[2], u[1], u[2], 0, -u[0], -u[1], u[0], 0};
    for (int index = 0; index < 9; index++)
        rotation[index] = (index % 4 == 0) * cos(angle) + crossing[index] * sin(angle) +
                          u[index / 3] * u[index % 3] * (1 - cos(angle));
}

static bool is_rotation(const double matrix[9]) {
    double third[3];
    vlp_cross(matrix, matrix + 3, third);
    double error = fabs(vlp_dot(matrix, matrix) - 1) + fabs(vlp_dot(matrix + 3, matrix + 3) - 1) +
                   fabs(vlp_dot(matrix, matrix + 3));
    for (int axis = 0; axis < 3; axis++)
        error += fabs(third[axis] - matrix[6 + axis]);
    return error <= ROTATION_TOLERANCE;
}

bool vlp_entries_rotation(vlp_entries *entries, const char *name, double rotation[9],
                          GError **error) {
    const vlp_entry *entry = vlp_entries_find(entries, name);
    if (entry && !entry->fault && entry->numbers->len == 3)
        rotation_of_vector(&g_array_index(entry->numbers, double, 0), rotation);
    else if (!vlp_entries_get(entries, name, 9, rotation, error))
        return false;
    return is_rotation(rotation) || vlp_entries_refuse(entries, name, "is no rotation", error);
}

bool vlp_entries_size(vlp_entries *entries, const char *width, const char *height,
                      vlp_camera cameras[2], GError **error) {
    double size[2] = {0};
    if (!vlp_entries_find(entries, width) && !(height && vlp_entries_find(entries, height)))
        return true;
    if (!vlp_entries_get(entries, width, height ? 1 : 2, size, error) ||
        (height && !vlp_entries_get(entries, height, 1, size + 1, error)))
        return false;
    for (int axis = 0; axis < 2; axis++)
        if (size[axis] < 1 || size[axis] > VLP_MAX_RIG_SIDE || size[axis] != floor(size[axis]))
            return vlp_entries_refuse(entries, axis && height ? height : width,
                                      "must count pixels, from 1 to 65535", error);
    for (int side = 0; side < 2; side++) {
        cameras[side].width = (int32_t)size[0];
        cameras[side].height = (int32_t)size[1];
    }
    return true;
}

void vlp_rig_place_right(vlp_rig *rig, const double rotation[9], const double translation[3]) {
    vlp_camera *right = &rig->cameras[1];
    double back[9];
    memcpy(right->rotation, rotation, sizeof right->rotation);
    vlp_matrix_transpose(rotation, back);
    vlp_matrix_apply(back, (double[]){-translation[0], -translation[1], -translation[2]},
                     right->centre);
}

void vlp_rig_turn_rectified(vlp_rig *rig, const double left[9], const double right[9]) {
    for (int side = 0; side < 2; side++) {
        const vlp_camera *camera = &rig->cameras[side];
        vlp_matrix_multiply(side ? right : left, camera->rotation, rig->rectified[side].rotation);
        memcpy(rig->rectified[side].centre, camera->centre, sizeof camera->centre);
    }
}
