/* The plane, or the pan, that explains most matches. */
#pragma once

#include "ray_pairs.h"

/* A homography's errors lie all in the second view and have two dimensions, and it knows no lens.
 * So it gets this many times the tolerance. */
#define HOMOGRAPHY_LENIENCE 2.0F

/* Leaves the squared errors of the first `count` pairs in pairs->errors. */
consensus homography_measure(const ray_pairs *pairs, int count, const double homography[9]);

/* LO-RANSAC on the first `count`, at least four. It may miss a plane that holds under half. */
void homography_find(const ray_pairs *pairs, int count, generator *random, double homography[9]);
