/* For a run whose work falls into independent items. The host files each finished item in the work
 * folder, so that memory stays bounded and a second run goes on from them. Under MPI every process
 * makes the same calls, and each gets a share of the items.
 *
 *     items->begin(run, "tiles", count, costs);
 *     for (int64_t item; (item = items->next(run)) >= 0;) {
 *         add_blocks(run, item);
 *         items->finish(run, &summary, sizeof summary);
 *     }
 *
 * An item may add blocks and whole-scene parts to a VLP_SCENE output, and writes no other output.
 * `add_block` then counts from 0 in each item, and a block whose id is taken gets another. The
 * output ends up with those of all items, in their order, and all its blocks need the same parts.
 * Only the run's own thread calls these, and an item must depend on nothing but the inputs, the
 * parameters and earlier stages' notes. */
#ifndef VOXLOUPE_ITEMS_H
#define VOXLOUPE_ITEMS_H

#include <voxloupe/machine.h>

#define VLP_ITEMS_EXTENSION "voxloupe.items.1"

enum { VLP_MAX_ITEMS = 1 << 20 };

/* What `next` gives in place of an item. After a failure, return VLP_FAILED. */
enum { VLP_ITEMS_DONE = -1, VLP_ITEMS_FAILED = -2 };

typedef struct vlp_items {
    uint32_t size; /* of this struct in the host */
    /* Starts a stage, whose name is of letters. `costs` are the items' relative times, or NULL if
     * those are alike. */
    vlp_status (*begin)(vlp_run *run, const char *stage, int64_t count, const double *costs);
    /* An item for this process to do. It gives VLP_ITEMS_DONE once all of the stage's are finished,
     * by any process or by an earlier run. Parts that were written before must be complete. While
     * an item is open, the fractions of `progress` are of that item, and the host makes the whole
     * run's of them. Those of a first stage's only item are shown as they are; the next stage goes
     * on from there, or from 0 if that is over half. */
    int64_t (*next)(vlp_run *run);
    /* Files the item with its warnings, its metrics and a copy of `note`. All the scratch, reads
     * and written parts that it took end here. A run's only item, if it has no note, is not filed:
     * work that needs no dividing then costs nothing more, and may write any output. No stage can
     * follow that item. */
    vlp_status (*finish)(vlp_run *run, const void *note, size_t bytes);
    /* The note of an item of the stage that was last done, as scratch on the CPU. NULL, and no
     * error, if it has none. */
    void *(*note)(vlp_run *run, int64_t item, size_t *bytes);
} vlp_items;

/* NULL in a host of release 1.0. */
static inline const vlp_items *vlp_items_of(vlp_run *run) {
    return (const vlp_items *)run->host->extension(run, VLP_ITEMS_EXTENSION);
}

/* The same calls for a vlp_machine. They do nothing once it has failed. */
static inline void vlp_items_begin(vlp_machine *machine, const char *stage, int64_t count,
                                   const double *costs) {
    if (vlp_machine_works(machine))
        machine->status = vlp_items_of(machine->run)->begin(machine->run, stage, count, costs);
}

static inline int64_t vlp_items_next(vlp_machine *machine) {
    if (!vlp_machine_works(machine))
        return VLP_ITEMS_FAILED;
    const int64_t item = vlp_items_of(machine->run)->next(machine->run);
    if (item == VLP_ITEMS_FAILED)
        machine->status = VLP_FAILED;
    return item;
}

static inline void vlp_items_finish(vlp_machine *machine, const void *note, size_t bytes) {
    if (vlp_machine_works(machine))
        machine->status = vlp_items_of(machine->run)->finish(machine->run, note, bytes);
}

static inline void *vlp_items_note(vlp_machine *machine, int64_t item) {
    size_t bytes;
    return vlp_machine_works(machine) ? vlp_items_of(machine->run)->note(machine->run, item, &bytes)
                                      : NULL;
}

#endif
