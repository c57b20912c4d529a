/* Processes that share the items of a job. The first leads: it holds the deck and makes the
 * outputs. The others follow, and run the job only once it has items for them. The host knows
 * nothing of how they talk. */
#pragma once

#include "app/host/items/deck.h"
#include "app/host/store/result.h"

typedef struct vlp_peers vlp_peers;

struct vlp_peers {
    int size;
    bool follows;
    vlp_key key; /* a follower's: that of the leader's job */

    /* The leader's. Lets the others draw from the deck of the job's stage, which counts from 1. */
    bool (*share)(vlp_peers *peers, const vlp_job *job, vlp_key key, int stage, vlp_deck *deck,
                  GError **error);
    /* A follower's, as the deck's own. `await` returns once all of the stage's items are finished.
     */
    int64_t (*draw)(int stage);
    void (*finish)(int64_t item, json_t *outcome);
    bool (*await)(int stage, GError **error);
};
