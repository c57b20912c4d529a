/* Opens the viewer. */
#include "app/cli/commands/commands.h"
#include "app/host/graph/path_conflicts.h"
#include "app/viewer/viewer.h"
#include "render/window.h"
#include "scene/io/array/array_file.h"

enum { FLAGS = VLP_FLAG_JSON | VLP_FLAG_COMPUTE | VLP_FLAG_MEMORY | VLP_FLAG_FILTER };
enum { LONGEST_SIDE = 4096 };

static const vlp_parameter VIEW = {
    .key = "view", .type = VLP_INTEGER, .initial = "1", .minimum = 1, .maximum = G_MAXINT};
static const vlp_parameter ROW = {
    .key = "row", .type = VLP_INTEGER, .initial = "1", .minimum = 1, .maximum = G_MAXINT};

void vlp_view_help(void) {
    printf("Usage: voxloupe [view] [FILE...] [FLAGS]\n\n"
           "Opens scenes, meshes, points, sets of views, tables and arrays as layers, or a "
           "session.\n\n");
    vlp_print_row("--run OPERATION", "Run it on the files; its parameters may follow as flags");
    vlp_print_row("--show OUTPUT", "Make that output of the operation too, and select it");
    vlp_print_row("--slice AXIS[=INDEX]", "Cut a volume across x, y or z, as in --slice y=120");
    vlp_print_row("--view N", "Go to that photograph of the set that is shown, counting from 1");
    vlp_print_row("--row N", "Go to that row of the table that is shown, counting from 1");
    vlp_print_row("--stdin", "Also open the paths that come on standard input, one a line");
    vlp_print_row("--window-size WxH", "The window's size [default: 1440x900]");
    vlp_print_row("--max-results SIZE", "Disk space for the results that are kept [default: 4G]");
    vlp_print_row("--no-results", "Keep no results, and take none that were kept");
    vlp_print_row("--screenshot PNG",
                  "Save the window once it is at rest, and exit. This needs no display.");
    vlp_common_help(FLAGS);
    vlp_isolation_help();
}

static bool read_operation(const vlp_registry *registry, vlp_arguments *arguments,
                           vlp_viewer_request *request, vlp_settings *settings, GError **error) {
    const char *name;
    if (!vlp_arguments_value(arguments, &name, error))
        return false;
    request->run = vlp_registry_find(registry, name);
    if (!request->run)
        return VLP_MISUSE(error, "'%s' is no operation; 'voxloupe plugins' lists them", name);
    vlp_settings_reset(settings, request->run);
    request->settings = settings;
    return true;
}

static bool read_slice(vlp_arguments *arguments, vlp_slice_request *slice, GError **error) {
    const char *text;
    if (!vlp_arguments_value(arguments, &text, error))
        return false;
    *slice = (vlp_slice_request){text[0], -1};
    if (text[0] && strchr("xyz", text[0]) &&
        (!text[1] || (text[1] == '=' &&
                      g_ascii_string_to_signed(text + 2, 10, 0, INT64_MAX, &slice->index, NULL))))
        return true;
    return VLP_MISUSE(
        error, "--slice takes x, y or z, with or without an index as in z=12, not '%s'", text);
}

static bool read_size(vlp_arguments *arguments, vlp_viewer_request *request, GError **error) {
    const char *text;
    if (!vlp_arguments_value(arguments, &text, error))
        return false;
    g_auto(GStrv) sides = g_strsplit(text, "x", 2);
    gint64 width, height;
    if (g_strv_length(sides) < 2 ||
        !g_ascii_string_to_signed(sides[0], 10, VLP_LEAST_WIDTH, LONGEST_SIDE, &width, NULL) ||
        !g_ascii_string_to_signed(sides[1], 10, VLP_LEAST_HEIGHT, LONGEST_SIDE, &height, NULL))
        return VLP_MISUSE(error, "--window-size takes a size from %dx%d to %dx%d, not '%s'",
                          VLP_LEAST_WIDTH, VLP_LEAST_HEIGHT, LONGEST_SIDE, LONGEST_SIDE, text);
    request->width = (int)width;
    request->height = (int)height;
    return true;
}

