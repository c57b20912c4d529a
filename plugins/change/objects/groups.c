/* Finds which regions of different views show the same thing. */
#include "regions.h"

#include <common/util/union_find.h>

#include <stdlib.h>

enum { SAMPLES = 64, COARSE_STEP = 8 };

/* Two regions are one thing if this much of each falls on the other. A region in which two things
 * touch then joins only the larger. */
static const float MUTUAL_SHARE = 0.3F;

typedef struct grouping {
    const change_state *work;
    const view_regions *views;
    const later_shape *shapes; /* if set, regions lie on the later surface, whatever their kind */
    region **all;
    int32_t *parents; /* of the regions, by their places in `all` */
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
    const int64_t index = (int64_t)patch->count * (2 * sample + 1) / (2 * SAMPLES);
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

static void link_region(const grouping *state, const region *patch) {
    for (int view = 0; view < state->work->later.photos.count; view++) {
        if (view == patch->view || !state->views[view].count || !touches(state, patch, view))
            continue;
        float share;
        const region *other = counterpart(state, patch, view, &share);
        if (other && share >= MUTUAL_SHARE && share_on(state, other, patch) >= MUTUAL_SHARE)
            union_find_join(state->parents, patch->group, other->group);
    }
}

static int compare_groups(const void *left, const void *right) {
    const region *a = *(region *const *)left, *b = *(region *const *)right;
    if (a->group != b->group)
        return a->group - b->group;
    return a->view != b->view ? a->view - b->view : (a > b) - (a < b);
}

region **groups_form(const change_state *work, vlp_stage stage, const view_regions *views,
                     const later_shape *shapes, int *count) {
    const int view_count = work->later.photos.count;
    *count = 0;
    for (int view = 0; view < view_count; view++)
        *count += views[view].count;
    const grouping state = {
        work, views, NULL,
        (region **)vlp_machine_take(work->machine, (size_t)*count * sizeof(region *), VLP_CPU),
        vlp_machine_take(work->machine, (size_t)*count * sizeof(int32_t), VLP_CPU)};
    if (!state.all || !state.parents)
        return NULL;
    for (int view = 0, next = 0; view < view_count; view++)
        for (int index = 0; index < views[view].count; index++, next++) {
            state.all[next] = &views[view].list[index];
            state.all[next]->group = state.parents[next] = next;
        }
    for (int index = 0; index < *count &&
                        vlp_machine_progress(work->machine, vlp_stage_step(stage, index, *count));
         index++) {
        link_region(&state, state.all[index]);
        /* A region whose kind is in doubt may be placed wrongly. */
        if (shapes && !has_changed_shape(&state.all[index]->sums))
            link_region(&(grouping){work, views, shapes, state.all, state.parents},
                        state.all[index]);
    }
    for (int index = 0; index < *count; index++)
        state.all[index]->group = union_find_root(state.parents, index);
    qsort((void *)state.all, (size_t)*count, sizeof(region *), compare_groups);
    return state.all;
}
