#include "scale_space.h"

#include "kernels.h"

/* Of a grey picture, in its pixels. Less than Lowe's 0.5 smooths more, and finds more again. */
static const float CAMERA_BLUR = 0.35F;
/* A blob of under two grey levels in 255. Selection keeps such faint ones only in plain pictures.
 */
static const float LEAST_STRENGTH = 0.0007F;

sift_constants scale_space_plan(int width, int height, int zoom) {
    sift_constants plan = {.zoom = zoom, .least_strength = LEAST_STRENGTH};
    for (width *= zoom, height *= zoom;
         vlp_min(width, height) >= SIFT_LEAST_SIDE && plan.octave_count < SIFT_MOST_OCTAVES;
         width /= 2, height /= 2) {
        plan.octaves[plan.octave_count++] =
            (sift_octave){width, height, plan.picture_floats, plan.picture_cells};
        plan.picture_floats += SIFT_LEVELS * width * height;
        plan.picture_cells += sift_cells_along(width) * sift_cells_along(height);
    }
    return plan;
}

typedef struct blur_work {
    sift_constants constants;
    const sift_memory *memory;
    vlp_extent extent;
} blur_work;

static void blur_in_two(vlp_machine *machine, vlp_stage stage, void *context) {
    const blur_work *work = context;
    vlp_machine_launch(machine, stage, &sift_blur_down_kernel, &work->constants, work->memory,
                       work->extent);
    vlp_machine_launch(machine, stage, &sift_blur_across_kernel, &work->constants, work->memory,
                       work->extent);
}

static const char BLUR_NAME[] = "sift_blur";

#ifdef __x86_64__
static void blur_at_once(vlp_machine *machine, vlp_stage stage, void *context) {
    static const vlp_kernel fused = {.name = BLUR_NAME, .avx2 = sift_avx2_blur, .rows = 64};
    const blur_work *work = context;
    machine->status =
        vlp_launch_cpu(machine->run, stage, &fused, &work->constants, work->memory, work->extent);
}
#endif

static const vlp_routine BLUR = {BLUR_NAME, blur_in_two, .tuned_avx2 = VLP_IF_AVX2(blur_at_once)};

bool scale_space_blurs_in_two(vlp_run *run) {
    return run->backend != VLP_CPU || !vlp_uses_avx2(run) || !vlp_allows_variant(run, BLUR_NAME);
}

static double sigma_of(int level) {
    return SIFT_SIGMA * exp2((double)level / SIFT_STEPS);
}

/* Makes a level from another of its octave, whose blur is `had`. */
static void blur(vlp_machine *machine, vlp_stage stage, blur_work *work, int from, double had,
                 int to) {
    sift_constants *constants = &work->constants;
    const double variance = sigma_of(to) * sigma_of(to) - had * had;
    constants->from_level = from;
    constants->to_level = to;
    constants->radius = vlp_min((int)lround(3.5 * sqrt(variance)), SIFT_MOST_RADIUS);
    double sum = 0;
    for (int tap = -constants->radius; tap <= constants->radius; tap++)
        sum += exp(-tap * tap / (2 * variance));
    for (int tap = 0; tap <= constants->radius; tap++)
        constants->taps[tap] = (float)(exp(-tap * tap / (2 * variance)) / sum);
    vlp_machine_run(machine, stage, &BLUR, work);
}

static void start_octave(vlp_machine *machine, vlp_stage stage, blur_work *work) {
    sift_constants *constants = &work->constants;
    if (constants->octave) {
        vlp_machine_launch(machine, stage, &sift_halve_kernel, constants, work->memory,
                           work->extent);
        return;
    }
    const int zoom = constants->zoom, spare = 1;
    constants->to_level = spare;
    vlp_machine_launch(machine, stage, &sift_enlarge_kernel, constants, work->memory,
                       (vlp_extent){work->extent.x / zoom, work->extent.y / zoom, work->extent.z});
    blur(machine, stage, work, spare, CAMERA_BLUR * (float)zoom, 0);
}

void scale_space_search(vlp_machine *machine, vlp_stage stage, const sift_constants *plan,
                        const sift_memory *memory, int pictures) {
    stage.to = stage.from; /* the launches are too short to show */
    vlp_machine_fill(machine, memory->cells, 0,
                     (size_t)pictures * (size_t)plan->picture_cells * sizeof *memory->cells);
    for (int octave = 0; octave < plan->octave_count; octave++) {
        const sift_octave shape = plan->octaves[octave];
        blur_work work = {*plan, memory, {shape.width, shape.height, pictures}};
        work.constants.octave = octave;
        start_octave(machine, stage, &work);
        for (int level = 1; level < SIFT_LEVELS; level++)
            blur(machine, stage, &work, level - 1, sigma_of(level - 1), level);
        vlp_machine_launch(
            machine, stage, &sift_find_extrema_kernel, &work.constants, memory,
            (vlp_extent){shape.width - 2 * SIFT_MARGIN, shape.height - 2 * SIFT_MARGIN, pictures});
    }
}
