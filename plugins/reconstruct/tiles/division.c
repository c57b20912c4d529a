#include "division.h"

/* In a tile's pixels: a crop's edges lie on multiples of the first, so that the levels of its
 * pyramid are those of the whole picture. Matching needs the second along each side. */
enum { CROP_STEP = 16, LEAST_CROP = 96 };
/* A halo is over this share of its tile's length, and cuts lie on multiples of over the second.
 * Both are then whole trees, even of the coarsest that the tile lays out. */
static const double HALO_SHARE = 1.0 / 32, CUT_SHARE = 1.0 / 16;
/* Two halves may take at most so many times the memory of their whole. */
static const double MOST_GROWTH = 1.8;

typedef struct divider {
    vlp_machine *machine;
    vlp_stage stage;
    const division_request *request;
    division *result;
} divider;

/* Indices of sightings, in their order. */
typedef struct selection {
    uint32_t *list;
    size_t count;
} selection;

typedef struct load {
    double pixels, bytes;
    int32_t crop_count;
    bool fits;
} load;

/* The least power of two of the site's units that is at least that share of a box's length. */
static double step_for(const site *place, const exact_box *box, double share) {
    double longest = 0, step = place->unit;
    for (int axis = 0; axis < 3; axis++)
        longest = fmax(longest, box->most[axis] - box->least[axis]);
    while (step < share * longest)
        step *= 2;
    return step;
}

static exact_box add_halo(const site *place, const exact_box *core) {
    const double halo = step_for(place, core, HALO_SHARE);
    exact_box box;
    for (int axis = 0; axis < 3; axis++) {
        box.least[axis] = fmax(core->least[axis] - halo, place->region.least[axis]);
        box.most[axis] = fmin(core->most[axis] + halo, place->region.most[axis]);
    }
    return box;
}

static bool touches(const division_request *request, const sighting *seen, vlp_bounds box) {
    if (!request->crossing_from)
        return vlp_bounds_hold(box, seen->place);
    const device_view *view = &request->crossing_from[seen->view];
    float span[2];
    return vlp_bounds_clip(box, view_centre(view), view_offset(view, seen->place), span) &&
           span[0] <= 1;
}

/* Sets where a crop starts along one axis and its length, from its first and last sightings. It
 * goes on to the next ones, since the tile's edge may lie anywhere between. */
static void span_crop(const division_request *request, int first, int last, int length,
                      int32_t *start, int32_t *size) {
    const double spacing = (double)length / request->seen->side, step = CROP_STEP * request->shrink;
    const double wanted = (last - first + 2) * spacing,
                 half = fmax(wanted, LEAST_CROP * request->shrink) / 2;
    const double middle = fmax(fmin((first + last + 1) * spacing / 2, length - half), half);
    *start = (int32_t)fmax(floor((middle - half) / step) * step, 0);
    *size = (int32_t)fmin(ceil((middle + half) / step) * step, length) - *start;
}

/* What the tile about a core takes. It lists the crops too, unless `crops` is NULL. */
static load measure(const division_request *request, selection among, const exact_box *core,
                    tile_crop *crops) {
    const exact_box with_halo = add_halo(request->site, core);
    const vlp_bounds box = exact_box_rounded(&with_halo);
    const tile_costs *costs = &request->costs;
    load total = {0};
    double cells = 0;
    for (size_t index = 0; index < among.count;) {
        const int32_t view = request->seen->list[among.list[index]].view;
        int left = INT32_MAX, top = INT32_MAX, right = -1, bottom = -1;
        for (; index < among.count && request->seen->list[among.list[index]].view == view;
             index++) {
            const sighting *seen = &request->seen->list[among.list[index]];
            if (!touches(request, seen, box))
                continue;
            left = vlp_min(left, seen->column);
            right = vlp_max(right, seen->column);
            top = vlp_min(top, seen->row);
            bottom = vlp_max(bottom, seen->row);
            const double span =
                fmax(costs->cell_pixels, request->site->cell_size / seen->footprint);
            cells += vlp_bounds_hold(box, seen->place) ? seen->share / (span * span) : 0;
        }
        if (right < 0)
            continue;
        const vlp_camera *camera = request->views->list[view].camera;
        view_window window;
        span_crop(request, left, right, camera->width, &window.left, &window.width);
        span_crop(request, top, bottom, camera->height, &window.top, &window.height);
        total.pixels += (double)window.width * window.height / (request->shrink * request->shrink);
        if (crops)
            crops[total.crop_count] = (tile_crop){view, window};
        total.crop_count++;
    }
    total.bytes = fmax(costs->matching * total.pixels,
                       costs->building * total.pixels + costs->each_cell * cells);
    total.fits = total.bytes + costs->base <= request->most_bytes;
    return total;
}

