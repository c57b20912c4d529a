/* Runs a job: checks its inputs, chooses a backend, and makes its outputs. The command line, the
 * viewer and libvoxloupe all work through jobs. */
#pragma once

#include "app/host/jobs/state/job_state.h"

bool vlp_port_accepts(const vlp_port *port, const vlp_value *value);
/* Refuses bare photographs, unless the port takes them. */
bool vlp_port_check_posed(const vlp_port *port, const vlp_value *value, GError **error);
/* Sets `backend`. A named backend never falls back. Running does this too. */
bool vlp_job_choose_backend(vlp_job *job, GError **error);
/* Replaces any earlier results. After a failure there are no outputs. */
bool vlp_job_run(vlp_job *job, GError **error);
/* Runs a new job's vlp_operation.pool instead, which leaves only metrics and warnings. */
bool vlp_job_pool(vlp_job *job, const GArray *sums, GError **error);
