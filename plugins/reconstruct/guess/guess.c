#include "guess.h"

#include "kernels.h"
#include "planes.h"

#include <common/util/quantiles.h>

enum { MOST_TILES_A_SIDE = 128, LEAST_LEVEL = 2, FARTHEST_RANK = 64 };
/* After the first round, witnesses also judge by their own guesses, so that the views converge. */
enum { ROUNDS = 3 };

/* The nearest label is this much nearer than all but a share of a view's anchors. */
static const float NEARER = 1.3F;
static const double STRAYS = 0.02;

typedef struct guesser {
    vlp_machine *machine;
    const view_set *photos;
    guess_constants constants;
    guess_memory memory;
    size_t tiles;
} guesser;

static void launch(const guesser *work, vlp_stage stage, const vlp_kernel *kernel, int level) {
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory,
                       view_set_extent(work->photos, level));
}

static int tile_level(const view_set *photos) {
    int shortest = photos->width, level = LEAST_LEVEL;
    for (const device_view *view = photos->views; view < photos->views + photos->count; view++)
        shortest = vlp_min(shortest, vlp_min(view->optics.width, view->optics.height));
    while (vlp_max(photos->width, photos->height) >> level > MOST_TILES_A_SIDE &&
           shortest >> (level + 1) > 0)
        level++;
    return level;
}

/* Sets a view's step, and gives the median depth of its anchors, or 0. */
static float measure_view(const guesser *work, const surfel *anchors, int number, float *room,
                          view_plan *plan) {
    const device_view *view = &work->photos->views[number];
    const int level = work->constants.level;
    size_t count = 0;
    for (int y = 0; y < view->optics.height >> level; y++)
        for (int x = 0; x < view->optics.width >> level; x++) {
            const surfel anchor = anchors[view_index(view, level, x, y)];
            const vlp_vec ray = view_direction(view, level, x, y);
            if (anchor.weight > 0)
                room[count++] =
                    surfel_inverse(anchor, ray) / fmaxf(vlp_vec_dot(ray, view_axis(view)), 0.3F);
        }
    *plan = (view_plan){0};
    if (!count)
        return 0;
    sort_floats(room, count);
    plan->step = NEARER * quantile_of_sorted(room, count, 1 - STRAYS) / DEPTH_LABELS;
    return 1 / room[count / 2];
}

typedef struct neighbour {
    float distance;
    int view;
} neighbour;

static int compare_neighbours(const void *first, const void *second) {
    const neighbour *a = first, *b = second;
    return a->distance != b->distance ? (a->distance > b->distance ? 1 : -1) : a->view - b->view;
}

/* Near views see the same things, and far ones tell depths apart, so the witnesses are spread
 * over the ranks of nearness. */
static void choose_witnesses(const view_set *photos, int number, float depth, neighbour *room,
                             view_plan *plan) {
    const device_view *view = &photos->views[number];
    int count = 0;
    for (int other = 0; other < photos->count; other++) {
        const vlp_vec turn = vlp_vec_sub(view_axis(view), view_axis(&photos->views[other]));
        const float apart = vlp_vec_length(view_shift(view, &photos->views[other])) / depth;
        if (other != number)
            room[count++] = (neighbour){apart + vlp_vec_length(turn), other};
    }
    qsort(room, (size_t)count, sizeof *room, compare_neighbours);
    const double farthest = fmin(count / 2.0, FARTHEST_RANK);
    for (int rank = 1; plan->count < WITNESSES && rank <= count;) {
        plan->witnesses[plan->count++] = room[rank - 1].view;
        rank = vlp_max(rank + 1, (int)pow(farthest, (plan->count + 1.0) / WITNESSES));
    }
}

/* Gives the kernels their plans and planes. */
static void plan_views(guesser *work, const tile_maps *anchors, guesses *found) {
    vlp_machine *machine = work->machine;
    const view_set *photos = work->photos;
    const vlp_extent extent = view_set_extent(photos, work->constants.level);
    const size_t views = (size_t)photos->count;
    view_plan *plans = vlp_machine_take(machine, views * sizeof *plans, VLP_CPU);
    neighbour *neighbours = vlp_machine_take(machine, views * sizeof *neighbours, VLP_CPU);
    float *inverses =
        vlp_machine_take(machine, (size_t)extent.x * (size_t)extent.y * sizeof(float), VLP_CPU);
    if (!vlp_machine_works(machine))
        return;
    for (int view = 0; view < photos->count; view++) {
        const float depth = measure_view(work, anchors->planes, view, inverses, &plans[view]);
        if (depth > 0)
            choose_witnesses(photos, view, depth, neighbours, &plans[view]);
    }
    work->constants.plane_count = found->plane_count = planes_find(machine, anchors, found->planes);
    work->memory.planes = vlp_machine_copy(machine, found->planes, sizeof found->planes);
    work->memory.plans = vlp_machine_copy(machine, plans, views * sizeof *plans);
    vlp_machine_release(machine, inverses);
    vlp_machine_release(machine, neighbours);
    vlp_machine_release(machine, plans);
}

