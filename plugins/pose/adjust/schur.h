/* The damped normal equations of a bundle, with the points eliminated (Schur's complement).
 *
 * The unknowns come in blocks of six: one or two for each free lens, and then one for each free
 * view. If V = L L' is a point's own block and W joins it to another, the coupling W L'^-1 is all
 * that is kept, as the complement loses the product of each two couplings of a point. One task sums
 * a whole row, so the sums do not depend on the threads. */
#pragma once

#include "block_matrix.h"
#include "bundle.h"

enum { LENS_BLOCKS = 2 };

typedef struct coupling {
    double at[3][BLOCK_SIDE];
} coupling;

typedef struct point_factor {
    double inverse[9]; /* of L */
    double pull[3];    /* that times the point's right side */
} point_factor;

/* A coupling in a row, with its point and, in a view's row, its sighting. */
typedef struct row_entry {
    int32_t coupling, point, sighting;
} row_entry;

/* What a view's sightings add to its lens's own blocks and right side. */
typedef struct lens_sums {
    matrix_block blocks[3]; /* the first diagonal one, the one below it, and the second */
    double right[LENS_BLOCKS][BLOCK_SIDE];
} lens_sums;

typedef struct schur_system {
    const bundle *problem;
    double damping;
    float *trust; /* the root of each sighting's robust weight, which the caller provides */
    int lens_rows;
    int32_t *lens_starts;     /* of each lens's rows */
    int32_t *coupling_starts; /* of each point's, in rising order of rows */
    int32_t *coupling_rows;
    coupling *couplings;
    point_factor *factors;
    int32_t *entry_starts; /* of each row's */
    row_entry *entries;
    int32_t *slots; /* for each thread, a number for each row */
    lens_sums *view_sums;
    block_matrix matrix;
    double *right;
} schur_system;

/* Works out the pattern, and takes the memory. */
void schur_plan(workshop *shop, const bundle *problem, schur_system *system);

/* Fills the matrix and the right side at the bundle's present values. Each diagonal entry is raised
 * by the share `damping`. */
void schur_reduce(workshop *shop, schur_system *system, double damping);

/* A point's step, once the right side has been replaced by the solution. */
void schur_point_step(const schur_system *system, int point, double step[3]);
