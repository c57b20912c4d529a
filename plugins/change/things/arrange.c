/* The order of the things, and the moves among them. */
#include "../state/pixel_result.h"
#include "thing.h"

#include <common/util/quantiles.h>

/* How far the two halves of a move may differ: in the logarithm of a side, and in tone_contrast. */
static const float MOST_STRETCH = 0.2F, MOST_CONTRAST = 0.08F;
/* A vivid thing differs by this share of its own contrast too, in the light of another place. */
static const float MOST_PALING = 0.05F;

static int compare_confidence(const void *left, const void *right) {
    const thing *a = left, *b = right;
    if (a->confidence != b->confidence)
        return a->confidence < b->confidence ? 1 : -1;
    return (a->points > b->points) - (a->points < b->points);
}

/* Sorted, since a thing may be put down on another side. */
static void list_sides(const thing *item, float sides[3]) {
    for (int axis = 0; axis < 3; axis++)
        sides[axis] = item->oriented.most[axis] - item->oriented.least[axis] + 4 * item->spacing;
    sort_floats(sides, 3);
}

/* Under 1 if they may be one thing. */
static float unlikeness(const thing *a, const thing *b) {
    const float vivid = tone_contrast(vlp_vec_of(0, a->tone.y, a->tone.z), vlp_vec_of(0, 0, 0));
    float first[3], second[3],
        worst = tone_contrast(a->tone, b->tone) / (MOST_CONTRAST + MOST_PALING * vivid);
    list_sides(a, first);
    list_sides(b, second);
    for (int axis = 0; axis < 3; axis++)
        worst = fmaxf(worst, fabsf(logf(first[axis] / second[axis])) / MOST_STRETCH);
    return fmaxf(worst,
                 fabsf(a->volume - b->volume) / (2 * hypotf(a->volume_error, b->volume_error)));
}

static int most_alike(thing_list found, int own, change_kind kind) {
    int best = -1;
    float least = 1;
    for (int other = 0; other < found.count; other++) {
        const float apart =
            found.list[other].kind == kind ? unlikeness(&found.list[own], &found.list[other]) : 1;
        if (apart < least) {
            least = apart;
            best = other;
        }
    }
    return best;
}

void things_arrange(thing_list found) {
    if (found.count)
        qsort(found.list, (size_t)found.count, sizeof *found.list, compare_confidence);
    for (int from = 0; from < found.count; from++) {
        const int to = found.list[from].kind == REMOVED ? most_alike(found, from, ADDED) : -1;
        if (to >= 0 && most_alike(found, to, REMOVED) == from) {
            found.list[from].partner = to + 1;
            found.list[to].partner = from + 1;
        }
    }
}
