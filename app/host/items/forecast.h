/* What a stage is likely to take, from the items that are finished. */
#pragma once

#include "app/host/items/deck.h"

/* As in "about 12 min more, and 3.1 GiB of disk". It adds that the folder lacks the room, if so. */
char *vlp_forecast(vlp_deck_tally tally, int processes, const char *folder);
