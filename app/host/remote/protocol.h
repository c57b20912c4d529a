/* The bodies of the messages that start and end a run in a worker, and of one answer. */
#pragma once

#include "app/host/jobs/state/job_state.h"
#include "app/host/process/channel.h"

/* The sums to pool follow it, if any, and then the text of each setting that has one. The message's
 * `number` is the size of this struct, by which a worker of another build knows that it cannot read
 * it. */
typedef struct vlp_run_request {
    vlp_settings settings;
    vlp_backend backend;
    int threads;
    bool pools;
    size_t sum_count;
    vlp_trial trial;
    bool takes_previews;
} vlp_run_request;

typedef struct vlp_run_result {
    vlp_status status;
    double compute_ms;
    size_t least_left; /* on the backend, at the worker's peak */
    vlp_trial trial;
} vlp_run_result;

typedef struct vlp_flat_calibration {
    vlp_calibration calibration; /* whose pointers mean nothing until the receiver sets them */
    vlp_camera cameras[2], rectified[2];
} vlp_flat_calibration;
