/* Locks would need a descriptor for each folder, and some shared file systems do not carry them. */
#include "scene/io/drafts.h"

#include <errno.h>
#include <glib.h>
#include <signal.h>
#include <unistd.h>

char *vlp_drafts_prefix(void) {
    g_autofree char *boot = NULL;
    g_file_get_contents("/proc/sys/kernel/random/boot_id", &boot, NULL, NULL);
    g_autofree char *container = g_file_read_link("/proc/self/ns/pid", NULL);
    g_autofree char *place = g_strconcat(g_get_host_name(), boot, container, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, place, -1);
    return g_strdup_printf(".voxloupe-%.12s-", sum);
}

char *vlp_draft_template(const char *folder, const char *prefix) {
    return g_strdup_printf("%s/%s%d-XXXXXX", folder, prefix, (int)getpid());
}

bool vlp_draft_try(const char *folder) {
    g_autofree char *prefix = vlp_drafts_prefix(), *draft = vlp_draft_template(folder, prefix);
    const int descriptor = g_mkstemp(draft);
    if (descriptor < 0)
        return false;
    close(descriptor);
    return unlink(draft) == 0;
}

static bool has_ended(const char *process) {
    const gint64 id = g_ascii_strtoll(process, NULL, 10);
    return id > 0 && id <= G_MAXINT && kill((pid_t)id, 0) != 0 && errno == ESRCH;
}

/* `prefix` is NULL for all. */
static void remove_drafts(const char *folder, const char *prefix) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (prefix ? g_str_has_prefix(name, prefix) && has_ended(name + strlen(prefix))
                   : g_regex_match_simple("^\\.voxloupe-[0-9a-f]{12}-[0-9]+-.{6}\\z", name,
                                          G_REGEX_RAW, 0)) {
            g_autofree char *path = g_build_filename(folder, name, NULL);
            unlink(path);
        }
}

void vlp_drafts_sweep(const char *folder, const char *prefix) {
    remove_drafts(folder, prefix);
}

void vlp_drafts_remove_all(const char *folder) {
    remove_drafts(folder, NULL);
}
