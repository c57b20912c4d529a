/* Which of a folder's runs this rank does. Alone, it does all in their order. */
#pragma once

#include "app/host/items/deck.h"

/* `sets` holds each run's vlp_file_set. Only the first rank's deck is ever filled. */
vlp_deck *vlp_sharing_begin(const GArray *sets, GError **error);
/* As the deck's own. */
int64_t vlp_sharing_draw(vlp_deck *deck);
void vlp_sharing_finish(vlp_deck *deck, int64_t item, json_t *outcome);
/* The first rank waits here for the others' runs. */
bool vlp_sharing_await(vlp_deck *deck, GError **error);
/* How many runs each rank did, on the first of several; or NULL. */
json_t *vlp_sharing_end(size_t own_runs);
