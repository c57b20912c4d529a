/* What a plugin declared when it was last loaded, in the user's cache folder. A Python plugin may
 * take seconds to import, and every command needs the names of its operations. */
#pragma once

#include <glib.h>

/* `name` says which plugin it is, and `version` changes whenever its declarations might. */
typedef struct vlp_cache_key {
    char *name, *version;
} vlp_cache_key;

static inline void vlp_cache_key_clear(vlp_cache_key *key) {
    g_free(key->name);
    g_free(key->version);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_cache_key, vlp_cache_key_clear)

/* NULL unless it was stored under that very key, and is undamaged. */
GBytes *vlp_description_cache_read(vlp_cache_key key);
/* Where nothing can be written, nothing is stored. */
void vlp_description_cache_write(vlp_cache_key key, GBytes *content);
