/* A lattice over the region records how fine each of its boxes must be. It is then cut into blocks
 * where that saves the most trees, much as Berger and Rigoutsos (1991) cluster a grid. Each shell
 * has a coarser lattice, in which all that lies within it is a hole. */
#include "layout.h"

enum { LATTICE_SIDE = 64, MOST_COARSENESS = 16, MOST_TREES = 1 << 26 };
/* A shell's boxes are 2^SHELL_STEP times as long as those within, and it is so many of them thick.
 */
enum { SHELL_STEP = 2, SHELL_GROWTH = 1 << SHELL_STEP, SHELL_BOXES = 16, NO_NEED = 255 };
/* A shell's trees are up to 2^SHELL_DEPTH times as short as its boxes. */
enum { SHELL_DEPTH = 4 };

/* A block is cut while that may save this many trees, or while it has this many. */
static const double WORTH_SAVING = 30000, LARGE_BLOCK = 600000;

/* A box's need is a coarseness: c stands for trees 2^c times as long as the finest. One tree of
 * the coarsest size fills a box. */
typedef struct demand_grid {
    int sides[3], coarsest;
    double least[3], extent[3];
    double tree_edge; /* of the finest trees */
    uint8_t *needs;
} demand_grid;

typedef struct box_range {
    int from[3], to[3];
    int coarseness;
    double waste;                   /* trees, beyond those that its boxes need one by one */
    uint8_t slabs[3][LATTICE_SIDE]; /* the need of each layer along each axis */
} box_range;

static size_t box_index(const demand_grid *grid, int x, int y, int z) {
    return ((size_t)x * (size_t)grid->sides[1] + (size_t)y) * (size_t)grid->sides[2] + (size_t)z;
}

static double trees_per_box(const demand_grid *grid, int coarseness) {
    return ldexp(1, 3 * (grid->coarsest - coarseness));
}

static double range_boxes(const box_range *part) {
    return (double)(part->to[0] - part->from[0]) * (part->to[1] - part->from[1]) *
           (part->to[2] - part->from[2]);
}

/* A box needs what its second most demanding sample does, so that a stray one costs nothing. */
static void record_needs(const demand_grid *grid, layout_demand demand, uint8_t *finest) {
    const double box_edge = ldexp(grid->tree_edge, grid->coarsest);
    for (size_t index = 0; index < demand.found->count; index++) {
        const surface_sample *taken = &demand.found->samples[index];
        const double place[3] = {taken->place.x, taken->place.y, taken->place.z};
        int at[3], axis = 0;
        for (; axis < 3 && place[axis] >= grid->least[axis] &&
               place[axis] <= grid->least[axis] + grid->extent[axis];
             axis++)
            at[axis] =
                vlp_min((int)((place[axis] - grid->least[axis]) / box_edge), grid->sides[axis] - 1);
        if (axis < 3)
            continue;
        const size_t box = box_index(grid, at[0], at[1], at[2]);
        const double cells =
            demand.cell_pixels * taken->footprint * VLP_TREE_SIDE / grid->tree_edge;
        const int need = vlp_clamp(ilogb(1.25 * cells), 0, grid->coarsest);
        grid->needs[box] = (uint8_t)vlp_min(grid->needs[box], vlp_max(need, finest[box]));
        finest[box] = (uint8_t)vlp_min(finest[box], need);
    }
}

/* Shrinks a range to the boxes with samples, and one more on each side. False if it has none. */
static bool range_trim(box_range *part, const demand_grid *grid) {
    int from[3] = {LATTICE_SIDE, LATTICE_SIDE, LATTICE_SIDE}, to[3] = {0, 0, 0}, at[3];
    for (at[0] = part->from[0]; at[0] < part->to[0]; at[0]++)
        for (at[1] = part->from[1]; at[1] < part->to[1]; at[1]++)
            for (at[2] = part->from[2]; at[2] < part->to[2]; at[2]++)
                for (int axis = 0;
                     axis < 3 && grid->needs[box_index(grid, at[0], at[1], at[2])] != NO_NEED;
                     axis++) {
                    from[axis] = vlp_min(from[axis], at[axis] - 1);
                    to[axis] = vlp_max(to[axis], at[axis] + 2);
                }
    for (int axis = 0; axis < 3; axis++) {
        part->from[axis] = vlp_max(part->from[axis], from[axis]);
        part->to[axis] = vlp_min(part->to[axis], to[axis]);
    }
    return to[0] > 0;
}

