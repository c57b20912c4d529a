#include "scene/octree.h"

vlp_scene *vlp_scene_new(void) {
    vlp_scene *scene = g_new0(vlp_scene, 1);
    scene->blocks = g_array_new(FALSE, FALSE, sizeof(vlp_scene_block));
    scene->parts = g_ptr_array_new_null_terminated(4, g_free, TRUE);
    scene->anchor = g_ptr_array_new_with_free_func(g_free);
    scene->warnings = g_ptr_array_new_with_free_func(g_free);
    vlp_scene_add_part(scene, "trees");
    vlp_scene_add_part(scene, "alpha");
    return scene;
}

void vlp_scene_free(vlp_scene *scene) {
    if (scene->free_source)
        scene->free_source(scene->source);
    g_array_unref(scene->blocks);
    g_ptr_array_unref(scene->parts);
    g_ptr_array_unref(scene->anchor);
    g_ptr_array_unref(scene->warnings);
    g_free(scene);
}

void vlp_scene_add_part(vlp_scene *scene, const char *part) {
    if (!g_ptr_array_find_with_equal_func(scene->parts, part, g_str_equal, NULL))
        g_ptr_array_add(scene->parts, g_strdup(part));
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

vlp_shape vlp_block_tree_shape(const vlp_block *block) {
    return (vlp_shape){{block->trees[0], block->trees[1], block->trees[2]}, 3, 4, VLP_U32};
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
