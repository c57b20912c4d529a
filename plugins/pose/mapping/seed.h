/* The first pair of a model. */
#pragma once

#include "../model/refinement.h"

typedef struct seed_pair {
    int32_t pair;
    float rank;

} seed_pair;

/* Whether most pairs are pans. Then one that is nearly a pan is likely to be one too. */
bool seeds_are_mostly_pans(const sparse_model *model);
bool seed_has_parallax(const sparse_model *model, const verified_pair *pair, bool among_pans);

/* All pairs, the most promising first, in the workshop's memory. */
seed_pair *seeds_rank(const sparse_model *model);

/* Starts the model afresh from a pair. Each motion that the pair allows is grown by a few views,
 * and that which explains the most is kept. False if none has any depth, or if it `is_choosy` and
 * the best fits its views much worse than it does the pair. */
bool seed_plant(sparse_model *model, const verified_pair *pair, lens_freedom freedom,
                bool is_choosy);
