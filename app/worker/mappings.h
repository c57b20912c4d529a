/* The host's outputs as the worker maps them. The host reuses its memory from run to run, so the
 * mappings are kept. Between uses they allow no access, so that a stale pointer cannot spoil an
 * earlier result. */
#pragma once

#include <glib.h>

typedef struct vlp_mappings vlp_mappings;

vlp_mappings *vlp_mappings_new(void);
void vlp_mappings_free(vlp_mappings *mappings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(vlp_mappings, vlp_mappings_free)

/* Writable memory, or NULL. The descriptor stays the caller's. */
void *vlp_mappings_open(vlp_mappings *mappings, int descriptor, size_t bytes);
void vlp_mappings_close(vlp_mappings *mappings, void *data);
