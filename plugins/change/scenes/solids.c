#include "solids.h"

#include <common/util/union_find.h>

#include <stdlib.h>

/* Fewer cores are noise, and so many leave half of the doubt. */
enum { LEAST_CORES = 20, SMALL_SOLID = 40 };
/* A volume must exceed so many of its standard errors. */
static const float LEAST_ERRORS = 2;
/* Cores join over so many cubes, since those at a sharp edge are often dropped. */
enum { JOINING_REACH = 2 };

typedef struct member {
    int32_t cube[3];
    int32_t group;
    const core *at;
} member;

static int compare_groups(const void *left, const void *right) {
    const member *a = left, *b = right;
    return a->group != b->group ? a->group - b->group : compare_cubes(a, b);
}

static int count_alone(const scene_side *side) {
    int count = 0;
    for (int index = 0; index < side->cores.count; index++)
        count += side->cores.list[index].is_alone;
    return count;
}

/* The cores that are alone, with those of one thing together. */
static member *group_cores(vlp_machine *machine, vlp_stage stage, const scene_side *side,
                           int count) {
    enum { SIDE = 2 * JOINING_REACH + 1 };
    member *members = vlp_machine_take(machine, (size_t)count * sizeof *members, VLP_CPU);
    int32_t *parents = vlp_machine_take(machine, (size_t)count * sizeof *parents, VLP_CPU);
    if (!parents)
        return NULL;
    const core *at = side->cores.list;
    for (int index = 0; index < count; index++, at++) {
        while (!at->is_alone)
            at++;
        members[index] = (member){{at->cube[0], at->cube[1], at->cube[2]}, 0, at};
        parents[index] = index;
    }
    for (int index = 0; index < count; index++) {
        if (index % 4096 == 0 &&
            !vlp_machine_progress(machine, vlp_stage_step(stage, index, count)))
            return NULL;
        const int32_t *own = members[index].cube;
        for (int step = 0; step < SIDE * SIDE * SIDE / 2; step++) {
            const int32_t cube[3] = {own[0] + step / (SIDE * SIDE) - JOINING_REACH,
                                     own[1] + step / SIDE % SIDE - JOINING_REACH,
                                     own[2] + step % SIDE - JOINING_REACH};
            const member *other =
                bsearch(cube, members, (size_t)index, sizeof *members, compare_cubes);
            if (other)
                union_find_join(parents, index, (int32_t)(other - members));
        }
    }
    for (int index = 0; index < count; index++)
        members[index].group = union_find_root(parents, index);
    qsort(members, (size_t)count, sizeof *members, compare_groups);
    return members;
}

static bool holds(const void *context, vlp_vec point) {
    const scene_side *side = context;
    return space_at(side->own, point) != FREE && space_at(side->other, point) == FREE;
}

/* `made` has room for its points, and `ground` for as many. False if no part of it stands clear of
 * the level of detection. */
static bool describe(const scene_side *side, const member *members, thing *made, vlp_vec *ground) {
    surroundings about = {ground, 0, 0, holds, side};
    const float share = 1 / (float)made->count;
    float clear = 0;
    for (size_t index = 0; index < made->count; index++) {
        const core *at = members[index].at;
        made->points[index] = at->point;
        made->tone = vlp_vec_advance(made->tone, at->tone, share);
        about.deviation += share * at->detection / 2;
        if (isnan(at->outside))
            continue;
        ground[about.ground_count++] = vlp_vec_advance(at->point, at->normal, -at->outside);
        clear += at->outside > 2 * at->detection ? 1.0F : 0;
    }
    /* What stands far from any surface has no distances at all. */
    clear += about.ground_count ? 0 : (float)made->count;
    if (clear < LEAST_CORES)
        return false;
    thing_measure(made, &about);
    /* Two scenes often differ by a thin skin, where one has fattened an outline. */
    if (!(made->volume > LEAST_ERRORS * made->volume_error))
        return false;
    made->confidence = clear / (clear + SMALL_SOLID) * (1 - made->volume_error / made->volume);
    return true;
}

thing_list solids_find(vlp_machine *machine, vlp_stage stage, const scene_side sides[2],
                       const double *origin) {
    const int counts[2] = {count_alone(&sides[0]), count_alone(&sides[1])};
    const size_t total = (size_t)counts[0] + (size_t)counts[1];
    thing_list found = {vlp_machine_take(machine, total / LEAST_CORES * sizeof(thing), VLP_CPU), 0,
                        origin};
    vlp_vec *points = vlp_machine_take(machine, total * sizeof *points, VLP_CPU),
            *ground = vlp_machine_take(machine, total * sizeof *ground, VLP_CPU);
    for (int later = 0; later < 2; later++) {
        const vlp_stage step = vlp_stage_step(stage, later, 2);
        const member *members = group_cores(machine, step, &sides[later], counts[later]);
        for (int first = 0, end = 0; members && first < counts[later] &&
                                     vlp_machine_progress(machine, vlp_stage_part(step, 1, 1));
             first = end) {
            while (end < counts[later] && members[end].group == members[first].group)
                end++;
            thing made = {.kind = later ? ADDED : REMOVED,
                          .spacing = sides[later].spacing,
                          .points = points,
                          .count = (size_t)(end - first)};
            if (describe(&sides[later], members + first, &made, ground)) {
                found.list[found.count++] = made;
                points += made.count;
            }
        }
    }
    things_arrange(found);
    return found;
}
