/* Summarises a file. The summary is built as JSON, and printed as that or as plain lines. */
#include "app/cli/commands.h"
#include "app/cli/summary.h"
#include "app/host/value_file.h"

enum { FLAGS = VLP_FLAG_JSON | VLP_FLAG_MEMORY | VLP_FLAG_FILTER };

static const vlp_parameter PROBE = {.key = "probe", .type = VLP_REALS, .initial = "auto"};

void vlp_info_help(void) {
    printf(
        "Usage: voxloupe info FILE [FLAGS]\n\n"
        "Summarises an array, a calibration, a set of views, points, a mesh or a scene. A scene\n"
        "is validated in full.\n\n");
    vlp_print_row("--probe X,Y,Z", "Print instead the scene's cell at this world point, as stored");
    vlp_common_help(FLAGS);
}

static bool summarise_array(vlp_value *value, json_t *summary, GError **error) {
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, 0, NULL, error);
    vlp_array array;
    if (!buffer || !vlp_buffer_view(buffer, VLP_CPU, &array, error))
        return false;
    json_t *extents = json_array();
    for (int axis = 0; axis < array.shape.rank; axis++)
        json_array_append_new(extents, json_integer(array.shape.extent[axis]));
    json_object_set_new(summary, "shape", extents);
    if (array.shape.rank == 2) {
        set_number(summary, "width", (double)array.shape.extent[1]);
        set_number(summary, "height", (double)array.shape.extent[0]);
    }
    set_number(summary, "channels", array.shape.channels);
    json_object_set_new(summary, "type", json_string(vlp_type_name(array.shape.type)));
    double range[2] = {NAN, NAN}, unknown = 0;
    const size_t count = vlp_shape_count(&array.shape);
    for (size_t index = 0; index < count; index++) {
        const double number = vlp_array_get(&array, index);
        range[0] = fmin(range[0], number);
        range[1] = fmax(range[1], number);
        unknown += isnan(number) ? 1 : 0;
    }
    set_numbers(summary, "range", range, 2);
    set_number(summary, "unknown", unknown);
    return true;
}

static bool summarise_geometry(vlp_value *value, json_t *summary, GError **error) {
    vlp_mesh mesh;
    if (!vlp_value_mesh(value, 0, &mesh, error))
        return false;
    const size_t count = vlp_triples_count(&mesh.vertices);
    double least[3] = {NAN, NAN, NAN}, most[3] = {NAN, NAN, NAN}, point[3], unknown = 0;
    for (size_t index = 0; index < count; index++) {
        const bool known = vlp_mesh_vertex(&mesh, index, point);
        unknown += !known;
        for (int axis = 0; known && axis < 3; axis++) {
            least[axis] = fmin(least[axis], point[axis]);
            most[axis] = fmax(most[axis], point[axis]);
        }
    }
    set_number(summary, value->kind == VLP_MESH ? "vertices" : "points", (double)count);
    if (value->kind == VLP_MESH)
        set_number(summary, "triangles", (double)vlp_triples_count(&mesh.triangles));
    json_object_set_new(summary, "type", json_string(vlp_type_name(mesh.vertices.shape.type)));
    json_object_set_new(summary, "coloured", json_boolean(mesh.colours.data));
    set_numbers(summary, "from", least, 3);
    set_numbers(summary, "to", most, 3);
    set_number(summary, "unknown", unknown);
    return true;
}

/* A plain line cannot nest, so the keys of a file's several rigs each get a prefix. */
static void summarise_rig(const vlp_rig *rig, const char *prefix, json_t *summary) {
    const vlp_camera *left = &rig->cameras[0], *right = &rig->cameras[1];
    json_auto_t *own = json_pack("{sb}", "rectified", !rig->raw);
    if (left->width)
        set_numbers(own, "size", (double[]){left->width, left->height}, 2);
    set_numbers(own, "focal", (double[]){left->fx, left->fy}, 2);
    set_numbers(own, "centre", (double[]){left->cx, left->cy}, 2);
    set_number(own, "baseline", vlp_rig_baseline(rig));
    if (!rig->raw)
        set_number(own, "doffs", right->cx - left->cx);
    const char *key;
    json_t *entry;
    json_object_foreach(own, key, entry) {
        g_autofree char *prefixed = g_strconcat(prefix, key, NULL);
        json_object_set(summary, prefixed, entry);
    }
}

static void summarise_calibration(const vlp_rigs *rigs, json_t *summary) {
    static const char *const prefixes[2][2] = {{"grey_", "raw_grey_"}, {"colour_", "raw_colour_"}};
    json_object_set_new(summary, "format", json_string(rigs->format));
    json_object_set_new(summary, "unit", json_string(rigs->unit));
    for (const vlp_rig *rig = rigs->of; rig < rigs->of + rigs->count; rig++)
        summarise_rig(rig, rigs->count > 1 ? prefixes[rig->colour][rig->raw] : "", summary);
}

static void count_leaves(const vlp_array *trees, double leaves[VLP_TREE_DEPTH + 1]) {
    const vlp_tree *tree = trees->data;
    const size_t count = vlp_shape_bytes(&trees->shape) / sizeof *tree;
    for (size_t index = 0; index < count; index++) {
        const int splits[] = {
            tree[index].upper != 0, vlp_popcount(tree[index].upper & 0xFF),
            vlp_popcount(tree[index].lower[0]) + vlp_popcount(tree[index].lower[1]), 0};
        for (int depth = 0; depth <= VLP_TREE_DEPTH; depth++)
            leaves[depth] += (depth ? 8 * splits[depth - 1] : 1) - splits[depth];
    }
}

