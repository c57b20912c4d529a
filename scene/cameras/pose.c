#include "scene/cameras/pose.h"

#include "scene/matrix.h"

static const double ROUNDING = 1e-2; /* the most by which R Rᵀ may differ from I */
static const double LARGEST = 1e15;  /* whose square still fits the floats of a kernel */

static double determinant(const double matrix[9]) {
    double normal[3];
    vlp_cross(matrix, matrix + 3, normal);
    return vlp_dot(normal, matrix + 6);
}

/* Solves M centre + t = 0. Taking Mᵀ for the inverse of a rounded rotation would move a camera in
 * Earth-centred coordinates by metres. */
static void find_centre(const double matrix[9], const double t[3], double centre[3]) {
    double cofactors[3][3];
    for (int row = 0; row < 3; row++)
        vlp_cross(matrix + (row + 1) % 3 * 3, matrix + (row + 2) % 3 * 3, cofactors[row]);
    for (int axis = 0; axis < 3; axis++)
        centre[axis] =
            -(cofactors[0][axis] * t[0] + cofactors[1][axis] * t[1] + cofactors[2][axis] * t[2]) /
            determinant(matrix);
}

/* Moves to the nearest orthogonal matrix by R ← (3 R − R Rᵀ R) / 2, which squares the error. */
static bool orthonormalise(double rotation[9]) {
    for (int step = 0; step < 4; step++) {
        double transposed[9], gram[9], cubed[9];
        vlp_matrix_transpose(rotation, transposed);
        vlp_matrix_multiply(rotation, transposed, gram);
        vlp_matrix_multiply(gram, rotation, cubed);
        for (int index = 0; index < 9; index++) {
            if (!(fabs(gram[index] - (index % 4 == 0)) < ROUNDING))
                return false;
            rotation[index] += (rotation[index] - cubed[index]) / 2;
        }
    }
    return true;
}

bool vlp_pose_from_quaternion(vlp_camera *camera, const double quaternion[4], const double t[3],
                              GError **error) {
    const double w = quaternion[0], x = quaternion[1], y = quaternion[2], z = quaternion[3];
    const double squared = w * w + x * x + y * y + z * z, s = 2 / squared;
    if (!(fabs(squared - 1) < 2 * ROUNDING))
        return VLP_REFUSE(error, "the quaternion's length is %g, not 1", sqrt(squared));
    const double rotation[3][3] = {
        {1 - s * (y * y + z * z), s * (x * y - w * z), s * (x * z + w * y)},
        {s * (x * y + w * z), 1 - s * (x * x + z * z), s * (y * z - w * x)},
        {s * (x * z - w * y), s * (y * z + w * x), 1 - s * (x * x + y * y)}};
    memcpy(camera->rotation, rotation, sizeof rotation);
    find_centre(camera->rotation, t, camera->centre);
    return true;
}

/* Each row of 4 q qᵀ is linear in the rotation, and the longest gives q most exactly. */
void vlp_pose_to_quaternion(const vlp_camera *camera, double quaternion[4], double t[3]) {
    const double *r = camera->rotation;
    const double rows[4][4] = {{1 + r[0] + r[4] + r[8], r[7] - r[5], r[2] - r[6], r[3] - r[1]},
                               {r[7] - r[5], 1 + r[0] - r[4] - r[8], r[1] + r[3], r[2] + r[6]},
                               {r[2] - r[6], r[1] + r[3], 1 - r[0] + r[4] - r[8], r[5] + r[7]},
                               {r[3] - r[1], r[2] + r[6], r[5] + r[7], 1 - r[0] - r[4] + r[8]}};
    int best = 0;
    for (int row = 1; row < 4; row++)
        best = rows[row][row] > rows[best][best] ? row : best;
    const double *row = rows[best];
    const double length = copysign(sqrt(row[0] * row[0] + vlp_dot(row + 1, row + 1)), row[0]);
    for (int index = 0; index < 4; index++)
        quaternion[index] = row[index] / length;
    for (int axis = 0; axis < 3; axis++)
        t[axis] = -vlp_dot(r + 3 * axis, camera->centre);
}

