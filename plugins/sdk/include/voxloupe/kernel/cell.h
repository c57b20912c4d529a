/* A cell's appearance (voxloupe/appearance.h) as kernels read it, and the density that it gives to
 * an observation. That is in grey or, for boxm2_gauss_rgb, in BOXM2's y, u and v. */
#ifndef VOXLOUPE_KERNEL_CELL_H
#define VOXLOUPE_KERNEL_CELL_H

#include <voxloupe/kernel/portable.h>

#define VLP_GAUSS_PEAK 0.39894228F
/* Of a single Gaussian. A sharper one would take any change of exposure for a contradiction. */
#define VLP_LEAST_SIGMA 0.03F

/* One of a mixture's three components. */
typedef struct vlp_mode {
    float mean, sigma, weight, count;
} vlp_mode;

VLP_FUNCTION float vlp_mixture_field_most(int record_bytes) {
    return record_bytes == 16 ? 65535.0F : 255.0F;
}

/* The fields as they are stored, from 0 to vlp_mixture_field_most, which spares nine divisions.
 * `record_bytes` is 8, or 16 for boxm2_mog3_grey16. The counts are left at 0. */
VLP_FUNCTION void vlp_mixture_unpack(const VLP_GLOBAL uint8_t *record, int record_bytes,
                                     vlp_mode modes[3]) {
    const VLP_GLOBAL uint32_t *words = (const VLP_GLOBAL uint32_t *)record;
    const float most = vlp_mixture_field_most(record_bytes);
    float fields[9];
    if (record_bytes == 16)
        for (int field = 0; field < 8; field++)
            fields[field] = (float)(words[field / 2] >> field % 2 * 16 & 65535);
    else
        for (int field = 0; field < 8; field++)
            fields[field] = (float)(words[field / 4] >> field % 4 * 8 & 255);
    fields[8] = fields[2] > 0 && fields[5] > 0 ? vlp_maxf(most - fields[2] - fields[5], 0) : 0;
    for (int mode = 0; mode < 3; mode++) {
        modes[mode].mean = fields[3 * mode];
        modes[mode].sigma = fields[3 * mode + 1];
        modes[mode].weight = fields[3 * mode + 2];
        modes[mode].count = 0;
    }
}

/* The same from 0 to 1. */
VLP_FUNCTION void vlp_mixture_load(const VLP_GLOBAL uint8_t *record, int record_bytes,
                                   vlp_mode modes[3]) {
    const float most = vlp_mixture_field_most(record_bytes);
    vlp_mixture_unpack(record, record_bytes, modes);
    for (int mode = 0; mode < 3; mode++) {
        modes[mode].mean /= most;
        modes[mode].sigma /= most;
        modes[mode].weight /= most;
    }
}

VLP_FUNCTION bool vlp_mode_is_live(vlp_mode mode) {
    return mode.weight > 0 && mode.sigma > 0;
}

VLP_FUNCTION float vlp_mixture_density(const vlp_mode modes[3], float grey) {
    float sum = 0, weights = 0;
    for (int index = 0; index < 3 && vlp_mode_is_live(modes[index]); index++) {
        const vlp_mode mode = modes[index];
        const float sharpness = 1 / mode.sigma, sigmas = (grey - mode.mean) * sharpness;
        sum += mode.weight * VLP_GAUSS_PEAK * sharpness * vlp_exp(-0.5F * sigmas * sigmas);
        weights += mode.weight;
    }
    return weights > 0 ? sum / weights : 1;
}

/* The first half of the record holds the means and the second half the deviations. Where both are
 * 0 nothing is known. */
VLP_FUNCTION float vlp_gaussian_density(const VLP_GLOBAL uint8_t *record, int record_bytes,
                                        const float sample[3], int channels) {
    float density = 1;
    for (int channel = 0; channel < 3 && channel < channels; channel++) {
        const uint8_t spread = record[record_bytes / 2 + channel];
        const float sigma = vlp_maxf((float)spread / 255, VLP_LEAST_SIGMA);
        const float sigmas = (sample[channel] - (float)record[channel] / 255) / sigma;
        if (spread | record[channel])
            density *= VLP_GAUSS_PEAK / sigma * vlp_exp(-0.5F * sigmas * sigmas);
    }
    return density;
}

#endif
