#include "shape.h"

#include "kernels.h"
#include <common/util/quantiles.h>

enum { SAMPLED_ROWS = 24, SAMPLED_COLUMNS = 48, LEAST_SAMPLES = 30 };
/* In pixels. Cells have a size, so two scenes agree no better than this. */
static const float LEAST_NOISE = 0.1F;

/* Of pixels at which both scenes have a surface. */
typedef struct shape_samples {
    float *rises, *deviations, *offsets;
    size_t count;
} shape_samples;

static shape_samples sample_shapes(const change_state *work) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->later.photos;
    const size_t bytes = (size_t)photos->count * SAMPLED_ROWS * SAMPLED_COLUMNS * sizeof(float);
    shape_samples found = {vlp_machine_take(machine, bytes, VLP_CPU),
                           vlp_machine_take(machine, bytes, VLP_CPU),
                           vlp_machine_take(machine, bytes, VLP_CPU), 0};
    prediction *earlier =
        vlp_machine_take(machine, (size_t)photos->width * sizeof *earlier, VLP_CPU);
    later_shape *later = vlp_machine_take(machine, (size_t)photos->width * sizeof *later, VLP_CPU);
    for (int line = 0; line < photos->count * SAMPLED_ROWS; line++) {
        const device_view *view = &photos->views[line / SAMPLED_ROWS];
        const size_t width = (size_t)view->optics.width;
        const size_t first = view_index(
            view, 0, 0, (2 * (line % SAMPLED_ROWS) + 1) * view->optics.height / (2 * SAMPLED_ROWS));
        vlp_machine_download(machine, earlier, work->later.predictions, first * sizeof *earlier,
                             width * sizeof *earlier);
        if (!vlp_machine_download(machine, later, work->shapes, first * sizeof *later,
                                  width * sizeof *later))
            break;
        for (size_t column = 0; column < SAMPLED_COLUMNS; column++) {
            const size_t x = (2 * column + 1) * width / SAMPLED_COLUMNS / 2;
            const float rise = shape_rise(earlier[x], later[x]);
            if (isnan(rise))
                continue;
            found.rises[found.count] = fabsf(rise);
            found.deviations[found.count] = later[x].deviation;
            found.offsets[found.count++] = earlier[x].range - later[x].range;
        }
    }
    return found;
}

void shape_gather(change_state *work, vlp_stage stage) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->later.photos;
    const size_t list_bytes = (size_t)photos->count * sizeof(neighbour_list);
    work->shapes =
        vlp_machine_take(machine, photos->pixels * sizeof *work->shapes, machine->run->backend);
    const shape_memory memory = {
        .views = photos->device_views,
        .colours = photos->colours,
        .later_neighbours = vlp_machine_copy(machine, work->later_neighbours, list_bytes),
        .earlier_neighbours = vlp_machine_copy(machine, work->earlier_neighbours, list_bytes),
        .earlier_views = work->earlier.photos.device_views,
        .earlier_colours = work->earlier.photos.colours,
        .earlier_predictions = work->earlier.predictions,
        .predictions = work->later.predictions,
        .later_predictions = work->later_surface,
        .shapes = work->shapes,
        .verdicts = vlp_machine_take(machine, view_set_level_size(photos, 1) * sizeof(float),
                                     machine->run->backend),
        .tones = work->tones,
        .evidence = work->probabilities};
    shape_constants frame = {1};
    vlp_machine_launch(machine, vlp_stage_part(stage, 0, 0.2), &shape_constrain_kernel, &frame,
                       &memory, view_set_extent(photos, 0));
    const shape_samples found = sample_shapes(work);
    if (!vlp_machine_works(machine))
        return;
    note_metric(&work->notes, "shape_compared",
                (double)found.count / photos->count / (SAMPLED_ROWS * SAMPLED_COLUMNS));
    if (found.count >= LEAST_SAMPLES) {
        frame.noise =
            fmaxf(median_of_floats(found.rises, found.count) / MEDIAN_DEVIATION, LEAST_NOISE);
        note_metric(&work->notes, "bias", median_of_floats(found.offsets, found.count));
        note_metric(&work->notes, "detection",
                    SIGNIFICANT_RISE * frame.noise *
                        median_of_floats(found.deviations, found.count));
    }
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.2, 0.3), &shape_scale_kernel, &frame,
                       &memory, view_set_extent(photos, 0));
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.3, 0.4), &shape_doubt_kernel, &frame,
                       &memory, view_set_extent(photos, 1));
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.4, 0.5), &shape_discount_kernel, &frame,
                       &memory, view_set_extent(photos, 0));
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.5, 0.8), &shape_judge_kernel, &frame,
                       &memory, view_set_extent(photos, 1));
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.8, 1), &shape_revise_kernel, &frame,
                       &memory, view_set_extent(photos, 0));
    vlp_machine_release(machine, memory.verdicts);
}
