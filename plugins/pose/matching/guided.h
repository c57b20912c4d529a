/* More matches for a pair that has few, sought where its inliers say that they must lie. */
#pragma once

#include "putative.h"

/* The bytes of working memory for views of so many features. */
size_t guided_memory(int most_features);

/* `matches` are the `count` that gave the pair, and `answers` is as for those. It keeps the inliers
 * and adds others, which are yet to be verified. Gives the new count. */
int add_guided_matches(const feature_set *set, const verified_pair *pair, const uint32_t *answers,
                       void *memory, putative_match *matches, int count);
