#include "vote.h"

#include "kernels.h"

enum { LEVELS_BEFORE = 3, LEVELS_AFTER = 2 };

static vote_memory memory_of(const change_state *work) {
    return (vote_memory){.views = work->later.photos.device_views,
                         .predictions = work->later.predictions,
                         .tones = work->tones,
                         .source = work->probabilities,
                         .supports = work->supports};
}

/* Smooths `values` in place, along rows and columns with taps that are 1, 2, 4 and so on pixels
 * apart. */
static void smooth(const change_state *work, vlp_stage stage, float *values, float *spare,
                   int levels) {
    vote_memory memory = memory_of(work);
    for (int pass = 0; pass < 2 * levels; pass++) {
        vote_constants frame = {0};
        frame.step[pass % 2] = 1 << pass / 2;
        memory.source = pass % 2 ? spare : values;
        memory.result = pass % 2 ? values : spare;
        vlp_machine_launch(work->machine, vlp_stage_step(stage, pass, 2 * levels),
                           &vote_smooth_kernel, &frame, &memory,
                           view_set_extent(&work->later.photos, 0));
    }
}

void vote_revise(change_state *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->later.photos;
    const vlp_backend backend = machine->run->backend;
    float *spare = vlp_machine_take(machine, photos->pixels * sizeof *spare, backend);
    const size_t list_bytes = (size_t)photos->count * sizeof(neighbour_list);
    work->supports = vlp_machine_take(machine, photos->pixels * sizeof *work->supports, backend);
    const vote_constants frame = {0};
    vote_memory memory = memory_of(work);
    memory.result = spare;
    vlp_machine_launch(machine, vlp_stage_part(stage, 0, 0.05), &vote_restore_kernel, &frame,
                       &memory, view_set_extent(photos, 0));
    smooth(work, vlp_stage_part(stage, 0.05, 0.2), spare, work->probabilities, LEVELS_BEFORE);
    memory.source = spare;
    memory.later_neighbours = vlp_machine_copy(machine, work->later_neighbours, list_bytes);
    memory.earlier_neighbours = vlp_machine_copy(machine, work->earlier_neighbours, list_bytes);
    memory.earlier_views = work->earlier.photos.device_views;
    memory.earlier_colours = work->earlier.photos.colours;
    memory.lights = work->lights;
    memory.earlier_predictions = work->earlier.predictions;
    memory.result = work->probabilities;
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.2, 0.8), &vote_across_views_kernel, &frame,
                       &memory, view_set_extent(photos, 0));
    smooth(work, vlp_stage_part(stage, 0.8, 1), work->probabilities, spare, LEVELS_AFTER);
    vlp_machine_release(machine, spare);
}

void vote_write_view(const change_state *work, vlp_stage stage, view_outputs one) {
    const vote_constants frame = {
        .view = one.view, .width = one.width, .shrink = work->later.photos.shrink};
    vote_memory memory = memory_of(work);
    memory.result = one.probability;
    memory.expected = one.expected;
    vlp_machine_launch(work->machine, stage, &vote_upsample_kernel, &frame, &memory,
                       (vlp_extent){one.width, one.height, 1});
}
