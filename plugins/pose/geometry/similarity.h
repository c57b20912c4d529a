/* Similarities: X goes to scale rotation X + shift. */
#pragma once

#include "projection.h"

typedef struct similarity {
    double scale, rotation[9], shift[3];
} similarity;

typedef struct point_match {
    double from[3], to[3];
    double weight;
} point_match;

/* Umeyama's weighted least squares. Points on a line leave the roll about it open, and then `up`,
 * if not NULL, is turned towards z. False if the points have no extent. */
bool similarity_fit(const point_match *matches, int count, const double up[3], similarity *fitted);

void similarity_apply(const similarity *move, const double point[3], double moved[3]);
void similarity_move_pose(const similarity *move, camera_pose *pose);
