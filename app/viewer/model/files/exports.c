/* Saves a layer's value, off the interface's thread. */
#include "app/host/graph/outputs.h"
#include "app/viewer/model/files/files.h"
#include "scene/io/text.h"
#include "scene/io/views/writing/set_file.h"

typedef struct exporting {
    vlp_task task;
    vlp_export plan;
    vlp_link output;
    int epoch;
    char *pattern;
    GPtrArray *losses; /* of text, or NULL */
} exporting;

bool vlp_layer_can_export(const vlp_layer *layer) {
    return layer->value->kind != VLP_CALIBRATION && !vlp_views_are_bare(layer->value->views) &&
           !layer->is_preview;
}

bool vlp_document_check_output(const vlp_document *document, const char *path, bool is_session,
                               GError **error) {
    return vlp_outputs_check_path(path, document->graph, is_session ? NULL : document->session,
                                  error);
}

static void write_files(vlp_task *task) {
    exporting *work = (exporting *)task;
    const vlp_views *views = work->plan.value->views;
    if (vlp_export_write(&work->plan, &task->error) && views)
        work->losses = vlp_set_losses(work->plan.paths->pdata[0], views);
}

static void finish(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    exporting *work = (exporting *)task;
    g_auto(vlp_export) plan = work->plan;
    g_autofree char *pattern = work->pattern;
    vlp_node *node =
        work->epoch == document->epoch ? vlp_graph_find(document->graph, work->output.node) : NULL;
    if (task->error) {
        vlp_messages_fail(&document->messages, task->error);
        vlp_close_answer(document, false);
        return;
    }
    g_autoptr(GPtrArray) losses = work->losses;
    vlp_messages_warn(&document->messages, losses);
    vlp_messages_announce(&document->messages, "Saved", pattern);
    /* Only what can be opened again. */
    if (plan.paths->len == 1 && !vlp_path_has_extension(plan.paths->pdata[0], ".obj"))
        vlp_recent_add(document, plan.paths->pdata[0]);
    if (node && node->operation) {
        const int port = work->output.port;
        g_free(node->exports[port]);
        node->exports[port] = g_steal_pointer(&pattern);
        node->exported[port] = node->values[port] == plan.value;
    }
}

bool vlp_document_export(vlp_document *document, vlp_link output, const char *pattern,
                         GError **error) {
    vlp_export plan = {0};
    if (!vlp_export_plan(document->graph, output, pattern, &plan, error))
        return false;
    const exporting work = {{write_files, finish, document, VLP_SAVING_LANE, NULL},
                            plan,
                            output,
                            document->epoch,
                            g_strdup(pattern),
                            NULL};
    vlp_tasks_start(document->tasks, &work, sizeof work);
    return true;
}
