#include "objects.h"

#include "flaws.h"
#include "pieces.h"

static const double SMALL_PATCH = 80, LARGE_PATCH = 1000;
static const float LEAST_CONFIDENCE = 0.3F, LEAST_LONE_CONFIDENCE = 0.5F;
/* How well the outlines alone place a surface. */
static const float UNSHAPED_PIXELS = 5;
/* So many of the views that show an object carve its volume. */
enum { MOST_CARVERS = 8 };

/* The regions that show one thing. */
typedef struct object {
    const change_state *work;
    const view_regions *views;
    const pixel_arrays *all;
    const earlier_arrays *earlier;
    region **regions; /* in order of their views */
    int count;
    region_features sums;
    change_kind kind;
    bool has_shape; /* the scenes show its surface and the ground */
    int carvers[MOST_CARVERS], carver_count;
} object;

static bool starts_view(const object *group, int index) {
    return !index || group->regions[index]->view != group->regions[index - 1]->view;
}

static int count_views(const object *group) {
    int views = 0;
    for (int index = 0; index < group->count; index++)
        views += starts_view(group, index);
    return views;
}

/* Each view takes away a part of the doubt, and a small patch takes less. */
static float confidence_in(const object *group, const region_features *sums) {
    const double innocent = innocent_excess(sums);
    double doubt = 1, pixels = 0, excess = 0;
    for (int index = 0; index < group->count; index++) {
        pixels += group->regions[index]->sums.pixels;
        excess += group->regions[index]->sums.excess;
        if (index + 1 == group->count || starts_view(group, index + 1)) {
            doubt *= 1 - fmin(fmax(excess - innocent * pixels, 0), pixels) / (pixels + SMALL_PATCH);
            pixels = excess = 0;
        }
    }
    return (float)(1 - doubt);
}

/* One view is enough only where no other could see the place. Among overlapping views that is at
 * the scene's edge, whose flaws are mostly small. */
static float least_confidence(const object *group, const region_features *sums) {
    if (count_views(group) > 1 || !group->work->later_neighbours[group->regions[0]->view].count)
        return LEAST_CONFIDENCE;
    return sums->voters > 0.75 * sums->pixels ? INFINITY
           : sums->pixels > LARGE_PATCH       ? LEAST_CONFIDENCE
                                              : LEAST_LONE_CONFIDENCE;
}

static void choose_carvers(object *group) {
    const int views = count_views(group), wanted = vlp_min(views, MOST_CARVERS);
    for (int index = 0, seen = 0; index < group->count; index++)
        if (starts_view(group, index) && seen++ * wanted >= group->carver_count * views)
            group->carvers[group->carver_count++] = group->regions[index]->view;
}

/* The views that have a point within the object's outline, less those that do not. */
static int outline_votes(const object *group, vlp_vec point, int ignored) {
    int balance = 0;
    for (int index = 0; index < group->carver_count; index++) {
        const int view = group->carvers[index];
        if (view == ignored)
            continue;
        const region *there =
            region_at(&group->work->later.photos.views[view], &group->views[view], point);
        balance += there && there->group == group->regions[0]->group ? 1 : -1;
    }
    return balance;
}

/* The ranges at a pixel of the thing's surface, and of what the other visit has there. */
static void ranges_at(const object *group, size_t pixel, float *surface, float *ground) {
    const prediction ahead = group->all->predictions[pixel];
    const float earlier = ahead.colour == GUESSED ? 0 : ahead.range,
                later = group->all->shapes ? group->all->shapes[pixel].range : 0;
    *surface = group->kind == ADDED ? later : earlier;
    *ground = group->kind == ADDED ? earlier : later;
}

/* A point is outside if the views see past it. */
static bool holds(const void *context, vlp_vec point) {
    const object *group = context;
    if (outline_votes(group, point, -1) < (group->carver_count < 3))
        return false;
    int past = 0, hidden = 0;
    for (int index = 0; group->has_shape && index < group->carver_count; index++) {
        const device_view *view = &group->work->later.photos.views[group->carvers[index]];
        const vlp_vec offset = view_offset(view, point);
        float at[2], surface, ground;
        if (!view_project(view, offset, at))
            continue;
        ranges_at(group, view_index_at(view, 0, at[0], at[1]), &surface, &ground);
        past += surface > vlp_vec_length(offset);
        hidden += surface > 0 && surface <= vlp_vec_length(offset);
    }
    return 2 * past <= hidden;
}

