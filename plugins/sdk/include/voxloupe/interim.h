/* For a long run that somebody watches: showing what it has so far, and finishing early with that.
 * Call these on the run's own thread. Where nobody watches, each gives false at once.
 *
 *     for (int step = 0; step < steps && !vlp_should_finish(run); step++) {
 *         improve(state);
 *         if (vlp_interim_begin(run, "scene")) {
 *             write_scene(run, state);
 *             vlp_interim_end(run);
 *         }
 *     }
 *     write_scene(run, state);
 */
#ifndef VOXLOUPE_INTERIM_H
#define VOXLOUPE_INTERIM_H

#include <voxloupe/host.h>

/* The host has this extension only in the viewer. */
#define VLP_INTERIM_EXTENSION "voxloupe.interim.1"

typedef struct vlp_interim {
    uint32_t size; /* of this struct in the host */
    bool (*begin)(vlp_run *run, const char *port);
    void (*end)(vlp_run *run);
    bool (*should_finish)(vlp_run *run);
} vlp_interim;

/* NULL if nobody watches. */
static inline const vlp_interim *vlp_interim_of(vlp_run *run) {
    return (const vlp_interim *)run->host->extension(run, VLP_INTERIM_EXTENSION);
}

/* Whether it is time to show that output, which must not be one for each view. If so, it starts
 * out empty until vlp_interim_end, and what was written of it before is set aside. The host spaces
 * these so that they take at most a fifth of the run. */
static inline bool vlp_interim_begin(vlp_run *run, const char *port) {
    const vlp_interim *interim = vlp_interim_of(run);
    return interim && interim->begin(run, port);
}

/* Shows what was written since, whose memory is then no longer the plugin's. A failure since the
 * beginning, such as a lack of memory, is only a warning: the run goes on, and shows no more. */
static inline void vlp_interim_end(vlp_run *run) {
    const vlp_interim *interim = vlp_interim_of(run);
    if (interim)
        interim->end(run);
}

/* Whether the user wants the run to write its outputs now, and return VLP_OK. The viewer offers
 * that from the first call on. */
static inline bool vlp_should_finish(vlp_run *run) {
    const vlp_interim *interim = vlp_interim_of(run);
    return interim && interim->should_finish(run);
}

#endif
