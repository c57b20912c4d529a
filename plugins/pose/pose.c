#include "pose.h"

#include "frame/frame.h"
#include "inputs.h"
#include "output/report.h"
#include "output/views.h"

static const double MATCHING_SHARE = 0.75;

typedef struct posing {
    vlp_machine *machine;
    view_list views;
    int fixed_count;
    correspondences found;
} posing;

static lens_freedom most_freedom(vlp_run *run) {
    const int kind = (int)vlp_number_or(run, "lens", LENS_AUTO);
    return kind == LENS_PINHOLE ? FREES_FOCAL : kind == LENS_RADIAL ? FREES_K1 : FREES_ALL;
}

static void settle_frame(const posing *work, sparse_model *model, lens_freedom freedom) {
    vlp_machine *machine = work->machine;
    vlp_run *run = machine->run;
    const char *frame = "from";
    if (!work->fixed_count) {
        const ground_control control = read_ground_control(machine);
        frame = model_choose_frame(model, &work->views, &control, freedom) ? "photos" : NULL;
    }
    if (frame && vlp_machine_works(machine))
        machine->status = run->host->share_frame(run, "views", frame);
}

static void map_and_write(vlp_crew *crew, void *context) {
    const posing *work = context;
    workshop shop = {.machine = work->machine, .crew = crew};
    sparse_model model = model_make(&shop, &work->views, &work->found, work->fixed_count);
    const growth_options options = {.most_views = work->views.count,
                                    .freedom = most_freedom(work->machine->run),
                                    .on_batch = show_model};
    const mapping_result result =
        model_map(&model, (vlp_stage){"Posing", MATCHING_SHARE, 1}, options);
    if (!workshop_works(&shop))
        return;
    if (result.outcome != MAPPED) {
        report_failure(&model, &work->views, result);
        return;
    }
    settle_frame(work, &model, result.freedom);
    report_model(&model, &work->views, result);
    write_posed_views(&model, &work->views);
}

vlp_status pose_run(vlp_run *run) {
    vlp_machine machine = {run, VLP_OK};
    posing work = {.machine = &machine};
    work.views = list_pose_views(&machine, &work.fixed_count);
    if (!vlp_machine_works(&machine))
        return machine.status;
    const correspondence_options options = {
        .posed_count = work.fixed_count,
        .most_features = (int32_t)vlp_number_or(run, "features", 0),
        .longest_side = (int32_t)vlp_number_or(run, "side", 0),
        .every_pair = run->host->number(run, "every-pair") != 0};
    work.found = find_correspondences(&machine, (vlp_stage){"Matching", 0, MATCHING_SHARE},
                                      &work.views, options);
    const vlp_team team = vlp_team_of(run);
    if (vlp_machine_works(&machine))
        vlp_crew_run(&team, map_and_write, &work);
    return machine.status;
}
