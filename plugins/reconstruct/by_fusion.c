#include "by_fusion.h"

#include "fit/fit.h"
#include "fusion/surface_samples.h"
#include "inputs/photographs.h"
#include "matching/matching.h"
#include "radiance/radiance.h"
#include "scene_output.h"
#include <common/scene/reader.h>
#include <common/views/loading.h>

enum { BYTES_PER_PIXEL = 80 };
/* Larger photographs are matched at half their size, and still give their colours in full. */
enum { LONGEST_MATCHED_SIDE = 1600 };

/* Loads the photographs, matches them down to the level `finest`, samples the surfaces that they
 * agree on, and settles the region of the scene. */
static surface_samples find_surfaces(vlp_machine *machine, vlp_stage stage, int finest,
                                     view_set *photos, depth_maps *maps) {
    vlp_run *run = machine->run;
    bool boxed;
    photographs_load(machine, vlp_stage_part(stage, 0, 0.06), run->host->input(run, "from"),
                     BYTES_PER_PIXEL, photos);
    const vlp_bounds box = view_set_region(machine, photos, &boxed);
    if (!vlp_machine_works(machine))
        return (surface_samples){0};
    finest += vlp_max(photos->width, photos->height) > LONGEST_MATCHED_SIDE;
    stage.name = "Matching";
    *maps = matching_run(machine, vlp_stage_part(stage, 0.06, 1), photos, box, finest,
                         run->host->number(run, "refine-poses") != 0);
    vlp_machine_release(machine, photos->depths);

    surface_samples found = surface_samples_take(machine, maps, box);
    surface_samples_fit_region(&found, photos);
    islands_remove(machine, vlp_stage_part(stage, 1, 1), maps, &found);
    if (boxed)
        surface_samples_trim_box(&found, box);
    else
        surface_samples_fit_region(&found, photos);
    vlp_machine_release(machine, found.sorted);
    if (vlp_machine_works(machine) && !found.count)
        machine->status =
            vlp_fail(run,
                     "%s: the views agree on no surface%s; they must overlap, from different "
                     "places, and their poses must be right",
                     run->host->input(run, "views")->name, boxed ? " within --box" : "");
    return found;
}

vlp_status find_region(vlp_run *run, double box[6], double *footprint) {
    vlp_machine machine = {run, VLP_OK};
    view_set photos;
    depth_maps maps;
    const surface_samples found =
        find_surfaces(&machine, (vlp_stage){NULL, 0, 0.1}, 2, &photos, &maps);
    if (!vlp_machine_works(&machine))
        return machine.status;
    const vlp_vec least = found.region.least, most = found.region.most;
    const float corners[6] = {least.x, least.y, least.z, most.x, most.y, most.z};
    for (int index = 0; index < 6; index++)
        box[index] = photos.origin[index % 3] + corners[index];
    *footprint = found.footprint;
    vlp_machine_release(&machine, photos.colours);
    vlp_machine_release(&machine, maps.surfels);
    return VLP_OK;
}

/* The edge of the finest cells of --from, or NaN if there are none. */
static double earlier_cell_size(vlp_machine *machine) {
    if (!machine->run->host->input(machine->run, "from"))
        return NAN;
    const scene_reader earlier = scene_reader_open(machine, "from");
    return earlier.count ? scene_finest_edge(&earlier) : NAN;
}

static vlp_status reconstruct_by_learning(vlp_machine *machine, int quality) {
    vlp_run *run = machine->run;
    view_set photos;
    depth_maps maps;
    const surface_samples found =
        find_surfaces(machine, (vlp_stage){NULL, 0, 0.1}, 0, &photos, &maps);
    const radiance_settings settings = {quality == BEST, run->host->number(run, "passes"),
                                        run->host->number(run, "cell-size"),
                                        !isnan(run->host->number(run, "box"))};
    if (vlp_machine_works(machine))
        radiance_run(machine, (vlp_stage){NULL, 0.1, 1}, &maps, &found, settings);
    return machine->status;
}

vlp_status reconstruct_by_fusion(vlp_run *run, int quality) {
    agreement before;
    vlp_machine machine = {run, fit_check(run, true, &before)};
    if (!vlp_machine_works(&machine))
        return machine.status;
    if (quality != DRAFT)
        return reconstruct_by_learning(&machine, quality);
    view_set photos;
    depth_maps maps;
    const surface_samples found =
        find_surfaces(&machine, (vlp_stage){NULL, 0, 0.55}, 0, &photos, &maps);
    if (!vlp_machine_works(&machine))
        return machine.status;
    const double earlier_size = earlier_cell_size(&machine);
    const fusion_settings settings = {vlp_number_or(run, "cell-size", earlier_size),
                                      run->host->number(run, "passes"),
                                      !isnan(run->host->number(run, "box"))};
    fused_scene scene;
    fusion_run(&machine, (vlp_stage){NULL, 0.55, 0.98}, &maps, &found, settings, &scene);
    vlp_grid grids[MOST_BLOCKS];
    scene_block blocks[MOST_BLOCKS];
    cpu_scene written = {.grids = grids, .blocks = blocks};
    if (vlp_machine_works(&machine))
        scene_write(&machine, (vlp_stage){"Merging", 0.98, 1}, &scene, &photos, &written);
    /* Whoever asks for larger cells than before expects to lose detail, so that is not checked. */
    const bool comparable = !(settings.cell_size > 1.01 * earlier_size);
    return vlp_machine_works(&machine) && comparable ? fit_check_result(run, &written, before)
                                                     : machine.status;
}