/* Lists the points that the other views confirm and the ground behind them, and sums their tones.
 */
static void gather_points(const object *group, thing *made, vlp_vec *behind, surroundings *about) {
    for (int index = 0; index < group->count; index++) {
        region *patch = group->regions[index];
        const device_view *view = &group->work->later.photos.views[patch->view];
        patch->confirmed = 0;
        for (int point = 0; point < patch->count; point++) {
            const size_t pixel = view->first_pixel + (size_t)patch->pixels[point];
            float surface, ground;
            ranges_at(group, pixel, &surface, &ground);
            /* The outline is wider than the thing, and takes in some ground. */
            const bool is_ground =
                group->has_shape &&
                !(surface > 0 &&
                  (ground <= 0 ||
                   ground - surface > SIGNIFICANT_RISE * group->all->shapes[pixel].deviation));
            if (is_ground || outline_votes(group, patch->points[point], patch->view) < 0)
                continue;
            const tone_pair pair = group->all->tones[pixel];
            made->tone = vlp_vec_add(
                made->tone, tone_unpack(group->kind == REMOVED ? pair.expected : pair.seen));
            patch->confirmed++;
            made->points[made->count++] = patch->points[point];
            if (ground > 0)
                behind[about->ground_count++] =
                    vlp_vec_advance(view_centre(view),
                                    vlp_vec_unit(view_offset(view, patch->points[point])), ground);
        }
    }
}

/* The view with the most confirmed pixels. Those of a region that takes in something else count for
 * less, and those that the picture's edge cuts count half. */
static void choose_best_view(const object *group, thing *made) {
    const view_set *photos = &group->work->later.photos;
    double best = -1, pixels = 0;
    int32_t crop[4] = {0};
    for (int index = 0; index < group->count; index++) {
        const region *patch = group->regions[index];
        const vlp_optics *optics = &photos->views[patch->view].optics;
        const bool is_first = starts_view(group, index);
        made->views[patch->view] = 1;
        pixels = pow(patch->confirmed, 3) / pow(patch->count, 2) + (is_first ? 0 : pixels);
        for (int side = 0; side < 4; side++)
            if (is_first || (patch->crop[side] < crop[side]) == (side < 2))
                crop[side] = patch->crop[side];
        const bool is_cut =
            !crop[0] || !crop[1] || crop[2] == optics->width || crop[3] == optics->height;
        if (pixels / (1 + is_cut) <= best)
            continue;
        best = pixels / (1 + is_cut);
        made->best_view = patch->view;
        for (int side = 0; side < 4; side++)
            made->crop[side] = crop[side] * photos->shrink;
    }
}

/* `made` has room for its points and views, and `ground` for as many points. False if the object
 * is too doubtful to be listed. */
static bool describe(object *group, thing *made, vlp_vec *ground) {
    region_features sums = {0};
    double footprints = 0;
    for (int index = 0; index < group->count; index++) {
        features_add(&sums, &group->regions[index]->sums);
        footprints += group->regions[index]->footprint * group->regions[index]->sums.pixels;
    }
    group->sums = sums;
    made->confidence =
        confidence_in(group, &sums) *
        (1 - flaw_chance(group->work, group->earlier, group->all, group->regions, group->count));
    /* A thing is no more doubtful than any of its pieces. */
    for (int index = 0; index < group->count; index++)
        made->confidence = fmaxf(made->confidence, group->regions[index]->confidence);
    if (made->confidence < least_confidence(group, &sums))
        return false;
    made->kind = group->kind = classify_change(&sums);
    group->has_shape = shows_whole_shape(&sums);
    for (int index = 0; has_changed_shape(&sums) && index < group->count; index++)
        region_place(group->regions[index],
                     &group->work->later.photos.views[group->regions[index]->view], group->all,
                     &sums);
    made->spacing = (float)(footprints / sums.pixels);
    surroundings about = {ground, 0,
                          group->has_shape ? (float)(sums.deviation / sums.shaped)
                                           : UNSHAPED_PIXELS * made->spacing,
                          holds, group};
    choose_carvers(group);
    gather_points(group, made, ground, &about);
    if (!made->count)
        return false;
    made->tone = vlp_vec_scale(made->tone, 1 / (float)made->count);
    choose_best_view(group, made);
    thing_measure(made, &about);
    return true;
}

