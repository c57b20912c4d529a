#include "ray_pairs.h"

#include <string.h>

bool scale_to_unit_length(double matrix[9]) {
    const double square =
        dot3(matrix, matrix) + dot3(matrix + 3, matrix + 3) + dot3(matrix + 6, matrix + 6);
    if (!(square > 0 && isfinite(square)))
        return false;
    for (int index = 0; index < 9; index++)
        matrix[index] /= sqrt(square);
    return true;
}

void equations_step(normal_equations *sums, int count, double *unknowns) {
    double size = 0, gauge[LINEAR_MOST] = {0};
    for (int index = 0; index < 9; index++)
        size += sums->rows[index][index];
    memcpy(gauge, unknowns, 9 * sizeof *gauge);
    equations_add(sums, gauge, size);
    double matrix[LINEAR_MOST * LINEAR_MOST], step[LINEAR_MOST];
    for (int row = 0; row < count; row++) {
        for (int column = row; column < count; column++)
            matrix[row * count + column] = matrix[column * count + row] = sums->rows[row][column];
        matrix[row * (count + 1)] += 1e-11 * size;
        step[row] = sums->rows[row][RIGHT_SIDE];
    }
    if (!linear_solve(count, matrix, step))
        return;
    for (int index = 0; index < count; index++)
        unknowns[index] += step[index];
    scale_to_unit_length(unknowns);
}
