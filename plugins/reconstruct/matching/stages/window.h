/* The cost of a plane at a pixel: one minus the correlation of a slanted window with its image in
 * another view. Samples that differ from the centre in colour count less, which keeps edges. */
#pragma once

#include "shared.h"

/* The samples are the black squares of a chessboard, within a disc nine pixels wide. */
enum { WINDOW_SAMPLES = 32, WINDOW_RADIUS = 4 };
#define WINDOW_ACROSS                                                                              \
    {                                                                                              \
        -1, 1, -2, 0, 2, -3, -1, 1, 3, -4, -2, 0, 2, 4, -3, -1, 1, 3, -4, -2, 0, 2, 4, -3, -1, 1,  \
            3, -2, 0, 2, -1, 1                                                                     \
    }
#define WINDOW_DOWN                                                                                \
    {                                                                                              \
        -4, -4, -3, -3, -3, -2, -2, -2, -2, -1, -1, -1, -1, -1, 0, 0, 0, 0, 1, 1, 1, 1, 1, 2, 2,   \
            2, 2, 3, 3, 3, 4, 4                                                                    \
    }

#if defined(__CUDACC__) || defined(__OPENCL_VERSION__)
#define WINDOW_SUM _Pragma("unroll")
#else
#define WINDOW_SUM _Pragma("omp simd simdlen(8) reduction(+ : first, second, third)")
#endif

/* The variance of sensor noise and rounding, in grey levels squared. */
#define WINDOW_NOISE 0.25F
#define GREY_TOLERANCE 30.0F
/* A window that deviates less has no pattern. Reduced pictures, being less noisy, need half. */
#define LEAST_DEVIATION 1.4F

typedef struct window {
    float weight[WINDOW_SAMPLES];  /* they sum to 1 */
    float pattern[WINDOW_SAMPLES]; /* weight * (grey - mean) / deviation */
    float mean, deviation;         /* the latter without what a ramp explains */
    bool masked;                   /* any view has unknown pixels */
    bool by_outline; /* the pattern is that of the known pixels, whatever their grey */
    vlp_vec rays[3]; /* through the centre, and through the pixels right of it and below it */
} window;

/* The share of the variance that a ramp explains. A ramp, as in the sky, matches at any depth. */
VLP_FUNCTION float ramp_share(const window *patch) {
    const float across[WINDOW_SAMPLES] = WINDOW_ACROSS, down[WINDOW_SAMPLES] = WINDOW_DOWN;
    float first = 0, second = 0, third = 0;
    WINDOW_SUM
    for (int sample = 0; sample < WINDOW_SAMPLES; sample++) {
        first += patch->pattern[sample] * across[sample];
        second += patch->pattern[sample] * down[sample];
        third +=
            patch->weight[sample] * (across[sample] * across[sample] + down[sample] * down[sample]);
    }
    return vlp_minf(2 * (first * first + second * second) / third, 0.98F);
}

/* The squared distance of two colours, but for their brightness. */
VLP_FUNCTION float hue_gap(uint32_t a, uint32_t b) {
    const int green = (int)(a >> 8 & 255) - (int)(b >> 8 & 255);
    const float red = (float)((int)(a & 255) - (int)(b & 255) - green);
    const float blue = (float)((int)(a >> 16 & 255) - (int)(b >> 16 & 255) - green);
    return red * red + blue * blue;
}

/* A sample counts a quarter if it is `tolerance` levels from the centre's colour, or less in a
 * window of little contrast, whose edges are weak too. */
VLP_FUNCTION void window_read(window *patch, const device_view *view,
                              const VLP_GLOBAL uint32_t *quads, const VLP_GLOBAL uint32_t *colours,
                              int level, int x, int y, float tolerance, bool by_outline) {
    const int across[WINDOW_SAMPLES] = WINDOW_ACROSS, down[WINDOW_SAMPLES] = WINDOW_DOWN;
    const int width = view->optics.width >> level, height = view->optics.height >> level;
    quads += view_index(view, level, 0, 0);
    const uint32_t own = quads[y * width + x];
    const float centre = (float)((by_outline ? quad_outline(own) : own) & 255);
    float first = 0, second = 0, third = 0;
    WINDOW_SUM
    for (int sample = 0; sample < WINDOW_SAMPLES; sample++) {
        const int at = vlp_clamp(y + down[sample], 0, height - 1) * width +
                       vlp_clamp(x + across[sample], 0, width - 1);
        const int stored = (int)(quads[at] & 255);
        patch->weight[sample] = by_outline || stored ? 1.0F : 0;
        patch->pattern[sample] = by_outline && stored ? 0 : (float)stored - centre;
        first += patch->weight[sample] * vlp_abs(patch->pattern[sample]);
    }
    tolerance *= vlp_minf(0.15F + first / (WINDOW_SAMPLES * GREY_TOLERANCE), 1);
    const float sharpness = by_outline ? 0 : 1 / (tolerance * tolerance);
    colours += view_index(view, 0, (1 << level) / 2, (1 << level) / 2);
    const uint32_t colour = colours[(y * view->optics.width + x) << level];
    first = 0;
    WINDOW_SUM
    for (int sample = 0; sample < WINDOW_SAMPLES; sample++) {
        const int at = vlp_clamp(y + down[sample], 0, height - 1) * view->optics.width +
                       vlp_clamp(x + across[sample], 0, width - 1);
        const float grey = patch->pattern[sample];
        const float apart = grey * grey + hue_gap(colour, colours[at << level]);
        const float likeness = 1 / (1 + apart * sharpness);
        const float weight = patch->weight[sample] * vlp_maxf(likeness * likeness - 0.02F, 0);
        patch->weight[sample] = weight;
        first += weight;
        second += weight * grey;
        third += weight * grey * grey;
    }
    const float share = 1 / vlp_maxf(first, 1e-6F), mean = second * share;
    const float variance = vlp_maxf(third * share - mean * mean, 0);
    const float scale = 1 / vlp_sqrt(variance + WINDOW_NOISE);
    for (int sample = 0; sample < WINDOW_SAMPLES; sample++) {
        patch->weight[sample] *= share;
        patch->pattern[sample] = patch->weight[sample] * (patch->pattern[sample] - mean) * scale;
    }
    patch->by_outline = by_outline;
    patch->mean = centre + mean;
    patch->deviation = vlp_sqrt(variance * (1 - ramp_share(patch)));
}

