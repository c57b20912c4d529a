#include "matching.h"

#include "alignment.h"
#include "kernels.h"
#include "partners.h"

enum { MOST_LEVELS = 12, COARSEST_SIDE = 64, SHORTEST_SIDE = 8, SEARCH_ROUNDS = 4 };
/* A faint pattern at the finest level may take its plane from this many levels above. */
enum { FALLBACK_LEVELS = 2 };
enum { COMPLETION_ROUNDS = 2 };
/* Pictures below this size get smaller tiles, or a strip of sky would fill none. */
enum { SMALL_SIDE = 480 };
/* A mask has at most this many tiles along a picture, since each of them visits every view. */
enum { MASK_TILES = 40 };
/* A warning is due if a smaller share of the pixels is confirmed. */
static const double LEAST_AGREEMENT = 0.08;

typedef struct matcher {
    vlp_machine *machine;
    const view_set *photos;
    matching_constants constants;
    matching_memory memory;
    uint32_t *quads[MOST_LEVELS]; /* the grey pyramid */
    partner_list *partners;       /* on the CPU */
    device_view *aligned;         /* on the CPU; `memory.views` has a copy once they have moved */
} matcher;

static void *take_level(const matcher *work, int level, size_t element_bytes) {
    return vlp_machine_take(work->machine, view_set_level_size(work->photos, level) * element_bytes,
                            work->machine->run->backend);
}

static void launch_at(const matcher *work, vlp_stage stage, const vlp_kernel *kernel, int level) {
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory,
                       view_set_extent(work->photos, level));
}

static void launch(const matcher *work, vlp_stage stage, const vlp_kernel *kernel) {
    launch_at(work, stage, kernel, work->constants.level);
}

/* Launches a kernel that reads the current surfels as its `source`, and writes to `result`. */
static void derive_into(const matcher *work, vlp_stage stage, const vlp_kernel *kernel,
                        surfel *result) {
    matcher next = *work;
    next.memory.source = work->memory.surfels;
    next.memory.surfels = result;
    launch(&next, stage, kernel);
}

/* The same, into new memory that takes the place of `*surfels`. */
static void replace(matcher *work, vlp_stage stage, const vlp_kernel *kernel, surfel **surfels) {
    surfel *result = take_level(work, work->constants.level, sizeof(surfel));
    derive_into(work, stage, kernel, result);
    vlp_machine_release(work->machine, *surfels);
    *surfels = result;
}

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
    if (vlp_machine_works(work->machine) && !work->photos->depths)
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
    if (work->constants.region.most.x >= ALL_OF_SPACE &&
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
    /* It starts as zeros, since the gaps between views are downloaded and counted too. */
    surfel *checked = vlp_machine_zeros(machine, bytes);
    derive_into(work, after, &matching_check_kernel, checked);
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
    work->memory.tracks = vlp_machine_zeros(machine, bytes);
    vlp_machine_launch(machine, stage, &matching_track_kernel, &work->constants, &work->memory,
                       (vlp_extent){TRACK_SIDE, TRACK_SIDE, photos->count});
    const track *tracks = vlp_machine_fetch(machine, work->memory.tracks, bytes);
    const bool moved = tracks && alignment_improve(machine, vlp_stage_part(stage, 1, 1), photos,
                                                   work->partners, tracks, work->aligned);
    if (tracks != work->memory.tracks)
        vlp_machine_release(machine, tracks);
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
    iterate(work, vlp_stage_step(stage, 0, 2), 1);
    matcher consistent = *work;
    consistent.constants.settled = GOOD_COST / 2;
    consistent.constants.strictness = 0.4F;
    iterate(&consistent, vlp_stage_step(stage, 1, 2), consistent_rounds);
    work->constants.round = consistent.constants.round;
}

