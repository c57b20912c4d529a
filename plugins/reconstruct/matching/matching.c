#include "matching.h"

#include "../knob.h"
#include "kernels.h"
#include "partners.h"

enum { MOST_LEVELS = 12, COARSEST_SIDE = 64, SHORTEST_SIDE = 8 };

typedef struct matcher {
    vlp_machine *machine;
    album *photos;
    matching_constants constants;
    matching_memory memory;
    uint32_t *quads[MOST_LEVELS];
} matcher;

static void *take_level(const matcher *work, int level, size_t element_bytes) {
    return vlp_machine_take(work->machine, album_level_size(work->photos, level) * element_bytes,
                            work->machine->run->backend);
}

static void launch(const matcher *work, vlp_stage stage, const vlp_kernel *kernel) {
    vlp_extent extent = album_extent(work->photos, work->constants.level);
    if (kernel == &matching_step_kernel)
        extent.x = (extent.x + 1) / 2;
    vlp_machine_launch(work->machine, stage, kernel, &work->constants, &work->memory, extent);
}

static int coarsest_level(const album *photos, int finest) {
    int shortest = photos->width;
    for (int view = 0; view < photos->count; view++)
        shortest = vlp_min(
            shortest, vlp_min(photos->views[view].optics.width, photos->views[view].optics.height));
    int level = finest;
    while (level + 1 < MOST_LEVELS && shortest >> (level + 1) >= SHORTEST_SIDE &&
           vlp_max(photos->width, photos->height) >> (level + 1) >= knob("COARSE", COARSEST_SIDE))
        level++;
    return level;
}

static void build_pyramid(matcher *work, vlp_stage stage, int coarsest) {
    work->memory.pixels = work->photos->colours;
    for (int level = 0; level <= coarsest; level++) {
        work->constants.level = level;
        work->memory.quads = work->quads[level] = take_level(work, level, sizeof(uint32_t));
        launch(work, stage, &matching_shrink_kernel);
        work->memory.pixels = work->quads[level];
    }
    work->memory.pixels = NULL;
}

/* Gives what `kernel` makes of the current surfels. */
static surfel *derive(const matcher *work, vlp_stage stage, const vlp_kernel *kernel) {
    matcher next = *work;
    next.memory.earlier = work->memory.surfels;
    next.memory.surfels = take_level(work, work->constants.level, sizeof(surfel));
    launch(&next, stage, kernel);
    return next.memory.surfels;
}

static void replace_surfels(matcher *work, vlp_stage stage, const vlp_kernel *kernel) {
    surfel *next = derive(work, stage, kernel);
    vlp_machine_release(work->machine, work->memory.surfels);
    work->memory.surfels = next;
}

/* What this level confirms, and in its plain parts what the last one did. */
static void confirm(matcher *work, vlp_stage stage) {
    surfel *confirmed = derive(work, stage, &matching_check_kernel);
    vlp_machine_release(work->machine, work->memory.confirmed);
    work->memory.confirmed = confirmed;
}

static void iterate(matcher *work, vlp_stage stage, int rounds) {
    for (int half = 0; half < 2 * rounds; half++) {
        work->constants.parity = half % 2;
        work->constants.round++;
        launch(work, vlp_stage_step(stage, half, 2 * rounds), &matching_step_kernel);
    }
}

static void link_views(matcher *work, vlp_stage stage, const surfel *found, partners *links) {
    partners_choose(work->machine, stage, work->photos, found, work->constants.level, links);
    vlp_machine_release(work->machine, work->memory.links);
    work->memory.links =
        vlp_machine_copy(work->machine, links, (size_t)work->photos->count * sizeof *links);
}

/* Searches with partners guessed from the cameras, and chooses better ones from what it finds. */
static void survey(matcher *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const size_t bytes = album_level_size(work->photos, work->constants.level) * sizeof(surfel);
    const vlp_stage before = vlp_stage_part(stage, 0, 0), after = vlp_stage_part(stage, 1, 1);
    partners *links =
        vlp_machine_take(machine, (size_t)work->photos->count * sizeof *links, VLP_CPU);
    surfel *found = vlp_machine_take(machine, bytes, VLP_CPU);
    link_views(work, before, NULL, links);
    iterate(work, stage, (int)knob("R0", 4));
    surfel *checked = derive(work, after, &matching_check_kernel);
    if (vlp_machine_download(machine, found, checked, 0, bytes))
        link_views(work, after, found, links);
    vlp_machine_release(machine, checked);
    vlp_machine_release(machine, found);
    vlp_machine_release(machine, links);
}

