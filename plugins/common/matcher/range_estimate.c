#include "range_estimate.h"

#include "matcher.h"
#include "plan.h"
#include "stages/probe.h"

#include <common/util/quantiles.h>
#include <voxloupe/kernel/photograph.h>

enum {
    REDUCED_WIDTH = 200,
    REDUCED_HEIGHT = 600,
    LEAST_SIDE = 24,
    MOST_SHRINK = 255,
    MOST_REACH = 256
};
enum { SPECKLE_SIZE = 24, LEAST_MATCHES = 50, LEAST_PROBES = 8 };

/* Chance matches are rare but may lie anywhere, and real scenes seldom go beyond the farthest. */
static const double TAIL = 0.002, NEGATIVE_TAIL = 0.03, MARGIN = 0.12;
static const double LEAST_MATCHED = 0.25, LEAST_ROW_OFFSET = 0.35, SLACK = 1.5;

/* A small pair is hardly reduced, so its survey costs more than its match. Where only faults are
 * sought, a glance at a smaller copy comes first. It lets less pass, and leaves any doubt to the
 * survey. */
enum { GLANCE_SHRINK = 4 };
static const double GLANCE_MATCHED = 0.5, GLANCE_ROW_OFFSET = 0.6, GLANCE_BEYOND = 0.02;

/* How much a survey reduces the pair, and what it lets pass. */
typedef struct scrutiny {
    int shrink;
    double least_matched; /* as a share of the pixels */
    double row_offset;    /* in pixels of the pair */
    double slack;         /* of the range, in reduced pixels */
} scrutiny;

static int feasible_shrink(const vlp_array images[2], int wanted) {
    const int side = vlp_min((int)images->shape.extent[0], (int)images->shape.extent[1]);
    return vlp_clamp(vlp_min(wanted, side / LEAST_SIDE), 1, MOST_SHRINK);
}

/* The range is as wide as may be, both ways, since the pair may be swapped or converge. */
static stereo_work plan_reduced(const vlp_array images[2], int shrink) {
    const int reach = vlp_min((int)images->shape.extent[1] / shrink / 2, MOST_REACH);
    stereo_settings settings = stereo_preset_settings(STEREO_FAST);
    settings.min_disparity = -reach;
    settings.levels = 2 * reach + 1;
    settings.speckle_size = SPECKLE_SIZE;
    return stereo_work_plan(&settings, images, shrink);
}

typedef struct histogram {
    int counts[2 * MOST_REACH + 1];
    int levels, zero, total;
} histogram;

/* How many matches have a disparity below this one. */
static int count_below(const histogram *matches, double disparity) {
    int count = 0;
    for (int level = 0; level < matches->levels && level - matches->zero < disparity; level++)
        count += matches->counts[level];
    return count;
}

static int quantile(const histogram *matches, double share) {
    int level = 0;
    for (int count = matches->counts[0]; count <= share * (matches->total - 1);
         count += matches->counts[level])
        level++;
    return level - matches->zero;
}

static void find_range(const histogram *matches, int shrink, int farthest,
                       stereo_range_estimate *estimate) {
    const int base = (int)floor((double)farthest / shrink);
    const bool negative = count_below(matches, base - 1) > NEGATIVE_TAIL * matches->total;
    const int low = vlp_max(quantile(matches, TAIL), negative ? -matches->zero : base);
    const int high = vlp_max(quantile(matches, 1 - TAIL), low);
    const int margin = (int)ceil(shrink * (1.5 + MARGIN * (high - low)));
    /* A little beyond, as far things in a slightly converging pair are, still has its place. */
    const int limit = quantile(matches, NEGATIVE_TAIL) < base ? farthest - 2 * shrink : farthest;
    estimate->least = negative ? low * shrink - margin : vlp_max(low * shrink - margin, limit);
    estimate->most = high * shrink + margin;
    estimate->swapped = quantile(matches, 0.9) <= base && quantile(matches, 0.5) < base - 1;
}

/* Where among the rows a probe found its patch, or NaN if it is not clear. */
static double probe_offset(const uint16_t costs[STEREO_PROBE_ROWS]) {
    int best = 0, rival = UINT16_MAX;
    for (int row = 0; row < STEREO_PROBE_ROWS; row++)
        best = costs[row] < costs[best] ? row : best;
    for (int row = 0; row < STEREO_PROBE_ROWS; row++)
        rival = abs(row - best) > 1 ? vlp_min(rival, costs[row]) : rival;
    if (best == 0 || best + 1 == STEREO_PROBE_ROWS || 3 * costs[best] + 10 > 2 * rival)
        return NAN;
    const int above = costs[best - 1] - costs[best], below = costs[best + 1] - costs[best];
    return best - STEREO_PROBE_REACH + 0.5 * (above - below) / vlp_max(above, below);
}

