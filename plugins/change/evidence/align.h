/* Brings the references into the view, and makes up for small errors of pose and depth. */
#pragma once

#include "shared.h"

/* The variance of lightness that noise alone would give. */
#define PLAIN_VARIANCE 4e-4F
/* The same before the logarithm, which magnifies it in the dark. */
#define SENSOR_VARIANCE 6e-5F
#define SHIFT_PENALTY 0.06F

VLP_FUNCTION vlp_vec earlier_tone(const evidence_constants *frame, const evidence_memory *memory,
                                  int index, vlp_vec point) {
    const device_view other = memory->earlier_views[frame->earlier.views[index]];
    float at[2];
    if (!view_shows(&other, memory->earlier_predictions, EARLIER_LEVEL, point, at) ||
        !pixel_is_opaque(memory->earlier_colours[view_index_at(&other, 0, at[0], at[1])]))
        return no_tone();
    return tone_of(colour_at(memory->earlier_colours, &other, at[0], at[1]), frame->in_colour);
}

VLP_FUNCTION void evidence_warp(const evidence_constants *frame, const evidence_memory *memory,
                                int x, int y, int z) {
    (void)z;
    const uint32_t pixel = view_index(&frame->view, 0, x, y);
    const prediction ahead = memory->predictions[pixel];
    const vlp_vec point = vlp_vec_advance(view_centre(&frame->view),
                                          view_direction(&frame->view, 0, x, y), ahead.range);
    memory->warped[plane_index(frame, PLANE_SEEN, x, y)] =
        tone_of(pixel_colour(memory->colours[pixel]), frame->in_colour);
    memory->warped[plane_index(frame, PLANE_SCENE, x, y)] =
        ahead.range > 0 && ahead.colour != GUESSED
            ? tone_of(pixel_colour(ahead.colour), frame->in_colour)
            : no_tone();
    for (int index = 0; index < frame->earlier.count; index++)
        memory->warped[plane_index(frame, PLANE_EARLIER + index, x, y)] =
            ahead.range > 0 ? earlier_tone(frame, memory, index, point) : no_tone();
}

/* A plane's tone at a point, by a quadratic B-spline, which blurs equally wherever the point falls.
 */
VLP_FUNCTION vlp_vec soft_tone(const evidence_constants *frame, const evidence_memory *memory,
                               int plane, float x, float y) {
    const int column = (int)vlp_floor(x), row = (int)vlp_floor(y);
    const float right = x - (float)column, lower = y - (float)row;
    const float across[3] = {0.5F * (1 - right) * (1 - right), 0.5F + right * (1 - right),
                             0.5F * right * right};
    const float down[3] = {0.5F * (1 - lower) * (1 - lower), 0.5F + lower * (1 - lower),
                           0.5F * lower * lower};
    vlp_vec sum = {0, 0, 0};
    float total = 0;
    for (int j = 0; j < 3; j++)
        for (int i = 0; i < 3; i++) {
            const vlp_vec tone =
                memory->warped[plane_index(frame, plane, column + i - 1, row + j - 1)];
            if (!vlp_is_unknown(tone.x)) {
                sum = vlp_vec_advance(sum, tone, across[i] * down[j]);
                total += across[i] * down[j];
            }
        }
    return total > 0.4F ? vlp_vec_scale(sum, 1 / total) : no_tone();
}

typedef struct correlation {
    float match, mismatch;
} correlation;

VLP_FUNCTION correlation correlate(const evidence_constants *frame, const evidence_memory *memory,
                                   int plane, const float seen[TILE_SIDE * TILE_SIDE], int left,
                                   int top) {
    float count = 1e-6F, a = 0, b = 0, aa = 0, bb = 0, ab = 0;
    for (int y = 0; y < TILE_SIDE; y++)
        for (int x = 0; x < TILE_SIDE; x++) {
            const float own = seen[y * TILE_SIDE + x],
                        other = memory->warped[plane_index(frame, plane, left + x, top + y)].x;
            if (vlp_is_unknown(other))
                continue;
            count += 1;
            a += own;
            b += other;
            aa += own * own;
            bb += other * other;
            ab += own * other;
        }
    const float noise =
        vlp_maxf(PLAIN_VARIANCE, SENSOR_VARIANCE * vlp_exp(-2 * vlp_maxf(a, b) / count)) * count;
    const float own = vlp_maxf(aa - a * a / count, 0) + noise,
                other = vlp_maxf(bb - b * b / count, 0) + noise, both = ab - a * b / count;
    const float cover = vlp_minf(count / (0.6F * TILE_SIDE * TILE_SIDE), 1);
    const correlation found = {
        cover * both / vlp_sqrt(own * other),
        vlp_minf((own + other - 2 * noise - 2 * both) / (own + other + noise), 1)};
    return found;
}

