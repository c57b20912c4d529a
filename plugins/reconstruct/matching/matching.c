#include "matching.h"

#include "alignment.h"
#include "completion.h"
#include "partners.h"

enum { COARSEST_SIDE = 64, SHORTEST_SIDE = 8, SEARCH_ROUNDS = 4, ALIGNMENTS = 2 };
/* A faint pattern at the finest level may take its plane from this many levels above. */
enum { FALLBACK_LEVELS = 2 };
/* Smaller pictures have too few windows to correct a pose by. */
enum { ALIGNED_PIXELS = 4000 };
/* A mask has at most this many tiles along a picture, since each of them visits every view. */
enum { MASK_TILES = 40 };
/* A warning is due if a smaller share of the pixels is confirmed. */
static const double LEAST_AGREEMENT = 0.08;

static int shortest_side(const view_set *photos) {
    int shortest = photos->width;
    for (const device_view *view = photos->views; view < photos->views + photos->count; view++)
        shortest = vlp_min(shortest, vlp_min(view->optics.width, view->optics.height));
    return shortest;
}

static int coarsest_level(const view_set *photos, int finest) {
    const int shortest = shortest_side(photos);
    int level = finest;
    while (level + 1 < MOST_LEVELS && shortest >> (level + 1) >= SHORTEST_SIDE &&
           vlp_max(photos->width, photos->height) >> (level + 1) >= COARSEST_SIDE)
        level++;
    return level;
}

static void build_pyramid(matcher *work, vlp_stage stage, int coarsest) {
    work->memory.pixels = work->photos->colours;
    for (int level = 0; level <= coarsest; level++) {
        work->constants.level = level;
        work->memory.quads = work->quads[level] = take_level(work, level, sizeof(uint32_t));
        launch(work, stage, &matching_downsample_kernel);
        work->memory.pixels = work->quads[level];
    }
    work->memory.pixels = NULL;
}

/* In each round of PatchMatch, the two colours of a chessboard take turns. */
static void iterate(matcher *work, vlp_stage stage, int rounds) {
    vlp_extent one_colour = view_set_extent(work->photos, work->constants.level);
    one_colour.x = (one_colour.x + 1) / 2;
    for (int half = 0; half < 2 * rounds; half++) {
        work->constants.parity = half % 2;
        work->constants.round++;
        vlp_machine_launch(work->machine, vlp_stage_step(stage, half, 2 * rounds),
                           &matching_patchmatch_kernel, &work->constants, &work->memory,
                           one_colour);
    }
}

static void choose_partners(matcher *work, vlp_stage stage, const surfel *found,
                            partner_list *partners) {
    partners_choose(work->machine, stage, work->photos, found, work->constants.level, partners);
    vlp_machine_release(work->machine, work->memory.partners);
    work->memory.partners =
        vlp_machine_copy(work->machine, partners, (size_t)work->photos->count * sizeof *partners);
}

static void require_partners(const matcher *work, const partner_list *partners) {
    for (int view = 0; vlp_machine_works(work->machine) && view < work->photos->count; view++)
        if (partners[view].count)
            return;
    /* With depth images, the views that have them still give a result. */
    if (vlp_machine_works(work->machine) && !work->photos->depths && !work->photos->is_part)
        work->machine->status = vlp_fail(
            work->machine->run,
            "no two views can be matched; they must see the same things from different places");
}

/* Wrong poses leave only the few pixels that chance confirms. Within a box, though, few may be
 * all that there are. */
static void warn_if_few_agree(const matcher *work, const surfel *found) {
    const size_t count = view_set_level_size(work->photos, work->constants.level);
    const double opaque = (double)work->photos->opaque_pixels / (double)work->photos->pixels;
    size_t agreed = 0;
    for (size_t index = 0; index < count; index++)
        agreed += found[index].weight > 0;
    if (work->constants.region.most.x >= ALL_OF_SPACE && !work->photos->is_part &&
        (double)agreed < LEAST_AGREEMENT * opaque * (double)count)
        vlp_warn(work->machine->run, "the views agree on very little; check that the poses "
                                     "belong to these photographs, and that they overlap");
}

