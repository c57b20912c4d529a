#include "background.h"

#include <voxloupe/kernel/radiance.h>

/* The fill is smooth, so it is found on a small cube. */
enum { FILL_SIDE = 20, FILL_TEXELS = 6 * FILL_SIDE * FILL_SIDE };
/* Texels count alike within this much of 1 less the cosine between them. */
static const float FILL_WIDTH = 0.005F;

typedef struct fill_texel {
    vlp_vec direction;
    vlp_vec sum; /* of the colours in it, times their trust */
    float trust;
    vlp_vec fill;
} fill_texel;

static vlp_vec texel_direction(int side, int texel) {
    const int face = texel / (side * side), axis = face / 2, row = texel / side % side;
    float direction[3];
    direction[axis] = face % 2 ? -1 : 1;
    direction[(axis + 1) % 3] = 2 * (float)(texel % side) / (float)(side - 1) - 1;
    direction[(axis + 2) % 3] = 2 * (float)row / (float)(side - 1) - 1;
    return vlp_vec_unit(vlp_vec_load(direction));
}

static vlp_cube_taps fill_taps(int side, int texel) {
    const vlp_vec direction = texel_direction(side, texel);
    return vlp_cube_taps_of(FILL_SIDE, direction.x, direction.y, direction.z);
}

/* A mean of all texels, in which the nearest and most trusted count most. */
static vlp_vec fill_towards(const fill_texel *cube, vlp_vec direction) {
    /* With no ray at all, it is grey. */
    float total = 1e-6F;
    vlp_vec sum = vlp_vec_scale(vlp_vec_of(0.5F, 0.5F, 0.5F), total);
    for (const fill_texel *other = cube; other < cube + FILL_TEXELS; other++) {
        if (!(other->trust > 0))
            continue;
        const float apart = 1 + FILL_WIDTH - vlp_vec_dot(direction, other->direction);
        const float nearness = 1 / (apart * apart);
        sum = vlp_vec_advance(sum, other->sum, nearness);
        total += other->trust * nearness;
    }
    return vlp_vec_scale(sum, 1 / total);
}

static void find_fill(fill_texel *cube, int side, const background_texel *texels) {
    for (int texel = 0; texel < FILL_TEXELS; texel++)
        cube[texel] = (fill_texel){.direction = texel_direction(FILL_SIDE, texel)};
    for (int texel = 0; texel < 6 * side * side; texel++) {
        const vlp_cube_taps taps = fill_taps(side, texel);
        for (int tap = 0; tap < 4; tap++) {
            fill_texel *pooled = &cube[taps.texel[tap]];
            const float trust = taps.weight[tap] * texels[texel].trust;
            pooled->sum = vlp_vec_advance(pooled->sum, texels[texel].colour, trust);
            pooled->trust += trust;
        }
    }
    for (int texel = 0; texel < FILL_TEXELS; texel++)
        cube[texel].fill = fill_towards(cube, cube[texel].direction);
}

void background_write(vlp_machine *machine, int side, const background_texel *texels) {
    const vlp_shape shape = {{6, side, side}, 3, 3, VLP_U8};
    fill_texel *cube = vlp_machine_take(machine, FILL_TEXELS * sizeof *cube, VLP_CPU);
    uint8_t *written =
        vlp_machine_write(machine, "scene", VLP_WHOLE_SCENE, "background", &shape, VLP_CPU);
    if (!vlp_machine_works(machine))
        return;
    find_fill(cube, side, texels);
    for (int texel = 0; texel < 6 * side * side; texel++) {
        const vlp_cube_taps taps = fill_taps(side, texel);
        const float own = texels[texel].trust;
        vlp_vec colour = vlp_vec_scale(texels[texel].colour, own);
        for (int tap = 0; tap < 4; tap++)
            colour =
                vlp_vec_advance(colour, cube[taps.texel[tap]].fill, taps.weight[tap] * (1 - own));
        const float channels[3] = {colour.x, colour.y, colour.z};
        for (int channel = 0; channel < 3; channel++)
            *written++ = (uint8_t)lrintf(255 * vlp_clampf(channels[channel], 0, 1));
    }
    vlp_machine_release(machine, cube);
}
