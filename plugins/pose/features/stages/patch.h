/* The gradients about a keypoint, on a grid that is turned and scaled with it. A level is so smooth
 * that about a sample for each sigma is enough, and every loop then has a fixed length. */
#pragma once

#include "shared.h"

/* Samples along a side. Gradients lie between them, so their last row and column are unused. */
enum { PATCH_SIDE = 16, PATCH_GRADIENTS = PATCH_SIDE * (PATCH_SIDE - 1) };

typedef struct patch_frame {
    const VLP_GLOBAL float *level;
    int32_t width, height;
    float x, y; /* of the middle */
} patch_frame;

typedef struct patch_gradients {
    float size[PATCH_GRADIENTS], turns[PATCH_GRADIENTS];
} patch_gradients;

/* The direction of a vector, from 0 to 1 and within a thousandth of a turn. */
VLP_FUNCTION float patch_direction(float x, float y) {
    const float across = vlp_abs(x), down = vlp_abs(y);
    const float slope = vlp_minf(across, down) / (vlp_maxf(across, down) + 1e-30F);
    float turns = slope * (0.125F + 0.0435F * (1 - slope));
    turns = down > across ? 0.25F - turns : turns;
    turns = x < 0 ? 0.5F - turns : turns;
    return y < 0 ? 1 - turns : turns;
}

/* The reverse: a series for an eighth of the angle, which is then doubled three times. */
VLP_FUNCTION void patch_unit_vector(float turns, float vector[2]) {
    const float angle = (turns - (turns > 0.5F ? 1.0F : 0.0F)) * 0.78539816F;
    const float square = angle * angle;
    vector[0] = 1 - square * (0.5F - square * (1.0F / 24));
    vector[1] = angle * (1 - square * (1.0F / 6 - square * (1.0F / 120)));
    for (int step = 0; step < 3; step++) {
        const float sine = 2 * vector[0] * vector[1];
        vector[0] = vector[0] * vector[0] - vector[1] * vector[1];
        vector[1] = sine;
    }
}

/* The grid's x axis steps by (step_x, step_y). Gradients fade like a Gaussian, and vanish at the
 * distance whose square is `reach2`, in steps. */
VLP_FUNCTION void patch_measure(patch_frame frame, float step_x, float step_y, float reach2,
                                patch_gradients *gradients) {
    float samples[PATCH_SIDE * PATCH_SIDE + 1];
    const float last_x = (float)frame.width - 1.01F, last_y = (float)frame.height - 1.01F;
    for (int index = 0; index < PATCH_SIDE * PATCH_SIDE; index++) {
        const float u = (float)(index & (PATCH_SIDE - 1)) - 7.5F, v = (float)(index >> 4) - 7.5F;
        const float x = vlp_minf(vlp_maxf(frame.x + u * step_x - v * step_y, 0), last_x);
        const float y = vlp_minf(vlp_maxf(frame.y + u * step_y + v * step_x, 0), last_y);
        const int column = (int)x, row = (int)y, at = row * frame.width + column;
        const float right = x - (float)column, down = y - (float)row;
        const float a = frame.level[at], b = frame.level[at + 1];
        const float c = frame.level[at + frame.width], d = frame.level[at + frame.width + 1];
        const float upper = a + right * (b - a), lower = c + right * (d - c);
        samples[index] = upper + down * (lower - upper);
    }
    samples[PATCH_SIDE * PATCH_SIDE] = 0;
    const float fade = 1 / reach2;
    for (int index = 0; index < PATCH_GRADIENTS; index++) {
        const float falling = samples[index + PATCH_SIDE + 1] - samples[index];
        const float rising = samples[index + 1] - samples[index + PATCH_SIDE];
        const float x = falling + rising, y = falling - rising;
        const float u = (float)(index & (PATCH_SIDE - 1)) - 7, v = (float)(index >> 4) - 7;
        const float window = vlp_maxf(1 - (u * u + v * v) * fade, 0);
        gradients->size[index] = vlp_sqrt(x * x + y * y) * (window * window * window);
        gradients->turns[index] = patch_direction(x, y);
    }
}
