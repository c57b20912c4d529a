#include "loading.h"

#include "evidence/evidence.h"
#include "prediction/blank.h"
#include <common/views/loading.h>
#include <common/views/shrink.h>

/* Windows and tolerances in pixels are meant for pictures of up to this size. */
enum { LONGEST_SIDE = 1100 };
/* The memory to plan for, with room for the other visit. Only one view's references exist at once.
 */
enum { LATER_BYTES_PER_PIXEL = 110, REFERENCE_BYTES_PER_PIXEL = 300, EARLIER_BYTES_PER_PIXEL = 40 };
/* From further round, a surface looks too different to be compared. */
static const float MOST_EARLIER_ANGLE = 1.5F;

typedef struct inspection {
    vlp_machine *machine;
    bool *colourful;
} inspection;

static void inspect(void *context, int index, const device_view *view, uint32_t *colours) {
    const inspection *work = context;
    const size_t pixels = device_view_pixels(view);
    int32_t *queue = vlp_machine_take(work->machine, pixels * sizeof *queue, VLP_CPU);
    if (queue)
        blank_borders(colours, view->optics.width, view->optics.height, queue);
    vlp_machine_release(work->machine, queue);
    work->colourful[index] = false;
    for (size_t pixel = 0; pixel < pixels && !work->colourful[index]; pixel++)
        work->colourful[index] = pixel_is_opaque(colours[pixel]) && has_hue(colours[pixel]);
}

static void load(vlp_machine *machine, vlp_stage stage, const packed_scene *scene, view_list listed,
                 int level, visit *seen) {
    seen->colourful = vlp_machine_take(machine, (size_t)listed.count * sizeof(bool), VLP_CPU);
    const int bytes =
        level ? EARLIER_BYTES_PER_PIXEL
              : LATER_BYTES_PER_PIXEL + REFERENCE_BYTES_PER_PIXEL / vlp_max(listed.count, 1);
    view_set_load(machine, vlp_stage_part(stage, 0, 0.2), &listed,
                  (view_set_options){.bytes_per_pixel = (size_t)bytes,
                                     .longest_side = LONGEST_SIDE,
                                     .origin = scene->origin,
                                     .inspect = inspect,
                                     .context = &(inspection){machine, seen->colourful}},
                  &seen->photos);
    if (vlp_machine_works(machine))
        visit_cast(machine, vlp_stage_part(stage, 0.2, 1), scene, level, seen);
}

static void warn_of_mixed_sizes(change_state *work) {
    vlp_run *run = work->machine->run;
    const view_set *photos = &work->later.photos;
    int small = 0;
    for (int view = 0; view < photos->count; view++) {
        const vlp_optics *optics = &photos->views[view].optics;
        small +=
            2 * vlp_max(optics->width, optics->height) <= vlp_max(photos->width, photos->height);
    }
    if (small && photos->shrink > 1 && isnan(run->host->number(run, "shrink")))
        note_warning(
            &work->notes,
            "%s: all photographs are used at 1/%d of their size, though %d are small already; "
            "bring them to one size, or set --shrink",
            run->host->input(run, "views")->name, photos->shrink, small);
}

void visits_load_later(change_state *work, vlp_stage stage, const packed_scene *scene) {
    vlp_machine *machine = work->machine;
    load(machine, stage, scene, view_list_of_input(machine, "views"), 0, &work->later);
    work->samples = visit_sample_surface(machine, &work->later);
    if (vlp_machine_works(machine))
        warn_of_mixed_sizes(work);
}

void visits_cast_later_scene(change_state *work, vlp_stage stage) {
    const packed_scene scene =
        change_load_scene(work->machine, vlp_stage_part(stage, 0, 0.2), "later");
    visit own = {.photos = work->later.photos};
    visit_cast(work->machine, vlp_stage_part(stage, 0.2, 1), &scene, 0, &own);
    work->later_surface = own.predictions;
}

