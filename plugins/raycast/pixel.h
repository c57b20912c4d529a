/* What one ray sees.
 *
 * A ray that enters a leaf of density a with probability V, and crosses a length l of it, stops
 * there with probability w = V (1 - exp(-a l)). The expected image is the sum of w times each
 * leaf's mean colour, plus the background times the V that is left: the visibility. */
#pragma once

#include <voxloupe/kernel/walk.h>

/* A ray ends once the rest of it could not change a 16-bit image. */
#define RAYCAST_OPAQUE (1.0F / 65536)

enum { RAYCAST_RED_MOST = 2047, RAYCAST_GREEN_MOST = 2047, RAYCAST_BLUE_MOST = 1023 };

typedef struct __attribute__((aligned(8))) raycast_cell {
    float alpha;     /* negated if the cell holds a guess */
    uint32_t colour; /* the bits of a float for grey; else red, green and blue in 11, 11 and 10 */
} raycast_cell;

typedef struct raycast_sums {
    float colour[3], distance, visibility;
    float guessed; /* the probability that it stopped in a guess, if depth is wanted */
} raycast_sums;

/* What a ray's distance is, of those at which it may stop. Faint leaves far from a surface drag the
 * mean away from it, and not the median. Where one free path ends, 1/e of the light is left: that
 * is the mean in uniform matter, for which a draft's densities are made, and is not dragged. */
typedef enum raycast_depth {
    RAYCAST_NO_DEPTH,
    RAYCAST_MEAN,
    RAYCAST_MEDIAN,
    RAYCAST_FREE_PATH
} raycast_depth;

/* Takes the ray through a segment of an optical depth. Gives the probability that it stops there.
 */
VLP_FUNCTION float raycast_absorb(raycast_sums *sums, float thickness, const vlp_segment *segment,
                                  raycast_depth depth) {
    const bool thin = thickness < VLP_THIN;
    const float stop = vlp_stopping_chance(thickness);
    const float before = sums->visibility, weight = before * stop;
    sums->visibility -= weight;
    /* The median stands in until the free path has ended, which it may never do. */
    const float level =
        depth == RAYCAST_FREE_PATH && sums->visibility <= 0.36788F ? 0.36788F : 0.5F;
    if (depth >= RAYCAST_MEDIAN && before > level && sums->visibility <= level)
        sums->distance =
            segment->start + segment->length * vlp_minf(vlp_log(before / level) / thickness, 1);
    if (depth == RAYCAST_MEAN) {
        /* How far through the leaf the rays that stop in it get, on average. */
        const float share = thin ? 0.5F - thickness * (1.0F / 12) : 1 / thickness + 1 - 1 / stop;
        sums->distance += weight * (segment->start + share * segment->length);
    }
    return weight;
}

VLP_FUNCTION void raycast_add(raycast_sums *sums, raycast_cell cell, const vlp_segment *segment,
                              bool in_colour, raycast_depth depth) {
    const float weight =
        raycast_absorb(sums, vlp_abs(cell.alpha) * segment->length, segment, depth);
    sums->guessed += depth != RAYCAST_NO_DEPTH && cell.alpha < 0 ? weight : 0;
    if (in_colour) {
        sums->colour[0] += weight * (float)(cell.colour >> 21);
        sums->colour[1] += weight * (float)(cell.colour >> 10 & RAYCAST_GREEN_MOST);
        sums->colour[2] += weight * (float)(cell.colour & RAYCAST_BLUE_MOST);
    } else {
        sums->colour[0] += weight * vlp_float_from_bits(cell.colour);
    }
}
