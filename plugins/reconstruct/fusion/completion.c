#include "completion.h"

#include "kernels.h"

/* A texel is trusted once this share of one view's rays has shown a backdrop in it, and a very
 * little if any ray has that direction. */
static const float TELLING_SHARE = 0.5F, CLOSED_TRUST = 0.002F;

/* Tells the layout where the supports go on. Each footprint is the edge of a cell. */
static surface_samples sample_extensions(vlp_machine *machine, const guesses *found) {
    enum { REACH = 3, SIDE = 2 * REACH + 1 };
    surface_samples taken = {
        .samples = vlp_machine_take(
            machine, (size_t)found->support_count * SIDE * SIDE * sizeof(surface_sample) + 1,
            VLP_CPU)};
    for (int index = 0; taken.samples && index < found->support_count; index++) {
        const support_point point = found->support_points[index];
        const float step = SUPPORT_REACH * point.range / REACH;
        for (int y = -REACH; y <= REACH; y++)
            for (int x = -REACH; x <= REACH; x++)
                if (x * x + y * y <= REACH * REACH + 1)
                    taken.samples[taken.count++] =
                        (surface_sample){moved_within(found->planes[point.plane], point.place,
                                                      step * (float)x, step * (float)y),
                                         SUPPORT_EDGE * point.range, false};
    }
    return taken;
}

void completion_start(fusion_state *work, const guesses *found) {
    const vlp_vec far = {ALL_OF_SPACE, ALL_OF_SPACE, ALL_OF_SPACE};
    work->constants.plane_count = found->plane_count;
    work->constants.support_count = found->support_count;
    work->memory.planes = vlp_machine_copy(work->machine, found->planes, sizeof found->planes);
    work->memory.support_points =
        vlp_machine_copy(work->machine, found->support_points, MOST_POINTS * sizeof(support_point));
    work->extended = sample_extensions(work->machine, found);
    work->constants.has_guesses = 1;
    work->tile_side = 1 << found->tiles.level;
    work->guessed = surface_samples_take(work->machine, &found->tiles,
                                         (vlp_bounds){vlp_vec_scale(far, -1), far});
    vlp_machine_release(work->machine, found->tiles.surfels);
    vlp_machine_release(work->machine, work->guessed.sorted);
    vlp_machine_release(work->machine, found->support_points);
}

void completion_split(fusion_state work, vlp_stage stage) {
    work.constants.stride = vlp_max((int)(0.75F * work.constants.guess_pixels), 1);
    for_each_ray(&work, stage, &fusion_split_guess_kernel, work.photos->count);
    if (work.constants.support_count)
        vlp_machine_launch(
            work.machine, stage, &fusion_split_supports_kernel, &work.constants, &work.memory,
            (vlp_extent){EXTENSION_SIDE, EXTENSION_SIDE, work.constants.support_count});
}

size_t completion_background_bytes(const fused_scene *scene) {
    const size_t side = (size_t)scene->background_side;
    return 6 * side * side * (TEXEL_SUMS * sizeof(uint64_t) + sizeof(background_texel));
}

void completion_gather_background(fusion_state *work, vlp_stage stage) {
    const int side = work->scene->background_side, count = 6 * side * side;
    vlp_machine *machine = work->machine;
    const size_t bytes = (size_t)count * TEXEL_SUMS * sizeof(uint64_t);
    work->memory.texels = vlp_machine_zeros(machine, bytes);
    work->constants.background_side = side;
    work->constants.stride = work->tile_side / 2;
    for_each_ray(work, stage, &fusion_sum_background_kernel, work->photos->count);
    /* About so many rays of a view meet one texel. */
    const float across =
        1.5F * work->photos->views[0].optics.fx / (float)(side * work->constants.stride);
    const float rays = across * across;
    const uint64_t *sums = vlp_machine_fetch(machine, work->memory.texels, bytes);
    background_texel *texels = work->scene->background =
        vlp_machine_take(machine, (size_t)count * sizeof *texels, VLP_CPU);
    for (int texel = 0; texels && texel < count; texel++, sums += TEXEL_SUMS) {
        const vlp_vec sum = {(float)sums[0], (float)sums[1], (float)sums[2]};
        const float weight = (float)sums[TEXEL_WEIGHT];
        const float open = (float)sums[TEXEL_OPEN] / (OPEN_RAY * rays * TELLING_SHARE);
        texels[texel] = (background_texel){vlp_vec_scale(sum, 1 / (255 * fmaxf(weight, 1))),
                                           fminf(open * open + (weight > 0 ? CLOSED_TRUST : 0), 1)};
    }
}
