/* A worker: the process that has loaded one plugin, as the host sees it. */
#pragma once

#include "app/host/process/relay.h"

typedef struct vlp_worker {
    vlp_channel channel;
    vlp_relay relay;
    GPid id;
    GBytes *description; /* of what it loaded */

    double patience_s; /* how long it may stay silent; 0 for ever */
    double silent_s;   /* the one who hears from it sets this back to 0 */
    /* If set, called while the worker keeps the host waiting. False gives it up. */
    bool (*on_wait)(void *listener);
    void *listener;
} vlp_worker;

typedef struct vlp_launch {
    const char *python; /* the interpreter, or NULL for a plugin in C */
    const char *program, *plugin;
    size_t memory_limit;
    double patience_s;
    bool reads_terminal; /* as a debugger does */
} vlp_launch;

/* Starts the program, which loads the plugin. Fails with a reason, such as "it crashed …", that
 * does not name the file. */
vlp_worker *vlp_worker_start(const vlp_launch *launch, GError **error);
/* Tells it that its run is cancelled. A plugin in C does not notice, and asks `progress`. */
void vlp_worker_interrupt(const vlp_worker *worker);
bool vlp_worker_lives(const vlp_worker *worker);
/* Whether it has stayed silent for longer than it may. */
bool vlp_worker_hangs(const vlp_worker *worker);
/* Asks an idle worker to end, waits for that, and frees it. */
void vlp_worker_stop(void *memory);
/* Kills and frees a worker whose channel has failed. Says what became of it, as in "crashed
 * (Segmentation fault)". */
char *vlp_worker_reap(vlp_worker *worker);
