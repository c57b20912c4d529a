#include "mapping.h"

#include "../joining/loops.h"
#include "../joining/zooms.h"
#include "finish.h"
#include "focal.h"
#include "seed.h"

#include <common/util/union_find.h>

/* How many seeds may be tried, and how many of them grown to the end. */
enum { MOST_SEEDS = 24, MOST_MODELS = 4, CONFLICT_ROUNDS = 2 };
/* Where there are many, the first few are passed over on mere suspicion. */
enum { CHOOSY_SEEDS = 3 };
static const double GROWTH_SHARE = 0.6;

typedef struct mapping {
    sparse_model *model;
    vlp_stage stage;
    growth_options options;
    int32_t *groups, *group_sizes; /* of views that pairs join */
    bool is_mostly_pans;
    uint8_t *is_spent; /* it was in a model or a failed seed already */
    /* The largest model so far, without its points. */
    sparse_model best;
} mapping;

static void find_groups(const mapping *work) {
    const sparse_model *model = work->model;
    const correspondences *found = model->graph.found;
    for (int view = 0; view < model->view_count; view++)
        work->groups[view] = view;
    for (int i = 0; i < found->pair_count; i++)
        union_find_join(work->groups, found->pairs[i].second, found->pairs[i].first);
    for (int view = 0; view < model->view_count; view++)
        work->group_sizes[work->groups[view] = union_find_root(work->groups, view)]++;
}

static void report_batch(const sparse_model *model, const void *listener) {
    const mapping *work = listener;
    const double share = (double)model->posed_count / (model->view_count - model->fixed_count);
    vlp_crew *crew = model->shop->crew;
    vlp_crew_announce(
        crew, fmax(crew->fraction, vlp_stage_part(work->stage, GROWTH_SHARE * share, 1).from),
        work->stage.name);
    if (work->options.on_batch)
        work->options.on_batch(model, work->options.listener);
}

static void grow(const mapping *work) {
    growth_options options = work->options;
    options.on_batch = report_batch;
    options.listener = work;
    model_grow(work->model, &options);
    if (!zooms_separate(work->model, options.freedom))
        return;
    options.keeps_zooms = true;
    model_retriangulate(work->model);
    model_grow(work->model, &options);
}

/* Another seed is worth its time if its group has enough views that no model has reached. */
static bool may_do_better(const mapping *work, const verified_pair *pair) {
    const int group = work->groups[pair->first], best = work->best.posed_count;
    if (work->group_sizes[group] <= best ||
        (work->is_spent[pair->first] && work->is_spent[pair->second]))
        return false;
    int fresh = 0;
    for (int view = 0; best && view < work->model->view_count; view++)
        fresh += work->groups[view] == group && !work->is_spent[view];
    return 3 * fresh >= best;
}

static void return_to_best(const mapping *work) {
    sparse_model *model = work->model;
    model_forget(model);
    if (work->best.posed_count && workshop_works(model->shop)) {
        model_copy_cameras(model, &work->best);
        model_retriangulate(model);
        model_retriangulate(model);
    }
}

/* A model that starts from the denied pair must honour it, and the wrong link is then denied in its
 * place. The model that denies less is kept. */
static void resolve_conflicts(mapping *work) {
    sparse_model *model = work->model;
    conflicts least = loops_conflicts(model);
    for (int round = 0; round < CONFLICT_ROUNDS && least.worst != NONE; round++) {
        const verified_pair *pair = &model->graph.found->pairs[least.worst];
        if (!seed_has_parallax(model, pair, work->is_mostly_pans))
            return;
        if (seed_plant(model, pair, work->options.freedom, false))
            grow(work);
        const conflicts now = loops_conflicts(model);
        if (model->posed_count < 0.9 * work->best.posed_count || now.strength >= least.strength) {
            return_to_best(work);
            return;
        }
        least = now;
        model_copy_cameras(&work->best, model);
    }
}