/* Finds the shift of a reference that correlates best with one tile of the photograph. */
VLP_FUNCTION void evidence_align(const evidence_constants *frame, const evidence_memory *memory,
                                 int column, int row, int reference) {
    const int plane = PLANE_SCENE + reference;
    const int left = column * TILE_STEP - (TILE_SIDE - TILE_STEP) / 2,
              top = row * TILE_STEP - (TILE_SIDE - TILE_STEP) / 2;
    const float x = ((float)column + 0.5F) * TILE_STEP, y = ((float)row + 0.5F) * TILE_STEP;
    tile best = {{0, 0},
                 VLP_UNKNOWN,
                 0,
                 soft_tone(frame, memory, PLANE_SEEN, x, y),
                 soft_tone(frame, memory, plane, x, y),
                 0};
    if (!vlp_is_unknown(best.reference.x)) {
        float seen[TILE_SIDE * TILE_SIDE], best_score = -2;
        for (int index = 0; index < TILE_SIDE * TILE_SIDE; index++)
            seen[index] = memory
                              ->warped[plane_index(frame, PLANE_SEEN, left + index % TILE_SIDE,
                                                   top + index / TILE_SIDE)]
                              .x;
        const float penalty = SHIFT_PENALTY / (float)vlp_max(frame->reach * frame->reach, 1);
        for (int down = -frame->reach; down <= frame->reach; down++)
            for (int across = -frame->reach; across <= frame->reach; across++) {
                const correlation found =
                    correlate(frame, memory, plane, seen, left + across, top + down);
                const float score = found.match - penalty * (float)(across * across + down * down);
                if (score > best_score) {
                    best_score = score;
                    best.match = found.match;
                    best.mismatch = found.mismatch;
                    best.shift[0] = (float)across;
                    best.shift[1] = (float)down;
                }
            }
        best.reference = soft_tone(frame, memory, plane, x + best.shift[0], y + best.shift[1]);
        best.match = vlp_is_unknown(best.reference.x) ? VLP_UNKNOWN : best.match;
    }
    memory->tiles[tile_index(frame, plane, column, row)] = best;
}

/* A search finds something like a tile anywhere. To tell whether a pose is right, a tile takes the
 * shift of those about it, which have no pixel in common with it. */
VLP_FUNCTION void evidence_predict(const evidence_constants *frame, const evidence_memory *memory,
                                   int column, int row, int reference) {
    const int plane = PLANE_SCENE + reference;
    const int apart = TILE_SIDE / TILE_STEP;
    float x = ((float)column + 0.5F) * TILE_STEP, y = ((float)row + 0.5F) * TILE_STEP;
    for (int corner = 0; corner < 4; corner++) {
        const VLP_GLOBAL tile *other =
            &memory->tiles[tile_index(frame, plane, column + (corner % 2 ? apart : -apart),
                                      row + (corner / 2 ? apart : -apart))];
        x += other->shift[0] / 4;
        y += other->shift[1] / 4;
    }
    memory->tiles[tile_index(frame, plane, column, row)].predicted =
        soft_tone(frame, memory, plane, x, y).x;
}

/* Interpolates the shift, match and mismatch of the four tiles about a pixel. */
VLP_FUNCTION tile tiles_at(const evidence_constants *frame, const evidence_memory *memory,
                           int plane, int x, int y) {
    const float across = ((float)x + 0.5F) / TILE_STEP + 0.5F,
                down = ((float)y + 0.5F) / TILE_STEP + 0.5F;
    const float right = across - vlp_floor(across), lower = down - vlp_floor(down);
    tile sum = {{0, 0}, 0, 0, {0, 0, 0}, {0, 0, 0}, 0};
    for (int corner = 0; corner < 4; corner++) {
        const VLP_GLOBAL tile *square = &memory->tiles[tile_index(
            frame, plane, (int)across - 1 + corner % 2, (int)down - 1 + corner / 2)];
        const float weight = (corner % 2 ? right : 1 - right) * (corner / 2 ? lower : 1 - lower);
        if (vlp_is_unknown(square->match))
            continue;
        sum.shift[0] += weight * square->shift[0];
        sum.shift[1] += weight * square->shift[1];
        sum.match += weight * square->match;
        sum.mismatch += weight * square->mismatch;
    }
    return sum;
}

/* Shifts a reference as its tiles say, and brings it into the light of the photograph. */
VLP_FUNCTION void evidence_relight(const evidence_constants *frame, const evidence_memory *memory,
                                   int x, int y, int plane) {
    const float across = (float)x + 0.5F, down = (float)y + 0.5F;
    VLP_GLOBAL vlp_vec *relit = &memory->relit[plane_index(frame, plane, x, y)];
    if (plane == PLANE_SEEN) {
        *relit = soft_tone(frame, memory, plane, across, down);
        return;
    }
    const tile about = tiles_at(frame, memory, plane, x, y);
    *relit = light_of(frame, memory, plane)->unfit
                 ? no_tone()
                 : lighting_apply(light_of(frame, memory, plane),
                                  soft_tone(frame, memory, plane, across + about.shift[0],
                                            down + about.shift[1]),
                                  across, down);
}
