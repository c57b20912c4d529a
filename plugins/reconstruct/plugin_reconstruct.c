/* The operation `reconstruct`. */
#include "plugin.h"

#include "knob.h"
#include "matching/matching.h"
#include "plugin_album.h"
#include "plugin_scene.h"

enum { USUAL_PASSES = 5, BYTES_PER_PIXEL = 80 };

vlp_status reconstruct_run(vlp_run *run) {
    vlp_machine machine = {run, VLP_OK};
    album photos;
    bounds region;
    bool boxed;
    tick(&machine, NULL, "start");
    album_load(&machine, (vlp_stage){"Loading photographs", 0, 0.03},
               album_choose_shrink(run, BYTES_PER_PIXEL), &photos);
    if (!vlp_machine_works(&machine) || !album_region(&machine, &photos, &region, &boxed))
        return machine.status;
    tick(&machine, NULL, "loaded");
    matching_run(&machine, (vlp_stage){"Matching", 0.03, 0.45}, &photos, region,
                 (int)knob("FINEST", 1));
    vlp_machine_release(&machine, photos.depths);
    const survey found = survey_take(&machine, &photos, region, boxed);
    if (!vlp_machine_works(&machine))
        return machine.status;
    if (!found.count)
        return vlp_fail(run,
                        "%s: the views agree on no surface%s; they must overlap, from different "
                        "places, and their poses must be right",
                        run->host->input(run, "views")->name, boxed ? " within --box" : "");
    const fusion_settings settings = {run->host->number(run, "cell-size"),
                                      (int)vlp_number_or(run, "passes", USUAL_PASSES)};
    fused_scene scene;
    fusion_run(&machine, (vlp_stage){NULL, 0.45, 0.98}, &photos, &found, settings, &scene);
    return vlp_machine_works(&machine)
               ? scene_write(run, (vlp_stage){"Merging", 0.98, 1}, &scene, photos.in_colour)
               : machine.status;
}
