#include "sightings.h"

enum { LEAST_SIDE = 8, MOST_SIDE = 48, PIXELS_A_SIGHTING = 16 };
/* Sightings share the surface in a cube that is about so many times as long as they lie apart. */
static const float CUBE_SPACINGS = 3;

static void look_through(sightings *found, const device_view *view, int number, int level,
                         const surfel *surfels, int reduction) {
    const int width = view->optics.width >> level, height = view->optics.height >> level;
    const float spacing =
        sqrtf((float)device_view_pixels(view)) * (float)reduction / (float)found->side;
    for (int row = 0; row < found->side; row++)
        for (int column = 0; column < found->side; column++) {
            const int x = width * (2 * column + 1) / (2 * found->side),
                      y = height * (2 * row + 1) / (2 * found->side);
            const vlp_vec ray = view_direction(view, level, x, y);
            const float range = surfel_range(surfels[y * width + x], ray);
            if (range > 0 && range < ALL_OF_SPACE)
                found->list[found->count++] =
                    (sighting){vlp_vec_advance(view_centre(view), ray, range),
                               range / (view->optics.fx * (float)reduction),
                               spacing,
                               number,
                               (uint16_t)column,
                               (uint16_t)row};
        }
}

/* While `share` still holds the spacing. Sets the cube's edge. */
static uint64_t hash_of_cube(const sighting *seen, double *edge) {
    const int level = ilogbf(CUBE_SPACINGS * seen->share * seen->footprint);
    const double place[3] = {seen->place.x, seen->place.y, seen->place.z};
    uint64_t hash = (uint64_t)level;
    *edge = ldexp(1, level);
    for (int axis = 0; axis < 3; axis++) {
        const double index = fmin(fmax(floor(place[axis] / *edge), -1e18), 1e18);
        hash = (hash + (uint64_t)(int64_t)index) * 0x9E3779B97F4A7C15U;
        hash ^= hash >> 29;
    }
    return hash;
}

static void share_surfaces(vlp_machine *machine, const sightings *found) {
    const size_t slots = 4 * found->count + 1;
    uint32_t *counts = vlp_machine_take(machine, slots * sizeof *counts, VLP_CPU);
    if (!counts)
        return;
    memset(counts, 0, slots * sizeof *counts);
    double edge;
    for (size_t index = 0; index < found->count; index++)
        counts[hash_of_cube(&found->list[index], &edge) % slots]++;
    for (sighting *seen = found->list; seen < found->list + found->count; seen++) {
        const uint32_t count = counts[hash_of_cube(seen, &edge) % slots];
        /* A lone one stands for no more than its own patch. */
        seen->share = (float)fmin(pow(edge / seen->footprint, 2) / count, pow(seen->share, 2));
    }
    vlp_machine_release(machine, counts);
}

sightings sightings_take(vlp_machine *machine, const depth_maps *maps, int reduction) {
    const view_set *photos = maps->photos;
    const vlp_extent extent = view_set_extent(photos, maps->level);
    const double each = (double)photos->pixels / photos->count / PIXELS_A_SIGHTING;
    sightings found = {.side = vlp_clamp((int)sqrt(each), LEAST_SIDE, MOST_SIDE)};
    found.list = vlp_machine_take(
        machine, (size_t)photos->count * (size_t)(found.side * found.side) * sizeof(sighting),
        VLP_CPU);
    surfel *surfels =
        vlp_machine_take(machine, (size_t)extent.x * (size_t)extent.y * sizeof *surfels, VLP_CPU);
    for (int view = 0; view < photos->count && depth_maps_download(machine, maps, view, surfels);
         view++)
        look_through(&found, &photos->views[view], view, maps->level, surfels, reduction);
    vlp_machine_release(machine, surfels);
    share_surfaces(machine, &found);
    return found;
}
