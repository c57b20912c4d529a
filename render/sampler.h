/* Reads a few of a texture's numbers, so that an array on a GPU need not be fetched for them. */
#ifndef VLP_RENDER_SAMPLER_H
#define VLP_RENDER_SAMPLER_H

#include "render/texture.h"

typedef struct vlp_sampler {
    unsigned grid_program, extremes_program, buffer;
} vlp_sampler;

typedef struct vlp_range {
    float low, high;
} vlp_range;

/* It lasts as long as the GL context. */
bool vlp_sampler_init(vlp_sampler *sampler, GError **error);
void vlp_sampler_pixel(const vlp_sampler *sampler, const vlp_texture *texture, int x, int y,
                       float numbers[4]);

/* Both of these take the finite numbers of the first channel, or in colour of the brightest. */

/* Exact, and so slower. From 0 to 0 if there are none. */
vlp_range vlp_sampler_extremes(const vlp_sampler *sampler, const vlp_texture *texture);
/* Without the outliers: from the 1st to the 99th percentile of a sample, and at most twice as wide
 * as from the 10th to the 90th. Never empty. */
vlp_range vlp_sampler_range(const vlp_sampler *sampler, const vlp_texture *texture);

#endif
