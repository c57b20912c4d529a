/* The files that a job's outputs go to. None appears before all are complete. */
#ifndef VLP_APP_CLI_OUTPUTS_H
#define VLP_APP_CLI_OUTPUTS_H

#include "app/cli/terminal.h"

typedef struct vlp_outputs vlp_outputs;

/* Each port's paths are by item and already checked, or NULL for an output that is not saved. */
vlp_outputs *vlp_outputs_new(const vlp_job *job, GPtrArray *const paths[VLP_MAX_PORTS]);
/* Expands {name} in each port's pattern, which is NULL for an output that is not saved. Refuses
 * names that collide, or that would replace one of the job's inputs. */
vlp_outputs *vlp_outputs_plan(const vlp_job *job, const char *const patterns[VLP_MAX_PORTS],
                              GError **error);
void vlp_outputs_free(vlp_outputs *outputs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_outputs, vlp_outputs_free)

bool vlp_outputs_stage_view(vlp_outputs *outputs, int64_t item, GError **error);
/* Writes the outputs that are not per view, and puts every file in its place. */
bool vlp_outputs_commit(vlp_outputs *outputs, GError **error);
/* By key: a path, or a list of them for an output that is per view. */
json_t *vlp_outputs_json(const vlp_outputs *outputs);

#endif
