/* Matches and verifies lists of pairs. A GPU searches one batch while the CPU verifies the last. */
#pragma once

#include "../pairs/choice.h"
#include "../search/nearest.h"
#include "verification.h"

/* Its fields are private, but for the first four. */
typedef struct matcher {
    verified_pair *pairs; /* all that were verified so far */
    int pair_count;
    const uint8_t *descriptors; /* the set's, on the run's backend */
    searcher searches[2];       /* idle between calls */

    vlp_machine *machine;
    const feature_set *set;
    view_lens *lenses;
    int most_features, pair_room;
    char *worker_memory;
    keypoint_match *inliers; /* of a batch, each pair's in the place of its answers */
} matcher;

matcher matcher_new(vlp_machine *machine, const view_list *views, int posed_count,
                    const feature_set *set);

void matcher_try(matcher *work, vlp_stage stage, const view_pair *pairs, int count);

/* Releases all but the pairs. */
void matcher_release(matcher *work);
