/* Decides which later views have a vote, and which are asked about one another's changes. */

#include "loading.h"
#include <common/views/view_list.h>

static const char POSE_ADVICE[] =
    "Both visits must be posed in one frame, and each run of COLMAP makes up its own: put all "
    "photographs through one run, or add the later ones to the earlier model with colmap "
    "image_registrator. Then reconstruct from the earlier ones alone, with --only";

enum { MOST_NAMED = 8 };

static void mark_view_unknown(const change_state *work, const device_view *view) {
    vlp_machine *machine = work->machine;
    const size_t pixels = device_view_pixels(view);
    float *unknown = vlp_machine_take(machine, pixels * sizeof *unknown, VLP_CPU);
    for (size_t pixel = 0; unknown && pixel < pixels; pixel++)
        unknown[pixel] = NAN;
    vlp_machine_upload(machine, work->probabilities, view->first_pixel * sizeof *unknown, unknown,
                       pixels * sizeof *unknown);
    vlp_machine_release(machine, unknown);
}

static void drop_misfits(change_state *work, float least) {
    vlp_run *run = work->machine->run;
    int count = 0;
    for (int view = 0; view < work->later.photos.count; view++) {
        if (!(work->agreements[view] < least))
            continue;
        mark_view_unknown(work, &work->later.photos.views[view]);
        work->has_no_vote[view] = true;
        if (++count <= MOST_NAMED)
            note_warning(
                &work->notes,
                "%s agrees with the scene by only %.2f, and is left out: its pose is wrong, "
                "or nearly all of it has changed",
                run->host->view_name(run, "views", view), work->agreements[view]);
    }
    if (count > MOST_NAMED)
        note_warning(&work->notes, "%d more views are left out for the same reason",
                     count - MOST_NAMED);
}

void check_poses(change_state *work) {
    vlp_run *run = work->machine->run;
    work->has_no_vote =
        vlp_machine_take(work->machine, (size_t)work->later.photos.count * sizeof(bool), VLP_CPU);
    if (!vlp_machine_works(work->machine))
        return;
    const float least = (float)run->host->number(run, "least-agreement");
    int judged = 0, fitting = 0;
    bool in_view = false;
    double sum = 0;
    for (int view = 0; view < work->later.photos.count; view++) {
        const float agreement = work->agreements[view];
        in_view |= work->samples[view].count > 0 || !isnan(agreement);
        work->has_no_vote[view] = false;
        judged += !isnan(agreement);
        fitting += agreement >= least;
        sum += isnan(agreement) ? 0 : agreement;
    }
    if (judged)
        note_metric(&work->notes, "agreement", sum / judged);
    const char *views = run->host->input(run, "views")->name,
               *scene = run->host->input(run, "scene")->name;
    if (least <= 0)
        return;
    if (!in_view)
        work->machine->status =
            vlp_fail(run, "%s: no view looks at %s. %s", views, scene, POSE_ADVICE);
    else if (!judged)
        note_warning(
            &work->notes,
            "%s: the views show too little of %s, or too little pattern, to check their poses. %s",
            views, scene, POSE_ADVICE);
    else if (2 * fitting < judged)
        work->machine->status = vlp_fail(run,
                                         "%s: the poses do not fit %s: the photographs agree with "
                                         "it by %.2f, and --least-agreement is %g. If they are "
                                         "only a few pixels off, raise --window. %s",
                                         views, scene, sum / judged, least, POSE_ADVICE);
    else
        drop_misfits(work, least);
}

/* Views that are closer together share their flaws, and cannot confirm one another. */
static const float LEAST_ANGLE = 0.02F;

static bool same_photograph(vlp_machine *machine, int64_t earlier, int later) {
    const vlp_array *first = vlp_machine_read(machine, EARLIER, earlier, NULL, VLP_CPU);
    const vlp_array *second = vlp_machine_read(machine, "views", later, NULL, VLP_CPU);
    if (!first || !second)
        return false;
    const size_t bytes = vlp_shape_bytes(&first->shape);
    const bool same =
        bytes == vlp_shape_bytes(&second->shape) && memcmp(first->data, second->data, bytes) == 0;
    vlp_machine_release(machine, first->data);
    vlp_machine_release(machine, second->data);
    return same;
}

/* The pose alone would not tell, as a fixed camera has the same one at each visit. */
static bool is_from_first_visit(vlp_machine *machine, int view) {
    vlp_run *run = machine->run;
    const vlp_input *earlier = run->host->input(run, EARLIER);
    const vlp_camera *camera = run->host->camera(run, "views", view);
    for (int64_t item = 0; earlier && item < earlier->count; item++)
        if (same_pose(camera, run->host->camera(run, EARLIER, item)) &&
            run->host->has(run, EARLIER, item, NULL) &&
            !run->host->has(run, EARLIER, item, "rewritten") &&
            same_photograph(machine, item, view))
            return true;
    return false;
}

void choose_voters(change_state *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    vlp_run *run = machine->run;
    const view_set *photos = &work->later.photos;
    int old = 0;
    for (int view = 0; view < photos->count && vlp_machine_progress(machine, stage); view++)
        if (is_from_first_visit(machine, view)) {
            work->has_no_vote[view] = true;
            old++;
        }
    if (old)
        note_warning(
            &work->notes,
            "%s: %d of the %d photographs are those that %s was made of, and have no vote; "
            "choose the later ones with --only",
            run->host->input(run, "views")->name, old, photos->count,
            run->host->input(run, "scene")->name);
    const neighbour_search wanted = {photos->views,   work->has_no_vote, photos->count,
                                     MOST_NEIGHBOURS, LEAST_ANGLE,       INFINITY};
    work->later_neighbours =
        vlp_machine_take(machine, (size_t)photos->count * sizeof(neighbour_list), VLP_CPU);
    for (int view = 0; view < photos->count && vlp_machine_progress(machine, stage); view++)
        work->later_neighbours[view] =
            choose_neighbours(&photos->views[view], &work->samples[view], &wanted);
}
