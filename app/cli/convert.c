/* Rewrites a file in another format. */
#include "app/cli/commands.h"
#include "app/host/claims.h"
#include "app/host/value_file.h"
#include "scene/io/scene_file.h"

/* In the order of the kinds' bits. */
static const vlp_parameter KIND = {.key = "kind",
                                   .type = VLP_CHOICE,
                                   .initial = "auto",
                                   .choices = "image|mask|disparity|depth|labels|field"};

void vlp_convert_help(void) {
    printf("Usage: voxloupe convert IN OUT [FLAGS]\n\n"
           "Rewrites an array, points, a mesh or a scene in the format that OUT's extension "
           "names.\n\n");
    vlp_print_row("--kind KIND",
                  "What the array means: image, mask, disparity, depth, labels or "
                  "field. A disparity in a 16-bit file is KITTI's, in 1/256 pixels.");
    vlp_common_help(VLP_FLAG_MEMORY);
}

static bool read_unless_interrupted(const vlp_scene *watched, size_t block, const char *part,
                                    size_t max_bytes, vlp_array *array, GError **error) {
    const vlp_scene *scene = watched->source;
    return vlp_interrupts_check(error) &&
           scene->read_part(scene, block, part, max_bytes, array, error);
}

/* A scene may be far larger than memory, so Ctrl-C is heeded between its blocks. */
static bool save(vlp_staging *staging, const char *path, vlp_value *value, GError **error) {
    if (!value->scene)
        return vlp_value_save(staging, path, value, 0, error);
    vlp_scene watched = *value->scene;
    watched.source = value->scene;
    watched.read_part = read_unless_interrupted;
    return vlp_scene_write(staging, path, &watched, error);
}

bool vlp_convert_command(G_GNUC_UNUSED const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(VLP_FLAG_MEMORY);
    vlp_setting kind = {0};
    const char *paths[2] = {NULL, NULL};
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);) {
        if (!arguments.flag[0] && !paths[1])
            paths[paths[0] != NULL] = arguments.word;
        else if (vlp_arguments_names(&arguments, &KIND)
                     ? !vlp_arguments_setting(&arguments, &KIND, &kind, error)
                     : !vlp_common_read(&common, &arguments, error))
            return false;
    }
    if (!paths[1])
        return VLP_MISUSE(error, "name the file to read and the file to write");
    g_auto(vlp_claims) claims = vlp_claims_new();
    vlp_claims_add_input(&claims, paths[0]);
    if (!vlp_claims_add_output(&claims, paths[1], error))
        return false;

    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(common.max_memory, NULL);
    const uint32_t kinds =
        kind.count ? 1U << (int)kind.numbers[0] : VLP_ARRAY_KINDS | VLP_GEOMETRY_KINDS | VLP_SCENE;
    g_autoptr(vlp_value) value = vlp_value_open(runtime, paths[0], kinds, common.filter, error);
    if (!value)
        return false;
    vlp_say_warnings(vlp_value_warnings(value));
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    vlp_interrupts_catch();
    return save(staging, paths[1], value, error) && vlp_interrupts_check(error) &&
           vlp_staging_commit(staging, error);
}
