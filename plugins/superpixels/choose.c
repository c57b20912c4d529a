#include "choose.h"

/* A bound that exactly `wanted` offers lie below. There are more than that. */
static uint64_t bound_for(const uint64_t *offers, int count, int wanted) {
    uint64_t bound = 0;
    for (int shift = 64 - SP_DIGIT_BITS; shift >= 0 && wanted > 0; shift -= SP_DIGIT_BITS) {
        int histogram[SP_DIGITS] = {0};
        for (int label = 0; label < count; label++)
            if (sp_offer_matches(offers[label], bound, shift))
                histogram[offers[label] >> shift & (SP_DIGITS - 1)]++;
        uint64_t digit = 0;
        while (digit < SP_DIGITS - 1 && histogram[digit] <= wanted)
            wanted -= histogram[digit++];
        bound |= digit << shift;
    }
    return bound;
}

int sp_choose(const uint64_t *offers, int count, sp_quota quota, int32_t *chosen_before) {
    int made = 0;
    for (int label = 0; label < count; label++)
        made += offers[label] != SP_NO_OFFER;
    const int wanted = sp_quota_among(quota, made);
    const uint64_t bound = wanted == made ? SP_NO_OFFER : bound_for(offers, count, wanted);
    chosen_before[0] = 0;
    for (int label = 0; label < count; label++)
        chosen_before[label + 1] = chosen_before[label] + (offers[label] < bound);
    return chosen_before[count];
}
