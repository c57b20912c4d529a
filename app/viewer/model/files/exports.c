/* Saves a layer's value, off the interface's thread. */
#include "app/host/findings/page/page.h"
#include "app/host/graph/outputs.h"
#include "app/host/values/value_file.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/io/path.h"
#include "scene/io/table/table_file.h"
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

typedef struct reporting {
    vlp_task task;
    vlp_findings *findings;
    vlp_value *outputs[VLP_MAX_PORTS];
    char *path;
    int step, epoch;
} reporting;

static void write_report(vlp_task *task) {
    const reporting *work = (reporting *)task;
    for (guint item = 0; item < work->findings->expected->len; item++)
        if (!vlp_findings_take_view(work->findings, work->outputs, item, &task->error))
            return;
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    if (vlp_findings_write(staging, work->path, work->findings, &task->error))
        vlp_staging_commit(staging, &task->error);
}

static void finish_report(vlp_task *task, void *owner) {
    vlp_document *document = owner;
    reporting *work = (reporting *)task;
    g_autofree char *path = work->path;
    vlp_findings_free(work->findings);
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        g_clear_pointer(&work->outputs[port], vlp_value_unref);
    if (task->error) {
        vlp_messages_fail(&document->messages, task->error);
        return;
    }
    vlp_messages_announce(&document->messages, "Saved", path);
    vlp_node *step =
        work->epoch == document->epoch ? vlp_graph_find(document->graph, work->step) : NULL;
    if (step) {
        g_free(step->report);
        step->report = g_steal_pointer(&path);
    }
}

bool vlp_document_save_report(vlp_document *document, int step, const char *path, GError **error) {
    const vlp_node *node = vlp_graph_find(document->graph, step);
    if (!node || node->state != VLP_CURRENT ||
        !node->values[vlp_changes_output_find(node->operation)])
        return VLP_REFUSE(error,
                          "the list of changes is not up to date; let the comparison finish");
    if (!vlp_findings_path_check(path, error) ||
        !vlp_document_check_output(document, path, false, error))
        return false;
    reporting work = {.task = {write_report, finish_report, document, VLP_SAVING_LANE, NULL},
                      .findings = vlp_findings_of_step(document->graph, node),
                      .path = vlp_path_absolute(path),
                      .step = step,
                      .epoch = document->epoch};
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        work.outputs[port] = node->values[port] ? vlp_value_ref(node->values[port]) : NULL;
    vlp_findings_warn(work.findings, node->warnings);
    vlp_findings_conclude(work.findings, node->values, node->metrics);
    vlp_tasks_start(document->tasks, &work, sizeof work);
    return true;
}

bool vlp_document_save_measurements(vlp_document *document, const char *path, GError **error) {
    g_autoptr(vlp_table) table = vlp_survey_table(document->survey);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    if (!vlp_value_path_check(path, VLP_TABLE, error) ||
        !vlp_document_check_output(document, path, false, error) ||
        !vlp_table_write(staging, path, table, error) || !vlp_staging_commit(staging, error))
        return false;
    vlp_messages_announce(&document->messages, "Saved", path);
    return true;
}
