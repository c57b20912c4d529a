/* One view's evidence of change: how far each pixel is from the references that are most like it.
 */
#pragma once

#include "align.h"

/* Shading always explains this change of lightness, and more where the pattern still matches. */
#define SHADING_ALWAYS 0.14F
#define SHADING_WITH_PATTERN 0.3F
/* How much a shadow's hue varies, for each unit of its depth and up to the usual depth. */
#define SHADOW_TINT 0.06F
#define USUAL_SHADOW 0.4F
/* The share by which gloss or another camera makes a colour paler or more vivid. */
#define USUAL_PALING 0.3F
/* The deviation at which a change is as likely as not. */
#define EVEN_DEVIATION 5.7F
/* The same in grey, where no difference of hue adds to the deviation. */
#define EVEN_GREY_DEVIATION 1.6F
/* Added to each deviation, so that one perfect match cannot decide their harmonic mean. */
#define CHANCE_DEVIATION 0.5F
/* The contrast among earlier photographs above which a guessed range is taken to be wrong. */
#define MOST_DISAGREEMENT 0.3F

/* Measures a difference of tones against what an unchanged surface may show. */
typedef struct tolerance {
    vlp_vec shading; /* the direction in which more light moves this tone; its x is 1 */
    vlp_vec
        sharpness;  /* the inverse of what is tolerated in lightness, and in what is left of hue */
    vlp_vec paling; /* after that scaling, a difference counts for less along this */
} tolerance;

/* Dark channels hardly follow the light, and a shadow is lit by the sky, so it is bluer. */
VLP_FUNCTION vlp_vec shading_of(vlp_vec tone) {
    const vlp_vec rgb = tone_to_rgb(tone);
    const vlp_vec follows = opponents_of(vlp_vec_of(
        1.12F * (rgb.x + 0.01F) / (rgb.x + TONE_FLOOR), (rgb.y + 0.01F) / (rgb.y + TONE_FLOOR),
        0.85F * (rgb.z + 0.01F) / (rgb.z + TONE_FLOOR)));
    return vlp_vec_scale(follows, 1 / follows.x);
}

VLP_FUNCTION tolerance tolerance_at(bool in_colour, vlp_vec seen, vlp_vec reference, vlp_vec spread,
                                    float match) {
    /* Cameras and lights differ most in a strong colour, so a hue that both share counts for
     * little. */
    const float shared = vlp_maxf(seen.y * reference.y + seen.z * reference.z, 0);
    const float tint = SHADOW_TINT * vlp_minf(vlp_abs(seen.x - reference.x), USUAL_SHADOW);
    const float leeway = 15 * spread.z * spread.z * shared + tint * tint;
    const float blue = vlp_maxf(spread.z, 0.02F);
    /* In grey, lightness is all there is, so it is allowed no more than this view needs. */
    const float always = in_colour ? SHADING_ALWAYS : 1.2F * spread.x;
    const vlp_vec sharpness = vlp_vec_of(1 / (always + SHADING_WITH_PATTERN * vlp_maxf(match, 0)),
                                         1 / vlp_sqrt(spread.y * spread.y + leeway),
                                         1 / vlp_sqrt(blue * blue + 3 * leeway));
    const vlp_vec middle = vlp_vec_scale(vlp_vec_add(seen, reference), 0.5F);
    const vlp_vec paling =
        vlp_vec_scale(vlp_vec_mul(vlp_vec_unit(vlp_vec_of(0, middle.y, middle.z)), sharpness),
                      USUAL_PALING * vlp_sqrt(shared));
    /* One more direction of variance, by the formula of Sherman and Morrison. */
    const tolerance allowed = {
        in_colour ? shading_of(middle) : vlp_vec_of(1, 0, 0), sharpness,
        vlp_vec_scale(paling, 1 / vlp_sqrt(1 + vlp_vec_dot(paling, paling)))};
    return allowed;
}

