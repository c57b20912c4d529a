/* Opens the viewer. */
#include "app/cli/commands.h"
#include "app/viewer/viewer.h"
#include "scene/io/array_file.h"
#include "scene/io/text.h"

enum { FLAGS = VLP_FLAG_JSON | VLP_FLAG_COMPUTE | VLP_FLAG_MEMORY | VLP_FLAG_FILTER };

void vlp_view_help(void) {
    printf("Usage: voxloupe [view] [FILE...] [FLAGS]\n\n"
           "Opens scenes, sets of views, images and other arrays as layers in the viewer.\n\n");
    vlp_print_row("--run OPERATION", "Run it on the files, with its default settings");
    vlp_print_row("--screenshot PNG",
                  "Save the window once it is at rest, and exit. This needs no display.");
    vlp_common_help(FLAGS);
}

static bool read_operation(const vlp_registry *registry, vlp_arguments *arguments,
                           const vlp_declaration **operation, GError **error) {
    const char *name;
    if (!vlp_arguments_value(arguments, &name, error))
        return false;
    *operation = vlp_registry_find(registry, name);
    return *operation ||
           VLP_MISUSE(error, "'%s' is no operation; 'voxloupe plugins' lists them", name);
}

static bool check_screenshot(const char *screenshot, const char *const *paths, GError **error) {
    g_autofree char *identity = vlp_file_identity(screenshot);
    for (; *paths; paths++) {
        g_autofree char *input = vlp_file_identity(*paths);
        if (strcmp(input, identity) == 0)
            return VLP_MISUSE(error, "%s: the screenshot would replace this input", *paths);
    }
    return vlp_array_path_check(screenshot, VLP_IMAGE, error);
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
    vlp_viewer_request request = {0};
    g_autoptr(GPtrArray) named = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    bool read = true;
    for (vlp_arguments arguments = {.rest = words}; read && vlp_arguments_next(&arguments);) {
        if (!arguments.flag[0])
            g_ptr_array_add(named, (char *)arguments.word);
        else if (vlp_arguments_is(&arguments, "run"))
            read = read_operation(registry, &arguments, &request.run, error);
        else if (vlp_arguments_is(&arguments, "screenshot"))
            read = vlp_arguments_value(&arguments, &request.screenshot, error);
        else
            read = vlp_common_read(&common, &arguments, error);
    }
    request.paths = (const char *const *)named->pdata;
    if (!read ||
        (request.screenshot && !check_screenshot(request.screenshot, request.paths, error)))
        return false;
    request.backend = common.backend;
    request.threads = common.threads;
    request.max_memory = common.max_memory;
    request.filter = common.filter;
    vlp_viewer_report report;
    vlp_say_warnings(registry->problems);
    if (!vlp_viewer_run(registry, &request, &report, error))
        return false;
    if (common.json)
        print_report(&report, request.screenshot);
    return true;
}
