/* The Gaussian levels. Beyond a picture's edge its last pixel repeats. */
#pragma once

#include "shared.h"

/* Turns a grey pixel into one or four of the first octave, in the level `to_level`. */
VLP_FUNCTION void sift_enlarge(const sift_constants *constants, const sift_memory *memory, int x,
                               int y, int picture) {
    const int zoom = constants->zoom, stride = constants->octaves[0].width;
    const int width = stride >> (zoom - 1), height = constants->octaves[0].height >> (zoom - 1);
    const VLP_GLOBAL uint16_t *grey = memory->grey + (size_t)picture * (size_t)(width * height);
    VLP_GLOBAL float *to =
        sift_level(constants, memory, picture, 0, constants->to_level) + zoom * (y * stride + x);
    const int own = grey[y * width + x];
    if (zoom == 1) {
        *to = (float)own * (1.0F / 65535);
        return;
    }
    for (int down = 0; down < 2; down++) {
        const int row = (down ? vlp_min(y + 1, height - 1) : vlp_max(y - 1, 0)) * width;
        for (int across = 0; across < 2; across++) {
            const int column = across ? vlp_min(x + 1, width - 1) : vlp_max(x - 1, 0);
            const int sum =
                9 * own + 3 * (grey[row + x] + grey[y * width + column]) + grey[row + column];
            to[down * stride + across] = (float)sum * (1.0F / 16 / 65535);
        }
    }
}

/* `line` has `length` elements, `stride` apart. */
VLP_FUNCTION float sift_blur_at(const sift_constants *constants, const VLP_GLOBAL float *line,
                                int stride, int length, int at) {
    float sum = constants->taps[0] * line[at * stride];
    for (int tap = 1; tap <= constants->radius; tap++)
        sum += constants->taps[tap] *
               (line[vlp_max(at - tap, 0) * stride] + line[vlp_min(at + tap, length - 1) * stride]);
    return sum;
}

VLP_FUNCTION void sift_blur_down(const sift_constants *constants, const sift_memory *memory, int x,
                                 int y, int picture) {
    const sift_octave shape = constants->octaves[constants->octave];
    const VLP_GLOBAL float *from =
        sift_level(constants, memory, picture, constants->octave, constants->from_level);
    memory->half_blurred[(picture * shape.height + y) * shape.width + x] =
        sift_blur_at(constants, from + x, shape.width, shape.height, y);
}

VLP_FUNCTION void sift_blur_across(const sift_constants *constants, const sift_memory *memory,
                                   int x, int y, int picture) {
    const sift_octave shape = constants->octaves[constants->octave];
    const VLP_GLOBAL float *row = memory->half_blurred + (picture * shape.height + y) * shape.width;
    sift_level(constants, memory, picture, constants->octave,
               constants->to_level)[y * shape.width + x] =
        sift_blur_at(constants, row, 1, shape.width, x);
}

/* Starts an octave from the even pixels of the one before. */
VLP_FUNCTION void sift_halve(const sift_constants *constants, const sift_memory *memory, int x,
                             int y, int picture) {
    const int octave = constants->octave;
    const VLP_GLOBAL float *from = sift_level(constants, memory, picture, octave - 1, SIFT_STEPS);
    sift_level(constants, memory, picture, octave, 0)[y * constants->octaves[octave].width + x] =
        from[2 * (y * constants->octaves[octave - 1].width + x)];
}