/* The photographs that the scene remembers. Reading one through tells whether it is intact, so only
 * those that would be used are tried. */
typedef struct earlier_views {
    int count, lost_count;
    device_view *candidates;
    bool *lost, *is_intact;
} earlier_views;

static earlier_views list_earlier(vlp_machine *machine, const packed_scene *scene, int shrink,
                                  bool wanted) {
    vlp_run *run = machine->run;
    const vlp_input *input = run->host->input(run, EARLIER);
    const size_t count = input && wanted ? (size_t)input->count : 0;
    const earlier_views all = {.count = (int)count,
                               .candidates =
                                   vlp_machine_take(machine, count * sizeof(device_view), VLP_CPU),
                               .lost = vlp_machine_take(machine, count, VLP_CPU),
                               .is_intact = vlp_machine_take(machine, count, VLP_CPU)};
    for (int item = 0; vlp_machine_works(machine) && item < all.count; item++) {
        const vlp_camera camera = camera_shrunk(run->host->camera(run, EARLIER, item), shrink);
        all.candidates[item].optics = vlp_camera_optics(&camera, scene->origin);
        all.lost[item] = all.is_intact[item] = false;
    }
    return all;
}

static neighbour_list choose_earlier_neighbours(const change_state *work, int view,
                                                earlier_views *all) {
    vlp_run *run = work->machine->run;
    const neighbour_search wanted = {all->candidates,         all->lost, all->count,
                                     MOST_EARLIER_NEIGHBOURS, 0,         MOST_EARLIER_ANGLE};
    for (;;) {
        const neighbour_list chosen =
            choose_neighbours(&work->later.photos.views[view], &work->samples[view], &wanted);
        const int lost_before = all->lost_count;
        for (int index = 0; index < chosen.count; index++) {
            const int item = chosen.views[index];
            all->is_intact[item] =
                all->is_intact[item] || (run->host->has(run, EARLIER, item, NULL) &&
                                         !run->host->has(run, EARLIER, item, "rewritten"));
            all->lost[item] = !all->is_intact[item];
            all->lost_count += all->lost[item];
        }
        if (all->lost_count == lost_before)
            return chosen;
    }
}

void visits_load_earlier(change_state *work, vlp_stage stage, const packed_scene *scene,
                         bool wanted) {
    vlp_machine *machine = work->machine;
    const view_set *later = &work->later.photos;
    vlp_run *run = machine->run;
    earlier_views all = list_earlier(machine, scene, later->shrink, wanted);
    work->earlier_neighbours =
        vlp_machine_take(machine, (size_t)later->count * sizeof(neighbour_list), VLP_CPU);
    int *places = vlp_machine_take(machine, (size_t)all.count * sizeof *places, VLP_CPU);
    view_list used = {vlp_machine_take(machine, (size_t)all.count * sizeof(view_ref), VLP_CPU), 0};
    for (int item = 0; vlp_machine_works(machine) && item < all.count; item++)
        places[item] = -1;
    for (int view = 0; view < later->count && vlp_machine_progress(machine, stage); view++) {
        neighbour_list *chosen = &work->earlier_neighbours[view];
        *chosen = choose_earlier_neighbours(work, view, &all);
        for (int index = 0; index < chosen->count; index++) {
            const int item = chosen->views[index];
            if (places[item] < 0) {
                places[item] = used.count;
                view_list_add(&used, run, EARLIER, item);
            }
            chosen->views[index] = places[item];
        }
    }
    if (all.lost_count)
        note_warning(&work->notes,
                     "%d of the %d photographs that %s was made of have gone, are damaged or have "
                     "changed; with them the result would be better",
                     all.lost_count, all.count, run->host->input(run, "scene")->name);
    if (!used.count)
        return;
    load(machine, stage, scene, used, EARLIER_LEVEL, &work->earlier);
    visit_fill_holes(machine, vlp_stage_part(stage, 1, 1), &work->later, work->later_surface);
}
