/* The calls of voxloupe/items.h. While an item is open, empty scenes stand in for the outputs. */
#include "app/host/items/item_file.h"
#include "app/host/items/peers.h"
#include "app/host/items/stages.h"
#include "app/host/jobs/calls/calls.h"
#include "app/host/jobs/ports/scene_output.h"

#include <malloc.h>

typedef enum item_phase {
    BETWEEN_STAGES,
    BETWEEN_ITEMS,
    IN_ITEM,
    WAS_WHOLE,
    ENDED_WHOLE
} item_phase;

typedef struct vlp_item_calls {
    vlp_stages *stages;
    item_phase phase;
    /* From when the item was opened. */
    vlp_value *set_aside[VLP_MAX_PORTS];
    guint metrics, warnings, other_parts;
    gint64 begun_us;
} item_calls;

static vlp_status refuse(vlp_run *run, const char *mistake) {
    return vlp_fail(run, "%s %s", vlp_state_of(run)->job->operation->name, mistake);
}

static vlp_status host_begin(vlp_run *run, const char *stage, int64_t count, const double *costs) {
    vlp_run_state *state = vlp_state_of(run);
    if (!stage || !g_regex_match_simple("^[A-Za-z]{1,24}\\z", stage, G_REGEX_RAW, 0))
        return refuse(run, "must name a stage with 1 to 24 letters");
    if (count < 0 || count > VLP_MAX_ITEMS)
        return vlp_fail(run, "a stage has 0 to %d items, not %lld", VLP_MAX_ITEMS,
                        (long long)count);
    for (int64_t item = 0; costs && item < count; item++)
        if (!(costs[item] >= 0 && isfinite(costs[item])))
            return refuse(run, "gave an item a cost that is negative or not finite");
    if (!state->items) {
        state->items = g_new0(item_calls, 1);
        state->items->stages = vlp_stages_new(state->job);
    }
    if (state->items->phase != BETWEEN_STAGES)
        return refuse(run, state->items->phase == ENDED_WHOLE
                               ? "began a stage after an only item that left no note"
                               : "began a stage before the last one was done");
    state->items->phase = BETWEEN_ITEMS;
    vlp_run_pause(state);
    const bool has_begun =
        !state->error && vlp_stages_begin(state->items->stages, stage, count, costs, &state->error);
    vlp_run_resume(state);
    return has_begun ? VLP_OK : VLP_FAILED;
}

/* Of the outputs that an item cannot add to. A view that was handed over counts as one. */
static guint count_other_parts(const vlp_run_state *state) {
    guint count = 0;
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (state->job->outputs[port] && !state->job->outputs[port]->scene)
            count += g_hash_table_size(state->job->outputs[port]->buffers);
    for (int64_t view = 0; view < vlp_job_view_count(state->job); view++)
        count += state->handed_over[view];
    return count;
}

static void open_item(vlp_run_state *state) {
    vlp_job *job = state->job;
    item_calls *items = state->items;
    *items = (item_calls){items->stages,
                          IN_ITEM,
                          .metrics = job->metrics->len,
                          .warnings = job->warnings->len,
                          .other_parts = count_other_parts(state),
                          .begun_us = g_get_monotonic_time()};
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (job->outputs[port] && job->outputs[port]->scene) {
            items->set_aside[port] = job->outputs[port];
            job->outputs[port] = vlp_scene_output_new(job->runtime, items->set_aside[port]->name);
        }
    for (guint index = 0; index < state->holds->len; index++)
        ((vlp_hold *)state->holds->pdata[index])->outlives_item = true;
}

static void copy_metrics(GArray *to, const GArray *from, guint first) {
    for (guint index = first; index < from->len; index++) {
        const vlp_metric *metric = &g_array_index(from, vlp_metric, index);
        vlp_metrics_set(to, metric->key, metric->value, metric->choice);
    }
}

static bool take_item(const vlp_result *item, void *run, GError **error) {
    vlp_job *job = vlp_state_of(run)->job;
    vlp_work_folder *folder = vlp_stages_folder(vlp_state_of(run)->items->stages);
    for (int index = 0; index < item->count; index++) {
        const vlp_value *value = item->values[index];
        const int port = value->scene ? vlp_output_find(job->operation, value->name) : -1;
        if (port < 0 || !job->outputs[port] || !job->outputs[port]->scene)
            continue;
        g_autofree char *path =
            vlp_item_scene_path(vlp_work_folder_open(folder, NULL), item, index);
        if (!vlp_scene_output_add_filed(job->outputs[port], value->scene, folder, path, error))
            return vlp_blame(error, job->operation->name);
    }
    copy_metrics(job->metrics, item->metrics, 0);
    for (guint index = 0; index < item->warnings->len; index++)
        vlp_job_warn_once(job, g_strdup(item->warnings->pdata[index]));
    return true;
}

static int64_t host_next(vlp_run *run) {
    vlp_run_state *state = vlp_state_of(run);
    item_calls *items = state->items;
    if (!items || items->phase == IN_ITEM)
        refuse(run, items ? "asked for an item before it had finished the last"
                          : "asked for an item before it had begun a stage");
    if (!items || state->error || g_atomic_int_get(&state->job->cancelled))
        return VLP_ITEMS_FAILED;
    if (items->phase != BETWEEN_ITEMS) {
        items->phase = items->phase == WAS_WHOLE ? ENDED_WHOLE : items->phase;
        return VLP_ITEMS_DONE;
    }
    const int64_t item = vlp_stages_draw(items->stages);
    if (item >= 0) {
        open_item(state);
        return run->host->progress(run, 0, "Starting") ? item : VLP_ITEMS_FAILED;
    }
    items->phase = BETWEEN_STAGES;
    return vlp_stages_end(items->stages, take_item, run, &state->error) ? VLP_ITEMS_DONE
                                                                        : VLP_ITEMS_FAILED;
}