static void sum_paths(guesser *work, vlp_stage stage) {
    const vlp_extent tiles = view_set_extent(work->photos, work->constants.level);
    vlp_machine_fill(work->machine, work->memory.sums, 0, work->tiles * LABELS * sizeof(uint16_t));
    for (int direction = 0; direction < 4; direction++) {
        work->constants.direction = direction;
        vlp_machine_launch(work->machine, vlp_stage_step(stage, direction, 4), &guess_paths_kernel,
                           &work->constants, &work->memory,
                           (vlp_extent){direction < 2 ? tiles.y : tiles.x, tiles.z, 1});
    }
}

/* `rough` and `smooth` are the two maps between which the guesses pass. */
static void guess_once(guesser *work, vlp_stage stage, surfel *rough, surfel *smooth) {
    const int level = work->constants.level;
    const vlp_stage after = vlp_stage_part(stage, 1, 1);
    launch(work, vlp_stage_part(stage, 0, 0.6), &guess_costs_kernel, level);
    sum_paths(work, vlp_stage_part(stage, 0.6, 0.8));
    launch(work, vlp_stage_part(stage, 0.8, 0.8), &guess_feed_back_kernel, level);
    sum_paths(work, vlp_stage_part(stage, 0.8, 1));
    work->memory.guesses = rough;
    launch(work, after, &guess_choose_kernel, level);
    work->memory.earlier = rough;
    work->memory.guesses = smooth;
    launch(work, after, &guess_smooth_kernel, level);
    work->memory.earlier = smooth;
}

/* Gives the guesses, on the run's backend. */
static surfel *guess_tiles(guesser *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const vlp_backend backend = machine->run->backend;
    surfel *smooth = vlp_machine_zeros(machine, work->tiles * sizeof(surfel));
    surfel *rough = vlp_machine_take(machine, work->tiles * sizeof(surfel), backend);
    work->memory.costs = vlp_machine_take(machine, work->tiles * LABELS, backend);
    work->memory.sums = vlp_machine_take(machine, work->tiles * LABELS * sizeof(uint16_t), backend);
    for (int round = 0; round < ROUNDS; round++)
        guess_once(work, vlp_stage_step(stage, round, ROUNDS), rough, smooth);
    launch(work, vlp_stage_part(stage, 1, 1), &guess_spread_kernel, work->constants.surfel_level);
    vlp_machine_release(machine, work->memory.sums);
    vlp_machine_release(machine, work->memory.costs);
    vlp_machine_release(machine, rough);
    return smooth;
}

guesses guess_run(vlp_machine *machine, vlp_stage stage, const depth_maps *matched,
                  bool only_floors) {
    const view_set *photos = matched->photos;
    const int level = tile_level(photos);
    guesser work = {.machine = machine,
                    .photos = photos,
                    .constants = {.level = level, .surfel_level = matched->level},
                    .memory = {.views = photos->device_views,
                               .colours = photos->colours,
                               .surfels = matched->surfels},
                    .tiles = view_set_level_size(photos, level)};
    guess_memory *memory = &work.memory;
    const size_t tile_bytes = work.tiles * sizeof(surfel),
                 blurred_bytes = view_set_level_size(photos, level - 1) * sizeof(uint32_t);
    /* They start as zeros, since the gaps between views are downloaded too. */
    memory->blurred = vlp_machine_zeros(machine, blurred_bytes);
    memory->anchors = vlp_machine_zeros(machine, tile_bytes);
    launch(&work, vlp_stage_part(stage, 0, 0), &guess_blur_kernel, level - 1);
    launch(&work, vlp_stage_part(stage, 0, 0), &guess_anchor_kernel, level);

    surfel *planes = vlp_machine_take(machine, tile_bytes, VLP_CPU);
    uint32_t *blurred = vlp_machine_take(machine, blurred_bytes, VLP_CPU);
    const tile_maps maps = {photos, level, planes, blurred};
    guesses found = {.support_points =
                         vlp_machine_take(machine, MOST_POINTS * sizeof(support_point), VLP_CPU)};
    vlp_machine_download(machine, planes, memory->anchors, 0, tile_bytes);
    vlp_machine_download(machine, blurred, memory->blurred, 0, blurred_bytes);
    plan_views(&work, &maps, &found);
    found.tiles = (depth_maps){photos, guess_tiles(&work, stage), level};
    if (only_floors)
        planes_keep_floors(photos, found.planes, found.plane_count);
    if (vlp_machine_download(machine, planes, found.tiles.surfels, 0, tile_bytes))
        found.support_count = planes_sample_supports(machine, &maps, found.planes,
                                                     found.plane_count, found.support_points);
    const void *spent[] = {memory->plans, memory->planes,  blurred,
                           planes,        memory->anchors, memory->blurred};
    for (size_t index = 0; index < sizeof spent / sizeof *spent; index++)
        vlp_machine_release(machine, spent[index]);
    return found;
}
