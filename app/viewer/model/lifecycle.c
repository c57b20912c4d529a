#include "app/viewer/model/lifecycle.h"

#include "app/viewer/model/document/document.h"
#include "app/viewer/model/document/forms.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/model/survey/survey.h"

void vlp_document_init(vlp_document *document, const vlp_registry *registry, vlp_runtime *runtime,
                       vlp_document_options options) {
    *document = (vlp_document){
        .options = options,
        .registry = registry,
        .watch = options.is_one_shot ? NULL : vlp_watch_start(registry, options.wake),
        .file_watch = options.is_one_shot ? NULL : vlp_file_watch_start(options.wake),
        .runtime = runtime,
        .tasks = vlp_tasks_new(options.wake),
        .backend = options.backend,
        .graph = vlp_graph_new(),
        .queued = options.run,
        .survey = vlp_survey_new(),
        .pending_layers = g_array_new(FALSE, FALSE, sizeof(vlp_pending_layer)),
        .forms = vlp_forms_new(registry),
        .history.undo = g_array_new(FALSE, FALSE, sizeof(vlp_edit)),
        .history.redo = g_array_new(FALSE, FALSE, sizeof(vlp_edit)),
        .saved_nodes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(document->pending_layers, vlp_pending_clear);
    g_autofree char *checksums =
        options.cache_folder ? g_build_filename(options.cache_folder, "checksums.json", NULL)
                             : NULL;
    document->checksums = vlp_checksums_new(checksums);
    vlp_recent_load(document);
    vlp_recovery_find(document);
    vlp_messages_init(&document->messages, options.is_one_shot);
    vlp_messages_report_step(&document->messages, VLP_NOTICE_OF_PLUGINS, registry->problems, NULL);
}

void vlp_document_stop(vlp_document *document) {
    enum { WAIT_MS = 125 };
    document->closing = true;
    g_atomic_int_set(&document->demo.cancelled, TRUE);
    /* Before cancelling drops the steps that have no results yet. */
    vlp_recovery_stop(document);
    vlp_steps_cancel(document);
    do {
        vlp_tasks_collect(document->tasks, WAIT_MS);
        if (document->session || !document->recovery.was_asked)
            vlp_keeping_advance(document, true);
    } while (!vlp_tasks_idle(document->tasks));
    vlp_checksums_save(document->checksums);
}

void vlp_document_clear(vlp_document *document) {
    g_clear_pointer(&document->file_watch, vlp_file_watch_stop);
    vlp_tasks_free(document->tasks);
    vlp_close_request_clear(&document->close_request);
    vlp_layers_clear(&document->layers);
    vlp_graph_free(document->graph);
    g_array_unref(document->pending_layers);
    g_free(document->session);
    g_free(document->session_stamp);
    vlp_checksums_free(document->checksums);
    vlp_survey_free(document->survey);
    g_free(document->forms);
    g_array_unref(document->history.undo);
    g_array_unref(document->history.redo);
    g_hash_table_unref(document->saved_nodes);
    g_ptr_array_unref(document->recent);
    g_clear_pointer(&document->watch, vlp_watch_stop);
    vlp_messages_clear(&document->messages);
}

bool vlp_document_collect(vlp_document *document) {
    const bool reloaded = vlp_reload_take(document), rewritten = vlp_live_take(document),
               finished = vlp_tasks_collect(document->tasks, 0);
    vlp_document_open_due_files(document);
    return reloaded || rewritten || finished;
}

static void run_queued(vlp_document *document) {
    const vlp_document_options *options = &document->options;
    vlp_form *form = vlp_form_of(document, g_steal_pointer(&document->queued));
    document->form = (int)(form - document->forms);
    document->form_is_chosen = true;
    vlp_layer *visits[2];
    if (vlp_operation_takes_visits(form->operation) && vlp_visits_find(document, visits))
        vlp_form_take_visits(document, form, visits);
    vlp_form_bind(document, form);
    if (options->settings)
        form->recipe.settings = *options->settings;
    if (!document->messages.failure)
        vlp_form_run(document, form,
                     options->show ? vlp_output_find(form->operation, options->show) : -1);
}

/* The operation that is queued runs once any bare photographs have their cameras. One that compares
 * visits sees to that itself. */
static bool awaits_poses(vlp_document *document) {
    if (!document->poses_first && vlp_operation_takes_visits(document->queued) &&
        vlp_visits_find(document, (vlp_layer *[2]){0}))
        return false;
    if (!document->poses_first)
        document->poses_first = vlp_steps_pose_for(document, document->queued);
    return document->poses_first && (document->job || vlp_graph_next_step(document->graph));
}

bool vlp_document_finish_starting(vlp_document *document) {
    if (document->has_started || vlp_tasks_pending(document->tasks, VLP_FILE_LANE))
        return false;
    if (document->queued && !document->messages.failure && awaits_poses(document))
        return false;
    document->has_started = true;
    if (document->queued)
        run_queued(document);
    vlp_edits_reset(document);
    return true;
}

bool vlp_document_is_busy(const vlp_document *document) {
    return document->queued || !vlp_tasks_idle(document->tasks) ||
           vlp_graph_next_step(document->graph);
}
