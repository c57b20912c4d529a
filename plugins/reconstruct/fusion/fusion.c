#include "fusion.h"

#include "completion.h"
#include "kernels.h"

#include <common/scene/index.h>

/* The most memory that one cell takes at any time. */
enum {
    CELL_BYTES =
        sizeof(cell_value) + sizeof(cell_history) + sizeof(cell_sums) + 2 * sizeof(cell_record)
};
/* An automatic cell size grows until the scene has no more than this. */
enum { USUAL_CELLS = 1 << 25, MOST_CELLS = 1 << 30 };
/* With room for fewer cells than this, all are spent on the region, and the background is small. */
enum { ROOMY_CELLS = 1 << 21, BACKGROUND_SIDE = 96, SMALL_BACKGROUND_SIDE = 12 };

/* A site's unit is so many of its finest trees. An overview's cells may grow by the second. */
enum { UNIT_TREES = 4, MOST_OVERVIEW_GROWTH = 64 };
/* The cells about each square cell of surface, and what a pixel holds while they are built. */
enum { CELLS_A_COLUMN = 20, BYTES_A_PIXEL = 28 };

enum { STEPS_A_PASS = 4, LEAST_PASSES = 4, MEASURED_PASSES = 5, MOST_PASSES = 8 };
static const double USUAL_RAYS = 1.2e8;
static const float COLOUR_RATE = 6;
/* The rates fall to this share by the last pass, lest the last views count most. */
static const float LAST_EASE = 0.1F;
/* The finest cells suit pixels up to this many times as large as those of the nearer things. */
static const float NEAR_RATIO = 1.6F;
/* Where observed space ends, at most this many cells span a picture, lest they outnumber those
 * of the surfaces. */
static const float FRONTIER_CELLS = 80;

/* A sensor's depth is noisier, and seldom so well aligned that colours should move surfaces.
 * Matched cells let some light through, which blends them and hides their edges. */
static const depth_source MATCHED = {1.4F, 3, 16, 0.7F}, MEASURED = {2, 10, 0, 0.96F};

static void split_trees(fusion_state *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const layout *plan = &work->scene->plan;
    vlp_grid grids[MOST_BLOCKS];
    size_t first_tree = 0;
    for (int index = 0; index < plan->count; index++) {
        grids[index] =
            vlp_block_grid(&plan->blocks[index], work->photos->origin, (uint32_t)first_tree);
        first_tree += vlp_block_tree_count(&plan->blocks[index]);
    }
    const size_t bytes = plan->tree_count * sizeof(vlp_tree);
    work->constants.grid_count = plan->count;
    work->constants.reach = plan->reach;
    work->constants.outer_edge = (float)plan->outer_edge;
    size_t grid_bytes;
    const vlp_grid *indexed = scene_index_grids(machine, grids, plan->count, &grid_bytes);
    work->memory.grids = vlp_machine_copy(machine, indexed, grid_bytes);
    vlp_machine_release(machine, indexed);
    work->memory.trees = vlp_machine_zeros(machine, bytes);
    /* With depth images every pixel splits, since a stride would step over thin obstacles. */
    fusion_state splitting = *work;
    splitting.constants.stride = work->photos->depth_count ? 1 : work->constants.stride;
    for_each_ray(&splitting, stage, &fusion_split_kernel, work->photos->count);
    if (work->constants.has_guesses)
        completion_split(*work, vlp_stage_part(stage, 1, 1));
    if (work->photos->depth_count)
        for_each(work, vlp_stage_part(stage, 1, 1), &fusion_split_frontier_kernel,
                 plan->tree_count);
    vlp_tree *trees = work->scene->trees = vlp_machine_take(machine, bytes, VLP_CPU);
    work->cell_count = 0;
    if (!vlp_machine_download(machine, trees, work->memory.trees, 0, bytes))
        return;
    work->cell_count = vlp_cells_assign(trees, plan->tree_count);
    vlp_machine_upload(machine, work->memory.trees, 0, trees, bytes);
}

