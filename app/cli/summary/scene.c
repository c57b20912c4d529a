#include "app/cli/summary/summary.h"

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

static bool summarise_whole_parts(const vlp_value *value, json_t *summary, GError **error) {
    const vlp_scene *scene = value->scene;
    json_auto_t *parts = json_array();
    if (scene->whole_parts->len)
        json_object_set(summary, "whole_parts", parts);
    for (guint index = 0; index < scene->whole_parts->len; index++) {
        const char *part = scene->whole_parts->pdata[index];
        g_auto(vlp_array) array = {0};
        if (!scene->read_part(scene, (size_t)VLP_WHOLE_SCENE, part,
                              vlp_runtime_read_limit(value->runtime), &array, error))
            return false;
        json_array_append_new(parts, vlp_json_text(part));
    }
    return true;
}

bool vlp_summarise_scene(const vlp_value *value, json_t *summary, GError **error) {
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
    if (!summarise_whole_parts(value, summary, error))
        return false;
    vlp_scene_bounds(scene, least, most);
    set_number(summary, "blocks", scene->blocks->len);
    set_number(summary, "cells", cells);
    set_numbers(summary, "leaves_by_depth", leaves, G_N_ELEMENTS(leaves));
    set_number(summary, "finest_cell", finest);
    set_numbers(summary, "from", least, 3);
    set_numbers(summary, "to", most, 3);
    vlp_datum_add(summary, &scene->datum);
    double found = 0;
    for (int64_t item = 0; value->remembered && item < value->remembered->count; item++)
        found += vlp_value_has_part(value->remembered, item, NULL);
    set_number(summary, "views", scene->views->list->len);
    set_number(summary, "photographs_found", found);
    return true;
}

bool vlp_summarise_cell(const vlp_value *value, const vlp_setting *point, json_t *summary,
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
