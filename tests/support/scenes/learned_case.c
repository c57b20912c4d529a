#include "tests/support/scenes/learned_case.h"

#include <voxloupe/appearance.h>

static void add_cell(learned_case *made, GRand *random, const double least[3], double edge) {
    learned_cell cell = {.least = {least[0], least[1], least[2]}, .edge = edge, .observations = 2};
    memset(cell.appearance, 128, sizeof cell.appearance);
    cell.alpha = edge > 0 && g_rand_double(random) < 0.3 ? (float)(0.5 / edge) : 0;
    for (int corner = 0; corner < 8; corner++)
        for (int byte = 0; byte < 4; byte++)
            cell.corners[corner][byte] =
                (uint8_t)(byte < 3 ? g_rand_int(random)
                                   : (guint32)g_rand_int_range(random, 140, 185));
    for (int slope = 0; slope < 9; slope++)
        cell.slopes[slope / 3][slope % 3] = (int8_t)g_rand_int_range(random, -128, 128);
    g_array_append_val(made->cells, cell);
}

/* Moves to a node of the depth, whose number has an octal digit for each level. */
static double descend(double least[3], double edge, int depth, int number) {
    for (int level = 1; level <= depth; level++)
        for (int axis = 0; axis < 3; axis++)
            least[axis] += (number >> (3 * (depth - level) + axis) & 1) * ldexp(edge, -level);
    return ldexp(edge, -depth);
}

static void add_block(learned_case *made, GRand *random, const double least[3], double side) {
    const vlp_block geometry = {sizeof geometry,
                                {(int32_t)made->scene->blocks->len, 0, 0},
                                {2, 2, 2},
                                VLP_TREE_DEPTH,
                                {least[0], least[1], least[2]},
                                side / 2};
    const vlp_scene_block block = vlp_scene_block_of(&geometry);
    SUCCEEDS(vlp_scene_add_block(made->scene, &block, &error));
    for (int number = 0; number < 8; number++) {
        const int leaf_depth = g_rand_double(random) < 0.03 ? 3 : g_rand_boolean(random);
        const uint32_t lower = leaf_depth == 3 ? UINT32_MAX : 0;
        const vlp_tree tree = {
            made->cells->len, (leaf_depth ? VLP_ROOT_SPLIT : 0) | (lower & 255), {lower, lower}};
        g_array_append_val(made->trees, tree);
        for (int depth = 0; depth <= leaf_depth; depth++)
            for (int node = 0; node < 1 << 3 * depth; node++) {
                double corner[3];
                for (int axis = 0; axis < 3; axis++)
                    corner[axis] = least[axis] + (number >> (2 - axis) & 1) * side / 2;
                const double edge = descend(corner, side / 2, depth, node);
                add_cell(made, random, corner, depth == leaf_depth ? edge : 0);
            }
    }
}

/* NOLINTNEXTLINE(misc-no-recursion): it goes four levels deep. */
static void add_node(learned_case *made, GRand *random, int depth, int number) {
    double least[3] = {-LEARNED_HALF_SIDE, -LEARNED_HALF_SIDE, -LEARNED_HALF_SIDE};
    const double side = descend(least, 2 * LEARNED_HALF_SIDE, depth, number);
    if (depth == 0 || (depth < 4 && g_rand_double(random) < 0.6 / depth))
        for (int child = 0; child < 8; child++)
            add_node(made, random, depth + 1, 8 * number + child);
    else if (g_rand_double(random) < 0.8)
        add_block(made, random, least, side);
}

static size_t field_of(const char *part) {
    if (strcmp(part, "alpha") == 0)
        return offsetof(learned_cell, alpha);
    if (strcmp(part, "boxm2_gauss_rgb") == 0)
        return offsetof(learned_cell, appearance);
    if (strcmp(part, "radiance_corners") == 0)
        return offsetof(learned_cell, corners);
    return strcmp(part, "radiance_slopes") == 0 ? offsetof(learned_cell, slopes)
                                                : offsetof(learned_cell, observations);
}

static bool read_part(const vlp_scene *scene, size_t block, const char *part, size_t max_bytes,
                      vlp_array *array, GError **error) {
    const learned_case *made = scene->source;
    if (strcmp(part, VLP_OBSERVED_EXTENT) == 0) {
        *array = (vlp_array){g_memdup2(&made->extent, sizeof made->extent), VLP_OBSERVED_SHAPE};
        return true;
    }
    if (block == (size_t)VLP_WHOLE_SCENE) {
        *array = (vlp_array){g_memdup2(made->cube, sizeof made->cube),
                             {{6, LEARNED_CUBE_SIDE, LEARNED_CUBE_SIDE}, 3, 3, VLP_U8}};
        return true;
    }
    const vlp_tree *trees = &g_array_index(made->trees, vlp_tree, 8 * block);
    if (strcmp(part, "trees") == 0) {
        *array = (vlp_array){g_memdup2(trees, 8 * sizeof *trees),
                             vlp_block_tree_shape(&vlp_scene_block_at(scene, block)->geometry)};
        vlp_cells_assign(array->data, 8);
        return true;
    }
    const size_t first = trees[0].first_cell, count = vlp_cells_addressed(trees, 8) - first;
    if (!vlp_array_allocate(array, vlp_part_shape(part, (int64_t)count), max_bytes, error))
        return false;
    const size_t bytes = vlp_shape_bytes(&array->shape) / count;
    for (size_t cell = 0; cell < count; cell++)
        memcpy((char *)array->data + cell * bytes,
               (char *)learned_cell_at(made, first + cell) + field_of(part), bytes);
    return true;
}

