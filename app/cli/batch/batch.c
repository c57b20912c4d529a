/* Jobs run one by one on the calling thread, while other threads read the next few and save the
 * last few. Each item belongs to one thread at a time. Under MPI each rank does so with the items
 * that it draws, and the first reports on all. */
#include "app/cli/batch/batch.h"

#include "app/cli/batch/pairing.h"
#include "app/cli/batch/sharing.h"
#include "app/cli/console.h"
#include "app/cli/report.h"
#include "app/device/allowance.h"
#include "app/ranks/ranks.h"
#include "scene/io/stored_path.h"

enum { MAX_OVERLAP = 8 };

/* One set of files, and its run. */
typedef struct item {
    const vlp_file_set *files;
    vlp_outputs *outputs;
    vlp_step_run *run; /* NULL until its inputs have been read, and if that failed */
    GError *error;
    bool computed;
    bool on_worker; /* another thread is reading or saving it */
} item;

typedef struct batch {
    const vlp_request *request;
    vlp_console console;
    vlp_runner runner;
    vlp_graph *graph;       /* the request as it was typed; holds the inputs that all items share */
    vlp_node *step;         /* of that graph */
    vlp_job *backend_probe; /* never runs, and shows which backend the items get */
    item *items;
    size_t count;
    vlp_deck *deck;
    size_t shown;    /* how many items, from the first, have been reported or passed over */
    json_t *by_rank; /* or NULL */
    size_t overlap;  /* how many items may be read ahead, and how many may wait to be saved */
    GThreadPool *workers;
    GAsyncQueue *returned; /* of the items that the workers are done with */
    json_t *reports;       /* of the items that are finished */
    GArray *sums; /* of double: their tallies added up, from which the operation pools metrics */
    size_t failures;
} batch;

/* No item may replace another's output, or any file of the input folders, even one that is skipped.
 */
static bool check_paths(const batch *all, const GPtrArray *inputs, GError **error) {
    const vlp_request *request = all->request;
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_new();
    vlp_conflicts_add_inputs(&conflicts, inputs);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    vlp_settings_list_files(request->operation, &request->settings, files);
    vlp_conflicts_add_inputs(&conflicts, files);
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        const char *pattern = request->outputs[port];
        if (pattern && all->count > 1 && !strstr(pattern, "{name}"))
            return VLP_MISUSE(error, "%s: there are %zu runs, so the path needs {name} in it",
                              pattern, all->count);
        if (!all->items->files->paths[port])
            vlp_conflicts_add_input(&conflicts, request->inputs[port][0]);
    }
    for (const item *one = all->items; one < all->items + all->count; one++)
        for (int port = 0; port < VLP_MAX_PORTS; port++)
            if (one->outputs->paths[port] &&
                !vlp_conflicts_add_output(&conflicts, one->outputs->paths[port]->pdata[0], error))
                return false;
    return true;
}

/* Whatever would fail every item fails here, before the first. */
static bool prepare(batch *all, const GArray *sets, const GPtrArray *inputs, GError **error) {
    for (size_t index = 0; index < all->count; index++) {
        item *one = &all->items[index];
        one->files = &g_array_index(sets, vlp_file_set, index);
        one->outputs = vlp_outputs_named_after(all->request->outputs, one->files->first);
    }
    if (!check_paths(all, inputs, error))
        return false;
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        vlp_node *file = vlp_graph_source(all->graph, all->step, port);
        if (file && !all->items->files->paths[port] && !vlp_runner_open(&all->runner, file, error))
            return false;
    }
    g_autoptr(GHashTable) swept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t index = 0; index < all->count; index++)
        vlp_outputs_sweep(all->items[index].outputs, swept);
    return vlp_job_choose_backend(all->backend_probe, error);
}

/* Makes the item's own graph, which has its files in place of the folders, and begins its step. */
static void read_inputs(const batch *all, item *one) {
    vlp_request request = *all->request;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (one->files->paths[port])
            request.inputs[port][0] = one->files->paths[port];
    g_autoptr(vlp_graph) graph = vlp_graph_new();
    vlp_node *step = vlp_request_add_step(&request, graph);
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        const vlp_node *shared = vlp_graph_source(all->graph, all->step, port);
        if (shared && shared->values[0])
            vlp_graph_source(graph, step, port)->values[0] = vlp_value_ref(shared->values[0]);
    }
    if (!vlp_runner_open_inputs(&all->runner, graph, step, &one->error) ||
        !vlp_outputs_check(one->outputs, graph, &one->error))
        return;
    one->run = vlp_runner_begin(&all->runner, graph, step);
    one->run->outputs = one->outputs;
}

static void work(void *task, void *owner) {
    item *one = task;
    const batch *all = owner;
    if (one->computed)
        vlp_outputs_commit(one->outputs, one->run->job, &one->error);
    else
        read_inputs(all, one);
    g_async_queue_push(all->returned, one);
}

static void give_to_worker(batch *all, item *one) {
    one->on_worker = true;
    g_thread_pool_push(all->workers, one, NULL);
}

static void await(batch *all, const item *one) {
    while (one->on_worker)
        ((item *)g_async_queue_pop(all->returned))->on_worker = false;
}