VLP_FUNCTION float deviation(tolerance allowed, vlp_vec seen, vlp_vec reference) {
    const vlp_vec apart = vlp_vec_sub(seen, reference);
    const vlp_vec scaled = vlp_vec_mul(vlp_vec_of(apart.x, apart.y - apart.x * allowed.shading.y,
                                                  apart.z - apart.x * allowed.shading.z),
                                       allowed.sharpness);
    const float along = vlp_vec_dot(scaled, allowed.paling);
    return vlp_vec_dot(scaled, scaled) - along * along;
}

/* The deviation from one reference. The photograph and the reference each look for their best
 * match within a pixel in the other, and the worse of the two counts. */
VLP_FUNCTION float least_deviation(const evidence_constants *frame, const evidence_memory *memory,
                                   int plane, int x, int y) {
    const vlp_vec seen = memory->relit[plane_index(frame, PLANE_SEEN, x, y)],
                  reference = memory->relit[plane_index(frame, plane, x, y)];
    const vlp_vec spread = light_of(frame, memory, plane)->spread;
    const tile about = tiles_at(frame, memory, plane, x, y);
    const tolerance allowed = tolerance_at(frame->in_colour, seen, reference, spread, about.match);
    const int reach = vlp_min(frame->reach, 1);
    float forth = 1e30F, back = 1e30F;
    for (int row = y - reach; row <= y + reach; row++)
        for (int column = x - reach; column <= x + reach; column++) {
            const vlp_vec beside = memory->relit[plane_index(frame, plane, column, row)];
            if (!vlp_is_unknown(beside.x))
                forth = vlp_minf(forth, deviation(allowed, seen, beside));
            back = vlp_minf(
                back, deviation(allowed, memory->relit[plane_index(frame, PLANE_SEEN, column, row)],
                                reference));
        }
    /* Another pattern is evidence in itself, and the more so the better the rest of the view fits.
     */
    return vlp_maxf(forth, back) * (0.5F + about.mismatch) +
           (5 + 0.25F / spread.x) * about.mismatch * about.mismatch;
}

VLP_FUNCTION void evidence_compare(const evidence_constants *frame, const evidence_memory *memory,
                                   int x, int y, int z) {
    (void)z;
    float nearness = 1e-30F, count = 0, disagreement = 0;
    vlp_vec expected = no_tone();
    for (int plane = PLANE_SCENE; plane < PLANE_EARLIER + frame->earlier.count; plane++) {
        const vlp_vec reference = memory->relit[plane_index(frame, plane, x, y)];
        if (vlp_is_unknown(reference.x))
            continue;
        expected = count > 0 ? expected : reference;
        nearness += 1 / (least_deviation(frame, memory, plane, x, y) + CHANCE_DEVIATION);
        disagreement += vlp_minf(tone_contrast(expected, reference), 0.5F);
        count += 1;
    }
    const uint32_t pixel = view_index(&frame->view, 0, x, y);
    const prediction ahead = memory->predictions[pixel];
    /* On the later scene's surface, they disagree because nothing stood there. */
    const bool is_borrowed = memory->later_surface && memory->later_surface[pixel].range > 0;
    const bool known = ahead.colour != GUESSED ? ahead.range > 0 && count > 0
                       : is_borrowed           ? count > 1
                                               : disagreement < MOST_DISAGREEMENT * (count - 1);
    /* The most similar references lead a harmonic mean, but one that is blurred or matches by
     * chance does not explain a change away. It is larger by chance if there are few. */
    const float apart = vlp_maxf(count / nearness - CHANCE_DEVIATION, 0);
    memory->evidence[pixel] =
        known ? apart / (apart + (frame->in_colour ? EVEN_DEVIATION : EVEN_GREY_DEVIATION) *
                                     (1 + 1 / count))
              : VLP_UNKNOWN;
    const tone_pair pair = {
        tone_pack(memory->relit[plane_index(frame, PLANE_SEEN, x, y)]),
        tone_pack(known ? expected : tone_of(vlp_vec_of(0.5F, 0.5F, 0.5F), false))};
    memory->tones[pixel] = pair;
}
