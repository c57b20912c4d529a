#include "partners.h"

#include <common/util/quantiles.h>

/* Partners are judged on probes: points on a grid of the view's rays, at ranges that are either
 * guessed or found by a first match. */
enum { GUESS_SIDE = 4, GUESS_RANGES = 24, FOUND_SIDE = 19, MOST_PROBES = 384, LEAST_FOUND = 8 };

typedef struct choice {
    const view_set *photos;
    const surfel *found;
    int level;
    partner_list *partners;
    float *merits; /* for each worker, view and probe */
} choice;

typedef struct probes {
    int count;
    vlp_vec offset[MOST_PROBES]; /* from the view's centre */
} probes;

static float baseline_between(const view_set *photos, int view, int other) {
    return vlp_vec_length(view_shift(&photos->views[view], &photos->views[other]));
}

/* The least and greatest distances to other cameras, leaving out any that almost coincides with
 * this one or strays far from the rest. Both are 0 if there are none. */
static void span_baselines(const view_set *photos, int index, float *sorted, float span[2]) {
    size_t count = 0;
    for (int other = 0; other < photos->count; other++)
        if (baseline_between(photos, index, other) > 0)
            sorted[count++] = baseline_between(photos, index, other);
    sort_floats(sorted, count);
    span[0] = span[1] = 0;
    for (size_t rank = 0; rank < count && sorted[rank] <= 20 * sorted[count / 2]; rank++) {
        if (span[0] == 0 && sorted[rank] > sorted[count / 2] / 1000)
            span[0] = sorted[rank];
        span[1] = sorted[rank];
    }
}

/* Places probes from about the shortest baseline to far beyond the longest. */
static void guess_probes(const view_set *photos, int index, float *scratch, probes *points) {
    const device_view *view = &photos->views[index];
    float span[2];
    span_baselines(photos, index, scratch, span);
    const float nearest = span[0], farthest = span[1];
    for (int ray = 0; farthest > 0 && ray < GUESS_SIDE * GUESS_SIDE; ray++) {
        const vlp_vec direction = view_direction(
            view, 0, view->optics.width * (2 * (ray % GUESS_SIDE) + 1) / (2 * GUESS_SIDE),
            view->optics.height * (2 * (ray / GUESS_SIDE) + 1) / (2 * GUESS_SIDE));
        for (int step = 0; step < GUESS_RANGES; step++) {
            const float share = (float)step / (GUESS_RANGES - 1);
            points->offset[points->count++] =
                vlp_vec_scale(direction, 0.7F * nearest * powf(40 * farthest / nearest, share));
        }
    }
}

static void find_probes(const choice *work, int index, probes *points) {
    const device_view *view = &work->photos->views[index];
    const int width = view->optics.width >> work->level,
              height = view->optics.height >> work->level;
    vlp_vec missed[MOST_PROBES];
    float ranges[MOST_PROBES];
    int missed_count = 0;
    for (int place = 0; place < FOUND_SIDE * FOUND_SIDE; place++) {
        const int x = width * (2 * (place % FOUND_SIDE) + 1) / (2 * FOUND_SIDE);
        const int y = height * (2 * (place / FOUND_SIDE) + 1) / (2 * FOUND_SIDE);
        const surfel piece = work->found[view_index(view, work->level, x, y)];
        const vlp_vec ray = view_direction(view, work->level, x, y);
        if (piece.weight > 0) {
            ranges[points->count] = surfel_range(piece, ray);
            points->offset[points->count++] = vlp_vec_scale(ray, surfel_range(piece, ray));
        } else {
            missed[missed_count++] = ray;
        }
    }
    /* What the first partners missed needs others, so it is probed at the ranges of the rest. */
    const int found = points->count;
    for (int ray = 0; found >= LEAST_FOUND && ray < missed_count; ray++)
        points->offset[points->count++] = vlp_vec_scale(missed[ray], ranges[ray * 37 % found]);
}

/* How well `other` suits a probe, from 0 to 1. Narrow angles measure badly and wide ones match
 * badly, as do pictures of unequal scale. */
static float merit(const device_view *view, const device_view *other, vlp_vec offset) {
    const float best_angle = 0.12F, least_angle = 0.01F, falloff = 0.25F;
    const vlp_vec theirs = vlp_vec_add(offset, view_shift(view, other));
    float pixel[2];
    if (!view_project(other, theirs, pixel))
        return 0;
    const float angle = vlp_vec_length(vlp_vec_sub(vlp_vec_unit(offset), vlp_vec_unit(theirs)));
    const float ratio =
        vlp_vec_length(offset) * other->optics.fx / (vlp_vec_length(theirs) * view->optics.fx);
    const float excess = fmaxf(angle - best_angle, 0) / falloff,
                narrow = fminf(angle / best_angle, 1);
    return angle < least_angle
               ? 0
               : narrow * narrow / (1 + excess * excess * (1 + 0.1F * excess * excess)) *
                     fminf(1.4F * fminf(ratio, 1 / ratio), 1);
}

