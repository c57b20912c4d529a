/* Reads and validates the files of one block. A missing file stands for fresh data. */
#include "scene/io/boxm2_private.h"
#include "scene/io/text.h"

#include <voxloupe/appearance.h>

typedef struct record {
    const char *part;
    vlp_type type;
    int channels;
    uint8_t fresh_byte;
} record;

/* A longer name comes before any that it extends. With 0 channels the file's size decides. */
static const record RECORDS[] = {{"alpha", VLP_F32, 1, 0},
                                 {"boxm2_mog3_grey16", VLP_U16, 8, 0},
                                 {"boxm2_mog3_grey", VLP_U8, 8, 0},
                                 {"boxm2_num_obs_single_int", VLP_U8, 0, 0},
                                 {"boxm2_num_obs_single", VLP_U16, 1, 0},
                                 {"boxm2_num_obs_view", VLP_U8, 0, 0},
                                 {"boxm2_num_obs", VLP_U16, 4, 0},
                                 {"boxm2_gauss_grey", VLP_U8, 2, 0},
                                 {"boxm2_gauss_rgb_view", VLP_U8, 0, 0},
                                 {"boxm2_gauss_rgb", VLP_U8, 8, 128}};

static record record_of(const char *part) {
    for (size_t index = 0; index < G_N_ELEMENTS(RECORDS); index++)
        if (vlp_part_is(part, RECORDS[index].part))
            return RECORDS[index];
    return (record){part, VLP_U8, 0, 0};
}

char *vlp_boxm2_part_path(const char *folder, const char *part, const vlp_block *block) {
    const bool trees = strcmp(part, "trees") == 0;
    g_autofree char *name =
        g_strdup_printf("%s%sid_%d_%d_%d.bin", trees ? "" : part, trees ? "" : "_", block->id[0],
                        block->id[1], block->id[2]);
    return g_build_filename(folder, name, NULL);
}

