/* An output as a run finds it. */
#pragma once

#include "app/host/jobs/state/job_state.h"

vlp_value *vlp_output_new(const vlp_job *job, const vlp_port *port);
