/* The state of a run of matching, and how its parts launch kernels. */
#pragma once

#include "kernels.h"

#include <voxloupe/machine.h>

enum { MOST_LEVELS = 12 };

typedef struct matcher {
    vlp_machine *machine;
    const view_set *photos;
    matching_constants constants;
    matching_memory memory;
    uint32_t *quads[MOST_LEVELS]; /* the grey pyramid */
    partner_list *partners;       /* on the CPU */
    device_view *aligned;         /* on the CPU; `memory.views` has a copy once they have moved */
    bool moves_cameras;
} matcher;

static inline void *take_level(const matcher *work, int level, size_t element_bytes) {
    return vlp_machine_take(work->machine, view_set_level_size(work->photos, level) * element_bytes,
                            work->machine->run->backend);
}

static inline void launch_at(const matcher *work, vlp_stage stage, const vlp_kernel *kernel,
                             int level) {
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory,
                       view_set_extent(work->photos, level));
}

static inline void launch(const matcher *work, vlp_stage stage, const vlp_kernel *kernel) {
    launch_at(work, stage, kernel, work->constants.level);
}

/* Launches a kernel that reads the current surfels as its `source`, and writes to `result`. */
static inline void derive_into(const matcher *work, vlp_stage stage, const vlp_kernel *kernel,
                               surfel *result) {
    matcher next = *work;
    next.memory.source = work->memory.surfels;
    next.memory.surfels = result;
    launch(&next, stage, kernel);
}

/* The same, into new memory that takes the place of `*surfels`. */
static inline void replace(matcher *work, vlp_stage stage, const vlp_kernel *kernel,
                           surfel **surfels) {
    surfel *result = take_level(work, work->constants.level, sizeof(surfel));
    derive_into(work, stage, kernel, result);
    vlp_machine_release(work->machine, *surfels);
    *surfels = result;
}

/* The checked surfels of the present level, in new memory. It starts as zeros, since the gaps
 * between views are read too. */
static inline surfel *check_surfels(const matcher *work, vlp_stage stage) {
    const size_t count = view_set_level_size(work->photos, work->constants.level);
    surfel *checked = vlp_machine_zeros(work->machine, count * sizeof *checked);
    derive_into(work, stage, &matching_check_kernel, checked);
    return checked;
}

/* Releases what vlp_machine_fetch gave for `original`. */
static inline void release_fetched(const matcher *work, const void *fetched, const void *original) {
    if (fetched != original)
        vlp_machine_release(work->machine, fetched);
}