/* Searches with partners guessed from the cameras, and chooses better ones from what it finds. */
static void search_coarsest_level(matcher *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const size_t bytes = view_set_level_size(work->photos, work->constants.level) * sizeof(surfel);
    const vlp_stage before = vlp_stage_part(stage, 0, 0), after = vlp_stage_part(stage, 1, 1);
    partner_list *partners = work->partners;
    surfel *found = vlp_machine_take(machine, bytes, VLP_CPU);
    choose_partners(work, before, NULL, partners);
    require_partners(work, partners);
    iterate(work, stage, SEARCH_ROUNDS);
    surfel *checked = check_surfels(work, after);
    if (vlp_machine_download(machine, found, checked, 0, bytes)) {
        warn_if_few_agree(work, found);
        choose_partners(work, after, found, partners);
    }
    vlp_machine_release(machine, checked);
    vlp_machine_release(machine, found);
}

/* Corrects the poses by the present planes. False if they needed no correction. */
static bool align(matcher *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const view_set *photos = work->photos;
    const size_t bytes = (size_t)photos->count * TRACK_SIDE * TRACK_SIDE * sizeof(track);
    const size_t view_bytes = (size_t)photos->count * sizeof(device_view);
    if (view_set_level_size(photos, work->constants.level) < (size_t)photos->count * ALIGNED_PIXELS)
        return false;
    work->memory.tracks = vlp_machine_zeros(machine, bytes);
    vlp_machine_launch(machine, stage, &matching_track_kernel, &work->constants, &work->memory,
                       (vlp_extent){TRACK_SIDE, TRACK_SIDE, photos->count});
    const track *tracks = vlp_machine_fetch(machine, work->memory.tracks, bytes);
    const bool moved = tracks && alignment_improve(machine, vlp_stage_part(stage, 1, 1), photos,
                                                   work->partners, tracks, work->aligned);
    release_fetched(work, tracks, work->memory.tracks);
    vlp_machine_release(machine, work->memory.tracks);
    work->memory.tracks = NULL;
    if (moved) {
        if (work->memory.views != photos->device_views)
            vlp_machine_release(machine, work->memory.views);
        work->memory.views = vlp_machine_copy(machine, work->aligned, view_bytes);
    }
    return moved;
}

/* The first round goes by the photographs alone, so that new detail can overrule the coarser
 * level. In the others, pixels that still match poorly also pay for contradicting their partners'
 * planes. */
static void improve(matcher *work, vlp_stage stage, int consistent_rounds) {
    iterate(work, vlp_stage_part(stage, 0, 0.4), 1);
    if (work->constants.level == work->constants.spot_level)
        completion_restart(work, vlp_stage_part(stage, 0.4, 0.5));
    matcher consistent = *work;
    consistent.constants.settled = GOOD_COST / 2;
    consistent.constants.strictness = 0.4F;
    iterate(&consistent, vlp_stage_part(stage, 0.5, 1), consistent_rounds);
    work->constants.round = consistent.constants.round;
}

/* Moves the set's cameras to the aligned ones, or else the surfels to its cameras. */
static void settle_cameras(matcher *work, vlp_stage stage) {
    const view_set *photos = work->photos;
    const size_t bytes = (size_t)photos->count * sizeof *photos->views;
    work->memory.given_views = photos->device_views;
    if (work->moves_cameras) {
        memcpy(photos->views, work->aligned, bytes);
        vlp_machine_upload(work->machine, photos->device_views, 0, work->aligned, bytes);
    } else {
        launch(work, stage, &matching_turn_back_kernel);
    }
    vlp_machine_release(work->machine, work->memory.views);
    work->memory.views = photos->device_views;
}

/* Releases what only matching needs, and goes back to the given poses. */
static void finish(matcher *work, vlp_stage stage, int coarsest) {
    for (int level = 0; level <= coarsest; level++)
        vlp_machine_release(work->machine, work->quads[level]);
    vlp_machine_release(work->machine, work->memory.partners);
    vlp_machine_release(work->machine, work->partners);
    if (work->memory.views != work->photos->device_views)
        settle_cameras(work, vlp_stage_part(stage, 1, 1));
    vlp_machine_release(work->machine, work->aligned);
    work->memory.quads = NULL;
    work->memory.partners = NULL;
}

