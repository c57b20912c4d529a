/* Starts the steps that are due, one at a time, and takes in what comes of them. */
#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/model/document/review.h"
#include "app/viewer/model/steps/attempt.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/model/survey/survey.h"

/* A step this quick is waited for, so that its result shows in the frame of the edit. */
static const double QUICK_MS = 6, LONGEST_WAIT_MS = 12;

typedef struct running {
    vlp_task task;
    vlp_attempt *attempt;
} running;

static void run_job(vlp_task *task) {
    vlp_attempt_make(((running *)task)->attempt, &task->error);
}

bool vlp_step_is_quick(const vlp_node *step) {
    return step->compute_ms > 0 && step->compute_ms < QUICK_MS;
}

/* Drops the pending layers whose steps have finished or failed. Those of a session stay after a
 * failure, so that saving it again loses nothing. */
static void drop_stale_pending(const vlp_document *document) {
    GArray *pending_layers = document->pending_layers;
    for (guint index = pending_layers->len; index-- > 0;) {
        const vlp_pending_layer *pending = &g_array_index(pending_layers, vlp_pending_layer, index);
        const vlp_node_state state = vlp_graph_find(document->graph, pending->link.node)->state;
        if (state == VLP_CURRENT ||
            (state == VLP_HALTED && !pending->state && !pending->awaits_build))
            g_array_remove_index(pending_layers, index);
    }
    vlp_document_prune(document);
}

static void await_build(const vlp_document *document, const vlp_node *step) {
    for (int port = 0; step->operation->isolated && port < step->operation->output_count; port++) {
        vlp_pending_layer *pending = vlp_pending_find(document, (vlp_link){step->id, port});
        if (pending)
            pending->awaits_build = true;
    }
}

static void conclude(vlp_document *document, vlp_attempt *attempt, const vlp_task *task) {
    const vlp_job *job = g_steal_pointer(&document->job);
    vlp_node *step = attempt->epoch == document->epoch
                         ? vlp_graph_find(document->graph, document->running)
                         : NULL;
    document->running = 0;
    /* A plugin that had to be ended is worth a word, unless a later build has replaced it. */
    if (job->was_ended && !document->closing &&
        job->operation == vlp_registry_find(document->registry, job->operation->name))
        vlp_messages_report_step(&document->messages, step ? step->id : VLP_NOTICE_OF_PLUGINS, NULL,
                                 task->error);
    if (step && attempt->origins.parameters->files->len)
        vlp_document_watch(document, step, attempt->origins.parameters);
    else if (step)
        g_clear_pointer(&step->sources, vlp_sources_unref);
    /* One that an edit has overtaken is begun again. */
    document->steps_begun -= !step || step->state != VLP_RUNNING;
    if (!step || (task->error && step->state != VLP_RUNNING))
        return;
    const bool is_given_up = task->error && step->is_expendable && !step->values[0];
    if (is_given_up)
        g_ptr_array_add(job->warnings, vlp_graph_do_without(document->graph, step, task->error));
    vlp_messages_report_step(&document->messages, step->id, job->warnings,
                             is_given_up ? NULL : task->error);
    if (task->error) {
        vlp_graph_halt(document->graph, step);
        if (!is_given_up)
            await_build(document, step);
    } else {
        vlp_attempt_end(document, attempt, step);
        vlp_results_show(document, step, job->rectified);
    }
    drop_stale_pending(document);
}

static void finish_job(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    vlp_attempt *attempt = g_steal_pointer(&document->attempt);
    vlp_attempt_tell_reason(document, attempt);
    conclude(document, attempt, task);
    vlp_tasks_discard(document->tasks, attempt, vlp_attempt_free);
}

static void start_job(vlp_document *document, vlp_node *step) {
    const running work = {{run_job, finish_job, document, VLP_JOB_LANE, NULL},
                          vlp_attempt_begin(document, step)};
    document->attempt = work.attempt;
    document->job = work.attempt->run->job;
    document->running = step->id;
    document->steps_begun++;
    vlp_tasks_start(document->tasks, &work, sizeof work);
}

static void show_preview(vlp_document *document, const vlp_node *step) {
    int port;
    g_autoptr(vlp_value) value = vlp_job_take_preview(document->job, &port);
    if (value)
        vlp_results_preview(document, step, port, value);
}

void vlp_steps_advance(vlp_document *document) {
    vlp_results_drop_previews(document);
    const vlp_node *current = vlp_graph_find(document->graph, document->running);
    if (document->job && current && current->state == VLP_RUNNING) {
        vlp_attempt_tell_reason(document, document->attempt);
        show_preview(document, current);
    }
    if (document->job && (!current || current->state != VLP_RUNNING)) {
        vlp_job_cancel(document->job);
        vlp_tasks_await(document->tasks, VLP_JOB_LANE, QUICK_MS);
    }
    for (vlp_node *step; !document->job && (step = vlp_graph_next_step(document->graph));) {
        const bool is_quick = vlp_step_is_quick(step);
        start_job(document, step);
        if (is_quick)
            vlp_tasks_await(document->tasks, VLP_JOB_LANE, LONGEST_WAIT_MS);
    }
    if (!document->job)
        document->steps_begun = 0;
    vlp_keeping_advance(document, false);
    vlp_review_follow(document);
    vlp_names_update(document);
    vlp_overlays_update(document);
    vlp_scores_update(document);
    vlp_measurements_update(document);
}

void vlp_steps_cancel(vlp_document *document) {
    const vlp_graph *graph = document->graph;
    if (document->job)
        vlp_job_cancel(document->job);
    for (guint index = 0; index < graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(graph, index);
        if (node->operation && (node->state == VLP_DUE || node->state == VLP_RUNNING))
            vlp_graph_halt(document->graph, node);
    }
    drop_stale_pending(document);
}

char *vlp_steps_describe_progress(const vlp_document *document) {
    const vlp_node *step = vlp_graph_find(document->graph, document->running);
    int count = document->steps_begun;
    for (guint index = 0; index < document->graph->nodes->len; index++) {
        const vlp_node *node = vlp_graph_at(document->graph, index);
        count += node != step && node->operation && node->state == VLP_DUE;
    }
    if (!step || count < 2)
        return NULL;
    g_autofree char *visit = step->visit ? g_strdup_printf(" (%s)", step->visit) : g_strdup("");
    return g_strdup_printf("Step %d of %d: %s%s", document->steps_begun, count,
                           step->operation->name, visit);
}

bool vlp_steps_can_finish(const vlp_document *document) {
    vlp_job *job = document->job;
    return job && g_atomic_int_get(&job->can_finish) && !g_atomic_int_get(&job->should_finish) &&
           !g_atomic_int_get(&job->cancelled);
}

void vlp_steps_finish_early(const vlp_document *document) {
    g_atomic_int_set(&document->job->should_finish, TRUE);
}

int vlp_steps_count_halted(const vlp_document *document) {
    int count = 0;
    for (guint index = 0; index < document->graph->nodes->len; index++)
        count += vlp_graph_at(document->graph, index)->state == VLP_HALTED;
    return count;
}

void vlp_steps_resume(const vlp_document *document) {
    vlp_graph *graph = document->graph;
    for (guint index = 0; index < graph->nodes->len; index++)
        if (vlp_graph_at(graph, index)->state == VLP_HALTED)
            vlp_graph_invalidate(graph, vlp_graph_at(graph, index));
}
