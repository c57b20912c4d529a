#include "by_tiles.h"

#include <common/views/loading.h>

#include <voxloupe/items.h>

/* An overview is halved again while its pictures keep so many pixels a side for each factor. */
enum { OVERVIEW_SIDE = 40 };
/* The share of the memory that a tile is planned to take, since its cells are only estimated. */
static const double TILE_SHARE = 0.9;

/* The overview's note starts with this. Its tiles, their crops and the views' corrections follow.
 */
typedef struct tiling {
    site site;
    scene_size size;
    int32_t tile_count, crop_count;
} tiling;

static division division_in(tiling *plan) {
    planned_tile *tiles = (planned_tile *)(plan + 1);
    return (division){tiles, (tile_crop *)(tiles + plan->tile_count), plan->tile_count,
                      plan->crop_count};
}

static view_correction *corrections_in(tiling *plan) {
    return (view_correction *)(division_in(plan).crops + plan->crop_count);
}

static int overview_reduction(vlp_run *run, const pass *whole) {
    const size_t room = view_set_room(run, PASS_BYTES_PER_PIXEL);
    int reduction = 2, longest;
    while (view_list_pixels(whole->views, whole->shrink * reduction, &longest) > room ||
           longest / 2 >= OVERVIEW_SIDE * 2 * reduction)
        reduction *= 2;
    return reduction;
}

static void make_overview(vlp_machine *machine, const pass *whole) {
    vlp_run *run = machine->run;
    /* Buffers and their indices bound a tile too. */
    const double room = PASS_BYTES_PER_PIXEL * (double)view_set_room(run, PASS_BYTES_PER_PIXEL);
    const size_t correction_bytes = (size_t)whole->views->count * sizeof(view_correction);
    pass work = *whole;
    work.scope.kind = OVERVIEW;
    work.scope.reduction = overview_reduction(run, whole);
    work.shrink *= work.scope.reduction;
    work.finest_level = 0;
    pass_run(machine, &work);
    const division_request request = {whole->views,
                                      whole->shrink,
                                      &work.seen,
                                      &work.scope.site,
                                      work.photos.depth_count ? work.photos.views : NULL,
                                      pass_tile_costs(&work),
                                      TILE_SHARE * room};
    const vlp_stage stage = {"Dividing into tiles", 1, 1};
    division parts = {0};
    division_make(machine, stage, &request, &parts);
    const size_t bytes = sizeof(tiling) + (size_t)parts.tile_count * sizeof(planned_tile) +
                         (size_t)parts.crop_count * sizeof(tile_crop) + correction_bytes;
    tiling *plan = vlp_machine_take(machine, bytes, VLP_CPU);
    if (!plan)
        return;
    *plan = (tiling){work.scope.site, work.size, parts.tile_count, parts.crop_count};
    parts = division_in(plan);
    division_make(machine, stage, &request, &parts);
    memcpy(corrections_in(plan), work.corrections, correction_bytes);
    vlp_items_finish(machine, plan, bytes);
}

static void make_tile(vlp_machine *machine, const pass *whole, tiling *plan, int64_t number) {
    const division parts = division_in(plan);
    const planned_tile *own = &parts.tiles[number];
    view_list views = view_list_reserve(machine, "views", own->crop_count);
    pass work = *whole;
    for (; views.list && views.count < own->crop_count; views.count++) {
        const tile_crop *crop = &parts.crops[own->first_crop + views.count];
        view_ref *view = &views.list[views.count];
        *view = whole->views->list[crop->view];
        view->window = crop->window;
        work.corrections[views.count] = balance_crop(&corrections_in(plan)[crop->view], view);
    }
    work.views = &views;
    work.scope = (scope){TILE, 1, plan->site, own->core, own->with_halo};
    pass_run(machine, &work);
    vlp_items_finish(machine, &work.size, sizeof work.size);
}

static scene_size add_up(vlp_machine *machine, const tiling *plan) {
    scene_size total = {plan->size.cells, INFINITY};
    for (int32_t number = 0; vlp_machine_works(machine) && number < plan->tile_count; number++) {
        const scene_size *own = vlp_items_note(machine, number);
        if (own && own->cells > 0)
            total = (scene_size){total.cells + own->cells, fmin(total.cell_size, own->cell_size)};
        vlp_machine_release(machine, own);
    }
    if (vlp_machine_works(machine) && isinf(total.cell_size))
        machine->status = vlp_fail(machine->run, "the views agree on no surface in any tile; "
                                                 "raise --max-memory for larger tiles");
    return total;
}

scene_size reconstruct_by_tiles(vlp_machine *machine, const pass *whole) {
    vlp_run *run = machine->run;
    if (run->host->number(run, "refine-poses") != 0)
        vlp_warn(run, "the set is built in tiles, which keep the poses as they are; --refine-poses "
                      "needs more memory or a greater --shrink");
    vlp_items_begin(machine, "overview", 1, NULL);
    while (vlp_items_next(machine) >= 0)
        make_overview(machine, whole);
    tiling *plan = vlp_items_note(machine, 0);
    double *costs =
        plan ? vlp_machine_take(machine, (size_t)(plan->tile_count + 1) * sizeof *costs, VLP_CPU)
             : NULL;
    if (!costs)
        return (scene_size){0};
    for (int32_t number = 0; number < plan->tile_count; number++)
        costs[number] = division_in(plan).tiles[number].pixels;
    vlp_items_begin(machine, "tiles", plan->tile_count, costs);
    for (int64_t number = vlp_items_next(machine); number >= 0; number = vlp_items_next(machine))
        make_tile(machine, whole, plan, number);
    run->host->metric(run, "tiles", plan->tile_count);
    return add_up(machine, plan);
}
