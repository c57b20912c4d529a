/* Finds which regions of different views show the same thing.
 *
 * Regions that fall on one another are linked. Things that touch in one view would be chained by
 * its region, so the views that show them apart have a say too. */
#include "regions.h"

#include <common/util/union_find.h>

#include <stdlib.h>

enum { SAMPLES = 64, COARSE_STEP = 8 };

/* Two regions are linked if this much of each falls on the other. */
static const float MUTUAL_SHARE = 0.3F;
/* Or if this much of one does, and they are like changes. */
static const float PART_SHARE = 0.6F;

typedef struct region_link {
    int32_t ends[2];   /* regions, by their places in `all` */
    int32_t groups[2]; /* those of the ends, the lesser first */
    float share;
} region_link;

typedef struct grouping {
    const change_state *work;
    const view_regions *views;
    const later_shape *shapes; /* if set, regions lie on the later surface, whatever their kind */
    region **all;
    int32_t *parents; /* of the regions */
    bool *shown;      /* for each region that stands for a group, by view */
    region_link *links;
    size_t link_count;
} grouping;

region *region_at(const device_view *view, const view_regions *regions, vlp_vec point) {
    float at[2];
    if (!view_project(view, vlp_vec_sub(point, view_centre(view)), at))
        return NULL;
    const int32_t label = regions->labels[(int)at[1] * view->optics.width + (int)at[0]];
    return label < 0 ? NULL : &regions->list[label];
}

static region *sample_in(const grouping *state, const region *patch, int sample, int view) {
    const device_view *views = state->work->later.photos.views, *own = &views[patch->view];
    const int64_t index = region_sample(patch, sample, SAMPLES);
    vlp_vec point = patch->points[index];
    if (state->shapes) {
        const float range = state->shapes[own->first_pixel + (size_t)patch->pixels[index]].range;
        if (range <= 0)
            return NULL;
        point = vlp_vec_advance(view_centre(own), vlp_vec_unit(view_offset(own, point)), range);
    }
    return region_at(&views[view], &state->views[view], point);
}

static float share_on(const grouping *state, const region *patch, const region *other) {
    int hits = 0;
    for (int sample = 0; sample < SAMPLES; sample++)
        hits += sample_in(state, patch, sample, other->view) == other;
    return (float)hits / SAMPLES;
}

/* The region of a view that takes most of this one, and its share. */
static region *counterpart(const grouping *state, const region *patch, int view, float *share) {
    region *hits[SAMPLES], *best = NULL;
    int most = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        hits[sample] = sample_in(state, patch, sample, view);
        int same = 0;
        for (int earlier = 0; hits[sample] && earlier <= sample; earlier++)
            same += hits[earlier] == hits[sample];
        if (same > most) {
            most = same;
            best = hits[sample];
        }
    }
    *share = (float)most / SAMPLES;
    return best;
}

/* Whether any of a few samples falls on a region of the view. It rules most views out cheaply. */
static bool touches(const grouping *state, const region *patch, int view) {
    for (int sample = COARSE_STEP / 2; sample < SAMPLES; sample += COARSE_STEP)
        if (sample_in(state, patch, sample, view))
            return true;
    return false;
}

static region_link link_to_view(const grouping *state, const region *patch, int view) {
    float share = 0;
    const region *other =
        touches(state, patch, view) ? counterpart(state, patch, view, &share) : NULL;
    if (!other || share < MUTUAL_SHARE)
        return (region_link){0};
    const float back = share_on(state, other, patch);
    const bool is_part = share >= PART_SHARE && are_like_changes(&patch->sums, &other->sums);
    return (region_link){{patch->group, other->group},
                         .share = back >= MUTUAL_SHARE || is_part ? fminf(share, back) : 0};
}

static void link_region(grouping *state, const region *patch, const later_shape *shapes) {
    if (patch->touching && are_like_changes(&patch->sums, &patch->touching->sums))
        state->links[state->link_count++] =
            (region_link){.ends = {patch->group, patch->touching->group}};
    grouping on_later = *state;
    on_later.shapes = shapes;
    for (int view = 0; view < state->work->later.photos.count; view++) {
        if (view == patch->view || !state->views[view].count)
            continue;
        region_link best = link_to_view(state, patch, view);
        /* A region whose kind is in doubt may be placed wrongly. */
        if (shapes && !has_changed_shape(&patch->sums)) {
            const region_link other = link_to_view(&on_later, patch, view);
            best = other.share > best.share ? other : best;
        }
        if (best.share > 0)
            state->links[state->link_count++] = best;
    }
}

/* By their groups, and then the strongest first. */
static int compare_links(const void *left, const void *right) {
    const region_link *a = left, *b = right;
    for (int end = 0; end < 2; end++)
        if (a->groups[end] != b->groups[end])
            return a->groups[end] - b->groups[end];
    if (a->share != b->share)
        return a->share < b->share ? 1 : -1;
    return a->ends[0] != b->ends[0] ? a->ends[0] - b->ends[0] : a->ends[1] - b->ends[1];
}

static bool *views_of(const grouping *state, int32_t group) {
    return state->shown + (size_t)group * (size_t)state->work->later.photos.count;
}

