#include "surface_samples.h"

#include <common/util/quantiles.h>

enum { WANTED_SAMPLES = 200000 };

/* Surface whose pixels are this many times larger than the median is left outside the region. */
static const float FARTHEST = 12;
/* The share of the samples that may be cut off at each face, and the margin that is then added. */
static const double OUTLIERS = 0.002;
static const float MARGIN = 0.06F;
/* A depth sensor is taken into the region if it is within this many diagonals of the surfaces'
 * box. */
static const float SENSOR_REACH = 4;

static void sample_view(surface_samples *found, const device_view *view, int level,
                        const surfel *surfels, int stride) {
    const int width = view->optics.width >> level;
    for (int y = 0; y < view->optics.height >> level; y += stride)
        for (int x = 0; x < width; x += stride) {
            const surfel piece = surfels[y * width + x];
            if (!(piece.weight > 0))
                continue;
            const vlp_vec ray = view_direction(view, level, x, y);
            const float range = surfel_range(piece, ray);
            const surface_sample taken = {vlp_vec_advance(view_centre(view), ray, range),
                                          range / view->optics.fx, surfel_is_measured(piece)};
            if (range > 0 && vlp_bounds_hold(found->region, taken.place))
                found->samples[found->count++] = taken;
        }
}

/* Sorts one float of each sample, the one so many bytes into it. */
static const float *sort_field(const surface_samples *found, size_t offset) {
    for (size_t index = 0; index < found->count; index++)
        memcpy(&found->sorted[index], (const char *)&found->samples[index] + offset, sizeof(float));
    sort_floats(found->sorted, found->count);
    return found->sorted;
}

static vlp_bounds joined(vlp_bounds box, vlp_vec point) {
    return (vlp_bounds){
        {fminf(box.least.x, point.x), fminf(box.least.y, point.y), fminf(box.least.z, point.z)},
        {fmaxf(box.most.x, point.x), fmaxf(box.most.y, point.y), fmaxf(box.most.z, point.z)}};
}

static vlp_bounds widened(vlp_bounds box, float margin) {
    return (vlp_bounds){vlp_vec_advance(box.least, vlp_vec_of(1, 1, 1), -margin),
                        vlp_vec_advance(box.most, vlp_vec_of(1, 1, 1), margin)};
}

static float diagonal(vlp_bounds box) {
    return vlp_vec_length(vlp_vec_sub(box.most, box.least));
}

/* Grows a box to hold all measured points, none of which is an outlier, and the sensors, where
 * the space that they saw through starts. */
static vlp_bounds with_measured(vlp_bounds box, const surface_samples *found,
                                const view_set *photos) {
    for (size_t index = 0; index < found->count; index++)
        if (found->samples[index].measured)
            box = joined(box, found->samples[index].place);
    const vlp_bounds reach = widened(box, SENSOR_REACH * diagonal(box));
    for (int view = 0; photos->depth_count && view < photos->count; view++)
        if (vlp_bounds_hold(reach, view_centre(&photos->views[view])))
            box = joined(box, view_centre(&photos->views[view]));
    return box;
}

void surface_samples_fit_region(surface_samples *found, const view_set *photos) {
    size_t kept = 0;
    for (size_t index = 0; index < found->count; index++)
        if (found->samples[index].footprint <= FARTHEST * found->footprint)
            found->samples[kept++] = found->samples[index];
    found->count = kept;
    if (!kept)
        return;
    const size_t cut = (size_t)(OUTLIERS * (double)kept);
    float least[3], most[3];
    for (size_t axis = 0; axis < 3; axis++) {
        const float *sorted =
            sort_field(found, offsetof(surface_sample, place) + axis * sizeof(float));
        least[axis] = sorted[cut];
        most[axis] = sorted[kept - 1 - cut];
    }
    const vlp_bounds core = {vlp_vec_load(least), vlp_vec_load(most)};
    found->region =
        widened(with_measured(core, found, photos), MARGIN * diagonal(core) + 8 * found->footprint);
}

void surface_samples_trim_box(surface_samples *found, vlp_bounds box) {
    const vlp_bounds limit = widened(found->region, diagonal(found->region));
    const vlp_vec least = limit.least, most = limit.most;
    found->region = (vlp_bounds){
        {fmaxf(box.least.x, least.x), fmaxf(box.least.y, least.y), fmaxf(box.least.z, least.z)},
        {fminf(box.most.x, most.x), fminf(box.most.y, most.y), fminf(box.most.z, most.z)}};
}

surface_samples surface_samples_take(vlp_machine *machine, const depth_maps *maps,
                                     vlp_bounds region) {
    const view_set *photos = maps->photos;
    const int level = maps->level;
    const int stride = 1 + (int)sqrt((double)view_set_level_size(photos, level) / WANTED_SAMPLES);
    const vlp_extent extent = view_set_extent(photos, level);
    const size_t room =
        (size_t)(extent.x / stride + 1) * (size_t)(extent.y / stride + 1) * (size_t)extent.z;
    surface_samples found = {.region = region, .spacing = (float)(stride << level)};
    found.samples = vlp_machine_take(machine, room * sizeof *found.samples, VLP_CPU);
    found.sorted = vlp_machine_take(machine, room * sizeof *found.sorted, VLP_CPU);
    surfel *surfels =
        vlp_machine_take(machine, (size_t)extent.x * (size_t)extent.y * sizeof *surfels, VLP_CPU);
    for (int view = 0; view < photos->count && depth_maps_download(machine, maps, view, surfels);
         view++)
        sample_view(&found, &photos->views[view], level, surfels, stride);
    if (found.count) {
        const float *footprints = sort_field(&found, offsetof(surface_sample, footprint));
        found.footprint = footprints[found.count / 2];
        found.near_footprint = footprints[found.count / 10];
    }
    vlp_machine_release(machine, surfels);
    return found;
}
