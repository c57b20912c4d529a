#include "plugin_visits.h"

#include "../reconstruct/plugin_album.h"
#include "../reconstruct/shrink.h"
#include "evidence/evidence.h"
#include "sight/blank.h"

/* Windows and tolerances in pixels are meant for pictures of up to this size. */
enum { LONGEST_SIDE = 1100 };
/* With room for the other album. The references are those of one view at a time. */
enum { LATER_BYTES_PER_PIXEL = 90, REFERENCE_BYTES_PER_PIXEL = 300, EARLIER_BYTES_PER_PIXEL = 40 };
/* From further round, a surface looks too different to be compared. */
static const float MOST_WITNESS_ANGLE = 1.5F;

typedef struct inspection {
    vlp_machine *machine;
    bool *colourful;
} inspection;

static void inspect(void *context, int index, const album_view *view, uint32_t *colours) {
    const inspection *work = context;
    const size_t pixels = (size_t)view->optics.width * (size_t)view->optics.height;
    int32_t *queue = vlp_machine_take(work->machine, pixels * sizeof *queue, VLP_CPU);
    if (queue)
        blank_borders(colours, view->optics.width, view->optics.height, queue);
    vlp_machine_release(work->machine, queue);
    work->colourful[index] = false;
    for (size_t pixel = 0; pixel < pixels && !work->colourful[index]; pixel++)
        work->colourful[index] = has_hue(colours[pixel]);
}

static void load(vlp_machine *machine, vlp_stage stage, const packed_scene *scene, roll shots,
                 int level, visit *seen) {
    seen->colourful = vlp_machine_take(machine, (size_t)shots.count * sizeof(bool), VLP_CPU);
    const int bytes =
        level ? EARLIER_BYTES_PER_PIXEL
              : LATER_BYTES_PER_PIXEL + REFERENCE_BYTES_PER_PIXEL / vlp_max(shots.count, 1);
    album_load(machine, vlp_stage_part(stage, 0, 0.2), &shots,
               (album_needs){(size_t)bytes, LONGEST_SIDE, scene->origin, inspect,
                             &(inspection){machine, seen->colourful}},
               &seen->photos);
    if (vlp_machine_works(machine))
        visit_cast(machine, vlp_stage_part(stage, 0.2, 1), scene, level, seen);
}

static void warn_of_mixed_sizes(vlp_run *run, const album *photos) {
    int small = 0;
    for (int view = 0; view < photos->count; view++) {
        const vlp_optics *optics = &photos->views[view].optics;
        small +=
            2 * vlp_max(optics->width, optics->height) <= vlp_max(photos->width, photos->height);
    }
    if (small && photos->shrink > 1 && isnan(run->host->number(run, "shrink")))
        vlp_warn(run,
                 "%s: all photographs are used at 1/%d of their size, though %d are small already; "
                 "bring them to one size, or set --shrink",
                 run->host->input(run, "views")->name, photos->shrink, small);
}

void visits_load_later(inquiry *work, vlp_stage stage, const packed_scene *scene) {
    vlp_machine *machine = work->machine;
    load(machine, stage, scene, roll_gather(machine, false), 0, &work->later);
    work->probes = visit_probe(machine, &work->later);
    if (vlp_machine_works(machine))
        warn_of_mixed_sizes(machine->run, &work->later.photos);
}

/* Those that are still there. */
static roll list_earlier(vlp_machine *machine, bool wanted) {
    vlp_run *run = machine->run;
    const vlp_input *input = run->host->input(run, EARLIER);
    const int64_t count = input && wanted ? input->count : 0;
    roll shots = {vlp_machine_take(machine, (size_t)count * sizeof(shot), VLP_CPU), 0};
    for (int64_t item = 0; shots.list && item < count; item++)
        if (run->host->has(run, EARLIER, item, NULL))
            shots.list[shots.count++] =
                (shot){EARLIER, item, run->host->camera(run, EARLIER, item)};
    if (shots.list && shots.count < count)
        vlp_warn(run,
                 "%lld of the %lld photographs that %s was made of have gone or have another size; "
                 "with them the result would be better",
                 (long long)(count - shots.count), (long long)count,
                 run->host->input(run, "scene")->name);
    return shots;
}

void visits_load_earlier(inquiry *work, vlp_stage stage, const packed_scene *scene, bool wanted) {
    vlp_machine *machine = work->machine;
    const album *later = &work->later.photos;
    const roll all = list_earlier(machine, wanted);
    work->witnesses = vlp_machine_take(machine, (size_t)later->count * sizeof(companions), VLP_CPU);
    album_view *candidates =
        vlp_machine_take(machine, (size_t)all.count * sizeof *candidates, VLP_CPU);
    int *places = vlp_machine_take(machine, (size_t)all.count * sizeof *places, VLP_CPU);
    roll used = {vlp_machine_take(machine, (size_t)all.count * sizeof(shot), VLP_CPU), 0};
    for (int index = 0; vlp_machine_works(machine) && index < all.count; index++) {
        const vlp_camera camera = camera_shrunk(all.list[index].camera, later->shrink);
        candidates[index].optics = vlp_camera_optics(&camera, scene->origin);
        places[index] = -1;
    }
    for (int view = 0; view < later->count && vlp_machine_progress(machine, stage); view++) {
        companions *chosen = &work->witnesses[view];
        *chosen = choose_companions(&later->views[view], &work->probes[view],
                                    &(candidacy){candidates, NULL, all.count,
                                                 MOST_EARLIER_COMPANIONS, 0, MOST_WITNESS_ANGLE});
        for (int index = 0; index < chosen->count; index++) {
            int *place = &places[chosen->views[index]];
            if (*place < 0) {
                *place = used.count++;
                used.list[*place] = all.list[chosen->views[index]];
            }
            chosen->views[index] = *place;
        }
    }
    if (!used.count)
        return;
    load(machine, stage, scene, used, EARLIER_LEVEL, &work->earlier);
    visit_bridge(machine, vlp_stage_part(stage, 1, 1), &work->later);
}
