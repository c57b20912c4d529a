#include "app/host/items/stages.h"

#include "app/host/items/forecast.h"
#include "app/host/items/item_file.h"
#include "app/host/items/job_key.h"
#include "app/host/items/peers.h"
#include "app/host/store/result_file.h"
#include "app/host/store/store.h"

#include <inttypes.h>

enum { FORECAST_PERIOD_S = 600 };

struct vlp_stages {
    vlp_job *job;
    vlp_work_folder *folder;
    const char *path; /* of that; NULL until it is needed, as is the key */
    vlp_origins origins;
    vlp_key key;
    GChecksum *history; /* of the stages so far and their notes, on which an item also depends */
    GPtrArray *notes;   /* of GBytes or NULL, by item */

    int number; /* of the stage, from 1 */
    char *name;
    vlp_deck *deck; /* a follower's only tells the count */
    int64_t open;   /* or -1 */
    double start;   /* where the job's progress stood when it began */
    gint64 forecast_due_us;
};

static bool follows(const vlp_stages *stages) {
    return stages->job->peers && stages->job->peers->follows;
}

vlp_stages *vlp_stages_new(vlp_job *job) {
    vlp_stages *stages = g_new(vlp_stages, 1);
    *stages = (vlp_stages){
        job, job->work ? vlp_work_folder_ref(job->work) : vlp_work_folder_temporary(NULL),
        .history = g_checksum_new(G_CHECKSUM_MD5),
        .notes = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref), .open = -1};
    if (!follows(stages))
        stages->origins = vlp_origins_of_job(job);
    return stages;
}

void vlp_stages_free(vlp_stages *stages) {
    g_clear_pointer(&stages->deck, vlp_deck_unref);
    g_free(stages->name);
    g_ptr_array_unref(stages->notes);
    g_checksum_free(stages->history);
    vlp_origins_clear(&stages->origins);
    vlp_work_folder_unref(stages->folder);
    g_free(stages);
}

vlp_work_folder *vlp_stages_folder(const vlp_stages *stages) {
    return stages->folder;
}

/* Work that needs no dividing never gets here, and so neither makes a folder nor sums its files. */
static bool prepare(vlp_stages *stages, GError **error) {
    if (stages->path)
        return true;
    if (follows(stages))
        stages->key = stages->job->peers->key;
    else if (stages->job->work && !vlp_job_key(&stages->origins, stages->job, &stages->key, error))
        return false;
    stages->path = vlp_work_folder_open(stages->folder, error);
    return stages->path != NULL;
}

static vlp_key key_of(const vlp_stages *stages, int64_t item) {
    g_autoptr(GChecksum) history = g_checksum_copy(stages->history);
    g_autofree char *text =
        g_strdup_printf("%s %s %" PRId64, stages->key.text, g_checksum_get_string(history), item);
    return vlp_key_of_text(text);
}

G_GNUC_PRINTF(2, 3) static void notify(const vlp_stages *stages, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *words = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *text =
        g_strdup_printf("%s, %s: %s", stages->job->operation->name, stages->name, words);
    if (stages->job->on_notice)
        stages->job->on_notice(stages->job, text);
}

/* As soon as an item has been measured, and then now and again, for a log that shows no meter. */
static void forecast(vlp_stages *stages) {
    const vlp_deck_tally tally = vlp_deck_count(stages->deck);
    const gint64 now_us = g_get_monotonic_time();
    if (now_us < stages->forecast_due_us || !(tally.share > 0) || tally.finished == tally.count)
        return;
    stages->forecast_due_us = now_us + (gint64)FORECAST_PERIOD_S * G_USEC_PER_SEC;
    const vlp_peers *peers = stages->job->peers;
    g_autofree char *words = vlp_forecast(tally, peers ? peers->size : 1, stages->path);
    notify(stages, "%" PRId64 " of %" PRId64 " done; %s", tally.finished, tally.count, words);
}

static void reuse(vlp_stages *stages, int64_t count) {
    vlp_job *job = stages->job;
    int64_t reused = 0;
    for (int64_t index = 0; index < count && !g_atomic_int_get(&job->cancelled); index++) {
        g_autoptr(vlp_result) item =
            vlp_item_load_checked(stages->path, job->runtime, key_of(stages, index));
        if (item)
            vlp_deck_finish(stages->deck, index, vlp_item_outcome(stages->path, item));
        reused += item != NULL;
    }
    job->items_reused += reused;
    if (reused)
        notify(stages, "reusing %" PRId64 " of %" PRId64 " item%s from %s", reused, count,
               count == 1 ? "" : "s", stages->path);
    else if (count > 1)
        notify(stages, "%" PRId64 " items, kept in %s as they finish", count, stages->path);
    forecast(stages);
}

