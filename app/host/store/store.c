#include "app/host/store/store.h"

#include "app/host/store/result_file.h"
#include "scene/io/octree/vlp/vlp.h"
#include "scene/io/text.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

typedef struct own_file {
    char *path;
    vlp_key key;
    size_t bytes;
    gint64 used_ns;
} own_file;

char *vlp_store_beside(const char *session) {
    g_autofree char *stem =
        vlp_path_has_extension(session, ".json") ? vlp_path_stem(session) : g_strdup(session);
    return g_strconcat(stem, VLP_STORE_EXTENSION, NULL);
}

char *vlp_store_path(const char *folder, vlp_key key) {
    g_autofree char *name = g_strconcat(key.text, ".result", NULL);
    return g_build_filename(folder, name, NULL);
}

static void mark_as_used(const char *path) {
    utimensat(AT_FDCWD, path, NULL, AT_SYMLINK_NOFOLLOW);
}

vlp_result *vlp_store_load(const char *folder, vlp_runtime *runtime, vlp_key key) {
    g_autofree char *path = vlp_store_path(folder, key);
    vlp_result *result = vlp_result_read(runtime, path, NULL);
    if (!result)
        return NULL;
    result->key = key;
    mark_as_used(path);
    for (int index = 0; index < result->count; index++) {
        g_autofree char *scene = vlp_result_scene_path(path, index);
        if (result->values[index]->scene)
            mark_as_used(scene);
    }
    return result;
}

/* A link is never one. Results of other versions start alike, and are the store's own too. */
static bool has_own_signature(const char *path, struct stat *status) {
    const char *magic = vlp_path_has_extension(path, ".vlp") ? VLP_NATIVE_MAGIC : VLP_RESULT_MAGIC;
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    char start[8];
    const bool is_own = descriptor >= 0 && fstat(descriptor, status) == 0 &&
                        S_ISREG(status->st_mode) &&
                        read(descriptor, start, sizeof start) == sizeof start &&
                        memcmp(start, magic, sizeof start) == 0;
    if (descriptor >= 0)
        close(descriptor);
    return is_own;
}

static void own_file_clear(void *file) {
    g_free(((own_file *)file)->path);
}

static int compare_use(const void *a, const void *b) {
    const gint64 one = ((const own_file *)a)->used_ns, other = ((const own_file *)b)->used_ns;
    return (one > other) - (one < other);
}

/* The longest unused first. */
static GArray *list_own_files(const char *folder) {
    GArray *files = g_array_new(FALSE, FALSE, sizeof(own_file));
    g_array_set_clear_func(files, own_file_clear);
    g_autoptr(GRegex) pattern =
        g_regex_new("^[0-9a-f]{32}(\\.result|-[0-9]+\\.vlp)\\z", G_REGEX_RAW, 0, NULL);
    g_autoptr(GPtrArray) names = vlp_folder_list(folder, NULL);
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        struct stat status;
        if (!g_regex_match(pattern, names->pdata[index], 0, NULL) ||
            !has_own_signature(path, &status))
            continue;
        own_file file = {g_steal_pointer(&path), .bytes = (size_t)status.st_size,
                         .used_ns = status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec};
        g_strlcpy(file.key.text, names->pdata[index], sizeof file.key.text);
        g_array_append_val(files, file);
    }
    g_array_sort(files, compare_use);
    return files;
}

static bool is_among(vlp_key key, const GArray *keys) {
    for (guint index = 0; index < keys->len; index++)
        if (strcmp(g_array_index(keys, vlp_key, index).text, key.text) == 0)
            return true;
    return false;
}

/* If the newest does not fit beside those that are needed, it goes itself, and this is false. */
static bool trim(const char *folder, size_t max_bytes, vlp_key newest, const GArray *needed) {
    g_autoptr(GArray) files = list_own_files(folder);
    size_t total = 0, least = 0;
    for (guint index = 0; index < files->len; index++) {
        const own_file *file = &g_array_index(files, own_file, index);
        total += file->bytes;
        if (strcmp(file->key.text, newest.text) == 0 || is_among(file->key, needed))
            least += file->bytes;
    }
    const bool fits = least <= max_bytes;
    for (guint index = 0; !fits && index < files->len; index++) {
        const own_file *file = &g_array_index(files, own_file, index);
        if (strcmp(file->key.text, newest.text) == 0 && g_unlink(file->path) == 0)
            total -= file->bytes;
    }
    for (guint index = 0; total > max_bytes && index < files->len; index++) {
        const own_file *file = &g_array_index(files, own_file, index);
        if (strcmp(file->key.text, newest.text) != 0 && !is_among(file->key, needed) &&
            g_unlink(file->path) == 0)
            total -= file->bytes;
    }
    return fits;
}

static bool write_result(const char *folder, const vlp_result *result, bool sweeps,
                         GError **error) {
    g_autofree char *path = vlp_store_path(folder, result->key);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    if (!sweeps)
        vlp_staging_skip_sweeping(staging);
    return vlp_result_write(staging, path, result, error) && vlp_staging_commit(staging, error);
}

bool vlp_store_keep(const char *folder, size_t max_bytes, const vlp_result *result,
                    const GArray *needed, GError **error) {
    g_autofree char *limit = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);
    if (!write_result(folder, result, true, error))
        return false;
    return trim(folder, max_bytes, result->key, needed) ||
           VLP_REFUSE(error, "%s has no room for it within %s (--max-results)", folder, limit);
}

bool vlp_store_add(const char *folder, const vlp_result *result, GError **error) {
    return write_result(folder, result, false, error);
}

void vlp_store_clear(const char *folder) {
    g_autoptr(GArray) files = list_own_files(folder);
    for (guint index = 0; index < files->len; index++)
        g_unlink(g_array_index(files, own_file, index).path);
}
