/* A sparse symmetric matrix of 6 by 6 blocks, and two ways to solve it if it is positive definite.
 */
#pragma once

#include "../base/workshop.h"

enum { BLOCK_SIDE = 6 };

/* at[j][i] is the entry in row i and column j. */
typedef struct matrix_block {
    double at[BLOCK_SIDE][BLOCK_SIDE];
} matrix_block;

/* A row holds its blocks up to the diagonal, in any order but with that one first. */
typedef struct block_matrix {
    int rows;
    int32_t *starts, *columns;
    matrix_block *blocks;
    /* For each column, the blocks below the diagonal and their rows. */
    int32_t *below_starts, *below_blocks, *below_rows;
} block_matrix;

/* Fills in the lists of the columns from those of the rows. */
void block_matrix_index_columns(workshop *shop, block_matrix *matrix);

typedef double double_pair __attribute__((vector_size(16), aligned(8), may_alias));

/* Subtracts a b' from a block, where a and b are `count` columns of six numbers each. Nearly all
 * the time of a large adjustment is spent here. Half a block at a time fits the registers. */
static inline void block_subtract_product(matrix_block *block, const double *a, const double *b,
                                          int count) {
    for (int half = 0; half < BLOCK_SIDE; half += 3) {
        double_pair *target = (double_pair *)block->at[half], sums[9];
        for (int i = 0; i < 9; i++)
            sums[i] = target[i];
        for (int k = 0; k < count; k++) {
            const double_pair *column = (const double_pair *)&a[BLOCK_SIDE * k];
            for (int j = 0; j < 3; j++)
                for (int i = 0; i < 3; i++)
                    sums[3 * j + i] -= column[i] * b[BLOCK_SIDE * k + half + j];
        }
        for (int i = 0; i < 9; i++)
            target[i] = sums[i];
    }
}

static inline double dot6(const double *a, const double *b) {
    return (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3]) + (a[4] * b[4] + a[5] * b[5]);
}

/* sum += scale B x, and the same with the transpose of B. */
static inline void block_add_applied(const matrix_block *block, double scale, const double *x,
                                     double *restrict sum) {
    for (int j = 0; j < BLOCK_SIDE; j++)
        for (int i = 0; i < BLOCK_SIDE; i++)
            sum[i] += block->at[j][i] * (scale * x[j]);
}

static inline void block_add_transposed(const matrix_block *block, double scale, const double *x,
                                        double *restrict sum) {
    for (int j = 0; j < BLOCK_SIDE; j++)
        sum[j] += scale * dot6(block->at[j], x);
}

/* Cholesky's L of one block, in place of its lower half. False if it is not positive definite. */
bool block_factorise(matrix_block *block);
/* Divide a vector by L, or by its transpose. */
void block_solve_forward(const matrix_block *factor, double *x);
void block_solve_backward(const matrix_block *factor, double *x);
