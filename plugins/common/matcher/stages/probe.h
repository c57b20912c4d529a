/* Searches in two dimensions from a grid of points, to see whether the images' rows line up. */
#pragma once

#include "work.h"

enum { STEREO_PROBES_ACROSS = 14, STEREO_PROBES_DOWN = 8, STEREO_PROBE_REACH = 6 };
enum {
    STEREO_PROBE_ROWS = 2 * STEREO_PROBE_REACH + 1,
    STEREO_PROBE_POINTS = STEREO_PROBES_ACROSS * STEREO_PROBES_DOWN,
    STEREO_PROBE_COSTS = STEREO_PROBE_POINTS * STEREO_PROBE_ROWS,
    STEREO_PROBE_TAPS = 9
};

/* The patch about a point, and one of the right image's rows near it, for each of its three. */
typedef struct stereo_patch {
    uint32_t taps[STEREO_PROBE_TAPS];
    const uint32_t *rows[3];
} stereo_patch;

VLP_FUNCTION stereo_patch stereo_probe_patch(const stereo_work *work, int row, int point) {
    const int shift = row - STEREO_PROBE_REACH;
    const int x = (point % STEREO_PROBES_ACROSS + 1) * work->width / (STEREO_PROBES_ACROSS + 1);
    const int y = (point / STEREO_PROBES_ACROSS + 1) * work->height / (STEREO_PROBES_DOWN + 1);
    stereo_patch patch;
    for (int tap = 0; tap < STEREO_PROBE_TAPS; tap++) {
        const int dy = 3 * (tap / 3 - 1);
        patch.taps[tap] =
            work->features[STEREO_LEFT][stereo_clamped_pixel(work, x + 3 * (tap % 3 - 1), y + dy)];
        patch.rows[tap / 3] =
            work->features[STEREO_RIGHT] + stereo_clamped_pixel(work, 0, y + dy + shift);
    }
    return patch;
}

/* Finds the patch's least census distance along its row. It needs the features of a lean match. */
VLP_FUNCTION void stereo_probe(const stereo_work *work, int row, int unused, int point) {
    (void)unused;
    const stereo_patch patch = stereo_probe_patch(work, row, point);
    int least = UINT16_MAX;
    for (int column = 0; column + 6 < work->width; column++) {
        int distance = 0;
        for (int tap = 0; tap < STEREO_PROBE_TAPS; tap++)
            distance += vlp_popcount((patch.taps[tap] ^ patch.rows[tap / 3][column + 3 * (tap % 3)])
                                     << (32 - STEREO_LEAN_CENSUS_BITS));
        least = vlp_min(least, distance);
    }
    work->probes[point * STEREO_PROBE_ROWS + row] = (uint16_t)least;
}
