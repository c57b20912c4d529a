/* Reads a few of a texture's numbers, so that an array on a GPU need not be fetched for them. */
#ifndef VLP_RENDER_SAMPLER_H
#define VLP_RENDER_SAMPLER_H

#include "render/texture.h"

typedef struct vlp_sampler {
    unsigned program, buffer;
} vlp_sampler;

typedef struct vlp_range {
    float low, high;
} vlp_range;

/* It lasts as long as the GL context. */
bool vlp_sampler_init(vlp_sampler *sampler, GError **error);
void vlp_sampler_pixel(const vlp_sampler *sampler, const vlp_texture *texture, int x, int y,
                       float numbers[4]);
/* The first channel's finite numbers without their outliers: from the 1st to the 99th percentile,
 * and at most twice as wide as from the 10th to the 90th. Never empty. */
vlp_range vlp_sampler_range(const vlp_sampler *sampler, const vlp_texture *texture);

#endif
