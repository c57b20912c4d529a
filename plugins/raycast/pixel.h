/* What one ray sees, for C, OpenCL and CUDA alike.
 *
 * A ray that enters a leaf of density a with probability V, and crosses a length l of it, stops
 * there with probability w = V (1 - exp(-a l)). The expected image is the sum of w times each
 * leaf's mean colour, plus the background times the V that is left: the visibility. */
#ifndef RAYCAST_PIXEL_H
#define RAYCAST_PIXEL_H

#include <voxloupe/kernel/walk.h>

/* A ray ends once the rest of it could not change a 16-bit image. */
#define RAYCAST_OPAQUE (1.0F / 65536)
/* Below this optical depth a series is faster than exp, and loses no digits to cancellation. */
#define RAYCAST_THIN (1.0F / 32)

enum { RAYCAST_RED_MOST = 2047, RAYCAST_GREEN_MOST = 2047, RAYCAST_BLUE_MOST = 1023 };

typedef struct __attribute__((aligned(8))) raycast_cell {
    float alpha;
    uint32_t colour; /* the bits of a float for grey; else red, green and blue in 11, 11 and 10 */
} raycast_cell;

typedef struct raycast_frame {
    vlp_eye eye;
    int32_t width, height, channels, grid_count;
    float background;
} raycast_frame;

typedef struct raycast_memory {
    const VLP_GLOBAL vlp_grid *grids;
    const VLP_GLOBAL vlp_tree *trees;
    const VLP_GLOBAL raycast_cell *cells;
    VLP_GLOBAL float *image, *depth, *visibility; /* the last two may be NULL */
} raycast_memory;

typedef struct raycast_sums {
    float colour[3], distance, visibility;
} raycast_sums;

VLP_FUNCTION void raycast_add(raycast_sums *sums, raycast_cell cell, const vlp_segment *segment,
                              bool in_colour, bool with_depth) {
    const float thickness = cell.alpha * segment->length;
    const bool thin = thickness < RAYCAST_THIN;
    const float stop = thin ? thickness * (1 - thickness * (0.5F - thickness * (1.0F / 6)))
                            : 1 - vlp_exp(-thickness);
    const float weight = sums->visibility * stop;
    sums->visibility -= weight;
    if (in_colour) {
        sums->colour[0] += weight * (float)(cell.colour >> 21);
        sums->colour[1] += weight * (float)(cell.colour >> 10 & RAYCAST_GREEN_MOST);
        sums->colour[2] += weight * (float)(cell.colour & RAYCAST_BLUE_MOST);
    } else {
        sums->colour[0] += weight * vlp_float_from_bits(cell.colour);
    }
    if (with_depth) {
        /* How far through the leaf the rays that stop in it get, on average. */
        const float share = thin ? 0.5F - thickness * (1.0F / 12) : 1 / thickness + 1 - 1 / stop;
        sums->distance += weight * (segment->start + share * segment->length);
    }
}

/* The flags repeat what `frame` and `memory` say, so that callers can make them constants. */
VLP_FUNCTION void raycast_pixel(const raycast_frame *frame, const raycast_memory *memory, int x,
                                int y, bool in_colour, bool with_depth) {
    const vlp_ray ray = vlp_eye_ray(&frame->eye, x, y);
    raycast_sums sums = {{0, 0, 0}, 0, 1};
    vlp_walk walk;
    vlp_segment segment;
    walk.end = 0;
    while (sums.visibility > RAYCAST_OPAQUE &&
           vlp_walk_enter(&walk, &ray, walk.end, memory->grids, frame->grid_count))
        while (sums.visibility > RAYCAST_OPAQUE && vlp_walk_next(&walk, memory->trees, &segment))
            raycast_add(&sums, memory->cells[segment.leaf.cell], &segment, in_colour, with_depth);

    const size_t pixel = (size_t)y * (size_t)frame->width + (size_t)x;
    const float behind = frame->background * sums.visibility;
    if (in_colour) {
        memory->image[3 * pixel] = sums.colour[0] / RAYCAST_RED_MOST + behind;
        memory->image[3 * pixel + 1] = sums.colour[1] / RAYCAST_GREEN_MOST + behind;
        memory->image[3 * pixel + 2] = sums.colour[2] / RAYCAST_BLUE_MOST + behind;
    } else {
        memory->image[pixel] = sums.colour[0] + behind;
    }
    if (with_depth)
        memory->depth[pixel] = sums.visibility > 0.5F
                                   ? VLP_UNKNOWN
                                   : sums.distance * ray.depth_scale / (1 - sums.visibility);
    if (memory->visibility)
        memory->visibility[pixel] = sums.visibility;
}

#endif
