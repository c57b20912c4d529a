#include "radiance.h"

#include "learning.h"
#include "output.h"
#include "start.h"

typedef struct effort {
    double passes, most_rays, steps;
    double leaves_a_pixel, most_leaves;
} effort;

static const effort GOOD = {30, 9e8, 4000, 0.15, 3.2e6}, BEST = {160, 5e9, 12000, 0.5, 8e6};

/* With fewer steps than this, a field would not settle. */
enum { LEAST_STEPS = 260, MOST_STEP_RAYS = 1 << 18, CPU_BATCH_RAYS = 4096, OUTLINE_POINTS = 4000 };

/* Of a pixel's colour and surfel. */
enum { PIXEL_BYTES = 20 };
enum { BASE_LEAVES = RADIANCE_BASE_BYTES / FIELD_BYTES_PER_LEAF };
/* An overview's region is at most so many of its units long. */
enum { REGION_UNITS = 128 };

double radiance_bytes_a_pixel(bool is_best, double pixels) {
    const effort *wanted = is_best ? &BEST : &GOOD;
    const double leaves = fmin(wanted->leaves_a_pixel, wanted->most_leaves / pixels);
    return PIXEL_BYTES + FIELD_BYTES_PER_LEAF * leaves;
}

static learning_plan plan_learning(vlp_machine *machine, const view_set *photos,
                                   radiance_settings settings) {
    vlp_run *run = machine->run;
    const effort *wanted = settings.is_best ? &BEST : &GOOD;
    /* Further passes through few pictures would only fit their differences. */
    const double pixels = (double)photos->pixels,
                 passes = wanted->passes * fmin(1.1 - 0.6 * learning_caution(photos->count), 1),
                 usual = fmin(passes * pixels, wanted->most_rays);
    const double rays = isnan(settings.passes) ? usual : settings.passes * pixels;
    const double batch =
        fmin(fmax(rays / wanted->steps, fmin(pixels / 16, rays / LEAST_STEPS)), MOST_STEP_RAYS);
    const int32_t patches = (int32_t)(batch / VLP_GROUP) + 1;
    const size_t left = run->host->memory_left(run, run->backend),
                 here = run->host->memory_left(run, VLP_CPU);
    const double room = fmin((double)(left < here ? left : here) / FIELD_BYTES_PER_LEAF,
                             (double)vlp_largest_buffer(run) / 128);
    /* A batch's samples take a tenth of the memory at most, and on the CPU they fit its cache. */
    const double batch_room =
        fmin(fmin((double)left / 10, (double)vlp_largest_buffer(run) / 2) /
                 (MOST_SAMPLES * sizeof(ray_sample)),
             run->backend == VLP_CPU ? CPU_BATCH_RAYS * run->threads : MOST_STEP_RAYS) /
        VLP_GROUP;
    return (learning_plan){
        .steps = (int32_t)fmin(rays / (patches * VLP_GROUP), INT32_MAX),
        .rays = patches * VLP_GROUP,
        .batch_rays = vlp_min(patches, (int32_t)batch_room + 1) * VLP_GROUP,
        .round_rays = fmin(pixels, 2e7),
        .most_leaves = (int32_t)fmin(
            fmin(BASE_LEAVES + wanted->leaves_a_pixel * pixels, wanted->most_leaves), room),
        .least_edge = isnan(settings.cell_size) ? 0 : (float)settings.cell_size};
}

/* Drops the leaves whose centres lie outside the box. */
static void crop(radiance_field *work, vlp_stage stage, vlp_bounds box) {
    uint8_t *fates = vlp_machine_take(work->machine, (size_t)work->leaf_count, VLP_CPU);
    for (int32_t leaf = 0; fates && leaf < work->leaf_count; leaf++)
        fates[leaf] = vlp_bounds_hold(box, leaf_centre(&work->constants, work->places[leaf]))
                          ? KEEP_LEAF
                          : DROP_LEAF;
    field_reshape(work, fates);
    vlp_machine_release(work->machine, fates);
    field_rebuild(work, stage, NULL);
}

/* Gives the tiles the overview's root, and a region of whole nodes of it. */
static void settle_site(const radiance_constants *root, vlp_bounds fitted, site *place) {
    const double least[3] = {root->least.x, root->least.y, root->least.z};
    const vlp_vec size = vlp_vec_sub(fitted.most, fitted.least);
    const double longest = fmaxf(size.x, fmaxf(size.y, size.z)) * root->units;
    place->root_least = root->least;
    place->root_units = root->units;
    place->unit = ldexp(1, vlp_max(ilogb(longest / REGION_UNITS) + 1, 0)) / root->units;
    place->region = exact_box_of(fitted);
    /* Coarser faces take fewer blocks. */
    const double step = 8 * place->unit;
    for (int axis = 0; axis < 3; axis++) {
        place->region.least[axis] =
            least[axis] + step * floor((place->region.least[axis] - least[axis]) / step);
        place->region.most[axis] =
            least[axis] + step * ceil((place->region.most[axis] - least[axis]) / step);
    }
}

scene_size radiance_run(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                        const surface_samples *found, const guesses *guessed,
                        radiance_settings settings, scope *made, view_exposure *exposures) {
    vlp_vec points[OUTLINE_POINTS];
    const field_outline outline = {points,
                                   found->count < OUTLINE_POINTS ? found->count : OUTLINE_POINTS};
    for (size_t index = 0; index < outline.count; index++)
        points[index] = found->samples[index * found->count / outline.count].place;
    vlp_machine_release(machine, guessed->tiles.surfels);
    const learning_plan plan = plan_learning(machine, maps->photos, settings);
    radiance_field work = field_start(machine, vlp_stage_named(stage, "Refining", 0, 0.02), maps,
                                      guessed, outline, plan.most_leaves, made);
    if (made->kind == OVERVIEW && vlp_machine_works(machine))
        settle_site(&work.constants, found->region, &made->site);
    field_learn(&work, vlp_stage_named(stage, "Learning", 0.02, 0.96), plan, maps->photos);
    if (settings.is_boxed)
        crop(&work, vlp_stage_named(stage, "Writing", 0.96, 0.96), made->site.fitted);
    return field_write(&work, vlp_stage_named(stage, "Writing", 0.96, 1), maps->photos, exposures);
}
