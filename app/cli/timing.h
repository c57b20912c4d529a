/* Runs a job for the command line: timed, with progress, and until it is interrupted. */
#ifndef VLP_APP_CLI_TIMING_H
#define VLP_APP_CLI_TIMING_H

#include "app/cli/outputs.h"

/* The job's place among those that share a meter. */
typedef struct vlp_turn {
    vlp_meter *meter;
    size_t index, count;
} vlp_turn;

/* Runs it once, or `repeat` times after a warm-up, and leaves the median in its `compute_ms`. Only
 * the last run's views go to `outputs`; if that is NULL they stay in the job. */
bool vlp_run_timed(vlp_job *job, vlp_outputs *outputs, int repeat, vlp_turn turn, GError **error);

#endif
