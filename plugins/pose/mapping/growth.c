#include "growth.h"

#include "../joining/agreement.h"
#include "../joining/loops.h"
#include "../joining/registration.h"
#include "../joining/zooms.h"
#include "../model/points.h"
#include "../model/tracks.h"

#include <stdlib.h>

/* All views are adjusted each time that they have grown by this factor, so that all those
 * adjustments together cost a few times the last. No batch outgrows it. */
static const double GROWTH = 1.4;
/* A view is ready if it ranks at this share of the best, or if this share of its nodes see points.
 */
static const double READY_RANK = 0.5, READY_SHARE = 0.35;
/* A view that failed is tried again once it sees this much more. */
static const double RETRY_GAIN = 1.2;
enum { READY_POINTS = 100, LOCAL_NEIGHBOURS = 3, MOST_DROPS = 2, VIEWS_FOR_K2 = 6 };
enum { LOCAL_POINTS = 80, GLOBAL_POINTS = 100, LEAST_GLOBAL_POINTS = 2000 };

/* Who may join, and how. Each bar is used only when no view passes the one before. A view is near
 * if the backbone joins it to a posed one, or a pair does that has this share of its best's
 * strength. */
static const double NEAR_SHARE = 0.5;
static const struct {
    trial_kind kind;
    bool needs_nearness;
} BARS[] = {{TRIAL_STRICT, true},
            {TRIAL_LENIENT, true},
            {TRIAL_STRICT, false},
            {TRIAL_LENIENT, false},
            {TRIAL_BRIDGING, false}};
enum { LAST_BAR = sizeof BARS / sizeof *BARS - 1 };

typedef struct waiting_view {
    int32_t sees;                   /* about how many points */
    int32_t failed_at[TRIAL_KINDS]; /* its evidence when it last failed such a trial, or 0 */
    int32_t matches;                /* that it has with posed views */
    float link;                     /* the strength of its best pair with a posed view */
    int32_t drops;                  /* how often it was posed and then found wrong */
    bool is_stale, was_posed, is_near;
} waiting_view;

typedef struct ranked_view {
    double rank;
    int32_t view;
} ranked_view;

typedef struct growth {
    sparse_model *model;
    const growth_options *options;
    waiting_view *waiting;
    ranked_view *ranked;
    registration *trials;
    int32_t *batch;
    int next_global;  /* the number of views at which all are adjusted */
    bool is_adjusted; /* nothing has joined since they were */
    int bar, failures;
} growth;

void model_retriangulate(sparse_model *model) {
    const int mark = model->shop->held_count;
    const view_group all = model_posed_views(model, 0);
    points_refit(model);
    model->next_point = 0;
    tracks_extend(model, all);
    tracks_create(model, all);
    tracks_merge(model);
    workshop_release(model->shop, mark);
}

static void wake_neighbours(const growth *work, int view) {
    const match_graph *graph = &work->model->graph;
    for (int at = graph->pair_starts[view]; at < graph->pair_starts[view + 1]; at++) {
        const int32_t pair = graph->pairs[at];
        const int neighbour = other_view(&graph->found->pairs[pair], view);

        waiting_view *other = &work->waiting[neighbour];
        other->is_stale = true;
        other->matches += graph->found->pairs[pair].count;
        other->link = fmaxf(other->link, graph->strengths[pair]);
        other->is_near |=
            graph->is_backbone[pair] || other->link >= NEAR_SHARE * best_strength(graph, neighbour);
    }
}

static void wake_all(const growth *work) {
    for (int view = 0; view < work->model->view_count; view++) {
        const waiting_view *own = &work->waiting[view];
        const bool is_posed = work->model->views[view].is_posed;
        work->waiting[view] = (waiting_view){.drops = own->drops + (own->was_posed && !is_posed),
                                             .was_posed = is_posed};
    }
    for (int view = 0; view < work->model->view_count; view++)
        if (work->waiting[view].was_posed)
            wake_neighbours(work, view);
}

