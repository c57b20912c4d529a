#include "by_fusion.h"

#include "by_tiles.h"
#include "fit/fit.h"
#include "inputs/photographs.h"
#include "radiance/radiance.h"
#include <common/scene/reader.h>

#include <voxloupe/items.h>

/* Larger photographs are matched at half their size, and still give their colours in full. */
enum { LONGEST_MATCHED_SIDE = 1600 };

static pass plan_whole(vlp_machine *machine, const view_list *views, int quality) {
    vlp_run *run = machine->run;
    pass whole = {.views = views,
                  .quality = quality,
                  .shrink = photographs_shrink(run, views),
                  .cell_size = run->host->number(run, "cell-size"),
                  .scope.reduction = 1,
                  .corrections = vlp_machine_take(
                      machine, (size_t)views->count * sizeof(view_correction), VLP_CPU)};
    int longest;
    whole.scope.site.pixels = (double)view_list_pixels(views, whole.shrink, &longest);
    whole.finest_level = longest > LONGEST_MATCHED_SIDE;
    return whole;
}

vlp_status find_region(vlp_run *run, double box[6], double *footprint) {
    vlp_machine machine = {run, VLP_OK};
    const view_list views = photographs_list(&machine, run->host->input(run, "from"));
    pass work = plan_whole(&machine, &views, DRAFT);
    work.finest_level += 2;
    pass_find_surfaces(&machine, (vlp_stage){NULL, 0, 0.1}, &work);
    if (!vlp_machine_works(&machine))
        return machine.status;
    const exact_box region = exact_box_of(work.found.region);
    for (int axis = 0; axis < 3; axis++) {
        box[axis] = work.photos.origin[axis] + region.least[axis];
        box[3 + axis] = work.photos.origin[axis] + region.most[axis];
    }
    *footprint = work.found.footprint;
    vlp_machine_release(&machine, work.photos.colours);
    vlp_machine_release(&machine, work.maps.surfels);
    return VLP_OK;
}

/* The edge of the finest cells of --from, or NaN if there are none. */
static double earlier_cell_size(vlp_machine *machine) {
    if (!machine->run->host->input(machine->run, "from"))
        return NAN;
    const scene_reader earlier = scene_reader_open(machine, "from");
    return earlier.count ? scene_finest_edge(&earlier) : NAN;
}

static void report_size(vlp_run *run, scene_size size) {
    run->host->metric(run, "cell_size", size.cell_size);
    run->host->metric(run, "cells", size.cells);
}

static bool needs_tiles(vlp_run *run, const pass *whole) {
    const double pixels = whole->scope.site.pixels;
    const bool has_room_to_match = pixels <= (double)view_set_room(run, PASS_BYTES_PER_PIXEL + 1);
    if (whole->quality == DRAFT)
        return !has_room_to_match;
    const double left = (double)run->host->memory_left(run, run->backend),
                 wanted = pixels * radiance_bytes_a_pixel(whole->quality == BEST, pixels);
    /* With less, no tile could learn either. */
    return left > 2.0 * RADIANCE_BASE_BYTES &&
           (!has_room_to_match || RADIANCE_BASE_BYTES + wanted > left);
}

/* False if the scene is too large for that. */
static bool make_whole(vlp_machine *machine, pass work, agreement before, bool is_comparable) {
    if (needs_tiles(machine->run, &work) || !pass_run(machine, &work))
        return false;
    if (vlp_machine_works(machine) && is_comparable)
        machine->status = fit_check_result(machine->run, &work.written, before);
    if (vlp_machine_works(machine))
        report_size(machine->run, work.size);
    return true;
}

vlp_status reconstruct_by_fusion(vlp_run *run, int quality) {
    agreement before;
    vlp_machine machine = {run, fit_check(run, true, &before)};
    const view_list views = photographs_list(&machine, run->host->input(run, "from"));
    if (!vlp_machine_works(&machine))
        return machine.status;
    pass whole = plan_whole(&machine, &views, quality);
    const double earlier_size = quality == DRAFT ? earlier_cell_size(&machine) : NAN;
    whole.cell_size = isnan(whole.cell_size) ? earlier_size : whole.cell_size;
    /* Whoever asks for larger cells than before expects to lose detail, so that is not checked. */
    const bool is_comparable = quality == DRAFT && !(whole.cell_size > 1.01 * earlier_size);
    vlp_items_begin(&machine, "whole", 1, NULL);
    while (vlp_items_next(&machine) >= 0) {
        const bool is_too_large = !make_whole(&machine, whole, before, is_comparable);
        vlp_items_finish(&machine, &is_too_large, is_too_large ? sizeof is_too_large : 0);
    }
    if (!vlp_items_note(&machine, 0))
        return machine.status;
    const scene_size size = reconstruct_by_tiles(&machine, &whole);
    if (vlp_machine_works(&machine))
        report_size(run, size);
    return machine.status;
}