learned_case *learned_case_new(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    learned_case *made = g_new0(learned_case, 1);
    made->scene = vlp_scene_new();
    made->cells = g_array_new(FALSE, FALSE, sizeof(learned_cell));
    made->trees = g_array_new(FALSE, FALSE, sizeof(vlp_tree));
    made->scene->source = made;
    made->scene->read_part = read_part;
    vlp_scene_add_part(made->scene, "boxm2_gauss_rgb");
    vlp_scene_add_part(made->scene, "boxm2_num_obs_single");
    vlp_scene_add_part(made->scene, "radiance_corners");
    vlp_scene_add_part(made->scene, "radiance_slopes");
    vlp_scene_add_whole_part(made->scene, "background");
    const size_t cube_bytes = sizeof made->cube;
    for (size_t byte = 0; byte < cube_bytes; byte++)
        ((uint8_t *)made->cube)[byte] = (uint8_t)g_rand_int(random);
    add_node(made, random, 0, 0);
    return made;
}

void learned_case_observe(learned_case *made, double half_side) {
    for (size_t index = 0; index < made->cells->len; index++) {
        learned_cell *cell = learned_cell_at(made, index);
        for (int axis = 0; axis < 3; axis++)
            if (cell->least[axis] < -half_side || cell->least[axis] + cell->edge > half_side)
                cell->observations = 0;
    }
    SUCCEEDS(vlp_scene_measure_observed(made->scene, &made->extent, &error));
    vlp_scene_add_whole_part(made->scene, VLP_OBSERVED_EXTENT);
}

void learned_case_free(learned_case *made) {
    vlp_scene_free(made->scene);
    g_array_unref(made->cells);
    g_array_unref(made->trees);
    g_free(made);
}

typedef struct crossing {
    const learned_cell *cell;
    double from, to;
} crossing;

static int compare_crossings(const void *a, const void *b) {
    const double first = ((const crossing *)a)->from, second = ((const crossing *)b)->from;
    return (first > second) - (first < second);
}

static GArray *list_crossings(const learned_case *made, const double origin[3],
                              const double direction[3], const double *box) {
    GArray *crossings = g_array_new(FALSE, FALSE, sizeof(crossing));
    for (size_t index = 0; index < made->cells->len; index++) {
        crossing through = {learned_cell_at(made, index), 0, INFINITY};
        for (int axis = 0; through.cell->alpha > 0 && axis < 3; axis++) {
            const double least = through.cell->least[axis], most = least + through.cell->edge;
            const double low =
                ((box ? CLAMP(least, box[axis], box[3 + axis]) : least) - origin[axis]) /
                direction[axis];
            const double high =
                ((box ? CLAMP(most, box[axis], box[3 + axis]) : most) - origin[axis]) /
                direction[axis];
            through.from = fmax(through.from, fmin(low, high));
            through.to = fmin(through.to, fmax(low, high));
        }
        if (through.cell->alpha > 0 && through.from < through.to)
            g_array_append_val(crossings, through);
    }
    g_array_sort(crossings, compare_crossings);
    return crossings;
}

static double tent(double offset) {
    return fmax(1 - fabs(offset), 0);
}

static double corner_mix(const learned_cell *cell, const double place[3], int byte) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++)
        sum += cell->corners[corner][byte] * tent(place[0] - (corner & 1)) *
               tent(place[1] - (corner >> 1 & 1)) * tent(place[2] - (corner >> 2));
    return sum;
}

static double cube_colour(const learned_case *made, const double direction[3], int channel) {
    int axis = 0;
    for (int other = 1; other < 3; other++)
        axis = fabs(direction[other]) > fabs(direction[axis]) ? other : axis;
    const double half = (LEARNED_CUBE_SIDE - 1) / 2.0, length = fabs(direction[axis]);
    double sum = 0;
    for (int row = 0; row < LEARNED_CUBE_SIDE; row++)
        for (int column = 0; column < LEARNED_CUBE_SIDE; column++)
            sum += made->cube[2 * axis + (direction[axis] < 0)][row][column][channel] *
                   tent(half * (1 + direction[(axis + 1) % 3] / length) - column) *
                   tent(half * (1 + direction[(axis + 2) % 3] / length) - row);
    return sum / 255;
}

learned_sight learned_case_see(const learned_case *made, const double origin[3],
                               const double direction[3], const double *box, double grey) {
    g_autoptr(GArray) crossings = list_crossings(made, origin, direction, box);
    learned_sight sight = {.visibility = 1};
    for (guint index = 0; index < crossings->len; index++) {
        const crossing through = g_array_index(crossings, crossing, index);
        const learned_cell *cell = through.cell;
        const double length = through.to - through.from;
        double place[3];
        for (int axis = 0; axis < 3; axis++)
            place[axis] =
                (origin[axis] + (through.from + length / 2) * direction[axis] - cell->least[axis]) /
                cell->edge;
        const double density = exp((corner_mix(cell, place, 3) - 170) / 6) / cell->edge;
        const double stopped = -sight.visibility * expm1(-density * length);
        for (int channel = 0; channel < 3; channel++) {
            const int8_t *slope = cell->slopes[channel];
            sight.colour[channel] +=
                stopped *
                (corner_mix(cell, place, channel) / 255 +
                 (slope[0] * direction[0] + slope[1] * direction[1] + slope[2] * direction[2]) /
                     127);
        }
        if (sight.visibility > 0.5)
            sight.distance = through.from + log(2 * sight.visibility) / density;
        sight.guessed += cell->observations ? 0 : stopped;
        sight.visibility -= stopped;
    }
    for (int channel = 0; channel < 3; channel++) {
        const double behind = isnan(grey) ? cube_colour(made, direction, channel) : grey;
        sight.colour[channel] = CLAMP(sight.colour[channel] + sight.visibility * behind, 0, 1);
    }
    return sight;
}
