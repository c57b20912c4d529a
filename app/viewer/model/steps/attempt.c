#include "app/viewer/model/steps/attempt.h"

#include "app/host/store/store.h"
#include "app/viewer/model/steps/steps.h"

static const char *plugin_stamp(const vlp_registry *registry, const vlp_declaration *operation) {
    for (guint index = 0; index < registry->libraries->len; index++) {
        const vlp_library *library = registry->libraries->pdata[index];
        if (library->path == operation->file)
            return library->stamp;
    }
    return NULL;
}

static vlp_origins origins_of(const vlp_document *document, const vlp_node *step) {
    vlp_origins origins = {.plugin_stamp = plugin_stamp(document->registry, step->operation)};
    for (int port = 0; port < step->operation->input_count; port++) {
        const vlp_node *source = vlp_graph_source(document->graph, step, port);
        if (source && source->operation) {
            origins.inputs[port].identity = source->stored.identity;
            origins.inputs[port].output =
                source->operation->outputs[step->recipe.inputs[port].port].key;
        } else if (source && source->sources) {
            origins.inputs[port].sources = vlp_sources_ref(source->sources);
            origins.inputs[port].depth_scale = source->filter.depth_scale;
            origins.inputs[port].disparity_scale = source->filter.disparity_scale;
        }
    }
    return origins;
}

vlp_attempt *vlp_attempt_begin(const vlp_document *document, vlp_node *step) {
    const vlp_runner runner = {.runtime = document->runtime,
                               .backend = document->backend,
                               .threads = document->options.threads};
    /* Work with no session may yet be saved as one. */
    const bool needs_key =
        document->options.max_results && (document->session || !document->options.is_one_shot);
    vlp_attempt *attempt = g_new(vlp_attempt, 1);
    *attempt = (vlp_attempt){.run = vlp_runner_begin(&runner, document->graph, step),
                             .epoch = document->epoch,
                             .origins = origins_of(document, step),
                             .checksums = needs_key ? document->checksums : NULL,
                             .earlier_basis = json_deep_copy(step->stored.basis),
                             .is_reopened = step->stored.is_reopened};
    attempt->run->job->takes_previews = !document->options.is_one_shot;
    if (!step->stored.is_forced && !vlp_step_is_quick(step)) {
        attempt->stores[0] = vlp_keeping_folder(document);
        attempt->stores[1] = document->session ? vlp_keeping_cache(document) : NULL;
    }
    step->stored.is_reopened = step->stored.is_forced = false;
    return attempt;
}

static bool restore(vlp_attempt *attempt, vlp_key key) {
    vlp_job *job = attempt->run->job;
    for (size_t index = 0; index < G_N_ELEMENTS(attempt->stores); index++) {
        const char *store = attempt->stores[index];
        g_autoptr(vlp_result) result = store ? vlp_store_load(store, job->runtime, key) : NULL;
        if (result && vlp_origins_cover(&attempt->origins, job, result) &&
            vlp_result_give(result, job)) {
            attempt->result = g_steal_pointer(&result);
            attempt->store = store;
            attempt->is_worth_keeping = true;
            return true;
        }
    }
    return false;
}

bool vlp_attempt_make(vlp_attempt *attempt, GError **error) {
    vlp_job *job = attempt->run->job;
    g_autoptr(GPtrArray) named = g_ptr_array_new_with_free_func(g_free);
    vlp_settings_list_files(job->operation, &job->settings, named);
    attempt->origins.parameters = vlp_sources_of_paths(named);
    if (attempt->checksums)
        attempt->basis = vlp_basis_of(&attempt->origins, job, attempt->checksums);
    if (attempt->basis && restore(attempt, vlp_basis_key(attempt->basis)))
        return true;
    char *difference = vlp_basis_difference(attempt->earlier_basis, attempt->basis);
    attempt->reason = difference ? difference : g_strdup("no result was kept");
    g_atomic_int_set(&attempt->computes, TRUE);
    if (!vlp_step_run_compute(attempt->run, error))
        return false;
    /* Photographs and blocks are read on demand, and so perhaps after they were rewritten. */
    if (attempt->basis && vlp_origins_are_current(&attempt->origins, job)) {
        attempt->result = vlp_result_of_job(job, vlp_basis_key(attempt->basis));
        attempt->is_worth_keeping = vlp_result_is_worth_keeping(attempt->result);
    }
    return true;
}

static void announce_reopening(vlp_document *document) {
    const vlp_reopening *reopening = &document->reopening;
    g_autoptr(GString) text = g_string_new(NULL);
    if (reopening->kept)
        g_string_printf(text,
                        reopening->kept > 1 ? "%d results were kept. " : "%d result was kept. ",
                        reopening->kept);
    if (*reopening->stale)
        g_string_append_printf(text, "Computed again: %s.", reopening->stale);
    vlp_messages_announce(&document->messages, g_strchomp(text->str), NULL);
}

void vlp_attempt_tell_reason(vlp_document *document, vlp_attempt *attempt) {
    if (!attempt->is_reopened || attempt->has_told_reason || attempt->epoch != document->epoch ||
        !g_atomic_int_get(&attempt->computes))
        return;
    attempt->has_told_reason = true;
    char *stale = document->reopening.stale;
    g_autofree char *words = g_strdup_printf("%s%s, as %s", *stale ? "; " : "",
                                             attempt->run->job->operation->name, attempt->reason);
    g_strlcat(stale, words, sizeof document->reopening.stale);
    announce_reopening(document);
}

void vlp_attempt_end(vlp_document *document, vlp_attempt *attempt, vlp_node *step) {
    const vlp_job *job = attempt->run->job;
    vlp_step_run_end(attempt->run, step);
    const bool is_forced = step->stored.is_forced;
    vlp_stored_clear(&step->stored);
    step->stored.is_forced = is_forced;
    step->stored.was_restored = attempt->store;
    if (attempt->result) {
        step->stored.basis = g_steal_pointer(&attempt->basis);
        step->stored.identity = attempt->result->identity;
        step->stored.result = attempt->is_worth_keeping ? vlp_result_ref(attempt->result) : NULL;
        step->stored.folder = g_strdup(attempt->store);
    }
    if (!attempt->store) {
        vlp_messages_note_job(&document->messages, job);
    } else if (attempt->is_reopened) {
        document->reopening.kept++;
        announce_reopening(document);
    } else {
        g_autofree char *news = g_strdup_printf(
            "The result of %s was kept from before; Run computes it again", job->operation->name);
        vlp_messages_announce(&document->messages, news, NULL);
    }
}

void vlp_attempt_free(void *memory) {
    vlp_attempt *attempt = memory;
    vlp_step_run_free(attempt->run);
    vlp_origins_clear(&attempt->origins);
    g_clear_pointer(&attempt->result, vlp_result_unref);
    json_decref(attempt->earlier_basis);
    json_decref(attempt->basis);
    g_free(attempt->reason);
    g_free(attempt->stores[0]);
    g_free(attempt->stores[1]);
    g_free(attempt);
}
