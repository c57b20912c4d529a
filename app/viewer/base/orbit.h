/* A camera that circles a point. */
#pragma once

#include "scene/table.h"

#include <voxloupe/data.h>

typedef struct vlp_orbit {
    double target[3], distance;
    double bearing, elevation; /* of the camera from the target, in radians */
    double radius;             /* of what it looks at, which bounds the zoom */
    double focal;              /* in shorter sides of the picture */
    double upright[9];         /* from the world to the frame of those angles, whose z is up */
} vlp_orbit;

/* The point is origin + length × direction, and may be either of those vectors. */
static inline void vlp_point_along(const double origin[3], const double direction[3], double length,
                                   double point[3]) {
    for (int axis = 0; axis < 3; axis++)
        point[axis] = origin[axis] + length * direction[axis];
}

/* An orbit that shows the whole box, with world +z up. */
vlp_orbit vlp_orbit_around(const double least[3], const double most[3]);
/* Whether they overlap and are near enough in size for one view to suit both. */
bool vlp_boxes_share_view(const vlp_box *a, const vlp_box *b);
bool vlp_orbit_equal(const vlp_orbit *a, const vlp_orbit *b);
/* Brings a camera back from the frame that the rotation `upright` leads to. */
vlp_camera vlp_camera_from_upright(const vlp_camera *camera, const double upright[9]);
vlp_camera vlp_orbit_camera(const vlp_orbit *orbit, int width, int height);

/* Puts the camera at the point, or just off it if that is over the target. */
void vlp_orbit_look_from(vlp_orbit *orbit, const double point[3]);
/* Gives it another up. The camera keeps its place and its target, and loses its roll. */
void vlp_orbit_stand_on(vlp_orbit *orbit, const double upright[9]);

/* Moves the target along the camera's axis to the point's depth, which leaves the picture as it is.
 */
void vlp_orbit_anchor(vlp_orbit *orbit, const double point[3]);
/* Takes the camera's place and roll, with a lens that fits its picture into one of that size. */
void vlp_orbit_stand_in(vlp_orbit *orbit, const vlp_camera *camera, double width, double height);

/* Movements are in shares of the picture's shorter side, x to the right and y down. */
void vlp_orbit_turn(vlp_orbit *orbit, double x, double y);
/* The pivot keeps its place in the picture. */
void vlp_orbit_turn_about(vlp_orbit *orbit, const double pivot[3], double x, double y);
/* The camera stays, and the picture follows the movement. */
void vlp_orbit_swivel(vlp_orbit *orbit, double x, double y);
void vlp_orbit_pan(vlp_orbit *orbit, double x, double y);
/* A factor above 1 moves closer to the point, which keeps its place in the picture. */
void vlp_orbit_zoom(vlp_orbit *orbit, const double point[3], double factor);
/* Moves camera and target along the camera's x and z, in world units. */
void vlp_orbit_fly(vlp_orbit *orbit, double right, double forward);
