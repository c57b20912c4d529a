#include "app/viewer/base/first_view.h"

#include "scene/matrix.h"
#include "scene/octree/observed.h"

/* The sine of the roll that level cameras stay within, and how far they must be from upside down.
 */
static const double MOST_ROLL = 0.15, LEAST_UPRIGHTNESS = 0.3;
/* Below this variance of the cameras' x axes, a direction is taken to hold only their tremor. */
static const double TREMOR = 0.003;
/* Cameras look down more often than up, which decides when their y axes cancel. */
static const double DOWNWARD_LEAN = 0.05;
static const double LOWEST_ELEVATION = 0.15, HIGHEST_ELEVATION = 1;
/* The angle by which a view of cameras leaves their axes, so that they hide nothing. */
static const double OVER_THE_SHOULDER = 0.4;
static const double NEARER = 0.75; /* since cameras and points seldom reach their box's corners */
/* Axes that lie along one line have a concentration of 1, and all round a plane of 1/2. */
static const double ALONG_A_LINE = 0.85, ROUND_A_PLANE = 0.6;
/* Cameras whose mean direction is this long leave a side open to look in from. */
static const double ONE_SIDED = 0.6;

/* Means over the cameras. */
typedef struct bearing {
    double across[9]; /* of the outer product of the horizontal axis with itself */
    double down[3], forward[3];
} bearing;

static bearing mean_bearing_with(const vlp_views *views, size_t horizontal) {
    bearing mean = {0};
    const guint count = views->list->len;
    for (guint index = 0; index < count; index++) {
        const double *axes = vlp_views_at(views, index)->camera.rotation;
        const double *across = axes + 3 * horizontal;
        for (int row = 0; row < 3; row++) {
            mean.down[row] += horizontal == 0 ? axes[3 + row] / count : 0;
            mean.forward[row] += axes[6 + row] / count;
            for (int column = 0; column < 3; column++)
                mean.across[3 * row + column] += across[row] * across[column] / count;
        }
    }
    return mean;
}

static double concentration(const bearing *mean) {
    double sum = 0;
    for (int index = 0; index < 9; index++)
        sum += mean->across[index] * mean->across[index];
    return sum;
}

/* In a ring of cameras that lie on their sides, as Middlebury's do, the y axes are horizontal. */
static bearing mean_bearing(const vlp_views *views) {
    const bearing upright = mean_bearing_with(views, 0), sideways = mean_bearing_with(views, 1);
    return concentration(&upright) > ALONG_A_LINE && concentration(&sideways) < ROUND_A_PLANE
               ? sideways
               : upright;
}

static vlp_orbit orbit_around(const vlp_scene *scene) {
    double least[3], most[3];
    vlp_scene_observed_bounds(scene, least, most);
    return vlp_orbit_around(least, most);
}

vlp_up vlp_views_likely_up(const vlp_views *views, const double place[3]) {
    const vlp_up up = vlp_is_earth_centred(place) ? VLP_EARTH_UP : VLP_Z_UP;
    if (!views->list->len || views->datum.is_anchored)
        return up;
    const bearing mean = mean_bearing(views);
    double upright[9], across[3];
    vlp_upright_rotation(place, up, upright);
    const double *vertical = upright + 6;
    vlp_matrix_apply(mean.across, vertical, across);
    const bool level =
        vlp_dot(vertical, across) < MOST_ROLL * MOST_ROLL &&
        -vlp_dot(vertical, mean.down) - vlp_dot(vertical, mean.forward) > LEAST_UPRIGHTNESS;
    return level || up == VLP_EARTH_UP ? up : VLP_PHOTOGRAPHED_UP;
}

vlp_up vlp_scene_likely_up(const vlp_scene *scene) {
    const vlp_orbit whole = orbit_around(scene);
    return scene->datum.is_anchored ? VLP_Z_UP : vlp_views_likely_up(scene->views, whole.target);
}

/* Photographers tilt a camera but seldom roll it, so up is what the x axes have least of. This
 * divides the cameras' mean up by the spread of those axes, by Cramer's rule. */
