/* The operations of all plugins that were found. Read-only once loaded. */
#ifndef VLP_APP_HOST_REGISTRY_H
#define VLP_APP_HOST_REGISTRY_H

#include "app/host/declaration.h"

typedef struct vlp_registry {
    GArray *operations;  /* of vlp_declaration, by name */
    GPtrArray *problems; /* of text: why a file or operation was skipped */
    GPtrArray *files;
} vlp_registry;

/* Loads the folders of VOXLOUPE_PLUGIN_PATH and then the bundled plugins. The first operation of
 * a name wins, so a user's plugin keeps working when a later release bundles its name. */
vlp_registry *vlp_registry_load(void);
void vlp_registry_free(vlp_registry *registry);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_registry, vlp_registry_free)

const vlp_declaration *vlp_registry_find(const vlp_registry *registry, const char *name);

static inline const vlp_declaration *vlp_registry_at(const vlp_registry *registry, size_t index) {
    return &g_array_index(registry->operations, vlp_declaration, index);
}

#endif
