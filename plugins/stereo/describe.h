/* What matching needs to know of each pixel: colour, census, cross and edges. For C and CUDA. */
#ifndef STEREO_DESCRIBE_H
#define STEREO_DESCRIBE_H

#include "work.h"

#include <stdlib.h>

enum { STEREO_CENSUS_REACH_X = 4, STEREO_CENSUS_REACH_Y = 3 };

/* The largest difference over the channels. */
VLP_FUNCTION int stereo_colour_distance(uint32_t a, uint32_t b) {
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const int difference = (int)(a >> shift & 255) - (int)(b >> shift & 255);
        /* Not max(d, -d): for sm_90, nvcc 13.0 drops that sign inside a three-way maximum. */
        most = vlp_max(most, abs(difference));
    }
    return most;
}

/* From 0 to 65535. NaN is black. */
VLP_FUNCTION uint32_t stereo_sample(const stereo_image *image, size_t index) {
    const void *data = image->array.data;
    if (image->array.shape.type == VLP_U8)
        return 257U * ((const uint8_t *)data)[index];
    const float stored = image->array.shape.type == VLP_U16 ? (float)((const uint16_t *)data)[index]
                                                            : ((const float *)data)[index];
    return stored > 0 ? (uint32_t)rintf(vlp_minf(stored * image->gain, 65535)) : 0;
}

/* Unless both images have colour, both are matched as grey. */
VLP_FUNCTION void stereo_unpack(const stereo_work *work, int x, int y) {
    const size_t pixel = stereo_pixel(work, x, y);
    const bool in_colour = work->images[STEREO_LEFT].array.shape.channels >= 3 &&
                           work->images[STEREO_RIGHT].array.shape.channels >= 3;
    for (int side = 0; side < 2; side++) {
        const stereo_image *image = &work->images[side];
        const size_t channels = (size_t)image->array.shape.channels, step = channels >= 3;
        uint32_t rgb[3], colour = 0;
        for (size_t channel = 0; channel < 3; channel++)
            rgb[channel] = stereo_sample(image, pixel * channels + channel * step);
        const uint32_t grey = (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2]) >> 8;
        for (int channel = 0; channel < 3; channel++)
            colour |= ((in_colour ? rgb[channel] : grey) + 128) / 257 << 8 * channel;
        work->colour[side][pixel] = colour;
        work->grey[side][pixel] = (uint16_t)(grey >> 1);
    }
    work->seen[pixel] = false;
}

/* A bit for each pixel of the 9×7 window, in reading order from the highest: is it darker? */
VLP_FUNCTION void stereo_census(const stereo_work *work, int x, int y) {
    for (int side = 0; side < 2; side++) {
        const uint16_t *grey = work->grey[side];
        const int centre = grey[stereo_pixel(work, x, y)];
        uint64_t bits = 0;
        for (int dy = -STEREO_CENSUS_REACH_Y; dy <= STEREO_CENSUS_REACH_Y; dy++) {
            const int row = vlp_clamp(y + dy, 0, work->height - 1);
            const uint16_t *line = grey + stereo_pixel(work, 0, row);
            for (int dx = -STEREO_CENSUS_REACH_X; dx <= STEREO_CENSUS_REACH_X; dx++)
                bits = bits << 1 | (line[stereo_clamp_column(work, x + dx)] < centre);
        }
        work->census[side][stereo_pixel(work, x, y)] = bits;
    }
}

/* How close to the centre's colour the pixel at this distance along an arm must be. */
VLP_FUNCTION int stereo_arm_limit(const stereo_settings *settings, int distance) {
    return distance > settings->strict_length
               ? vlp_min(settings->strict_colour, settings->arm_colour)
               : settings->arm_colour;
}

VLP_FUNCTION uint8_t stereo_arm(const stereo_settings *settings, const uint32_t *centre,
                                ptrdiff_t step, int room) {
    const int longest = vlp_min(settings->arm_length, room);
    uint32_t previous = *centre;
    int length = 0;
    for (; length < longest; length++) {
        const uint32_t next = centre[(length + 1) * step];
        if (stereo_colour_distance(next, *centre) >= stereo_arm_limit(settings, length + 1) ||
            stereo_colour_distance(next, previous) >= settings->arm_colour)
            break;
        previous = next;
    }
    return (uint8_t)length;
}

VLP_FUNCTION void stereo_cross(const stereo_work *work, int x, int y) {
    const stereo_settings *settings = &work->settings;
    const uint32_t *centre = work->colour[STEREO_LEFT] + stereo_pixel(work, x, y);
    const stereo_arms arms = {{{stereo_arm(settings, centre, -1, x),
                                stereo_arm(settings, centre, 1, work->width - 1 - x)},
                               {stereo_arm(settings, centre, -work->width, y),
                                stereo_arm(settings, centre, work->width, work->height - 1 - y)}}};
    work->arms[stereo_pixel(work, x, y)] = arms;
}

VLP_FUNCTION uint8_t stereo_edge(const stereo_work *work, int side, int axis, int x, int y) {
    const uint32_t *colour = work->colour[side];
    const int before_x = stereo_clamp_column(work, x - (axis == STEREO_ACROSS));
    const int before_y = vlp_max(y - (axis == STEREO_DOWN), 0);
    const int step =
        stereo_colour_distance(colour[stereo_pixel(work, stereo_clamp_column(work, x), y)],
                               colour[stereo_pixel(work, before_x, before_y)]);
    return step >= work->settings.edge_colour ? STEREO_EDGE : 0;
}

/* For each slot, of which there are more than columns. */
VLP_FUNCTION void stereo_edges(const stereo_work *work, int slot, int y) {
    for (int axis = 0; axis < 2; axis++) {
        if (slot < work->width)
            work->left_edges[axis][stereo_pixel(work, slot, y)] =
                stereo_edge(work, STEREO_LEFT, axis, slot, y);
        work->right_edges[axis][(size_t)y * (size_t)work->slots + (size_t)slot] =
            stereo_edge(work, STEREO_RIGHT, axis, stereo_slot_column(work, slot), y);
    }
}

#endif
