/* What is known of each pixel of the later visit, as the stages pass it on. */
#pragma once

#include "../prediction/prediction.h"

#include <voxloupe/kernel/colour.h>

/* The photograph's tone and the scene's, packed, and both in the light of the photograph. */
typedef struct tone_pair {
    uint32_t seen, expected;
} tone_pair;

/* How far the other views confirm a change at a pixel, from 0 to 1. */
typedef struct view_support {
    float on_surface, in_front; /* if it lies on the scene's surface, and if it lies before that */
    float voters;               /* the number of views that see the surface */
    float alike;                /* how far they see the same colour on the surface */
    float range;                /* along the ray, of the place in front with the most support */
    float alike_in_front;       /* how far they see the same colour there */
} view_support;

/* Where the later visit's own scene puts a pixel's surface. */
typedef struct later_shape {
    float range;     /* or 0 if it has none */
    float deviation; /* of its difference from the earlier range, where nothing has changed */
} later_shape;

/* 0 at `from`, 1 at `to`, and held beyond them. */
VLP_FUNCTION float ramp(float value, float from, float to) {
    return vlp_clampf((value - from) / (to - from), 0, 1);
}

/* So many deviations are the level of detection. Reconstructions have longer tails than a normal
 * distribution. */
#define SIGNIFICANT_RISE 3.0F

/* By how many deviations the surface has come nearer. Unknown unless both scenes have one. */
VLP_FUNCTION float shape_rise(prediction earlier, later_shape later) {
    return earlier.range > 0 && earlier.colour != GUESSED && later.range > 0
               ? (earlier.range - later.range) / later.deviation
               : VLP_UNKNOWN;
}

/* Colours as they are compared: in logarithms, where a change of exposure is a shift. A tone's x is
 * its lightness, y is red against green, and z is yellow against blue. */
/* Added before the logarithm, which would otherwise magnify the noise in dark pixels. */
#define TONE_FLOOR 0.08F
#define TONE_STEPS 200.0F

VLP_FUNCTION vlp_vec opponents_of(vlp_vec rgb) {
    return vlp_vec_of((rgb.x + rgb.y + rgb.z) * (1.0F / 3), 0.7071F * (rgb.x - rgb.y),
                      0.4082F * (rgb.x + rgb.y - 2 * rgb.z));
}

VLP_FUNCTION vlp_vec tone_of(vlp_vec rgb, bool in_colour) {
    if (!in_colour)
        return vlp_vec_of(vlp_log(vlp_grey_of(rgb.x, rgb.y, rgb.z) + TONE_FLOOR), 0, 0);
    return opponents_of(vlp_vec_of(vlp_log(rgb.x + TONE_FLOOR), vlp_log(rgb.y + TONE_FLOOR),
                                   vlp_log(rgb.z + TONE_FLOOR)));
}

VLP_FUNCTION vlp_vec tone_to_rgb(vlp_vec tone) {
    const float warm = tone.x + 0.4082F * tone.z;
    return vlp_vec_of(vlp_clampf(vlp_exp(warm + 0.7071F * tone.y) - TONE_FLOOR, 0, 1),
                      vlp_clampf(vlp_exp(warm - 0.7071F * tone.y) - TONE_FLOOR, 0, 1),
                      vlp_clampf(vlp_exp(tone.x - 0.8165F * tone.z) - TONE_FLOOR, 0, 1));
}

/* A spare bit of the seen tone, set where the shape has changed. Such a thing may have no outline
 * in colour. */
#define NEW_SHAPE (1U << 30)

VLP_FUNCTION uint32_t tone_field(float value) {
    return (uint32_t)vlp_clampf(value * TONE_STEPS + 512.5F, 0, 1023);
}

VLP_FUNCTION uint32_t tone_pack(vlp_vec tone) {
    return tone_field(tone.x) | tone_field(tone.y) << 10 | tone_field(tone.z) << 20;
}

VLP_FUNCTION vlp_vec tone_unpack(uint32_t packed) {
    return vlp_vec_scale(vlp_vec_of((float)((int)(packed & 1023) - 512),
                                    (float)((int)(packed >> 10 & 1023) - 512),
                                    (float)((int)(packed >> 20 & 1023) - 512)),
                         1 / TONE_STEPS);
}

/* A difference in which hue counts for more than lightness. */
VLP_FUNCTION vlp_vec tone_difference(vlp_vec a, vlp_vec b) {
    return vlp_vec_mul(vlp_vec_sub(a, b), vlp_vec_of(1, 3, 2));
}

VLP_FUNCTION float tone_contrast(vlp_vec a, vlp_vec b) {
    const vlp_vec apart = tone_difference(a, b);
    return vlp_vec_dot(apart, apart);
}

/* What the photograph has that was not expected. */
VLP_FUNCTION vlp_vec tone_surprise(tone_pair pair) {
    return tone_difference(tone_unpack(pair.seen), tone_unpack(pair.expected));
}