/* How likely `other` is to see a probe, by the surface that it found in that direction. */
static float visibility(const choice *work, const device_view *view, const device_view *other,
                        vlp_vec offset) {
    const vlp_vec theirs = vlp_vec_add(offset, view_shift(view, other));
    float pixel[2];
    if (!work->found || !view_project(other, theirs, pixel))
        return 1;
    const surfel piece = work->found[view_index_at(other, work->level, pixel[0], pixel[1])];
    return !(piece.weight > 0) ? 0.7F : surfel_inverse(piece, theirs) > 1.15F ? 0.2F : 1;
}

static bool stands_apart(const view_set *photos, int index, const partner_list *partners,
                         int other) {
    for (int partner = 0; partner < partners->count; partner++)
        if (baseline_between(photos, other, partners->view[partner]) <=
            0.25F * baseline_between(photos, other, index))
            return false;
    return true;
}

/* Picks partners greedily. The probes that one covers then count less, so that the next looks
 * elsewhere. */
static void pick(const view_set *photos, int index, const float *merits, int probe_count,
                 partner_list *partners) {
    float need[MOST_PROBES];
    for (int probe = 0; probe < probe_count; probe++)
        need[probe] = 1;
    while (partners->count < MOST_PARTNERS) {
        int best = -1;
        float best_sum = 0;
        for (int other = 0; other < photos->count; other++) {
            float sum = 0;
            for (int probe = 0; probe < probe_count; probe++)
                sum += need[probe] * merits[(size_t)other * MOST_PROBES + (size_t)probe];
            if (sum > best_sum && stands_apart(photos, index, partners, other)) {
                best = other;
                best_sum = sum;
            }
        }
        if (best < 0)
            return;
        partners->view[partners->count++] = best;
        for (int probe = 0; probe < probe_count; probe++)
            need[probe] *= 1 - 0.4F * merits[(size_t)best * MOST_PROBES + (size_t)probe];
    }
}

static void choose_for_view(const void *context, int index, int worker) {
    const choice *work = context;
    const view_set *photos = work->photos;
    float *merits = work->merits + (size_t)worker * (size_t)photos->count * MOST_PROBES;
    probes points = {0};
    if (work->found)
        find_probes(work, index, &points);
    else
        guess_probes(photos, index, merits, &points);
    if (work->found && points.count < LEAST_FOUND)
        return;
    partner_list partners = {.least_inverse = INFINITY};
    for (int other = 0; other < photos->count; other++)
        for (int probe = 0; probe < points.count; probe++) {
            const float worth =
                merit(&photos->views[index], &photos->views[other], points.offset[probe]);
            const float inverse = 1 / vlp_vec_length(points.offset[probe]);
            merits[(size_t)other * MOST_PROBES + (size_t)probe] =
                worth > 0 ? worth * visibility(work, &photos->views[index], &photos->views[other],
                                               points.offset[probe])
                          : 0;
            partners.least_inverse =
                worth > 0 ? fminf(partners.least_inverse, inverse) : partners.least_inverse;
            partners.most_inverse =
                worth > 0.1F ? fmaxf(partners.most_inverse, inverse) : partners.most_inverse;
        }
    /* Probes miss what is small or hard to match, so the search goes well beyond them. */
    partners.most_inverse = 2.5F * fmaxf(partners.most_inverse, partners.least_inverse);
    partners.least_found = partners.least_inverse;
    partners.least_inverse /= 4;
    pick(photos, index, merits, points.count, &partners);
    const int typical = vlp_min(partners.count, 4);
    float nearness = 0;
    for (int partner = 0; partner < typical; partner++)
        nearness += 1 / baseline_between(photos, index, partners.view[partner]);
    partners.baseline = typical ? (float)typical / nearness : 0;
    work->partners[index] = partners;
}

void partners_choose(vlp_machine *machine, vlp_stage stage, const view_set *photos,
                     const surfel *found, int level, partner_list *partners) {
    const size_t count = (size_t)machine->run->threads * (size_t)photos->count * MOST_PROBES;
    const choice work = {photos, found, level, partners,
                         vlp_machine_take(machine, count * sizeof(float), VLP_CPU)};
    vlp_machine_for(machine, stage, photos->count, choose_for_view, &work);
    vlp_machine_release(machine, work.merits);
}
