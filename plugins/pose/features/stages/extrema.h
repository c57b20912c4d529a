/* Extrema of the differences of Gaussians, and their places between pixels and levels. */
#pragma once

#include "shared.h"

#include <voxloupe/kernel/atomic.h>

/* The share of the least strength that a pixel needs, since the peak between pixels is higher. */
#define SIFT_PIXEL_SHARE 0.8F
#define SIFT_EDGE_RATIO 20.0F /* the most between a peak's two curvatures */

typedef struct sift_peak {
    float x, y, level; /* from its site */
    float strength;    /* its height, less the more it is drawn out; 0 on an edge */
} sift_peak;

VLP_FUNCTION float sift_difference(const VLP_GLOBAL float *at, int plane) {
    return at[plane] - at[0];
}

/* The top of the quadratic through a site's neighbours. */
VLP_FUNCTION sift_peak sift_fit_peak(const sift_constants *constants, const sift_memory *memory,
                                     int picture, sift_site site) {
    const int row = constants->octaves[site.octave].width;
    const int plane = row * constants->octaves[site.octave].height;
    const VLP_GLOBAL float *at =
        sift_level(constants, memory, picture, site.octave, site.level) + (site.y * row + site.x);
    const int steps[3] = {1, row, plane};
    const float value = sift_difference(at, plane);
    float slope[3], bend[3], mixed[3]; /* `mixed` leaves out the axis of its index */
    for (int axis = 0; axis < 3; axis++) {
        const float after = sift_difference(at + steps[axis], plane);
        const float before = sift_difference(at - steps[axis], plane);
        slope[axis] = 0.5F * (after - before);
        bend[axis] = after + before - 2 * value;
        const int a = steps[(axis + 1) % 3], b = steps[(axis + 2) % 3];
        mixed[axis] =
            0.25F * (sift_difference(at + a + b, plane) + sift_difference(at - a - b, plane) -
                     sift_difference(at + a - b, plane) - sift_difference(at - a + b, plane));
    }
    float minor[3], crossed[3]; /* the Hessian's cofactors, laid out likewise */
    for (int axis = 0; axis < 3; axis++) {
        const int a = (axis + 1) % 3, b = (axis + 2) % 3;
        minor[axis] = bend[a] * bend[b] - mixed[axis] * mixed[axis];
        crossed[axis] = mixed[a] * mixed[b] - bend[axis] * mixed[axis];
    }
    const float determinant = bend[0] * minor[0] + mixed[2] * crossed[2] + mixed[1] * crossed[1];
    const float trace = bend[0] + bend[1];
    sift_peak peak = {0, 0, 0, 0};
    if (!(vlp_abs(determinant) > 1e-24F) ||
        trace * trace * SIFT_EDGE_RATIO >= (SIFT_EDGE_RATIO + 1) * (SIFT_EDGE_RATIO + 1) * minor[2])
        return peak;
    const float gain = -1 / determinant;
    peak.x = gain * (minor[0] * slope[0] + crossed[2] * slope[1] + crossed[1] * slope[2]);
    peak.y = gain * (crossed[2] * slope[0] + minor[1] * slope[1] + crossed[0] * slope[2]);
    peak.level = gain * (crossed[1] * slope[0] + crossed[0] * slope[1] + minor[2] * slope[2]);
    peak.strength =
        vlp_abs(value + 0.5F * (slope[0] * peak.x + slope[1] * peak.y + slope[2] * peak.level));
    /* A round blob is placed well along both axes, and a ridge only across itself. */
    peak.strength *= 2 * vlp_sqrt(minor[2]) / vlp_abs(trace);
    return peak;
}

/* Follows an extremum to the pixel nearest its peak, and leaves it there if it is the strongest of
 * its cell. Cells need no counter, so the result does not depend on the order. */
VLP_FUNCTION void sift_offer_extremum(const sift_constants *constants, const sift_memory *memory,
                                      int picture, sift_site site) {
    const sift_octave shape = constants->octaves[site.octave];
    const float reach = 0.6F;
    for (int step = 0; step < 3; step++) {
        const sift_peak peak = sift_fit_peak(constants, memory, picture, site);
        const int across = (peak.x > reach) - (peak.x < -reach);
        const int down = (peak.y > reach) - (peak.y < -reach);
        if (!across && !down) {
            const int cell =
                site.y / SIFT_CELL * sift_cells_along(shape.width) + site.x / SIFT_CELL;
            if (peak.strength >= constants->least_strength && vlp_abs(peak.level) < 1)
                vlp_atomic_max(memory->cells +
                                   (picture * constants->picture_cells + shape.first_cell + cell),
                               sift_cell_key(site, peak.strength));
            return;
        }
        site.x += across; /* it stays within the margin */
        site.y += down;
    }
}

/* Whether no neighbour in space and scale lies farther out on the value's side of zero. */
VLP_FUNCTION bool sift_is_extreme(const VLP_GLOBAL float *at, int row, int plane, float value) {
    const float sign = value > 0 ? 1.0F : -1.0F;
    for (int turn = 0; turn < 3; turn++) {
        const VLP_GLOBAL float *level = at + ((turn + 1) % 3 - 1) * plane; /* its own first */
        float most = 0;
        for (int down = -1; down <= 1; down++)
            for (int across = -1; across <= 1; across++)
                most = vlp_maxf(most, sign * sift_difference(level + down * row + across, plane));
        if (most > sign * value)
            return false;
    }
    return true;
}

/* x and y count from the margin. */
VLP_FUNCTION void sift_find_extrema(const sift_constants *constants, const sift_memory *memory,
                                    int x, int y, int picture) {
    const int row = constants->octaves[constants->octave].width;
    const int plane = row * constants->octaves[constants->octave].height;
    for (int level = 1; level <= SIFT_STEPS; level++) {
        const sift_site site = {constants->octave, level, x + SIFT_MARGIN, y + SIFT_MARGIN};
        const VLP_GLOBAL float *at =
            sift_level(constants, memory, picture, site.octave, level) + (site.y * row + site.x);
        const float value = sift_difference(at, plane);
        if (vlp_abs(value) > SIFT_PIXEL_SHARE * constants->least_strength &&
            sift_is_extreme(at, row, plane, value))
            sift_offer_extremum(constants, memory, picture, site);
    }
}
