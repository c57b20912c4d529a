/* What the kernels of SIFT share (Lowe 2004). A launch's z is a picture of a batch, all of which
 * have one size. The kernels use no library functions but the square root, so that the CPU and CUDA
 * round alike. */
#pragma once

#include <voxloupe/kernel/module.h>

enum {
    SIFT_STEPS = 3,               /* levels in which the blur doubles */
    SIFT_LEVELS = SIFT_STEPS + 3, /* of an octave */
    SIFT_MOST_OCTAVES = 7,
    SIFT_MOST_RADIUS = 12, /* of a blur */
    SIFT_MARGIN = 5,       /* pixels of an octave in which nothing is sought */
    SIFT_CELL = 4,         /* the side of a square that keeps one extremum */
    SIFT_LEAST_SIDE = 32,  /* of an octave */
    SIFT_MOST_SIDE = 8192,
    SIFT_ORIENTATIONS = 2, /* the most of one keypoint */
    SIFT_ROW = 64          /* keypoints along x in a launch */
};

#define SIFT_SIGMA 1.6F /* of an octave's first level, in its pixels */

typedef struct sift_octave {
    int32_t width, height;
    int32_t first, first_cell; /* within a picture's levels and cells */
} sift_octave;

/* In the pixels of the first octave, whose first centre is (0, 0). */
typedef struct sift_point {
    float x, y, sigma;
    float turns[SIFT_ORIENTATIONS];
    int32_t count; /* of orientations */
} sift_point;

typedef struct sift_constants {
    sift_octave octaves[SIFT_MOST_OCTAVES];
    int32_t octave_count, picture_floats, picture_cells, picture_seeds;
    int32_t zoom; /* 1 or 2: pixels of the first octave along a grey one */
    float least_strength;
    /* Of one launch: */
    int32_t octave, from_level, to_level, radius;
    float taps[SIFT_MOST_RADIUS + 1];
} sift_constants;

/* `cells` holds a sift_cell_key for each square, and `seeds` the chosen ones as a sift_seed. Either
 * is 0 for none. */
#define SIFT_BUFFERS(X)                                                                            \
    X(const uint16_t, grey)                                                                        \
    X(float, levels)                                                                               \
    X(float, half_blurred)                                                                         \
    X(uint32_t, cells)                                                                             \
    X(const uint32_t, seeds)                                                                       \
    X(sift_point, points)                                                                          \
    X(uint8_t, descriptors)

typedef struct sift_memory {
    SIFT_BUFFERS(VLP_BUFFER_FIELD)
} sift_memory;

VLP_FUNCTION VLP_GLOBAL float *sift_level(const sift_constants *constants,
                                          const sift_memory *memory, int picture, int octave,
                                          int level) {
    const sift_octave shape = constants->octaves[octave];
    return memory->levels + (size_t)picture * (size_t)constants->picture_floats +
           (shape.first + level * shape.width * shape.height);
}

VLP_FUNCTION int sift_cells_along(int pixels) {
    return (pixels + SIFT_CELL - 1) / SIFT_CELL;
}

/* An extremum's pixel, and its level from 1 to SIFT_STEPS. */
typedef struct sift_site {
    int32_t octave, level, x, y;
} sift_site;

/* Keys rise with strength. */
VLP_FUNCTION uint32_t sift_cell_key(sift_site site, float strength) {
    return (vlp_bits_of(strength) & ~63U) |
           (uint32_t)(site.level << 4 | site.y % SIFT_CELL << 2 | site.x % SIFT_CELL);
}

VLP_FUNCTION sift_site sift_site_of_key(uint32_t key, int octave, int column, int row) {
    const sift_site site = {octave, (int)(key >> 4 & 3), column * SIFT_CELL + (int)(key & 3),
                            row * SIFT_CELL + (int)(key >> 2 & 3)};
    return site;
}

VLP_FUNCTION uint32_t sift_seed(sift_site site) {
    return (uint32_t)(site.octave << 28 | site.level << 26 | site.y << 13 | site.x);
}

VLP_FUNCTION sift_site sift_site_of_seed(uint32_t seed) {
    const sift_site site = {(int)(seed >> 28), (int)(seed >> 26 & 3), (int)(seed % SIFT_MOST_SIDE),
                            (int)((seed >> 13) % SIFT_MOST_SIDE)};
    return site;
}
