/* Cholesky's method within an envelope: each row is dense from its first block to the diagonal. The
 * reverse Cuthill-McKee order keeps that short where views see only their neighbours, and a dense
 * matrix is just the widest case. */
#pragma once

#include "block_matrix.h"

typedef struct envelope {
    const block_matrix *matrix;
    int32_t *order, *place; /* the matrix's row at each place, and the reverse */
    int32_t *first;         /* the first column of each place's row */
    int32_t *last;          /* the last place whose row reaches this column */
    size_t *starts;
    matrix_block *blocks;
    double *solution; /* by places */
    double products;  /* how many products of blocks it takes to factorise */
} envelope;

/* Plans for the matrix's pattern. Its first `hubs` rows may touch very many others, and are placed
 * after those. */
envelope envelope_plan(workshop *shop, const block_matrix *matrix, int hubs);
/* Takes the memory of the plan. */
void envelope_reserve(workshop *shop, envelope *plan);

/* Replaces the right side by the solution. False if the matrix is not positive definite. */
bool envelope_solve(workshop *shop, const envelope *plan, double *right);