static void clear_backdrop(matcher *work, vlp_stage stage) {
    matching_memory *memory = &work->memory;
    const vlp_stage before = vlp_stage_part(stage, 0, 0);
    const vlp_extent tiles = album_extent(work->photos, TILE_LEVEL);
    memory->pixels = work->photos->colours;
    memory->tiles = take_level(work, TILE_LEVEL, sizeof(uint32_t));
    memory->backdrops = take_level(work, TILE_LEVEL, sizeof(uint32_t));
    vlp_machine_launch(work->machine, before, &matching_find_plain_kernel, &work->constants, memory,
                       tiles);
    vlp_machine_launch(work->machine, before, &matching_keep_open_kernel, &work->constants, memory,
                       tiles);
    uint32_t *open = memory->backdrops;
    memory->backdrops = memory->tiles;
    memory->tiles = open;
    vlp_machine_launch(work->machine, before, &matching_spread_plain_kernel, &work->constants,
                       memory, tiles);
    replace_surfels(work, stage, &matching_clear_kernel);
    vlp_machine_release(work->machine, memory->tiles);
    vlp_machine_release(work->machine, memory->backdrops);
    memory->tiles = memory->backdrops = NULL;
}

/* Closes holes with the planes about them, and with rough depth where that says otherwise. */
static void close_roughly(matcher *work, vlp_stage stage) {
    matching_memory *memory = &work->memory;
    const int tile_level = work->constants.window_level + ROUGH_STEP;
    const vlp_extent tiles = album_extent(work->photos, tile_level);
    memory->quads = work->quads[work->constants.window_level];
    memory->scores = take_level(work, tile_level, ROUGH_PLANES * sizeof(float));
    memory->rough = take_level(work, tile_level, sizeof(float));
    memory->earlier = memory->surfels;
    vlp_machine_launch(work->machine, vlp_stage_part(stage, 0, 0.6), &matching_sweep_kernel,
                       &work->constants, memory, tiles);
    vlp_machine_launch(work->machine, vlp_stage_part(stage, 0.6, 0.7), &matching_choose_kernel,
                       &work->constants, memory, tiles);
    tick(work->machine, work->photos->colours, "sweep");
    vlp_machine_release(work->machine, memory->scores);
    memory->scores = memory->rough;
    memory->rough = take_level(work, tile_level, sizeof(float));
    vlp_machine_launch(work->machine, vlp_stage_part(stage, 0.7, 0.7), &matching_second_kernel,
                       &work->constants, memory, tiles);
    vlp_machine_release(work->machine, memory->scores);
    memory->scores = NULL;
    replace_surfels(work, vlp_stage_part(stage, 0.7, 0.9), &matching_close_kernel);
    memory->earlier = NULL;
    launch(work, vlp_stage_part(stage, 0.9, 1), &matching_roughen_kernel);
    vlp_machine_release(work->machine, memory->rough);
    memory->rough = NULL;
}

