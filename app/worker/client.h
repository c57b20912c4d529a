/* A run as the worker sees it. The worker has devices and memory of its own, and asks the host for
 * all else. */
#pragma once

#include "app/host/jobs/state/run_state.h"
#include "app/host/process/relay.h"
#include "app/host/remote/protocol.h"
#include "app/worker/mappings.h"

#include <voxloupe/items.h>

/* What lasts from one run to the next. */
typedef struct vlp_connection {
    vlp_channel channel;
    vlp_runtime *runtime;
    vlp_mappings *mappings;
    vlp_relay relay;
    bool has_tried_relay;
} vlp_connection;

/* The host's use of one device, which counts towards the limit here too. */
typedef struct vlp_hosts_share {
    vlp_pool *pool; /* or NULL */
    size_t limit, bytes;
} vlp_hosts_share;

typedef struct vlp_client {
    const vlp_declaration *operation;
    vlp_run_state *state; /* its job has the settings, and no values */
    vlp_connection *connection;
    GRecMutex lock;      /* of the channel and the answers, since any thread may report progress */
    GHashTable *answers; /* that hold for the whole run */
    GHashTable *buffers; /* of vlp_client_buffer, by their data */
    GHashTable *named;   /* the same, for those that hold a part */
    GThread *thread;     /* that runs the operation */
    vlp_hosts_share on_cpu, on_gpu;
    bool has_told_fault;
    const char *interim; /* the key of the output that is now being written as one, or NULL */
    vlp_progress told;   /* the last that the host heard */
    gint64 told_us;
    gint reports; /* atomic */
    vlp_run_result result;
} vlp_client;

/* For any call but `progress`. In a trial, a call from another thread than the run's ends the
 * worker. */
vlp_client *vlp_client_of(vlp_run *run);
/* Sends a call and waits for its answer. Hold the lock for as long as the answer's body is needed.
 * If the host has gone, this and vlp_client_read end the process. */
vlp_message vlp_client_call(vlp_client *client, vlp_message call);
void vlp_client_read(const vlp_client *client, void *to, size_t size);
/* For a call that has further answers. */
vlp_message vlp_client_receive(const vlp_client *client);
/* Tells the host of an error that the worker found, once. Every call but `progress` does this
 * first, so that the host keeps the run's first error. */
void vlp_client_tell_fault(vlp_client *client);
/* Counts the host's use of memory towards the limit here, given how much the host has left. */
bool vlp_client_share_limit(vlp_client *client, vlp_memory_left left, GError **error);
/* A text that is equal for calls that ask the same. */
char *vlp_call_key(const vlp_message *call);

/* Each replaces the calls of vlp_host that the file of its name defines. */
void vlp_client_add_queries(vlp_host *calls);
void vlp_client_add_arrays(vlp_host *calls);
void vlp_client_add_reports(vlp_host *calls);
void vlp_client_add_interim(vlp_host *calls);
extern const vlp_items VLP_CLIENTS_ITEMS;

enum { VLP_INTERIM_ITEMS = -2 };

/* Sends the host the per-view outputs of that item, or the interim output, or with -1 all. */
void vlp_client_deliver(vlp_client *client, int64_t item);
/* For vlp_job.on_progress. It leaves out reports that follow one another closely. */
bool vlp_client_tell_progress(vlp_job *job, const vlp_progress *progress);
