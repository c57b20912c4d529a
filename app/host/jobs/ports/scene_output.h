/* A scene that an operation makes. Its parts stay where they were written. Private to app/host.
 * A `job` is NULL for one that the library's caller makes. */
#pragma once

#include "app/host/jobs/state/job_state.h"

/* It has no blocks yet. */
vlp_value *vlp_scene_output_new(vlp_runtime *runtime, const char *name);
/* `output` is whatever the plugin named: it may be NULL or no scene. */
bool vlp_scene_output_add_block(const vlp_job *job, vlp_value *output, const vlp_block *block,
                                GError **error);
/* Checks what was written, and adds what the scene takes from the job's inputs. */
bool vlp_scene_output_finish(const vlp_job *job, vlp_value *output, GError **error);
