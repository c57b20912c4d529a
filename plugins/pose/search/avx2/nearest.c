/* Each lane of 32 bits is a query, and four bytes of a target at a time go to all lanes. A dot
 * product grows in the lane's two halves, which may wrap until they hold all their terms. */
#include "../kernels.h"

#include <immintrin.h>

enum { LANES = 8, VECTORS = 4, QUERIES = LANES * VECTORS, WORDS = DESCRIPTOR_SIZE / 4 };

typedef struct query_block {
    __m256i words[WORDS][VECTORS];
    __m256i offsets[VECTORS]; /* they cancel the targets' DESCRIPTOR_ZERO */
    __m256i best[VECTORS], second[VECTORS];
} query_block;

static void load_queries(const uint8_t *queries, int count, query_block *block) {
    uint32_t words[WORDS][QUERIES] = {{0}};
    for (int query = 0; query < count; query++)
        for (int word = 0; word < WORDS; word++)
            memcpy(&words[word][query], queries + query * DESCRIPTOR_SIZE + 4 * word, 4);
    const __m256i zero = _mm256_set1_epi8((char)DESCRIPTOR_ZERO);
    for (int part = 0; part < VECTORS; part++) {
        __m256i offset = _mm256_setzero_si256();
        for (int word = 0; word < WORDS; word++) {
            const __m256i numbers = _mm256_xor_si256(
                _mm256_loadu_si256((const __m256i *)&words[word][part * LANES]), zero);
            block->words[word][part] = numbers;
            offset = _mm256_sub_epi16(offset, _mm256_maddubs_epi16(zero, numbers));
        }
        block->offsets[part] = offset;
        block->best[part] = block->second[part] = _mm256_set1_epi32(SEARCH_NO_KEY);
    }
}

/* Compares the block with one target or two. */
static inline __attribute__((always_inline)) void
compare(query_block *block, const uint8_t *targets, int first, int count) {
    __m256i sums[2][VECTORS];
    for (int target = 0; target < count; target++)
        for (int part = 0; part < VECTORS; part++)
            sums[target][part] = block->offsets[part];
#pragma GCC unroll 16
    for (int word = 0; word < WORDS; word++)
        for (int target = 0; target < count; target++) {
            int32_t bytes;
            memcpy(&bytes, targets + (first + target) * DESCRIPTOR_SIZE + 4 * word, 4);
            for (int part = 0; part < VECTORS; part++) {
                sums[target][part] = _mm256_add_epi16(
                    sums[target][part],
                    _mm256_maddubs_epi16(_mm256_set1_epi32(bytes), block->words[word][part]));
                /* Left to itself, GCC puts the additions off and runs out of registers. */
                __asm__("" : "+x"(sums[target][part]));
            }
        }
    for (int target = 0; target < count; target++)
        for (int part = 0; part < VECTORS; part++) {
            const __m256i key = _mm256_or_si256(
                _mm256_madd_epi16(sums[target][part], _mm256_set1_epi16(SEARCH_MOST_TARGETS)),
                _mm256_set1_epi32(first + target));
            block->second[part] =
                _mm256_max_epi32(block->second[part], _mm256_min_epi32(block->best[part], key));
            block->best[part] = _mm256_max_epi32(block->best[part], key);
        }
}

void search_avx2_nearest(const void *constants, const void *buffers, vlp_extent from,
                         vlp_extent to) {
    (void)constants;
    const search_memory *memory = buffers;
    const search_job job = memory->jobs[from.z];
    const uint8_t *targets = memory->targets + (size_t)job.first_target * DESCRIPTOR_SIZE;
    const int end = vlp_min(to.y * SEARCH_ROW, job.query_count);
    for (int first = from.y * SEARCH_ROW; first < end; first += QUERIES) {
        const int count = vlp_min(QUERIES, end - first);
        query_block block;
        load_queries(memory->queries + (size_t)(job.first_query + first) * DESCRIPTOR_SIZE, count,
                     &block);
        for (int target = 0; target + 1 < job.target_count; target += 2)
            compare(&block, targets, target, 2);
        if (job.target_count % 2)
            compare(&block, targets, job.target_count - 1, 1);
        int32_t best[QUERIES], second[QUERIES];
        memcpy(best, block.best, sizeof best);
        memcpy(second, block.second, sizeof second);
        for (int query = 0; query < count; query++)
            memory->answers[job.first_answer + first + query] =
                search_pack(best[query], second[query]);
    }
}
