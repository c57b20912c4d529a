/* The labels without their frame, and the picture of each superpixel's mean samples. */
#ifndef SUPERPIXELS_STAGES_OUTPUTS_H
#define SUPERPIXELS_STAGES_OUTPUTS_H

#include "pyramid.h"

VLP_FUNCTION void sp_store_labels(const sp_work *work, const sp_state *state, int y, int first,
                                  int end) {
    const int32_t *row = sp_label_row(&state->level, y);
    int32_t *stored = work->labels + sp_index(&state->level, 0, y);
    for (int x = first; x < end; x++)
        stored[x] = row[x];
}

/* Reals are summed as multiples of a power of two, with 32 bits for the greatest. */
VLP_FUNCTION float sp_sample_gain(const sp_work *work) {
    if (work->shape.type != VLP_F32)
        return 1;
    const sp_range range = sp_range_of(work);
    const uint32_t exponent_mask = 0x7F800000;
    const uint32_t greatest = sp_bits_of(vlp_maxf(range.white, -range.black));
    return 2147483648.0F / vlp_float_from_bits(greatest & exponent_mask);
}

/* The samples' sums must be zeros. */
VLP_FUNCTION void sp_sum_samples(const sp_work *work, const sp_state *state, int y, int first,
                                 int end) {
    const int32_t *row = sp_label_row(&state->level, y);
    const size_t channels = (size_t)work->shape.channels;
    const size_t start = (size_t)sp_index(&state->level, 0, y);
    const float gain = sp_sample_gain(work);
    for (int x = first, after; x < end; x = after) {
        after = sp_run_end(row, x, end);
        for (size_t channel = 0; channel < channels; channel++) {
            int64_t sum = 0;
            for (size_t pixel = start + (size_t)x; pixel < start + (size_t)after; pixel++)
                sum += (int64_t)(sp_sample(work, pixel * channels + channel) * gain);
            sp_atomic_add64(&work->samples[row[x]].sum[channel], sum);
        }
    }
}

VLP_FUNCTION void sp_average_samples(const sp_work *work, const sp_state *state, int label) {
    const int64_t area = state->sums[label].of[SP_AREA];
    int64_t *sum = work->samples[label].sum;
    for (int channel = 0; channel < work->shape.channels; channel++)
        sum[channel] = (sum[channel] + (sum[channel] < 0 ? -area : area) / 2) / area;
}

VLP_FUNCTION void sp_paint_means(const sp_work *work, const sp_state *state, int y, int first,
                                 int end) {
    const int32_t *row = sp_label_row(&state->level, y);
    const size_t channels = (size_t)work->shape.channels;
    const vlp_type type = work->shape.type;
    const float unit = 1 / sp_sample_gain(work);
    void *picture = work->mean;
    size_t index = (size_t)sp_index(&state->level, first, y) * channels;
    for (int x = first; x < end; x++) {
        const int64_t *mean = work->samples[row[x]].sum;
        for (size_t channel = 0; channel < channels; channel++, index++)
            if (type == VLP_U8)
                ((uint8_t *)picture)[index] = (uint8_t)mean[channel];
            else if (type == VLP_U16)
                ((uint16_t *)picture)[index] = (uint16_t)mean[channel];
            else
                ((float *)picture)[index] = (float)mean[channel] * unit;
    }
}

#endif
