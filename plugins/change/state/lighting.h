/* What turns the tones of a reference into those of the photograph, where nothing has changed. */
#pragma once

#include "pixel_result.h"

enum { TILE_STEP = 4, TILE_SIDE = 8, LIGHTING_CELLS = 24 };
/* Of a later view: the scene, and then the earlier photographs. */
enum { MOST_EARLIER_NEIGHBOURS = 6, MOST_REFERENCES = 1 + MOST_EARLIER_NEIGHBOURS };

/* A square of the photograph, and its best match in a reference. */
typedef struct tile {
    float shift[2];
    float match;    /* their correlation: near 0 if they are plain, and NaN with no reference */
    float mismatch; /* how far their patterns differ; plain squares have none to differ in */
    vlp_vec seen, reference; /* the tones at their middles */
    float predicted;         /* the lightness that the reference gives it without a search */
} tile;

typedef struct lighting {
    vlp_vec response[3]; /* what each channel of the reference adds: contrast, saturation and hue */
    vlp_vec offsets[LIGHTING_CELLS][LIGHTING_CELLS]; /* square cells, which span the longer side */
    float cells_per_pixel;
    vlp_vec spread;    /* of what remains unexplained */
    int32_t in_colour; /* an earlier photograph's tones were taken with their hue */
    int32_t unfit;     /* the reference is not to be used */
} lighting;

VLP_FUNCTION vlp_vec lighting_offset(const VLP_GLOBAL lighting *light, float x, float y) {
    const float across = vlp_clampf(x * light->cells_per_pixel - 0.5F, 0, LIGHTING_CELLS - 1.001F);
    const float down = vlp_clampf(y * light->cells_per_pixel - 0.5F, 0, LIGHTING_CELLS - 1.001F);
    const int column = (int)across, row = (int)down;
    const float right = across - (float)column, lower = down - (float)row;
    vlp_vec sum = vlp_vec_scale(light->offsets[row][column], (1 - right) * (1 - lower));
    sum = vlp_vec_advance(sum, light->offsets[row][column + 1], right * (1 - lower));
    sum = vlp_vec_advance(sum, light->offsets[row + 1][column], (1 - right) * lower);
    return vlp_vec_advance(sum, light->offsets[row + 1][column + 1], right * lower);
}

VLP_FUNCTION vlp_vec lighting_respond(const VLP_GLOBAL lighting *light, vlp_vec tone) {
    return vlp_vec_advance(vlp_vec_advance(vlp_vec_advance(tone, light->response[0], tone.x),
                                           light->response[1], tone.y),
                           light->response[2], tone.z);
}

VLP_FUNCTION vlp_vec lighting_apply(const VLP_GLOBAL lighting *light, vlp_vec tone, float x,
                                    float y) {
    return vlp_vec_add(lighting_respond(light, tone), lighting_offset(light, x, y));
}

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
typedef struct tile_grid {
    const tile *tiles;
    int columns, rows;
} tile_grid;

/* A robust fit, led by the tiles that match. `weights` is scratch, one for each tile. */
void lighting_fit(tile_grid grid, float *weights, lighting *light);
#endif
