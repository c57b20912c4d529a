#include "app/cli/console.h"

#include "app/cli/report.h"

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

static void show_result(const vlp_step_run *run, bool succeeded) {
    vlp_console *console = run->runner.listener;
    vlp_meter_stop(&console->meter);
    vlp_say_warnings(run->job->warnings);
    if (!succeeded)
        return;
    const bool in_session = console->reports != NULL;
    json_auto_t *report = in_session ? json_pack("{si}", "id", run->step) : json_object();
    json_object_update_new(report, vlp_report_new(run->job));
    vlp_report_add_results(report, run);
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
    return (vlp_runner){.runtime = runtime,
                        .backend = common->backend,
                        .threads = common->threads,
                        .repeat = common->repeat,
                        .on_opened = vlp_say_warnings,
                        .on_progress = show_progress,
                        .on_finished = show_result,
                        .may_continue = vlp_interrupts_check,
                        .listener = console};
}

bool vlp_console_run(const vlp_runner *runner, vlp_graph *graph, const char *folder,
                     const char *session, GError **error) {
    g_autoptr(GPtrArray) plan = vlp_outputs_plan(graph, folder, session, error);
    if (!plan)
        return false;
    vlp_interrupts_catch();
    ((vlp_console *)runner->listener)->meter = vlp_meter_start();
    return vlp_runner_run(runner, graph, plan, error);
}
