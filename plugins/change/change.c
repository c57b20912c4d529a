#include "operations.h"

#include "boxm2/boxm2.h"
#include "evidence/evidence.h"
#include "keeping.h"
#include "loading.h"
#include "objects/objects.h"
#include "shape/shape.h"
#include "vote/vote.h"

enum { MODEL_DEFAULT, MODEL_BOXM2 };
enum { USUAL_WINDOW = 5 };
static const double MOST_USUAL_SHARE = 0.2;

/* BOXM2's model does not place a change in 3D, so for objects it goes through the same vote. */
static void compare_visits(change_state *work, vlp_stage stage, const packed_scene *scene,
                           bool boxm2) {
    vlp_run *run = work->machine->run;
    const bool has_shape = !boxm2 && run->host->input(run, "later");
    visits_load_later(work, vlp_stage_named(stage, "Casting rays", 0, 0.15), scene);
    if (has_shape)
        visits_cast_later_scene(work, vlp_stage_named(stage, "Casting rays", 0.15, 0.25));
    visits_load_earlier(work, vlp_stage_named(stage, "Loading the earlier photographs", 0.25, 0.4),
                        scene, !boxm2 && run->host->number(run, "photographs"));
    evidence_gather(work, vlp_stage_named(stage, "Comparing", 0.4, boxm2 ? 0.6 : 0.7),
                    (int)vlp_number_or(run, "window", USUAL_WINDOW) / 2);
    if (boxm2)
        boxm2_score_later_visit(work, vlp_stage_named(stage, "Comparing", 0.6, 0.7), scene);
    check_poses(work);
    choose_voters(work, vlp_stage_named(stage, "Comparing", 0.7, 0.7));
    if (has_shape)
        shape_gather(work, vlp_stage_named(stage, "Comparing shapes", 0.7, 0.8));
    vote_revise(work, vlp_stage_named(stage, "Asking the other views", 0.8, 1));
    if (!boxm2)
        comparison_keep(work);
}

static void write_views(const change_state *work, vlp_stage stage, mask_totals *all) {
    const int count = work->later.photos.count;
    for (int view = 0; vlp_machine_works(work->machine) && view < count; view++) {
        const view_outputs one = mask_open_view(all, view);
        vote_write_view(work, vlp_stage_step(stage, view, count), one);
        mask_finish_view(all, vlp_stage_step(stage, view, count), one);
    }
}

vlp_status change_run(vlp_run *run) {
    if ((int)vlp_number_or(run, "window", USUAL_WINDOW) % 2 == 0) {
        vlp_fail(run, "--window must be odd, so that the pixel is in its middle");
        return VLP_BAD_PARAMETERS;
    }
    const bool boxm2 = run->host->number(run, "model") == MODEL_BOXM2;
    if (!boxm2 && (!run->host->number(run, "ray-belief") || !isnan(run->host->number(run, "gate"))))
        vlp_warn(run, "--no-ray-belief and --gate have no effect without --model boxm2");
    const double compared = !boxm2 ? 0.9 : wants_objects(run) ? 0.7 : 0.05;
    vlp_machine machine = {run, VLP_OK};
    change_state work = {.machine = &machine};
    packed_scene scene = {0};
    if (boxm2 || !comparison_recall(&work)) {
        scene = change_load_scene(&machine, (vlp_stage){"Loading the scene", 0, 0.05}, "scene");
        if (!boxm2 || wants_objects(run))
            compare_visits(&work, (vlp_stage){"", 0.05, compared}, &scene, boxm2);
    }
    notes_report(&work.notes, run);
    if (wants_objects(run) && vlp_machine_works(&machine))
        things_write(&machine,
                     objects_find(&work, (vlp_stage){"Finding objects", compared, compared + 0.05},
                                  (float)run->host->number(run, "threshold")),
                     work.later.photos.count);
    mask_totals all = mask_begin(&machine);
    if (boxm2)
        boxm2_write_views(&machine, (vlp_stage){"Casting rays", compared + 0.05, 1}, &scene, &all);
    else
        write_views(&work, (vlp_stage){"Writing", compared + 0.05, 1}, &all);
    if (mask_report(&all) > MOST_USUAL_SHARE && boxm2)
        vlp_warn(run, "much of the scene is marked; if less has changed, the light or the poses "
                      "differ. The default model allows for the one and checks the other");
    return machine.status;
}