typedef enum outcome { FITS, TOO_MANY_CELLS, TOO_MANY_TREES } outcome;

/* Lays out and splits the trees for a cell size. */
static outcome try_cell_size(fusion_state *work, vlp_stage stage, const surface_samples *found,
                             double cell_size, double footprint, size_t most_cells) {
    fusion_constants *constants = &work->constants;
    const double cell_pixels = fmax(cell_size / footprint, 1);
    constants->cell_size = (float)cell_size;
    constants->frontier_edge =
        fmaxf(constants->cell_size, found->footprint * (float)work->photos->width / FRONTIER_CELLS);
    /* A size that was asked for holds wherever pixels are no larger. */
    constants->cell_pixels = (float)fmin(cell_pixels, constants->cell_pixels);
    constants->stride = (int32_t)fmin(fmax(cell_pixels / 2.5, 1), 8);
    constants->guess_pixels = fmaxf((float)work->tile_side / 2, 2 * constants->cell_pixels);
    const layout_request request = {work->scope->kind == TILE ? work->scope->with_halo
                                                              : exact_box_of(found->region),
                                    {found, constants->cell_pixels},
                                    {&work->guessed, constants->guess_pixels},
                                    {&work->extended, 1},
                                    work->has_shells,
                                    cell_size};
    if (!layout_plan(work->machine, request, work->photos->origin, &work->scene->plan))
        return TOO_MANY_TREES;
    if (work->scene->plan.tree_count / 2 * 3 > most_cells)
        return TOO_MANY_CELLS;
    split_trees(work, stage);
    /* A tree is held on both the CPU and the backend, which takes under half a cell's memory. */
    if (work->cell_count + work->scene->plan.tree_count / 2 <= most_cells)
        return FITS;
    vlp_machine_release(work->machine, work->memory.grids);
    vlp_machine_release(work->machine, work->memory.trees);
    vlp_machine_release(work->machine, work->scene->trees);
    return TOO_MANY_CELLS;
}

static double finest_cell(const layout *plan) {
    double edge = INFINITY;
    for (int index = 0; index < plan->count; index++)
        edge = fmin(edge, plan->blocks[index].tree_edge / VLP_TREE_SIDE);
    return edge;
}

static size_t room_for_cells(const fusion_state *work) {
    vlp_run *run = work->machine->run;
    const size_t left = run->host->memory_left(run, run->backend),
                 for_rays = 5 * work->photos->pixels + completion_background_bytes(work->scene);
    const size_t in_all = left > for_rays ? (left - for_rays) / CELL_BYTES : 0,
                 in_buffer = vlp_largest_buffer(run) / sizeof(cell_sums);
    return (size_t)fmin(fmin((double)in_all, (double)in_buffer), MOST_CELLS);
}

static void refuse_cell_size(vlp_machine *machine, double cell_size) {
    if (vlp_machine_works(machine))
        machine->status = vlp_fail(machine->run,
                                   "cells of %g are too many for one scene; raise --cell-size or "
                                   "narrow --box",
                                   cell_size);
}

/* This and the next give false if the cells are too many for the memory. */
static bool refine_as_asked(fusion_state *work, vlp_stage stage, const surface_samples *found,
                            double cell_size) {
    work->constants.cell_pixels = work->source->cell_pixels;
    const outcome tried =
        try_cell_size(work, stage, found, cell_size, found->footprint, room_for_cells(work));
    if (tried == TOO_MANY_TREES)
        refuse_cell_size(work->machine, cell_size);
    if (tried == FITS && vlp_machine_works(work->machine) &&
        finest_cell(&work->scene->plan) > 1.5 * cell_size)
        vlp_warn(work->machine->run,
                 "the finest cells are %g, since no photograph shows smaller ones",
                 finest_cell(&work->scene->plan));
    return tried != TOO_MANY_CELLS;
}

