/* Matches as two-view models see them, and the least squares that those share. */
#pragma once

#include "../geometry/linear.h"

/* A ray is (x, y, w). Its x and y count from the principal point in halves of the picture's
 * diagonal, so errors in them are errors in the picture. w is 1, but falls off towards a fisheye's
 * rim. Each coordinate is an array, for the sake of vectors. */
typedef struct ray_list {
    float *x, *y, *w;
    float bend; /* how w grows with x² + y² */
} ray_list;

typedef struct ray_pairs {
    ray_list first, second;
    float tolerance; /* of an inlier */
    float *errors;   /* working memory, one for each */
} ray_pairs;

static inline void ray_at(const ray_list *rays, int index, double ray[3]) {
    ray[0] = rays->x[index];
    ray[1] = rays->y[index];
    ray[2] = rays->w[index];
}

/* MSAC's score: an exact inlier adds 1, and one at the tolerance nothing. */
typedef struct consensus {
    float score;
    int inliers;
} consensus;

/* Of squared errors. One that is no number is an outlier's. */
static inline consensus consensus_of(const float *errors, int count, float tolerance) {
    const float limit = tolerance * tolerance;
    int inliers = 0, sum = 0; /* integers, so that the loop may be reordered */
    for (int index = 0; index < count; index++) {
        const float error = errors[index] < limit ? errors[index] : limit;
        inliers += errors[index] < limit;
        sum += (int)(1024 - error * (1024 / limit));
    }
    return (consensus){(float)sum / 1024, inliers};
}

/* For a step of a 3×3 matrix that is defined up to scale, and of a few more unknowns after it. */
typedef struct normal_equations {
    double rows[LINEAR_MOST][LINEAR_MOST]; /* the last column is the right side */
} normal_equations;

enum { RIGHT_SIDE = LINEAR_MOST - 1 };

/* Asks that the step times `terms` equals their last. */
static inline void equations_add(normal_equations *sums, const double terms[LINEAR_MOST],
                                 double weight) {
    for (int row = 0; row < RIGHT_SIDE; row++)
        for (int column = row & ~1; column < LINEAR_MOST; column++)
            sums->rows[row][column] += weight * terms[row] * terms[column];
}

/* Moves `unknowns`, whose first nine are a matrix of length 1, and keeps that length. Directions
 * that the equations leave open stay as they are. */
void equations_step(normal_equations *sums, int count, double *unknowns);

/* False if it has none. */
bool scale_to_unit_length(double matrix[9]);
