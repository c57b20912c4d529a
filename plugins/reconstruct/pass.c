#include "pass.h"

#include "inputs/photographs.h"
#include "matching/matching.h"
#include "radiance/radiance.h"
#include "scene_output.h"

/* With more views, learning finds their gains well, and evening them out first would take real
 * shading away. */
enum { MOST_BALANCED_VIEWS = 30 };

static bool is_boxed(vlp_run *run) {
    return !isnan(run->host->number(run, "box"));
}

void pass_find_surfaces(vlp_machine *machine, vlp_stage stage, pass *work) {
    vlp_run *run = machine->run;
    view_set *photos = &work->photos;
    site *place = &work->scope.site;
    const bool is_tile = work->scope.kind == TILE;
    photographs_load(machine, vlp_stage_part(stage, 0, 0.06), work->views,
                     (view_set_options){.bytes_per_pixel = PASS_BYTES_PER_PIXEL,
                                        .origin = is_tile ? place->origin : NULL,
                                        .least_shrink = work->shrink,
                                        .is_part = is_tile},
                     photos);
    bool boxed;
    const vlp_bounds box = view_set_region(machine, photos, &boxed);
    if (!vlp_machine_works(machine))
        return;
    if (is_tile) {
        photos->in_colour = place->in_colour;
        balance_apply(machine, vlp_stage_part(stage, 0.06, 0.06), photos, work->corrections);
    }
    const bool moves_cameras =
        work->scope.kind == WHOLE_SCENE && run->host->number(run, "refine-poses") != 0;
    work->maps = matching_run(machine, vlp_stage_named(stage, "Matching", 0.06, 1), photos, box,
                              work->finest_level, moves_cameras);
    vlp_machine_release(machine, photos->depths);

    surface_samples *found = &work->found;
    *found = surface_samples_take(machine, &work->maps, box);
    surface_samples_fit_region(found, photos);
    islands_remove(machine, vlp_stage_part(stage, 1, 1), &work->maps, found);
    if (is_tile)
        found->region = place->fitted;
    else if (boxed)
        surface_samples_trim_box(found, box);
    else
        surface_samples_fit_region(found, photos);
    vlp_machine_release(machine, found->sorted);
    place->fitted = found->region;
    place->in_colour = photos->in_colour;
    memcpy(place->origin, photos->origin, sizeof place->origin);
    if (vlp_machine_works(machine) && !found->count && !is_tile)
        machine->status =
            vlp_fail(run,
                     "%s: the views agree on no surface%s; they must overlap, from different "
                     "places, and their poses must be right",
                     run->host->input(run, "views")->name, boxed ? " within --box" : "");
}

/* Gives scratch with each view's exposure. A tile's photographs have been corrected already. */
static view_exposure *balance(vlp_machine *machine, vlp_stage stage, const pass *work) {
    const view_set *photos = &work->photos;
    view_exposure *exposures =
        vlp_machine_take(machine, (size_t)photos->count * sizeof *exposures, VLP_CPU);
    if (!exposures || work->scope.kind == TILE)
        return exposures;
    for (int view = 0; view < photos->count; view++) {
        exposures[view] = (view_exposure){.range = work->found.near_footprint *
                                                   fabsf(photos->views[view].optics.fx)};
        for (int node = 0; node < GAIN_NODES; node++)
            work->corrections[view].nodes[node] = vlp_vec_of(1, 1, 1);
    }
    if (work->quality == DRAFT || photos->count <= MOST_BALANCED_VIEWS)
        balance_exposure(machine, stage, &work->maps, fusion_depth_noise(photos), work->corrections,
                         exposures);
    return exposures;
}