/* The finest cells suit the nearer things too, which are often the subject. Halving leaves the
 * others' cells as they were. */
static float finest_footprint(const fusion_state *work, const surface_samples *found) {
    float footprint = found->footprint;
    while (footprint > NEAR_RATIO * found->near_footprint && !work->photos->depth_count)
        footprint /= 2;
    return footprint;
}

static void warn_of_growth(const fusion_state *work, double factor, const char *resource) {
    vlp_warn(work->machine->run,
             "cells are %.2g times their usual size, to save %s; --cell-size sets this", factor,
             resource);
}

static bool refine_to_fit(fusion_state *work, vlp_stage stage, const surface_samples *found) {
    const size_t room = room_for_cells(work);
    const float footprint = finest_footprint(work, found);
    for (int growth = 0; growth < 24 && vlp_machine_works(work->machine); growth++) {
        const float factor = powf(1.25F, (float)growth);
        work->constants.cell_pixels = work->source->cell_pixels * factor;
        const outcome tried =
            try_cell_size(work, stage, found, work->constants.cell_pixels * footprint, footprint,
                          room < USUAL_CELLS ? room : USUAL_CELLS);
        if (tried == FITS && growth > 0)
            warn_of_growth(work, factor, "time");
        if (tried == FITS || (tried == TOO_MANY_CELLS && room < USUAL_CELLS))
            return tried == FITS;
    }
    refuse_cell_size(work->machine, work->constants.cell_pixels * footprint);
    return true;
}

/* Cells of the site's size times a power of two keep to the tiles' lattice. Gives that power. */
static int refine_on_lattice(fusion_state *work, vlp_stage stage, const surface_samples *found,
                             int most) {
    const site *place = &work->scope->site;
    const int reduction = work->scope->reduction;
    for (int factor = 1; factor <= most && vlp_machine_works(work->machine); factor *= 2) {
        work->constants.cell_pixels = work->source->cell_pixels * (float)factor;
        if (try_cell_size(work, stage, found, place->cell_size * reduction * factor,
                          place->footprint * reduction, room_for_cells(work)) == FITS)
            return factor;
    }
    if (vlp_machine_works(work->machine))
        work->machine->status =
            vlp_fail(work->machine->run,
                     "no cell size fits; raise --max-memory or --cell-size, or narrow --box");
    return 0;
}

static void refine_overview(fusion_state *work, vlp_stage stage, const surface_samples *found,
                            double asked) {
    site *place = &work->scope->site;
    place->footprint = (isnan(asked) ? finest_footprint(work, found) : found->footprint) /
                       (double)work->scope->reduction;
    place->cell_size = isnan(asked) ? work->source->cell_pixels * place->footprint : asked;
    place->unit = UNIT_TREES * VLP_TREE_SIDE * place->cell_size;
    refine_on_lattice(work, stage, found, MOST_OVERVIEW_GROWTH);
    place->region = work->scene->plan.region;
}

static bool refine(fusion_state *work, vlp_stage stage, const surface_samples *found,
                   double asked) {
    if (work->scope->kind == TILE) {
        const int factor = refine_on_lattice(work, stage, found, UNIT_TREES);
        if (factor > 1)
            warn_of_growth(work, factor, "memory in some tiles");
    } else if (asked > vlp_vec_length(vlp_vec_sub(found->region.most, found->region.least))) {
        work->machine->status = vlp_fail(
            work->machine->run, "cells of %g are larger than the region; lower --cell-size", asked);
    } else if (work->scope->kind == OVERVIEW) {
        refine_overview(work, stage, found, asked);
    } else {
        return isnan(asked) ? refine_to_fit(work, stage, found)
                            : refine_as_asked(work, stage, found, asked);
    }
    return true;
}

/* Makes a depth sensor's map safe to plan in: thin obstacles stay, and what rays crossed is
 * free. */