static char *stored_path(const char *folder, const char *part, const vlp_block *block) {
    static const char newer[] = "boxm2_mog3_grey16";
    g_autofree char *path = vlp_boxm2_part_path(folder, part, block);
    if (!vlp_part_is(part, newer) || g_file_test(path, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&path);
    g_autofree char *older = g_strconcat("boxm2_mog3_grey_16", part + sizeof newer - 1, NULL);
    return vlp_boxm2_part_path(folder, older, block);
}

/* Version 1 has a header that ends with the tree counts and a zero. Its first field is a C long,
 * so its length depends on the machine that wrote it. */
static bool find_trees(const uint8_t *bytes, size_t size, const vlp_block *block, size_t needed,
                       size_t *start, GError **error) {
    static const size_t header_sizes[] = {68, 64};
    *start = 0;
    if (size == needed)
        return true;
    for (size_t index = 0; index < G_N_ELEMENTS(header_sizes); index++) {
        *start = header_sizes[index];
        if (size >= *start + needed &&
            memcmp(bytes + *start - 16, block->trees, sizeof block->trees) == 0)
            return true;
    }
    return VLP_REFUSE(error, "has %zu bytes, but the XML gives this block %d×%d×%d trees, or %zu",
                      size, block->trees[0], block->trees[1], block->trees[2], needed);
}

static int compare_first_cells(const void *a, const void *b) {
    const uint32_t first = ((const vlp_tree *)a)->first_cell;
    const uint32_t second = ((const vlp_tree *)b)->first_cell;
    return (first > second) - (first < second);
}

static bool cells_ascend(const vlp_tree *trees, size_t count) {
    uint64_t end = 0;
    for (size_t index = 0; index < count; index++) {
        if (trees[index].first_cell < end)
            return false;
        end = (uint64_t)trees[index].first_cell + vlp_tree_cell_count(trees[index]);
    }
    return end <= UINT32_MAX;
}

static bool cells_are_disjoint(const vlp_tree *trees, size_t count) {
    if (cells_ascend(trees, count))
        return true;
    vlp_tree *sorted = g_memdup2(trees, count * sizeof *trees);
    qsort(sorted, count, sizeof *sorted, compare_first_cells);
    const bool disjoint = cells_ascend(sorted, count);
    g_free(sorted);
    return disjoint;
}

static bool read_stored_trees(const char *path, const vlp_block *block, size_t max_bytes,
                              vlp_array *trees, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return false;
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    const vlp_shape shape = vlp_block_tree_shape(block);
    const size_t needed = vlp_shape_bytes(&shape), count = needed / VLP_BOXM2_TREE_BYTES;
    size_t start;
    if (!find_trees(bytes, g_mapped_file_get_length(file), block, needed, &start, error) ||
        !vlp_array_allocate(trees, shape, max_bytes, error))
        return false;
    vlp_tree *tree = trees->data;
    for (size_t index = 0; index < count; index++)
        if (!vlp_boxm2_tree_unpack(bytes + start + index * VLP_BOXM2_TREE_BYTES, &tree[index]))
            return VLP_REFUSE(error, "tree %zu is corrupt: a node is split but its parent is not",
                              index);
    return cells_are_disjoint(tree, count) ||
           VLP_REFUSE(error, "trees share cells: the file is corrupt, or in BOXM2's obsolete "
                             "\"random\" layout");
}

static bool make_fresh_trees(const vlp_scene_block *block, size_t max_bytes, vlp_array *trees,
                             GError **error) {
    const int depth = block->initial_depth;
    const uint32_t lower = depth >= 3 ? UINT32_MAX : 0;
    vlp_tree tree = {
        0, (depth >= 1 ? VLP_ROOT_SPLIT : 0) | (depth >= 2 ? 0xFF : 0), {lower, lower}};
    const vlp_shape shape = vlp_block_tree_shape(&block->geometry);
    const size_t count = vlp_shape_bytes(&shape) / sizeof tree;
    if (count * vlp_tree_cell_count(tree) > UINT32_MAX)
        return VLP_REFUSE(error, "the block is over the limit of 2^32 cells");
    if (!vlp_array_allocate(trees, shape, max_bytes, error))
        return false;
    for (size_t index = 0; index < count; index++, tree.first_cell += vlp_tree_cell_count(tree))
        ((vlp_tree *)trees->data)[index] = tree;
    return true;
}

static void fill_fresh_alpha(const vlp_scene_block *block, const vlp_array *trees, float *alpha) {
    const double opacity = -log1p(-fmin(block->initial_probability, 1 - 1e-9));
    const vlp_tree *tree = trees->data;
    const size_t count = vlp_shape_bytes(&trees->shape) / sizeof *tree;
    for (size_t index = 0; index < count; index++)
        for (uint32_t offset = 0; offset < vlp_tree_cell_count(tree[index]); offset++)
            alpha[tree[index].first_cell + offset] = (float)ldexp(
                opacity / block->geometry.tree_edge, vlp_tree_cell_depth(tree[index], offset));
}

static bool make_fresh_cells(const vlp_scene_block *block, const vlp_array *trees, record layout,
                             size_t max_bytes, vlp_array *cells, GError **error) {
    /* The records of an unknown part have no known size, so it stays absent. */
    *cells = (vlp_array){NULL,
                         {{(int64_t)vlp_trees_cell_count(trees)}, 1, layout.channels, layout.type}};
    if (layout.channels == 0)
        return true;
    if (!vlp_array_allocate(cells, cells->shape, max_bytes, error))
        return false;
    memset(cells->data, layout.fresh_byte, vlp_shape_bytes(&cells->shape));
    if (layout.type == VLP_F32)
        fill_fresh_alpha(block, trees, cells->data);
    return true;
}

static bool read_stored_cells(const char *path, size_t count, record layout, size_t max_bytes,
                              vlp_array *cells, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return false;
    const size_t size = g_mapped_file_get_length(file);
    const vlp_shape known = {{(int64_t)count}, 1, layout.channels, layout.type};
    const vlp_shape shape = layout.channels ? known : (vlp_shape){{(int64_t)size}, 1, 1, VLP_U8};
    if (size < vlp_shape_bytes(&shape))
        return VLP_REFUSE(error,
                          "has %zu bytes, but the block's trees address %zu: this file is cut "
                          "short or the trees are corrupt",
                          size, vlp_shape_bytes(&shape));
    if (!vlp_array_allocate(cells, shape, max_bytes, error))
        return false;
    memcpy(cells->data, g_mapped_file_get_contents(file), vlp_shape_bytes(&shape));
    return true;
}

/* Cell files alone would be laid over fresh trees that they do not belong to. */
static bool check_cells_fit_fresh_trees(const char *folder, const vlp_block *block,
                                        const vlp_array *trees, GError **error) {
    g_autofree char *path = vlp_boxm2_part_path(folder, "alpha", block);
    g_autoptr(GMappedFile) alpha = vlp_file_map(path, NULL);
    return !alpha ||
           g_mapped_file_get_length(alpha) == vlp_trees_cell_count(trees) * sizeof(float) ||
           VLP_REFUSE(error, "is missing, though %s holds cells of refined trees", path);
}

static bool read_trees(const char *folder, const vlp_scene_block *block, size_t max_bytes,
                       vlp_array *trees, GError **error) {
    g_autofree char *path = vlp_boxm2_part_path(folder, "trees", &block->geometry);
    const bool read = g_file_test(path, G_FILE_TEST_EXISTS)
                          ? read_stored_trees(path, &block->geometry, max_bytes, trees, error)
                          : make_fresh_trees(block, max_bytes, trees, error) &&
                                check_cells_fit_fresh_trees(folder, &block->geometry, trees, error);
    if (!read)
        vlp_array_clear(trees);
    return read || vlp_blame(error, path);
}

bool vlp_boxm2_part_read(const vlp_scene *scene, size_t index, const char *part, size_t max_bytes,
                         vlp_array *array, GError **error) {
    const char *folder = scene->source;
    const vlp_scene_block *block = vlp_scene_block_at(scene, index);
    array->data = NULL;
    if (strcmp(part, "trees") == 0)
        return read_trees(folder, block, max_bytes, array, error);
    g_auto(vlp_array) trees = {0};
    if (!read_trees(folder, block, max_bytes, &trees, error))
        return false;
    g_autofree char *path = stored_path(folder, part, &block->geometry);
    const record layout = record_of(part);
    const bool read =
        g_file_test(path, G_FILE_TEST_EXISTS)
            ? read_stored_cells(path, vlp_trees_cell_count(&trees), layout, max_bytes, array, error)
            : make_fresh_cells(block, &trees, layout, max_bytes, array, error);
    return read || vlp_blame(error, path);
}
