/* The settings and the arrays of one AD-Census match, shared by the CPU and CUDA pipelines.
 *
 * Mei, Sun, Zhou, Jiao, Wang and Zhang, "On Building an Accurate Stereo Matching System on
 * Graphics Hardware", 2011. docs/stereo.md says where this differs from the paper.
 *
 * A level is a disparity less the least one. Left pixel x at level l matches the right image's
 * slot (width - 1 - x) + l: slots run right to left, so a pixel's levels are adjacent slots. */
#ifndef STEREO_WORK_H
#define STEREO_WORK_H

#include <voxloupe/data.h>
#include <voxloupe/kernel/portable.h>

enum {
    STEREO_MAX_LEVELS = 16384,
    STEREO_MAX_ARM = 63,       /* so that a line of costs sums within 15 bits */
    STEREO_UNIT_COST = 127,    /* the most that each of the two terms costs */
    STEREO_MAX_PENALTY = 8000, /* so that a path's cost stays below STEREO_NO_PATH */
    STEREO_NO_PATH = 0x3FFF,   /* at the levels that only pad; four of these fit 16 bits */
    STEREO_LEVEL_STEP = 32,    /* volumes pad their levels to a multiple of this */
    STEREO_TABLE_SIZE = 64,
    STEREO_EDGE = 0xFF,
    STEREO_OUTLIER = 0x8000 /* a flag in level maps */
};

enum { STEREO_LEFT, STEREO_RIGHT };
enum { STEREO_ACROSS, STEREO_DOWN };

typedef struct stereo_settings {
    int min_disparity, levels;
    double ad_scale, census_scale; /* the difference at which each term costs 1 - 1/e */
    int arm_length, arm_colour;
    int strict_length, strict_colour; /* beyond this length, this tighter limit holds */
    int iterations;
    double step_penalty, jump_penalty; /* in units of one term's full cost */
    int edge_colour;
    int vote_rounds;
    bool subpixel;
} stereo_settings;

/* An image of VLP_U8, VLP_U16 or VLP_F32. */
typedef struct stereo_image {
    vlp_array array;
    float gain; /* takes its white to 65535 */
} stereo_image;

/* How many pixels a cross reaches backwards and forwards, by axis. */
typedef struct __attribute__((aligned(4))) stereo_arms {
    uint8_t reach[2][2];
} stereo_arms;

typedef struct stereo_work {
    stereo_settings settings;
    int width, height;
    int stride;                                /* levels, padded */
    int slots;                                 /* a row of the right image, padded */
    uint8_t ad_cost[STEREO_TABLE_SIZE];        /* by half the sum of the channels' differences */
    uint8_t census_cost[STEREO_TABLE_SIZE];    /* by Hamming distance */
    uint8_t outside_cost;                      /* of a match beyond the sides of the right image */
    uint16_t step_penalty[3], jump_penalty[3]; /* by how many of the two images have an edge */

    /* By side, then [y][x]. */
    stereo_image images[2];
    uint32_t *colour[2]; /* red in the lowest byte, and 0 in the highest */
    uint16_t *grey[2];   /* in 15 bits */
    uint64_t *census[2];

    stereo_arms *arms;
    /* By axis: STEREO_EDGE where the colour steps between a pixel and the one before it. */
    uint8_t *left_edges[2];  /* [y][x] */
    uint8_t *right_edges[2]; /* [y][slot] */

    uint8_t *cost; /* [y][x][level] */
    uint16_t *sum; /* [y][x][level]: of the four paths */

    /* The least of sum << 16 | level. */
    uint32_t *left_best;  /* [y][x] */
    uint32_t *right_best; /* [y][slot] */

    uint8_t *seen;            /* whether some right pixel chose this left one */
    uint16_t *map, *next_map; /* levels: each refinement reads the one and writes the other */
    int32_t *fine;            /* levels in 1/256 */
    float *disparity;
} stereo_work;

/* Gives memory that lasts for the match, or NULL. */
typedef void *(*stereo_allocator)(void *owner, size_t bytes);

#ifndef __CUDACC__
/* The value that stands for white in an image whose samples lie in CPU memory. */
float stereo_image_white(const vlp_array *array);

/* What the volumes and the maps need together, to within the padding of rows. */
size_t stereo_work_bytes(int width, int height, int levels);
/* Fills in all but `disparity`. The images have one size. False if memory ran out. */
bool stereo_work_prepare(stereo_work *work, const stereo_settings *settings,
                         const stereo_image images[2], stereo_allocator allocate, void *owner);
#endif

VLP_FUNCTION size_t stereo_pixel(const stereo_work *work, int x, int y) {
    return (size_t)y * (size_t)work->width + (size_t)x;
}

/* The index in a [y][slot] array of the match of left pixel (x, y) at level 0. */
VLP_FUNCTION size_t stereo_first_slot(const stereo_work *work, int x, int y) {
    return (size_t)y * (size_t)work->slots + (size_t)(work->width - 1 - x);
}

/* The right image's column at a slot, which may lie outside it; and equally the reverse. */
VLP_FUNCTION int stereo_slot_column(const stereo_work *work, int slot) {
    return work->width - 1 - work->settings.min_disparity - slot;
}

VLP_FUNCTION bool stereo_is_column(const stereo_work *work, int x) {
    return x >= 0 && x < work->width;
}

/* Beyond its sides an image repeats its outer columns. */
VLP_FUNCTION int stereo_clamp_column(const stereo_work *work, int x) {
    return vlp_clamp(x, 0, work->width - 1);
}

/* The mean of `count` costs is (their sum × this + 2^14) >> 15. */
VLP_FUNCTION int stereo_reciprocal(int count) {
    return vlp_min((32768 + count / 2) / count, 32767);
}

/* Aggregation goes across then down, down then across, and so on. */
static inline int stereo_pass_axis(int pass) {
    return (pass + 1) / 2 % 2;
}

static inline void stereo_swap_maps(stereo_work *work) {
    uint16_t *written = work->next_map;
    work->next_map = work->map;
    work->map = written;
}

#endif
