#include "app/host/store/checksums.h"

#include "app/host/registry/library.h"
#include "scene/io/json.h"
#include "scene/io/text.h"

#include <glib/gstdio.h>

enum { MOST_FILES = 100000, MOST_MIB = 16 };
/* Some file systems tell the time so coarsely that a younger file could change and keep its stamp.
 */
enum { LEAST_AGE_S = 2 };

struct vlp_checksums {
    GMutex lock;
    char *path;
    json_t *by_stamp; /* NULL until it is first needed */
    bool has_news;
};

vlp_checksums *vlp_checksums_new(const char *path) {
    vlp_checksums *checksums = g_new0(vlp_checksums, 1);
    checksums->path = g_strdup(path);
    g_mutex_init(&checksums->lock);
    return checksums;
}

void vlp_checksums_free(vlp_checksums *checksums) {
    g_mutex_clear(&checksums->lock);
    json_decref(checksums->by_stamp);
    g_free(checksums->path);
    g_free(checksums);
}

static void load(vlp_checksums *checksums) {
    json_auto_t *saved = checksums->path ? vlp_json_read(checksums->path, MOST_MIB, 0, NULL) : NULL;
    const bool serves = json_is_object(saved) && json_object_size(saved) < MOST_FILES;
    checksums->by_stamp = serves ? json_incref(saved) : json_object();
}

void vlp_checksums_describe(vlp_checksums *checksums, const char *path, GString *text) {
    GStatBuf status;
    if (g_stat(path, &status) != 0) {
        g_string_append(text, " none");
        return;
    }
    /* Archives and `cp -p` set the time of writing back, but nothing sets this one. */
    g_autofree char *written = vlp_library_stamp(path);
    g_autofree char *stamp = g_strdup_printf(
        "%s%jd.%09ld", written, (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&checksums->lock);
    if (!checksums->by_stamp)
        load(checksums);
    const json_t *known = json_object_get(checksums->by_stamp, stamp);
    const uint32_t checksum = known ? (uint32_t)json_integer_value(known) : vlp_file_checksum(path);
    if (!known && checksum && g_get_real_time() / G_USEC_PER_SEC - status.st_ctime > LEAST_AGE_S) {
        json_object_set_new(checksums->by_stamp, stamp, json_integer(checksum));
        checksums->has_news = true;
    }
    g_string_append_printf(text, " %jd:%08x", (intmax_t)status.st_size, checksum);
}

void vlp_checksums_save(vlp_checksums *checksums) {
    g_mutex_lock(&checksums->lock);
    json_auto_t *copy =
        checksums->path && checksums->has_news ? json_deep_copy(checksums->by_stamp) : NULL;
    checksums->has_news = false;
    g_mutex_unlock(&checksums->lock);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    if (copy && vlp_json_write(staging, checksums->path, copy, NULL))
        vlp_staging_commit(staging, NULL);
}