static void settle_occupancy(fusion_state *work, vlp_stage stage) {
    work->memory.marks =
        vlp_machine_zeros(work->machine, (work->cell_count / 32 + 1) * sizeof(uint32_t));
    vlp_machine_launch(work->machine, vlp_stage_step(stage, 0, 3), &fusion_mark_obstacles_kernel,
                       &work->constants, &work->memory, view_set_extent(work->photos, 0));
    for_each(work, vlp_stage_step(stage, 1, 3), &fusion_fill_obstacles_kernel, work->cell_count);
    for_each(work, vlp_stage_step(stage, 2, 3), &fusion_free_frontier_kernel, work->cell_count);
    vlp_machine_release(work->machine, work->memory.marks);
    work->memory.marks = NULL;
}

static void fuse(fusion_state *work, vlp_stage stage) {
    fusion_memory *memory = &work->memory;
    memory->places = take(work, work->cell_count * sizeof(cell_place));
    memory->values = take(work, work->cell_count * sizeof(cell_value));
    memory->histories = take(work, work->cell_count * sizeof(cell_history));
    for_each(work, vlp_stage_part(stage, 0, 0.05), &fusion_place_kernel,
             work->scene->plan.tree_count);
    for_each(work, vlp_stage_part(stage, 0.05, 0.8), &fusion_fuse_kernel, work->cell_count);
    if (work->photos->depth_count)
        settle_occupancy(work, vlp_stage_part(stage, 0.8, 1));
    vlp_machine_release(work->machine, memory->places);
    memory->places = NULL;
}

static void cast_views(fusion_state *work, vlp_stage stage, int first, int step) {
    work->constants.first_view = first;
    work->constants.view_step = step;
    for_each_ray(work, stage, &fusion_ray_gradients_kernel,
                 (work->photos->count - first + step - 1) / step);
}

/* Fits colours and fills to the photographs. Each step uses every few views, at rates that ease
 * off, and a last pass only measures the residuals. */
static void optimise(fusion_state *work, vlp_stage stage, int passes) {
    vlp_machine *machine = work->machine;
    fusion_memory *memory = &work->memory;
    const view_set *photos = work->photos;
    const int stride = work->constants.stride;
    work->constants.sparse_level = stride < 2 ? 1 : stride < 4 ? 2 : 3;
    memory->starts =
        take(work, view_set_level_size(photos, work->constants.sparse_level) * sizeof(float));
    memory->backdrops = vlp_machine_zeros(machine, view_set_level_size(photos, BACKDROP_LEVEL) *
                                                       sizeof(colour_sum));
    memory->sums = vlp_machine_zeros(machine, work->cell_count * sizeof(cell_sums));
    vlp_machine_launch(machine, vlp_stage_step(stage, 0, passes + 2), &fusion_sparse_rays_kernel,
                       &work->constants, memory,
                       view_set_extent(photos, work->constants.sparse_level));
    const int steps = vlp_min(STEPS_A_PASS, photos->count);
    for (int pass = 0; pass < passes; pass++) {
        const vlp_stage part = vlp_stage_step(stage, pass + 1, passes + 2);
        const float ease = powf(LAST_EASE, (float)pass / (float)vlp_max(passes - 1, 1));
        work->constants.pass = pass;
        work->constants.colour_rate = COLOUR_RATE * ease;
        work->constants.fill_rate = work->source->fill_rate * ease;
        for (int step = 0; step < steps; step++) {
            cast_views(work, vlp_stage_step(part, step, steps), step, steps);
            for_each(work, vlp_stage_part(vlp_stage_step(part, step, steps), 1, 1),
                     &fusion_update_cells_kernel, work->cell_count);
        }
    }
    work->constants.measuring = 1;
    work->constants.stride = 2 * stride;
    cast_views(work, vlp_stage_step(stage, passes + 1, passes + 2), 0, 1);
    if (work->scene->background_side)
        completion_gather_background(work, vlp_stage_part(stage, 1, 1));
    vlp_machine_release(machine, memory->starts);
    memory->starts = NULL;
}

