#include "scene/octree/octree.h"

#include <voxloupe/appearance.h>

vlp_scene *vlp_scene_new(void) {
    vlp_scene *scene = g_new0(vlp_scene, 1);
    scene->blocks = g_array_new(FALSE, FALSE, sizeof(vlp_scene_block));
    scene->block_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scene->views = vlp_views_new();
    scene->parts = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    scene->whole_parts = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    scene->anchor = g_ptr_array_new_with_free_func(g_free);
    scene->settings = json_object();
    scene->warnings = g_ptr_array_new_with_free_func(g_free);
    vlp_scene_add_part(scene, "trees");
    vlp_scene_add_part(scene, "alpha");
    return scene;
}

void vlp_scene_free(vlp_scene *scene) {
    if (scene->free_source)
        scene->free_source(scene->source);
    g_array_unref(scene->blocks);
    g_hash_table_unref(scene->block_ids);
    vlp_views_free(scene->views);
    g_ptr_array_unref(scene->parts);
    g_ptr_array_unref(scene->whole_parts);
    g_ptr_array_unref(scene->anchor);
    g_free(scene->operation);
    json_decref(scene->settings);
    g_ptr_array_unref(scene->warnings);
    g_free(scene);
}

vlp_scene_block vlp_scene_block_of(const vlp_block *geometry) {
    return (vlp_scene_block){.geometry = *geometry,
                             .initial_probability = 0.001,
                             .edge_y = geometry->tree_edge,
                             .edge_z = geometry->tree_edge,
                             .max_megabytes = 1500};
}

static char *id_text(const int32_t id[3]) {
    return g_strdup_printf("(%d, %d, %d)", id[0], id[1], id[2]);
}

static bool check_geometry(const vlp_block *block, GError **error) {
    double trees = 1;
    for (int axis = 0; axis < 3; axis++) {
        if (block->trees[axis] < 1 || block->trees[axis] > VLP_MAX_TREES_A_SIDE)
            return VLP_REFUSE(error, "a block has 1 to %d trees a side, not %d",
                              VLP_MAX_TREES_A_SIDE, block->trees[axis]);
        if (!(fabs(block->origin[axis]) <= 1e12))
            return VLP_REFUSE(error, "a block's origin lies within 1e12 of zero, not at %g",
                              block->origin[axis]);
        trees *= block->trees[axis];
    }
    if (trees > VLP_MAX_TREES_A_BLOCK)
        return VLP_REFUSE(error, "a block of %.0f trees is over the limit of %d", trees,
                          VLP_MAX_TREES_A_BLOCK);
    if (!(block->tree_edge >= 1e-9 && block->tree_edge <= 1e9))
        return VLP_REFUSE(error, "a tree's edge is from 1e-9 to 1e9, not %g", block->tree_edge);
    return (block->max_depth >= 0 && block->max_depth <= VLP_TREE_DEPTH) ||
           VLP_REFUSE(error, "a block's greatest depth is from 0 to %d, not %d", VLP_TREE_DEPTH,
                      block->max_depth);
}

bool vlp_scene_add_block(vlp_scene *scene, const vlp_scene_block *block, GError **error) {
    g_autofree char *id = id_text(block->geometry.id);
    if (!check_geometry(&block->geometry, error))
        return false;
    if (scene->blocks->len == VLP_MAX_BLOCKS)
        return VLP_REFUSE(error, "the scene is over the limit of %d blocks", VLP_MAX_BLOCKS);
    if (g_hash_table_contains(scene->block_ids, id))
        return VLP_REFUSE(error, "block %s is listed twice", id);
    g_array_append_vals(scene->blocks, block, 1);
    g_hash_table_insert(scene->block_ids, g_steal_pointer(&id),
                        GUINT_TO_POINTER(scene->blocks->len));
    return true;
}

const vlp_scene_block *vlp_scene_find_block(const vlp_scene *scene, const int32_t id[3]) {
    g_autofree char *text = id_text(id);
    const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(scene->block_ids, text));
    return place ? vlp_scene_block_at(scene, place - 1) : NULL;
}

