#include "app/viewer/base/orbit.h"

#include "scene/cameras/camera.h"
#include "scene/matrix.h"

static const double FOCAL = 1.5;
static const double STEEPEST = 1.5707, TURN_RATE = 3.5, FIT_SHARE = 0.97, MOST_SIZE_RATIO = 30;

vlp_orbit vlp_orbit_around(const double least[3], const double most[3]) {
    vlp_orbit orbit = {
        .bearing = -0.96, .elevation = 0.6, .focal = FOCAL, .upright = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    for (int axis = 0; axis < 3; axis++) {
        orbit.target[axis] = (least[axis] + most[axis]) / 2;
        orbit.radius = hypot(orbit.radius, (most[axis] - least[axis]) / 2);
    }
    orbit.radius = orbit.radius > 0 ? orbit.radius : 1;
    orbit.distance = 2 * FOCAL * orbit.radius;
    return orbit;
}

bool vlp_boxes_share_view(const vlp_box *a, const vlp_box *b) {
    const vlp_orbit one = vlp_orbit_around(a->least, a->most),
                    other = vlp_orbit_around(b->least, b->most);
    return vlp_distance(one.target, other.target) < one.radius + other.radius &&
           fabs(log(one.radius / other.radius)) < log(MOST_SIZE_RATIO);
}

bool vlp_orbit_equal(const vlp_orbit *a, const vlp_orbit *b) {
    bool equal = a->distance == b->distance && a->bearing == b->bearing &&
                 a->elevation == b->elevation && a->focal == b->focal;
    for (int axis = 0; axis < 3; axis++)
        equal &= a->target[axis] == b->target[axis] && a->upright[6 + axis] == b->upright[6 + axis];
    return equal;
}

vlp_camera vlp_camera_from_upright(const vlp_camera *camera, const double upright[9]) {
    vlp_camera turned = *camera;
    double inverse[9];
    vlp_matrix_transpose(upright, inverse);
    vlp_matrix_multiply(camera->rotation, upright, turned.rotation);
    vlp_matrix_apply(inverse, camera->centre, turned.centre);
    return turned;
}

vlp_camera vlp_orbit_camera(const vlp_orbit *orbit, int width, int height) {
    const double level = orbit->distance * cos(orbit->elevation);
    const double offset[3] = {level * cos(orbit->bearing), level * sin(orbit->bearing),
                              orbit->distance * sin(orbit->elevation)};
    const vlp_camera upright = vlp_camera_look_at(
        offset, (double[3]){0}, orbit->focal * fmin(width, height), width, height);
    vlp_camera camera = vlp_camera_from_upright(&upright, orbit->upright);
    for (int axis = 0; axis < 3; axis++)
        camera.centre[axis] += orbit->target[axis];
    return camera;
}

void vlp_orbit_look_from(vlp_orbit *orbit, const double point[3]) {
    double offset[3], level[3];
    for (int axis = 0; axis < 3; axis++)
        offset[axis] = point[axis] - orbit->target[axis];
    vlp_matrix_apply(orbit->upright, offset, level);
    orbit->distance = sqrt(vlp_dot(level, level));
    orbit->bearing = atan2(level[1], level[0]);
    orbit->elevation = atan2(level[2], hypot(level[0], level[1]));
    vlp_orbit_turn(orbit, 0, 0);
}

void vlp_orbit_stand_on(vlp_orbit *orbit, const double upright[9]) {
    const vlp_camera camera = vlp_orbit_camera(orbit, 1, 1);
    if (vlp_distance(orbit->upright, upright) + vlp_distance(orbit->upright + 6, upright + 6) == 0)
        return;
    memcpy(orbit->upright, upright, sizeof orbit->upright);
    vlp_orbit_look_from(orbit, camera.centre);
}

static void aim(vlp_orbit *orbit, const vlp_camera *camera, double distance) {
    orbit->distance = distance;
    vlp_point_along(camera->centre, camera->rotation + 6, distance, orbit->target);
}

void vlp_orbit_anchor(vlp_orbit *orbit, const double point[3]) {
    const vlp_camera camera = vlp_orbit_camera(orbit, 1, 1);
    double seen[3];
    vlp_camera_from_world(&camera, point, seen);
    if (seen[2] > 0)
        aim(orbit, &camera, seen[2]);
}

void vlp_orbit_stand_in(vlp_orbit *orbit, const vlp_camera *camera, double width, double height) {
    for (int axis = 0; axis < 3; axis++) {
        orbit->upright[axis] = camera->rotation[axis];
        orbit->upright[3 + axis] = camera->rotation[6 + axis];
        orbit->upright[6 + axis] = -camera->rotation[3 + axis];
    }
    orbit->bearing = -G_PI / 2;
    orbit->elevation = 0;
    const double across = 2 * fmax(camera->cx, camera->width - camera->cx) / fabs(camera->fx),
                 down = 2 * fmax(camera->cy, camera->height - camera->cy) / fabs(camera->fy);
    orbit->focal = FIT_SHARE * fmin(width / across, height / down) / fmin(width, height);
    aim(orbit, camera, fmin(orbit->distance, orbit->radius));
}

void vlp_orbit_turn(vlp_orbit *orbit, double x, double y) {
    orbit->bearing -= TURN_RATE * x;
    orbit->elevation = fmin(fmax(orbit->elevation + TURN_RATE * y, -STEEPEST), STEEPEST);
}

void vlp_orbit_turn_about(vlp_orbit *orbit, const double pivot[3], double x, double y) {
    const vlp_camera before = vlp_orbit_camera(orbit, 1, 1);
    double seen[3], to_world[9], offset[3];
    vlp_camera_from_world(&before, pivot, seen);
    vlp_orbit_turn(orbit, x, y);
    const vlp_camera after = vlp_orbit_camera(orbit, 1, 1);
    vlp_matrix_transpose(after.rotation, to_world);
    vlp_matrix_apply(to_world, seen, offset);
    for (int axis = 0; axis < 3; axis++)
        orbit->target[axis] += pivot[axis] - offset[axis] - after.centre[axis];
}

void vlp_orbit_swivel(vlp_orbit *orbit, double x, double y) {
    const double rate = -1 / (TURN_RATE * orbit->focal);
    vlp_orbit_turn_about(orbit, vlp_orbit_camera(orbit, 1, 1).centre, rate * x, rate * y);
}

static void shift(vlp_orbit *orbit, const double in_camera[3]) {
    const vlp_camera camera = vlp_orbit_camera(orbit, 1, 1);
    for (size_t row = 0; row < 3; row++)
        vlp_point_along(orbit->target, camera.rotation + 3 * row, in_camera[row], orbit->target);
}

void vlp_orbit_pan(vlp_orbit *orbit, double x, double y) {
    const double scale = -orbit->distance / orbit->focal;
    shift(orbit, (double[]){scale * x, scale * y, 0});
}

void vlp_orbit_fly(vlp_orbit *orbit, double right, double forward) {
    shift(orbit, (double[]){right, 0, forward});
}

void vlp_orbit_zoom(vlp_orbit *orbit, const double point[3], double factor) {
    const double distance =
        CLAMP(orbit->distance / factor, fmin(1e-3 * orbit->radius, orbit->distance),
              fmax(50 * orbit->radius, orbit->distance));
    for (int axis = 0; axis < 3; axis++)
        orbit->target[axis] =
            point[axis] + (orbit->target[axis] - point[axis]) * distance / orbit->distance;
    orbit->distance = distance;
}
