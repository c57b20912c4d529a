#include "cores.h"

#include <voxloupe/leaves.h>

#include <stdlib.h>

/* A leaf that is larger than the spacing gives at most so many seeds along an edge. */
enum { MOST_STEPS = 16, OCTAVES = 256 };

typedef void leaf_visitor(void *context, vlp_vec corner, float edge);

static void visit_solid_leaves(const space *in, leaf_visitor *visit, void *context) {
    const packed_scene *scene = &in->scene;
    for (const vlp_grid *grid = scene->grids; grid < scene->grids + scene->format.grid_count;
         grid++) {
        const vlp_vec least = vlp_vec_sub(vlp_vec_load(grid->least), in->shift);
        const int64_t deep = grid->trees[2], plane = grid->trees[1] * deep;
        for (int64_t tree = 0; tree < grid->trees[0] * plane; tree++) {
            const int64_t at[3] = {tree / plane, tree % plane / deep, tree % deep};
            for (vlp_leaves each = vlp_leaves_of(scene->trees[grid->first_tree + tree]);
                 vlp_leaves_next(&each);) {
                const float edge = (float)each.side / grid->cells_per_unit;
                if (!is_solid(scene->densities[each.leaf.cell], edge))
                    continue;
                float cells[3];
                for (int axis = 0; axis < 3; axis++)
                    cells[axis] = (float)(at[axis] * VLP_TREE_SIDE + each.place[axis]);
                visit(context,
                      vlp_vec_advance(least, vlp_vec_load(cells), 1 / grid->cells_per_unit), edge);
            }
        }
    }
}

/* By the exponents of the leaves' edges. */
typedef struct census {
    size_t counts[OCTAVES], total;
    float edges[OCTAVES];
    double area;
} census;

static void count_leaf(void *context, vlp_vec corner, float edge) {
    (void)corner;
    census *all = context;
    const uint32_t octave = (vlp_bits_of(edge) >> 23) % OCTAVES;
    all->counts[octave]++;
    all->edges[octave] = edge;
    all->total++;
    all->area += (double)edge * edge;
}

void cores_survey(const space *in, float *usual_edge, double *area) {
    census all = {0};
    visit_solid_leaves(in, count_leaf, &all);
    int octave = 0;
    for (size_t smaller = all.counts[0]; 2 * smaller < all.total;)
        smaller += all.counts[++octave];
    *usual_edge = all.edges[octave];
    *area = fmin(all.area, 4.0 * (double)all.total * *usual_edge * *usual_edge);
}

typedef struct seed {
    int32_t cube[3];
    vlp_vec point;
} seed;

typedef struct sowing {
    float spacing;
    seed *seeds; /* or NULL to count them */
    size_t count;
    int32_t last[3];
} sowing;

static void sow_leaf(void *context, vlp_vec corner, float edge) {
    sowing *field = context;
    const int steps = (int)fminf(ceilf(edge / field->spacing), MOST_STEPS);
    for (int index = 0; index < steps * steps * steps; index++) {
        const int step[3] = {index % steps, index / steps % steps, index / steps / steps};
        float place[3] = {corner.x, corner.y, corner.z};
        seed made;
        bool on_face = false;
        for (int axis = 0; axis < 3; axis++) {
            place[axis] += edge * ((float)step[axis] + 0.5F) / (float)steps;
            made.cube[axis] =
                (int32_t)vlp_clampf(floorf(place[axis] / field->spacing), -1e9F, 1e9F);
            on_face |= step[axis] == 0 || step[axis] == steps - 1;
        }
        /* Leaves come in Morton order, so most repeats follow one another. */
        if (!on_face || (field->count && compare_cubes(made.cube, field->last) == 0))
            continue;
        memcpy(field->last, made.cube, sizeof field->last);
        made.point = vlp_vec_load(place);
        if (field->seeds)
            field->seeds[field->count] = made;
        field->count++;
    }
}

int compare_cubes(const void *left, const void *right) {
    const int32_t *a = left, *b = right;
    for (int axis = 0; axis < 3; axis++)
        if (a[axis] != b[axis])
            return a[axis] < b[axis] ? -1 : 1;
    return 0;
}

/* The order within a cube is fixed too, so that the same seed is taken by any qsort. */
static int compare_seeds(const void *left, const void *right) {
    const int order = compare_cubes(left, right);
    return order ? order : memcmp(left, right, sizeof(seed));
}

core_list cores_seed(vlp_machine *machine, const space *in, float spacing) {
    sowing field = {.spacing = spacing};
    if (vlp_machine_works(machine))
        visit_solid_leaves(in, sow_leaf, &field);
    if (field.count > INT32_MAX)
        machine->status = vlp_fail(machine->run, "--spacing %g gives too many points", spacing);
    field =
        (sowing){spacing, vlp_machine_take(machine, field.count * sizeof(seed), VLP_CPU), 0, {0}};
    if (!field.seeds)
        return (core_list){0};
    visit_solid_leaves(in, sow_leaf, &field);
    qsort(field.seeds, field.count, sizeof(seed), compare_seeds);
    size_t count = 0;
    for (size_t index = 0; index < field.count; index++)
        if (!count || compare_cubes(&field.seeds[index], &field.seeds[count - 1]))
            field.seeds[count++] = field.seeds[index];
    core_list made = {vlp_machine_take(machine, count * sizeof(core), VLP_CPU), 0};
    for (const seed *from = field.seeds; made.list && from < field.seeds + count; from++)
        made.list[made.count++] =
            (core){.cube = {from->cube[0], from->cube[1], from->cube[2]}, .point = from->point};
    vlp_machine_release(machine, field.seeds);
    return made;
}
