/* The plane that fits some points best. */
#pragma once

#include "linear.h"

/* Start it with the origin near the points, and the rest zero. */
typedef struct plane_sums {
    double origin[3], sum[3], moments[9];
    int count;
} plane_sums;

typedef struct fitted_plane {
    double middle[3], normal[3];
    double thickness, width; /* the standard deviations across it, and the lesser one along it */
} fitted_plane;

static inline void plane_add(plane_sums *sums, const double point[3]) {
    double offset[3];
    add_scaled3(point, -1, sums->origin, offset);
    add_scaled3(sums->sum, 1, offset, sums->sum);
    for (int row = 0; row < 3; row++)
        add_scaled3(&sums->moments[3 * row], offset[row], offset, &sums->moments[3 * row]);
    sums->count++;
}

static inline fitted_plane plane_of(plane_sums sums) {
    double values[3], vectors[9];
    for (int row = 0; row < 3; row++)
        add_scaled3(&sums.moments[3 * row], -sums.sum[row] / sums.count, sums.sum,
                    &sums.moments[3 * row]);
    symmetric_eigen(3, sums.moments, values, vectors);
    fitted_plane plane = {.normal = {vectors[0], vectors[1], vectors[2]},
                          .thickness = sqrt(fabs(values[0]) / sums.count),
                          .width = sqrt(fabs(values[1]) / sums.count)};
    add_scaled3(sums.origin, 1.0 / sums.count, sums.sum, plane.middle);
    return plane;
}
