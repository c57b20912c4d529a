/* Conjugate gradients with the diagonal blocks as the preconditioner, for matrices that would fill
 * in too much to factorise. */
#pragma once

#include "block_matrix.h"

enum { MOST_GRADIENT_STEPS = 300 };

/* Replaces the right side by a solution that is good to `tolerance`, as a share of the residual.
 * False if the matrix is not positive definite. */
bool conjugate_gradients_solve(workshop *shop, const block_matrix *matrix, double tolerance,
                               double *right);
