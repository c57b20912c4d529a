/* The files that a command reads and means to write, for refusing a clash before any work. */
#ifndef VLP_APP_CLI_CLAIMS_H
#define VLP_APP_CLI_CLAIMS_H

#include "scene/error.h"

typedef struct vlp_claims {
    GHashTable *inputs, *outputs;
} vlp_claims;

vlp_claims vlp_claims_new(void);
void vlp_claims_clear(vlp_claims *claims);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_claims, vlp_claims_clear)

/* Add every input first. `path` may be NULL. */
void vlp_claims_add_input(vlp_claims *claims, const char *path);
bool vlp_claims_add_output(vlp_claims *claims, const char *path, GError **error);

#endif
