/* The kernels that let neighbouring pixels and views confirm one another, and draw the result. */
#pragma once

#include "cross_view_vote.h"

#define VOTE_KERNELS(X) X(vote_restore) X(vote_smooth) X(vote_across_views) X(vote_upsample)

/* The search for a match takes away the rim of each change, which is most of a small one. A pixel
 * gets its neighbour's evidence back if it differs in the same way, and over half as much. */
VLP_FUNCTION void vote_restore(const vote_constants *frame, const vote_memory *memory, int x, int y,
                               int z) {
    (void)frame;
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, x, y);
    const vlp_vec own = tone_surprise(memory->tones[pixel]);
    float most = memory->source[pixel];
    for (int row = y - 1; row <= y + 1; row++)
        for (int column = x - 1; column <= x + 1; column++) {
            const uint32_t other = view_index_at(&view, 0, (float)column, (float)row);
            if (!(memory->source[other] > most))
                continue;
            const vlp_vec theirs = tone_surprise(memory->tones[other]);
            const float share = vlp_vec_dot(own, theirs) / (vlp_vec_dot(theirs, theirs) + 0.05F);
            most = vlp_maxf(most, memory->source[other] * vlp_minf(share / 0.6F, 1));
        }
    memory->result[pixel] = most;
}

/* A change ends at an edge of the photograph or of the expected image, so smoothing does too. */
VLP_FUNCTION void vote_smooth(const vote_constants *frame, const vote_memory *memory, int x, int y,
                              int z) {
    const device_view view = memory->views[z];
    if (!view_holds(&view, 0, x, y))
        return;
    const uint32_t pixel = view_index(&view, 0, x, y);
    const tone_pair own = memory->tones[pixel];
    const vlp_vec seen = tone_unpack(own.seen), expected = tone_unpack(own.expected);
    /* The finest passes remove specks. What they leave is kept from the wider ones, which would
     * dilute a small change. */
    const float contrast = frame->step[0] + frame->step[1] > 1 ? 20.0F : 0;
    float sum = memory->source[pixel], total = 1;
    for (int tap = -2; tap <= 2; tap++) {
        const int column = x + tap * frame->step[0], row = y + tap * frame->step[1];
        if (!tap || !view_holds(&view, 0, column, row))
            continue;
        const uint32_t other = view_index(&view, 0, column, row);
        const tone_pair pair = memory->tones[other];
        const float value = memory->source[other], apart = value - memory->source[pixel];
        const float edge = 1 + contrast * apart * apart +
                           16 * tone_contrast(seen, tone_unpack(pair.seen)) +
                           16 * tone_contrast(expected, tone_unpack(pair.expected)) +
                           ((pair.seen ^ own.seen) & NEW_SHAPE ? 2.0F : 0);
        /* A scene is at its worst where it ends, so the unknown counts against a change, unless the
         * shape confirms that. */
        const float weight = !vlp_is_unknown(value) ? 1 / (edge * edge)
                             : own.seen & NEW_SHAPE ? 0
                                                    : 0.5F;
        sum += vlp_is_unknown(value) ? 0 : weight * value;
        total += weight;
    }
    memory->result[pixel] = sum / total;
}

/* A view's outputs at the size of its photograph. */
VLP_FUNCTION void vote_upsample(const vote_constants *frame, const vote_memory *memory, int x,
                                int y, int z) {
    (void)z;
    const device_view view = memory->views[frame->view];
    const float across = ((float)x + 0.5F) / (float)frame->shrink,
                down = ((float)y + 0.5F) / (float)frame->shrink;
    const float right = across + 0.5F - vlp_floor(across + 0.5F),
                lower = down + 0.5F - vlp_floor(down + 0.5F);
    float sum = 0, known = 0;
    vlp_vec tone = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        const uint32_t from = view_index_at(&view, 0, across + (corner % 2 ? 0.5F : -0.5F),
                                            down + (corner / 2 ? 0.5F : -0.5F));
        const float weight = (corner % 2 ? right : 1 - right) * (corner / 2 ? lower : 1 - lower);
        tone = vlp_vec_advance(tone, tone_unpack(memory->tones[from].expected), weight);
        if (!vlp_is_unknown(memory->source[from])) {
            sum += weight * memory->source[from];
            known += weight;
        }
    }
    const size_t pixel = (size_t)y * (size_t)frame->width + (size_t)x;
    /* Rounding must not lift it above 1. */
    memory->result[pixel] = known >= 0.5F ? vlp_minf(sum / known, 1) : VLP_UNKNOWN;
    if (memory->expected) {
        const vlp_vec rgb = tone_to_rgb(tone);
        memory->expected[3 * pixel] = rgb.x;
        memory->expected[3 * pixel + 1] = rgb.y;
        memory->expected[3 * pixel + 2] = rgb.z;
    }
}

VOTE_KERNELS(VLP_KERNEL_DECLARE)
