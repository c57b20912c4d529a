/* Compares a window of rays with its photograph. The loss is their squared error, plus their
 * structural dissimilarity (Wang et al., 2004), plus the roughness of their depth. This gives each
 * ray its gradients, and adds up those of the view's gains and of the background. */
#pragma once

#include "rays.h"

#define GAIN_QUANTA 64.0F
/* A ray is drawn to its window's depth: fully once it is off by the second, as a share of that
 * depth, and by half if its colour differs by the third. */
#define ROUGHNESS_WEIGHT 0.02F
#define SMOOTH_RISE 0.02F
#define OUTLINE_CONTRAST 0.06F

/* For each channel, the gradient of dissimilarity by a ray's colour is offset + by_expected times
 * that colour + by_pixel times its pixel's. */
typedef struct structure_gradient {
    float offset[3], by_expected[3], by_pixel[3];
} structure_gradient;

/* Sums over the rays of a window that have a colour. */
typedef struct window_moments {
    vlp_vec expected, pixel, squares, products;
    float count;
    float log_range, stopped, background_share;
    int32_t last_ray;
} window_moments;

VLP_FUNCTION window_moments sum_window(const VLP_GLOBAL ray_result *rays) {
    window_moments sums = {.count = 0};
    for (int index = 0; index < WINDOW_RAYS; index++) {
        const ray_result ray = rays[index];
        if (ray.view < 0)
            continue;
        sums.expected = vlp_vec_add(sums.expected, ray.expected);
        sums.pixel = vlp_vec_add(sums.pixel, ray.pixel);
        sums.squares =
            vlp_vec_add(sums.squares, vlp_vec_add(vlp_vec_mul(ray.expected, ray.expected),
                                                  vlp_vec_mul(ray.pixel, ray.pixel)));
        sums.products = vlp_vec_add(sums.products, vlp_vec_mul(ray.expected, ray.pixel));
        sums.log_range += ray.log_range;
        sums.stopped += 1 - ray.transmittance;
        sums.background_share += ray.background_share;
        sums.count++;
        sums.last_ray = index;
    }
    return sums;
}

VLP_FUNCTION structure_gradient differentiate_structure(const window_moments *sums, float weight) {
    structure_gradient found;
    for (int channel = 0; channel < 3; channel++) {
        const float x = channel_of(sums->expected, channel) / sums->count;
        const float y = channel_of(sums->pixel, channel) / sums->count;
        const float variances = channel_of(sums->squares, channel) / sums->count - x * x - y * y;
        const float covariance = channel_of(sums->products, channel) / sums->count - x * y;
        const float power = x * x + y * y + 1e-4F, spread = vlp_maxf(variances, 0) + 9e-4F;
        const float luminance = vlp_maxf((2 * x * y + 1e-4F) / power, 0);
        const float structure = vlp_maxf((2 * covariance + 9e-4F) / spread, 0);
        found.by_pixel[channel] = -2 * weight * luminance / spread;
        found.by_expected[channel] = -found.by_pixel[channel] * structure;
        found.offset[channel] = -2 * weight * structure * (y - luminance * x) / power -
                                found.by_pixel[channel] * y - found.by_expected[channel] * x;
    }
    return found;
}

VLP_FUNCTION float colour_gradient(const structure_gradient *structure, const ray_result *ray,
                                   int channel) {
    const float expected = channel_of(ray->expected, channel);
    const float pixel = channel_of(ray->pixel, channel);
    return vlp_clampf(expected - pixel + structure->offset[channel] +
                          structure->by_expected[channel] * expected +
                          structure->by_pixel[channel] * pixel,
                      -1, 1);
}

VLP_FUNCTION void add_background_gradient(const radiance_memory *memory, const ray_result *ray,
                                          vlp_vec gradient, float transmittance, float chance) {
    const vlp_cube_taps taps =
        vlp_cube_taps_of(BACKGROUND_SIDE, ray->direction.x, ray->direction.y, ray->direction.z);
    for (int tap = 0; tap < 4; tap++) {
        add_triple(memory->background_sums + taps.texel[tap],
                   vlp_vec_scale(gradient, taps.weight[tap] * COLOUR_QUANTA), chance);
        if (transmittance * taps.weight[tap] > 0.2F)
            vlp_atomic_or(memory->background_views + taps.texel[tap], 1U << ray->view % 32);
    }
}

/* Over a batch's windows. */
VLP_FUNCTION void radiance_compare(const radiance_constants *constants,
                                   const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const int first = x * WINDOW_RAYS;
    const VLP_GLOBAL ray_result *rays = memory->results + first;
    const window_moments sums = sum_window(rays);
    if (sums.count == 0)
        return;
    const structure_gradient structure =
        differentiate_structure(&sums, constants->structure_weight);
    const float log_range = sums.log_range / vlp_maxf(sums.stopped, 1e-6F);
    vlp_vec by_gain = vlp_vec_of(0, 0, 0), by_background = by_gain;
    for (int index = 0; index < WINDOW_RAYS; index++) {
        const ray_result ray = rays[index];
        if (ray.view < 0)
            continue;
        const vlp_vec error = vlp_vec_sub(ray.expected, ray.pixel);
        const vlp_vec by_colour =
            vlp_vec_of(colour_gradient(&structure, &ray, 0), colour_gradient(&structure, &ray, 1),
                       colour_gradient(&structure, &ray, 2));
        const float rise = ray.log_range / vlp_maxf(1 - ray.transmittance, 1e-6F) - log_range;
        const vlp_vec contrast = vlp_vec_advance(ray.pixel, sums.pixel, -1 / sums.count);
        const ray_gradient gradient = {
            by_colour,
            ROUGHNESS_WEIGHT * vlp_clampf(rise / SMOOTH_RISE, -1, 1) /
                (1 + vlp_vec_dot(contrast, contrast) / (OUTLINE_CONTRAST * OUTLINE_CONTRAST))};
        memory->ray_gradients[first + index] = gradient;
        by_gain = vlp_vec_add(
            by_gain,
            vlp_vec_mul(error, vlp_vec_sub(ray.expected, vlp_vec_mul(ray.expected, ray.expected))));
        by_background = vlp_vec_advance(by_background, by_colour, ray.background_share);
    }
    const ray_result ray = rays[sums.last_ray];
    const float chance =
        share_of_bits(scramble(constants->seed + (uint32_t)(constants->first_ray + first)));
    add_triple(memory->gain_sums + ray.view, vlp_vec_scale(by_gain, GAIN_QUANTA), chance);
    add_background_gradient(memory, &ray, by_background, sums.background_share / sums.count,
                            chance);
}