static void match(matcher *work, vlp_stage stage, int finest) {
    const int coarsest = coarsest_level(work->photos, finest);
    build_pyramid(work, vlp_stage_part(stage, 0, 0), coarsest);
    const size_t count = (size_t)work->photos->count;
    work->partners = vlp_machine_take(work->machine, count * sizeof *work->partners, VLP_CPU);
    work->aligned = vlp_machine_take(work->machine, count * sizeof *work->aligned, VLP_CPU);
    if (!vlp_machine_works(work->machine))
        return;
    memcpy(work->aligned, work->photos->views, count * sizeof *work->aligned);
    work->constants.spot_level = vlp_max(coarsest - 1, finest);
    surfel *spotted = NULL;
    double done = 0;
    for (int level = coarsest; level >= finest; level--) {
        const double until = 0.88 * pow(0.4, level - finest);
        vlp_stage part = vlp_stage_part(stage, done, until);
        done = until;
        work->constants.level = level;
        work->constants.searching = level == coarsest;
        work->memory.quads = work->quads[level];
        replace(work, vlp_stage_part(part, 0, 0), &matching_inherit_kernel, &work->memory.surfels);
        if (level == coarsest) {
            search_coarsest_level(work, vlp_stage_step(part, 0, 2));
            part = vlp_stage_step(part, 1, 2);
        }
        for (int pass = 0; pass < ALIGNMENTS && (level < coarsest || level == finest); pass++)
            if (!align(work, vlp_stage_part(part, 0, 0)))
                break;
        improve(work, vlp_stage_part(part, 0, 0.9), level == finest ? 1 : 2);
        if (level == work->constants.spot_level)
            spotted = check_surfels(work, vlp_stage_part(part, 0.9, 0.9));
        if (level <= finest + FALLBACK_LEVELS)
            replace(work, vlp_stage_part(part, 0.9, 1), &matching_check_kernel,
                    &work->memory.confirmed);
    }
    completion_finish(work, vlp_stage_part(stage, done, 1), spotted, vlp_max(coarsest - 1, 0));
    finish(work, stage, coarsest);
}

/* Takes the surfels from transparent pixels, and marks those that lie outside an outline. */
static void apply_masks(matcher *work, vlp_stage stage) {
    const view_set *photos = work->photos;
    int level = 3;
    while (vlp_max(photos->width, photos->height) >> level > MASK_TILES &&
           shortest_side(photos) >> (level + 1) > 0)
        level++;
    work->constants.tile_level = level;
    work->memory.counts =
        vlp_machine_zeros(work->machine, view_set_level_size(photos, level) * sizeof(point_count));
    launch_at(work, stage, &matching_count_hidden_kernel, level - MASK_SAMPLING);
    launch(work, stage, &matching_mask_kernel);
    vlp_machine_release(work->machine, work->memory.counts);
}

depth_maps matching_run(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                        vlp_bounds region, int finest, bool moves_cameras) {
    matcher work = {.machine = machine,
                    .photos = photos,
                    .moves_cameras = moves_cameras,
                    .memory.views = photos->device_views};
    work.constants = (matching_constants){.region = region,
                                          .view_count = photos->count,
                                          .masked = photos->opaque_pixels < photos->pixels};
    work.memory.colours = photos->colours;
    const int level = photos->depths ? 0 : vlp_max(finest, 0);
    if (photos->depth_count == photos->count)
        work.memory.surfels =
            vlp_machine_zeros(machine, view_set_level_size(photos, 0) * sizeof(surfel));
    else
        match(&work, stage, level);
    work.memory.depths = photos->depths;
    if (photos->depths)
        launch(&work, vlp_stage_part(stage, 1, 1), &matching_use_sensor_kernel);
    if (work.constants.masked)
        apply_masks(&work, vlp_stage_part(stage, 1, 1));
    return (depth_maps){photos, work.memory.surfels, level};
}

void matching_export_view(vlp_machine *machine, vlp_stage stage, const depth_maps *maps, int view,
                          const vlp_camera *camera, float *depths, float *normals) {
    const matching_constants constants = {
        .level = maps->level, .view = view, .width = camera->width, .shrink = maps->photos->shrink};
    matching_memory memory = {.views = maps->photos->device_views, .source = maps->surfels};
    memory.depths = depths;
    memory.normals = normals;
    vlp_machine_launch(machine, stage, &matching_export_kernel, &constants, &memory,
                       (vlp_extent){camera->width, camera->height, 1});
}