/* The cut along an axis that is nearest to the mean of the sightings in a core; NaN if it is too
 * thin for one. */
static double place_cut(const division_request *request, selection among, const exact_box *core,
                        int axis) {
    const vlp_bounds box = exact_box_rounded(core);
    double sum = (core->least[axis] + core->most[axis]) / 2, count = 1;
    for (size_t index = 0; index < among.count; index++) {
        const vlp_vec place = request->seen->list[among.list[index]].place;
        if (vlp_bounds_hold(box, place)) {
            sum += axis == 0 ? place.x : axis == 1 ? place.y : place.z;
            count++;
        }
    }
    const double step = step_for(request->site, core, CUT_SHARE),
                 zero = request->site->region.least[axis];
    const double first = ceil((core->least[axis] - zero) / step + 0.49),
                 last = floor((core->most[axis] - zero) / step - 0.49);
    return first > last ? NAN
                        : zero + step * fmin(fmax(round((sum / count - zero) / step), first), last);
}

/* False if no cut is worth making. */
static bool halve(const division_request *request, selection among, const exact_box *core,
                  load whole, exact_box halves[2]) {
    double least = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        exact_box parts[2] = {*core, *core};
        parts[0].most[axis] = parts[1].least[axis] = place_cut(request, among, core, axis);
        if (isnan(parts[0].most[axis]))
            continue;
        const load first = measure(request, among, &parts[0], NULL),
                   second = measure(request, among, &parts[1], NULL);
        const double score = hypot(first.bytes, second.bytes);
        if (score < least && first.bytes + second.bytes <= MOST_GROWTH * whole.bytes) {
            least = score;
            memcpy(halves, parts, sizeof parts);
        }
    }
    return isfinite(least);
}

static selection select_for(const divider *work, selection among, const exact_box *core) {
    const exact_box with_halo = add_halo(work->request->site, core);
    const vlp_bounds box = exact_box_rounded(&with_halo);
    selection chosen = {
        vlp_machine_take(work->machine, (among.count + 1) * sizeof(uint32_t), VLP_CPU), 0};
    for (size_t index = 0; chosen.list && index < among.count; index++)
        if (touches(work->request, &work->request->seen->list[among.list[index]], box))
            chosen.list[chosen.count++] = among.list[index];
    return chosen;
}

static void add_tile(const divider *work, selection among, const exact_box *core, load own) {
    division *result = work->result;
    if (result->tiles) {
        measure(work->request, among, core, result->crops + result->crop_count);
        result->tiles[result->tile_count] =
            (planned_tile){*core, add_halo(work->request->site, core), own.pixels,
                           result->crop_count, own.crop_count};
    }
    result->tile_count++;
    result->crop_count += own.crop_count;
}

/* NOLINTNEXTLINE(misc-no-recursion): each call halves a box, down to the site's unit. */
static void divide(const divider *work, selection outer, const exact_box *core) {
    const selection among = select_for(work, outer, core);
    if (!vlp_machine_progress(work->machine, work->stage))
        return;
    const load own = measure(work->request, among, core, NULL);
    exact_box halves[2] = {*core, *core};
    if (!own.fits && halve(work->request, among, core, own, halves)) {
        divide(work, among, &halves[0]);
        divide(work, among, &halves[1]);
    } else if (own.crop_count) {
        add_tile(work, among, core, own);
    }
    vlp_machine_release(work->machine, among.list);
}

void division_make(vlp_machine *machine, vlp_stage stage, const division_request *request,
                   division *result) {
    const size_t count = request->seen->count;
    const selection all = {vlp_machine_take(machine, (count + 1) * sizeof(uint32_t), VLP_CPU),
                           count};
    for (size_t index = 0; all.list && index < count; index++)
        all.list[index] = (uint32_t)index;
    result->tile_count = result->crop_count = 0;
    divide(&(divider){machine, stage, request, result}, all, &request->site->region);
    vlp_machine_release(machine, all.list);
}
