/* The front end of `pose`: from photographs to keypoints, and to pairs of views whose matches agree
 * with one epipolar geometry. All of the result is scratch on the CPU, and it does not depend on
 * the number of threads. */
#pragma once

#include "../features/features.h"
#include "verified_pair.h"

#include <common/views/view_list.h>

typedef struct correspondences {
    int32_t view_count, pair_count;
    view_keypoints *views; /* in the order of the list */
    verified_pair *pairs;  /* in rising order of (first, second) */
} correspondences;

typedef struct correspondence_options {
    /* The first so many views of the list have known poses in one frame. Pairs among them are
     * chosen and verified from those, and only where later views need them. */
    int32_t posed_count;
    int32_t most_features; /* of a view, or 0 to choose */
    int32_t longest_side;  /* at which photographs are searched, or 0 to choose */
    bool every_pair;       /* match all pairs, in place of chosen ones */
} correspondence_options;

/* It reads each view's size, lens and position prior from the list's `camera`, which may be the
 * caller's own copy, as when the user names a fisheye. Check the machine afterwards. */
correspondences find_correspondences(vlp_machine *machine, vlp_stage stage, const view_list *views,
                                     correspondence_options options);

/* Its second half, for features that were found already. It releases their descriptors. */
correspondences match_features(vlp_machine *machine, vlp_stage stage, const view_list *views,
                               const feature_set *features, correspondence_options options);
