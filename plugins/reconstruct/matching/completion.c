#include "completion.h"

#include "ground.h"

enum { COMPLETION_ROUNDS = 3 };
/* Pictures below this size get smaller tiles, or a strip of sky would fill none. */
enum { SMALL_SIDE = 480 };

static void clear_backdrop(matcher *work, vlp_stage stage) {
    matching_memory *memory = &work->memory;
    const vlp_stage before = vlp_stage_part(stage, 0, 0);
    const int level = vlp_max(work->photos->width, work->photos->height) < SMALL_SIDE ? 3 : 4;
    work->constants.tile_level = level;
    memory->quads = work->quads[work->constants.spot_level];
    memory->fine_quads = work->quads[work->constants.level];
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

static ground_plane find_ground(const matcher *small) {
    vlp_machine *machine = small->machine;
    const int level = small->constants.spot_level;
    const surfel *surfels = vlp_machine_fetch(
        machine, small->memory.surfels, view_set_level_size(small->photos, level) * sizeof(surfel));
    const ground_plane ground =
        surfels ? ground_find(machine, small->photos, small->aligned, surfels, level)
                : (ground_plane){{0, 0, 0}, 0, false};
    release_fetched(small, surfels, small->memory.surfels);
    return ground;
}

/* Completes `spotted`, the checked surfels of the spots' level, and gives them to the present
 * surfels through `kernel`. `checked` is NULL, or those of a finer level with the backdrop cleared
 * from `confirmed`. It releases `spotted`. */
static void complete(const matcher *work, vlp_stage stage, const vlp_kernel *kernel,
                     const surfel *checked, surfel *spotted, int rounds) {
    const int level = work->constants.spot_level;
    const vlp_stage before = vlp_stage_part(stage, 0, 0);
    matcher small = *work;
    matching_memory *memory = &small.memory;
    memory->fine_quads = work->quads[work->constants.level];
    memory->quads = work->quads[level];
    memory->source = checked;
    memory->surfels = spotted;
    memory->spots = take_level(work, level, sizeof(spot));
    memory->flagged = take_level(work, level, sizeof(spot));
    launch_at(&small, before, &matching_tint_spots_kernel, level);
    launch_at(&small, before, &matching_seed_spots_kernel, level);
    vlp_machine_release(work->machine, memory->spots);
    memory->spots = memory->flagged;
    small.constants.level = level;
    if (kernel == &matching_fill_kernel)
        small.constants.ground = find_ground(&small);
    for (int round = 0; round < rounds; round++) {
        const vlp_stage part = vlp_stage_step(stage, round, rounds + 1);
        replace(&small, vlp_stage_step(part, 0, 2), &matching_fit_prior_kernel, &memory->surfels);
        replace(&small, vlp_stage_step(part, 1, 2), &matching_vote_kernel, &memory->surfels);
    }
    small.constants.level = work->constants.level;
    memory->source = memory->surfels;
    memory->surfels = work->memory.surfels;
    launch(&small, vlp_stage_step(stage, rounds, rounds + 1), kernel);
    vlp_machine_release(work->machine, memory->source);
    vlp_machine_release(work->machine, memory->spots);
}

void completion_restart(matcher *work, vlp_stage stage) {
    surfel *spotted = check_surfels(work, vlp_stage_part(stage, 0, 0.1));
    complete(work, vlp_stage_part(stage, 0.1, 1), &matching_restart_kernel, NULL, spotted, 1);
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

void completion_finish(matcher *work, vlp_stage stage, surfel *spotted, int window_level) {
    vlp_machine_release(work->machine, work->memory.surfels);
    work->memory.surfels = work->memory.confirmed;
    clear_backdrop(work, vlp_stage_part(stage, 0, 0.2));
    find_coarse_depth(work, vlp_stage_part(stage, 0.2, 0.4), window_level);
    complete(work, vlp_stage_part(stage, 0.4, 0.95), &matching_fill_kernel, work->memory.surfels,
             spotted, COMPLETION_ROUNDS);
    vlp_machine_release(work->machine, work->memory.confirmed);
    work->memory.confirmed = NULL;
    launch(work, vlp_stage_part(stage, 0.95, 1), &matching_fill_coarse_kernel);
    vlp_machine_release(work->machine, work->memory.coarse);
    work->memory.coarse = NULL;
}
