/* Rewrites a file in another format. */
#include "app/cli/commands/commands.h"
#include "app/host/graph/path_conflicts.h"
#include "app/host/values/value_file.h"
#include "scene/io/array/array_file.h"
#include "scene/io/octree/scene_file.h"
#include "scene/io/text.h"
#include "scene/io/views/views_file.h"
#include "scene/io/views/writing/set_file.h"

enum { FLAGS = VLP_FLAG_MEMORY | VLP_FLAG_SCALES | VLP_FLAG_GLOBS | VLP_FLAG_MASKS };

/* In the order of the kinds' bits. */
static const vlp_parameter KIND = {.key = "kind",
                                   .type = VLP_CHOICE,
                                   .initial = "auto",
                                   .choices = "image|mask|disparity|depth|labels|field"};

void vlp_convert_help(void) {
    printf(
        "Usage: voxloupe convert IN OUT [FLAGS]\n\n"
        "Rewrites an array, points, a mesh or a scene in the format that OUT's extension "
        "names.\nA set of views becomes a transforms.json if OUT ends in .json, and else a folder "
        "with a COLMAP model.\nA scene's own views go to a .json too.\n\n");
    vlp_print_row("--kind KIND",
                  "What the array means, where its file does not say: image, mask, disparity, "
                  "depth, labels or field. A scale's flag says so too.");
    vlp_common_help(FLAGS);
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

/* In a map of regions, a pixel nearly always goes on from its left or upper neighbour. */
static bool holds_regions(const char *path, size_t max_bytes) {
    const vlp_read_options options = {.max_bytes = max_bytes, .kind = VLP_LABELS};
    g_auto(vlp_array) indices = {0};
    if (!vlp_array_read(path, options, &indices, NULL))
        return false;
    const size_t count = vlp_shape_count(&indices.shape);
    const size_t width = (size_t)indices.shape.extent[indices.shape.rank - 1];
    const uint8_t *index = indices.data;
    size_t fresh = 0;
    for (size_t pixel = width; pixel < count; pixel++)
        fresh += pixel % width && index[pixel] != index[pixel - 1] &&
                 index[pixel] != index[pixel - width];
    return fresh <= count / 25;
}

/* Whether indexed or low-bit pixels are labels. A palette of greys holds levels instead, and one
 * with transparency a picture. */
static bool holds_labels(const char *path, const vlp_array_header *header, size_t max_bytes) {
    vlp_array colours;
    if (!header->indexed)
        return header->low_bits && header->shape.channels == 1 && !header->has_no_data;
    return vlp_array_read(path, (vlp_read_options){.shape_only = true}, &colours, NULL) &&
           colours.shape.channels == 3 && holds_regions(path, max_bytes);
}

/* Chooses how to read an array whose file does not say what it holds, by the output's format. A
 * picture format gets its colours, a format of numbers gets its stored values, and a format with
 * room for all its axes keeps them. */
static bool narrow_kinds(const char *const paths[2], size_t max_bytes, uint32_t *kinds,
                         GError **error) {
    vlp_array_header header;
    if (!(*kinds & VLP_IMAGE) || !vlp_array_header_read(paths[0], &header, NULL))
        return true;
    const bool to_image = vlp_array_path_holds_one_image(paths[1]);
    /* A picture's format would take a fourth band for alpha. */
    const double *spacing = header.metadata.spacing;
    if (to_image && (spacing[0] == VLP_CHANNEL_AXIS || spacing[2] == VLP_CHANNEL_AXIS) &&
        header.metadata.kind == VLP_FIELD)
        *kinds = VLP_IMAGE;
    if (header.metadata.kind)
        return true;
    const bool to_reals = vlp_path_has_extension(paths[1], ".pfm");
    const bool to_numbers = to_reals || vlp_path_has_extension(paths[1], ".npy") ||
                            vlp_path_has_extension(paths[1], ".nrrd");
    vlp_shape shape = header.shape;
    const bool is_image = header.metadata.spacing[2] == 0 && vlp_shape_make_image(&shape);
    if (to_reals && is_image && shape.channels == 1 && shape.type == VLP_U16)
        return VLP_REFUSE(
            error,
            "%s: its 16 bits may count 256ths of a pixel, millimetres or neither; say "
            "which with --kind disparity, --kind depth or --kind field",
            paths[0]);
    if (to_numbers && holds_labels(paths[0], &header, max_bytes))
        *kinds = VLP_LABELS;
    else if (!is_image)
        *kinds = to_image && vlp_layout_find(&shape, &header.metadata) ? VLP_IMAGE : VLP_FIELD;
    return true;
}

static bool means_views(const char *const paths[2]) {
    return vlp_scene_is_likely(paths[0]) ? vlp_path_has_extension(paths[1], ".json")
                                         : vlp_views_are_likely(paths[0]);
}

/* A set is opened first, since its output must replace none of the files that it refers to. */
static bool convert_views(const char *const paths[2], const vlp_common *common, GError **error) {
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(common->max_memory, NULL);
    g_autoptr(vlp_value) value =
        vlp_value_open(runtime, paths[0], VLP_SCENE | VLP_VIEWS, common->filter, error);
    if (!value)
        return false;
    vlp_say_warnings(vlp_value_warnings(value));
    vlp_value *set = value->scene ? value->remembered : value;
    if (!set)
        return VLP_REFUSE(error, "%s: this scene remembers no views", paths[0]);
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_new();
    vlp_conflicts_add_value(&conflicts, paths[0], value);
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    vlp_interrupts_catch();
    if (!vlp_conflicts_require_set(&conflicts, paths[1], error) ||
        !vlp_value_save(staging, paths[1], set, 0, error))
        return false;
    g_autoptr(GPtrArray) losses = vlp_set_losses(paths[1], set->views);
    vlp_say_warnings(losses);
    return vlp_interrupts_check(error) && vlp_staging_commit(staging, error);
}

bool vlp_convert_command(G_GNUC_UNUSED const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(FLAGS);
    vlp_setting kind = {0};
    const char *paths[2] = {NULL, NULL};
    if (!vlp_words_read(words, paths, 2, (vlp_option[]){{&KIND, &kind}, {0}}, &common, error))
        return false;
    if (!paths[1])
        return VLP_MISUSE(error, "name the file to read and the file to write");
    if (!kind.count && means_views(paths))
        return convert_views(paths, &common, error);
    g_auto(vlp_conflicts) conflicts = vlp_conflicts_new();
    vlp_conflicts_add_input(&conflicts, paths[0]);
    if (!vlp_conflicts_add_output(&conflicts, paths[1], error))
        return false;

    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(common.max_memory, NULL);
    uint32_t kinds =
        vlp_filter_kinds(common.filter, VLP_ARRAY_KINDS | VLP_GEOMETRY_KINDS | VLP_SCENE);
    if (kind.count && !(kinds & 1U << (int)kind.numbers[0]))
        return VLP_MISUSE(error, "--disparity-scale goes only with --kind disparity, and "
                                 "--depth-scale with --kind depth");
    if (kind.count)
        kinds = 1U << (int)kind.numbers[0];
    else if (!narrow_kinds(paths, vlp_runtime_read_limit(runtime), &kinds, error))
        return false;
    g_autoptr(vlp_value) value = vlp_value_open(runtime, paths[0], kinds, common.filter, error);
    if (!value)
        return false;
    vlp_say_warnings(vlp_value_warnings(value));
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    vlp_interrupts_catch();
    return save(staging, paths[1], value, error) && vlp_interrupts_check(error) &&
           vlp_staging_commit(staging, error);
}
