/* Generates the demo town, and shows it or takes pictures of it. */
#include "app/demo/demo.h"

#include "app/cli/commands.h"
#include "app/viewer/viewer.h"

enum { FLAGS = VLP_FLAG_COMPUTE };

static const vlp_parameter SCALE = {
    .key = "scale", .type = VLP_REAL, .initial = "1", .minimum = 0.1, .maximum = 3};
static const vlp_parameter VIEW = {.key = "view", .type = VLP_SWITCH, .initial = "on"};

void vlp_demo_help(void) {
    printf(
        "Usage: voxloupe demo [FOLDER] [FLAGS]\n\n"
        "Generates a little town with exact truth in FOLDER [default: voxloupe-demo], and opens\n"
        "it. With no display it saves pictures of the viewer there instead.\n\n");
    vlp_print_row("--scale FACTOR", "Multiply every resolution, by 0.1 to 3 [default: 1]");
    vlp_print_row("--no-view", "Only write the data");
    vlp_common_help(FLAGS);
}

static bool take_picture(const vlp_registry *registry, vlp_viewer_request request,
                         const char *folder, const char *name, GError **error) {
    g_autofree char *path = g_build_filename(folder, "pictures", name, NULL);
    request.screenshot = path;
    if (!vlp_viewer_run(registry, &request, &(vlp_viewer_report){0}, error))
        return false;
    vlp_say("There is no display, so here is a picture of the viewer: %s", path);
    return true;
}

static bool show(const vlp_registry *registry, const char *folder, const vlp_common *common,
                 GError **error) {
    g_autofree char *scene = g_build_filename(folder, "scene", NULL);
    g_autofree char *views = g_build_filename(folder, "visit1", "views", NULL);
    g_autofree char *left = g_build_filename(folder, "stereo", "left.png", NULL);
    g_autofree char *right = g_build_filename(folder, "stereo", "right.png", NULL);
    const char *const paths[] = {scene, views, left, right, NULL};
    vlp_viewer_request request = {
        .paths = paths, .backend = common->backend, .threads = common->threads};
    if (vlp_viewer_has_display())
        return vlp_viewer_run(registry, &request, &(vlp_viewer_report){0}, error);
    if (!take_picture(registry, request, folder, "scene.png", error))
        return false;
    /* Shows the first operation that takes a pair, whichever plugin has it. */
    for (size_t index = registry->operations->len; index-- > 0;) {
        const vlp_declaration *operation = vlp_registry_at(registry, index);
        if (vlp_input_find(operation, "right") >= 0 &&
            operation->run[MAX(common->backend, VLP_CPU)])
            request.run = operation;
    }
    return !request.run || take_picture(registry, request, folder, "pair.png", error);
}

bool vlp_demo_command(const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(FLAGS);
    vlp_setting scale = {1, {1}}, view = {1, {1}};
    const char *folder = NULL;
    bool read = true;
    for (vlp_arguments arguments = {.rest = words}; read && vlp_arguments_next(&arguments);) {
        if (!arguments.flag[0] && !folder)
            folder = arguments.word;
        else if (vlp_arguments_names(&arguments, &SCALE))
            read = vlp_arguments_setting(&arguments, &SCALE, &scale, error);
        else if (vlp_arguments_names(&arguments, &VIEW))
            read = vlp_arguments_setting(&arguments, &VIEW, &view, error);
        else
            read = vlp_common_read(&common, &arguments, error);
    }
    if (!read)
        return false;
    folder = folder && folder[0] ? folder : "voxloupe-demo";
    vlp_meter meter = vlp_meter_start();
    const vlp_team team = {common.threads ? common.threads : (int)g_get_num_processors(),
                           vlp_meter_update, &meter};
    vlp_interrupts_catch();
    const bool written = vlp_demo_write(folder, scale.numbers[0], &team, error);
    vlp_interrupts_release();
    vlp_meter_stop(&meter);
    if (!written)
        return false;
    vlp_say("The demo's data is in %s", folder);
    return view.numbers[0] == 0 || show(registry, folder, &common, error);
}
