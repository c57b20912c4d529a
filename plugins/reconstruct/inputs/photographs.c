#include "photographs.h"

#include "depth_unit.h"

enum { LONGEST_SIDE = 2400 };

static const char VIEWS[] = "views", REMEMBERED[] = "from/views";

static int64_t count_of(vlp_run *run, const char *port) {
    const vlp_input *input = run->host->input(run, port);
    return input ? input->count : 0;
}

static bool is_superseded(vlp_run *run, int64_t remembered) {
    const vlp_camera *camera = run->host->camera(run, REMEMBERED, remembered);
    for (int64_t item = count_of(run, VIEWS); item-- > 0;)
        if (same_pose(camera, run->host->camera(run, VIEWS, item)))
            return true;
    return false;
}

int64_t photographs_count_lost(vlp_run *run) {
    int64_t lost = 0;
    for (int64_t item = count_of(run, REMEMBERED); item-- > 0;)
        lost += !run->host->has(run, REMEMBERED, item, NULL) && !is_superseded(run, item);
    return lost;
}

static vlp_status check_remembered(vlp_run *run) {
    const char *name = run->host->input(run, "from")->name;
    if (count_of(run, REMEMBERED) == 0)
        return vlp_fail(run,
                        "%s: fusion needs the photographs that a scene was made of, and it names "
                        "none; use --method bayes",
                        name);
    const int64_t lost = photographs_count_lost(run);
    return lost ? vlp_fail(run,
                           "%s: fusion needs the photographs that a scene was made of, and %lld of "
                           "them have gone or are damaged; put them back, or use --method bayes",
                           name, (long long)lost)
                : VLP_OK;
}

view_list photographs_list(vlp_machine *machine, bool with_remembered) {
    vlp_run *run = machine->run;
    const int64_t earlier = with_remembered ? count_of(run, REMEMBERED) : 0;
    view_list listed = view_list_reserve(machine, VIEWS, earlier + count_of(run, VIEWS));
    if (with_remembered && vlp_machine_works(machine))
        machine->status = check_remembered(run);
    if (!vlp_machine_works(machine))
        return (view_list){0};
    for (int64_t item = 0; item < earlier; item++)
        if (!is_superseded(run, item))
            view_list_add(&listed, run, REMEMBERED, item);
    for (int64_t item = 0; item < count_of(run, VIEWS); item++)
        view_list_add(&listed, run, VIEWS, item);
    return listed;
}

int photographs_shrink(vlp_run *run, const view_list *listed) {
    const double asked = run->host->number(run, "shrink");
    if (!isnan(asked))
        return (int)asked;
    int longest;
    view_list_pixels(listed, 1, &longest);
    const int shrink = longest / (LONGEST_SIDE + 1) + 1;
    if (shrink > 1)
        view_set_warn_of_shrink(run, shrink, "time");
    return shrink;
}

void photographs_load(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                      view_set_options options, view_set *photos) {
    vlp_run *run = machine->run;
    stage.name = "Loading photographs";
    view_set_load(machine, vlp_stage_part(stage, 0, 0.8), listed, options, photos);
    view_set_load_depths(machine, vlp_stage_part(stage, 0.8, 1), listed, photos);
    if (photos->is_part)
        return;
    if (vlp_machine_works(machine) && photos->depths && photos->depth_count < photos->count)
        vlp_warn(run, "%d of %d views have no depth, so the photographs are matched too",
                 photos->count - photos->depth_count, photos->count);
    depth_unit_check(machine, photos);
}
