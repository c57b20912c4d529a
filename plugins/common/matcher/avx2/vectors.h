/* What the AVX2 variants share. */
#pragma once

#include "variants.h"

#include <immintrin.h>

static inline __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

static inline void store(void *to, __m256i vector) {
    _mm256_storeu_si256(to, vector);
}

static inline __m256i byte_distance(__m256i a, __m256i b) {
    return _mm256_or_si256(_mm256_subs_epu8(a, b), _mm256_subs_epu8(b, a));
}

/* Along the rows of a tile, runs `run` on groups of `count` pixels that keep `margin` from both
 * ends, and the portable `stage` on the rest. The last group may overlap the one before. */
VLP_FUNCTION void by_runs(const stereo_work *work, vlp_extent from, vlp_extent to, int count,
                          int margin, void (*run)(const stereo_work *work, int x, int y),
                          void (*stage)(const stereo_work *work, int x, int y, int z)) {
    const int first = vlp_min(margin, work->width);
    const int end = work->width - 2 * margin >= count ? work->width - margin : first;
    const stereo_work local = *work;
    for (int y = from.y; y < to.y; y++) {
        for (int x = first; x < end; x += count)
            run(&local, vlp_min(x, end - count), y);
        for (int index = 0; index < to.x - (end - first); index++)
            stage(&local, index < first ? index : index - first + end, y, 0);
    }
}

/* The set bits of each byte. */
static inline __m256i count_bits(__m256i bytes) {
    const __m256i counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i nibble = _mm256_set1_epi8(15);
    return _mm256_add_epi8(_mm256_shuffle_epi8(counts, bytes & nibble),
                           _mm256_shuffle_epi8(counts, _mm256_srli_epi16(bytes, 4) & nibble));
}

static inline __m256i widen_words(const uint16_t *from) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128((const void *)from));
}

/* Eight numbers that fit 16 bits. */
static inline void store_words(uint16_t *to, __m256i numbers) {
    _mm_storeu_si128((void *)to, _mm_packus_epi32(_mm256_castsi256_si128(numbers),
                                                  _mm256_extracti128_si256(numbers, 1)));
}

/* The least of 16 words. */
static inline int least_word(__m256i words) {
    const __m128i half =
        _mm_min_epu16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return _mm_cvtsi128_si32(_mm_minpos_epu16(half)) & 0xFFFF;
}
