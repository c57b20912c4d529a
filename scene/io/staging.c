#include "scene/io/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct staged_file {
    char *temporary, *path;
} staged_file;

struct vlp_staging {
    GArray *files;     /* of staged_file, in the order written */
    GHashTable *paths; /* the same, for finding a path that is named twice */
};

vlp_staging *vlp_staging_new(void) {
    vlp_staging *staging = g_new(vlp_staging, 1);
    staging->files = g_array_new(FALSE, FALSE, sizeof(staged_file));
    staging->paths = g_hash_table_new(g_str_hash, g_str_equal);
    return staging;
}

void vlp_staging_free(vlp_staging *staging) {
    for (guint index = 0; index < staging->files->len; index++) {
        staged_file *file = &g_array_index(staging->files, staged_file, index);
        if (file->temporary)
            g_unlink(file->temporary);
        g_free(file->temporary);
        g_free(file->path);
    }
    g_array_unref(staging->files);
    g_hash_table_unref(staging->paths);
    g_free(staging);
}

static bool cannot_write(GError **error) {
    return VLP_REFUSE(error, "cannot be written: %s", g_strerror(errno));
}

/* Writing through a link replaces what it points to, and leaves the link. */
static char *resolve(const char *path) {
    char *real = realpath(path, NULL);
    return real ? real : g_canonicalize_filename(path, NULL);
}

static FILE *create(vlp_staging *staging, const char *named, GError **error) {
    g_autofree char *path = resolve(named);
    g_autofree char *folder = g_path_get_dirname(path);
    GStatBuf earlier;
    const bool replaces = g_stat(path, &earlier) == 0;
    if (g_hash_table_contains(staging->paths, path)) {
        VLP_REFUSE(error, "two outputs have this name");
        return NULL;
    }
    if (replaces && !S_ISREG(earlier.st_mode)) {
        VLP_REFUSE(error, "cannot be written: a folder or device has this name");
        return NULL;
    }
    g_autofree char *temporary = g_build_filename(folder, ".voxloupe-XXXXXX", NULL);
    const int mode = replaces ? (int)(earlier.st_mode & 0777) : 0666;
    const int descriptor = g_mkdir_with_parents(folder, 0777) == 0
                               ? g_mkstemp_full(temporary, O_RDWR | O_CLOEXEC, mode)
                               : -1;
    if (descriptor < 0) {
        cannot_write(error);
        return NULL;
    }
    const staged_file file = {g_steal_pointer(&temporary), g_steal_pointer(&path)};
    g_array_append_val(staging->files, file);
    g_hash_table_add(staging->paths, file.path);
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        cannot_write(error);
        close(descriptor);
    }
    return stream;
}

bool vlp_staging_write(vlp_staging *staging, const char *path, vlp_file_writer writer,
                       const void *content, GError **error) {
    FILE *file = create(staging, path, error);
    if (!file)
        return vlp_blame(error, path);
    bool written = writer(file, content, error);
    if (written && (fflush(file) != 0 || ferror(file) || fsync(fileno(file)) != 0))
        written = cannot_write(error);
    if (fclose(file) != 0 && written)
        written = cannot_write(error);
    return written || vlp_blame(error, path);
}

typedef struct byte_span {
    const void *bytes;
    size_t size;
} byte_span;

static bool write_span(FILE *file, const void *content, GError **error) {
    const byte_span *span = content;
    return fwrite(span->bytes, 1, span->size, file) == span->size || cannot_write(error);
}

bool vlp_staging_write_bytes(vlp_staging *staging, const char *path, const void *bytes, size_t size,
                             GError **error) {
    return vlp_staging_write(staging, path, write_span, &(byte_span){bytes, size}, error);
}

bool vlp_staging_commit(vlp_staging *staging, GError **error) {
    for (guint index = 0; index < staging->files->len; index++) {
        staged_file *file = &g_array_index(staging->files, staged_file, index);
        if (file->temporary && g_rename(file->temporary, file->path) != 0) {
            cannot_write(error);
            return vlp_blame(error, file->path);
        }
        g_free(file->temporary);
        file->temporary = NULL;
    }
    return true;
}