static void match(matcher *work, vlp_stage stage, int finest) {
    const int coarsest = coarsest_level(work->photos, finest);
    build_pyramid(work, vlp_stage_part(stage, 0, 0), coarsest);
    double done = 0;
    for (int level = coarsest; level >= finest; level--) {
        const double until = 0.85 * pow(0.4, level - finest);
        vlp_stage part = vlp_stage_part(stage, done, until);
        done = until;
        work->constants.level = level;
        work->constants.searching = level == coarsest;
        work->memory.quads = work->quads[level];
        replace_surfels(work, vlp_stage_part(part, 0, 0), &matching_inherit_kernel);
        if (level == coarsest) {
            survey(work, vlp_stage_step(part, 0, 2));
            part = vlp_stage_step(part, 1, 2);
        }
        work->constants.settled = 0;
        work->constants.strictness = knob("G0", 0);
        iterate(work, vlp_stage_step(part, 0, 2),
                level == finest && level < coarsest ? (int)knob("R2", 1) : (int)knob("R1", 1));
        work->constants.settled = knob("SETTLED", 0.15F);
        work->constants.strictness = knob("G1", 0.4F);
        iterate(work, vlp_stage_step(part, 1, 2),
                level == finest ? (int)knob("R4", 1) : (int)knob("R3", 2));
        if (level <= finest + (int)knob("FALL", 2))
            confirm(work, vlp_stage_part(part, 1, 1));
        tick(work->machine, work->photos->colours, "level");
    }
    vlp_machine_release(work->machine, work->memory.surfels);
    work->memory.surfels = (surfel *)work->memory.confirmed;
    work->memory.confirmed = NULL;
    tick(work->machine, work->photos->colours, "check");
    clear_backdrop(work, vlp_stage_part(stage, 0.95, 0.96));
    tick(work->machine, work->photos->colours, "clear");
    work->constants.window_level = vlp_max(coarsest - (int)knob("WL", 1), 0);
    close_roughly(work, vlp_stage_part(stage, 0.96, 1));
    for (int level = 0; level <= coarsest; level++)
        vlp_machine_release(work->machine, work->quads[level]);
    work->memory.quads = NULL;
    vlp_machine_release(work->machine, work->memory.links);
    work->memory.links = NULL;
}

void matching_run(vlp_machine *machine, vlp_stage stage, album *photos, bounds region, int finest) {
    matcher work = {machine, photos, {.region = region}, {.views = photos->device_views}, {NULL}};
    const float knobs[40] = {
        knob("BORROW", 0.15F), knob("PROBE", 0.4F),   knob("TOL", 30),       knob("FLAT", 1.5F),
        knob("ROUGH", 0.015F), knob("CHOOSE", 0.3F),  knob("MAXCOST", 0.5F), knob("NP", 6),
        knob("AGREE", 0.7F),   knob("NORMAL", 0.7F),  knob("SURE", 0.4F),    knob("PLAIN", 3),
        knob("LIKE", 12),      knob("EVEN", 3.5F),    knob("SPECK", 4),      knob("CLOSE", 5),
        knob("CUT", 0.02F),    knob("GRAZE", 0.004F), knob("JUMP", 8),       knob("CONF", 1.5F),
        knob("DEAD", 0.5F),    knob("RAMP", 0.5F),    knob("CEIL", 0.25F),   knob("EXPLORE", 0.2F),
        knob("OBJECT", 0.15F), knob("SIGMA", 0.08F),  knob("SIGNIF", 0.4F),  knob("FEW", 10),
        knob("SECOND", 5),     knob("SCREEN", 3),     knob("NB", 0.1F),      knob("NBMAX", 0.6F),
        knob("HOPE", 0.75F),   knob("LAZY", 1),       knob("RIVAL", 0.8F),   knob("APART", 8),
        knob("FALLDEV", 6),    knob("FALLW", 0.8F),   knob("FALLMIN", 0),    knob("COMPANY", 14)};
    memcpy(work.constants.knob, knobs, sizeof knobs);
    photos->surfel_level = photos->depths ? 0 : finest;
    if (photos->all_have_depth)
        work.memory.surfels =
            vlp_machine_zeros(machine, album_level_size(photos, 0) * sizeof(surfel));
    else
        match(&work, stage, photos->surfel_level);
    work.memory.depths = photos->depths;
    if (photos->depths)
        launch(&work, vlp_stage_part(stage, 1, 1), &matching_adopt_kernel);
    photos->surfels = work.memory.surfels;
    tick(machine, photos->colours, "checked");
}

void matching_draw_view(vlp_machine *machine, vlp_stage stage, const album *photos, int view,
                        int width, int height, float *depths, float *normals) {
    const matching_constants constants = {
        .level = photos->surfel_level, .view = view, .width = width, .shrink = photos->shrink};
    matching_memory memory = {.views = photos->device_views, .earlier = photos->surfels};
    memory.depths = depths;
    memory.normals = normals;
    vlp_machine_launch(machine, stage, &matching_draw_kernel, &constants, &memory,
                       (vlp_extent){width, height, 1});
}
