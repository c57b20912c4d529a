/* Keeps the poses that a later step needs in the work folder, so that a command which goes on from
 * that step's items does not first find them again. */
#pragma once

#include "app/host/jobs/job.h"

/* As vlp_job_run, for a job with a work folder. Only one that took `least_ms` is kept. */
bool vlp_job_run_or_resume(vlp_job *job, double least_ms, GError **error);