/* False if the pixel is unknown or does not look into the region, or its window is too plain to
 * match. */
VLP_FUNCTION bool window_open(window *patch, const matching_constants *constants,
                              const VLP_GLOBAL uint32_t *quads, const VLP_GLOBAL uint32_t *colours,
                              const device_view *view, int level, int x, int y, float tolerance) {
    float span[2];
    patch->rays[0] = view_direction(view, level, x, y);
    if (!(quads[view_index(view, level, x, y)] & 255) ||
        !vlp_bounds_clip(constants->region, view_centre(view), patch->rays[0], span))
        return false;
    const float least = level == 0 ? LEAST_DEVIATION : LEAST_DEVIATION / 2;
    window_read(patch, view, quads, colours, level, x, y, tolerance, false);
    /* A plain part of a cut-out still has its outline to go by. */
    if (patch->deviation < least && constants->masked)
        window_read(patch, view, quads, colours, level, x, y, tolerance, true);
    if (patch->deviation < least)
        return false;
    patch->masked = constants->masked;
    patch->rays[1] = view_direction(view, level, x + 1, y);
    patch->rays[2] = view_direction(view, level, x, y + 1);
    return true;
}

/* Where the window's three rays meet a plane, from the view's centre. */
VLP_FUNCTION void window_corners(const window *patch, vlp_vec plane, vlp_vec corners[3]) {
    for (int corner = 0; corner < 3; corner++)
        corners[corner] =
            vlp_vec_scale(patch->rays[corner], 1 / vlp_vec_dot(plane, patch->rays[corner]));
}

/* Where the corners fall in another view; `shift` is view_shift to that one. False if any
 * misses. */
VLP_FUNCTION bool window_project(const device_view *other, const vlp_vec corners[3], vlp_vec shift,
                                 float at[3][2]) {
    return view_project(other, vlp_vec_add(corners[0], shift), at[0]) &&
           view_project(other, vlp_vec_add(corners[1], shift), at[1]) &&
           view_project(other, vlp_vec_add(corners[2], shift), at[2]);
}

/* The window is small, so the map between the views is taken to be affine, whatever the lenses. */
VLP_FUNCTION float affine_cost(const window *patch, const device_view *other,
                               const VLP_GLOBAL uint32_t *quads, int level, float at[3][2],
                               bool masked) {
    const float scale = 1 / (float)(1 << level);
    const float x0 = at[0][0] * scale - 0.5F, y0 = at[0][1] * scale - 0.5F;
    const float xx = (at[1][0] - at[0][0]) * scale, yx = (at[1][1] - at[0][1]) * scale;
    const float xy = (at[2][0] - at[0][0]) * scale, yy = (at[2][1] - at[0][1]) * scale;
    const float area = xx * yy - xy * yx;
    if (!(area > 0.1F && area < 10))
        return WORST_COST;

    const float across[WINDOW_SAMPLES] = WINDOW_ACROSS, down[WINDOW_SAMPLES] = WINDOW_DOWN;
    const int width = other->optics.width >> level;
    const float right = (float)(width - 1), bottom = (float)((other->optics.height >> level) - 1);
    quads += view_index(other, level, 0, 0);
    const uint32_t replaced = masked && patch->by_outline ? ~0U : 0;
    float first = 0, second = 0, third = 0;
    WINDOW_SUM
    for (int sample = 0; sample < WINDOW_SAMPLES; sample++) {
        const float x = vlp_clampf(x0 + xx * across[sample] + xy * down[sample], 0, right);
        const float y = vlp_clampf(y0 + yx * across[sample] + yy * down[sample], 0, bottom);
        const int column = (int)x, row = (int)y;
        const uint32_t stored = quads[row * width + column], outline = quad_outline(stored);
        const uint32_t quad = (stored & ~replaced) | (outline & replaced);
        const float a = (float)(int)(quad & 255), b = (float)(int)(quad >> 8 & 255);
        const float c = (float)(int)(quad >> 16 & 255), d = (float)(int)(quad >> 24);
        const float upper = a + (b - a) * (x - (float)column);
        const float lower = c + (d - c) * (x - (float)column);
        /* An unknown sample speaks neither for the plane nor against it. */
        const float grey =
            (upper + (lower - upper) * (y - (float)row) - patch->mean) *
            (masked ? (float)((outline | (replaced & KNOWN_QUAD)) == KNOWN_QUAD) : 1);
        first += patch->weight[sample] * grey;
        second += patch->weight[sample] * grey * grey;
        third += patch->pattern[sample] * grey;
    }
    const float variance = vlp_maxf(second - first * first, 0) + WINDOW_NOISE;
    return 1 - third / vlp_sqrt(variance);
}

/* Most sets have no transparent pixel, and get a loop without the tests for one. */
VLP_FUNCTION float window_cost(const window *patch, const device_view *other,
                               const VLP_GLOBAL uint32_t *quads, int level, float at[3][2]) {
    return patch->masked ? affine_cost(patch, other, quads, level, at, true)
                         : affine_cost(patch, other, quads, level, at, false);
}
