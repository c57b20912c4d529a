/* What the host keeps while an operation runs: the memory in use, the clock and the first error. */
#pragma once

#include "app/host/jobs/state/job_state.h"

/* A buffer that the plugin is using, and the view of it that it was given. */
typedef struct vlp_hold {
    vlp_buffer *buffer;
    vlp_array view;
    bool outlives_item; /* it was there before the open item */
} vlp_hold;

/* Of an array that a call has given. */
static inline const vlp_hold *vlp_hold_of(const vlp_array *view) {
    return (const vlp_hold *)((const char *)view - offsetof(vlp_hold, view));
}

typedef struct vlp_run_state {
    vlp_run run;    /* first, so that the plugin's pointer leads back here */
    vlp_host calls; /* this process's own, to which a run is pointed at first */
    vlp_job *job;
    vlp_device *device;
    vlp_input inputs[VLP_MAX_PORTS];
    vlp_input remembered[VLP_MAX_PORTS]; /* the views of each scene input */
    GPtrArray *holds;                    /* of vlp_hold */
    GHashTable *kernels;                 /* OpenCL's */
    GPtrArray *calibrations;             /* that the plugin was given */
    void *extension;                     /* the backend's table */
    bool *handed_over;                   /* by view: whether its outputs are finished */
    gint64 paused_us;
    struct {
        vlp_value *set_aside; /* the output that an interim one now stands in for, or NULL */
        int port;
        gint64 begun_us;
        bool has_failed;
    } interim;
    struct vlp_item_calls *items; /* NULL until a stage begins */
    GError *error;                /* the first, which is the one that the user sees */
} vlp_run_state;

static inline vlp_run_state *vlp_state_of(vlp_run *run) {
    return (vlp_run_state *)run;
}

/* Where to put an error so that the run keeps its first. */
GError **vlp_run_error(vlp_run_state *state);
/* Returns once the work that is queued on its device is done. */
void vlp_run_wait(vlp_run_state *state);
/* Stops the clock, after waiting for queued work so that it is still counted. */
void vlp_run_pause(vlp_run_state *state);
void vlp_run_resume(vlp_run_state *state);
/* The error of releasing or keeping what is neither scratch nor was read. */
void vlp_run_refuse_memory(vlp_run_state *state);

static inline vlp_shape vlp_scratch_shape(size_t bytes) {
    return (vlp_shape){{(int64_t)CLAMP(bytes, 1, (size_t)INT64_MAX)}, 1, 1, VLP_U8};
}
