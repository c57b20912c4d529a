/* Tries a plugin's operations, and prints what was found. */
#include "app/check/examine.h"
#include "app/cli/commands/commands.h"
#include "app/cli/console.h"
#include "app/cli/request.h"

static const char *const CHECKS[VLP_CHECK_COUNT] = {"declaration", "sizes",   "written",
                                                    "repeats",     "cancels", "backends"};
static const char *const VERDICTS[] = {"skipped", "passed", "failed"};

static const vlp_parameter TOLERANCE = {"tolerance", .type = VLP_REAL, .initial = "0.001",
                                        .maximum = 1};

void vlp_check_plugin_help(void) {
    printf("Usage: voxloupe check-plugin FILE [FLAGS] [OPERATION [INPUT...] [--PARAMETER "
           "VALUE]...]\n\n"
           "Tries a plugin's operations on made-up inputs, or one of them on your inputs or with\n"
           "your parameters. The status is 1 if a check fails.\n\nChecks:\n");
    static const char *const meanings[VLP_CHECK_COUNT] = {
        "It loads, and its tables make sense",
        "Odd sizes and types are taken or declined, with no crash, hang or overrun",
        "Every element of each output is written, and none depends on fresh memory",
        "A second run gives the same, and so does one thread",
        "It stops when told to",
        "All that work here agree"};
    for (int check = 0; check < VLP_CHECK_COUNT; check++)
        vlp_print_row(CHECKS[check], meanings[check]);
    printf("\nFlags:\n");
    vlp_print_row("--backend NAME", "Compare only this one with the CPU");
    vlp_print_row("--tolerance SHARE",
                  "How far backends may differ, as a share of the largest value [default: 0.001]");
    vlp_print_row("--in-process", "Run the inputs where a debugger sees them, with fewer checks");
    vlp_patience_help();
    vlp_common_help(VLP_FLAG_JSON);
}

typedef struct check_command {
    vlp_runtime *runtime;
    vlp_common common;
    vlp_setting tolerance;
    const vlp_declaration *named; /* the one operation to try, or NULL */
    vlp_settings settings;        /* of that one */
    json_t *operations;
    int faults;
} check_command;

static void report(check_command *command, const vlp_examination *examination) {
    json_t *checks = json_object();
    if (!command->common.json)
        printf("%s\n", examination->operation->name);
    for (int check = 0; check < VLP_CHECK_COUNT; check++) {
        const vlp_finding *finding = &examination->findings[check];
        const char *detail = finding->detail ? finding->detail : "";
        command->faults += finding->verdict == VLP_FAULTY;
        json_object_set_new(checks, CHECKS[check],
                            json_pack("{ss so}", "verdict", VERDICTS[finding->verdict], "detail",
                                      vlp_json_text(detail)));
        g_autofree char *label =
            g_strdup_printf("%-13s%s", CHECKS[check],
                            finding->verdict == VLP_FAULTY ? "FAILED" : VERDICTS[finding->verdict]);
        if (!command->common.json)
            vlp_print_row(label, detail);
    }
    json_array_append_new(
        command->operations,
        json_pack("{ss so}", "name", examination->operation->name, "checks", checks));
}

static bool examine(check_command *command, const vlp_declaration *operation, vlp_job *given,
                    GError **error) {
    vlp_meter meter = vlp_meter_start();
    g_auto(vlp_examination) examination = {.operation = operation,
                                           .runtime = command->runtime,
                                           .backend = command->common.backend,
                                           .given = given,
                                           .settings = command->named ? &command->settings : NULL,
                                           .tolerance = command->tolerance.numbers[0],
                                           .keeps_going = vlp_meter_update,
                                           .listener = &meter};
    if (command->named && !vlp_settings_check(operation, &command->settings, error))
        return false;
    if (command->common.backend != VLP_AUTO_BACKEND &&
        !vlp_runtime_device(command->runtime, command->common.backend, error))
        return false;
    vlp_examine(&examination);
    vlp_meter_stop(&meter);
    if (!vlp_interrupts_check(error))
        return false;
    report(command, &examination);
    return true;
}

