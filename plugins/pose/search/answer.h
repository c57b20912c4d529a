/* A search of one run of descriptors for each of another, and what it finds. */
#pragma once

#include "../features/stages/descriptor.h"

/* The firsts count descriptors, or answers. */
typedef struct search_job {
    int32_t first_query, query_count, first_target, target_count, first_answer;
} search_job;

/* A key is a dot product and the target's index in one number, so the greatest is the answer. */
enum { SEARCH_MOST_TARGETS = 1 << 14, SEARCH_NO_KEY = -(1 << 30) };

/* Squares of the distances to the nearest two targets. Descriptors at a right angle are
 * SEARCH_FARTHEST apart, and none counts as farther. */
typedef struct search_answer {
    int32_t target, nearest, second;
} search_answer;

enum { SEARCH_FARTHEST = 511 };

/* Rounding can give equal descriptors a dot product beyond the square of the norm. */
VLP_FUNCTION uint32_t search_distance(int32_t key) {
    return (uint32_t)vlp_clamp((DESCRIPTOR_NORM * DESCRIPTOR_NORM - (key >> 14)) / 32, 1,
                               SEARCH_FARTHEST);
}

/* An answer travels in one word. */
VLP_FUNCTION uint32_t search_pack(int32_t best_key, int32_t second_key) {
    return search_distance(best_key) << 23 | search_distance(second_key) << 14 |
           (uint32_t)best_key % SEARCH_MOST_TARGETS;
}

VLP_FUNCTION search_answer search_unpack(uint32_t packed) {
    const search_answer answer = {(int32_t)(packed % SEARCH_MOST_TARGETS), (int32_t)(packed >> 23),
                                  (int32_t)(packed >> 14 & SEARCH_FARTHEST)};
    return answer;
}