static void clear_backdrop(matcher *work, vlp_stage stage) {
    matching_memory *memory = &work->memory;
    const vlp_stage before = vlp_stage_part(stage, 0, 0);
    const int level = vlp_max(work->photos->width, work->photos->height) < SMALL_SIDE ? 3 : 4;
    work->constants.tile_level = level;
    memory->pixels = work->photos->colours;
    memory->tiles = take_level(work, level, sizeof(uint32_t));
    memory->backdrops = take_level(work, level, sizeof(uint32_t));
    launch_at(work, before, &matching_find_plain_kernel, level);
    launch_at(work, before, &matching_keep_open_kernel, level);
    uint32_t *open = memory->backdrops;
    memory->backdrops = memory->tiles;
    memory->tiles = open;
    launch_at(work, before, &matching_spread_plain_kernel, level);
    surfel *filtered = take_level(work, work->constants.level, sizeof(surfel));
    derive_into(work, stage, &matching_filter_kernel, filtered);
    memory->surfels = filtered;
    vlp_machine_release(work->machine, memory->tiles);
    vlp_machine_release(work->machine, memory->backdrops);
    memory->tiles = memory->backdrops = NULL;
}

/* People tilt a camera but hold it level, so gravity is square to the rows of most pictures. Where
 * that leaves a choice, it runs down their columns. */
static vlp_vec guess_down(const view_set *photos) {
    const float slack = 0.003F * (float)photos->count;
    vlp_vec rows[3] = {{slack, 0, 0}, {0, slack, 0}, {0, 0, slack}}, down = {0, 0, 0};
    for (const device_view *view = photos->views; view < photos->views + photos->count; view++) {
        const float *rotation = view->optics.rotation;
        for (int row = 0; row < 3; row++)
            rows[row] = vlp_vec_advance(rows[row], vlp_vec_load(rotation), rotation[row]);
        down = vlp_vec_add(down, vlp_vec_load(rotation + 3));
    }
    return vlp_vec_unit(solve_rows(rows, down));
}

/* Completes the surfels from the planes about them and from the other views. It releases
 * `confirmed` and `spotted`, which are the checked surfels of the finest level and of the spots'
 * level. */
static void complete(matcher *work, vlp_stage stage, surfel *spotted) {
    const int level = work->constants.spot_level;
    const vlp_stage before = vlp_stage_part(stage, 0, 0);
    matcher small = *work;
    matching_memory *memory = &small.memory;
    memory->source = work->memory.surfels;
    small.constants.down = guess_down(work->photos);
    memory->quads = work->quads[level];
    memory->surfels = spotted;
    memory->spots = take_level(work, level, sizeof(spot));
    memory->flagged = take_level(work, level, sizeof(spot));
    launch_at(&small, before, &matching_tint_spots_kernel, level);
    launch_at(&small, before, &matching_seed_spots_kernel, level);
    vlp_machine_release(work->machine, memory->spots);
    vlp_machine_release(work->machine, memory->confirmed);
    memory->spots = memory->flagged;
    memory->confirmed = work->memory.confirmed = NULL;
    small.constants.level = level;
    for (int round = 0; round < COMPLETION_ROUNDS; round++) {
        const vlp_stage part = vlp_stage_step(stage, round, COMPLETION_ROUNDS + 1);
        replace(&small, vlp_stage_step(part, 0, 2), &matching_fit_prior_kernel, &memory->surfels);
        replace(&small, vlp_stage_step(part, 1, 2), &matching_vote_kernel, &memory->surfels);
    }
    small.constants.level = work->constants.level;
    memory->source = memory->surfels;
    memory->surfels = work->memory.surfels;
    launch(&small, vlp_stage_step(stage, COMPLETION_ROUNDS, COMPLETION_ROUNDS + 1),
           &matching_fill_kernel);
    vlp_machine_release(work->machine, memory->source);
    vlp_machine_release(work->machine, memory->spots);
}

