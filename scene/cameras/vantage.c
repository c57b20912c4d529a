#include "scene/cameras/vantage.h"

#include "scene/cameras/camera.h"
#include "scene/matrix.h"
#include "scene/quantile.h"

static const double LEAST_EARTH_RADIUS = 6.35e6, MOST_EARTH_RADIUS = 6.39e6, HIGHEST_PEAK = 1e4;
/* The sine of the roll that level cameras stay within, and how far they must be from upside down.
 */
static const double MOST_ROLL = 0.15, LEAST_UPRIGHTNESS = 0.3;
/* Below this variance of the cameras' axes, a direction is taken to hold only their tremor. */
static const double TREMOR = 0.003;
/* Cameras look down more often than up, which decides when their y axes cancel. */
static const double DOWNWARD_LEAN = 0.05;
/* Axes that lie along one line have a concentration of 1, and all round a plane of 1/2. */
static const double ALONG_A_LINE = 0.85, ROUND_A_PLANE = 0.6;
/* Cameras whose mean direction is this long leave a side open to look in from. */
static const double ONE_SIDED = 0.6;
/* The share of the cameras that see a subject, and the quantile of their distances from it that
 * shows it with some of its surroundings. */
static const double MOST_CAMERAS = 0.6, GOOD_DISTANCE = 0.75;
static const double FARTHEST = 1e30;

/* Means over the cameras. */
typedef struct bearing {
    double across[9]; /* of the outer product of the horizontal axis with itself */
    double down[3], forward[3];
} bearing;

static const vlp_camera *camera_at(const vlp_views *views, size_t index) {
    return &vlp_views_at(views, index)->camera;
}