/* Where the pixels are many, each cell meets enough rays in fewer passes. */
static int usual_passes(const fusion_state *work) {
    if (work->source == &MEASURED)
        return MEASURED_PASSES;
    return (int)fmin(fmax(round(USUAL_RAYS / work->scope->site.pixels), LEAST_PASSES), MOST_PASSES);
}

static void record(fusion_state *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    fusion_memory *memory = &work->memory;
    const size_t bytes = work->cell_count * sizeof(cell_record);
    vlp_machine_release(machine, memory->colours);
    vlp_machine_release(machine, memory->surfels);
    memory->colours = NULL;
    memory->surfels = NULL;
    memory->records = take(work, bytes);
    for_each(work, stage, &fusion_record_kernel, work->cell_count);
    vlp_machine_release(machine, memory->sums);
    vlp_machine_release(machine, memory->histories);
    vlp_machine_release(machine, memory->values);
    work->scene->records = vlp_machine_take(machine, bytes, VLP_CPU);
    vlp_machine_download(machine, work->scene->records, memory->records, 0, bytes);
    vlp_machine_release(machine, memory->records);
}

static const depth_source *source_of(const view_set *photos) {
    return 2 * photos->depth_count > photos->count ? &MEASURED : &MATCHED;
}

float fusion_depth_noise(const view_set *photos) {
    return source_of(photos)->noise_pixels;
}

tile_costs fusion_costs(const view_set *photos) {
    return (tile_costs){.building = BYTES_A_PIXEL,
                        .each_cell = CELLS_A_COLUMN * CELL_BYTES,
                        .cell_pixels = source_of(photos)->cell_pixels};
}

bool fusion_run(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                const surface_samples *found, const guesses *guessed, fusion_settings settings,
                scope *made, fused_scene *scene) {
    const view_set *photos = maps->photos;
    fusion_state work = {.machine = machine,
                         .photos = photos,
                         .scene = scene,
                         .source = source_of(photos),
                         .scope = made};
    work.constants = (fusion_constants){.region = found->region,
                                        .view_count = photos->count,
                                        .stride = 1,
                                        .surfel_level = maps->level,
                                        .noise_pixels = work.source->noise_pixels,
                                        .fill_rate = work.source->fill_rate,
                                        .most_fill = work.source->most_fill};
    work.memory = (fusion_memory){
        .views = photos->device_views, .colours = photos->colours, .surfels = maps->surfels};
    *scene = (fused_scene){.region = found->region};
    if (guessed)
        completion_start(&work, guessed);
    if (guessed && made->kind != TILE) {
        const bool is_roomy = room_for_cells(&work) > ROOMY_CELLS;
        work.has_shells = !settings.is_boxed && is_roomy;
        scene->background_side = is_roomy ? BACKGROUND_SIDE : SMALL_BACKGROUND_SIDE;
    }
    const bool fits =
        refine(&work, vlp_stage_named(stage, "Refining", 0, 0.05), found, settings.cell_size);
    /* An overview is fused only for what lies beyond its region. */
    if (!fits || !vlp_machine_works(machine) || (made->kind == OVERVIEW && !guessed))
        return fits;
    scene->cell_size = made->kind == OVERVIEW ? made->site.cell_size : finest_cell(&scene->plan);
    fuse(&work, vlp_stage_named(stage, "Fusing depth", 0.05, 0.2));
    optimise(&work, vlp_stage_named(stage, "Learning appearance", 0.2, 0.98),
             isnan(settings.passes) ? usual_passes(&work) : (int)settings.passes);
    record(&work, vlp_stage_named(stage, "Learning appearance", 0.98, 1));
    return true;
}
