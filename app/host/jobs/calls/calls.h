/* The calls of vlp_host. A plugin's mistakes in using them become errors of the run. */
#pragma once

#include "app/host/jobs/state/run_state.h"

#include <voxloupe/interim.h>
#include <voxloupe/items.h>

/* Each fills in the calls that the file of its name defines. */
void vlp_calls_add_inputs(vlp_host *calls);
void vlp_calls_add_outputs(vlp_host *calls);
void vlp_calls_add_views(vlp_host *calls);
void vlp_calls_add_placement(vlp_host *calls);
void vlp_calls_add_memory(vlp_host *calls);
void vlp_calls_add_reports(vlp_host *calls);
void vlp_calls_add_extensions(vlp_host *calls);
extern const vlp_interim VLP_HOSTS_INTERIM;
extern const vlp_items VLP_HOSTS_ITEMS;

/* Turns the progress of an item, if one is open, into that of the run. */
void vlp_run_widen_progress(const vlp_run_state *state, vlp_progress *progress);
/* Once the plugin has returned. False if the outputs are another process's to make. */
bool vlp_run_end_items(vlp_run_state *state);

/* Checks an item of an output that has been written, and completes its value. */
bool vlp_output_finish(const vlp_job *job, int port, int64_t item, GError **error);
/* Puts back the output that an interim one stands in for, and gives the latter; or NULL. */
vlp_value *vlp_run_take_interim(vlp_run_state *state);
/* Checks every output once the plugin has returned, and hands over the views that it has not. */
void vlp_run_finish_outputs(vlp_run_state *state);
/* These are `read`, `write`, `kept` and `keep` on buffers, for a worker to be given. Each buffer
 * that they return is a new reference. */
vlp_buffer *vlp_run_part(vlp_run *run, const char *port, int64_t item, const char *part);
vlp_buffer *vlp_run_output_part(vlp_run *run, const char *port, int64_t item, const char *part,
                                const vlp_shape *shape, vlp_backend where, bool is_shared);
vlp_buffer *vlp_run_kept(vlp_run *run, const char *port, const char *key);
void vlp_run_keep(vlp_run *run, const char *port, const char *key, vlp_buffer *buffer);
