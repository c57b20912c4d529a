#include "app/viewer/orbit.h"

#include "scene/camera.h"
#include "scene/matrix.h"

#include <math.h>

static const double FOCAL = 1.5;
static const double STEEPEST = 1.56, TURN_RATE = 3.5;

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

void vlp_orbit_turn(vlp_orbit *orbit, double x, double y) {
    orbit->bearing -= TURN_RATE * x;
    orbit->elevation = fmin(fmax(orbit->elevation + TURN_RATE * y, -STEEPEST), STEEPEST);
}

void vlp_orbit_pan(vlp_orbit *orbit, double x, double y) {
    const vlp_camera camera = vlp_orbit_camera(orbit, 1, 1);
    for (int axis = 0; axis < 3; axis++)
        orbit->target[axis] -= (x * camera.rotation[axis] + y * camera.rotation[3 + axis]) *
                               orbit->distance / orbit->focal;
}

void vlp_orbit_zoom(vlp_orbit *orbit, double factor) {
    orbit->distance =
        fmin(fmax(orbit->distance / factor, 1e-3 * orbit->radius), 50 * orbit->radius);
}
