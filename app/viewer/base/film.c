#include "app/viewer/base/film.h"

/* The target, the bearing, the elevation, and the logarithms of the distance and the focal length.
 */
enum { BEARING = 3, ELEVATION, DISTANCE, FOCAL, NUMBERS };

bool vlp_film_check(const vlp_film *film, GError **error) {
    return (double)film->width * film->height <= VLP_MOST_MEGAPIXELS * 1e6 ||
           VLP_REFUSE(error, "%d×%d is over %d megapixels", film->width, film->height,
                      VLP_MOST_MEGAPIXELS);
}

char *vlp_film_path(const vlp_film *film, const char *path, int frame) {
    const char *dot = strrchr(path, '.');
    if (film->motion == VLP_STILL || !dot || strchr(dot, '/'))
        return g_strdup(path);
    return g_strdup_printf("%.*s-%04d%s", (int)(dot - path), path, frame + 1, dot);
}

/* Less than a whole turn swings to both sides and back, so that the frames loop too. */
static vlp_orbit circle(const vlp_film *film, vlp_orbit orbit, int frame) {
    const double phase = 2 * G_PI * frame / film->frames;
    orbit.bearing += film->degrees >= 360 ? phase : sin(phase) * film->degrees * G_PI / 360;
    return orbit;
}

/* Each bearing is taken the short way round from `near`. */
static void unpack(vlp_orbit stop, const vlp_orbit *start, double near, double numbers[NUMBERS]) {
    vlp_orbit_stand_on(&stop, start->upright);
    memcpy(numbers, stop.target, sizeof stop.target);
    numbers[BEARING] = near + remainder(stop.bearing - near, 2 * G_PI);
    numbers[ELEVATION] = stop.elevation;
    numbers[DISTANCE] = log(stop.distance);
    numbers[FOCAL] = log(stop.focal);
}

/* A Catmull-Rom spline. Mirroring the stops at the ends makes it start and end at rest. */
static vlp_orbit tour(const vlp_film *film, vlp_orbit orbit, const GArray *stops, int frame) {
    const int last = (int)stops->len - 1;
    const double along = (double)last * frame / MAX(film->frames - 1, 1);
    const int leg = MIN((int)along, last - 1);
    double around[4][NUMBERS], mixed[NUMBERS];
    for (int place = 0; place < 4; place++) {
        const int stop = last - abs(last - abs(leg - 1 + place));
        unpack(g_array_index(stops, vlp_orbit, stop), &orbit,
               place ? around[place - 1][BEARING] : 0, around[place]);
    }
    const double t = along - leg;
    for (int index = 0; index < NUMBERS; index++) {
        const double a = around[0][index], b = around[1][index], c = around[2][index],
                     d = around[3][index];
        mixed[index] =
            b + t / 2 * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
    }
    memcpy(orbit.target, mixed, sizeof orbit.target);
    orbit.bearing = mixed[BEARING];
    orbit.elevation = mixed[ELEVATION];
    orbit.distance = exp(mixed[DISTANCE]);
    orbit.focal = exp(mixed[FOCAL]);
    vlp_orbit_turn(&orbit, 0, 0);
    return orbit;
}

vlp_orbit vlp_film_orbit(const vlp_film *film, const vlp_orbit *start, const GArray *stops,
                         int frame) {
    if (film->motion == VLP_STILL)
        return *start;
    return film->motion == VLP_CIRCLING ? circle(film, *start, frame)
                                        : tour(film, *start, stops, frame);
}
