#include "app/viewer/base/framing.h"

#include "scene/cameras/camera.h"
#include "scene/matrix.h"
#include "scene/quantile.h"

#include <string.h>

enum { MOST_SAMPLES = 3000, CENTRING_STEPS = 5, FEW_TRIANGLES = 100 };
/* An outlier lies this many times as far from the centre as three quarters of the points do. */
static const double FENCE = 4;
/* The widest tangent of a camera's view, and how many of its points may be strays. */
static const double WIDEST_VIEW = 2.5, STRAY_SHARE = 0.005;
/* Triangles whose mean normal is this long have a front. */
static const double ONE_SIDED = 0.25;
/* A sheet is turned enough to show its depth, and not the gaps behind things: by an angle in
 * radians, and by the shift of near against far as a share of its width. */
static const double MOST_TURN = 0.24, MOST_PARALLAX = 0.2, RISE_PER_TURN = 0.4;
static const double FIT_SHARE = 0.9;
static const double MARGIN = 0.03; /* of the radius, for the vertices that the sample missed */

typedef struct sample {
    GArray *points; /* of double[3] */
    size_t triangles, facing_origin;
    double front[3]; /* the sum of the triangles' unit normals */
} sample;

static double *point_at(const GArray *points, guint index) {
    return &g_array_index(points, double, 3 * (size_t)index);
}

static void take_vertex(const vlp_mesh *mesh, size_t vertex, sample *taken) {
    double point[3];
    if (vlp_mesh_vertex(mesh, vertex, point))
        g_array_append_vals(taken->points, point, 1);
}

static void take_triangle(const vlp_mesh *mesh, size_t triangle, sample *taken) {
    double normal[3];
    if (!vlp_mesh_normal(mesh, triangle, normal))
        return;
    for (int corner = 0; corner < 3; corner++)
        take_vertex(mesh, vlp_mesh_corners(mesh, triangle)[corner], taken);
    taken->triangles++;
    const double length = sqrt(vlp_dot(normal, normal));
    if (isnormal(length))
        vlp_point_along(taken->front, normal, 1 / length, taken->front);
    taken->facing_origin += vlp_dot(normal, point_at(taken->points, taken->points->len - 1)) <= 0;
}

/* Of a mesh, only the vertices that triangles use. An even stride could follow a grid's column. */
static void take_sample(const vlp_mesh *mesh, size_t most, sample *taken) {
    const double golden = (sqrt(5) - 1) / 2;
    const size_t triangles = vlp_triples_count(&mesh->triangles);
    const size_t count = triangles ? triangles : vlp_triples_count(&mesh->vertices);
    for (size_t step = 0; step < MIN(count, most); step++) {
        const size_t index =
            count <= most ? step : (size_t)(fmod((double)step * golden, 1) * (double)count);
        (triangles ? take_triangle : take_vertex)(mesh, index, taken);
    }
}

/* Of how far the points lie along a direction. */
static double quantile_along(const GArray *points, const double direction[3], double share) {
    g_autofree double *numbers = g_new(double, points->len);
    for (guint index = 0; index < points->len; index++)
        numbers[index] = vlp_dot(direction, point_at(points, index));
    return vlp_quantile(numbers, points->len, share);
}

/* A camera's points lie in front of it and around its axis, and its triangles face it. */
static bool is_seen_from_origin(const sample *taken) {
    const guint count = taken->points->len;
    guint in_view = 0;
    double least[2] = {INFINITY, INFINITY}, most[2] = {-INFINITY, -INFINITY};
    for (guint index = 0; index < count; index++) {
        const double *point = point_at(taken->points, index);
        if (fmax(fabs(point[0]), fabs(point[1])) >= WIDEST_VIEW * point[2])
            continue;
        in_view++;
        for (int axis = 0; axis < 2; axis++) {
            least[axis] = fmin(least[axis], point[axis] / point[2]);
            most[axis] = fmax(most[axis], point[axis] / point[2]);
        }
    }
    const double width = fmax(most[0] - least[0], most[1] - least[1]);
    return in_view >= (1 - STRAY_SHARE) * count && fmax(least[0], least[1]) <= width &&
           fmin(most[0], most[1]) >= -width && 10 * taken->facing_origin >= 9 * taken->triangles;
}

static vlp_up likely_up(const sample *taken, const double centre[3]) {
    if (vlp_is_earth_centred(centre))
        return VLP_EARTH_UP;
    if (is_seen_from_origin(taken))
        return VLP_CAMERA_UP;
    /* Nobody photographs the ground from below, so the frame of what faces down is a camera's. */
    const double least = ONE_SIDED * (double)taken->triangles;
    if (taken->triangles < FEW_TRIANGLES || taken->front[2] > -least)
        return VLP_Z_UP;
    return taken->front[1] > least ? VLP_Y_UP : VLP_CAMERA_UP;
}