static void release_item(item *one) {
    g_clear_pointer(&one->outputs, vlp_outputs_free);
    g_clear_pointer(&one->run, vlp_step_run_free);
}

static json_t *report_on(const batch *all, const item *one) {
    json_t *inputs = json_object();
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (one->files->paths[port])
            json_object_set_new(inputs, all->request->operation->inputs[port].key,
                                vlp_json_text(one->files->paths[port]));
    json_t *report = json_pack("{so}", "inputs", inputs);
    if (one->error)
        json_object_set_new(report, "error", vlp_json_text(one->error->message));
    else
        vlp_report_add_results(report, one->run);
    return report;
}

/* Not every message of an operation names its file. */
static void say_about(const item *one, const char *level, const char *message, GString *said) {
    const bool named = strstr(message, one->files->first);
    g_string_append_printf(said, "voxloupe: %s%s%s%s\n", level, named ? "" : one->files->first,
                           named ? "" : ": ", message);
}

/* All that is reported of an item, in a form that can go to another rank. */
static json_t *outcome_of(const batch *all, const item *one) {
    const vlp_job *job = one->run ? one->run->job : NULL;
    g_autoptr(GString) said = g_string_new(NULL);
    for (guint index = 0; job && index < job->warnings->len; index++)
        say_about(one, "warning: ", job->warnings->pdata[index], said);
    if (one->error)
        say_about(one, "", one->error->message, said);
    const bool succeeded = job && !one->error;
    g_autofree char *printed = succeeded && !all->request->common.json
                                   ? vlp_report_metrics_text(job->metrics, one->files->first)
                                   : g_strdup("");
    g_autofree char *tally = succeeded ? g_base64_encode((const guchar *)job->tally->data,
                                                         job->tally->len * sizeof(double))
                                       : NULL;
    return json_pack("{so so so ss*}", "report", report_on(all, one), "said",
                     vlp_stored_text(said->str), "printed", vlp_stored_text(printed), "tally",
                     tally);
}

static void add_tally(batch *all, const char *encoded) {
    gsize bytes;
    g_autofree double *tally = (double *)(void *)g_base64_decode(encoded, &bytes);
    const guint count = (guint)(bytes / sizeof *tally);
    if (!all->sums)
        all->sums = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *tally), tally, count);
    else if (all->sums->len != count)
        g_array_set_size(all->sums, 0); /* The sums would not stand for all the runs. */
    else
        for (guint index = 0; index < count; index++)
            g_array_index(all->sums, double, index) += tally[index];
}

static void show_text(batch *all, const json_t *stored, FILE *stream) {
    g_autofree char *text = vlp_stored_text_read(json_string_value(stored));
    if (*text)
        vlp_meter_stop(&all->console.meter);
    (void)fputs(text, stream);
}

/* In the files' order, whoever did them, so that the report and the sums never vary. */
static void show_finished(batch *all, bool passes_gaps) {
    for (; all->shown < all->count; all->shown++) {
        const json_t *outcome = vlp_deck_outcome(all->deck, (int64_t)all->shown);
        if (!outcome && passes_gaps)
            continue;
        if (!outcome)
            return;
        show_text(all, json_object_get(outcome, "said"), stderr);
        show_text(all, json_object_get(outcome, "printed"), stdout);
        const char *tally = json_string_value(json_object_get(outcome, "tally"));
        if (tally)
            add_tally(all, tally);
        all->failures += !tally;
        json_array_append(all->reports, json_object_get(outcome, "report"));
    }
}

static void finish_item(batch *all, item *one) {
    await(all, one);
    vlp_sharing_finish(all->deck, one - all->items, outcome_of(all, one));
    release_item(one);
    show_finished(all, false);
}

/* False, with the error, if the later items are not to be tried. */
static bool compute(batch *all, item *one, size_t place, GError **error) {
    await(all, one);
    if (one->run) {
        one->run->index = MIN(place * (size_t)vlp_ranks_count(), all->count - 1);
        one->run->count = all->count;
    }
    one->computed = one->run && vlp_step_run_compute(one->run, &one->error);
    if (one->computed) {
        give_to_worker(all, one);
        return true;
    }
    if (!g_error_matches(one->error, VLP_ERROR_DOMAIN, VLP_ERROR_USAGE))
        return vlp_interrupts_check(error);
    vlp_meter_stop(&all->console.meter);
    vlp_say_warnings(one->run ? one->run->job->warnings : NULL);
    g_propagate_error(error, g_steal_pointer(&one->error));
    return false;
}

