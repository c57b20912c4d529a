#include "projection.h"

#include <string.h>

/* The entries of vlp_camera.distortion, and the terms that move them. */
enum { MOVED_COEFFICIENTS = 5 };
static const int TERM_OF_COEFFICIENT[MOVED_COEFFICIENTS] = {LENS_K1, LENS_K2, LENS_P1, LENS_P2,
                                                            LENS_K3};

/* A place on the plane at the focal length 1, before or after distortion, with its derivatives. */
typedef struct ideal_place {
    double at[2], by_ray[2][3];
} ideal_place;

typedef struct distorted_place {
    double at[2], by_ideal[2][2], by_coefficient[2][MOVED_COEFFICIENTS];
} distorted_place;

static inline bool perspective_place(const double ray[3], ideal_place *place) {
    const double near = 1 / ray[2], x = ray[0] * near, y = ray[1] * near;
    *place = (ideal_place){{x, y}, {{near, 0, -x * near}, {0, near, -y * near}}};
    return ray[2] > 0 && x * x + y * y < 100;
}

static bool fisheye_place(const double ray[3], ideal_place *place) {
    const double square = ray[0] * ray[0] + ray[1] * ray[1], whole = square + ray[2] * ray[2];
    if (square < 1e-12 * whole)
        return perspective_place(ray, place);
    const double off_axis = sqrt(square), angle = atan2(off_axis, ray[2]);
    const double gain = angle / off_axis, bend = (ray[2] / whole - gain) / square;
    const double x = ray[0], y = ray[1];
    *place = (ideal_place){{x * gain, y * gain},
                           {{gain + x * x * bend, x * y * bend, -x / whole},
                            {x * y * bend, gain + y * y * bend, -y / whole}}};
    return angle < 2;
}

__attribute__((always_inline)) static inline distorted_place distort(const vlp_camera *lens,
                                                                     double x, double y) {
    const double *k = lens->distortion, r2 = x * x + y * y, r4 = r2 * r2, r6 = r4 * r2;
    if (lens->lens == VLP_FISHEYE) {
        const double gain = 1 + k[0] * r2 + k[1] * r4 + k[2] * r6 + k[3] * r4 * r4;
        const double rise = 2 * k[0] + 4 * k[1] * r2 + 6 * k[2] * r4 + 8 * k[3] * r6;
        return (distorted_place){
            {x * gain, y * gain},
            {{gain + x * x * rise, x * y * rise}, {x * y * rise, gain + y * y * rise}},
            {{x * r2, x * r4, x * r6, x * r4 * r4, 0}, {y * r2, y * r4, y * r6, y * r4 * r4, 0}}};
    }
    const double under = 1 / (1 + k[5] * r2 + k[6] * r4 + k[7] * r6);
    const double gain = (1 + k[0] * r2 + k[1] * r4 + k[4] * r6) * under;
    const double rise =
        2 * under *
        (k[0] + 2 * k[1] * r2 + 3 * k[4] * r4 - gain * (k[5] + 2 * k[6] * r2 + 3 * k[7] * r4));
    const double mixed = x * y * rise + 2 * k[2] * x + 2 * k[3] * y;
    const double xy = 2 * x * y, wide = r2 + 2 * x * x, tall = r2 + 2 * y * y;
    const double u = x * under, v = y * under;
    return (distorted_place){
        {x * gain + k[2] * xy + k[3] * wide, y * gain + k[3] * xy + k[2] * tall},
        {{gain + x * x * rise + 2 * k[2] * y + 6 * k[3] * x, mixed},
         {mixed, gain + y * y * rise + 2 * k[3] * x + 6 * k[2] * y}},
        {{u * r2, u * r4, xy, wide, u * r6}, {v * r2, v * r4, tall, xy, v * r6}}};
}

