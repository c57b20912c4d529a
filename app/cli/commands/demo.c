/* Generates the demo town, and shows it or takes pictures of it. */
#include "app/demo/demo.h"
#include "app/device/allowance.h"

#include "app/cli/commands/commands.h"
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

enum { MOST_FILES = 6 };

/* Some of the demo's files in the viewer, after the first operation whose result is of a kind. */
typedef struct picture {
    const char *name;
    const char *files[MOST_FILES + 1];
    vlp_kind result;           /* 0 for no operation */
    vlp_kind shown;            /* of a later output that is shown instead, or 0 */
    int view;                  /* of a set, from 1; or 0 */
    const char *quicker[2][2]; /* parameters and their values, for an operation that has them */
} picture;

/* Where there is a display, the viewer opens with the first of these. */
static const picture PICTURES[] = {
    {"scene.png", .files = {VLP_DEMO_FILES}},
    {"reconstruction.png", {"visit1/views"}, .result = VLP_SCENE},
    {"pair.png", {"stereo/left.png", "stereo/right.png"}, .result = VLP_DISPARITY},
    {"pair-mesh.png",
     {"stereo/left.png", "stereo/right.png"},
     .result = VLP_DISPARITY,
     .shown = VLP_MESH,
     .quicker = {{"step", "2"}, {"band", "4"}}},
    {"regions.png", {"stereo/left.png"}, .result = VLP_LABELS},
    {"plan-distance.png", {"plan.png"}, .result = VLP_DISTANCE},
    {"scene-distance.png", {"scene"}, .result = VLP_DISTANCE},
    {"change-heat.png", {"scene", "visit2/views"}, .result = VLP_PROBABILITY, .view = 2},
    {"change-boxes.png", {"scene", "visit2/views"}, .result = VLP_PROBABILITY, .shown = VLP_TABLE}};

/* An operation that can make a mesh is slow, so it is chosen only for a picture of that mesh. */
static bool makes(const vlp_declaration *operation, const picture *subject) {
    return operation->output_count && operation->outputs[0].kinds == subject->result &&
           (subject->shown ? vlp_output_of_kind(operation, subject->shown) >= 0
                           : vlp_output_of_kind(operation, VLP_MESH) < 0);
}

static const vlp_declaration *find_maker(const vlp_registry *registry, const picture *subject,
                                         int backend) {
    for (size_t index = 0; index < registry->operations->len; index++) {
        const vlp_declaration *operation = vlp_registry_at(registry, index);
        if (makes(operation, subject) && operation->run[MAX(backend, VLP_CPU)])
            return operation;
    }
    return NULL;
}

static bool choose_settings(const picture *subject, const vlp_declaration *run,
                            vlp_settings *settings, GError **error) {
    vlp_settings_reset(settings, run);
    for (size_t entry = 0; entry < G_N_ELEMENTS(subject->quicker); entry++) {
        const char *key = subject->quicker[entry][0], *value = subject->quicker[entry][1];
        const int index = key ? vlp_parameter_find(run, key) : -1;
        if (index >= 0 &&
            !vlp_setting_parse(&run->parameters[index], value, &settings->of[index], error))
            return false;
    }
    return true;
}

/* `screenshot` is NULL for the window itself. */
static bool open_viewer(const vlp_registry *registry, const char *folder, const vlp_common *common,
                        const picture *subject, const vlp_declaration *run, const char *screenshot,
                        GError **error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new_null_terminated(MOST_FILES, g_free, TRUE);
    for (const char *const *file = subject->files; *file; file++)
        g_ptr_array_add(paths, g_build_filename(folder, *file, NULL));
    vlp_settings settings;
    if (run && !choose_settings(subject, run, &settings, error))
        return false;
    const vlp_viewer_request request = {
        .paths = (const char *const *)paths->pdata,
        .run = run,
        .settings = run ? &settings : NULL,
        .show = run && subject->shown ? run->outputs[vlp_output_of_kind(run, subject->shown)].key
                                      : NULL,
        .view = subject->view,
        .screenshot = screenshot,
        .backend = common->backend,
        .threads = common->threads};
    return vlp_viewer_run(registry, &request, &(vlp_viewer_report){0}, error);
}

static bool show(const vlp_registry *registry, const char *folder, const vlp_common *common,
                 GError **error) {
    if (vlp_viewer_has_display())
        return open_viewer(registry, folder, common, PICTURES, NULL, NULL, error);
    for (const picture *subject = PICTURES; subject < PICTURES + G_N_ELEMENTS(PICTURES);
         subject++) {
        const vlp_declaration *run = find_maker(registry, subject, common->backend);
        if (subject->result && !run)
            continue;
        g_autofree char *path = g_build_filename(folder, "pictures", subject->name, NULL);
        if (!open_viewer(registry, folder, common, subject, run, path, error))
            return false;
        vlp_say("There is no display, so here is a picture of the viewer: %s", path);
    }
    return true;
}

bool vlp_demo_command(const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(FLAGS);
    vlp_setting scale = {1, .numbers = {1}}, view = {1, .numbers = {1}};
    const char *folder = NULL;
    if (!vlp_words_read(words, &folder, 1, (vlp_option[]){{&SCALE, &scale}, {&VIEW, &view}, {0}},
                        &common, error))
        return false;
    folder = folder && folder[0] ? folder : "voxloupe-demo";
    vlp_meter meter = vlp_meter_start();
    const vlp_team team = {vlp_allowed_threads(common.threads), vlp_meter_update, &meter};
    vlp_interrupts_catch();
    const bool written = vlp_demo_write(folder, scale.numbers[0], &team, error);
    vlp_interrupts_release();
    vlp_meter_stop(&meter);
    if (!written)
        return false;
    vlp_say("The demo's data is in %s", folder);
    return view.numbers[0] == 0 || show(registry, folder, &common, error);
}
