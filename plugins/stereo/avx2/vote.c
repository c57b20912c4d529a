/* Voting where a row of the cross region fits one vector, as it does with short arms. */
#include "../refine.h"
#include "kernels.h"

enum { WORDS = 16, MAX_REACH = 7, MAX_ROWS = 2 * MAX_REACH + 1 };

static inline int count_words(__m256i mask) {
    return __builtin_popcount((unsigned)_mm256_movemask_epi8(mask)) / 2;
}

/* Strikes a level from the rows, by making its votes look like outliers, and counts them. */
static inline int strike(__m256i *rows, int count, int level, __m256i *remaining) {
    int votes = 0;
    *remaining = _mm256_set1_epi16(-1);
    for (int row = 0; row < count; row++) {
        const __m256i same = _mm256_cmpeq_epi16(rows[row], _mm256_set1_epi16((short)level));
        votes += count_words(same);
        rows[row] |= same;
        *remaining = _mm256_min_epu16(*remaining, rows[row]);
    }
    return votes;
}

/* Counts the levels from the lowest up, until those that remain cannot win. */
static int elect(const stereo_work *work, int x, int y, int outlier) {
    const __m256i offsets =
        _mm256_setr_epi16(-7, -6, -5, -4, -3, -2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8);
    const uint8_t *spine = work->arms[stereo_pixel(work, x, y)].reach[STEREO_DOWN];
    const int count = spine[0] + spine[1] + 1;
    __m256i rows[MAX_ROWS], remaining = _mm256_set1_epi16(-1);
    int voters = 0;
    for (int row = 0; row < count; row++) {
        const size_t pixel = stereo_pixel(work, x, y - spine[0] + row);
        const uint8_t *rib = work->arms[pixel].reach[STEREO_ACROSS];
        rows[row] = load(work->map + pixel - MAX_REACH) |
                    _mm256_cmpgt_epi16(_mm256_set1_epi16((short)-rib[0]), offsets) |
                    _mm256_cmpgt_epi16(offsets, _mm256_set1_epi16(rib[1]));
        voters += WORDS - count_words(_mm256_srai_epi16(rows[row], 15));
        remaining = _mm256_min_epu16(remaining, rows[row]);
    }
    if (voters <= STEREO_QUORUM)
        return outlier;
    int winner = outlier, to_beat = STEREO_MAJORITY_PERCENT * voters / 100;
    for (int uncounted = voters; uncounted > to_beat;) {
        const int level = least_word(remaining), votes = strike(rows, count, level, &remaining);
        winner = votes > to_beat ? level : winner;
        to_beat = vlp_max(to_beat, votes);
        uncounted -= votes;
    }
    return winner;
}

void stereo_avx2_vote(const stereo_work *work, int y) {
    const uint16_t *map = work->map + stereo_pixel(work, 0, y);
    uint16_t *next = work->next_map + stereo_pixel(work, 0, y);
    const int end = work->settings.arm_length <= MAX_REACH ? work->width - WORDS + MAX_REACH : 0;
    memcpy(next, map, (size_t)work->width * sizeof *map);
    for (int x = 0; x < work->width; x++)
        if (map[x] & STEREO_OUTLIER)
            next[x] = (uint16_t)(x >= MAX_REACH && x < end ? elect(work, x, y, map[x])
                                                           : stereo_elect(work, x, y, map[x]));
}
