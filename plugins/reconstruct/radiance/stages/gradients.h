/* Spreads each ray's gradients over the leaves that it met. Besides its window's loss, each leaf
 * costs, by its share of the ray:
 *
 * - how far it lies from the matched or guessed depth, or that it hides the guessed background;
 * - how far it lies from the ray's other leaves: the distortion of Barron et al., "Mip-NeRF 360",
 *   2022;
 * - how far its own colour is from the pixel's, as in Sun et al., "Direct Voxel Grid Optimization",
 *   2022.
 *
 * What lies behind a leaf is the total less what came before. */
#pragma once

#include "rays.h"

/* `quanta` is the gradient of red, green, blue or density. */
VLP_FUNCTION void add_leaf_gradient(const radiance_memory *memory, const ray_sample *sample,
                                    vlp_vec direction, int channel, float quanta, float chance) {
    /* Else even the whole would be rounded to nothing. */
    if (vlp_floor(quanta + chance) == 0)
        return;
    const leaf_corners corners = memory->corners[sample->leaf];
    float place[3];
    unpack_place(sample->place, place);
    for (int corner = 0; corner < 8; corner++)
        add_quanta(memory->gradients[corners.of[corner]].of + channel,
                   vlp_corner_weight(place, corner) * quanta, chance);
    if (channel == DENSITY_CHANNEL)
        return;
    VLP_GLOBAL int32_t *slopes = memory->slope_gradients[sample->leaf].of + channel;
    add_quanta(slopes, 0.25F * quanta * direction.x, chance);
    add_quanta(slopes + 3, 0.25F * quanta * direction.y, chance);
    add_quanta(slopes + 6, 0.25F * quanta * direction.z, chance);
}

/* Over the lanes of a batch's rays. On a GPU a ray has a lane for each channel, as their additions
 * to a corner then reach memory as one. */
VLP_FUNCTION void radiance_spread(const radiance_constants *constants,
                                  const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const int index = x >> constants->lane_bits, lanes = 1 << constants->lane_bits;
    const ray_result ray = memory->results[index];
    if (ray.view < 0)
        return;
    const ray_gradient by = memory->ray_gradients[index];
    const float mean_log_range = ray.log_range / vlp_maxf(1 - ray.transmittance, 1e-6F);
    const float error = vlp_vec_length(vlp_vec_sub(ray.expected, ray.pixel)) * ERROR_QUANTA;
    /* The loss grows with a leaf's share of the ray by `value`. `remaining` sums that over all
     * behind it. */
    float remaining = vlp_vec_dot(by.colour, ray.expected) + ray.cost;
    float transmittance = 1, log_range = 0;
    uint32_t noise = scramble(~constants->seed + (uint32_t)(constants->first_ray + index));
    for (int step = 0; step < ray.sample_count; step++) {
        const ray_sample sample = memory->samples[sample_index(index, step)];
        const float weight = transmittance * (1 - vlp_exp(-sample.optical_depth));
        const float nearer = 1 - transmittance, farther = transmittance - ray.transmittance;
        const float apart = sample.log_range * (nearer - farther) + ray.log_range - 2 * log_range;
        const float value = vlp_vec_dot(by.colour, sample.colour) + sample.cost +
                            by.log_range * (sample.log_range - mean_log_range) +
                            2 * constants->distortion_weight * apart;
        remaining -= weight * value;
        transmittance -= weight;
        log_range += weight * sample.log_range;
        /* The last leaf hides what lies behind it, and would otherwise be blamed for the ray's end.
         */
        const float by_density =
            vlp_minf(sample.optical_depth, 4) * (transmittance * value - remaining);
        const vlp_vec by_colour = vlp_vec_advance(by.colour, vlp_vec_sub(sample.colour, ray.pixel),
                                                  2 * ray.spread_weight);
        noise = noise * 747796405U + 2891336453U;
        const float chance = share_of_bits(noise);
        for (int channel = x & (lanes - 1); channel <= DENSITY_CHANNEL; channel += lanes)
            add_leaf_gradient(memory, &sample, ray.direction, channel,
                              channel == DENSITY_CHANNEL
                                  ? by_density * DENSITY_QUANTA
                                  : channel_of(by_colour, channel) * weight * COLOUR_QUANTA,
                              chance);
        if ((x & (lanes - 1)) == 0)
            add_quanta(&memory->usage[sample.leaf].error, weight * error, chance);
    }
}
