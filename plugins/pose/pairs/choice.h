/* Chooses the pairs of views to match, in rounds that each learn from the ones before. Their number
 * grows linearly with the set. */
#pragma once

#include <common/views/view_list.h>

typedef struct view_pair {
    int32_t first, second; /* first < second */
} view_pair;

typedef struct pair_chooser pair_chooser;

/* Whether a set is so small that all its pairs are tried anyway. */
bool is_small_set(int view_count);

/* The first `posed_count` views have known poses. `similarities` is as in similarity.h, or NULL to
 * choose every pair that is of use. Gives NULL after a failure. */
pair_chooser *pair_chooser_new(vlp_machine *machine, const view_list *views, int posed_count,
                               const int16_t *similarities);
void pair_chooser_release(pair_chooser *chooser);

/* The next round's pairs, which last until the next call. There are none once it is done. */
int pair_chooser_next(pair_chooser *chooser, const view_pair **pairs);

/* Tells it of a pair that was verified. */
void pair_chooser_link(pair_chooser *chooser, view_pair pair, int inliers);
