/* The fundamental matrix of two views, with a radial lens for each (Fitzgibbon 2001). */
#pragma once

#include "ray_pairs.h"

typedef struct epipolar_model {
    double matrix[9]; /* of length 1 */
    double bends[2];  /* added to those of the two lists of rays */
} epipolar_model;

/* Leaves the squared Sampson errors of the first `count` pairs in pairs->errors. */
consensus epipolar_measure(const ray_pairs *pairs, int count, const epipolar_model *model);

/* LO-RANSAC on the first `count`, at least seven. Samples from one plane do not fix the matrix, so
 * it also tries the parallax from `plane`, their homography (Chum et al. 2005). */
epipolar_model epipolar_find(const ray_pairs *pairs, int count, const double plane[9],
                             generator *random);

/* Fits the model to the pairs that it nearly explains, if that improves it. */
consensus epipolar_polish(const ray_pairs *pairs, int count, epipolar_model *model);

/* The matrix that fits the model's inliers best without its lenses. */
void epipolar_straighten(const ray_pairs *pairs, int count, const epipolar_model *model,
                         double matrix[9]);
