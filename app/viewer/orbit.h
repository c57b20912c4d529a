/* A camera that circles a point. */
#ifndef VLP_APP_VIEWER_ORBIT_H
#define VLP_APP_VIEWER_ORBIT_H

#include <voxloupe/data.h>

typedef struct vlp_orbit {
    double target[3], distance;
    double bearing, elevation; /* of the camera from the target, in radians */
    double radius;             /* of what it looks at, which bounds the zoom */
    double focal;              /* in shorter sides of the picture */
    double upright[9];         /* from the world to the frame of those angles, whose z is up */
} vlp_orbit;

/* With world +z up. */
vlp_orbit vlp_orbit_around(const double least[3], const double most[3]);
bool vlp_orbit_equal(const vlp_orbit *a, const vlp_orbit *b);
/* Brings a camera back from the frame that the rotation `upright` leads to. */
vlp_camera vlp_camera_from_upright(const vlp_camera *camera, const double upright[9]);
vlp_camera vlp_orbit_camera(const vlp_orbit *orbit, int width, int height);

/* Movements are in shares of the picture's shorter side, x to the right and y down. */
void vlp_orbit_turn(vlp_orbit *orbit, double x, double y);
void vlp_orbit_pan(vlp_orbit *orbit, double x, double y);
/* A factor above 1 moves closer. */
void vlp_orbit_zoom(vlp_orbit *orbit, double factor);

#endif
