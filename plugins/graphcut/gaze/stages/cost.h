/* The data terms. Like the other stages in this folder, these compile as C and as CUDA. No cost is
 * stored: it is cheaper to work it out again. */
#ifndef GRAPHCUT_GAZE_STAGES_COST_H
#define GRAPHCUT_GAZE_STAGES_COST_H

#include "../work.h"

#include <stdlib.h>

VLP_FUNCTION int gaze_colour_difference(uint32_t a, uint32_t b) {
#ifdef __CUDACC__
    return (int)__vsadu4(a, b);
#else
    int sum = 0;
    for (int shift = 0; shift < 24; shift += 8)
        sum += abs((int)(a >> shift & 255) - (int)(b >> shift & 255));
    return sum;
#endif
}

/* At a column in half pixels. Between two pixels it is their mean, rounded up. */
VLP_FUNCTION uint32_t gaze_colour_at(const gaze_work *work, int side, int half_x, int y) {
    const uint32_t *row = work->pair.colour[side] + stereo_pixel(&work->pair, 0, y);
    const uint32_t a = row[half_x >> 1], b = row[(half_x + 1) >> 1];
    return (a | b) - ((a ^ b) >> 1 & 0x7F7F7F);
}

/* A label that would leave the images counts as the last that does not. */
VLP_FUNCTION int gaze_sad(const gaze_work *work, int x, int y, int label) {
    const int room = vlp_min(x, work->extent.columns - 1 - x), step = work->settings.step;
    const int reach = label < 0 ? -vlp_min(-label, room) : vlp_min(label, room);
    return gaze_colour_difference(gaze_colour_at(work, STEREO_LEFT, step * (x + reach), y),
                                  gaze_colour_at(work, STEREO_RIGHT, step * (x - reach), y));
}

/* Of two pixels, by their columns. */
VLP_FUNCTION int gaze_mismatch(const gaze_work *work, int left_x, int right_x, int y) {
    const stereo_work *pair = &work->pair;
    const int *T = work->settings.tune;
    if (!stereo_within(pair->row_spans[STEREO_LEFT][y], left_x) ||
        !stereo_within(pair->row_spans[STEREO_RIGHT][y], right_x))
        return T[7];
    const size_t left = stereo_pixel(pair, left_x, y), right = stereo_pixel(pair, right_x, y);
    const uint32_t a = pair->features[STEREO_LEFT][left], b = pair->features[STEREO_RIGHT][right];
    const int census = vlp_popcount((a ^ b) << (32 - STEREO_LEAN_CENSUS_BITS));
    const int gradient = abs((int)(a >> STEREO_LEAN_CENSUS_BITS) - (int)(b >> STEREO_LEAN_CENSUS_BITS));
    const int colour = gaze_colour_difference(pair->colour[STEREO_LEFT][left], pair->colour[STEREO_RIGHT][right]);
    return vlp_min(T[0] * vlp_min(census, T[1]) + T[2] * vlp_min(colour, T[3]) + T[4] * vlp_min(gradient, T[5]), T[6]);
}

/* At a column in half pixels. A match between pixels is that of the pixels on both sides. */
VLP_FUNCTION int gaze_ad_census1(const gaze_work *work, int half_x, int y, int disparity) {
    const int left = (half_x + disparity) >> 1, right = left - disparity;
    const int first = gaze_mismatch(work, left, right, y);
    return first + ((half_x + disparity) & 1 ? gaze_mismatch(work, left + 1, right + 1, y) : first);
}

VLP_FUNCTION int gaze_ad_census(const gaze_work *work, int half_x, int y, int disparity) {
    const int *T = work->settings.tune;
    int c = gaze_ad_census1(work, half_x, y, disparity);
    if (!T[8]) return c;
    int u = gaze_ad_census1(work, half_x, vlp_max(y - T[8], 0), disparity), d = gaze_ad_census1(work, half_x, vlp_min(y + T[8], work->extent.rows - 1), disparity);
    return (2 * c + u + d) / 4;
}

VLP_FUNCTION int gaze_site_cost(const gaze_work *work, int x, int y, int rank) {
    const int label = work->extent.least_label + rank;
    if (work->settings.cost == GAZE_SAD)
        return gaze_sad(work, x, y, label);
    if (work->settings.step == 1)
        return gaze_ad_census(work, x, y, label);
    /* An even disparity stands for the odd ones beside it too. */
    const int odd = vlp_min(gaze_ad_census(work, 2 * x, y, 2 * label - 1), gaze_ad_census(work, 2 * x, y, 2 * label + 1));
    return vlp_min(gaze_ad_census(work, 2 * x, y, 2 * label), odd + work->settings.tune[9]);
}

#endif
