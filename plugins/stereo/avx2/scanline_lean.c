/* The lean paths, 32 levels at a time in saturating bytes. */
#include "kernels.h"

enum { PREFETCH_ROWS = 3, PREFETCH_BYTES = 2048 };

typedef struct walker {
    __m256i from_below, from_above, jumps[2]; /* the last by whether there is an edge */
    __m256i padding; /* all ones at the unused ones of the last 32 levels */
    size_t stride;
    ptrdiff_t upcoming; /* in cells */
} walker;

static walker walker_make(const stereo_work *work, int axis, bool backwards) {
    const char step = (char)work->step_penalty[0],
               ground = (char)(axis == STEREO_DOWN ? work->ground_penalty : step);
    const ptrdiff_t ahead = axis == STEREO_DOWN
                                ? (ptrdiff_t)PREFETCH_ROWS * work->width * work->stride
                                : PREFETCH_BYTES;
    uint8_t padding[STEREO_LEVEL_STEP];
    for (int index = 0; index < STEREO_LEVEL_STEP; index++)
        padding[index] =
            work->stride - STEREO_LEVEL_STEP + index < work->settings.levels ? 0 : UINT8_MAX;
    return (walker){_mm256_set1_epi8((char)(backwards ? step : ground)),
                    _mm256_set1_epi8((char)(backwards ? ground : step)),
                    {_mm256_set1_epi8((char)work->jump_penalty[0]),
                     _mm256_set1_epi8((char)work->jump_penalty[1])},
                    load(padding),
                    (size_t)work->stride,
                    backwards ? -ahead : ahead};
}

/* The least byte, in every byte. */
static inline __m256i spread_least(__m256i bytes) {
    const __m128i half =
        _mm_min_epu8(_mm256_castsi256_si128(bytes), _mm256_extracti128_si256(bytes, 1));
    return _mm256_broadcastb_epi8(_mm_minpos_epu16(_mm_min_epu8(half, _mm_srli_epi16(half, 8))));
}

/* A prefetch may name any address, which a pointer may not. */
static inline void prefetch(const uint8_t *from, ptrdiff_t offset) {
    __asm__("prefetcht0 (%0,%1)" : : "r"(from), "r"(offset));
}

/* Takes and gives the least cost of the path. */
VLP_FUNCTION __m256i extend_path(const walker *walk, bool backwards, bool first, __m256i jump,
                                 __m256i old_least, const uint8_t *cost, uint8_t *path,
                                 uint8_t *total) {
    const __m256i none = _mm256_set1_epi8(-1);
    __m256i same = load(path), seam = _mm256_permute2x128_si256(none, same, 0x21), least = none;
    for (size_t level = 0; level < walk->stride; level += STEREO_LEVEL_STEP) {
        const bool last = level + STEREO_LEVEL_STEP == walk->stride;
        const __m256i next = last ? none : load(path + level + STEREO_LEVEL_STEP);
        const __m256i below = _mm256_alignr_epi8(same, seam, 15);
        seam = _mm256_permute2x128_si256(same, next, 0x21);
        const __m256i stepped =
            _mm256_min_epu8(_mm256_adds_epu8(below, walk->from_below),
                            _mm256_adds_epu8(_mm256_alignr_epi8(seam, same, 1), walk->from_above));
        const __m256i extra =
            _mm256_min_epu8(_mm256_sub_epi8(_mm256_min_epu8(same, stepped), old_least), jump);
        const __m256i reached = _mm256_add_epi8(load(cost + level), extra);
        const __m256i extended = last ? _mm256_or_si256(reached, walk->padding) : reached;
        prefetch(cost + level, walk->upcoming);
        prefetch(total + level, walk->upcoming);
        store(path + level, extended);
        store(total + level,
              first ? extended
                    : _mm256_adds_epu8(load(total + level), backwards ? extra : extended));
        least = _mm256_min_epu8(least, extended);
        same = next;
    }
    return spread_least(least);
}

VLP_FUNCTION void scan_one_way(const stereo_work *work, stereo_lines lines, bool backwards,
                               bool first, uint8_t *paths) {
    const walker walk = walker_make(work, lines.axis, backwards);
    const int length = stereo_line_length(work, lines.axis);
    const size_t pitch = lines.axis == STEREO_ACROSS ? 1 : (size_t)work->width;
    const stereo_point start = stereo_line_point(lines, 0, 0);
    const uint8_t *edges = work->left_edges[lines.axis] + stereo_pixel(work, start.x, start.y);
    const uint8_t *cost = work->cost + stereo_cell(work, start);
    uint8_t *total = work->halves[0] + stereo_cell(work, start);
    __m256i least[STEREO_BUNDLE] = {0};
    memset(paths, 0, (size_t)lines.count * walk.stride);
    for (int step = 0; step < length; step++) {
        const int at = backwards ? length - 1 - step : step,
                  later = vlp_min(at + backwards, length - 1);
        for (size_t line = 0; line < (size_t)lines.count; line++) {
            const size_t cell = ((size_t)at * pitch + line) * walk.stride;
            least[line] = extend_path(
                &walk, backwards, first, walk.jumps[edges[(size_t)later * pitch + line] & 1],
                least[line], cost + cell, paths + line * walk.stride, total + cell);
        }
    }
}

void stereo_avx2_scan_lean(const stereo_work *work, stereo_lines lines, void *scratch) {
    if (lines.axis == STEREO_DOWN) {
        scan_one_way(work, lines, false, true, scratch);
        scan_one_way(work, lines, true, false, scratch);
    } else {
        const stereo_lines row = {STEREO_ACROSS, lines.first, 1};
        scan_one_way(work, row, false, false, scratch);
        scan_one_way(work, row, true, false, scratch);
    }
}