static void photographed_upright(const vlp_views *views, double upright[9]) {
    bearing mean = mean_bearing(views);
    double *up = upright + 6, lean[3];
    for (size_t axis = 0; axis < 3; axis++) {
        mean.across[4 * axis] += TREMOR;
        lean[axis] = -mean.down[axis] - DOWNWARD_LEAN * mean.forward[axis];
    }
    for (size_t axis = 0; axis < 3; axis++) {
        double cofactors[3];
        vlp_cross(mean.across + (axis + 1) % 3 * 3, mean.across + (axis + 2) % 3 * 3, cofactors);
        up[axis] = vlp_dot(cofactors, lean);
    }
    if (!isnormal(vlp_dot(up, up)))
        memcpy(up, (double[]){0, 0, 1}, sizeof(double[3]));
    vlp_normalise(up);
    const bool along_x = fabs(up[0]) > G_SQRT2 / 2;
    vlp_cross(up, (double[]){!along_x, along_x, 0}, upright + 3);
    vlp_normalise(upright + 3);
    vlp_cross(upright + 3, up, upright);
}

/* The one that faces most nearly as they do on the whole. */
static const vlp_camera *typical_camera(const vlp_views *views, const double forward[3]) {
    const vlp_camera *best = &vlp_views_at(views, 0)->camera;
    for (guint index = 1; index < views->list->len; index++) {
        const vlp_camera *camera = &vlp_views_at(views, index)->camera;
        if (vlp_dot(camera->rotation + 6, forward) > vlp_dot(best->rotation + 6, forward))
            best = camera;
    }
    return best;
}

static bool is_within(const vlp_scene *scene, const double point[3]) {
    double least[3], most[3];
    vlp_scene_bounds(scene, least, most);
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= point[axis] > least[axis] && point[axis] < most[axis];
    return within;
}

static void stand_at(const vlp_camera *camera, vlp_orbit *orbit) {
    const double *forward = camera->rotation + 6;
    orbit->distance =
        fmax(vlp_dot(forward, orbit->target) - vlp_dot(forward, camera->centre), orbit->radius / 4);
    vlp_point_along(camera->centre, forward, orbit->distance, orbit->target);
    orbit->focal = fmin(orbit->focal, fabs(camera->fx) / MAX(camera->width, camera->height));
}

/* Turns the orbit to face as the typical camera does, and gives that; or NULL if there is none. */
static const vlp_camera *face_as_photographed(const vlp_views *views, vlp_up up, vlp_orbit *orbit) {
    if (up == VLP_PHOTOGRAPHED_UP)
        photographed_upright(views, orbit->upright);
    else
        vlp_upright_rotation(orbit->target, up, orbit->upright);
    if (!views->list->len)
        return NULL;
    const bearing mean = mean_bearing(views);
    const vlp_camera *camera = typical_camera(views, mean.forward);
    double forward[3];
    vlp_matrix_apply(orbit->upright, camera->rotation + 6, forward);
    orbit->bearing = atan2(-forward[1], -forward[0]);
    orbit->elevation = atan2(-forward[2], hypot(forward[0], forward[1]));
    return camera;
}

vlp_orbit vlp_views_first_orbit(const vlp_views *views, const vlp_box *bounds, vlp_up up) {
    vlp_orbit orbit = vlp_orbit_around(bounds->least, bounds->most);
    face_as_photographed(views, up, &orbit);
    orbit.distance *= NEARER;
    orbit.bearing += OVER_THE_SHOULDER;
    orbit.elevation =
        CLAMP(orbit.elevation, OVER_THE_SHOULDER, HIGHEST_ELEVATION - OVER_THE_SHOULDER);
    return orbit;
}

vlp_orbit vlp_scene_first_orbit(const vlp_scene *scene, vlp_up up) {
    vlp_orbit orbit = orbit_around(scene);
    const vlp_camera *camera = face_as_photographed(scene->views, up, &orbit);
    if (!camera)
        return orbit;
    const bearing mean = mean_bearing(scene->views);
    /* From farther off, a scene's guessed surroundings may hide it. */
    if (vlp_scene_has_guesses(scene) ||
        (is_within(scene, camera->centre) &&
         vlp_dot(mean.forward, mean.forward) < ONE_SIDED * ONE_SIDED))
        stand_at(camera, &orbit);
    else
        orbit.elevation = CLAMP(orbit.elevation, LOWEST_ELEVATION, HIGHEST_ELEVATION);
    /* Turning by nothing keeps it off the poles. */
    vlp_orbit_turn(&orbit, 0, 0);
    return orbit;
}
