/* The host's side of a running operation. Private to app/host. */
#ifndef VLP_APP_HOST_RUN_H
#define VLP_APP_HOST_RUN_H

#include "app/host/job.h"

/* A buffer that the plugin is using, and the view of it that it was given. */
typedef struct vlp_hold {
    vlp_buffer *buffer;
    vlp_array view;
} vlp_hold;

typedef struct vlp_run_state {
    vlp_run run; /* first, so that the plugin's pointer leads back here */
    vlp_job *job;
    vlp_device *device;
    vlp_input inputs[VLP_MAX_PORTS];
    vlp_input remembered[VLP_MAX_PORTS]; /* the views of each scene input */
    GPtrArray *holds;                    /* of vlp_hold */
    GHashTable *kernels;                 /* OpenCL's */
    GPtrArray *calibrations;             /* that the plugin was given */
    void *extension;                     /* the backend's table */
    bool *handed_over;                   /* by view */
    gint64 paused_us;
    GError *error; /* the first */
} vlp_run_state;

extern const vlp_host VLP_HOST_CALLS;

/* Calls the job's run function for its backend, and checks what it made. */
bool vlp_run_operation(vlp_job *job, GError **error);

/* Where to put an error so that the run keeps its first. */
GError **vlp_run_error(vlp_run_state *state);
/* Stops the clock, after waiting for queued work so that it is still counted. */
void vlp_run_pause(vlp_run_state *state);
void vlp_run_resume(vlp_run_state *state);
bool vlp_run_hand_over(vlp_run_state *state, int64_t item);

/* vlp_host.extension */
const void *vlp_run_extension(vlp_run *run, const char *name);

#endif