static bool summarise_scene(const vlp_value *value, json_t *summary, GError **error) {
    const vlp_scene *scene = value->scene;
    double leaves[VLP_TREE_DEPTH + 1] = {0}, cells = 0, finest = NAN, least[3], most[3];
    json_t *parts = json_array();
    json_object_set_new(summary, "parts", parts);
    for (const char *const *part = vlp_value_part_names(value); *part; part++) {
        json_array_append_new(parts, vlp_json_text(*part));
        for (size_t index = 0; index < scene->blocks->len; index++) {
            g_auto(vlp_array) array = {0};
            if (!scene->read_part(scene, index, *part, vlp_runtime_read_limit(value->runtime),
                                  &array, error))
                return false;
            if (strcmp(*part, "trees") != 0)
                continue;
            const vlp_block *block = &vlp_scene_block_at(scene, index)->geometry;
            finest = fmin(finest, ldexp(block->tree_edge, -block->max_depth));
            cells += (double)vlp_trees_cell_count(&array);
            count_leaves(&array, leaves);
        }
    }
    vlp_scene_bounds(scene, least, most);
    set_number(summary, "blocks", scene->blocks->len);
    set_number(summary, "cells", cells);
    set_numbers(summary, "leaves_by_depth", leaves, G_N_ELEMENTS(leaves));
    set_number(summary, "finest_cell", finest);
    set_numbers(summary, "from", least, 3);
    set_numbers(summary, "to", most, 3);
    double found = 0;
    for (int64_t item = 0; value->remembered && item < value->remembered->count; item++)
        found += vlp_value_has_part(value->remembered, item, NULL);
    set_number(summary, "views", scene->views->list->len);
    set_number(summary, "photographs_found", found);
    return true;
}

static bool probe_scene(const vlp_value *value, const vlp_setting *point, json_t *summary,
                        GError **error) {
    const vlp_scene *scene = value->scene;
    if (!scene || point->count != 3)
        return VLP_MISUSE(error, "--probe takes a point X,Y,Z in a scene");
    vlp_probe probe;
    const bool inside = vlp_scene_probe(scene, point->numbers, &probe, error);
    json_object_set_new(summary, "inside", json_boolean(inside));
    if (!inside)
        return !*error;
    const int32_t *id = vlp_scene_block_at(scene, probe.block)->geometry.id;
    json_object_set_new(summary, "block", json_pack("[iii]", id[0], id[1], id[2]));
    set_number(summary, "depth", probe.leaf.depth);
    set_number(summary, "cell", probe.leaf.cell);
    for (const char *const *part = vlp_value_part_names(value); *part; part++) {
        g_auto(vlp_array) array = {0};
        if (!scene->read_part(scene, probe.block, *part, vlp_runtime_read_limit(value->runtime),
                              &array, error))
            return false;
        /* The trees are no cells, and a part of unknown layout is plain bytes. */
        const size_t channels = (size_t)array.shape.channels;
        if (!array.data || array.shape.rank != 1 || (array.shape.type == VLP_U8 && channels == 1))
            continue;
        json_t *record = json_array();
        for (size_t field = 0; field < channels; field++)
            json_array_append_new(
                record, vlp_json_number(vlp_array_get(&array, probe.leaf.cell * channels + field)));
        json_object_set_new(summary, *part, record);
    }
    return true;
}

static bool summarise(vlp_value *value, json_t *summary, GError **error) {
    if (value->scene)
        return summarise_scene(value, summary, error);
    if (value->kind & VLP_GEOMETRY_KINDS)
        return summarise_geometry(value, summary, error);
    if (value->views)
        vlp_views_summarise(value->views, summary);
    else if (value->rigs)
        summarise_calibration(value->rigs, summary);
    else
        return summarise_array(value, summary, error);
    return true;
}

static void print_plainly(json_t *summary) {
    const char *key;
    json_t *entry;
    json_object_foreach(summary, key, entry) {
        if (json_is_string(entry)) {
            printf("%-18s %s\n", key, json_string_value(entry));
            continue;
        }
        char *text = json_dumps(entry, JSON_ENCODE_ANY | JSON_REAL_PRECISION(10));
        g_auto(GStrv) pieces = g_strsplit_set(text, "\"[]{}", -1);
        g_autofree char *bare = g_strjoinv("", pieces);
        printf("%-18s %s\n", key, bare);
        free(text);
    }
}

bool vlp_info_command(G_GNUC_UNUSED const vlp_registry *registry, char **words, GError **error) {
    vlp_common common = vlp_common_defaults(FLAGS);
    vlp_setting point = {0};
    const char *path = NULL;
    for (vlp_arguments arguments = {.rest = words}; vlp_arguments_next(&arguments);) {
        if (!arguments.flag[0] && !path)
            path = arguments.word;
        else if (vlp_arguments_names(&arguments, &PROBE)
                     ? !vlp_arguments_setting(&arguments, &PROBE, &point, error)
                     : !vlp_common_read(&common, &arguments, error))
            return false;
    }
    if (!path)
        return VLP_MISUSE(error, "name a file or folder");
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(common.max_memory, NULL);
    g_autoptr(vlp_value) value = vlp_value_open(runtime, path, VLP_ANY_KIND, common.filter, error);
    if (!value)
        return false;
    vlp_say_warnings(vlp_value_warnings(value));
    json_auto_t *summary = json_pack("{ss}", "kind", vlp_kind_name(value->kind));
    if (point.count ? !probe_scene(value, &point, summary, error)
                    : !summarise(value, summary, error))
        return false;
    if (common.json && value->views)
        vlp_views_enumerate(value->views, summary);
    if (common.json)
        vlp_print_json(json_incref(summary));
    else
        print_plainly(summary);
    return true;
}
