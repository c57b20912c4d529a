/* A folder of results, each under its key, within a limit on their size. Those that were used
 * longest ago make room. Only files that have a store's names and signatures are ever removed, so
 * the folder may hold anything else. Any thread may call these, and several programs at once. */
#pragma once

#include "app/host/store/result.h"

#define VLP_STORE_EXTENSION ".results"

/* The store that goes with the session at that path. */
char *vlp_store_beside(const char *session);
char *vlp_store_path(const char *folder, vlp_key key);
/* NULL if it has none that can be read. */
vlp_result *vlp_store_load(const char *folder, vlp_runtime *runtime, vlp_key key);
/* `needed` holds the vlp_key of each result that must not make room. */
bool vlp_store_keep(const char *folder, size_t max_bytes, const vlp_result *result,
                    const GArray *needed, GError **error);
/* The same with no limit. It leaves the drafts of killed processes, and so lists no folder. */
bool vlp_store_add(const char *folder, const vlp_result *result, GError **error);
/* Removes all of its results. */
void vlp_store_clear(const char *folder);
