/* Memory and threads for mapping, which is many short loops over arrays of changing sizes. As with
 * the machine, a failure or a cancellation stays, and later calls do nothing. Only the crew's
 * leader may call these. */
#pragma once

#include <voxloupe/crew.h>
#include <voxloupe/machine.h>

enum { WORKSHOP_MOST_HELD = 128 };

typedef struct workshop {
    vlp_machine *machine;
    vlp_crew *crew;
    int held_count;
    void *held[WORKSHOP_MOST_HELD];
} workshop;

static inline bool workshop_works(const workshop *shop) {
    return vlp_machine_works(shop->machine);
}

/* Uninitialised memory, or NULL. */
void *workshop_take(workshop *shop, size_t count, size_t size);
/* The same with every byte set. */
void *workshop_filled(workshop *shop, size_t count, size_t size, int byte);
/* Releases all that was taken since `held_count` was `mark`. */
void workshop_release(workshop *shop, int mark);

/* Calls `task` for each index below `count`, on all threads. Gives workshop_works. */
bool workshop_for(workshop *shop, int count, vlp_task task, const void *context);

/* The same over runs of `size` indices, for tasks too short to hand out one by one. The runs do not
 * depend on the number of threads, so sums that are kept for each run repeat exactly. */
typedef void (*run_task)(const void *context, int from, int to);
bool workshop_for_runs(workshop *shop, int count, int size, run_task task, const void *context);

/* Turns the counts in the first `count` entries into the starts of their lists, and puts the total
 * after them. */
int32_t counts_to_starts(int32_t *counts, int count);
