#include "fusion.h"

#include "balance.h"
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
static const depth_source MATCHED = {1.4F, MATCHED_NOISE_PIXELS, 16, 0.7F},
                          MEASURED = {2, 10, 0, 0.96F};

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

/* Lays out and splits the trees for a cell size. False if there would be too many cells. */
static bool try_cell_size(fusion_state *work, vlp_stage stage, const surface_samples *found,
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
    const layout_request request = {{found, constants->cell_pixels},
                                    {&work->guessed, constants->guess_pixels},
                                    {&work->extended, 1},
                                    work->has_shells,
                                    cell_size};
    if (!layout_plan(work->machine, request, work->photos->origin, &work->scene->plan) ||
        work->scene->plan.tree_count / 2 * 3 > most_cells)
        return false;
    split_trees(work, stage);
    /* A tree is held on both the CPU and the backend, which takes under half a cell's memory. */
    if (work->cell_count + work->scene->plan.tree_count / 2 <= most_cells)
        return true;
    vlp_machine_release(work->machine, work->memory.grids);
    vlp_machine_release(work->machine, work->memory.trees);
    vlp_machine_release(work->machine, work->scene->trees);
    return false;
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
    return in_all < in_buffer ? in_all : in_buffer;
}

static void refine_as_asked(fusion_state *work, vlp_stage stage, const surface_samples *found,
                            double cell_size) {
    vlp_machine *machine = work->machine;
    const size_t room = room_for_cells(work);
    work->constants.cell_pixels = work->source->cell_pixels;
    if (cell_size > vlp_vec_length(vlp_vec_sub(found->region.most, found->region.least)))
        machine->status = vlp_fail(
            machine->run, "cells of %g are larger than the region; lower --cell-size", cell_size);
    else if (!try_cell_size(work, stage, found, cell_size, found->footprint,
                            room < MOST_CELLS ? room : MOST_CELLS) &&
             vlp_machine_works(machine))
        machine->status = vlp_fail(
            machine->run, "cells of %g are too many for %s; raise --cell-size or narrow --box",
            cell_size, room < MOST_CELLS ? "the memory limit (--max-memory)" : "one scene");
    else if (vlp_machine_works(machine) && finest_cell(&work->scene->plan) > 1.5 * cell_size)
        vlp_warn(machine->run, "the finest cells are %g, since no photograph shows smaller ones",
                 finest_cell(&work->scene->plan));
}

static void refine_to_fit(fusion_state *work, vlp_stage stage, const surface_samples *found) {
    vlp_machine *machine = work->machine;
    const size_t room = room_for_cells(work);
    /* The finest cells suit the nearer things too, which are often the subject. Halving leaves the
     * others' cells as they were. */
    float footprint = found->footprint;
    while (footprint > NEAR_RATIO * found->near_footprint && !work->photos->depth_count)
        footprint /= 2;
    for (int growth = 0; growth < 24 && vlp_machine_works(machine); growth++) {
        const float factor = powf(1.25F, (float)growth);
        work->constants.cell_pixels = work->source->cell_pixels * factor;
        if (!try_cell_size(work, stage, found, work->constants.cell_pixels * footprint, footprint,
                           room < USUAL_CELLS ? room : USUAL_CELLS))
            continue;
        if (growth > 0)
            vlp_warn(machine->run,
                     "cells are %.2g times their usual size, to save %s; --cell-size sets this",
                     factor, room < USUAL_CELLS ? "memory" : "time");
        return;
    }
    if (vlp_machine_works(machine))
        machine->status =
            vlp_fail(machine->run, "no cell size fits; narrow --box or raise --max-memory");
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
    if (work->constants.has_guesses)
        completion_gather_background(work, vlp_stage_part(stage, 1, 1));
    vlp_machine_release(machine, memory->starts);
    memory->starts = NULL;
}

/* Where the pixels are many, each cell meets enough rays in fewer passes. */
static int usual_passes(const fusion_state *work) {
    if (work->source == &MEASURED)
        return MEASURED_PASSES;
    return (int)fmin(fmax(round(USUAL_RAYS / (double)work->photos->pixels), LEAST_PASSES),
                     MOST_PASSES);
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

void fusion_run(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                const surface_samples *found, fusion_settings settings, fused_scene *scene) {
    const view_set *photos = maps->photos;
    fusion_state work = {.machine = machine, .photos = photos, .scene = scene};
    work.source = 2 * photos->depth_count > photos->count ? &MEASURED : &MATCHED;
    work.constants = (fusion_constants){.region = found->region,
                                        .view_count = photos->count,
                                        .stride = 1,
                                        .surfel_level = maps->level,
                                        .noise_pixels = work.source->noise_pixels,
                                        .fill_rate = work.source->fill_rate,
                                        .most_fill = work.source->most_fill};
    work.memory = (fusion_memory){
        .views = photos->device_views, .colours = photos->colours, .surfels = maps->surfels};
    *scene = (fused_scene){.region = found->region,
                           .exposures = vlp_machine_take(
                               machine, (size_t)photos->count * sizeof(view_exposure), VLP_CPU)};
    for (int view = 0; scene->exposures && view < photos->count; view++)
        scene->exposures[view].range = found->near_footprint * fabsf(photos->views[view].optics.fx);
    balance_exposure(machine, vlp_stage_named(stage, "Fusing depth", 0, 0.02), maps,
                     work.source->noise_pixels, scene->exposures);
    /* A depth sensor's map is for planning, and gets no invented obstacles. */
    if (!photos->depth_count)
        completion_guess(&work, vlp_stage_named(stage, "Guessing", 0.02, 0.12), maps);
    const bool is_roomy = room_for_cells(&work) > ROOMY_CELLS;
    work.has_shells = work.constants.has_guesses && !settings.is_boxed && is_roomy;
    if (work.constants.has_guesses)
        scene->background_side = is_roomy ? BACKGROUND_SIDE : SMALL_BACKGROUND_SIDE;
    const vlp_stage refining = vlp_stage_named(stage, "Refining", 0.12, 0.16);
    if (isnan(settings.cell_size))
        refine_to_fit(&work, refining, found);
    else
        refine_as_asked(&work, refining, found, settings.cell_size);
    if (!vlp_machine_works(machine))
        return;
    scene->cell_size = finest_cell(&scene->plan);
    fuse(&work, vlp_stage_named(stage, "Fusing depth", 0.16, 0.3));
    optimise(&work, vlp_stage_named(stage, "Learning appearance", 0.3, 0.98),
             isnan(settings.passes) ? usual_passes(&work) : (int)settings.passes);
    record(&work, vlp_stage_named(stage, "Learning appearance", 0.98, 1));
}
