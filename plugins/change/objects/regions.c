#include "regions.h"

#include "basins.h"
#include <common/util/quantiles.h>

enum { LEAST_PIXELS = 10, NO_REGION = -1, RIM = 2, RANGE_SAMPLES = 256 };

/* A region starts above the threshold and goes on down to this part of it, so as to be whole. */
static const float FRINGE = 0.8F;
/* In lightness. An outline is no clearer for a greater step. */
static const float CLEAR_STEP = 0.4F;
static const int SIDES[4][2] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};

/* One view's arrays, on the CPU. */
typedef struct view_arrays {
    const device_view *view;
    const float *probabilities;
    const view_support *supports;
    const prediction *predictions;
    const tone_pair *tones;
    const later_shape *shapes;
    int32_t *peaks, *labels, *members;
} view_arrays;

static int32_t pixel_at(const view_arrays *arrays, int x, int y) {
    const int width = arrays->view->optics.width;
    return vlp_clamp(y, 0, arrays->view->optics.height - 1) * width + vlp_clamp(x, 0, width - 1);
}

/* Labels the basin of a peak, lists its pixels in `members`, and gives their number. */
static int flood(const view_arrays *arrays, int32_t peak, int32_t label) {
    const int width = arrays->view->optics.width;
    int count = 1;
    arrays->members[0] = peak;
    arrays->labels[peak] = label;
    for (int done = 0; done < count; done++)
        for (int around = 0; around < 9; around++) {
            const int32_t from = arrays->members[done];
            const int32_t next =
                pixel_at(arrays, from % width + around % 3 - 1, from / width + around / 3 - 1);
            if (arrays->peaks[next] == peak && arrays->labels[next] != label) {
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
    const int x = pixel % arrays->view->optics.width, y = pixel / arrays->view->optics.width;
    const int32_t peak = arrays->peaks[pixel];
    for (int side = 0; side < 4; side++) {
        const int across = SIDES[side][0], down = SIDES[side][1];
        const int32_t outer = pixel_at(arrays, x + (RIM + 1) * across, y + (RIM + 1) * down);
        if (arrays->peaks[pixel_at(arrays, x + across, y + down)] == peak ||
            arrays->peaks[outer] == peak || isnan(arrays->probabilities[outer]))
            continue;
        const int32_t deep = pixel_at(arrays, x - RIM * across, y - RIM * down);
        const tone_pair in = arrays->tones[arrays->peaks[deep] == peak ? deep : pixel],
                        out = arrays->tones[outer];
        sums->rim++;
        const vlp_vec step = vlp_vec_sub(tone_surprise(in), tone_surprise(out));
        sums->rim_step += vlp_vec_length(vlp_vec_of(step.x / 2, step.y, step.z));
        sums->seen_outline += edge_between(in.seen, out.seen);
        sums->expected_outline += edge_between(in.expected, out.expected);
    }
}

static void add_shape(const view_arrays *arrays, int32_t pixel, region_features *sums) {
    float rise = shape_rise(arrays->predictions[pixel], arrays->shapes[pixel]);
    if (isnan(rise)) {
        if (!(arrays->tones[pixel].seen & NEW_SHAPE))
            return;
        rise = INFINITY; /* it stands before the sky */
    }
    sums->shaped++;
    sums->risen += rise > SIGNIFICANT_RISE;
    sums->sunk += rise < -SIGNIFICANT_RISE;
    sums->deviation += arrays->shapes[pixel].deviation;
}

static void add_step(const view_arrays *arrays, int32_t from, int32_t to, float most,
                     step_products *sums) {
    const tone_pair first = arrays->tones[from], second = arrays->tones[to];
    const float seen =
        vlp_clampf(tone_unpack(second.seen).x - tone_unpack(first.seen).x, -most, most);
    const float expected =
        vlp_clampf(tone_unpack(second.expected).x - tone_unpack(first.expected).x, -most, most);
    sums->seen += seen * seen;
    sums->expected += expected * expected;
    sums->shared += seen * expected;
}

static void add_pattern(const view_arrays *arrays, int32_t pixel, region_features *sums) {
    const int x = pixel % arrays->view->optics.width, y = pixel / arrays->view->optics.width;
    for (int down = 0; down < 2; down++) {
        const int32_t last = pixel_at(arrays, x - RIM * (1 - down), y - RIM * down),
                      next = pixel_at(arrays, x + RIM * (1 - down), y + RIM * down);
        if (arrays->labels[next] == arrays->labels[pixel])
            add_step(arrays, pixel, next, INFINITY, &sums->pattern);
        if (!isnan(arrays->probabilities[last]) && !isnan(arrays->probabilities[next]))
            add_step(arrays, last, next, CLEAR_STEP, &sums->layout);
    }
}

static region_features sum_features(const view_arrays *arrays, int count, float threshold) {
    region_features sums = {.pixels = count};
    for (int index = 0; index < count; index++) {
        const int32_t pixel = arrays->members[index];
        const view_support *support = &arrays->supports[pixel];
        sums.excess += fmaxf(arrays->probabilities[pixel] - threshold, 0) / (1 - threshold);
        sums.on_surface += support->on_surface;
        sums.in_front += support->in_front;
        sums.voters += support->voters;
        sums.alike += support->alike;
        sums.alike_anywhere += fmaxf(support->alike, support->alike_in_front);
        sums.seen = vlp_vec_add(sums.seen, tone_unpack(arrays->tones[pixel].seen));
        sums.expected = vlp_vec_add(sums.expected, tone_unpack(arrays->tones[pixel].expected));
        add_outline(arrays, pixel, &sums);
        add_pattern(arrays, pixel, &sums);
        if (arrays->shapes)
            add_shape(arrays, pixel, &sums);
    }
    return sums;
}

static void list_pixels(const view_arrays *arrays, region *patch) {
    const int width = arrays->view->optics.width;
    for (int index = 0; index < patch->count; index++) {
        const int32_t pixel = arrays->members[index], at[2] = {pixel % width, pixel / width};
        patch->pixels[index] = pixel;
        for (int axis = 0; axis < 2; axis++) {
            patch->crop[axis] = index ? vlp_min(patch->crop[axis], at[axis]) : at[axis];
            patch->crop[2 + axis] = vlp_max(patch->crop[2 + axis], at[axis] + 1);
        }
    }
}

/* 0 where the later scene was to tell, and has nothing. */
static float range_of_change(const pixel_arrays *all, size_t pixel, change_place place) {
    return place == ON_LATER_SURFACE    ? all->shapes[pixel].range
           : place == WHERE_VIEWS_AGREE ? all->supports[pixel].range
                                        : all->predictions[pixel].range;
}

void region_place(region *patch, const device_view *view, const pixel_arrays *all,
                  const region_features *sums) {
    const change_place place = place_of_change(sums);
    const int wanted = vlp_min(patch->count, RANGE_SAMPLES);
    float ranges[RANGE_SAMPLES];
    size_t count = 0;
    for (int64_t index = 0; index < wanted; index++) {
        const size_t pixel =
            view->first_pixel + (size_t)patch->pixels[index * patch->count / wanted];
        const float range = range_of_change(all, pixel, place);
        ranges[count++] = range > 0 ? range : all->supports[pixel].range;
    }
    sort_floats(ranges, count);
    /* Ranges are held near their median, so that the rim and stray votes cannot stretch the region.
     */
    const float middle = ranges[count / 2],
                slack = 1.5F * (ranges[3 * count / 4] - ranges[count / 4]);
    patch->footprint = middle / view->optics.fx;
    for (int index = 0; index < patch->count; index++) {
        const int32_t pixel = patch->pixels[index];
        const float range = range_of_change(all, view->first_pixel + (size_t)pixel, place);
        patch->points[index] = vlp_vec_advance(
            view_centre(view),
            view_direction(view, 0, pixel % view->optics.width, pixel / view->optics.width),
            range > 0 ? vlp_clampf(range, middle - slack, middle + slack) : middle);
    }
}

/* Sets the region that each one meets at the highest neck. */
static void find_necks(const view_arrays *arrays, view_regions found) {
    const int width = arrays->view->optics.width;
    for (region *patch = found.list; patch < found.list + found.count; patch++) {
        float highest = 0;
        for (int index = 0; index < 4 * patch->count; index++) {
            const int32_t pixel = patch->pixels[index / 4];
            const int32_t next = pixel_at(arrays, pixel % width + SIDES[index % 4][0],
                                          pixel / width + SIDES[index % 4][1]);
            if (found.labels[next] >= 0 && found.labels[next] != found.labels[pixel] &&
                arrays->probabilities[next] > highest) {
                highest = arrays->probabilities[next];
                patch->touching = &found.list[found.labels[next]];
            }
        }
    }
}

static view_regions find_in_view(vlp_machine *machine, const pixel_arrays *all, view_arrays arrays,
                                 int view, float threshold) {
    const int32_t pixels = arrays.view->optics.width * arrays.view->optics.height;
    size_t marked = 0;
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        marked += arrays.probabilities[pixel] > FRINGE * threshold;
    view_regions found = {
        vlp_machine_take(machine, (size_t)pixels * sizeof(int32_t), VLP_CPU),
        vlp_machine_take(machine, marked / LEAST_PIXELS * sizeof(region), VLP_CPU), 0};
    vlp_vec *points = vlp_machine_take(machine, marked * sizeof *points, VLP_CPU);
    int32_t *listed = vlp_machine_take(machine, marked * sizeof *listed, VLP_CPU);
    if (!vlp_machine_works(machine))
        return found;
    arrays.labels = found.labels;
    basins_find(arrays.probabilities, arrays.view->optics.width, arrays.view->optics.height,
                FRINGE * threshold, arrays.peaks, arrays.members);
    for (int32_t pixel = 0; pixel < pixels; pixel++)
        arrays.labels[pixel] = NO_REGION;
    for (int32_t pixel = 0; pixel < pixels; pixel++) {
        const int count = arrays.peaks[pixel] == pixel && arrays.probabilities[pixel] > threshold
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
                          .points = points,
                          .pixels = listed};
        list_pixels(&arrays, patch);
        region_place(patch, arrays.view, all, &patch->sums);
        listed += count;
        points += count;
    }
    find_necks(&arrays, found);
    return found;
}

view_regions *regions_find(const change_state *work, vlp_stage stage, const pixel_arrays *all,
                           float threshold) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->later.photos;
    view_regions *found = vlp_machine_take(machine, (size_t)photos->count * sizeof *found, VLP_CPU);
    const size_t bytes = (size_t)photos->width * (size_t)photos->height * sizeof(int32_t);
    int32_t *peaks = vlp_machine_take(machine, bytes, VLP_CPU),
            *members = vlp_machine_take(machine, bytes, VLP_CPU);
    for (int view = 0; view < photos->count &&
                       vlp_machine_progress(machine, vlp_stage_step(stage, view, photos->count));
         view++) {
        const size_t first = photos->views[view].first_pixel;
        const view_arrays arrays = {&photos->views[view],
                                    all->probabilities + first,
                                    all->supports + first,
                                    all->predictions + first,
                                    all->tones + first,
                                    all->shapes ? all->shapes + first : NULL,
                                    peaks,
                                    NULL,
                                    members};
        found[view] = find_in_view(machine, all, arrays, view, threshold);
    }
    return found;
}
