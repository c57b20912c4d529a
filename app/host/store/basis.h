/* All that a step's result depends on, which gives its key. No path counts, so that a project can
 * be moved or copied with its results. */
#pragma once

#include "app/host/store/checksums.h"
#include "app/host/store/result.h"
#include "app/host/values/sources.h"

/* Where a job's inputs and its code come from. It holds a reference to each of its sources. */
typedef struct vlp_origins {
    struct {
        vlp_sources *sources; /* of a file; NULL for a step's output, or for no input */
        double depth_scale, disparity_scale;
        vlp_key identity; /* of that step's result, or empty if it has none */
        const char *output;
    } inputs[VLP_MAX_PORTS];
    vlp_sources *parameters;  /* the files that they name */
    const char *plugin_stamp; /* from when it was loaded */
} vlp_origins;

void vlp_origins_clear(vlp_origins *origins);
/* Whether those files still hold what the job was given. */
bool vlp_origins_are_current(const vlp_origins *origins, const vlp_job *job);
/* Whether all the photographs that a result refers to are its job's, and not copies elsewhere. */
bool vlp_origins_cover(const vlp_origins *origins, const vlp_job *job, const vlp_result *result);

/* An object of digests: "plugin", "parameters", and "inputs" by their keys. It reads the files.
 * NULL if the job is cancelled, or if an input has changed or has no identity. */
json_t *vlp_basis_of(const vlp_origins *origins, const vlp_job *job, vlp_checksums *checksums);
vlp_key vlp_basis_key(const json_t *basis);
/* As in "its input 'views' has changed". NULL if they agree, or if either is NULL. */
char *vlp_basis_difference(const json_t *earlier, const json_t *later);
