#include "scene/cameras/geodesy.h"

#include "scene/matrix.h"
#include "scene/quantile.h"

#include <glib.h>

static const double RADIUS = 6378137, FLATTENING = 1 / 298.257223563, DEGREE = G_PI / 180;

bool vlp_geodetic_is_sound(vlp_geodetic place) {
    return fabs(place.latitude) <= 90 && fabs(place.longitude) <= 180 && fabs(place.height) <= 1e5;
}

static void to_earth_centred(vlp_geodetic place, double point[3]) {
    const double squared_eccentricity = FLATTENING * (2 - FLATTENING);
    const double sine = sin(place.latitude * DEGREE), cosine = cos(place.latitude * DEGREE);
    const double normal = RADIUS / sqrt(1 - squared_eccentricity * sine * sine);
    point[0] = (normal + place.height) * cosine * cos(place.longitude * DEGREE);
    point[1] = (normal + place.height) * cosine * sin(place.longitude * DEGREE);
    point[2] = (normal * (1 - squared_eccentricity) + place.height) * sine;
}

void vlp_geodetic_to_local(vlp_geodetic place, vlp_geodetic origin, double local[3]) {
    double way[3], start[3];
    to_earth_centred(place, way);
    to_earth_centred(origin, start);
    for (int axis = 0; axis < 3; axis++)
        way[axis] -= start[axis];
    const double latitude = origin.latitude * DEGREE, longitude = origin.longitude * DEGREE;
    const double east[3] = {-sin(longitude), cos(longitude), 0};
    const double up[3] = {cos(latitude) * cos(longitude), cos(latitude) * sin(longitude),
                          sin(latitude)};
    double north[3];
    vlp_cross(up, east, north);
    local[0] = vlp_dot(east, way);
    local[1] = vlp_dot(north, way);
    local[2] = vlp_dot(up, way);
}

/* Krüger's series in the third flattening n. Three terms are good to a millimetre. */
vlp_geodetic vlp_geodetic_from_utm(int zone, double easting, double northing, double height) {
    const double n = FLATTENING / (2 - FLATTENING), n2 = n * n, n3 = n2 * n;
    const double radius = 0.9996 * RADIUS / (1 + n) * (1 + n2 / 4 + n2 * n2 / 64);
    const double to_sphere[3] = {n / 2 - 2 * n2 / 3 + 37 * n3 / 96, n2 / 48 + n3 / 15,
                                 17 * n3 / 480};
    const double to_ellipsoid[3] = {2 * n - 2 * n2 / 3 - 2 * n3, 7 * n2 / 3 - 8 * n3 / 5,
                                    56 * n3 / 15};
    const double x = (easting - 5e5) / radius, y = (northing - (zone < 0 ? 1e7 : 0)) / radius;
    double across = x, along = y;
    for (int term = 0; term < 3; term++) {
        const double order = 2 * (term + 1);
        along -= to_sphere[term] * sin(order * y) * cosh(order * x);
        across -= to_sphere[term] * cos(order * y) * sinh(order * x);
    }
    const double conformal = asin(sin(along) / cosh(across));
    double latitude = conformal;
    for (int term = 0; term < 3; term++)
        latitude += to_ellipsoid[term] * sin(2 * (term + 1) * conformal);
    const double longitude = 6 * abs(zone) - 183 + atan2(sinh(across), cos(along)) / DEGREE;
    return (vlp_geodetic){latitude / DEGREE, remainder(longitude, 360), height};
}

vlp_geodetic vlp_geodetic_middle(const vlp_geodetic *places, size_t count) {
    g_autofree double *numbers = g_new(double, 3 * count);
    for (size_t index = 0; index < count; index++) {
        numbers[index] = places[index].latitude;
        /* A site may straddle the antimeridian. */
        numbers[count + index] = remainder(places[index].longitude - places->longitude, 360);
        numbers[2 * count + index] = places[index].height;
    }
    const double longitude = places->longitude + vlp_quantile(numbers + count, count, 0.5);
    return (vlp_geodetic){round(1e6 * vlp_quantile(numbers, count, 0.5)) / 1e6,
                          round(1e6 * remainder(longitude, 360)) / 1e6,
                          round(vlp_quantile(numbers + 2 * count, count, 0.5))};
}