static void range_assess(box_range *part, const demand_grid *grid) {
    double needed = 0;
    part->coarseness = grid->coarsest;
    memset(part->slabs, grid->coarsest, sizeof part->slabs);
    int at[3];
    for (at[0] = part->from[0]; at[0] < part->to[0]; at[0]++)
        for (at[1] = part->from[1]; at[1] < part->to[1]; at[1]++)
            for (at[2] = part->from[2]; at[2] < part->to[2]; at[2]++) {
                const int need =
                    vlp_min(grid->needs[box_index(grid, at[0], at[1], at[2])], grid->coarsest);
                needed += trees_per_box(grid, need);
                part->coarseness = vlp_min(part->coarseness, need);
                for (int axis = 0; axis < 3; axis++)
                    part->slabs[axis][at[axis]] =
                        (uint8_t)vlp_min(part->slabs[axis][at[axis]], need);
            }
    const double trees = range_boxes(part) * trees_per_box(grid, part->coarseness);
    part->waste = range_boxes(part) < 2 ? 0 : trees > LARGE_BLOCK ? trees : trees - needed;
}

/* The trees that the layers from `from` up to `to` would take as one block, per box of a layer. */
static double layers_cost(const box_range *part, const demand_grid *grid, int axis, int from,
                          int to) {
    int need = grid->coarsest;
    for (int layer = from; layer < to; layer++)
        need = vlp_min(need, part->slabs[axis][layer]);
    return (to - from) * trees_per_box(grid, need);
}

/* Cuts `other` off `part` where that saves most. Without a good cut it halves the longest side,
 * since a slanted surface gains only after several. */
static void range_cut(box_range *part, box_range *other, const demand_grid *grid) {
    int best_axis = 0;
    for (int axis = 1; axis < 3; axis++)
        if (part->to[axis] - part->from[axis] > part->to[best_axis] - part->from[best_axis])
            best_axis = axis;
    int best_layer = (part->from[best_axis] + part->to[best_axis]) / 2;
    double best_share = 0.8;
    for (int axis = 0; axis < 3; axis++) {
        const int from = part->from[axis], to = part->to[axis];
        for (int layer = from + 1; layer < to; layer++) {
            const double share = (layers_cost(part, grid, axis, from, layer) +
                                  layers_cost(part, grid, axis, layer, to)) /
                                 layers_cost(part, grid, axis, from, to);
            if (share < best_share) {
                best_share = share;
                best_axis = axis;
                best_layer = layer;
            }
        }
    }
    *other = *part;
    part->to[best_axis] = other->from[best_axis] = best_layer;
    range_assess(part, grid);
    range_assess(other, grid);
}

/* Cuts `count` ranges into at most `most`, and gives their number. */
static int cut_ranges(const demand_grid *grid, box_range *ranges, int count, int most) {
    for (int index = 0; index < count; index++)
        range_assess(&ranges[index], grid);
    for (; count && count < most; count++) {
        box_range *worst = ranges;
        for (int index = 1; index < count; index++)
            worst = ranges[index].waste > worst->waste ? &ranges[index] : worst;
        if (worst->waste < WORTH_SAVING * sqrt(count) * 3)
            break;
        range_cut(worst, &ranges[count], grid);
    }
    return count;
}

static bool add_block(layout *plan, const demand_grid *grid, const box_range *part,
                      const double origin[3]) {
    vlp_block block = {.size = sizeof block,
                       .id = {plan->count, 0, 0},
                       .max_depth = VLP_TREE_DEPTH,
                       .tree_edge = ldexp(grid->tree_edge, part->coarseness)};
    const double box_edge = ldexp(grid->tree_edge, grid->coarsest);
    double trees = 1;
    for (int axis = 0; axis < 3; axis++) {
        const double from = part->from[axis] * box_edge,
                     to = fmin(part->to[axis] * box_edge, grid->extent[axis]);
        block.origin[axis] = origin[axis] + grid->least[axis] + from;
        block.trees[axis] = vlp_max((int32_t)ceil((to - from) / block.tree_edge - 1e-6), 1);
        trees *= block.trees[axis];
    }
    if (trees + (double)plan->tree_count > MOST_TREES)
        return false;
    plan->tree_count += (size_t)trees;
    plan->blocks[plan->count++] = block;
    return true;
}

static bool take_needs(vlp_machine *machine, demand_grid *grid, const layout_request *request,
                       bool is_shell) {
    const size_t boxes = box_index(grid, grid->sides[0], 0, 0);
    grid->needs = vlp_machine_take(machine, 2 * boxes, VLP_CPU);
    if (!grid->needs)
        return false;
    memset(grid->needs, NO_NEED, 2 * boxes);
    if (!is_shell)
        record_needs(grid, request->matched, grid->needs + boxes);
    record_needs(grid, request->guessed, grid->needs + boxes);
    record_needs(grid, request->extended, grid->needs + boxes);
    return true;
}