bool vlp_pose_from_placement(vlp_camera *camera, const double matrix[16], GError **error) {
    if (vlp_dot(matrix + 12, matrix + 12) > 1e-12)
        return VLP_REFUSE(error, "the pose's last row is not 0 0 0 1; write the matrix by rows");
    for (int index = 0; index < 9; index++)
        camera->rotation[index] = matrix[index % 3 * 4 + index / 3];
    for (int axis = 0; axis < 3; axis++)
        camera->centre[axis] = matrix[4 * axis + 3];
    if (!orthonormalise(camera->rotation))
        return VLP_REFUSE(error, "the pose's upper left 3×3 is not a rotation matrix");
    return determinant(camera->rotation) > 0 ||
           VLP_REFUSE(error, "the pose is a reflection; one of its axes has the wrong sign");
}

bool vlp_camera_from_k(vlp_camera *camera, const double k[9], GError **error) {
    if (k[0] == 0 || k[4] == 0 || k[8] == 0 ||
        fabs(k[3]) + fabs(k[6]) + fabs(k[7]) > 1e-6 * fabs(k[8]))
        return VLP_REFUSE(error, "the first nine numbers are not an upper triangular K, by rows");
    camera->fx = k[0] / k[8];
    camera->skew = k[1] / k[8];
    camera->cx = k[2] / k[8];
    camera->fy = k[4] / k[8];
    camera->cy = k[5] / k[8];
    return true;
}

/* A negative focal length is the same camera with that axis reversed. */
static void make_focals_positive(vlp_camera *camera) {
    const double signs[2] = {copysign(1, camera->fx), copysign(1, camera->fy)};
    for (int index = 0; index < 6; index++)
        camera->rotation[index] *= signs[index / 3];
    camera->fx *= signs[0];
    camera->fy *= signs[1];
    camera->skew *= signs[1];
}

bool vlp_camera_from_krt(vlp_camera *camera, const double numbers[21], GError **error) {
    if (!vlp_camera_from_k(camera, numbers, error))
        return false;
    memcpy(camera->rotation, numbers + 9, sizeof camera->rotation);
    if (!orthonormalise(camera->rotation))
        return VLP_REFUSE(error, "numbers 10 to 18 are not a rotation matrix");
    find_centre(numbers + 9, numbers + 18, camera->centre);
    make_focals_positive(camera);
    return true;
}

/* Factors the left 3×3 as K R, by Gram–Schmidt from its last row up. */
bool vlp_camera_from_projection(vlp_camera *camera, const double matrix[12], GError **error) {
    const double length = hypot(hypot(matrix[8], matrix[9]), matrix[10]);
    double left[9], t[3];
    for (int index = 0; index < 9; index++) {
        left[index] = matrix[index / 3 * 4 + index % 3] / length;
        t[index / 3] = matrix[index / 3 * 4 + 3] / length;
    }
    const double volume = determinant(left);
    if (!(fabs(volume) > 1e-12 * sqrt(vlp_dot(left, left) * vlp_dot(left + 3, left + 3))))
        return VLP_REFUSE(error, "the matrix has no camera centre; affine cameras are not read");
    find_centre(left, t, camera->centre);
    for (int index = 0; index < 9; index++)
        left[index] *= copysign(1, volume);
    double *right = camera->rotation, *down = right + 3, *forward = right + 6;
    memcpy(forward, left + 6, 3 * sizeof *forward);
    vlp_cross(left + 3, forward, right);
    vlp_normalise(right);
    vlp_cross(forward, right, down);
    camera->fx = vlp_dot(left, right);
    camera->skew = vlp_dot(left, down);
    camera->cx = vlp_dot(left, forward);
    camera->fy = vlp_dot(left + 3, down);
    camera->cy = vlp_dot(left + 3, forward);
    return true;
}

bool vlp_camera_check(const vlp_camera *camera, GError **error) {
    double sum = camera->fx + camera->fy + fabs(camera->cx) + fabs(camera->cy) + fabs(camera->skew);
    for (size_t index = 0; index < G_N_ELEMENTS(camera->distortion); index++)
        sum += fabs(camera->distortion[index]) + fabs(camera->centre[index % 3]);
    if (!(sum < LARGEST && camera->fx > 1 / LARGEST && camera->fy > 1 / LARGEST))
        return VLP_REFUSE(error, "needs finite numbers below %g and focal lengths above 0",
                          LARGEST);
    double rotation[9];
    memcpy(rotation, camera->rotation, sizeof rotation);
    return orthonormalise(rotation) || VLP_REFUSE(error, "has a matrix that is no rotation");
}
