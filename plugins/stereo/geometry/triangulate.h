/* Depth and coloured points from disparity: z = fx baseline / (d + doffs). For C and CUDA. */
#ifndef STEREO_GEOMETRY_TRIANGULATE_H
#define STEREO_GEOMETRY_TRIANGULATE_H

#include <voxloupe/data.h>
#include <voxloupe/kernel/portable.h>

typedef struct stereo_triangulation {
    float fx, fy, cx, cy; /* of the rectified left camera */
    float baseline, doffs;
    float rotation[9]; /* from the world to that camera */

    vlp_array image; /* of VLP_U8, VLP_U16 or VLP_F32 */
    float gain;      /* takes its white to 255 */
    const float *disparity;

    float *depth;     /* or NULL */
    float *points;    /* or NULL */
    uint8_t *colours; /* with the points, or NULL; `image` then needs only its shape */
} stereo_triangulation;

VLP_FUNCTION uint8_t stereo_point_colour(const stereo_triangulation *work, size_t pixel,
                                         size_t channel) {
    const void *data = work->image.data;
    const size_t channels = (size_t)work->image.shape.channels;
    const size_t index = pixel * channels + (channels < 3 ? 0 : channel);
    if (work->image.shape.type == VLP_U8)
        return ((const uint8_t *)data)[index];
    const float stored = work->image.shape.type == VLP_U16 ? (float)((const uint16_t *)data)[index]
                                                           : ((const float *)data)[index];
    return stored > 0 ? (uint8_t)rintf(vlp_minf(stored * work->gain, 255)) : 0;
}

VLP_FUNCTION void stereo_triangulate_pixel(const stereo_triangulation *work, int x, int y) {
    const size_t pixel = (size_t)y * (size_t)work->image.shape.extent[1] + (size_t)x;
    const float parallax = work->disparity[pixel] + work->doffs;
    /* Some files mark the unknown with infinity. */
    const bool in_front = parallax > 0 && parallax < INFINITY;
    const float z = in_front ? work->fx * work->baseline / parallax : VLP_UNKNOWN;
    if (work->depth)
        work->depth[pixel] = z;
    if (!work->points)
        return;
    const float across = ((float)x + 0.5F - work->cx) / work->fx;
    const float down = ((float)y + 0.5F - work->cy) / work->fy;
    for (size_t axis = 0; axis < 3; axis++) {
        const float *column = work->rotation + axis;
        work->points[3 * pixel + axis] =
            in_front ? z * (column[0] * across + column[3] * down + column[6]) : VLP_UNKNOWN;
        if (work->colours)
            work->colours[3 * pixel + axis] = stereo_point_colour(work, pixel, axis);
    }
}

#endif
