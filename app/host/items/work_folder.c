#include "app/host/items/work_folder.h"

#include "app/host/store/store.h"
#include "scene/io/drafts.h"
#include "scene/io/path.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

/* It also marks a folder as ours. */
static const char LOCK_NAME[] = "voxloupe-work.lock";
static const char RANDOM_END[] = "-XXXXXX";

struct vlp_work_folder {
    char *stem; /* the path of a lasting one, and the start of a temporary one's */
    char *path; /* NULL until it is open */
    int lock;   /* a descriptor, or -1 */
    bool lasts;
};

/* It takes over the stem. */
static vlp_work_folder *folder_new(char *stem, bool lasts) {
    vlp_work_folder *folder = g_atomic_rc_box_new(vlp_work_folder);
    *folder = (vlp_work_folder){vlp_path_absolute(stem), NULL, -1, lasts};
    g_free(stem);
    return folder;
}

vlp_work_folder *vlp_work_folder_for(const char *output, const char *parent) {
    enum { MOST_NAME_BYTES = 200 };
    g_autofree char *whole = vlp_path_absolute(output), *name = g_path_get_basename(whole);
    g_autofree char *beside = g_path_get_dirname(whole);
    /* Outputs of one name, from many folders, may share a parent. */
    g_autofree char *own =
        parent || strlen(name) > MOST_NAME_BYTES
            ? g_strdup_printf("%.*s-%.8s.work", MOST_NAME_BYTES, name, vlp_key_of_text(whole).text)
            : g_strconcat(name, ".work", NULL);
    return folder_new(g_build_filename(parent ? parent : beside, own, NULL), true);
}

vlp_work_folder *vlp_work_folder_temporary(const char *parent) {
    return folder_new(g_build_filename(parent ? parent : g_get_tmp_dir(), "voxloupe.work", NULL),
                      false);
}

vlp_work_folder *vlp_work_folder_join(const char *path, GError **error) {
    g_autoptr(vlp_work_folder) folder = folder_new(g_strdup(path), true);
    if (!vlp_work_folder_exists(folder))
        return VLP_REFUSE_NULL(
            error,
            "it does not see the work folder %s; name a place that all machines share with --work",
            path);
    folder->path = g_strdup(path);
    return g_steal_pointer(&folder);
}

vlp_work_folder *vlp_work_folder_ref(vlp_work_folder *folder) {
    return g_atomic_rc_box_acquire(folder);
}

/* A descriptor, or -1 with errno, which is EWOULDBLOCK if the folder is another's. Some shared file
 * systems carry no locks. One may work in those, but not take a folder there to be abandoned. */
static int take_lock(const char *path, bool to_work) {
    g_autofree char *name = g_build_filename(path, LOCK_NAME, NULL);
    const int lock = open(name, O_RDWR | O_CLOEXEC | O_NOFOLLOW | (to_work ? O_CREAT : 0), 0666);
    struct stat status;
    if (lock < 0 || ((flock(lock, LOCK_EX | LOCK_NB) == 0 || (to_work && errno != EWOULDBLOCK)) &&
                     fstat(lock, &status) == 0 && status.st_nlink > 0))
        return lock;
    close(lock);
    errno = EWOULDBLOCK;
    return -1;
}

/* Anything else that it holds stays, and the folder with it. */
static void remove_locked(const char *path, int lock) {
    g_autofree char *name = g_build_filename(path, LOCK_NAME, NULL);
    vlp_store_clear(path);
    vlp_drafts_remove_all(path);
    g_unlink(name);
    close(lock);
    g_rmdir(path);
}

static void remove_if_abandoned(const char *path) {
    GStatBuf status;
    const bool is_own =
        g_lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid();
    const int lock = is_own ? take_lock(path, false) : -1;
    if (lock >= 0)
        remove_locked(path, lock);
}

/* The temporary ones of commands that were killed. */
static void sweep(const char *stem) {
    g_autofree char *parent = g_path_get_dirname(stem), *start = g_path_get_basename(stem);
    g_autoptr(GDir) listing = g_dir_open(parent, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (g_str_has_prefix(name, start) && name[strlen(start)] == *RANDOM_END &&
            strlen(name) == strlen(start) + strlen(RANDOM_END)) {
            g_autofree char *path = g_build_filename(parent, name, NULL);
            remove_if_abandoned(path);
        }
}

static void folder_clear(void *memory) {
    vlp_work_folder *folder = memory;
    if (folder->lock >= 0 && folder->lasts)
        close(folder->lock);
    else if (folder->lock >= 0)
        remove_locked(folder->path, folder->lock);
    g_free(folder->stem);
    g_free(folder->path);
}

void vlp_work_folder_unref(void *folder) {
    g_atomic_rc_box_release_full(folder, folder_clear);
}

bool vlp_work_folder_exists(const vlp_work_folder *folder) {
    g_autofree char *lock = g_build_filename(folder->stem, LOCK_NAME, NULL);
    return folder->path || (folder->lasts && g_file_test(lock, G_FILE_TEST_EXISTS));
}

/* A folder of the user's may have its name, and hold results that only look like its own. */
static bool is_taken(const vlp_work_folder *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder->stem, 0, NULL);
    return g_file_test(folder->stem, G_FILE_TEST_EXISTS) && !vlp_work_folder_exists(folder) &&
           (!listing || g_dir_read_name(listing)) && !vlp_work_folder_exists(folder);
}

static const char *open_at(vlp_work_folder *folder, char *path, bool is_made, GError **error) {
    folder->lock = is_made ? take_lock(path, true) : -1;
    if (folder->lock >= 0)
        return folder->path = path;
    VLP_REFUSE(error, "%s: cannot keep finished work there: %s", path, g_strerror(errno));
    g_free(path);
    return NULL;
}

const char *vlp_work_folder_open(vlp_work_folder *folder, GError **error) {
    if (folder->path)
        return folder->path;
    if (folder->lasts && is_taken(folder))
        return VLP_REFUSE_NULL(error,
                               "%s is in the way of the work folder; move it, or name another "
                               "place with --work",
                               folder->stem);
    sweep(folder->stem);
    if (folder->lasts && open_at(folder, g_strdup(folder->stem),
                                 g_mkdir_with_parents(folder->stem, 0777) == 0, NULL))
        return folder->path;
    folder->lasts = false;
    g_autofree char *parent = g_path_get_dirname(folder->stem);
    char *path = g_strconcat(folder->stem, RANDOM_END, NULL);
    return open_at(folder, path, g_mkdir_with_parents(parent, 0777) == 0 && g_mkdtemp(path), error);
}

const char *vlp_work_folder_kept(const vlp_work_folder *folder) {
    return folder->lasts ? folder->path : NULL;
}

void vlp_work_folder_discard(vlp_work_folder *folder) {
    if (folder->lasts && !folder->path)
        remove_if_abandoned(folder->stem);
    folder->lasts = false;
}
