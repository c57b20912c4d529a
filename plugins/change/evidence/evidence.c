#include "evidence.h"

#include "kernels.h"

/* With fewer steps in lightness between tiles, or fainter ones, a pose cannot be checked. */
enum { LEAST_STEPS = 200 };
static const double PLAIN_STEP = 0.02;
/* An earlier photograph is used only if it agrees with a view by this share of what the scene does.
 */
static const float LEAST_EARLIER_SHARE = 0.25F;

typedef struct fitting {
    tile *tiles;
    float *weights;
    lighting *lights;
    int columns, rows;
} fitting;

static tile_grid grid_of(const fitting *fit, int reference) {
    return (tile_grid){fit->tiles + (size_t)reference * (size_t)(fit->columns * fit->rows),
                       fit->columns, fit->rows};
}

static void fit_reference(const void *context, int reference, int worker) {
    (void)worker;
    const fitting *fit = context;
    lighting_fit(grid_of(fit, reference),
                 fit->weights + (size_t)reference * (size_t)(fit->columns * fit->rows),
                 &fit->lights[reference]);
}

/* The correlation of a view's steps in lightness from tile to tile with those of a reference. */
static float agreement_of(tile_grid grid) {
    double own = 1e-9, other = 1e-9, both = 0;
    int count = 0;
    const int apart = TILE_SIDE / TILE_STEP;
    for (int row = apart; row < grid.rows; row++)
        for (int column = apart; column < grid.columns; column++)
            for (int down = 0; down < 2; down++) {
                const tile *to = &grid.tiles[row * grid.columns + column],
                           *from = to - apart * (down ? grid.columns : 1);
                if (isnan(to->predicted) || isnan(from->predicted))
                    continue;
                /* A few strong edges must not decide. */
                const double seen = vlp_clampf(to->seen.x - from->seen.x, -0.2F, 0.2F),
                             expected = vlp_clampf(to->predicted - from->predicted, -0.2F, 0.2F);
                own += seen * seen;
                other += expected * expected;
                both += seen * expected;
                count++;
            }
    return count < LEAST_STEPS || fmax(own, other) < count * PLAIN_STEP * PLAIN_STEP
               ? NAN
               : (float)(both / sqrt(own * other));
}

static void compare_view(change_state *work, vlp_stage stage, int view, int reach,
                         evidence_memory memory, fitting fit) {
    vlp_machine *machine = work->machine;
    const device_view *own = &work->later.photos.views[view];
    const int width = own->optics.width, height = own->optics.height;
    fit.columns = (width - 1) / TILE_STEP + 1;
    fit.rows = (height - 1) / TILE_STEP + 1;
    evidence_constants frame = {*own,
                                work->earlier_neighbours[view],
                                compares_in_colour(work, view),
                                reach,
                                fit.columns,
                                fit.rows,
                                view * MOST_REFERENCES};
    const int references = 1 + frame.earlier.count;
    vlp_machine_launch(machine, vlp_stage_part(stage, 0, 0.1), &evidence_warp_kernel, &frame,
                       &memory, (vlp_extent){width, height, 1});
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.1, 0.5), &evidence_align_kernel, &frame,
                       &memory, (vlp_extent){fit.columns, fit.rows, references});
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.5, 0.5), &evidence_predict_kernel, &frame,
                       &memory, (vlp_extent){fit.columns, fit.rows, references});
    if (!vlp_machine_download(machine, fit.tiles, memory.tiles, 0,
                              (size_t)references * (size_t)(fit.columns * fit.rows) * sizeof(tile)))
        return;
    vlp_machine_for(machine, vlp_stage_part(stage, 0.5, 0.6), references, fit_reference, &fit);
    work->agreements[view] = agreement_of(grid_of(&fit, 0));
    /* A photograph that shows something else gets tolerances so wide that it would explain
     * anything. */
    for (int reference = 1; reference < references; reference++) {
        fit.lights[reference].unfit =
            agreement_of(grid_of(&fit, reference)) < LEAST_EARLIER_SHARE * work->agreements[view];
        fit.lights[reference].in_colour = frame.in_colour;
    }
    vlp_machine_upload(machine, work->lights, (size_t)frame.first_light * sizeof(lighting),
                       fit.lights, (size_t)references * sizeof(lighting));
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.6, 0.8), &evidence_relight_kernel, &frame,
                       &memory, (vlp_extent){width, height, 1 + references});
    vlp_machine_launch(machine, vlp_stage_part(stage, 0.8, 1), &evidence_compare_kernel, &frame,
                       &memory, (vlp_extent){width, height, 1});
}

void evidence_gather(change_state *work, vlp_stage stage, int reach) {
    vlp_machine *machine = work->machine;
    const vlp_backend backend = machine->run->backend;
    const view_set *photos = &work->later.photos;
    const size_t references =
        1 + (size_t)vlp_min(work->earlier.photos.count, MOST_EARLIER_NEIGHBOURS);
    const size_t plane_bytes =
        (1 + references) * (size_t)photos->width * (size_t)photos->height * sizeof(vlp_vec);
    const size_t tiles = references * (size_t)(photos->width / TILE_STEP + 1) *
                         (size_t)(photos->height / TILE_STEP + 1);
    work->agreements = vlp_machine_take(machine, (size_t)photos->count * sizeof(float), VLP_CPU);
    work->tones = vlp_machine_take(machine, photos->pixels * sizeof *work->tones, backend);
    work->probabilities =
        vlp_machine_take(machine, photos->pixels * sizeof *work->probabilities, backend);
    work->lights = vlp_machine_take(
        machine, (size_t)photos->count * MOST_REFERENCES * sizeof(lighting), backend);
    const evidence_memory memory = {.colours = photos->colours,
                                    .predictions = work->later.predictions,
                                    .later_surface = work->later_surface,
                                    .earlier_views = work->earlier.photos.device_views,
                                    .earlier_colours = work->earlier.photos.colours,
                                    .earlier_predictions = work->earlier.predictions,
                                    .warped = vlp_machine_take(machine, plane_bytes, backend),
                                    .relit = vlp_machine_take(machine, plane_bytes, backend),
                                    .tiles =
                                        vlp_machine_take(machine, tiles * sizeof(tile), backend),
                                    .lights = work->lights,
                                    .tones = work->tones,
                                    .evidence = work->probabilities};
    const fitting fit = {.tiles = vlp_machine_take(machine, tiles * sizeof(tile), VLP_CPU),
                         .weights = vlp_machine_take(machine, tiles * sizeof(float), VLP_CPU),
                         .lights =
                             vlp_machine_take(machine, references * sizeof(lighting), VLP_CPU)};
    for (int view = 0; vlp_machine_works(machine) && view < photos->count; view++)
        compare_view(work, vlp_stage_step(stage, view, photos->count), view, reach, memory, fit);
    const void *spent[] = {memory.warped, memory.relit, memory.tiles,
                           fit.tiles,     fit.weights,  fit.lights};
    for (size_t index = 0; index < sizeof spent / sizeof *spent; index++)
        vlp_machine_release(machine, spent[index]);
}
