#include "conjugate_gradients.h"

typedef struct gradients {
    const block_matrix *matrix;
    matrix_block *factors;
    double *residual, *eased, *direction, *product;
} gradients;

static void multiply_rows(const void *context, int from, int to) {
    const gradients *work = context;
    const block_matrix *matrix = work->matrix;
    for (int row = from; row < to; row++) {
        double sum[BLOCK_SIDE] = {0};
        for (int i = matrix->starts[row]; i < matrix->starts[row + 1]; i++)
            block_add_applied(&matrix->blocks[i], 1,
                              &work->direction[BLOCK_SIDE * matrix->columns[i]], sum);
        for (int i = matrix->below_starts[row]; i < matrix->below_starts[row + 1]; i++)
            block_add_transposed(&matrix->blocks[matrix->below_blocks[i]], 1,
                                 &work->direction[BLOCK_SIDE * matrix->below_rows[i]], sum);
        memcpy(&work->product[BLOCK_SIDE * row], sum, sizeof sum);
    }
}

/* Gives the residual's squared length as the preconditioner measures it. */
static double precondition(const gradients *work) {
    double square = 0;
    for (int row = 0; row < work->matrix->rows; row++) {
        double *eased = &work->eased[BLOCK_SIDE * row];
        memcpy(eased, &work->residual[BLOCK_SIDE * row], BLOCK_SIDE * sizeof *eased);
        block_solve_forward(&work->factors[row], eased);
        square += dot6(eased, eased);
        block_solve_backward(&work->factors[row], eased);
    }
    return square;
}

static bool descend(workshop *shop, const gradients *work, double tolerance, double *x) {
    const int rows = work->matrix->rows, count = BLOCK_SIDE * rows;
    for (int row = 0; row < rows; row++) {
        work->factors[row] = work->matrix->blocks[work->matrix->starts[row]];
        if (!block_factorise(&work->factors[row]))
            return false;
    }
    memcpy(work->residual, x, (size_t)count * sizeof *x);
    memset(x, 0, (size_t)count * sizeof *x);
    double square = precondition(work), kept = 0;
    const double goal = square * tolerance * tolerance;
    for (int steps = 0; steps < MOST_GRADIENT_STEPS && square > goal; steps++) {
        for (int i = 0; i < count; i++)
            work->direction[i] = work->eased[i] + kept * work->direction[i];
        if (!workshop_for_runs(shop, rows, 16, multiply_rows, work))
            return false;
        double curvature = 0;
        for (int i = 0; i < count; i += BLOCK_SIDE)
            curvature += dot6(&work->direction[i], &work->product[i]);
        if (!(curvature > 0))
            return steps > 0;
        const double length = square / curvature, before = square;
        for (int i = 0; i < count; i++) {
            x[i] += length * work->direction[i];
            work->residual[i] -= length * work->product[i];
        }
        square = precondition(work);
        kept = square / before;
    }
    return true;
}

bool conjugate_gradients_solve(workshop *shop, const block_matrix *matrix, double tolerance,
                               double *right) {
    const int mark = shop->held_count;
    const size_t count = BLOCK_SIDE * (size_t)matrix->rows;
    double *vectors = workshop_filled(shop, 4 * count, sizeof(double), 0);
    matrix_block *factors = workshop_take(shop, (size_t)matrix->rows, sizeof *factors);
    const bool solved = vectors && factors &&
                        descend(shop,
                                &(gradients){matrix, factors, vectors, vectors + count,
                                             vectors + 2 * count, vectors + 3 * count},
                                tolerance, right);
    workshop_release(shop, mark);
    return solved;
}
