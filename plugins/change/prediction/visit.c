#include "visit.h"

#include "blank.h"
#include "kernels.h"

void visit_cast(vlp_machine *machine, vlp_stage stage, const packed_scene *scene, int level,
                visit *seen) {
    const view_set *photos = &seen->photos;
    seen->predictions = vlp_machine_take(
        machine, view_set_level_size(photos, level) * sizeof(prediction), machine->run->backend);
    const prediction_constants frame = {scene->format, level,
                                        origin_shift(scene->origin, photos->origin)};
    const prediction_memory memory = {SCENE_MEMORY(scene), .views = photos->device_views,
                                      .colours = photos->colours, .predictions = seen->predictions};
    vlp_machine_launch(machine, stage, &prediction_cast_kernel, &frame, &memory,
                       view_set_extent(photos, level));
}

void visit_fill_holes(vlp_machine *machine, vlp_stage stage, visit *seen,
                      const prediction *others) {
    const view_set *photos = &seen->photos;
    const prediction_constants frame = {0};
    const prediction_memory memory = {
        .views = photos->device_views,
        .colours = photos->colours,
        .predictions = seen->predictions,
        .others = others,
        .filled =
            vlp_machine_take(machine, photos->pixels * sizeof(prediction), machine->run->backend)};
    vlp_machine_launch(machine, stage, &prediction_fill_holes_kernel, &frame, &memory,
                       view_set_extent(photos, 0));
    vlp_machine_release(machine, seen->predictions);
    seen->predictions = memory.filled;
}

surface_samples *visit_sample_surface(vlp_machine *machine, const visit *seen) {
    const view_set *photos = &seen->photos;
    surface_samples *samples =
        vlp_machine_take(machine, (size_t)photos->count * sizeof *samples, VLP_CPU);
    prediction *line = vlp_machine_take(machine, (size_t)photos->width * sizeof *line, VLP_CPU);
    for (int index = 0; vlp_machine_works(machine) && index < photos->count; index++) {
        const device_view *view = &photos->views[index];
        surface_samples *surface = &samples[index];
        *surface = (surface_samples){0};
        for (int row = 0; row < SAMPLE_SIDE; row++) {
            const int y = (2 * row + 1) * view->optics.height / (2 * SAMPLE_SIDE);
            if (!vlp_machine_download(machine, line, seen->predictions,
                                      view_index(view, 0, 0, y) * sizeof *line,
                                      (size_t)view->optics.width * sizeof *line))
                break;
            for (int column = 0; column < SAMPLE_SIDE; column++) {
                const int x = (2 * column + 1) * view->optics.width / (2 * SAMPLE_SIDE);
                surface->colourful |= has_hue(line[x].colour);
                if (line[x].range > 0)
                    surface->points[surface->count++] = vlp_vec_advance(
                        view_centre(view), view_direction(view, 0, x, y), line[x].range);
            }
        }
    }
    vlp_machine_release(machine, line);
    return samples;
}

/* From 0 to 1: how well `other` stands in for `view` at a point. */
static float view_similarity(const device_view *view, const device_view *other, vlp_vec point,
                             const neighbour_search *wanted) {
    const vlp_vec own = vlp_vec_sub(point, view_centre(view)),
                  theirs = vlp_vec_sub(point, view_centre(other));
    float pixel[2];
    if (!view_project(other, theirs, pixel))
        return 0;
    const float angle =
        atan2f(vlp_vec_length(vlp_vec_cross(own, theirs)), vlp_vec_dot(own, theirs));
    const float detail =
        other->optics.fx * vlp_vec_length(own) / (view->optics.fx * vlp_vec_length(theirs));
    return angle < wanted->least_angle || angle > wanted->most_angle
               ? 0
               : fminf(detail, 1) / (1 + 10 * angle * angle);
}

neighbour_list choose_neighbours(const device_view *view, const surface_samples *surface,
                                 const neighbour_search *wanted) {
    const device_view *candidates = wanted->views;
    neighbour_list chosen = {0};
    float covered[SAMPLE_POINTS] = {0};
    while (chosen.count < wanted->most) {
        int best = -1;
        float best_gain = 0;
        for (int other = 0; other < wanted->count; other++) {
            bool taken = wanted->excluded && wanted->excluded[other];
            for (int index = 0; index < chosen.count; index++)
                taken |= chosen.views[index] == other;
            float gain = 0;
            for (int point = 0; !taken && point < surface->count; point++)
                gain += view_similarity(view, &candidates[other], surface->points[point], wanted) /
                        (0.3F + covered[point]);
            if (gain > best_gain) {
                best = other;
                best_gain = gain;
            }
        }
        if (best < 0)
            break;
        chosen.views[chosen.count++] = best;
        for (int point = 0; point < surface->count; point++)
            covered[point] +=
                view_similarity(view, &candidates[best], surface->points[point], wanted);
    }
    return chosen;
}