void vlp_scene_add_part(vlp_scene *scene, const char *part) {
    if (!g_ptr_array_find_with_equal_func(scene->parts, part, g_str_equal, NULL))
        g_ptr_array_add(scene->parts, g_strdup(part));
}

void vlp_scene_add_whole_part(vlp_scene *scene, const char *part) {
    if (!vlp_scene_has_whole_part(scene, part))
        g_ptr_array_add(scene->whole_parts, g_strdup(part));
}

bool vlp_scene_has_whole_part(const vlp_scene *scene, const char *part) {
    return part && g_ptr_array_find_with_equal_func(scene->whole_parts, part, g_str_equal, NULL);
}

bool vlp_scene_check_part_count(size_t count, GError **error) {
    return count <= VLP_MAX_PARTS ||
           VLP_REFUSE(error, "the scene is over the limit of %d parts", VLP_MAX_PARTS);
}

bool vlp_scene_has_appearance(const vlp_scene *scene) {
    for (guint index = 0; index < scene->parts->len; index++)
        if (vlp_part_appearance(scene->parts->pdata[index]) != VLP_NO_APPEARANCE)
            return true;
    return false;
}

bool vlp_scene_is_learned(const vlp_scene *scene) {
    return g_ptr_array_find_with_equal_func(scene->parts, "radiance_corners", g_str_equal, NULL);
}

bool vlp_scene_has_guesses(const vlp_scene *scene) {
    return vlp_scene_is_learned(scene) || vlp_scene_has_whole_part(scene, "background");
}

void vlp_scene_bounds(const vlp_scene *scene, double least[3], double most[3]) {
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = most[axis] = 0;
        for (size_t index = 0; index < scene->blocks->len; index++) {
            const vlp_block *block = &vlp_scene_block_at(scene, index)->geometry;
            const double low = block->origin[axis];
            const double high = low + block->trees[axis] * block->tree_edge;
            least[axis] = index ? fmin(least[axis], low) : low;
            most[axis] = index ? fmax(most[axis], high) : high;
        }
    }
}

static bool block_finest_cell(const vlp_block *block, const double point[3], int cell[3]) {
    for (int axis = 0; axis < 3; axis++) {
        const double trees = (point[axis] - block->origin[axis]) / block->tree_edge;
        if (!(trees >= 0 && trees < block->trees[axis]))
            return false;
        cell[axis] = (int)(trees * VLP_TREE_SIDE);
    }
    return true;
}

bool vlp_scene_probe(const vlp_scene *scene, const double point[3], vlp_probe *probe,
                     GError **error) {
    for (size_t index = 0; index < scene->blocks->len; index++) {
        const vlp_block *block = &vlp_scene_block_at(scene, index)->geometry;
        int cell[3];
        if (!block_finest_cell(block, point, cell))
            continue;
        g_auto(vlp_array) trees = {0};
        if (!scene->read_part(scene, index, "trees", SIZE_MAX, &trees, error))
            return false;
        size_t number = 0;
        for (int axis = 0; axis < 3; axis++)
            number = number * (size_t)block->trees[axis] + (size_t)(cell[axis] / VLP_TREE_SIDE);
        const vlp_tree tree = ((const vlp_tree *)trees.data)[number];
        *probe = (vlp_probe){index, vlp_tree_leaf(tree, cell[0], cell[1], cell[2])};
        return true;
    }
    return false;
}

size_t vlp_trees_cell_count(const vlp_array *trees) {
    const vlp_tree *tree = trees->data;
    const size_t count = vlp_shape_bytes(&trees->shape) / sizeof *tree;
    size_t cells = 0;
    for (size_t index = 0; index < count; index++)
        cells = MAX(cells, (size_t)tree[index].first_cell + vlp_tree_cell_count(tree[index]));
    return cells;
}

int vlp_tree_cell_depth(vlp_tree tree, uint32_t offset) {
    if (offset <= 8)
        return offset > 0;
    return offset <= 8 * (uint32_t)vlp_popcount(tree.upper) ? 2 : 3;
}