static bearing mean_bearing_with(const vlp_views *views, size_t horizontal) {
    bearing mean = {0};
    const guint count = views->list->len;
    for (guint index = 0; index < count; index++) {
        const double *axes = camera_at(views, index)->rotation;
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

bool vlp_is_earth_centred(const double point[3]) {
    const double range = sqrt(vlp_dot(point, point));
    /* A map's northing can be as large, but then z is a height. */
    return range > LEAST_EARTH_RADIUS && range < MOST_EARTH_RADIUS && fabs(point[2]) > HIGHEST_PEAK;
}

/* Cramer's rule for a symmetric matrix. It gives the determinant, by which `scaled` has yet to be
 * divided. */
static double solve(const double matrix[9], const double right[3], double scaled[3]) {
    double cofactors[3];
    for (size_t axis = 0; axis < 3; axis++) {
        vlp_cross(matrix + (axis + 1) % 3 * 3, matrix + (axis + 2) % 3 * 3, cofactors);
        scaled[axis] = vlp_dot(cofactors, right);
    }
    return vlp_dot(cofactors, matrix + 6);
}

/* Photographers tilt a camera but seldom roll it, so up is what the x axes have least of. This
 * divides the cameras' mean up by the spread of those axes. */
void vlp_views_up(const vlp_views *views, double up[3]) {
    bearing mean = mean_bearing(views);
    double lean[3];
    for (size_t axis = 0; axis < 3; axis++) {
        mean.across[4 * axis] += TREMOR;
        lean[axis] = -mean.down[axis] - DOWNWARD_LEAN * mean.forward[axis];
    }
    solve(mean.across, lean, up);
    if (!isnormal(vlp_dot(up, up)))
        memcpy(up, (double[]){0, 0, 1}, sizeof(double[3]));
    vlp_normalise(up);
}

bool vlp_views_are_level(const vlp_views *views) {
    const bearing mean = mean_bearing(views);
    return views->datum.is_anchored || vlp_is_earth_centred(camera_at(views, 0)->centre) ||
           (mean.across[8] < MOST_ROLL * MOST_ROLL &&
            -mean.down[2] - mean.forward[2] > LEAST_UPRIGHTNESS);
}

bool vlp_views_look_round(const vlp_views *views) {
    const bearing mean = mean_bearing(views);
    return vlp_dot(mean.forward, mean.forward) < ONE_SIDED * ONE_SIDED;
}

/* The point that is nearest to all the cameras' axes. Where those are parallel they leave its depth
 * open, and it stays near where it was. */
static void converge(const vlp_views *views, double point[3]) {
    double matrix[9] = {TREMOR, 0, 0, 0, TREMOR, 0, 0, 0, TREMOR}, pull[3] = {0}, shift[3];
    const guint count = views->list->len;
    for (guint index = 0; index < count; index++) {
        const vlp_camera *camera = camera_at(views, index);
        const double *forward = camera->rotation + 6;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 3; column++) {
                const double weight = ((row == column) - forward[row] * forward[column]) / count;
                matrix[3 * row + column] += weight;
                pull[row] += weight * (camera->centre[column] - point[column]);
            }
    }
    const double determinant = solve(matrix, pull, shift);
    for (int axis = 0; axis < 3; axis++)
        point[axis] += shift[axis] / determinant;
}

/* How far from the picture's middle the point falls, where 1 is its edge. */
static double offset_in(const vlp_camera *camera, const double point[3]) {
    double seen[3];
    vlp_camera_from_world(camera, point, seen);
    return seen[2] > 0 ? 2 *
                             fmax(fabs(camera->fx * seen[0]) / camera->width,
                                  fabs(camera->fy * seen[1]) / camera->height) /
                             seen[2]
                       : INFINITY;
}

static bool is_seen_by_most(const vlp_views *views, const double point[3]) {
    guint seeing = 0;
    for (guint index = 0; index < views->list->len; index++)
        seeing += offset_in(camera_at(views, index), point) < 1;
    return seeing >= MOST_CAMERAS * views->list->len;
}

static double good_distance(const vlp_views *views, const double subject[3]) {
    double *distances = g_new(double, views->list->len);
    for (guint index = 0; index < views->list->len; index++)
        distances[index] = vlp_distance(camera_at(views, index)->centre, subject);
    const double good = vlp_quantile(distances, views->list->len, GOOD_DISTANCE);
    g_free(distances);
    return good;
}

/* It faces as they do on the whole. If there is a subject, it also has that near its middle, is no
 * close-up, and looks down no more than the others, which the mean of a dome of cameras would. */
static const vlp_camera *typical_camera(const vlp_views *views, const double up[3],
                                        const double *subject) {
    const bearing mean = mean_bearing(views);
    const double rise = vlp_dot(mean.forward, up);
    const guint count = views->list->len;
    const double good = subject ? good_distance(views, subject) : 1;
    const vlp_camera *best = camera_at(views, 0);
    double best_score = -INFINITY;
    for (guint index = 0; index < count; index++) {
        const vlp_camera *camera = camera_at(views, index);
        double score = vlp_dot(camera->rotation + 6, mean.forward);
        const double own_rise = vlp_dot(camera->rotation + 6, up);
        if (subject)
            score -= own_rise * rise + pow(own_rise - rise, 2) +
                     pow(offset_in(camera, subject), 2) / 4 +
                     pow(log(vlp_distance(camera->centre, subject) / good), 2);
        best = score > best_score ? camera : best;
        best_score = fmax(score, best_score);
    }
    return best;
}

bool vlp_box_holds(const vlp_box *box, const double point[3]) {
    bool within = true;
    for (int axis = 0; axis < 3; axis++)
        within &= point[axis] >= box->least[axis] && point[axis] <= box->most[axis];
    return within;
}

static void find_vertical(const vlp_views *views, double up[3]) {
    const double *place = camera_at(views, 0)->centre;
    if (!vlp_views_are_level(views)) {
        vlp_views_up(views, up);
        return;
    }
    memcpy(up, vlp_is_earth_centred(place) ? place : (double[]){0, 0, 1}, sizeof(double[3]));
    vlp_normalise(up);
}

vlp_vantage vlp_views_vantage(const vlp_views *views, const vlp_box *bounds) {
    vlp_vantage found = {.is_known = true, .is_metric = views->datum.is_metric};
    find_vertical(views, found.up);
    double subject[3], seen[3];
    for (int axis = 0; axis < 3; axis++)
        subject[axis] = bounds ? (bounds->least[axis] + bounds->most[axis]) / 2
                               : camera_at(views, 0)->centre[axis];
    converge(views, subject);
    found.has_subject =
        (!bounds || vlp_box_holds(bounds, subject)) && is_seen_by_most(views, subject);
    const vlp_camera *camera = typical_camera(views, found.up, found.has_subject ? subject : NULL);
    vlp_camera_from_world(camera, subject, seen);
    for (int axis = 0; axis < 3; axis++) {
        found.eye[axis] = camera->centre[axis];
        found.target[axis] =
            found.eye[axis] + (found.has_subject ? seen[2] : 1) * camera->rotation[6 + axis];
    }
    found.focal = fabs(camera->fx) / sqrt((double)camera->width * camera->height);
    return found;
}

json_t *vlp_vantage_to_json(const vlp_vantage *vantage) {
    return vantage->is_known
               ? json_pack("{so so so sf sb ss*}", "up", vlp_json_reals(vantage->up, 3), "eye",
                           vlp_json_reals(vantage->eye, 3), "target",
                           vlp_json_reals(vantage->target, 3), "focal", vantage->focal, "subject",
                           vantage->has_subject, "unit", vantage->is_metric ? "m" : NULL)
               : NULL;
}

vlp_vantage vlp_vantage_from_json(const json_t *object) {
    vlp_vantage found = {
        .is_known = true,
        .is_metric = g_strcmp0(json_string_value(json_object_get(object, "unit")), "m") == 0,
        .has_subject = json_is_true(json_object_get(object, "subject")),
        .focal = json_number_value(json_object_get(object, "focal"))};
    if (!vlp_json_reals_at(object, "up", found.up, 3, NULL) ||
        !vlp_json_reals_at(object, "eye", found.eye, 3, NULL) ||
        !vlp_json_reals_at(object, "target", found.target, 3, NULL))
        return (vlp_vantage){0};
    const double reach = vlp_distance(found.eye, found.target);
    const bool is_sound = fabs(vlp_dot(found.up, found.up) - 1) < 1e-3 && reach > 1 / FARTHEST &&
                          reach < FARTHEST && found.focal > 1e-3 && found.focal < 1e6;
    return is_sound ? found : (vlp_vantage){0};
}
