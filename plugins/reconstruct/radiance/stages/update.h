/* RMSProp's step, for whatever a ray has touched. Each kernel clears the gradients that it uses. */
#pragma once

#include "shared.h"

/* Slopes fade by this share of their rate, so that directions which no view had stay plain. */
#define SLOPE_DECAY 0.2F

/* A corner's density stays within these logarithms of 1 per edge, which a scene can store. */
#define LEAST_LOG_DEPTH (-24.0F)
#define MOST_LOG_DEPTH 10.0F

VLP_FUNCTION float fade_square(float mean, float square) {
    return mean > 0 ? mean + 0.04F * (square - mean) : square;
}

/* The values then stay between `least` and `most`. */
VLP_FUNCTION void step_triple(float values[3], float *mean_square, const int32_t sums[3],
                              float rate, float least, float most) {
    const vlp_vec gradient = vlp_vec_of((float)sums[0], (float)sums[1], (float)sums[2]);
    const float square = vlp_vec_dot(gradient, gradient) / 3;
    if (square == 0)
        return;
    *mean_square = fade_square(*mean_square, square);
    const float scale = rate / vlp_sqrt(*mean_square);
    for (int channel = 0; channel < 3; channel++)
        values[channel] = vlp_clampf(values[channel] - scale * (float)sums[channel], least, most);
}

/* Over the corners. */
VLP_FUNCTION void radiance_step_corners(const radiance_constants *constants,
                                        const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const corner_gradient gradient = memory->gradients[x], none = {{0}};
    if (!(gradient.of[0] | gradient.of[1] | gradient.of[2] | gradient.of[DENSITY_CHANNEL]))
        return;
    corner_value value = memory->values[x];
    corner_state state = memory->states[x];
    step_triple(value.colour, &state.colour_square, gradient.of, constants->colour_rate, 0, 1);
    if (gradient.of[DENSITY_CHANNEL]) {
        const float density = (float)gradient.of[DENSITY_CHANNEL];
        state.density_square = fade_square(state.density_square, density * density);
        value.log_density = vlp_clampf(
            value.log_density - constants->density_rate * density / vlp_sqrt(state.density_square),
            LEAST_LOG_DEPTH - state.log_edge, MOST_LOG_DEPTH - state.log_edge);
    }
    memory->values[x] = value;
    memory->states[x] = state;
    memory->gradients[x] = none;
}

/* Over the leaves. */
VLP_FUNCTION void radiance_step_slopes(const radiance_constants *constants,
                                       const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const slope_gradient gradient = memory->slope_gradients[x], none = {{0}};
    float square = 0;
    for (int slope = 0; slope < VLP_SLOPE_CHANNELS; slope++)
        square += (float)gradient.of[slope] * (float)gradient.of[slope] / 3;
    if (square == 0)
        return;
    leaf_slopes slopes = memory->slopes[x];
    slopes.square = fade_square(slopes.square, square);
    const float scale = constants->slope_rate / vlp_sqrt(slopes.square),
                kept = 1 - constants->slope_rate * SLOPE_DECAY;
    for (int channel = 0; channel < 3; channel++)
        for (int axis = 0; axis < 3; axis++)
            slopes.of[3 * channel + axis] =
                vlp_clampf(kept * slopes.of[3 * channel + axis] -
                               scale * (float)gradient.of[3 * axis + channel],
                           -1, 1);
    memory->slopes[x] = slopes;
    memory->slope_gradients[x] = none;
}

/* Over the views, whose `gains` are logarithms. */
VLP_FUNCTION void radiance_step_gains(const radiance_constants *constants,
                                      const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const triple_sums sums = memory->gain_sums[x], none = {{0, 0, 0}};
    learned_triple gain = memory->gains[x];
    step_triple(gain.of, &gain.square, sums.of, constants->gain_rate, -2, 2);
    memory->gains[x] = gain;
    memory->gain_sums[x] = none;
}

/* Over the three channels. The scene keeps the views' mean exposure. */
VLP_FUNCTION void radiance_centre_gains(const radiance_constants *constants,
                                        const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    float sum = 0;
    for (int view = 0; view < constants->view_count; view++)
        sum += memory->gains[view].of[x];
    for (int view = 0; view < constants->view_count; view++)
        memory->gains[view].of[x] -= sum / (float)constants->view_count;
}

/* Over the background's texels. */
VLP_FUNCTION void radiance_step_background(const radiance_constants *constants,
                                           const radiance_memory *memory, int x, int y, int z) {
    (void)y, (void)z;
    const triple_sums sums = memory->background_sums[x], none = {{0, 0, 0}};
    learned_triple value = memory->background[x];
    step_triple(value.of, &value.square, sums.of, constants->background_rate, 0, 1);
    memory->background[x] = value;
    memory->background_sums[x] = none;
}
