#include "pieces.h"

#include <stdlib.h>

/* The gap between pieces and a stalk's diagonal, as shares of the larger piece's diagonal. */
static const float MOST_GAP = 0.1F, MOST_STALK = 1.0F / 3;
/* Under this probability a view shows that there is nothing between two pieces. */
static const float LEAST_BRIDGE = 0.3F;

static float diagonal_of(vlp_bounds box) {
    return vlp_vec_length(vlp_vec_sub(box.most, box.least));
}

/* Along the axis that parts them most. It is negative if they overlap. */
static float gap_between(vlp_bounds a, vlp_bounds b) {
    const vlp_vec after = vlp_vec_sub(a.least, b.most), before = vlp_vec_sub(b.least, a.most);
    return fmaxf(fmaxf(fmaxf(after.x, before.x), fmaxf(after.y, before.y)),
                 fmaxf(after.z, before.z));
}

/* The least probability on the line between the middles of two regions of a view. */
static float weakest_between(const region *a, const region *b, const device_view *view,
                             const float *probabilities) {
    const float x = (float)(a->crop[0] + a->crop[2]) / 2, y = (float)(a->crop[1] + a->crop[3]) / 2,
                across = (float)(b->crop[0] + b->crop[2]) / 2 - x,
                down = (float)(b->crop[1] + b->crop[3]) / 2 - y;
    const int steps = (int)hypotf(across, down) + 1;
    float weakest = 1;
    for (int step = 0; step <= steps; step++) {
        const float part = (float)step / (float)steps;
        weakest = fminf(weakest,
                        probabilities[view_index_at(view, 0, x + part * across, y + part * down)]);
    }
    return weakest;
}

/* Whether several views show both, and none shows an unchanged surface between them. */
static bool are_bridged(const piece *a, const piece *b, const device_view *views,
                        const float *probabilities) {
    int bridges = 0;
    float best = -1;
    for (int own = 0; own < a->count; own++) {
        const int view = a->regions[own]->view;
        for (int other = 0; other < b->count; other++)
            if (b->regions[other]->view == view)
                best = fmaxf(best, weakest_between(a->regions[own], b->regions[other], &views[view],
                                                   probabilities));
        if (best < 0 || (own + 1 < a->count && a->regions[own + 1]->view == view))
            continue;
        if (best < LEAST_BRIDGE)
            return false;
        bridges++;
        best = -1;
    }
    return bridges > 1;
}

/* Paint has gaps, such as a car's windows, so adjoining patches of one new colour are one thing. So
 * are a thing and its stalk, such as a tree's trunk, whatever their colours. */
static bool belongs_to(const piece *part, const piece *whole, const device_view *views,
                       const float *probabilities) {
    const float size = diagonal_of(whole->box);
    if (part->kind != whole->kind || gap_between(part->box, whole->box) > MOST_GAP * size)
        return false;
    if (part->kind == RECOLOURED && have_like_shifts(&part->sums, &whole->sums))
        return true;
    return diagonal_of(part->box) < MOST_STALK * size &&
           are_bridged(part, whole, views, probabilities);
}

static int compare_sizes(const void *left, const void *right) {
    const piece *a = left, *b = right;
    if (a->sums.pixels != b->sums.pixels)
        return a->sums.pixels < b->sums.pixels ? 1 : -1;
    return a->regions[0]->group - b->regions[0]->group;
}

/* A piece goes to one other only, lest it chain two. */
bool pieces_join(piece *pieces, int count, const device_view *views, const float *probabilities) {
    if (count < 2)
        return false;
    qsort(pieces, (size_t)count, sizeof *pieces, compare_sizes);
    bool has_joined = false;
    for (const piece *part = pieces + 1; part < pieces + count; part++) {
        const piece *whole = pieces;
        while (whole < part && !belongs_to(part, whole, views, probabilities))
            whole++;
        for (int index = 0; whole < part && index < part->count; index++)
            part->regions[index]->group = whole->regions[0]->group;
        has_joined |= whole < part;
    }
    return has_joined;
}