/* A mesh that has a front is seen from there. */
static vlp_orbit first_angles(const vlp_framing *framing, vlp_up up, const sample *taken) {
    vlp_orbit orbit = vlp_orbit_around((double[3]){0}, (double[3]){0});
    double rotation[9], front[3];
    vlp_upright_rotation(framing->centre, up, rotation);
    vlp_matrix_apply(rotation, taken->front, front);
    const double bearing = atan2(front[1], front[0]);
    if (taken->triangles >= FEW_TRIANGLES &&
        hypot(front[0], front[1]) > ONE_SIDED * (double)taken->triangles) {
        orbit.bearing = bearing;
        orbit.elevation /= 2;
    }
    return orbit;
}

/* Drops the outliers, moves the rest into the local frame, and gives its radius. */
static double localise(GArray *points, const double centre[3]) {
    g_autofree double *distances = g_new(double, points->len);
    for (guint index = 0; index < points->len; index++)
        distances[index] = vlp_distance(point_at(points, index), centre);
    const double usual = vlp_quantile(distances, points->len, 0.75);
    const double fence = usual > 0 ? FENCE * usual : INFINITY;
    double radius = 0;
    for (guint index = points->len; index-- > 0;) {
        const double distance = vlp_distance(point_at(points, index), centre);
        if (distance > fence)
            g_array_remove_index_fast(points, index);
        else
            radius = fmax(radius, distance);
    }
    radius = radius > 0 ? radius : 1;
    for (guint index = 0; index < points->len; index++)
        for (int axis = 0; axis < 3; axis++)
            point_at(points, index)[axis] = (point_at(points, index)[axis] - centre[axis]) / radius;
    return radius;
}

void vlp_upright_rotation(const double centre[3], vlp_up up, double rotation[9]) {
    const double longitude = atan2(centre[1], centre[0]),
                 latitude = atan2(centre[2], hypot(centre[0], centre[1]));
    const double x = cos(longitude), y = sin(longitude), level = cos(latitude), z = sin(latitude);
    const double rotations[VLP_UP_COUNT][9] = {
        [VLP_Z_UP] = {1, 0, 0, 0, 1, 0, 0, 0, 1},
        [VLP_Y_UP] = {1, 0, 0, 0, 0, -1, 0, 1, 0},
        [VLP_CAMERA_UP] = {1, 0, 0, 0, 0, 1, 0, -1, 0},
        [VLP_EARTH_UP] = {-y, x, 0, -z * x, -z * y, level, level * x, level * y, z}};
    memcpy(rotation, rotations[up], sizeof rotations[up]);
}

/* Until the fits go to the world, they are in the local frame, turned upright. */
static vlp_camera local_camera(const vlp_framing *framing, vlp_up up, const vlp_orbit *orbit,
                               int width, int height) {
    const vlp_camera upright = vlp_orbit_camera(orbit, width, height);
    double rotation[9];
    vlp_upright_rotation(framing->centre, up, rotation);
    return vlp_camera_from_upright(&upright, rotation);
}

/* Where a camera stands along one of its picture's axes, and how far back from the origin. */
typedef struct stand {
    double aside, back;
} stand;

/* Slides two opposite sides of a view inwards until they hold the points tightly. */
static stand touch(const GArray *points, const vlp_camera *camera, int axis, double tangent) {
    double reach[2];
    for (int side = 0; side < 2; side++) {
        double outwards[3];
        for (int part = 0; part < 3; part++)
            outwards[part] = (side ? 1 : -1) * camera->rotation[3 * axis + part] -
                             tangent * camera->rotation[6 + part];
        reach[side] = quantile_along(points, outwards, 1);
    }
    return (stand){(reach[1] - reach[0]) / 2, (reach[0] + reach[1]) / (2 * tangent)};
}

/* The nearest view that holds the points, circling a target at their median depth. */
static vlp_orbit fit(const vlp_framing *framing, vlp_up up, const sample *taken) {
    const GArray *points = taken->points;
    vlp_orbit orbit = first_angles(framing, up, taken);
    if (!points->len)
        return orbit;
    const vlp_camera camera = local_camera(framing, up, &orbit, 1, 1);
    const double tangent = FIT_SHARE * camera.cx / camera.fx;
    stand stands[2] = {touch(points, &camera, 0, tangent), touch(points, &camera, 1, tangent)};
    const int loose = stands[1].back < stands[0].back;
    const double back = stands[!loose].back;
    /* The axis with room to spare is centred by the narrower view that would just hold it. */
    double narrowed = tangent / 2;
    for (int step = 0; step < CENTRING_STEPS; step++) {
        stands[loose] = touch(points, &camera, loose, narrowed);
        narrowed += ldexp(stands[loose].back > back ? tangent : -tangent, -2 - step);
    }
    const double target[3] = {stands[0].aside, stands[1].aside,
                              quantile_along(points, camera.rotation + 6, 0.5)};
    const double distance = target[2] + back;
    double to_upright[9];
    vlp_matrix_transpose(vlp_orbit_camera(&orbit, 1, 1).rotation, to_upright);
    vlp_matrix_apply(to_upright, target, orbit.target);
    orbit.distance = distance > 0 ? distance : orbit.distance;
    return orbit;
}

