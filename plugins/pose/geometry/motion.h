/* The motion between two views, from unit rays that are nearly all true matches. The first camera
 * lies at the origin and is not turned. */
#pragma once

#include "projection.h"

typedef struct ray_match {
    double first[3], second[3];
} ray_match;

/* A plane leaves the essential matrix open and has two motions of its own, which only a third view
 * tells apart. Through a long lens, a scene turned inside out looks nearly the same (Necker's
 * reversal). So this gives up to four poses of the second camera, each at the distance 1: that of
 * the essential matrix, its reversal, and those of the best homography. */
enum { MOST_MOTIONS = 4 };
int motions_of_matches(const ray_match *matches, int count, camera_pose motions[MOST_MOTIONS]);

/* The angle that is left between the rays once the best rotation is taken out, in radians: a mean
 * that a few false matches do not sway. It is near 0 if the camera only turned. */
double parallax_of_matches(const ray_match *matches, int count, double rotation[9]);
/* The same once the best homography is taken out. */
double parallax_off_plane(const ray_match *matches, int count);

/* The point midway between two rays in the world where they come closest. False if that is behind
 * either origin. */
bool meet_of_rays(const double origin[3], const double ray[3], const double other_origin[3],
                  const double other_ray[3], double point[3]);
