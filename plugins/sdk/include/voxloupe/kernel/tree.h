/* One octree of depth 0 to 3, as an element of a block's part "trees" (4 channels of VLP_U32).
 * Tree (x, y, z) of a block is number (x * ny + y) * nz + z.
 *
 * A child's number is x + 2y + 4z, with 1 for the upper half. Every node, inner or leaf, owns one
 * cell in the block's other parts: the root first, then its children, then the children of each
 * split node in breadth-first order. */
#ifndef VOXLOUPE_KERNEL_TREE_H
#define VOXLOUPE_KERNEL_TREE_H

#include <voxloupe/kernel/portable.h>

enum {
    VLP_TREE_DEPTH = 3,
    VLP_TREE_SIDE = 1 << VLP_TREE_DEPTH, /* finest cells along a tree's edge */
    VLP_ROOT_SPLIT = 1 << 8
};

typedef struct __attribute__((aligned(16))) vlp_tree {
    uint32_t first_cell;
    uint32_t upper;    /* VLP_ROOT_SPLIT, and bit c if the root's child c is split */
    uint32_t lower[2]; /* bit 8c + g of the 64 if child g of child c is split */
} vlp_tree;

typedef struct vlp_leaf {
    uint32_t cell;
    int32_t depth;
} vlp_leaf;

VLP_FUNCTION uint32_t vlp_tree_cell_count(vlp_tree tree) {
    const int splits =
        vlp_popcount(tree.upper) + vlp_popcount(tree.lower[0]) + vlp_popcount(tree.lower[1]);
    return 1 + 8 * (uint32_t)splits;
}

/* Gives the trees consecutive cells, and their number. Past 2^32 only that number is right. */
VLP_FUNCTION size_t vlp_cells_assign(VLP_GLOBAL vlp_tree *trees, size_t count) {
    size_t cells = 0;
    for (size_t index = 0; index < count; index++) {
        trees[index].first_cell = (uint32_t)cells;
        cells += vlp_tree_cell_count(trees[index]);
    }
    return cells;
}

/* How many cells a block's parts need for its trees. */
VLP_FUNCTION size_t vlp_cells_addressed(const VLP_GLOBAL vlp_tree *trees, size_t count) {
    size_t cells = 0;
    for (size_t index = 0; index < count; index++) {
        const size_t end = (size_t)trees[index].first_cell + vlp_tree_cell_count(trees[index]);
        cells = end > cells ? end : cells;
    }
    return cells;
}

/* The leaf that holds the finest cell (x, y, z). Only the low three bits of each count. */
VLP_FUNCTION vlp_leaf vlp_tree_leaf(vlp_tree tree, int x, int y, int z) {
    vlp_leaf leaf = {tree.first_cell, 0};
    if (!tree.upper)
        return leaf;
    const uint32_t child = (uint32_t)((x >> 2 & 1) | (y >> 1 & 2) | (z & 4));
    if (!(tree.upper >> child & 1)) {
        leaf.cell += 1 + child;
        leaf.depth = 1;
        return leaf;
    }
    const uint32_t grandchild = (uint32_t)((x >> 1 & 1) | (y & 2) | (z << 1 & 4));
    const uint32_t bit = (child & 3) * 8 + grandchild;
    const uint32_t word = child < 4 ? tree.lower[0] : tree.lower[1];
    if (!(word >> bit & 1)) {
        leaf.cell += 9 + 8 * (uint32_t)vlp_popcount(tree.upper & ((1U << child) - 1)) + grandchild;
        leaf.depth = 2;
        return leaf;
    }
    const int earlier = vlp_popcount(tree.upper) + (child < 4 ? 0 : vlp_popcount(tree.lower[0])) +
                        vlp_popcount(word & ((1U << bit) - 1));
    leaf.cell += 1 + 8 * (uint32_t)earlier + (uint32_t)((x & 1) | (y << 1 & 2) | (z << 2 & 4));
    leaf.depth = 3;
    return leaf;
}

#endif
