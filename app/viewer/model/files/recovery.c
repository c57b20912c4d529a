/* Keeps a copy of unsaved work in the user's state folder, and offers those that viewers which
 * ended without asking have left. A viewer holds a lock beside its copy for as long as it lives. */
#include "app/host/session/paths.h"
#include "app/viewer/model/files/files.h"
#include "scene/io/staging.h"
#include "scene/io/text.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { MOST_NAMES = 3 };

typedef struct copying {
    vlp_task task;
    char *path, *text; /* with no text, the copy is removed */
} copying;

static char *folder_of(const vlp_document *document) {
    return g_build_filename(document->options.state_folder, "unsaved", NULL);
}

static char *lock_path(const char *path) {
    return g_strconcat(path, ".lock", NULL);
}

/* It has no path if another viewer holds the lock. */
static vlp_unsaved_copy claim(const char *path) {
    g_autofree char *lock = lock_path(path);
    const int descriptor = open(lock, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (descriptor >= 0 && flock(descriptor, LOCK_EX | LOCK_NB) == 0)
        return (vlp_unsaved_copy){g_strdup(path), descriptor};
    if (descriptor >= 0)
        close(descriptor);
    return (vlp_unsaved_copy){0};
}

/* The lock's file goes with the copy, or if there is none. */
static void let_go(vlp_unsaved_copy *copy, bool removes) {
    if (!copy->path)
        return;
    g_autofree char *lock = lock_path(copy->path);
    if (removes)
        g_unlink(copy->path);
    if (!g_file_test(copy->path, G_FILE_TEST_EXISTS))
        g_unlink(lock);
    close(copy->lock);
    g_clear_pointer(&copy->path, g_free);
}

static void describe_offer(vlp_recovery *recovery, gint64 time) {
    json_auto_t *root = vlp_json_read(recovery->offered.path, VLP_SESSION_MAX_MIB, 0, NULL);
    const char *title =
        json_string_value(json_object_get(json_object_get(root, "viewer"), "title"));
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_local(time);
    g_autofree char *when = moment ? g_date_time_format(moment, "%F at %R") : NULL;
    g_free(recovery->offer);
    recovery->offer = g_strdup_printf("Voxloupe ended with unsaved work on %s, from %s.",
                                      title ? title : "a session", when ? when : "an unknown day");
}

void vlp_recovery_find(vlp_document *document) {
    vlp_recovery *recovery = &document->recovery;
    g_autofree char *folder = document->options.state_folder ? folder_of(document) : NULL;
    g_autoptr(GPtrArray) names = folder ? vlp_folder_list(folder, NULL) : NULL;
    gint64 latest = -1;
    for (guint index = 0; names && index < names->len; index++) {
        g_autofree char *path = g_build_filename(folder, names->pdata[index], NULL);
        g_autofree char *stem = vlp_path_stem(names->pdata[index]);
        GStatBuf status;
        if (!g_uuid_string_is_valid(stem) || !vlp_path_has_extension(path, ".json") ||
            g_stat(path, &status) != 0 || status.st_mtime <= latest)
            continue;
        const vlp_unsaved_copy found = claim(path);
        if (!found.path)
            continue;
        let_go(&recovery->offered, false);
        recovery->offered = found;
        latest = status.st_mtime;
    }
    if (recovery->offered.path)
        describe_offer(recovery, latest);
}

void vlp_recovery_answer(vlp_document *document, vlp_recovery_choice choice) {
    vlp_recovery *recovery = &document->recovery;
    if (choice == VLP_RECOVER) {
        vlp_document_open(document, recovery->offered.path, true);
        return;
    }
    let_go(&recovery->offered, choice == VLP_DISCARD_WORK);
    if (choice == VLP_DISCARD_WORK)
        vlp_recovery_find(document);
}

bool vlp_recovery_offers(const vlp_document *document, const char *path) {
    return g_strcmp0(document->recovery.offered.path, path) == 0;
}

static void await_copying(const vlp_document *document) {
    while (vlp_tasks_pending(document->tasks, VLP_RECOVERY_LANE))
        vlp_tasks_await(document->tasks, VLP_RECOVERY_LANE, 1000);
}

void vlp_recovery_adopt(vlp_document *document, const json_t *state) {
    vlp_recovery *recovery = &document->recovery;
    await_copying(document);
    let_go(&recovery->own, true);
    recovery->own = recovery->offered;
    recovery->offered = (vlp_unsaved_copy){0};
    recovery->is_recovered = true;
    g_free(recovery->text);
    recovery->text = g_strdup("");
    g_free(document->session);
    document->session = vlp_session_text_read(json_object_get(state, "unsaved_in"));
    g_free(document->session_stamp);
    document->session_stamp = g_strdup(json_string_value(json_object_get(state, "stamp")));
}

/* The session's name, or else those of the first files. */
static json_t *title_of(const vlp_document *document) {
    g_autoptr(GString) title = g_string_new(NULL);
    int count = 0;
    for (const vlp_layer *layer = document->layers.first; layer; layer = layer->next)
        if (!layer->origin && count++ < MOST_NAMES)
            g_string_append_printf(title, "%s\"%s\"", title->len ? ", " : "", layer->name);
    g_autofree char *session =
        document->session ? g_filename_display_basename(document->session) : NULL;
    if (session)
        g_string_printf(title, "\"%s\"", session);
    return title->len ? vlp_json_text(title->str) : NULL;
}

static bool has_unsaved_work(const vlp_document *document) {
    for (guint index = 0; !document->session && index < document->graph->nodes->len; index++)
        if (vlp_graph_at(document->graph, index)->operation)
            return true;
    return vlp_edits_are_unsaved(document);
}

static char *text_of(const vlp_document *document) {
    json_auto_t *state = vlp_document_state(document);
    json_object_set_new(state, "title", title_of(document));
    if (document->session)
        json_object_set_new(state, "unsaved_in", vlp_session_text_json(document->session));
    json_object_set_new(state, "stamp", json_string(document->session_stamp));
    return vlp_session_text(document->recovery.own.path,
                            &(vlp_session){document->graph, document->backend, state}, NULL);
}

/* A home that cannot be written to is no reason to trouble the user. */
static void write_copy(vlp_task *task) {
    const copying *work = (copying *)task;
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    if (!work->text)
        g_unlink(work->path);
    else if (vlp_staging_write_bytes(staging, work->path, work->text, strlen(work->text), NULL))
        vlp_staging_commit(staging, NULL);
}

static void finish_copy(vlp_task *task, G_GNUC_UNUSED void *owner) {
    g_free(((copying *)task)->path);
    g_free(((copying *)task)->text);
}

static bool make_own(vlp_document *document) {
    g_autofree char *folder = folder_of(document), *id = g_uuid_string_random();
    g_autofree char *path = g_strconcat(folder, "/", id, ".json", NULL);
    g_mkdir_with_parents(folder, 0700);
    document->recovery.own = claim(path);
    return document->recovery.own.path;
}

void vlp_recovery_update(vlp_document *document) {
    vlp_recovery *recovery = &document->recovery;
    if (!document->options.state_folder || vlp_tasks_pending(document->tasks, VLP_RECOVERY_LANE))
        return;
    const bool is_needed = has_unsaved_work(document) && (recovery->own.path || make_own(document));
    g_autofree char *text = is_needed ? text_of(document) : NULL;
    if ((is_needed && !text) || g_strcmp0(text, recovery->text) == 0)
        return;
    const copying work = {{write_copy, finish_copy, document, VLP_RECOVERY_LANE, NULL},
                          g_strdup(recovery->own.path),
                          g_strdup(text)};
    g_free(recovery->text);
    recovery->text = g_steal_pointer(&text);
    vlp_tasks_start(document->tasks, &work, sizeof work);
}

void vlp_recovery_stop(vlp_document *document) {
    vlp_recovery *recovery = &document->recovery;
    await_copying(document);
    if (!recovery->was_asked)
        vlp_recovery_update(document);
    await_copying(document);
    let_go(&recovery->own, recovery->was_asked);
    let_go(&recovery->offered, false);
    g_clear_pointer(&recovery->text, g_free);
    g_clear_pointer(&recovery->offer, g_free);
}