/* Moves all that the item has made out of the job, which gets its own outputs back. */
static vlp_result *close_item(vlp_run_state *state) {
    vlp_job *job = state->job;
    item_calls *items = state->items;
    vlp_result *item = vlp_result_new();
    item->backend = job->backend;
    item->compute_ms = (double)(g_get_monotonic_time() - items->begun_us) / 1000;
    for (int port = 0; port < VLP_MAX_PORTS; port++) {
        if (!items->set_aside[port])
            continue;
        if (vlp_scene_output_is_empty(job->outputs[port]))
            vlp_value_unref(job->outputs[port]);
        else
            item->values[item->count++] = job->outputs[port];
        job->outputs[port] = g_steal_pointer(&items->set_aside[port]);
    }
    copy_metrics(item->metrics, job->metrics, items->metrics);
    g_array_set_size(job->metrics, items->metrics);
    while (job->warnings->len > items->warnings)
        g_ptr_array_add(item->warnings, g_ptr_array_steal_index(job->warnings, items->warnings));
    return item;
}

static void release_holds(vlp_run_state *state) {
    for (guint index = state->holds->len; index-- > 0;)
        if (!((const vlp_hold *)state->holds->pdata[index])->outlives_item)
            g_ptr_array_remove_index(state->holds, index);
}

/* The next item's arrays have other sizes, and writing files takes memory that no pool counts. */
static void give_memory_back(vlp_runtime *runtime) {
    vlp_pool_drop_idle(vlp_runtime_pool(runtime, VLP_CPU, NULL));
    malloc_trim(0);
}

static bool file_item(vlp_run_state *state, const void *note, size_t bytes, GError **error) {
    const vlp_job *job = state->job;
    g_autoptr(vlp_result) item = close_item(state);
    if (count_other_parts(state) != state->items->other_parts)
        return VLP_REFUSE(error, "%s wrote an output other than a scene in an item",
                          job->operation->name);
    for (int index = 0; index < item->count; index++)
        if (!vlp_scene_output_check(item->values[index], error)) {
            g_prefix_error(error, "%s, output '%s': ", job->operation->name,
                           item->values[index]->name);
            return false;
        }
    if (bytes && !vlp_item_add_note(item, job->runtime, note, bytes, error))
        return false;
    release_holds(state);
    give_memory_back(job->runtime);
    return vlp_stages_file(state->items->stages, item, error);
}

static bool is_whole(const item_calls *items) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        if (items->set_aside[port] && !vlp_scene_output_is_empty(items->set_aside[port]))
            return false;
    return vlp_stages_may_be_whole(items->stages);
}

static void drop_set_aside(item_calls *items) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        g_clear_pointer(&items->set_aside[port], vlp_value_unref);
}

static vlp_status host_finish(vlp_run *run, const void *note, size_t bytes) {
    vlp_run_state *state = vlp_state_of(run);
    item_calls *items = state->items;
    if (!items || items->phase != IN_ITEM || state->interim.set_aside)
        return refuse(run, "finished an item that was not open, or within an interim output");
    vlp_run_wait(state);
    /* An item that was told to stop may have skipped some of its work. */
    if (state->error || g_atomic_int_get(&state->job->cancelled))
        return VLP_FAILED;
    state->job->items_done++;
    if (!(note && bytes) && is_whole(items)) {
        items->phase = WAS_WHOLE;
        drop_set_aside(items);
        release_holds(state);
        return VLP_OK;
    }
    items->phase = BETWEEN_ITEMS;
    vlp_run_pause(state);
    const bool is_filed = file_item(state, note, note ? bytes : 0, &state->error);
    give_memory_back(state->job->runtime);
    vlp_run_resume(state);
    return is_filed ? VLP_OK : VLP_FAILED;
}

static void *host_note(vlp_run *run, int64_t item, size_t *bytes) {
    const item_calls *items = vlp_state_of(run)->items;
    GBytes *note = items ? vlp_stages_note(items->stages, item) : NULL;
    void *copy = note ? run->host->scratch(run, g_bytes_get_size(note), VLP_CPU) : NULL;
    if (bytes)
        *bytes = copy ? g_bytes_get_size(note) : 0;
    return copy ? memcpy(copy, g_bytes_get_data(note, NULL), g_bytes_get_size(note)) : NULL;
}

const vlp_items VLP_HOSTS_ITEMS = {sizeof(vlp_items), host_begin, host_next, host_finish,
                                   host_note};

void vlp_run_widen_progress(const vlp_run_state *state, vlp_progress *progress) {
    if (state->items)
        vlp_stages_widen(state->items->stages, progress);
}

bool vlp_run_end_items(vlp_run_state *state) {
    g_autofree item_calls *items = g_steal_pointer(&state->items);
    vlp_job *job = state->job;
    if (!items)
        return true;
    if (items->phase == BETWEEN_ITEMS || items->phase == IN_ITEM)
        refuse(&state->run, "returned before its last stage was done");
    drop_set_aside(items);
    vlp_stages_free(items->stages);
    /* What the plugin says of the whole replaces what its items said. */
    g_autoptr(GArray) said = g_steal_pointer(&job->metrics);
    job->metrics = vlp_metrics_new();
    copy_metrics(job->metrics, said, 0);
    return !(job->peers && job->peers->follows);
}
