#include "blocks.h"

#include <voxloupe/kernel/tree.h>

/* A block has up to 1 << this trees along a side, and costs a file and a ray as much as so many
 * cells. */
enum { MOST_TREES_SHIFT = 5, CELLS_A_BLOCK = 4000 };

typedef struct subtree {
    int32_t blocks;
    int finest; /* the least shift of a node in it */
    /* The split nodes whose children have that shift, and the next two. */
    size_t splits[VLP_TREE_DEPTH];
    size_t cost;
} subtree;

typedef struct division {
    const field_node *nodes;
    field_block *list; /* NULL while they are only counted */
    int32_t most;      /* in the list at any time */
    /* The blocks cover only what lies within this box of the finest cells, or only what does not.
     */
    int32_t least[3], end[3];
    bool is_within;
} division;

typedef enum coverage { LEFT_OUT, COVERED, PARTLY_COVERED } coverage;

static coverage coverage_of(const division *work, leaf_place place) {
    bool is_held = true;
    for (int axis = 0; axis < 3; axis++) {
        const int32_t least = place.least[axis], end = least + (1 << place.shift);
        if (end <= work->least[axis] || least >= work->end[axis])
            return work->is_within ? LEFT_OUT : COVERED;
        is_held &= least >= work->least[axis] && end <= work->end[axis];
    }
    return !is_held ? PARTLY_COVERED : work->is_within ? COVERED : LEFT_OUT;
}

static void add_splits(subtree *whole, const subtree *part) {
    for (int level = 0;
         part->finest + level < whole->finest + VLP_TREE_DEPTH && level < VLP_TREE_DEPTH; level++)
        whole->splits[part->finest + level - whole->finest] += part->splits[level];
}

/* Lists a node's blocks from `first` on: itself, or else those of its children if that is cheaper.
 * The root is the node 0 with the shift FIELD_DEPTH. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes as deep as the tree. */
static subtree divide(division *work, leaf_place place, field_node node, int32_t first) {
    const coverage covered = coverage_of(work, place);
    const bool has_children = node > 0 || place.shift == FIELD_DEPTH,
               is_split = has_children || covered == PARTLY_COVERED;
    subtree whole = {.finest = place.shift}, parts[8];
    if (covered == LEFT_OUT)
        return whole;
    for (int octant = 0; is_split && octant < 8; octant++) {
        parts[octant] =
            divide(work, leaf_octant(place, true, octant),
                   has_children ? work->nodes[node + octant] : node, first + whole.blocks);
        whole.finest = vlp_min(whole.finest, parts[octant].finest);
        whole.cost += parts[octant].cost;
        whole.blocks += parts[octant].blocks;
    }
    for (int octant = 0; is_split && octant < 8; octant++)
        add_splits(&whole, &parts[octant]);
    if (is_split && place.shift - 1 < whole.finest + VLP_TREE_DEPTH)
        whole.splits[place.shift - 1 - whole.finest]++;
    const int tree_shift = vlp_min(whole.finest + VLP_TREE_DEPTH, place.shift);
    if (place.shift - tree_shift > MOST_TREES_SHIFT || place.shift == FIELD_DEPTH ||
        covered == PARTLY_COVERED)
        return whole;
    const size_t cells = ((size_t)1 << 3 * (place.shift - tree_shift)) +
                         8 * (whole.splits[0] + whole.splits[1] + whole.splits[2]);
    if (is_split && whole.cost < cells + CELLS_A_BLOCK)
        return whole;
    whole.cost = cells + CELLS_A_BLOCK;
    whole.blocks = 1;
    work->most = vlp_max(work->most, first + 1);
    if (work->list)
        work->list[first] = (field_block){place, node, tree_shift, .cell_count = cells};
    return whole;
}

field_blocks field_divide(const radiance_field *work) {
    const leaf_place root = {.shift = FIELD_DEPTH};
    const scope *made = work->scope;
    division state = {.nodes = work->nodes, .is_within = made->kind == TILE};
    const exact_box *box = made->kind == TILE ? &made->core : &made->site.region;
    const vlp_vec corner = work->constants.least;
    const double least[3] = {corner.x, corner.y, corner.z};
    for (int axis = 0; made->kind != WHOLE_SCENE && axis < 3; axis++) {
        state.least[axis] =
            (int32_t)lround((box->least[axis] - least[axis]) * work->constants.units);
        state.end[axis] = (int32_t)lround((box->most[axis] - least[axis]) * work->constants.units);
    }
    divide(&state, root, 0, 0);
    state.list =
        vlp_machine_take(work->machine, (size_t)(state.most + 1) * sizeof *state.list, VLP_CPU);
    field_blocks blocks = {state.list, state.list ? divide(&state, root, 0, 0).blocks : 0, 0};
    for (int32_t index = 0; index < blocks.count; index++) {
        blocks.list[index].first_cell = blocks.cell_count;
        blocks.cell_count += blocks.list[index].cell_count;
    }
    return blocks;
}