bool project_point(const vlp_camera *lens, const camera_pose *pose, const double point[3],
                   double pixel[2], pixel_slopes *slopes) {
    double offset[3], ray[3];
    add_scaled3(point, -1, pose->centre, offset);
    mat3_apply(pose->rotation, offset, ray);
    ideal_place ideal;
    if (!(lens->lens == VLP_FISHEYE ? fisheye_place(ray, &ideal) : perspective_place(ray, &ideal)))
        return false;
    const distorted_place moved = distort(lens, ideal.at[0], ideal.at[1]);
    const double matrix[2][2] = {{lens->fx, lens->skew}, {0, lens->fy}};
    const double from_middle[2] = {lens->fx * moved.at[0] + lens->skew * moved.at[1],
                                   lens->fy * moved.at[1]};
    pixel[0] = from_middle[0] + lens->cx;
    pixel[1] = from_middle[1] + lens->cy;
    for (int axis = 0; slopes && axis < 2; axis++) {
        const double a = matrix[axis][0], b = matrix[axis][1];
        const double by_x = a * moved.by_ideal[0][0] + b * moved.by_ideal[1][0];
        const double by_y = a * moved.by_ideal[0][1] + b * moved.by_ideal[1][1];
        double against_ray[3], *terms = slopes->lens[axis];
        for (int i = 0; i < 3; i++)
            against_ray[i] = -by_x * ideal.by_ray[0][i] - by_y * ideal.by_ray[1][i];
        cross3(against_ray, ray, &slopes->pose[axis][0]);
        mat3_apply_transposed(pose->rotation, against_ray, &slopes->pose[axis][3]);
        for (int i = 0; i < MOVED_COEFFICIENTS; i++)
            terms[TERM_OF_COEFFICIENT[i]] =
                a * moved.by_coefficient[0][i] + b * moved.by_coefficient[1][i];
        terms[LENS_FOCAL] = from_middle[axis];
        terms[LENS_ASPECT] = axis * from_middle[1];
        terms[LENS_CX] = 1 - axis;
        terms[LENS_CY] = axis;
    }
    return true;
}

void ray_of_pixel(const vlp_camera *lens, double x, double y, double ray[3]) {
    const double down = (y - lens->cy) / lens->fy;
    const double across = (x - lens->cx - lens->skew * down) / lens->fx;
    double u = across, v = down;
    for (int steps = 0; steps < 8; steps++) {
        const distorted_place moved = distort(lens, u, v);
        const double(*m)[2] = moved.by_ideal, du = across - moved.at[0], dv = down - moved.at[1];
        const double determinant = m[0][0] * m[1][1] - m[0][1] * m[1][0];
        if (du * du + dv * dv < 1e-14 || determinant < 0.01)
            break;
        u += (m[1][1] * du - m[0][1] * dv) / determinant;
        v += (m[0][0] * dv - m[1][0] * du) / determinant;
    }
    const double angle = lens->lens == VLP_FISHEYE ? sqrt(u * u + v * v) : 0;
    ray[0] = u;
    ray[1] = v;
    ray[2] = angle > 1e-9 ? angle / tan(fmin(angle, 3)) : 1;
    normalise3(ray);
}

void pose_step(camera_pose *pose, const double step[POSE_TERMS]) {
    double turn[9], turned[9];
    rotation_of_turn(step, turn);
    mat3_multiply(turn, pose->rotation, turned);
    memcpy(pose->rotation, turned, sizeof turned);
    add_scaled3(pose->centre, 1, &step[3], pose->centre);
}

void lens_step(vlp_camera *lens, const double step[LENS_TERMS]) {
    const double zoom = exp(step[LENS_FOCAL]);
    lens->fx *= zoom;
    lens->skew *= zoom;
    lens->fy *= zoom * exp(step[LENS_ASPECT]);
    lens->cx += step[LENS_CX];
    lens->cy += step[LENS_CY];
    for (int i = 0; i < MOVED_COEFFICIENTS; i++)
        lens->distortion[i] += step[TERM_OF_COEFFICIENT[i]];
}

void lens_difference(const vlp_camera *from, const vlp_camera *to, double step[LENS_TERMS]) {
    step[LENS_FOCAL] = log(to->fx / from->fx);
    step[LENS_ASPECT] = log(to->fy / from->fy) - step[LENS_FOCAL];
    step[LENS_CX] = to->cx - from->cx;
    step[LENS_CY] = to->cy - from->cy;
    for (int i = 0; i < MOVED_COEFFICIENTS; i++)
        step[TERM_OF_COEFFICIENT[i]] = to->distortion[i] - from->distortion[i];
}
