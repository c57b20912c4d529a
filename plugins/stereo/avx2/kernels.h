/* The AVX2 kernels; stereo_kernels says what each does. They also fill the levels that pad. */
#ifndef STEREO_AVX2_KERNELS_H
#define STEREO_AVX2_KERNELS_H

#include "../adcensus.h"

void stereo_avx2_describe(const stereo_work *work, int y);
void stereo_avx2_match(const stereo_work *work, int y, void *scratch);
void stereo_avx2_aggregate(const stereo_work *work, stereo_lines lines, void *scratch);
void stereo_avx2_scan(const stereo_work *work, stereo_lines lines, void *scratch);
void stereo_avx2_choose(const stereo_work *work, int y);
void stereo_avx2_vote(const stereo_work *work, int y);

#ifdef __AVX2__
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

/* The least of 16 words. */
static inline int least_word(__m256i words) {
    const __m128i half =
        _mm_min_epu16(_mm256_castsi256_si128(words), _mm256_extracti128_si256(words, 1));
    return _mm_cvtsi128_si32(_mm_minpos_epu16(half)) & 0xFFFF;
}
#endif

#endif
