/* A camera that circles a point, with world +z up. */
#ifndef VLP_APP_VIEWER_ORBIT_H
#define VLP_APP_VIEWER_ORBIT_H

#include <voxloupe/data.h>

typedef struct vlp_orbit {
    double target[3], distance;
    double bearing, elevation; /* of the camera from the target, in radians */
    double radius;             /* of what it looks at, which bounds the zoom */
    double focal;              /* in shorter sides of the picture */
} vlp_orbit;

vlp_orbit vlp_orbit_around(const double least[3], const double most[3]);
bool vlp_orbit_equal(const vlp_orbit *a, const vlp_orbit *b);
vlp_camera vlp_orbit_camera(const vlp_orbit *orbit, int width, int height);

/* Movements are in shares of the picture's shorter side, x to the right and y down. */
void vlp_orbit_turn(vlp_orbit *orbit, double x, double y);
void vlp_orbit_pan(vlp_orbit *orbit, double x, double y);
/* A factor above 1 moves closer. */
void vlp_orbit_zoom(vlp_orbit *orbit, double factor);

#endif
