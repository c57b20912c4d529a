/* From the inputs' samples to the pixels, and from those to ever larger blocks. */
#ifndef SUPERPIXELS_STAGES_PYRAMID_H
#define SUPERPIXELS_STAGES_PYRAMID_H

#include "atomics.h"
#include "elements.h"
#include "numbers.h"

enum { SP_MAX_DEPTH_UNITS = (1 << (31 - 2 * (SP_MAX_LEVELS - 1))) - 1 };

typedef struct sp_range {
    float black, white;
} sp_range;

/* One that is not finite counts as 0. */
VLP_FUNCTION float sp_sample(const sp_work *work, size_t index) {
    if (work->shape.type == VLP_U8)
        return ((const uint8_t *)work->image)[index];
    if (work->shape.type == VLP_U16)
        return ((const uint16_t *)work->image)[index];
    const float sample = ((const float *)work->image)[index];
    return sp_is_finite(sample) ? sample : 0;
}

/* Needless for 8-bit images. */
VLP_FUNCTION void sp_measure_range(const sp_work *work, const sp_state *state, int y, int first,
                                   int end) {
    const int channels = work->shape.channels;
    /* Opaque alpha would hide that an image has only 12 bits. */
    const int measured = channels - (work->shape.type == VLP_U16 && channels % 2 == 0);
    float least = 0, most = 0;
    for (int x = first; x < end; x++)
        for (int channel = 0; channel < measured; channel++) {
            const size_t pixel = (size_t)sp_index(&state->level, x, y);
            const float sample = sp_sample(work, pixel * (size_t)channels + (size_t)channel);
            least = vlp_minf(least, sample);
            most = vlp_maxf(most, sample);
        }
    sp_atomic_raise(&work->survey->below, sp_bits_of(vlp_abs(least)));
    sp_atomic_raise(&work->survey->above, sp_bits_of(vlp_abs(most)));
}

VLP_FUNCTION sp_range sp_range_of(const sp_work *work) {
    sp_range range = {0, UINT8_MAX};
    if (work->shape.type == VLP_U8)
        return range;
    const float most = vlp_float_from_bits(work->survey->above);
    if (work->shape.type == VLP_U16) {
        while (range.white < most)
            range.white = 4 * range.white + 3;
    } else {
        range.black = -vlp_float_from_bits(work->survey->below);
        range.white = vlp_maxf(most, 1);
    }
    return range;
}

VLP_FUNCTION sp_depth sp_depth_of(const sp_settings *settings, float value) {
    sp_depth depth = {0, 0};
    const bool is_depth = settings->guide == SP_BY_DEPTH;
    if (!sp_is_finite(value) || (is_depth && value < FLT_MIN))
        return depth;
    const float units =
        (is_depth ? sp_log(value) : value) * (SP_DEPTH_UNITS / settings->depth_step);
    depth.sum = (int32_t)rintf(vlp_maxf(vlp_minf(units, SP_MAX_DEPTH_UNITS), -SP_MAX_DEPTH_UNITS));
    depth.known = 1;
    return depth;
}

VLP_FUNCTION void sp_unpack_depths(const sp_work *work, const sp_state *state, int y, int first,
                                   int end) {
    const sp_level *level = &state->level;
    for (int index = sp_index(level, first, y); index < sp_index(level, end, y); index++)
        level->depths[index] = sp_depth_of(&work->settings, work->guide[index]);
}

VLP_FUNCTION void sp_unpack_colours(const sp_work *work, const sp_state *state, int y, int first,
                                    int end) {
    const sp_level *level = &state->level;
    const sp_range range = sp_range_of(work);
    /* Halved, since the range itself may overflow. */
    const float gain = (SP_WHITE / 2.0F) / (range.white / 2 - range.black / 2);
    const float offset = 0.5F - range.black * gain;
    const size_t channels = (size_t)work->shape.channels, step = channels >= 3;
    for (int index = sp_index(level, first, y); index < sp_index(level, end, y); index++) {
        int rgb[3];
        for (size_t channel = 0; channel < 3; channel++)
            rgb[channel] =
                (int)(sp_sample(work, (size_t)index * channels + channel * step) * gain + offset);
        level->pixels[index] = sp_pack_colour(rgb[0], rgb[1], rgb[2]);
    }
}

/* Fills the state's level from the next finer one. */
VLP_FUNCTION void sp_coarsen(const sp_work *work, const sp_state *state, int y, int first,
                             int end) {
    const sp_level *level = &state->level, finer = work->levels[level->shift - 1];
    for (int x = first; x < end; x++) {
        sp_block block = {{0, 0, 0}, 0};
        sp_depth depth = {0, 0};
        for (int corner = 0; corner < 4; corner++) {
            const int column = 2 * x + corner % 2, row = 2 * y + corner / 2;
            if (column >= finer.width || row >= finer.height)
                continue;
            const int index = sp_index(&finer, column, row);
            const sp_block part = sp_block_at(&finer, index);
            for (int channel = 0; channel < 3; channel++)
                block.colour[channel] += part.colour[channel];
            block.area += part.area;
            if (finer.depths) {
                depth.sum += finer.depths[index].sum;
                depth.known += finer.depths[index].known;
            }
        }
        level->blocks[sp_index(level, x, y)] = block;
        if (level->depths)
            level->depths[sp_index(level, x, y)] = depth;
    }
}

#endif