static bool plan_region(vlp_machine *machine, const layout_request *request, const double origin[3],
                        demand_grid *grid, layout *plan) {
    *grid = (demand_grid){.tree_edge = VLP_TREE_SIDE * request->cell_size};
    for (int axis = 0; axis < 3; axis++) {
        grid->least[axis] = request->region.least[axis];
        grid->extent[axis] = request->region.most[axis] - grid->least[axis];
    }
    const double longest = fmax(grid->extent[0], fmax(grid->extent[1], grid->extent[2]));
    while (longest > LATTICE_SIDE * ldexp(grid->tree_edge, grid->coarsest))
        if (++grid->coarsest > MOST_COARSENESS)
            return false;
    const double box_edge = ldexp(grid->tree_edge, grid->coarsest);
    for (int axis = 0; axis < 3; axis++) {
        grid->sides[axis] = vlp_max((int)ceil(grid->extent[axis] / box_edge - 1e-9), 1);
        if (request->has_shells) {
            grid->sides[axis] += -grid->sides[axis] & (SHELL_GROWTH - 1);
            grid->extent[axis] = grid->sides[axis] * box_edge;
        }
        plan->region.least[axis] = grid->least[axis];
        plan->region.most[axis] = grid->least[axis] + grid->extent[axis];
    }
    if (!take_needs(machine, grid, request, false))
        return false;
    box_range ranges[REGION_BLOCKS] = {{.to = {grid->sides[0], grid->sides[1], grid->sides[2]}}};
    const int count = cut_ranges(grid, ranges, 1, REGION_BLOCKS);
    vlp_machine_release(machine, grid->needs);
    for (int index = 0; index < count; index++)
        if (!add_block(plan, grid, &ranges[index], origin))
            return false;
    plan->region_count = count;
    return true;
}

/* Makes `grid` that of the shell about it, and lists the six slabs of which that consists. */
static void surround(demand_grid *grid, box_range slabs[6]) {
    const double box_edge = ldexp(grid->tree_edge, grid->coarsest + SHELL_STEP);
    grid->coarsest = vlp_min(grid->coarsest + SHELL_STEP, SHELL_DEPTH);
    grid->tree_edge = ldexp(box_edge, -grid->coarsest);
    box_range rest = {0};
    int hole[3];
    for (int axis = 0; axis < 3; axis++) {
        hole[axis] = grid->sides[axis] / SHELL_GROWTH;
        rest.to[axis] = grid->sides[axis] =
            hole[axis] + 2 * SHELL_BOXES + (-hole[axis] & (SHELL_GROWTH - 1));
        grid->least[axis] -= SHELL_BOXES * box_edge;
        grid->extent[axis] = grid->sides[axis] * box_edge;
    }
    for (int axis = 0; axis < 3; axis++) {
        slabs[axis] = slabs[3 + axis] = rest;
        slabs[axis].to[axis] = rest.from[axis] = SHELL_BOXES;
        slabs[3 + axis].from[axis] = rest.to[axis] = SHELL_BOXES + hole[axis];
    }
}

static bool plan_shell(vlp_machine *machine, const layout_request *request, const double origin[3],
                       demand_grid *grid, layout *plan) {
    box_range ranges[SHELL_BLOCKS];
    surround(grid, ranges);
    if (!take_needs(machine, grid, request, true))
        return false;
    int count = 0;
    for (int slab = 0; slab < 6; slab++)
        if (range_trim(&ranges[slab], grid))
            ranges[count++] = ranges[slab];
    count = cut_ranges(grid, ranges, count, SHELL_BLOCKS);
    bool fits = true;
    for (int index = 0; fits && index < count; index++)
        fits = !range_trim(&ranges[index], grid) || add_block(plan, grid, &ranges[index], origin);
    vlp_machine_release(machine, grid->needs);
    plan->reach.least =
        vlp_vec_of((float)grid->least[0], (float)grid->least[1], (float)grid->least[2]);
    plan->reach.most =
        vlp_vec_add(plan->reach.least, vlp_vec_of((float)grid->extent[0], (float)grid->extent[1],
                                                  (float)grid->extent[2]));
    return fits;
}

bool layout_plan(vlp_machine *machine, layout_request request, const double origin[3],
                 layout *plan) {
    demand_grid grid;
    *plan = (layout){.reach = exact_box_rounded(&request.region)};
    bool fits = plan_region(machine, &request, origin, &grid, plan);
    plan->outer_edge =
        ldexp(request.cell_size, vlp_max(grid.coarsest + SHELL_STEP - SHELL_DEPTH, 0));
    for (int shell = 0; fits && request.has_shells && shell < SHELLS; shell++)
        fits = plan_shell(machine, &request, origin, &grid, plan);
    return fits;
}
