/* The operations of all plugins that were found. Read-only once loaded. */
#pragma once

#include "app/host/registry/library.h"

typedef struct vlp_registry {
    GPtrArray *operations; /* of vlp_declaration, by name */
    GPtrArray *problems;   /* of text: why a file or operation was skipped */
    GPtrArray *libraries;  /* in the order found */
    GPtrArray *owned;      /* those that no earlier registry had */
    vlp_isolation isolation;
    char *folders; /* of users' plugins, between colons; NULL for VOXLOUPE_PLUGIN_PATH */
} vlp_registry;

/* Loads the folders and files of VOXLOUPE_PLUGIN_PATH and then the bundled plugins, which alone run
 * in this process. The first operation of a name wins, so a user's plugin keeps working when a
 * later release bundles its name. `isolation` is for users' plugins; NULL is the usual one. */
vlp_registry *vlp_registry_load(const vlp_isolation *isolation);
/* The same, with `folders` in place of that variable unless it is NULL. */
vlp_registry *vlp_registry_load_from(const char *folders, vlp_isolation isolation);
void vlp_registry_free(void *memory);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_registry, vlp_registry_free)

/* A text that changes when a user's plugin is built. NULL if none could ever be reloaded. */
char *vlp_registry_survey(const vlp_registry *registry);
/* Loads the files that have changed, and shares the rest with `earlier`, which must outlive it.
 * An operation that has gone or no longer loads stays listed, for the steps that use it. */
vlp_registry *vlp_registry_reload(const vlp_registry *earlier);

const vlp_declaration *vlp_registry_find(const vlp_registry *registry, const char *name);

static inline const vlp_declaration *vlp_registry_at(const vlp_registry *registry, size_t index) {
    return registry->operations->pdata[index];
}
