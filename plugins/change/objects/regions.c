#include "regions.h"

#include <common/util/quantiles.h>

enum { LEAST_PIXELS = 10, NO_REGION = -1, UNVISITED = -2, RIM = 2 };

/* A region starts above the threshold and goes on down to this part of it, so as to be whole. */
static const float FRINGE = 0.8F;

/* One view's arrays, on the CPU. */
typedef struct view_arrays {
    const device_view *view;
    float *probabilities, *ranges;
    view_support *supports;
    prediction *predictions;
    tone_pair *tones;
    int32_t *labels, *members;
} view_arrays;

static int32_t pixel_at(const view_arrays *arrays, int x, int y) {
    const int width = arrays->view->optics.width;
    return vlp_clamp(y, 0, arrays->view->optics.height - 1) * width + vlp_clamp(x, 0, width - 1);
}

/* Labels the region that holds `start`, lists its pixels in `members`, and gives their number. */
static int flood(const view_arrays *arrays, int32_t start, int32_t label) {
    const int width = arrays->view->optics.width;
    int count = 1;
    arrays->members[0] = start;
    arrays->labels[start] = label;
    for (int done = 0; done < count; done++)
        for (int around = 0; around < 9; around++) {
            const int32_t from = arrays->members[done];
            const int32_t next =
                pixel_at(arrays, from % width + around % 3 - 1, from / width + around / 3 - 1);
            if (arrays->labels[next] == UNVISITED) {
                arrays->labels[next] = label;
                arrays->members[count++] = next;
            }
        }
    return count;
}

/* From 0 to 1. Any clear edge counts about the same, whatever its colours. */
static float edge_between(uint32_t in, uint32_t out) {
    const float contrast = tone_contrast(tone_unpack(in), tone_unpack(out));
    return contrast / (contrast + 0.15F);
}

