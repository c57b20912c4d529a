#include "sparsify.h"

#include <stdlib.h>

typedef struct curve {
    size_t taken, bad;
    double rate_sum;
} curve;

/* Pixels that tie share their errors evenly, which is the mean over all their orders. */
static void take_tie(curve *so_far, size_t count, size_t bad) {
    for (size_t step = 1; step <= count; step++)
        so_far->rate_sum += ((double)so_far->bad + (double)bad * (double)step / (double)count) /
                            (double)(so_far->taken + step);
    so_far->taken += count;
    so_far->bad += bad;
}

static int most_confident_first(const void *a, const void *b) {
    const compare_ranked *first = a, *second = b;
    return (first->confidence < second->confidence) - (first->confidence > second->confidence);
}

double compare_auc(const compare_maps *maps, const float *confidence, compare_ranked *ranking) {
    size_t count = 0;
    for (size_t pixel = 0; pixel < maps->count; pixel++) {
        if (isnan(maps->truth[pixel]))
            continue;
        const bool last = isnan(confidence[pixel]) || isnan(maps->result[pixel]);
        ranking[count++] =
            (compare_ranked){last ? -INFINITY : confidence[pixel],
                             compare_grade(compare_error(maps, pixel)) > COMPARE_BAD_2};
    }
    qsort(ranking, count, sizeof *ranking, most_confident_first);
    curve whole = {0};
    for (size_t start = 0, end = 0; start < count; start = end) {
        size_t bad = 0;
        for (; end < count && ranking[end].confidence == ranking[start].confidence; end++)
            bad += ranking[end].bad;
        take_tie(&whole, end - start, bad);
    }
    return whole.rate_sum / (double)count;
}

double compare_optimal_auc(const compare_counts *counts) {
    const size_t bad = counts->bad[COMPARE_BAD_2];
    curve whole = {.taken = counts->scored - bad};
    take_tie(&whole, bad, bad);
    return whole.rate_sum / (double)counts->scored;
}
