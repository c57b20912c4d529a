#include "fronts.h"

typedef struct front_search {
    surface_block *block;
    surface_leaf_body body;
    const void *context;
} front_search;

/* Gives whether the tree has a front leaf. */
static bool search_tree(const front_search *job, const int tree[3], int64_t fronts[]) {
    const surface_block *block = job->block;
    bool any = false;
    for (vlp_leaves each = vlp_leaves_of(surface_tree_at(block, tree[0], tree[1], tree[2]));
         vlp_leaves_next(&each);) {
        surface_cell *cell = &block->cells[each.leaf.cell];
        surface_spot corner = {block, {0, 0, 0}};
        for (int axis = 0; axis < 3; axis++)
            corner.at[axis] = tree[axis] * VLP_TREE_SIDE + each.place[axis];
        job->body(job->context, &corner, each.side, cell);
        fronts[surface_resolved_depth(block, each.leaf)] += cell->front;
        any |= cell->front;
    }
    return any;
}

static void include(int least[3], int end[3], const int from[3], const int to[3]) {
    for (int axis = 0; axis < 3; axis++) {
        least[axis] = vlp_min(least[axis], from[axis]);
        end[axis] = vlp_max(end[axis], to[axis]);
    }
}

static void search_slab(const void *context, int x, int worker) {
    (void)worker;
    const front_search *job = context;
    surface_block *block = job->block;
    int64_t fronts[VLP_TREE_DEPTH + 1] = {0};
    int least[3] = {INT32_MAX, INT32_MAX, INT32_MAX}, end[3] = {0, 0, 0};
    for (int y = 0; y < block->counts[1]; y++)
        for (int z = 0; z < block->counts[2]; z++)
            if (search_tree(job, (int[]){x, y, z}, fronts))
                include(least, end, (int[]){x, y, z}, (int[]){x + 1, y + 1, z + 1});
#pragma omp critical(surface_fronts)
    {
        include(block->least, block->end, least, end);
        for (int depth = 0; depth <= VLP_TREE_DEPTH; depth++)
            block->fronts[depth] += fronts[depth];
    }
}

void surface_find_fronts(vlp_machine *machine, vlp_stage stage, surface_block *block,
                         surface_leaf_body body, const void *context) {
    memcpy(block->least, block->counts, sizeof block->least);
    vlp_machine_for(machine, stage, block->counts[0], search_slab,
                    &(front_search){block, body, context});
}