static lens_freedom freedom_now(const growth *work) {
    const int views = work->model->fixed_count + work->model->posed_count;
    const lens_freedom earned = views < 3              ? FREES_NOTHING
                                : views < VIEWS_FOR_K2 ? FREES_K1
                                                       : FREES_K2;
    return earned < work->options->freedom ? earned : work->options->freedom;
}

static void adjust_all(growth *work) {
    sparse_model *model = work->model;
    const int mark = model->shop->held_count;
    if (!work->options->keeps_zooms)
        zooms_unite(model);
    refinement plan = {.views = model_posed_views(model, model->fixed_count),
                       .points_a_view =
                           GLOBAL_POINTS + LEAST_GLOBAL_POINTS / (model->posed_count + 1),
                       .freedom = freedom_now(work),
                       .loss_scale = model->tolerance / 2,
                       .effort = {model->posed_count < 10 ? 15 : 6, 3e-3}};
    model_refine(model, &plan);

    model_retriangulate(model);
    if (loops_close(model, plan))
        model_retriangulate(model);
    points_measure_noise(model);
    drop_doubtful_views(model);
    workshop_release(model->shop, mark);
    wake_all(work);
    work->next_global = (int)ceil(GROWTH * model->posed_count);
    work->is_adjusted = true;
}

/* Adds to the batch the posed views that share the most matches with one of it. */
static int add_neighbours(const growth *work, int view, int count) {
    sparse_model *model = work->model;
    const match_graph *graph = &model->graph;
    for (int at = graph->pair_starts[view], found = 0;
         at < graph->pair_starts[view + 1] && found < LOCAL_NEIGHBOURS; at++) {
        const int other = other_view(&graph->found->pairs[graph->pairs[at]], view);
        if (!model->views[other].is_posed || other < model->fixed_count)
            continue;
        found++;
        if (model->view_stamps[other] != model->stamp)
            work->batch[count++] = other;
        model->view_stamps[other] = model->stamp;
    }
    return count;
}

static void adjust_near(const growth *work, view_group added) {
    sparse_model *model = work->model;
    int count = added.count;
    model->stamp++;
    for (int i = 0; i < added.count; i++)
        model->view_stamps[added.list[i]] = model->stamp;
    for (int i = 0; i < added.count; i++)
        count = add_neighbours(work, added.list[i], count);
    model_refine(model, &(refinement){.views = {work->batch, count},
                                      .points_a_view = LOCAL_POINTS,
                                      .freedom = freedom_now(work),
                                      .loss_scale = model->tolerance / 2,
                                      .effort = {3, 2e-2}});
    points_refit_seen(model, added);
    tracks_extend(model, added);
    tracks_create(model, added);
}

static void count_sight(const void *context, int index) {
    const growth *work = context;
    work->waiting[work->batch[index]].sees = points_in_sight(work->model, work->batch[index]);
}

static int falling_ranks(const void *left, const void *right) {
    const ranked_view *a = left, *b = right;
    return a->rank != b->rank ? (a->rank < b->rank) - (a->rank > b->rank) : a->view - b->view;
}

static double share_in_sight(const growth *work, int view) {
    const int32_t *starts = &work->model->graph.node_starts[view];
    return (double)work->waiting[view].sees / (starts[1] - starts[0]);
}

static int evidence_of(const growth *work, int view) {
    const waiting_view *own = &work->waiting[view];
    return BARS[work->bar].kind == TRIAL_BRIDGING ? own->matches : own->sees;
}

static bool may_be_tried(const growth *work, int view) {
    const waiting_view *own = &work->waiting[view];
    const int evidence = evidence_of(work, view);
    return !work->model->views[view].is_posed && evidence >= LEAST_POINTS_OF_A_VIEW &&
           evidence > RETRY_GAIN * own->failed_at[BARS[work->bar].kind] &&
           own->drops < MOST_DROPS && (own->is_near || !BARS[work->bar].needs_nearness);
}

/* A view that is matched to the model by a repeated pattern has its true matches elsewhere. Its
 * link and its share in sight are then small, and it waits until the model has come round to it. */