/* In reduced pixels, or NaN if too few probes are clear. */
static double typical_row_offset(const uint16_t *probes) {
    double offsets[STEREO_PROBE_POINTS];
    size_t count = 0;
    for (size_t probe = 0; probe < STEREO_PROBE_POINTS; probe++) {
        offsets[count] = fabs(probe_offset(probes + probe * STEREO_PROBE_ROWS));
        count += !isnan(offsets[count]);
    }
    return count >= LEAST_PROBES ? median_of_doubles(offsets, count) : NAN;
}

/* `map` is the work's, in CPU memory. */
static histogram count_matches(const stereo_work *work, const uint16_t *map) {
    histogram matches = {.levels = work->settings.levels, .zero = -work->settings.min_disparity};
    for (int y = 0; y < work->height; y++)
        for (int x = 0; x < work->width; x++) {
            const int level = map[stereo_pixel(work, x, y)], match = x + matches.zero - level;
            /* Where nothing tells the levels apart, the first one wins. */
            if (level > 0 && level < STEREO_OUTLIER && match >= 0 && match < work->width) {
                matches.counts[level]++;
                matches.total++;
            }
        }
    return matches;
}

static bool has_enough(const histogram *matches, double share, double pixels) {
    return matches->total >= LEAST_MATCHES && matches->total >= share * pixels;
}

static double opaque_share(vlp_machine *machine, const vlp_array *image) {
    const uint8_t *data = vlp_machine_fetch(machine, image->data, vlp_shape_bytes(&image->shape));
    const size_t pixels = (size_t)image->shape.extent[0] * (size_t)image->shape.extent[1];
    size_t shown = 0;
    for (size_t pixel = 0; data && pixel < pixels; pixel++)
        shown += vlp_photograph_known(vlp_photograph_of(&image->shape), data, pixel);
    return (double)shown / (double)pixels;
}

static stereo_range_estimate survey(vlp_machine *machine, vlp_stage stage,
                                    const vlp_array images[2], stereo_range_query asked,
                                    scrutiny look) {
    stereo_work work = plan_reduced(images, look.shrink);
    const size_t probe_bytes = STEREO_PROBE_COSTS * sizeof *work.probes;
    work.probes = vlp_machine_take(machine, probe_bytes, machine->run->backend);
    stereo_work_allocate(machine, &work);
    stereo_match(machine, stage, &work);
    const uint16_t *map =
        vlp_machine_fetch(machine, work.map, stereo_pixel(&work, 0, work.height) * sizeof *map);
    const uint16_t *probes = vlp_machine_fetch(machine, work.probes, probe_bytes);
    if (!map || !probes)
        return (stereo_range_estimate){0};
    const histogram matches = count_matches(&work, map);
    const double row_offset = typical_row_offset(probes) * look.shrink;
    stereo_range_estimate estimate = {.row_offset = row_offset <= look.row_offset ? 0 : row_offset};
    stereo_work_release(machine, &work);
    vlp_machine_release(machine, work.probes);

    double pixels = (double)work.width * work.height;
    /* Transparent pixels are counted only if need be, since that takes the image back from a GPU.
     */
    if (!has_enough(&matches, look.least_matched, pixels) && images->shape.channels % 2 == 0)
        pixels = opaque_share(machine, images) * work.width * work.height;
    estimate.clear = has_enough(&matches, look.least_matched, pixels);
    estimate.unrelated = !estimate.clear && pixels >= 16 * LEAST_MATCHES;
    if (!estimate.clear)
        return estimate;
    find_range(&matches, work.shrink, asked.farthest, &estimate);
    const double shrink = work.shrink;
    const int within = count_below(&matches, asked.most / shrink + look.slack) -
                       count_below(&matches, asked.least / shrink - look.slack);
    estimate.beyond = 1 - (double)within / matches.total;
    return estimate;
}

stereo_range_estimate stereo_estimate_range(vlp_machine *machine, vlp_stage stage,
                                            const vlp_array images[2], stereo_range_query asked) {
    const int width = (int)images->shape.extent[1], height = (int)images->shape.extent[0];
    const int shrink = feasible_shrink(
        images, vlp_max((width + REDUCED_WIDTH / 2) / REDUCED_WIDTH, height / REDUCED_HEIGHT));
    const scrutiny full = {shrink, LEAST_MATCHED, fmax(LEAST_ROW_OFFSET * shrink, 1), SLACK};
    const scrutiny glance = {feasible_shrink(images, GLANCE_SHRINK), GLANCE_MATCHED,
                             GLANCE_ROW_OFFSET, 0};
    if (asked.is_whole && glance.shrink >= 2 * shrink) {
        const stereo_range_estimate seen =
            survey(machine, vlp_stage_part(stage, 0, 0), images, asked, glance);
        if (seen.clear && !seen.swapped && seen.row_offset == 0 && seen.beyond <= GLANCE_BEYOND)
            return seen;
    }
    return survey(machine, stage, images, asked, full);
}
