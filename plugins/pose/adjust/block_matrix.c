#include "block_matrix.h"

void block_matrix_index_columns(workshop *shop, block_matrix *matrix) {
    const int rows = matrix->rows;
    /* Counting one place late leaves each start in its place once the lists are filled. */
    int32_t *starts = workshop_filled(shop, (size_t)rows + 2, sizeof(int32_t), 0);
    matrix->below_starts = starts;
    matrix->below_blocks = workshop_take(shop, (size_t)matrix->starts[rows], sizeof(int32_t));
    matrix->below_rows = workshop_take(shop, (size_t)matrix->starts[rows], sizeof(int32_t));
    if (!workshop_works(shop))
        return;
    for (int row = 0; row < rows; row++)
        for (int at = matrix->starts[row] + 1; at < matrix->starts[row + 1]; at++)
            starts[matrix->columns[at] + 1]++;
    counts_to_starts(starts + 1, rows);
    for (int row = 0; row < rows; row++)
        for (int at = matrix->starts[row] + 1; at < matrix->starts[row + 1]; at++) {
            const int place = starts[matrix->columns[at] + 1]++;
            matrix->below_blocks[place] = at;
            matrix->below_rows[place] = row;
        }
}

bool block_factorise(matrix_block *block) {
    for (int j = 0; j < BLOCK_SIDE; j++) {
        double *column = block->at[j];
        for (int k = 0; k < j; k++)
            for (int i = j; i < BLOCK_SIDE; i++)
                column[i] -= block->at[k][i] * block->at[k][j];
        if (!(column[j] > 0))
            return false;
        const double gain = 1 / sqrt(column[j]);
        for (int i = j; i < BLOCK_SIDE; i++)
            column[i] *= gain;
    }
    return true;
}

void block_solve_forward(const matrix_block *factor, double *x) {
    for (int j = 0; j < BLOCK_SIDE; j++) {
        x[j] /= factor->at[j][j];
        for (int i = j + 1; i < BLOCK_SIDE; i++)
            x[i] -= factor->at[j][i] * x[j];
    }
}

void block_solve_backward(const matrix_block *factor, double *x) {
    for (int j = BLOCK_SIDE - 1; j >= 0; j--) {
        for (int i = j + 1; i < BLOCK_SIDE; i++)
            x[j] -= factor->at[j][i] * x[i];
        x[j] /= factor->at[j][j];
    }
}