/* Leaves the largest model that a few seeds give. */
static void try_seeds(mapping *work, const seed_pair *seeds) {
    sparse_model *model = work->model;
    const correspondences *found = model->graph.found;
    bool holds_best = false;
    for (int i = 0, tried = 0, grown = 0; i < found->pair_count && tried < MOST_SEEDS &&
                                          grown < MOST_MODELS && workshop_works(model->shop);
         i++) {
        const verified_pair *pair = &found->pairs[seeds[i].pair];
        if (!may_do_better(work, pair) || !seed_has_parallax(model, pair, work->is_mostly_pans))
            continue;
        tried++;

        holds_best = false;
        const bool is_choosy = tried <= CHOOSY_SEEDS && found->pair_count > 10 * CHOOSY_SEEDS;
        work->is_spent[pair->first] = work->is_spent[pair->second] = true;
        if (!seed_plant(model, pair, work->options.freedom, is_choosy))
            continue;
        grow(work);
        grown += model->posed_count > 2;
        for (int view = 0; view < model->view_count; view++)
            work->is_spent[view] |= model->views[view].is_posed;
        holds_best = model->posed_count > work->best.posed_count;
        if (holds_best)
            model_copy_cameras(&work->best, model);
    }
    if (!holds_best)
        return_to_best(work);
}

static mapping_outcome start_afresh(mapping *work) {
    sparse_model *model = work->model;
    const size_t count = (size_t)model->view_count;
    work->is_spent = workshop_filled(model->shop, count, 1, 0);
    work->best = model_for_cameras(model);
    const seed_pair *seeds = seeds_rank(model);
    if (!workshop_works(model->shop))
        return NO_START;
    work->is_mostly_pans = seeds_are_mostly_pans(model);
    try_seeds(work, seeds);
    resolve_conflicts(work);
    if (model->posed_count)
        return MAPPED;
    return !model->graph.found->pair_count ? NO_OVERLAP
           : work->is_mostly_pans          ? NO_PARALLAX
                                           : NO_START;
}

static mapping_outcome start_from_fixed(const mapping *work) {
    sparse_model *model = work->model;
    const correspondences *found = model->graph.found;
    model_retriangulate(model);
    model_retriangulate(model);
    grow(work);
    bool overlaps = false;
    for (int i = 0; i < found->pair_count; i++)
        overlaps |= found->pairs[i].first < model->fixed_count &&
                    found->pairs[i].second >= model->fixed_count;
    return model->posed_count ? MAPPED : overlaps ? NO_START : NO_OVERLAP;
}

/* Gives the size of the largest group with no posed view. It spends the groups' sizes. */
static int explain_omissions(const mapping *work) {
    const sparse_model *model = work->model;
    int largest = 0;
    for (int view = 0; view < model->view_count; view++)
        if (model->views[view].is_posed)
            work->group_sizes[work->groups[view]] = 0;
    for (int view = model->fixed_count; view < model->view_count; view++) {
        const view_keypoints *keypoints = &model->graph.found->views[view];
        const int size = work->group_sizes[work->groups[view]];
        omission *omitted = &model->views[view].omitted;
        if (keypoints->is_damaged)
            *omitted = OMITTED_DAMAGED;
        else if (size == 1)
            *omitted =
                keypoints->count < 4 * LEAST_INLIERS ? OMITTED_NO_FEATURES : OMITTED_NO_MATCHES;
        else if (size > 1)
            *omitted = OMITTED_ELSEWHERE;
        largest = size > largest ? size : largest;
    }
    return largest;
}

mapping_result model_map(sparse_model *model, vlp_stage stage, growth_options options) {
    workshop *shop = model->shop;
    const int mark = shop->held_count;
    const size_t count = (size_t)model->view_count;
    mapping work = {.model = model,
                    .stage = stage,
                    .options = options,
                    .groups = workshop_take(shop, count, sizeof(int32_t)),
                    .group_sizes = workshop_filled(shop, count, sizeof(int32_t), 0)};
    mapping_result result = {.outcome = NO_START, .denied_pair = NONE};
    if (!workshop_works(shop))
        return result;
    vlp_crew_announce(shop->crew, stage.from, stage.name);
    find_groups(&work);
    focals_from_pairs(model);
    result.outcome = model->fixed_count ? start_from_fixed(&work) : start_afresh(&work);
    if (result.outcome == MAPPED && workshop_works(shop)) {
        vlp_crew_announce(shop->crew, vlp_stage_part(stage, GROWTH_SHARE, 1).from, "Adjusting");
        result.freedom = model_finish(model, options.freedom);
        result.outcome = model->posed_count >= (model->fixed_count ? 1 : 2) ? MAPPED : NO_START;
    }
    result.denied_pair = loops_conflicts(model).worst;
    result.next_group = explain_omissions(&work);
    workshop_release(shop, mark);
    return result;
}