/* Room for the things of some regions. */
typedef struct listing {
    thing_list found;
    piece *pieces; /* one for each thing */
    vlp_vec *points, *ground;
} listing;

/* `every` has the regions of all groups. */
static void list_things(const object *every, vlp_stage stage, listing *to) {
    vlp_machine *machine = every->work->machine;
    const size_t views = (size_t)every->work->later.photos.count;
    region **regions = every->regions;
    vlp_vec *points = to->points;
    uint8_t *shown = NULL;
    to->found.count = 0;
    for (int first = 0, end = 0;
         first < every->count &&
         vlp_machine_progress(machine, vlp_stage_step(stage, first, every->count));
         first = end) {
        while (end < every->count && regions[end]->group == regions[first]->group)
            end++;
        shown = shown ? shown : vlp_machine_take(machine, views, VLP_CPU);
        if (!shown)
            break;
        object group = *every;
        group.regions += first;
        group.count = end - first;
        thing made = {.points = points, .views = memset(shown, 0, views)};
        if (describe(&group, &made, to->ground)) {
            for (int index = first; index < end; index++)
                regions[index]->confidence = made.confidence;
            to->pieces[to->found.count] =
                (piece){group.regions, group.count, group.sums, made.kind, made.box};
            to->found.list[to->found.count++] = made;
            points += made.count;
            shown = NULL;
        }
    }
}

thing_list objects_find(const change_state *work, vlp_stage stage, float threshold) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->later.photos;
    const size_t pixels = photos->pixels;
    const pixel_arrays all = {
        vlp_machine_fetch(machine, work->probabilities, pixels * sizeof(float)),
        vlp_machine_fetch(machine, work->supports, pixels * sizeof(view_support)),
        vlp_machine_fetch(machine, work->later.predictions, pixels * sizeof(prediction)),
        vlp_machine_fetch(machine, work->tones, pixels * sizeof(tone_pair)),
        work->shapes ? vlp_machine_fetch(machine, work->shapes, pixels * sizeof(later_shape))
                     : NULL};
    const view_regions *views = regions_find(work, vlp_stage_part(stage, 0, 0.6), &all, threshold);
    int count = 0;
    region **regions =
        vlp_machine_works(machine)
            ? groups_form(work, vlp_stage_part(stage, 0.6, 0.8), views, all.shapes, &count)
            : NULL;
    size_t total = 0;
    for (int index = 0; regions && index < count; index++)
        total += (size_t)regions[index]->count;
    const earlier_arrays earlier = count ? earlier_fetch(work) : (earlier_arrays){0};
    listing made = {
        {vlp_machine_take(machine, (size_t)count * sizeof(thing), VLP_CPU), 0, photos->origin},
        vlp_machine_take(machine, (size_t)count * sizeof(piece), VLP_CPU),
        vlp_machine_take(machine, total * sizeof(vlp_vec), VLP_CPU),
        vlp_machine_take(machine, total * sizeof(vlp_vec), VLP_CPU)};
    const object every = {work, views, &all, &earlier, regions, .count = regions ? count : 0};
    list_things(&every, vlp_stage_part(stage, 0.8, 0.9), &made);
    if (pieces_join(made.pieces, made.found.count, photos->views, all.probabilities)) {
        groups_sort(regions, count);
        list_things(&every, vlp_stage_part(stage, 0.9, 1), &made);
    }
    things_arrange(made.found);
    return made.found;
}
