/* The files that a command reads and means to write, for refusing a clash before any work. */
#ifndef VLP_APP_HOST_CLAIMS_H
#define VLP_APP_HOST_CLAIMS_H

#include "app/host/value.h"

typedef struct vlp_claims {
    GHashTable *inputs, *outputs;
} vlp_claims;

vlp_claims vlp_claims_new(void);
void vlp_claims_clear(vlp_claims *claims);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_claims, vlp_claims_clear)

/* Add every input first. `path` may be NULL. */
void vlp_claims_add_input(vlp_claims *claims, const char *path);
void vlp_claims_add_inputs(vlp_claims *claims, const GPtrArray *paths);
bool vlp_claims_add_output(vlp_claims *claims, const char *path, GError **error);
bool vlp_claims_add_outputs(vlp_claims *claims, const GPtrArray *paths, GError **error);

/* Adds copies of the paths of the cameras and the images that views or a scene refer to. */
void vlp_value_list_files(const vlp_value *value, GPtrArray *paths);

#endif