/* Sweeps for coarse depth with windows of `window_level`, and leaves it in `memory.coarse`. */
static void find_coarse_depth(matcher *work, vlp_stage stage, int window_level) {
    matching_memory *memory = &work->memory;
    const int level = window_level + TILE_STEP;
    work->constants.window_level = window_level;
    memory->quads = work->quads[window_level];
    memory->scores = take_level(work, level, SWEPT_PLANES * sizeof(float));
    memory->coarse = take_level(work, level, sizeof(float));
    memory->source = memory->surfels;
    launch_at(work, vlp_stage_part(stage, 0, 0.6), &matching_sweep_kernel, level);
    launch_at(work, vlp_stage_part(stage, 0.6, 0.7), &matching_choose_plane_kernel, level);
    vlp_machine_release(work->machine, memory->scores);
    memory->scores = memory->coarse;
    memory->coarse = take_level(work, level, sizeof(float));
    launch_at(work, vlp_stage_part(stage, 0.7, 0.7), &matching_check_coarse_kernel, level);
    vlp_machine_release(work->machine, memory->scores);
    memory->scores = NULL;
    memory->source = NULL;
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
    surfel *spotted = take_level(work, work->constants.spot_level, sizeof(surfel));
    double done = 0;
    for (int level = coarsest; level >= finest; level--) {
        const double until = 0.93 * pow(0.4, level - finest);
        vlp_stage part = vlp_stage_part(stage, done, until);
        done = until;
        work->constants.level = level;
        work->constants.searching = level == coarsest;
        work->memory.quads = work->quads[level];
        replace(work, vlp_stage_part(part, 0, 0), &matching_inherit_kernel, &work->memory.surfels);
        if (level == coarsest) {
            search_coarsest_level(work, vlp_stage_step(part, 0, 2));
            part = vlp_stage_step(part, 1, 2);
        } else {
            for (int pass = 0; pass < 2 && align(work, vlp_stage_part(part, 0, 0)); pass++)
                continue;
        }
        improve(work, vlp_stage_part(part, 0, 0.9), level == finest ? 1 : 2);
        if (level == work->constants.spot_level)
            derive_into(work, vlp_stage_part(part, 0.9, 0.9), &matching_check_kernel, spotted);
        if (level <= finest + FALLBACK_LEVELS)
            replace(work, vlp_stage_part(part, 0.9, 1), &matching_check_kernel,
                    &work->memory.confirmed);
    }
    vlp_machine_release(work->machine, work->memory.surfels);
    work->memory.surfels = work->memory.confirmed;
    const vlp_stage rest = vlp_stage_part(stage, done, 1);
    clear_backdrop(work, vlp_stage_part(rest, 0, 0.2));
    find_coarse_depth(work, vlp_stage_part(rest, 0.2, 0.4), vlp_max(coarsest - 1, 0));
    complete(work, vlp_stage_part(rest, 0.4, 0.95), spotted);
    launch(work, vlp_stage_part(rest, 0.95, 1), &matching_fill_coarse_kernel);
    vlp_machine_release(work->machine, work->memory.coarse);
    work->memory.coarse = NULL;
    for (int level = 0; level <= coarsest; level++)
        vlp_machine_release(work->machine, work->quads[level]);
    vlp_machine_release(work->machine, work->memory.partners);
    vlp_machine_release(work->machine, work->partners);
    vlp_machine_release(work->machine, work->aligned);
    if (work->memory.views != work->photos->device_views) {
        work->memory.given_views = work->photos->device_views;
        launch(work, vlp_stage_part(rest, 1, 1), &matching_turn_back_kernel);
        vlp_machine_release(work->machine, work->memory.views);
        work->memory.views = work->photos->device_views;
    }
    work->memory.quads = NULL;
    work->memory.partners = NULL;
}

/* Takes the surfels from transparent pixels, and marks those that lie outside an outline. */
static void apply_masks(matcher *work, vlp_stage stage) {
    const view_set *photos = work->photos;
    int level = 3;
    while (vlp_max(photos->width, photos->height) >> level > MASK_TILES &&
           shortest_side(photos) >> (level + 1) > 0)
        level++;
    work->constants.tile_level = level;
    work->memory.pixels = photos->colours;
    work->memory.counts =
        vlp_machine_zeros(work->machine, view_set_level_size(photos, level) * sizeof(point_count));
    launch_at(work, stage, &matching_count_hidden_kernel, level - MASK_SAMPLING);
    launch(work, stage, &matching_mask_kernel);
    vlp_machine_release(work->machine, work->memory.counts);
}

depth_maps matching_run(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                        vlp_bounds region, int finest) {
    matcher work = {.machine = machine, .photos = photos, .memory.views = photos->device_views};
    work.constants = (matching_constants){.region = region,
                                          .view_count = photos->count,
                                          .masked = photos->opaque_pixels < photos->pixels};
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