/* The least and the greatest tangent at which a camera sees the points along its x or y, strays
 * aside. */
static void view_span(const GArray *points, const vlp_camera *camera, int axis, double span[2]) {
    g_autofree double *tangents = g_new(double, points->len);
    for (guint index = 0; index < points->len; index++) {
        double seen[3];
        vlp_camera_from_world(camera, point_at(points, index), seen);
        tangents[index] = seen[2] > 0 ? CLAMP(seen[axis] / seen[2], -WIDEST_VIEW, WIDEST_VIEW) : 0;
    }
    span[0] = vlp_quantile(tangents, points->len, STRAY_SHARE);
    span[1] = vlp_quantile(tangents, points->len, 1 - STRAY_SHARE);
}

/* Stays near the camera that saw the points, and widens or narrows the lens. Stepping back until a
 * street's far end fitted would shrink all that is near. */
static vlp_orbit fit_sheet(const vlp_framing *framing, const GArray *points) {
    static const double forward[3] = {0, 0, 1};
    vlp_camera camera = {.rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    for (int axis = 0; axis < 3; axis++)
        camera.centre[axis] = -framing->centre[axis] / framing->radius;
    double across[2], down[2];
    view_span(points, &camera, 0, across);
    view_span(points, &camera, 1, down);
    const double x = (across[0] + across[1]) / 2, y = (down[0] + down[1]) / 2;
    const double width = fmax(across[1] - across[0], down[1] - down[0]), depth = -camera.centre[2];
    const double parallax = depth / (depth + quantile_along(points, forward, 0.05)) -
                            depth / (depth + quantile_along(points, forward, 0.95));
    const double turn =
        parallax > 0 ? fmin(MOST_TURN, MOST_PARALLAX * width / parallax) : MOST_TURN;
    vlp_orbit orbit = framing->fits[VLP_CAMERA_UP];
    if (width == 0)
        return orbit;
    orbit.target[0] = camera.centre[0] + x * depth;
    orbit.target[1] = 0;
    orbit.target[2] = -camera.centre[1] - y * depth;
    orbit.distance = depth * sqrt(x * x + y * y + 1);
    orbit.radius = fmax(orbit.radius, orbit.distance / 10);
    orbit.bearing = atan2(-1, -x) + turn;
    orbit.elevation = atan2(y, hypot(x, 1)) + RISE_PER_TURN * turn;
    camera = local_camera(framing, VLP_CAMERA_UP, &orbit, 1, 1);
    view_span(points, &camera, 0, across);
    view_span(points, &camera, 1, down);
    orbit.focal = FIT_SHARE / fmax(width, fmax(across[1] - across[0], down[1] - down[0]));
    vlp_orbit_pan(&orbit, -orbit.focal * (across[0] + across[1]) / 2,
                  -orbit.focal * (down[0] + down[1]) / 2);
    return orbit;
}

static void move_to_world(const vlp_framing *framing, vlp_up up, vlp_orbit *orbit) {
    double to_world[9], target[3];
    vlp_upright_rotation(framing->centre, up, orbit->upright);
    vlp_matrix_transpose(orbit->upright, to_world);
    vlp_matrix_apply(to_world, orbit->target, target);
    vlp_point_along(framing->centre, target, framing->radius, orbit->target);
    orbit->distance *= framing->radius;
    orbit->radius *= framing->radius;
}

static void bound(vlp_framing *framing, const GArray *points) {
    for (int axis = 0; axis < 3; axis++) {
        const double along[3] = {axis == 0, axis == 1, axis == 2};
        const double least = points->len ? quantile_along(points, along, 0) : 0,
                     most = points->len ? quantile_along(points, along, 1) : 0;
        framing->bounds.least[axis] = framing->centre[axis] + framing->radius * (least - MARGIN);
        framing->bounds.most[axis] = framing->centre[axis] + framing->radius * (most + MARGIN);
    }
}

vlp_framing vlp_framing_of(const vlp_mesh *meshes, size_t count) {
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(double[3]));
    sample taken = {.points = points};
    for (size_t index = 0; index < count; index++)
        take_sample(&meshes[index], MOST_SAMPLES / count + 1, &taken);
    vlp_framing framing = {.radius = 1};
    const bool is_sheet = points->len && is_seen_from_origin(&taken);
    if (points->len) {
        for (int axis = 0; axis < 3; axis++)
            framing.centre[axis] =
                quantile_along(points, (double[3]){axis == 0, axis == 1, axis == 2}, 0.5);
        framing.likely_up = likely_up(&taken, framing.centre);
        framing.radius = localise(points, framing.centre);
    }
    for (vlp_up up = 0; up < VLP_UP_COUNT; up++)
        framing.fits[up] = fit(&framing, up, &taken);
    if (is_sheet && framing.likely_up == VLP_CAMERA_UP)
        framing.fits[VLP_CAMERA_UP] = fit_sheet(&framing, points);
    for (vlp_up up = 0; up < VLP_UP_COUNT; up++)
        move_to_world(&framing, up, &framing.fits[up]);
    bound(&framing, points);
    return framing;
}
