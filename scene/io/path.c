#include "scene/io/path.h"

#include "scene/io/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

char *vlp_path_absolute(const char *path) {
    g_autofree char *spelled = g_canonicalize_filename(path, NULL);
    g_autofree char *file = vlp_file_identity(path), *spelled_file = vlp_file_identity(spelled);
    /* A ".." after a link does not lead where its spelling says. */
    char *real = strcmp(file, spelled_file) == 0 ? NULL : realpath(path, NULL);
    return real ? real : g_steal_pointer(&spelled);
}

char *vlp_path_folder(const char *path) {
    g_autofree char *target =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? realpath(path, NULL) : NULL;
    g_autofree char *folder = g_path_get_dirname(target ? target : path);
    return vlp_path_absolute(folder);
}

char *vlp_path_existing_folder(const char *path) {
    char *folder = g_path_get_dirname(path);
    while (access(folder, F_OK) != 0 && errno == ENOENT) {
        g_autofree char *missing = folder;
        folder = g_path_get_dirname(missing);
    }
    return folder;
}

char *vlp_path_relative(const char *folder, const char *path) {
    g_autofree char *to = vlp_path_absolute(path), *from = g_build_filename(folder, "/", NULL);
    size_t shared = 0;
    for (size_t index = 0; from[index] && from[index] == to[index]; index++)
        shared = from[index] == '/' ? index + 1 : shared;
    GString *way = g_string_new(NULL);
    for (const char *rest = from + shared; *rest; rest++)
        if (*rest == '/')
            g_string_append(way, "../");
    return g_string_free(g_string_append(way, to + shared), FALSE);
}