static bool run_items(batch *all, GError **error) {
    all->returned = g_async_queue_new();
    all->workers = g_thread_pool_new(work, all, (int)(2 * all->overlap + 1), FALSE, NULL);
    g_autoptr(GPtrArray) drawn = g_ptr_array_new();
    size_t computed = 0, finished = 0;
    for (int64_t next = 0;; computed++) {
        for (; finished + all->overlap < computed; finished++)
            finish_item(all, drawn->pdata[finished]);
        while (next >= 0 && drawn->len <= computed + all->overlap &&
               (next = vlp_sharing_draw(all->deck)) >= 0) {
            g_ptr_array_add(drawn, &all->items[next]);
            give_to_worker(all, &all->items[next]);
        }
        if (computed == drawn->len || !compute(all, drawn->pdata[computed], computed, error))
            break;
    }
    for (; finished < computed; finished++)
        finish_item(all, drawn->pdata[finished]);
    g_thread_pool_free(all->workers, FALSE, TRUE);
    g_async_queue_unref(all->returned);
    const bool is_done = computed == drawn->len && vlp_sharing_await(all->deck, error);
    all->by_rank = vlp_sharing_end(finished);
    show_finished(all, true);
    vlp_meter_stop(&all->console.meter);
    return is_done;
}

/* The report has the keys of a single run's, which here sum up the items. */
static void print_report(const batch *all, const GArray *metrics, const GPtrArray *warnings) {
    json_t *outputs = json_object();
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (all->request->outputs[port])
            json_object_set_new(outputs, all->request->operation->outputs[port].key, json_array());
    size_t index;
    const char *key;
    json_t *one, *path;
    json_array_foreach(all->reports, index, one)
        json_object_foreach(json_object_get(one, "outputs"), key, path)
            json_array_append(json_object_get(outputs, key), path);
    json_auto_t *report = vlp_report_new(all->backend_probe);
    json_object_update_new(report, json_pack("{sf so so so sI sO}", "compute_ms",
                                             vlp_report_total_ms(all->reports), "metrics",
                                             vlp_report_metrics(metrics), "outputs", outputs,
                                             "warnings", vlp_report_list(warnings), "failed",
                                             (json_int_t)all->failures, "runs", all->reports));
    json_object_set(report, "items_by_rank", all->by_rank);
    if (!all->request->common.json)
        vlp_report_print_metrics(metrics, "pooled");
    g_autofree char *what =
        g_strdup_printf("%s, %zu of %zu runs", all->request->operation->name,
                        json_array_size(all->reports) - all->failures, all->count);
    vlp_report_print(report, what, all->request->common.json);
}

static bool sum_up(const batch *all, GPtrArray *warnings, GError **error) {
    g_autoptr(vlp_job) whole = vlp_runner_job(&all->runner, all->step);
    const bool pooled = !whole->operation->pool || !all->sums || !all->sums->len ||
                        vlp_job_pool(whole, all->sums, error);
    vlp_say_warnings(whole->warnings);
    for (guint index = 0; index < whole->warnings->len; index++)
        g_ptr_array_add(warnings, g_strdup(whole->warnings->pdata[index]));
    if (json_array_size(all->reports))
        print_report(all, whole->metrics, warnings);
    return pooled;
}

/* Under a memory limit an operation may plan to use all that is left, so no item is then read ahead
 * or kept waiting to be saved. Nor does a rank take much of its share ahead, which another might
 * have had time for. */
static size_t choose_overlap(const vlp_common *common, size_t count) {
    const size_t ranks = (size_t)vlp_ranks_count();
    const size_t most = ranks > 1 ? MIN(count / ranks / 8, MAX_OVERLAP) : MAX_OVERLAP;
    const vlp_allowance memory = vlp_allowed_memory();
    const bool is_tight = memory.setter && memory.bytes < (size_t)4 << 30;
    const size_t threads = (size_t)vlp_allowed_threads(common->threads);
    return common->max_memory || is_tight ? 0 : MIN(threads, most);
}

static void batch_clear(batch *all) {
    for (item *one = all->items; one < all->items + all->count; one++) {
        release_item(one);
        g_clear_error(&one->error);
    }
    g_free(all->items);
    vlp_job_free(all->backend_probe);
    vlp_graph_free(all->graph);
    json_decref(all->reports);
    json_decref(all->by_rank);
    g_clear_pointer(&all->deck, vlp_deck_unref);
    g_clear_pointer(&all->sums, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(batch, batch_clear)

bool vlp_batch_run(const vlp_request *request, vlp_runtime *runtime, GError **error) {
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) sets = vlp_request_pair_files(request, inputs, warnings, error);
    vlp_say_warnings(warnings);
    if (!sets)
        return false;
    g_auto(batch) all = {.request = request,
                         .console = {.meter = vlp_meter_start()},
                         .graph = vlp_graph_new(),
                         .items = g_new0(item, sets->len),
                         .count = sets->len,
                         .overlap = choose_overlap(&request->common, sets->len),
                         .reports = json_array()};
    all.runner = vlp_console_runner(&all.console, runtime, &request->common);
    all.step = vlp_request_add_step(request, all.graph);
    all.backend_probe = vlp_runner_job(&all.runner, all.step);
    if (!prepare(&all, sets, inputs, error))
        return false;
    vlp_interrupts_catch();
    all.deck = vlp_sharing_begin(sets, error);
    if (!all.deck)
        return false;
    const bool finished = run_items(&all, error);
    if (vlp_ranks_follows())
        return finished;
    return sum_up(&all, warnings, finished ? error : NULL) && finished &&
           (!all.failures || VLP_REFUSE(error, "%zu of %zu runs failed", all.failures, all.count));
}