static bool check_show(const vlp_viewer_request *request, GError **error) {
    if (!request->show)
        return true;
    if (!request->run)
        return VLP_MISUSE(error, "--show names an output of the operation, so it needs --run");
    return vlp_output_find(request->run, request->show) >= 0 ||
           VLP_MISUSE(error, "%s has no output '%s'; 'voxloupe %s --help' lists them",
                      request->run->name, request->show, request->run->name);
}

/* The viewer checks the path again once it knows which other files the inputs refer to. */
static bool check_screenshot(const char *screenshot, const GPtrArray *inputs, GError **error) {
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_new();
    vlp_conflicts_add_inputs(&conflicts, inputs);
    return vlp_conflicts_require_output(&conflicts, screenshot, error) &&
           vlp_array_path_check(screenshot, VLP_IMAGE, error);
}

static void print_report(const vlp_viewer_report *report, const char *screenshot) {
    json_t *outputs = json_object();
    if (screenshot)
        json_object_set_new(outputs, "screenshot", vlp_json_text(screenshot));
    vlp_print_json(json_pack("{ss sf ss s{} so}", "backend", vlp_backend_name(report->backend),
                             "compute_ms", report->compute_ms, "transfer", report->transfer,
                             "metrics", "outputs", outputs));
}

bool vlp_view_command(const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(FLAGS);
    vlp_viewer_request request = {.max_results = VLP_USUAL_MAX_RESULTS};
    vlp_settings settings = {0};
    vlp_setting view = {0}, row = {0};
    g_autoptr(GPtrArray) named = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    bool read = true;
    for (vlp_arguments arguments = {.rest = words}; read && vlp_arguments_next(&arguments);) {
        if (!arguments.flag[0])
            g_ptr_array_add(named, (char *)arguments.word);
        else if (vlp_arguments_is(&arguments, "run"))
            read = read_operation(registry, &arguments, &request, &settings, error);
        else if (vlp_arguments_is(&arguments, "show"))
            read = vlp_arguments_value(&arguments, &request.show, error);
        else if (vlp_arguments_is(&arguments, "slice"))
            read = read_slice(&arguments, &request.slice, error);
        else if (vlp_arguments_names(&arguments, &VIEW))
            read = vlp_arguments_setting(&arguments, &VIEW, &view, error);
        else if (vlp_arguments_names(&arguments, &ROW))
            read = vlp_arguments_setting(&arguments, &ROW, &row, error);
        else if (vlp_arguments_is(&arguments, "stdin") && !arguments.attached)
            request.reads_stdin = true;
        else if (vlp_arguments_is(&arguments, "window-size"))
            read = read_size(&arguments, &request, error);
        else if (vlp_arguments_is(&arguments, "max-results"))
            read = vlp_arguments_size(&arguments, &request.max_results, error);
        else if (vlp_arguments_is(&arguments, "no-results"))
            request.max_results = 0;
        else if (vlp_arguments_is(&arguments, "screenshot"))
            read = vlp_arguments_value(&arguments, &request.screenshot, error);
        else
            read = vlp_parameter_or_common_read(&arguments, request.run, &settings, &common, error);
    }
    request.paths = (const char *const *)named->pdata;
    if (!read || !check_show(&request, error) ||
        (request.screenshot && !check_screenshot(request.screenshot, named, error)))
        return false;
    if (request.screenshot && request.reads_stdin)
        return VLP_MISUSE(error, "--screenshot does not wait for --stdin; name the files");
    request.view = (int64_t)view.numbers[0];
    request.row = (int64_t)row.numbers[0];
    request.backend = common.backend;
    request.threads = common.threads;
    request.max_memory = common.max_memory;
    request.filter = common.filter;
    vlp_viewer_report report;
    if (!vlp_viewer_run(registry, &request, &report, error))
        return false;
    if (common.json)
        print_report(&report, request.screenshot);
    return true;
}
