#include "app/host/registry/description_cache.h"

#include <string.h>

static char *path_of(vlp_cache_key key) {
    g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, key.name, -1);
    return g_build_filename(g_get_user_cache_dir(), "voxloupe", "plugins", name, NULL);
}

/* The file's first line. It vouches for the version and the content at once. */
static char *seal_of(vlp_cache_key key, const void *content, size_t size) {
    return g_compute_hmac_for_data(G_CHECKSUM_SHA256, (const guchar *)key.version,
                                   strlen(key.version), content, size);
}

GBytes *vlp_description_cache_read(vlp_cache_key key) {
    g_autofree char *path = path_of(key), *text = NULL;
    size_t size;
    char *content = g_file_get_contents(path, &text, &size, NULL) ? strchr(text, '\n') : NULL;
    if (!content)
        return NULL;
    *content++ = '\0';
    size -= (size_t)(content - text);
    g_autofree char *seal = seal_of(key, content, size);
    return strcmp(seal, text) == 0 ? g_bytes_new(content, size) : NULL;
}

void vlp_description_cache_write(vlp_cache_key key, GBytes *content) {
    size_t size;
    const char *bytes = g_bytes_get_data(content, &size);
    g_autofree char *path = path_of(key), *folder = g_path_get_dirname(path);
    g_autofree char *seal = seal_of(key, bytes, size);
    g_autoptr(GString) text = g_string_append_c(g_string_new(seal), '\n');
    g_string_append_len(text, bytes, (gssize)size);
    if (g_mkdir_with_parents(folder, 0700) == 0)
        g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_CONSISTENT,
                                 0600, NULL);
}
