#include "scene/io/stored_path.h"

#include "scene/io/path.h"

json_t *vlp_stored_text(const char *text) {
    g_autofree char *safe = g_uri_escape_string(text, "/ ", TRUE);
    return json_string(safe);
}

char *vlp_stored_text_read(const char *stored) {
    char *plain = g_uri_unescape_string(stored, NULL);
    return plain ? plain : g_strdup(stored);
}

json_t *vlp_stored_path(const char *folder, const char *path) {
    g_autofree char *way = path ? vlp_path_relative(folder, path) : NULL;
    return way ? vlp_stored_text(way) : NULL;
}

char *vlp_stored_path_find(const char *const folders[2], const char *stored) {
    if (!stored)
        return NULL;
    g_autofree char *way = vlp_stored_text_read(stored);
    g_autofree char *here = g_canonicalize_filename(way, folders[0]);
    g_autofree char *there = g_canonicalize_filename(way, folders[1]);
    const bool stayed =
        !g_file_test(here, G_FILE_TEST_EXISTS) && g_file_test(there, G_FILE_TEST_EXISTS);
    return stayed ? g_steal_pointer(&there) : g_steal_pointer(&here);
}
