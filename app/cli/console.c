#include "app/cli/console.h"

#include "app/cli/report.h"
#include "app/ranks/leader.h"
#include "app/ranks/ranks.h"
#include "app/ranks/steps.h"

/* As in "pose (after)". */
static char *step_name(const vlp_step_run *run) {
    const char *name = run->job->operation->name;
    return run->visit ? g_strdup_printf("%s (%s)", name, run->visit) : g_strdup(name);
}

static bool show_progress(const vlp_step_run *run, const vlp_progress *progress) {
    vlp_console *console = run->runner.listener;
    if (run->count == 1)
        return vlp_meter_update(&console->meter, progress->fraction, progress->stage);
    char stage[2 * VLP_STAGE_BYTES];
    g_autofree char *name = step_name(run);
    g_snprintf(stage, sizeof stage, "%zu of %zu, %s: %s", run->index + 1, run->count, name,
               progress->stage);
    return vlp_meter_update(&console->meter,
                            ((double)run->index + progress->fraction) / (double)run->count, stage);
}

static void show_notice(const vlp_step_run *run, const char *text) {
    vlp_meter_stop(&((vlp_console *)run->runner.listener)->meter);
    vlp_say("voxloupe: %s", text);
}

static void show_result(const vlp_step_run *run, bool succeeded) {
    vlp_console *console = run->runner.listener;
    vlp_meter_stop(&console->meter);
    vlp_say_warnings(run->job->warnings);
    json_auto_t *by_rank = vlp_ranks_count() > 1 ? vlp_leader_dismiss(run->job->items_done) : NULL;
    if (!succeeded)
        return;
    const bool in_session = console->reports != NULL;
    json_auto_t *report = in_session ? json_pack("{si}", "id", run->step) : json_object();
    json_object_update_new(report, vlp_report_new(run->job));
    vlp_report_add_results(report, run);
    json_object_set(report, "items_by_rank", by_rank);
    if (run->visit)
        json_object_set_new(report, "visit", json_string(run->visit));
    const bool prepares = !in_session && run->index + 1 < run->count;
    if (in_session || prepares)
        json_array_append(in_session ? console->reports : console->earlier, report);
    else if (json_array_size(console->earlier))
        json_object_set(report, "earlier_steps", console->earlier);
    const char *name = run->job->operation->name;
    g_autofree char *label = in_session ? g_strdup_printf("%s (node %d)", name, run->step)
                             : prepares ? step_name(run)
                                        : NULL;
    if (!console->json)
        vlp_report_print_metrics(run->job->metrics, label);
    if (!console->json || !label)
        vlp_report_print(report, label ? label : name, console->json);
}

vlp_runner vlp_console_runner(vlp_console *console, vlp_runtime *runtime,
                              const vlp_common *common) {
    console->work = common->work;
    return (vlp_runner){.runtime = runtime,
                        .backend = common->backend,
                        .threads = common->threads,
                        .repeat = common->repeat,
                        .on_notice = show_notice,
                        .on_opened = vlp_say_warnings,
                        .on_progress = show_progress,
                        .on_finished = show_result,
                        .may_continue = vlp_interrupts_check,
                        .listener = console};
}

/* It is named after the last step that saves anything. */
static vlp_work_folder *work_folder_of(const GPtrArray *plan, const char *parent) {
    for (guint index = plan->len; index-- > 0;) {
        const vlp_outputs *outputs = plan->pdata[index];
        if (outputs->report)
            return vlp_work_folder_for(outputs->report, parent);
        for (int port = 0; port < VLP_MAX_PORTS; port++)
            if (outputs->paths[port] && outputs->paths[port]->len)
                return vlp_work_folder_for(outputs->paths[port]->pdata[0], parent);
    }
    return vlp_work_folder_temporary(parent);
}

bool vlp_console_run(const vlp_runner *runner, vlp_graph *graph, const char *folder,
                     const char *session, GError **error) {
    vlp_console *console = runner->listener;
    console->meter = vlp_meter_start();
    if (vlp_ranks_follows())
        return vlp_steps_follow(runner, graph, error);
    g_autoptr(GPtrArray) plan = vlp_outputs_plan(graph, folder, session, error);
    if (!plan)
        return false;
    vlp_interrupts_catch();
    g_autoptr(vlp_work_folder) work = work_folder_of(plan, console->work);
    vlp_runner keeping = *runner;
    keeping.work = work;
    g_autofree vlp_peers *peers = vlp_steps_peers_new(graph);
    keeping.peers = peers;
    const bool done = vlp_runner_run(&keeping, graph, plan, error);
    if (done)
        vlp_work_folder_discard(work);
    else if (vlp_work_folder_kept(work))
        vlp_say("voxloupe: finished work stays in %s, and the same command goes on from it",
                vlp_work_folder_kept(work));
    return done;
}
