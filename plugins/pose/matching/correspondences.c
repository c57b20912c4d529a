#include "correspondences.h"

#include "../pairs/similarity.h"
#include "matcher.h"

#include <stdlib.h>

static void add_photographs(vlp_machine *machine, vlp_stage stage, feature_finder *finder,
                            const view_ref *list, int count) {
    const vlp_array *photographs[VIEW_LIST_MOST_READ];
    machine->status =
        view_list_read(machine->run, list, count, feature_finder_least_side(finder), photographs);
    if (!vlp_machine_works(machine))
        return;
    feature_source sources[VIEW_LIST_MOST_READ];
    for (int index = 0; index < count; index++) {
        const vlp_array *photograph = photographs[index];
        sources[index] = (feature_source){
            photograph, photograph ? vlp_reduction_of(list[index].camera, &photograph->shape) : 1};
    }
    feature_finder_add(finder, stage, sources, count);
    for (int index = 0; index < count; index++)
        if (photographs[index])
            vlp_machine_release(machine, photographs[index]->data);
}

/* Large photographs have finer features than wide baselines can match, and so need more in all.
 * Gives 0 for the usual number. */
static int keypoints_for(const view_list *views) {
    enum { LARGE_PIXELS = 4000000, LARGE_KEYPOINTS = 8192 };
    int large = 0;
    for (const view_ref *view = views->list; view < views->list + views->count; view++)
        large += (int64_t)view->camera->width * view->camera->height > LARGE_PIXELS;
    return 2 * large > views->count ? LARGE_KEYPOINTS : 0;
}

correspondences find_correspondences(vlp_machine *machine, vlp_stage stage, const view_list *views,
                                     correspondence_options options) {
    const vlp_stage finding = vlp_stage_named(stage, "Finding features", 0, 0.5);
    feature_finder *finder = feature_finder_new(
        machine, views->count, options.most_features ? options.most_features : keypoints_for(views),
        options.longest_side);
    for (int first = 0, count; first < views->count && vlp_machine_works(machine); first += count) {
        count = view_list_count_to_read(machine->run, views, first);
        add_photographs(machine,
                        vlp_stage_part(finding, (double)first / views->count,
                                       (double)(first + count) / views->count),
                        finder, views->list + first, count);
    }
    if (!vlp_machine_works(machine))
        return (correspondences){0};
    const feature_set features = feature_finder_finish(finder);
    return match_features(machine, vlp_stage_part(stage, 0.5, 1), views, &features, options);
}

static int rising_pairs(const void *left, const void *right) {
    const verified_pair *a = left, *b = right;
    return a->first != b->first ? a->first - b->first : a->second - b->second;
}

static void match_in_rounds(vlp_machine *machine, vlp_stage stage, pair_chooser *chooser,
                            matcher *work) {
    const view_pair *chosen;
    int tried = 0;
    for (int count; (count = pair_chooser_next(chooser, &chosen)); tried += count) {
        /* Nobody knows how many rounds will follow, so each fills half of what is left. */
        const int known = work->pair_count;
        matcher_try(work, vlp_stage_part(stage, 0, 0.5), chosen, count);
        stage = vlp_stage_part(stage, 0.5, 1);
        for (int index = known; vlp_machine_works(machine) && index < work->pair_count; index++) {
            const verified_pair *pair = &work->pairs[index];
            pair_chooser_link(chooser, (view_pair){pair->first, pair->second}, pair->count);
        }
    }
    machine->run->host->metric(machine->run, "pairs_tried", tried);
}

correspondences match_features(vlp_machine *machine, vlp_stage stage, const view_list *views,
                               const feature_set *features, correspondence_options options) {
    matcher work = matcher_new(machine, views, options.posed_count, features);
    const int16_t *similarities =
        options.every_pair || is_small_set(views->count) || !work.most_features
            ? NULL
            : measure_similarities(work.searches, vlp_stage_named(stage, "Choosing pairs", 0, 0.05),
                                   features, work.descriptors);
    pair_chooser *chooser = pair_chooser_new(machine, views, options.posed_count, similarities);
    if (chooser) {
        if (work.most_features)
            match_in_rounds(machine, vlp_stage_named(stage, "Matching", 0.05, 1), chooser, &work);
        pair_chooser_release(chooser);
    }
    vlp_machine_release(machine, similarities);
    matcher_release(&work);
    feature_set_release_descriptors(machine, features);
    if (!vlp_machine_works(machine))
        return (correspondences){0};
    if (work.pair_count)
        qsort(work.pairs, (size_t)work.pair_count, sizeof *work.pairs, rising_pairs);
    return (correspondences){views->count, work.pair_count, features->views, work.pairs};
}
