/* Census, crosses and edges. Near the sides of the image the plain code takes over. */
#include "../describe.h"
#include "kernels.h"

enum { CENSUS_PIXELS = 16, COLOUR_PIXELS = 8 };

static void census_run(const stereo_work *work, int side, int x, int y) {
    const uint16_t *grey = work->grey[side];
    const __m256i centre = load(grey + stereo_pixel(work, x, y));
    __m256i words[4] = {0};
    int bit = 62;
#pragma GCC unroll 7
    for (int dy = -STEREO_CENSUS_REACH_Y; dy <= STEREO_CENSUS_REACH_Y; dy++) {
        const uint16_t *line = grey + stereo_pixel(work, x, vlp_clamp(y + dy, 0, work->height - 1));
#pragma GCC unroll 9
        for (int dx = -STEREO_CENSUS_REACH_X; dx <= STEREO_CENSUS_REACH_X; dx++, bit--) {
            __m256i *word = &words[bit / 16];
            *word = _mm256_sub_epi16(_mm256_add_epi16(*word, *word),
                                     _mm256_cmpgt_epi16(centre, load(line + dx)));
        }
    }
    uint64_t *census = work->census[side] + stereo_pixel(work, x, y);
    const __m256i low[2] = {_mm256_unpacklo_epi16(words[0], words[1]),
                            _mm256_unpackhi_epi16(words[0], words[1])};
    const __m256i high[2] = {_mm256_unpacklo_epi16(words[2], words[3]),
                             _mm256_unpackhi_epi16(words[2], words[3])};
    for (size_t half = 0; half < 2; half++) {
        const __m256i first = _mm256_unpacklo_epi32(low[half], high[half]);
        const __m256i second = _mm256_unpackhi_epi32(low[half], high[half]);
        store(census + 4 * half, _mm256_permute2x128_si256(first, second, 0x20));
        store(census + 4 * half + 8, _mm256_permute2x128_si256(first, second, 0x31));
    }
}

/* All ones in each pixel whose channels all differ by less than `limit`, which is 1 to 256. */
static __m256i are_close(__m256i a, __m256i b, int limit) {
    const __m256i excess =
        _mm256_subs_epu8(byte_distance(a, b), _mm256_set1_epi8((char)(limit - 1)));
    return _mm256_cmpeq_epi32(excess, _mm256_setzero_si256());
}

static __m256i arm_run(const stereo_settings *settings, const uint32_t *centres, ptrdiff_t step,
                       int room) {
    const __m256i centre = load(centres);
    __m256i previous = centre, growing = _mm256_set1_epi32(-1), length = _mm256_setzero_si256();
    for (int distance = 1; distance <= vlp_min(settings->arm_length, room); distance++) {
        const __m256i next = load(centres + distance * step);
        growing &= are_close(next, centre, stereo_arm_limit(settings, distance)) &
                   are_close(next, previous, settings->arm_colour);
        length = _mm256_sub_epi32(length, growing);
        previous = next;
    }
    return length;
}

static void cross_run(const stereo_work *work, int x, int y) {
    const stereo_settings *settings = &work->settings;
    const uint32_t *centres = work->colour[STEREO_LEFT] + stereo_pixel(work, x, y);
    store(work->arms + stereo_pixel(work, x, y),
          arm_run(settings, centres, -1, STEREO_MAX_ARM) |
              _mm256_slli_epi32(arm_run(settings, centres, 1, STEREO_MAX_ARM), 8) |
              _mm256_slli_epi32(arm_run(settings, centres, -work->width, y), 16) |
              _mm256_slli_epi32(arm_run(settings, centres, work->width, work->height - 1 - y), 24));
}

/* A byte for each of eight pixels, the first lowest. */
static uint64_t edge_run(const stereo_work *work, int side, int axis, int x, int y) {
    const uint32_t *colour = work->colour[side] + stereo_pixel(work, x, y);
    const ptrdiff_t back = axis == STEREO_ACROSS ? 1 : y ? work->width : 0;
    const __m256i close = are_close(load(colour), load(colour - back), work->settings.edge_colour);
    const __m128i words =
        _mm_packs_epi32(_mm256_castsi256_si128(close), _mm256_extracti128_si256(close, 1));
    return ~(uint64_t)_mm_cvtsi128_si64(_mm_packs_epi16(words, words));
}

static void edges_run(const stereo_work *work, int slot, int y) {
    const int last = slot + COLOUR_PIXELS - 1, column = stereo_slot_column(work, last);
    if (slot < 1 || last >= work->width || column < 1 || column + COLOUR_PIXELS > work->width) {
        for (; slot <= last; slot++)
            stereo_edges(work, slot, y);
        return;
    }
    for (int axis = 0; axis < 2; axis++) {
        const uint64_t left = edge_run(work, STEREO_LEFT, axis, slot, y);
        const uint64_t right = __builtin_bswap64(edge_run(work, STEREO_RIGHT, axis, column, y));
        memcpy(work->left_edges[axis] + stereo_pixel(work, slot, y), &left, sizeof left);
        memcpy(work->right_edges[axis] + (size_t)y * (size_t)work->slots + slot, &right,
               sizeof right);
    }
}

void stereo_avx2_describe(const stereo_work *work, int y) {
    const int width = work->width, arm = work->settings.arm_length;
    const int last_census = width - STEREO_CENSUS_REACH_X - CENSUS_PIXELS;
    for (int x = 0; x < width;)
        if (x >= STEREO_CENSUS_REACH_X && x <= last_census) {
            census_run(work, STEREO_LEFT, x, y);
            census_run(work, STEREO_RIGHT, x, y);
            x += CENSUS_PIXELS;
        } else {
            stereo_census(work, x++, y);
        }
    for (int x = 0; x < width;)
        if (x >= arm && x + COLOUR_PIXELS + arm <= width) {
            cross_run(work, x, y);
            x += COLOUR_PIXELS;
        } else {
            stereo_cross(work, x++, y);
        }
    for (int slot = 0; slot < work->slots; slot += COLOUR_PIXELS)
        edges_run(work, slot, y);
}