static void add_outline(const view_arrays *arrays, int32_t pixel, region_features *sums) {
    static const int STEPS[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    const int x = pixel % arrays->view->optics.width, y = pixel / arrays->view->optics.width;
    for (int side = 0; side < 4; side++) {
        const int across = STEPS[side][0], down = STEPS[side][1];
        const int32_t outer = pixel_at(arrays, x + (RIM + 1) * across, y + (RIM + 1) * down);
        if (arrays->labels[pixel_at(arrays, x + across, y + down)] >= 0 ||
            arrays->labels[outer] >= 0 || isnan(arrays->probabilities[outer]))
            continue;
        const int32_t deep = pixel_at(arrays, x - RIM * across, y - RIM * down);
        const tone_pair in = arrays->tones[arrays->labels[deep] < 0 ? pixel : deep],
                        out = arrays->tones[outer];
        sums->seen_outline += edge_between(in.seen, out.seen);
        sums->expected_outline += edge_between(in.expected, out.expected);
    }
}

static region_features sum_features(const view_arrays *arrays, int count, float threshold) {
    region_features sums = {.pixels = count};
    for (int index = 0; index < count; index++) {
        const int32_t pixel = arrays->members[index];
        sums.excess += fmaxf(arrays->probabilities[pixel] - threshold, 0) / (1 - threshold);
        sums.on_surface += arrays->supports[pixel].on_surface;
        sums.in_front += arrays->supports[pixel].in_front;
        sums.voters += arrays->supports[pixel].voters;
        sums.alike += arrays->supports[pixel].alike;
        sums.seen = vlp_vec_add(sums.seen, tone_unpack(arrays->tones[pixel].seen));
        sums.expected = vlp_vec_add(sums.expected, tone_unpack(arrays->tones[pixel].expected));
        add_outline(arrays, pixel, &sums);
    }
    return sums;
}

static void place(const view_arrays *arrays, region *patch) {
    const bool in_front = lies_in_front(&patch->sums);
    const int width = arrays->view->optics.width;
    for (int index = 0; index < patch->count; index++) {
        const int32_t pixel = arrays->members[index];
        arrays->ranges[index] =
            in_front ? arrays->supports[pixel].range : arrays->predictions[pixel].range;
    }
    sort_floats(arrays->ranges, (size_t)patch->count);
    /* Ranges are held near their median, so that the rim and stray votes cannot stretch the region.
     */
    const float middle = arrays->ranges[patch->count / 2];
    const float slack =
        1.5F * (arrays->ranges[3 * patch->count / 4] - arrays->ranges[patch->count / 4]);
    patch->footprint = middle / arrays->view->optics.fx;
    for (int index = 0; index < patch->count; index++) {
        const int32_t pixel = arrays->members[index];
        const float range =
            in_front ? arrays->supports[pixel].range : arrays->predictions[pixel].range;
        const int32_t at[2] = {pixel % width, pixel / width};
        for (int axis = 0; axis < 2; axis++) {
            patch->crop[axis] = index ? vlp_min(patch->crop[axis], at[axis]) : at[axis];
            patch->crop[2 + axis] = vlp_max(patch->crop[2 + axis], at[axis] + 1);
        }
        patch->points[index] =
            vlp_vec_advance(view_centre(arrays->view),
                            view_direction(arrays->view, 0, pixel % width, pixel / width),
                            vlp_clampf(range, middle - slack, middle + slack));
    }
}

static view_regions find_in_view(vlp_machine *machine, view_arrays arrays, int view,
                                 float threshold) {
    const int32_t pixels = arrays.view->optics.width * arrays.view->optics.height;
    size_t marked = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        marked += arrays.probabilities[pixel] > FRINGE * threshold;
    view_regions found = {
        vlp_machine_take(machine, (size_t)pixels * sizeof(int32_t), VLP_CPU),
        vlp_machine_take(machine, marked / LEAST_PIXELS * sizeof(region), VLP_CPU), 0};
    vlp_vec *points = vlp_machine_take(machine, marked * sizeof *points, VLP_CPU);
    if (!vlp_machine_works(machine))
        return found;
    arrays.labels = found.labels;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        arrays.labels[pixel] =
            arrays.probabilities[pixel] > FRINGE * threshold ? UNVISITED : NO_REGION;
    for (int32_t pixel = 0; pixel < pixels; pixel++) {
        const int count =
            arrays.labels[pixel] == UNVISITED && arrays.probabilities[pixel] > threshold
                ? flood(&arrays, pixel, found.count)
                : 0;
        if (count < LEAST_PIXELS) {
            for (int index = 0; index < count; index++)
                arrays.labels[arrays.members[index]] = NO_REGION;
            continue;
        }
        region *patch = &found.list[found.count++];
        *patch = (region){.sums = sum_features(&arrays, count, threshold),
                          .view = view,
                          .count = count,
                          .points = points};
        place(&arrays, patch);
        points += count;
    }
    return found;
}

static bool fetch(vlp_machine *machine, const device_view *view, void *to, const void *from,
                  size_t bytes) {
    return vlp_machine_download(machine, to, from, view->first_pixel * bytes,
                                device_view_pixels(view) * bytes);
}

view_regions *regions_find(const change_state *work, vlp_stage stage, float threshold) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->later.photos;
    const size_t pixels = (size_t)photos->width * (size_t)photos->height;
    view_regions *all = vlp_machine_take(machine, (size_t)photos->count * sizeof *all, VLP_CPU);
    view_arrays arrays = {
        .probabilities = vlp_machine_take(machine, pixels * sizeof(float), VLP_CPU),
        .ranges = vlp_machine_take(machine, pixels * sizeof(float), VLP_CPU),
        .supports = vlp_machine_take(machine, pixels * sizeof(view_support), VLP_CPU),
        .predictions = vlp_machine_take(machine, pixels * sizeof(prediction), VLP_CPU),
        .tones = vlp_machine_take(machine, pixels * sizeof(tone_pair), VLP_CPU),
        .members = vlp_machine_take(machine, pixels * sizeof(int32_t), VLP_CPU)};
    for (int view = 0; view < photos->count &&
                       vlp_machine_progress(machine, vlp_stage_step(stage, view, photos->count));
         view++) {
        arrays.view = &photos->views[view];
        if (fetch(machine, arrays.view, arrays.probabilities, work->probabilities, sizeof(float)) &&
            fetch(machine, arrays.view, arrays.supports, work->supports, sizeof(view_support)) &&
            fetch(machine, arrays.view, arrays.predictions, work->later.predictions,
                  sizeof(prediction)) &&
            fetch(machine, arrays.view, arrays.tones, work->tones, sizeof(tone_pair)))
            all[view] = find_in_view(machine, arrays, view, threshold);
    }
    return all;
}

static const double CLEAR_LEAN = 0.25, LEAST_ALIKE = 0.6;

static bool is_alike(const region_features *sums) {
    return sums->alike >= LEAST_ALIKE * sums->pixels;
}

void features_add(region_features *to, const region_features *more) {
    to->pixels += more->pixels;
    to->excess += more->excess;
    to->on_surface += more->on_surface;
    to->in_front += more->in_front;
    to->voters += more->voters;
    to->alike += more->alike;
    to->seen = vlp_vec_add(to->seen, more->seen);
    to->expected = vlp_vec_add(to->expected, more->expected);
    to->seen_outline += more->seen_outline;
    to->expected_outline += more->expected_outline;
}

change_kind classify_change(const region_features *sums) {
    const double newness = (sums->seen_outline - sums->expected_outline) /
                           (sums->seen_outline + sums->expected_outline + 1e-9);
    const double lift = (sums->in_front - sums->on_surface) / sums->pixels;
    const double lean = newness + 1.5 * fmax(lift, 0);
    if (fabs(lean) < CLEAR_LEAN && is_alike(sums))
        return RECOLOURED;
    return lean > 0 ? ADDED : REMOVED;
}

bool lies_in_front(const region_features *sums) {
    return classify_change(sums) == ADDED && (sums->in_front > sums->on_surface || !is_alike(sums));
}
