/* The search for rows that do not line up, eight columns at a time. */
#include "../stages/probe.h"

#include "vectors.h"

enum { COLUMNS = 8, PATCH_REACH = 6 };

/* `last` is the column of the last group, which may overlap the one before. */
static uint16_t least_distance(const stereo_patch *patch, int last) {
    __m256i least = _mm256_set1_epi32(UINT16_MAX);
    for (int column = 0; column < last + COLUMNS; column += COLUMNS) {
        __m256i bytes = _mm256_setzero_si256();
#pragma GCC unroll 9
        for (int tap = 0; tap < STEREO_PROBE_TAPS; tap++) {
            const int there = vlp_min(column, last) + 3 * (tap % 3);
            const __m256i differing =
                _mm256_set1_epi32((int)patch->taps[tap]) ^ load(patch->rows[tap / 3] + there);
            bytes = _mm256_add_epi8(bytes, count_bits(differing));
        }
        /* The highest byte is the gradient's. */
        const __m256i pairs = _mm256_maddubs_epi16(bytes, _mm256_set1_epi32(0x010101));
        least = _mm256_min_epi32(least, _mm256_madd_epi16(pairs, _mm256_set1_epi16(1)));
    }
    return (uint16_t)least_word(_mm256_packus_epi32(least, least));
}

void stereo_avx2_probe(const void *given, const void *memory, vlp_extent from, vlp_extent to) {
    (void)memory;
    const stereo_work *work = given;
    const int last = work->width - PATCH_REACH - COLUMNS;
    for (int row = from.x; row < to.x; row++) {
        if (last < 0) {
            stereo_probe(work, row, 0, from.z);
            continue;
        }
        const stereo_patch patch = stereo_probe_patch(work, row, from.z);
        work->probes[from.z * STEREO_PROBE_ROWS + row] = least_distance(&patch, last);
    }
}