bool vlp_stages_begin(vlp_stages *stages, const char *name, int64_t count, const double *costs,
                      GError **error) {
    vlp_job *job = stages->job;
    const double reached = vlp_job_progress(job).fraction;
    stages->start = reached < 0.5 ? reached : 0;
    stages->number++;
    stages->forecast_due_us = 0;
    g_free(stages->name);
    stages->name = g_strdup(name);
    g_clear_pointer(&stages->deck, vlp_deck_unref);
    stages->deck = vlp_deck_new(count, costs);
    g_autofree char *heading = g_strdup_printf("%s %" PRId64 "\n", name, count);
    g_checksum_update(stages->history, (const guchar *)heading, -1);
    if (count <= 1 && !vlp_work_folder_exists(stages->folder))
        return true;
    if (!prepare(stages, error))
        return false;
    if (follows(stages))
        return true;
    reuse(stages, count);
    return !job->peers ||
           job->peers->share(job->peers, job, stages->key, stages->number, stages->deck, error);
}

bool vlp_stages_may_be_whole(const vlp_stages *stages) {
    return stages->number == 1 && vlp_deck_count(stages->deck).count == 1;
}

int64_t vlp_stages_draw(vlp_stages *stages) {
    vlp_peers *peers = stages->job->peers;
    stages->open = follows(stages) ? peers->draw(stages->number) : vlp_deck_draw(stages->deck);
    return stages->open;
}

bool vlp_stages_file(vlp_stages *stages, vlp_result *item, GError **error) {
    const int64_t index = stages->open;
    stages->open = -1;
    if (!prepare(stages, error))
        return false;
    item->key = item->identity = key_of(stages, index);
    if (!vlp_store_add(stages->path, item, error))
        return false;
    json_t *outcome = vlp_item_outcome(stages->path, item);
    if (follows(stages)) {
        stages->job->peers->finish(index, outcome);
    } else {
        vlp_deck_finish(stages->deck, index, outcome);
        forecast(stages);
    }
    return true;
}

static vlp_progress progress_with(const vlp_stages *stages, double open_share, const char *doing) {
    const vlp_deck_tally tally = vlp_deck_count(stages->deck);
    vlp_progress progress = {.fraction = stages->start +
                                         (1 - stages->start) * fmin(tally.share + open_share, 1)};
    g_snprintf(progress.stage, sizeof progress.stage, "%s %" PRId64 " of %" PRId64 ": %s",
               stages->name, MIN(tally.finished + 1, tally.count), tally.count, doing);
    return progress;
}

void vlp_stages_widen(const vlp_stages *stages, vlp_progress *progress) {
    if (stages->open >= 0 && !vlp_stages_may_be_whole(stages))
        *progress =
            progress_with(stages, progress->fraction * vlp_deck_share(stages->deck, stages->open),
                          progress->stage);
}

static bool await_others(vlp_stages *stages, GError **error) {
    vlp_job *job = stages->job;
    if (follows(stages))
        return job->peers->await(stages->number, error);
    while (!vlp_deck_wait(stages->deck)) {
        forecast(stages);
        const vlp_progress progress = progress_with(stages, 0, "Waiting for the other ranks");
        if (!vlp_job_report(job, &progress))
            return false;
    }
    if (vlp_origins_are_current(&stages->origins, job))
        return true;
    /* Its items may be of either version, and must not serve if the earlier one is put back. */
    vlp_work_folder_discard(stages->folder);
    return vlp_job_refuse_change(job, error);
}

bool vlp_stages_end(vlp_stages *stages,
                    bool (*take)(const vlp_result *item, void *user, GError **error), void *user,
                    GError **error) {
    if (!await_others(stages, error))
        return false;
    /* NFS remembers that a file was absent until its folder is opened again. */
    g_autoptr(GDir) reopened = stages->path ? g_dir_open(stages->path, 0, NULL) : NULL;
    g_ptr_array_set_size(stages->notes, 0);
    for (int64_t index = 0; index < vlp_deck_count(stages->deck).count; index++) {
        const vlp_key key = key_of(stages, index);
        g_autofree char *path = vlp_store_path(stages->path, key);
        g_autoptr(vlp_result) item = vlp_result_read(stages->job->runtime, path, error);
        if (!item)
            return false;
        item->key = key;
        const vlp_array note = vlp_item_note(item);
        g_ptr_array_add(stages->notes,
                        note.data ? g_bytes_new(note.data, vlp_shape_bytes(&note.shape)) : NULL);
        if (!follows(stages) && !take(item, user, error))
            return false;
    }
    for (guint index = 0; index < stages->notes->len; index++) {
        GBytes *note = stages->notes->pdata[index];
        gsize size = 0;
        const guchar *bytes = note ? g_bytes_get_data(note, &size) : NULL;
        g_checksum_update(stages->history, bytes, (gssize)size);
        g_checksum_update(stages->history, (const guchar *)&size, sizeof size);
    }
    return true;
}

GBytes *vlp_stages_note(const vlp_stages *stages, int64_t item) {
    return item >= 0 && item < stages->notes->len ? stages->notes->pdata[item] : NULL;
}