static void find_groups(const grouping *state, region_link *between) {
    const int32_t first = union_find_root(state->parents, between->ends[0]),
                  second = union_find_root(state->parents, between->ends[1]);
    between->groups[0] = vlp_min(first, second);
    between->groups[1] = vlp_max(first, second);
}

static bool share_a_view(const grouping *state, const int32_t groups[2]) {
    for (int view = 0; view < state->work->later.photos.count; view++)
        if (views_of(state, groups[0])[view] && views_of(state, groups[1])[view])
            return true;
    return false;
}

/* Follows the strongest links first, as long as a group has one region a view. */
static void join_undisputed(const grouping *state) {
    qsort(state->links, state->link_count, sizeof(region_link), compare_links);
    for (region_link *next = state->links; next < state->links + state->link_count; next++) {
        find_groups(state, next);
        if (next->groups[0] == next->groups[1] || share_a_view(state, next->groups))
            continue;
        state->parents[next->groups[1]] = next->groups[0];
        for (int view = 0; view < state->work->later.photos.count; view++)
            views_of(state, next->groups[0])[view] |= views_of(state, next->groups[1])[view];
    }
}

static bool reaches_view(const grouping *state, const region_link *link, int view, int ends) {
    return (state->all[link->ends[0]]->view == view) + (state->all[link->ends[1]]->view == view) >=
           ends;
}

/* Whether two groups are pieces of one thing, by all the links between them. A view shows them
 * together if its one region is linked to both, or if its two are linked to one another. A view
 * that shows a gap outweighs two that show none. */
static bool are_pieces(const grouping *state, const region_link *links, const region_link *end) {
    int together = 0, apart = 0;
    for (int view = 0; view < state->work->later.photos.count; view++) {
        const int regions =
            views_of(state, links->groups[0])[view] + views_of(state, links->groups[1])[view];
        const region_link *next = regions ? links : end;
        while (next < end && !reaches_view(state, next, view, regions))
            next++;
        together += next < end;
        apart += next == end && regions == 2;
    }
    return together > 1 && together > 2 * apart;
}

/* Whether a group has only one region, and has not yet been given to another. */
static bool is_lone(const grouping *state, int32_t group) {
    int views = 0;
    for (int view = 0; view < state->work->later.photos.count; view++)
        views += views_of(state, group)[view];
    return views == 1 && state->parents[group] == group;
}

/* A lone region goes to one group only, lest it chain two. */
static void join_pieces(const grouping *state) {
    region_link *end = state->links + state->link_count;
    for (region_link *next = state->links; next < end; next++)
        find_groups(state, next);
    qsort(state->links, state->link_count, sizeof(region_link), compare_links);
    for (const region_link *first = state->links, *next = first; first < end; first = next) {
        while (next < end && memcmp(next->groups, first->groups, sizeof first->groups) == 0)
            next++;
        const bool is_second = is_lone(state, first->groups[1]);
        if (is_second || is_lone(state, first->groups[0]) || are_pieces(state, first, next))
            union_find_join(state->parents, first->groups[is_second], first->groups[!is_second]);
    }
}

static int compare_groups(const void *left, const void *right) {
    const region *a = *(region *const *)left, *b = *(region *const *)right;
    if (a->group != b->group)
        return a->group - b->group;
    return a->view != b->view ? a->view - b->view : (a > b) - (a < b);
}

void groups_sort(region **regions, int count) {
    qsort((void *)regions, (size_t)count, sizeof(region *), compare_groups);
}

region **groups_form(const change_state *work, vlp_stage stage, const view_regions *views,
                     const later_shape *shapes, int *count) {
    const int view_count = work->later.photos.count;
    *count = 0;
    for (int view = 0; view < view_count; view++)
        *count += views[view].count;
    vlp_machine *machine = work->machine;
    const size_t pairs = (size_t)*count * (size_t)view_count;
    grouping state = {
        work,
        views,
        .all = (region **)vlp_machine_take(machine, (size_t)*count * sizeof(region *), VLP_CPU),
        .parents = vlp_machine_take(machine, (size_t)*count * sizeof(int32_t), VLP_CPU),
        .shown = vlp_machine_take(machine, pairs * sizeof(bool), VLP_CPU),
        .links = vlp_machine_take(machine, pairs * sizeof(region_link), VLP_CPU)};
    if (!vlp_machine_works(machine))
        return NULL;
    memset(state.shown, 0, pairs * sizeof(bool));
    for (int view = 0, next = 0; view < view_count; view++)
        for (int index = 0; index < views[view].count; index++, next++) {
            state.all[next] = &views[view].list[index];
            state.all[next]->group = state.parents[next] = next;
            views_of(&state, next)[view] = true;
        }
    for (int index = 0;
         index < *count && vlp_machine_progress(machine, vlp_stage_step(stage, index, *count));
         index++)
        link_region(&state, state.all[index], shapes);
    join_undisputed(&state);
    join_pieces(&state);
    for (int index = 0; index < *count; index++)
        state.all[index]->group = union_find_root(state.parents, index);
    groups_sort(state.all, *count);
    return state.all;
}