static bool examine_given(check_command *command, const vlp_declaration *operation, char **words,
                          GError **error) {
    vlp_request request;
    if (!vlp_request_read_inputs(&request, operation, words, error))
        return false;
    if (request.common.backend != VLP_AUTO_BACKEND)
        command->common.backend = request.common.backend;
    command->common.json |= request.common.json;
    vlp_console console = {0};
    const vlp_runner runner = vlp_console_runner(&console, command->runtime, &request.common);
    g_autoptr(vlp_graph) graph = vlp_graph_new();
    vlp_node *step = vlp_request_add_step(&request, graph);
    if (!vlp_runner_open_inputs(&runner, graph, step, error))
        return false;
    g_autoptr(vlp_step_run) run = vlp_runner_begin(&runner, graph, step);
    return examine(command, operation, run->job, error);
}

static bool has_inputs(char **words) {
    vlp_arguments arguments = {.rest = words};
    return vlp_arguments_next(&arguments) && !arguments.flag[0];
}

static bool read_flags(check_command *command, vlp_arguments *arguments, GError **error) {
    while (vlp_arguments_next(arguments) && arguments->flag[0])
        if (!(vlp_arguments_names(arguments, &TOLERANCE)
                  ? vlp_arguments_setting(arguments, &TOLERANCE, &command->tolerance, error)
                  : vlp_parameter_or_common_read(arguments, command->named, &command->settings,
                                                 &command->common, error)))
            return false;
    return true;
}

/* `arguments` stands at the operation's name, or at the end. */
static bool examine_library(check_command *command, const vlp_library *library,
                            vlp_arguments *arguments, GError **error) {
    const vlp_declaration *named =
        arguments->word ? vlp_library_find(library, arguments->word) : NULL;
    if (arguments->word && !named)
        return VLP_MISUSE(error, "%s has no operation '%s'", library->path, arguments->word);
    if (named && has_inputs(arguments->rest))
        return examine_given(command, named, arguments->rest, error);
    if (named) {
        command->named = named;
        vlp_settings_reset(&command->settings, named);
        return read_flags(command, arguments, error) &&
               (!arguments->word || vlp_arguments_reject(arguments, error)) &&
               examine(command, named, NULL, error);
    }
    for (guint index = 0; index < library->operations->len; index++)
        if (!examine(command, &g_array_index(library->operations, vlp_declaration, index), NULL,
                     error))
            return false;
    return true;
}

bool vlp_check_plugin_command(const vlp_registry *registry, char **words, GError **error) {
    check_command command = {.common = vlp_common_defaults(VLP_FLAG_JSON | VLP_FLAG_COMPUTE)};
    vlp_setting_parse(&TOLERANCE, TOLERANCE.initial, &command.tolerance, NULL);
    vlp_arguments arguments = {.rest = words};
    if (!read_flags(&command, &arguments, error))
        return false;
    const char *file = arguments.word;
    if (!file)
        return VLP_MISUSE(error, "name the plugin's .so or .py file");
    if (!read_flags(&command, &arguments, error))
        return false;
    g_autofree char *path = g_canonicalize_filename(file, NULL);
    g_autoptr(vlp_library) library = vlp_library_load(path, registry->isolation);
    if (library->problem)
        return VLP_REFUSE(error, "%s: %s", file, library->problem);
    g_autoptr(vlp_runtime) runtime = command.runtime = vlp_runtime_new(0, NULL);
    json_auto_t *operations = command.operations = json_array();
    vlp_interrupts_catch();
    if (!examine_library(&command, library, &arguments, error))
        return false;
    if (command.common.json)
        vlp_print_json(json_pack("{so sb sO}", "file", vlp_json_text(path), "passed",
                                 !command.faults, "operations", operations));
    (void)fflush(stdout);
    return !command.faults || VLP_REFUSE(error, "%s failed %d check%s", file, command.faults,
                                         command.faults == 1 ? "" : "s");
}
