/* Places on the WGS84 ellipsoid. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* In degrees north and east, and metres. */
typedef struct vlp_geodetic {
    double latitude, longitude, height;
} vlp_geodetic;

/* Whether it lies on Earth, or within 100 km of its surface. */
bool vlp_geodetic_is_sound(vlp_geodetic place);
/* Metres east, north and up, along the plane that is level at `origin`. */
void vlp_geodetic_to_local(vlp_geodetic place, vlp_geodetic origin, double local[3]);
/* `zone` runs from 1 to 60, and is negative south of the equator. */
vlp_geodetic vlp_geodetic_from_utm(int zone, double easting, double northing, double height);
/* A place in round numbers among at least one, which a few wild ones do not move. */
vlp_geodetic vlp_geodetic_middle(const vlp_geodetic *places, size_t count);