static int choose_ready(const growth *work) {
    const sparse_model *model = work->model;
    int stale = 0, count = 0, ready = 0;
    for (int view = model->fixed_count; view < model->view_count; view++)
        if (!model->views[view].is_posed && work->waiting[view].is_stale) {
            work->waiting[view].is_stale = false;
            work->batch[stale++] = view;
        }
    if (!workshop_for(model->shop, stale, count_sight, work))
        return 0;
    for (int view = model->fixed_count; view < model->view_count; view++)
        if (may_be_tried(work, view))
            work->ranked[count++] =
                (ranked_view){work->waiting[view].link * share_in_sight(work, view), view};
    qsort(work->ranked, (size_t)count, sizeof *work->ranked, falling_ranks);
    const int room = fewer(work->options->most_views - model->posed_count,
                           (int)fmax(1, (GROWTH - 1) * model->posed_count));
    for (int i = 0; i < count && ready < room; i++) {
        const int view = work->ranked[i].view;
        if (work->ranked[i].rank >= READY_RANK * work->ranked[0].rank ||
            (work->waiting[view].sees >= READY_POINTS && share_in_sight(work, view) >= READY_SHARE))
            work->batch[ready++] = view;
    }
    return ready;
}

static void try_view(const void *context, int index) {
    const growth *work = context;
    work->trials[index] = registration_try(work->model, work->batch[index], BARS[work->bar].kind);
}

/* Leaves the views that were accepted in the batch, and gives their number. */
static int register_batch(growth *work, int ready) {
    sparse_model *model = work->model;
    int count = 0;
    if (!workshop_for(model->shop, ready, try_view, work))
        return 0;
    for (int i = 0; i < ready; i++) {
        const registration *trial = &work->trials[i];
        waiting_view *own = &work->waiting[trial->view];
        if (trial->is_accepted) {
            registration_apply(model, trial);
            wake_neighbours(work, trial->view);
            own->was_posed = true;
            work->batch[count++] = trial->view;
        } else {
            work->failures++;
            own->failed_at[BARS[work->bar].kind] = evidence_of(work, trial->view);
            model->views[trial->view].omitted = trial->omitted;
        }
    }
    return count;
}

/* The first nodes are taken in loosely, so that the adjustment sees what a wrong lens does. */
static void take_in(growth *work, view_group added) {
    sparse_model *model = work->model;
    model->tolerance *= 2;
    tracks_extend(model, added);
    tracks_create(model, added);
    model->tolerance /= 2;
    work->is_adjusted = false;
    work->bar = 0;
    if (model->posed_count >= work->next_global)
        adjust_all(work);
    else
        adjust_near(work, added);
    if (work->options->on_batch)
        work->options->on_batch(model, work->options->listener);
}

/* When no view is left to try, it lowers the bar. At the lowest, it adjusts all and starts over. */
static bool advance(growth *work) {
    const growth_options *options = work->options;
    const int ready = work->model->posed_count < options->most_views &&
                              (!options->most_failures || work->failures < options->most_failures)
                          ? choose_ready(work)
                          : 0;
    if (ready) {
        const int count = register_batch(work, ready);
        if (count)
            take_in(work, (view_group){work->batch, count});
    } else if (work->bar < LAST_BAR) {
        work->bar++;
    } else if (!work->is_adjusted) {
        adjust_all(work);
        work->bar = 0;
    } else {
        return false;
    }
    return workshop_works(work->model->shop);
}

void model_grow(sparse_model *model, const growth_options *options) {
    workshop *shop = model->shop;
    const int mark = shop->held_count;
    const size_t count = (size_t)model->view_count;
    growth work = {.model = model,
                   .options = options,
                   .waiting = workshop_filled(shop, count, sizeof(waiting_view), 0),
                   .ranked = workshop_take(shop, count, sizeof(ranked_view)),
                   .trials = workshop_take(shop, count, sizeof(registration)),
                   .batch = workshop_take(shop, count, sizeof(int32_t)),
                   .next_global = (int)ceil(GROWTH * model->posed_count),
                   .is_adjusted = true};
    if (workshop_works(shop)) {
        wake_all(&work);
        while (advance(&work))
            continue;
    }
    workshop_release(shop, mark);
}
