/* From the inputs' samples to the pixels, and from those to ever larger blocks. */
#ifndef SUPERPIXELS_STAGES_PYRAMID_H
#define SUPERPIXELS_STAGES_PYRAMID_H

#include "atomics.h"
#include "elements.h"
#include "numbers.h"

enum { SP_MAX_DEPTH_UNITS = (1 << (31 - 2 * (SP_MAX_LEVELS - 1))) - 1 };

/* A picture that uses under one of this many parts of its range, as a thermal one does, is
 * stretched. */
enum { SP_FAINT_PARTS = 16 };

typedef struct sp_range {
    float black, white;
} sp_range;

VLP_FUNCTION float sp_stored_sample(const sp_work *work, size_t index) {
    if (work->shape.type == VLP_U8)
        return ((const uint8_t *)work->image)[index];
    if (work->shape.type == VLP_U16)
        return ((const uint16_t *)work->image)[index];
    return ((const float *)work->image)[index];
}

/* One that is not finite counts as 0. */
VLP_FUNCTION float sp_sample(const sp_work *work, size_t index) {
    const float sample = sp_stored_sample(work, index);
    return sp_is_finite(sample) ? sample : 0;
}

/* Needless for 8-bit images. */
VLP_FUNCTION void sp_measure_range(const sp_work *work, const sp_state *state, int y, int first,
                                   int end) {
    const int channels = work->shape.channels, colours = channels - (channels % 2 == 0);
    float least = FLT_MAX, most = -FLT_MAX, magnitude = 1;
    for (int x = first; x < end; x++)
        for (int channel = 0; channel < channels; channel++) {
            const size_t pixel = (size_t)sp_index(&state->level, x, y);
            const float sample = sp_stored_sample(work, pixel * (size_t)channels + (size_t)channel);
            if (!sp_is_finite(sample))
                continue;
            magnitude = vlp_maxf(magnitude, vlp_abs(sample));
            least = channel < colours ? vlp_minf(least, sample) : least;
            most = channel < colours ? vlp_maxf(most, sample) : most;
        }
    sp_atomic_raise(&work->survey->below, sp_rank_of(-least));
    sp_atomic_raise(&work->survey->above, sp_rank_of(most));
    sp_atomic_raise(&work->survey->magnitude, vlp_bits_of(magnitude));
}

/* Halved, since the width itself may overflow. */
VLP_FUNCTION float sp_half_width(sp_range range) {
    return range.white / 2 - range.black / 2;
}

VLP_FUNCTION sp_range sp_range_of(const sp_work *work) {
    sp_range range = {0, UINT8_MAX};
    if (work->shape.type == VLP_U8)
        return range;
    const sp_range used = {-sp_of_rank(work->survey->below), sp_of_rank(work->survey->above)};
    if (work->shape.type == VLP_U16) {
        while (range.white < used.white)
            range.white = 4 * range.white + 3;
    } else {
        range.black = vlp_minf(used.black, 0);
        range.white = vlp_maxf(used.white, 1);
    }
    const bool faint = sp_half_width(used) < sp_half_width(range) / SP_FAINT_PARTS;
    return faint && sp_half_width(used) > 1e-30F ? used : range;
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
    const float gain = SP_WHITE / sp_half_width(range);
    const size_t channels = (size_t)work->shape.channels, step = channels >= 3;
    for (int index = sp_index(level, first, y); index < sp_index(level, end, y); index++) {
        int rgb[3];
        for (size_t channel = 0; channel < 3; channel++) {
            const float sample = sp_sample(work, (size_t)index * channels + channel * step);
            const float above =
                vlp_minf(vlp_maxf(sample, range.black), range.white) / 2 - range.black / 2;
            rgb[channel] = (int)(above * gain + 0.5F);
        }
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