/* Takes the views' exposures out of their corrections, or with a negative sign puts them in. */
static void shift_corrections(const pass *work, const view_exposure *exposures, float sign) {
    for (int view = 0; work->scope.kind == OVERVIEW && view < work->photos.count; view++) {
        const float *gain = exposures[view].log_gain;
        const vlp_vec factor = {expf(sign * gain[0]), expf(sign * gain[1]), expf(sign * gain[2])};
        for (vlp_vec *node = work->corrections[view].nodes;
             node < work->corrections[view].nodes + GAIN_NODES; node++)
            *node = vlp_vec_mul(*node, factor);
    }
}

static void learn(vlp_machine *machine, vlp_stage stage, pass *work, const guesses *guessed,
                  view_exposure *exposures) {
    vlp_run *run = machine->run;
    const radiance_settings settings = {work->quality == BEST, run->host->number(run, "passes"),
                                        work->cell_size, is_boxed(run)};
    shift_corrections(work, exposures, 1);
    work->size = radiance_run(machine, stage, &work->maps, &work->found, guessed, settings,
                              &work->scope, exposures);
    shift_corrections(work, exposures, -1);
}

static bool fuse(vlp_machine *machine, vlp_stage stage, pass *work, const guesses *guessed) {
    vlp_run *run = machine->run;
    const fusion_settings settings = {work->cell_size, run->host->number(run, "passes"),
                                      is_boxed(run)};
    fused_scene *scene = &work->scene;
    if (!fusion_run(machine, vlp_stage_part(stage, 0, 0.95), &work->maps, &work->found, guessed,
                    settings, &work->scope, scene))
        return false;
    work->written = (cpu_scene){.grids = work->grids, .blocks = work->blocks};
    if (!vlp_machine_works(machine) || !scene->records)
        return true;
    scene_write(machine, vlp_stage_named(stage, "Merging", 0.95, 1), scene, &work->photos,
                &work->scope, &work->written);
    work->size.cell_size = scene->cell_size;
    for (int index = 0; index < work->written.count; index++)
        work->size.cells += (double)work->blocks[index].cell_count;
    return true;
}

bool pass_run(vlp_machine *machine, pass *work) {
    const bool is_draft = work->quality == DRAFT;
    const double matched = is_draft ? 0.55 : 0.1, guessed_by = is_draft ? 0.6 : 0.11;
    pass_find_surfaces(machine, (vlp_stage){NULL, 0, matched}, work);
    if (!vlp_machine_works(machine) || !work->found.count)
        return true;
    const vlp_stage guessing = {"Guessing", matched, guessed_by}, building = {NULL, guessed_by, 1};
    view_exposure *exposures = balance(machine, vlp_stage_part(guessing, 0, 0.2), work);
    /* A depth sensor's map is for planning, and gets no invented obstacles. */
    const bool has_guesses = !is_draft || !work->photos.depth_count;
    /* Walls and tables often end just where the pictures do. Only a draft that has all the rays
     * which pass them can tell where. */
    const bool only_floors = !is_draft || work->scope.kind == TILE;
    const guesses guessed =
        has_guesses ? guess_run(machine, vlp_stage_part(guessing, 0.2, 1), &work->maps, only_floors)
                    : (guesses){0};
    if (work->scope.kind == OVERVIEW)
        work->seen = sightings_take(machine, &work->maps, work->scope.reduction);
    if (!exposures || !vlp_machine_works(machine))
        return true;
    if (!is_draft)
        learn(machine, building, work, &guessed, exposures);
    else if (!fuse(machine, building, work, has_guesses ? &guessed : NULL))
        return false;
    if (work->scope.kind != TILE)
        exposures_write(machine, &work->photos, exposures);
    return true;
}

tile_costs pass_tile_costs(const pass *work) {
    tile_costs costs = fusion_costs(&work->photos);
    if (work->quality != DRAFT)
        costs = (tile_costs){.building = radiance_bytes_a_pixel(work->quality == BEST, 1),
                             .cell_pixels = 1,
                             .base = RADIANCE_BASE_BYTES};
    costs.matching = PASS_BYTES_PER_PIXEL;
    return costs;
}
