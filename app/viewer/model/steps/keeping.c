/* Writes the steps' results to the store, one at a time and in the background. */
#include "app/host/store/store.h"
#include "app/viewer/model/steps/steps.h"
#include "scene/io/path.h"

#include <glib/gstdio.h>
#include <unistd.h>

/* A result that is made faster than a disk takes it is not kept, unless it is small. */
static const double SMALL_BYTES = 64e6, DISK_BYTES_A_MS = 200e3;

typedef struct keeping {
    vlp_task task;
    vlp_result *result;
    char *folder, *cache; /* the latter may be NULL */
    size_t max_bytes;
    GArray *needed; /* of vlp_key */
    vlp_checksums *checksums;
    int step;
} keeping;

char *vlp_keeping_cache(const vlp_document *document) {
    const char *cache = document->options.cache_folder;
    return cache ? g_build_filename(cache, "results", NULL) : NULL;
}

char *vlp_keeping_folder(const vlp_document *document) {
    if (!document->options.max_results)
        return NULL;
    return document->session ? vlp_store_beside(document->session) : vlp_keeping_cache(document);
}

bool vlp_result_is_worth_keeping(const vlp_result *result) {
    return (double)vlp_result_bytes(result) <= SMALL_BYTES + DISK_BYTES_A_MS * result->compute_ms;
}

bool vlp_step_stays(const vlp_document *document, const vlp_node *step) {
    return document->session && document->options.max_results && step->stored.result &&
           !step->stored.has_failed;
}

static void write_result(vlp_task *task) {
    const keeping *work = (keeping *)task;
    g_autofree char *inside = g_build_filename(work->folder, "result", NULL);
    g_autofree char *nearest = vlp_path_existing_folder(inside);
    /* A session may lie where the user can only read. */
    const bool is_barred = work->cache && g_access(nearest, W_OK) != 0;
    vlp_store_keep(is_barred ? work->cache : work->folder, work->max_bytes, work->result,
                   work->needed, &task->error);
    vlp_checksums_save(work->checksums);
}

/* A screenshot, or work with no session, was promised nothing. */
static void finish(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    keeping *work = (keeping *)task;
    vlp_node *step = vlp_graph_find(document->graph, work->step);
    if (task->error && step && step->stored.result == work->result && document->session &&
        !document->options.is_one_shot && g_strcmp0(step->stored.folder, work->folder) == 0) {
        g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
        g_ptr_array_add(warnings, g_strdup_printf("the result of %s is not kept: %s",
                                                  step->operation->name, task->error->message));
        vlp_messages_warn(&document->messages, warnings);
        step->stored.has_failed = true;
    }
    vlp_tasks_discard(document->tasks, work->result, vlp_result_unref);
    g_array_unref(work->needed);
    g_free(work->folder);
    g_free(work->cache);
}

static GArray *needed_keys(const vlp_graph *graph) {
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(vlp_key));
    for (guint index = 0; index < graph->nodes->len; index++) {
        const json_t *basis = vlp_graph_at(graph, index)->stored.basis;
        if (basis)
            g_array_append_vals(keys, (vlp_key[]){vlp_basis_key(basis)}, 1);
    }
    return keys;
}

static void start(vlp_document *document, vlp_node *step, const char *folder) {
    g_free(step->stored.folder);
    step->stored.folder = g_strdup(folder);
    step->stored.has_failed = false;
    const keeping work = {{write_result, finish, document, VLP_KEEPING_LANE, NULL},
                          vlp_result_ref(step->stored.result),
                          g_strdup(folder),
                          vlp_keeping_cache(document),
                          document->options.max_results,
                          needed_keys(document->graph),
                          document->checksums,
                          step->id};
    vlp_tasks_start(document->tasks, &work, sizeof work);
}

void vlp_keeping_advance(vlp_document *document, bool all) {
    g_autofree char *folder = vlp_keeping_folder(document);
    for (guint index = 0; folder && index < document->graph->nodes->len; index++) {
        vlp_node *step = vlp_graph_at(document->graph, index);
        if (!all &&
            (document->history.is_open || vlp_tasks_pending(document->tasks, VLP_KEEPING_LANE)))
            return;
        if (step->stored.result && g_strcmp0(step->stored.folder, folder) != 0)
            start(document, step, folder);
    }
}
