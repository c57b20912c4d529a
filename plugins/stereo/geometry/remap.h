/* Bilinear resampling through a fixed-point map. For C and CUDA. */
#ifndef STEREO_GEOMETRY_REMAP_H
#define STEREO_GEOMETRY_REMAP_H

#include <voxloupe/data.h>
#include <voxloupe/kernel/portable.h>

enum { STEREO_MAP_BITS = 8, STEREO_MAP_STEPS = 1 << STEREO_MAP_BITS, STEREO_NO_SOURCE = -1 };

/* In steps from the first pixel's centre, and never beyond the last one's. */
typedef struct __attribute__((aligned(8))) stereo_source {
    int32_t x, y; /* x is STEREO_NO_SOURCE where the camera saw nothing */
} stereo_source;

typedef struct stereo_remap {
    vlp_array from, to;       /* of one type: VLP_U8, VLP_U16 or VLP_F32 */
    const stereo_source *map; /* for each pixel of `to`; NULL to copy */
} stereo_remap;

/* The four pixels around a source. The weights sum to 2^16. */
typedef struct stereo_taps {
    size_t pixel[4];
    uint32_t weight[4];
} stereo_taps;

VLP_FUNCTION stereo_taps stereo_taps_at(stereo_source source, size_t width) {
    const uint32_t across = (uint32_t)source.x % STEREO_MAP_STEPS;
    const uint32_t down = (uint32_t)source.y % STEREO_MAP_STEPS;
    const size_t first =
        (size_t)(source.y >> STEREO_MAP_BITS) * width + (size_t)(source.x >> STEREO_MAP_BITS);
    /* A neighbour with no weight is not read, as it may lie outside. */
    const size_t next = across ? 1 : 0, below = down ? width : 0;
    const stereo_taps taps = {{first, first + next, first + below, first + below + next},
                              {(STEREO_MAP_STEPS - across) * (STEREO_MAP_STEPS - down),
                               across * (STEREO_MAP_STEPS - down),
                               (STEREO_MAP_STEPS - across) * down, across * down}};
    return taps;
}

VLP_FUNCTION float stereo_blend_reals(const stereo_taps *taps, const float *samples,
                                      size_t channels) {
    float sum = 0;
    for (int tap = 0; tap < 4; tap++)
        sum += (float)taps->weight[tap] * 0x1p-16F * samples[taps->pixel[tap] * channels];
    return sum;
}

VLP_FUNCTION uint32_t stereo_blend_integers(const stereo_taps *taps, const vlp_array *image,
                                            size_t channel) {
    uint32_t sum = 1U << 15;
    for (int tap = 0; tap < 4; tap++) {
        const size_t index = taps->pixel[tap] * (size_t)image->shape.channels + channel;
        sum += taps->weight[tap] * (image->shape.type == VLP_U8
                                        ? ((const uint8_t *)image->data)[index]
                                        : ((const uint16_t *)image->data)[index]);
    }
    return sum >> 16;
}

/* A pixel with no source is 0 in every channel. */
VLP_FUNCTION void stereo_remap_pixel(const stereo_remap *remap, int x, int y) {
    const vlp_array *from = &remap->from;
    const size_t channels = (size_t)from->shape.channels;
    const size_t pixel = (size_t)y * (size_t)remap->to.shape.extent[1] + (size_t)x;
    const stereo_source itself = {x * STEREO_MAP_STEPS, y * STEREO_MAP_STEPS}, corner = {0, 0};
    const stereo_source source = remap->map ? remap->map[pixel] : itself;
    const bool seen = source.x != STEREO_NO_SOURCE;
    const stereo_taps taps = stereo_taps_at(seen ? source : corner, (size_t)from->shape.extent[1]);
    for (size_t channel = 0; channel < channels; channel++) {
        const size_t index = pixel * channels + channel;
        if (from->shape.type == VLP_F32) {
            ((float *)remap->to.data)[index] =
                seen ? stereo_blend_reals(&taps, (const float *)from->data + channel, channels) : 0;
            continue;
        }
        const uint32_t sample = seen ? stereo_blend_integers(&taps, from, channel) : 0;
        if (from->shape.type == VLP_U8)
            ((uint8_t *)remap->to.data)[index] = (uint8_t)sample;
        else
            ((uint16_t *)remap->to.data)[index] = (uint16_t)sample;
    }
}

#endif
