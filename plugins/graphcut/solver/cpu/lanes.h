/* A row's eight numbers as one value: in a register with AVX2, and otherwise by plain loops.
 * A comparison gives all ones where it holds. */
#ifndef GRAPHCUT_SOLVER_CPU_LANES_H
#define GRAPHCUT_SOLVER_CPU_LANES_H

#include "../grid.h"

typedef uint32_t lanes __attribute__((vector_size(32), aligned(4), may_alias));
typedef int32_t signed_lanes __attribute__((vector_size(32), aligned(4), may_alias));

VLP_FUNCTION lanes lanes_all(uint32_t value) {
    return (lanes){0} + value;
}

VLP_FUNCTION lanes lanes_positive(lanes values) {
    return (lanes)((signed_lanes)values > 0);
}

VLP_FUNCTION lanes lanes_negative(lanes values) {
    return (lanes)((signed_lanes)values < 0);
}

#ifdef __AVX2__

#include <immintrin.h>

VLP_FUNCTION lanes lanes_min(lanes a, lanes b) {
    return (lanes)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

VLP_FUNCTION lanes lanes_max(lanes a, lanes b) {
    return (lanes)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

/* A bit for each lane in which a comparison holds. */
VLP_FUNCTION unsigned lanes_bits(lanes truth) {
    return (unsigned)_mm256_movemask_ps((__m256)truth);
}

/* Each lane takes the value of the one after it, or before it. */
VLP_FUNCTION lanes lanes_ahead(lanes values, uint32_t last) {
    const __m256i moved =
        _mm256_permutevar8x32_epi32((__m256i)values, _mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 0));
    return (lanes)_mm256_blend_epi32(moved, (__m256i)lanes_all(last), 0x80);
}

VLP_FUNCTION lanes lanes_behind(lanes values, uint32_t first) {
    const __m256i moved =
        _mm256_permutevar8x32_epi32((__m256i)values, _mm256_setr_epi32(7, 0, 1, 2, 3, 4, 5, 6));
    return (lanes)_mm256_blend_epi32(moved, (__m256i)lanes_all(first), 0x01);
}

VLP_FUNCTION lanes lanes_widen(const uint16_t *from) {
    return (lanes)_mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)from));
}

VLP_FUNCTION void lanes_narrow(uint16_t *to, lanes values) {
    _mm_storeu_si128((__m128i *)to, _mm_packus_epi32(_mm256_castsi256_si128((__m256i)values),
                                                     _mm256_extracti128_si256((__m256i)values, 1)));
}

#else

VLP_FUNCTION lanes lanes_min(lanes a, lanes b) {
    return b ^ ((a ^ b) & (lanes)(a < b));
}

VLP_FUNCTION lanes lanes_max(lanes a, lanes b) {
    return a ^ b ^ lanes_min(a, b);
}

VLP_FUNCTION unsigned lanes_bits(lanes truth) {
    unsigned bits = 0;
    for (int lane = 0; lane < GC_LANES; lane++)
        bits |= truth[lane] & 1U << lane;
    return bits;
}

VLP_FUNCTION lanes lanes_ahead(lanes v, uint32_t last) {
    return (lanes){v[1], v[2], v[3], v[4], v[5], v[6], v[7], last};
}

VLP_FUNCTION lanes lanes_behind(lanes v, uint32_t first) {
    return (lanes){first, v[0], v[1], v[2], v[3], v[4], v[5], v[6]};
}

VLP_FUNCTION lanes lanes_widen(const uint16_t *from) {
    return (lanes){from[0], from[1], from[2], from[3], from[4], from[5], from[6], from[7]};
}

VLP_FUNCTION void lanes_narrow(uint16_t *to, lanes values) {
    for (int lane = 0; lane < GC_LANES; lane++)
        to[lane] = (uint16_t)values[lane];
}

#endif

#endif
