/* The items of one stage: which is to be done next, and how far they are. Any thread may draw from
 * it, for this process or for another. Reference-counted. */
#pragma once

#include "scene/io/json.h"

typedef struct vlp_deck vlp_deck;

/* The costliest come first, so that no process is left with a long one at the end. `costs` may be
 * NULL. */
vlp_deck *vlp_deck_new(int64_t count, const double *costs);
vlp_deck *vlp_deck_ref(vlp_deck *deck);
void vlp_deck_unref(void *deck);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_deck, vlp_deck_unref)

/* -1 if all are drawn or finished. */
int64_t vlp_deck_draw(vlp_deck *deck);
/* It takes over the outcome, which is an object. Its "compute_ms" and "bytes" are added up. */
void vlp_deck_finish(vlp_deck *deck, int64_t item, json_t *outcome);
/* NULL until the item is finished. It stays the deck's. */
json_t *vlp_deck_outcome(vlp_deck *deck, int64_t item);
/* The item's part of the whole cost. */
double vlp_deck_share(const vlp_deck *deck, int64_t item);

typedef struct vlp_deck_tally {
    int64_t count, finished;
    double share, compute_ms, bytes; /* of the finished ones */
} vlp_deck_tally;

vlp_deck_tally vlp_deck_count(vlp_deck *deck);
/* Whether all are finished, after waiting a moment for one more. */
bool vlp_deck_wait(vlp_deck *deck);
