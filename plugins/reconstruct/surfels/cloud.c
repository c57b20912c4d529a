#include "cloud.h"

/* Two views see the same point if they put it within this many pixels' footprints. */
static const float SAME_POINT = 4;

typedef struct fuser {
    const view_set *photos;
    vlp_bounds region;
    const surfel *surfels;
    const uint32_t *colours;
    cloud_point *points; /* one for each pixel, at first */
    int view;
} fuser;

/* Sets `point` to the mean of all the views that see a pixel's surface. False if the pixel has
 * none, or if another view sees it larger and so gives the point instead. */
static bool fuse_pixel(const fuser *work, int x, int y, cloud_point *point) {
    const device_view *view = &work->photos->views[work->view];
    const uint32_t index = view_index(view, 0, x, y);
    const surfel own = work->surfels[index];
    if (!surfel_is_exact(own))
        return false;
    const vlp_vec ray = view_direction(view, 0, x, y), normal = vlp_vec_unit(surfel_plane(own));
    const float range = surfel_range(own, ray), footprint = range / view->optics.fx;
    const float area = footprint * footprint / vlp_vec_dot(normal, ray);
    const vlp_vec place = vlp_vec_advance(view_centre(view), ray, range);
    vlp_vec colour = pixel_colour(work->colours[index]);
    float shift_sum = 0, count = 1;
    for (int number = 0; number < work->photos->count; number++) {
        const device_view *other = &work->photos->views[number];
        const vlp_vec offset = view_offset(other, place);
        float pixel[2];
        if (other == view || !view_project(other, offset, pixel))
            continue;
        const uint32_t there = view_index_at(other, 0, pixel[0], pixel[1]);
        const vlp_vec plane = surfel_plane(work->surfels[there]);
        const float beyond = 1 - vlp_vec_dot(plane, offset), distance = vlp_vec_length(offset);
        const float facing = vlp_vec_dot(normal, offset) / distance,
                    theirs = distance / other->optics.fx;
        if (!(surfel_is_exact(work->surfels[there]) && facing > 0 &&
              fabsf(beyond) * distance < SAME_POINT * fmaxf(footprint, theirs)))
            continue;
        /* The margin settles ties, such as two views from one place, for the earlier view. */
        if (theirs * theirs / facing < area * (other < view ? 1.001F : 0.999F))
            return false;
        shift_sum += beyond / vlp_vec_length(plane);
        colour = vlp_vec_add(colour, pixel_colour(work->colours[there]));
        count++;
    }
    colour = vlp_vec_scale(colour, 255 / count);
    point->place = vlp_vec_advance(place, normal, shift_sum / count);
    point->colour = (uint32_t)(lrintf(colour.x) | lrintf(colour.y) << 8 | lrintf(colour.z) << 16);
    return vlp_bounds_hold(work->region, point->place);
}

static void fuse_row(const void *context, int y, int worker) {
    (void)worker;
    const fuser *work = context;
    const int width = work->photos->views[work->view].optics.width;
    cloud_point *row = work->points + (size_t)y * (size_t)width;
    for (int x = 0; x < width; x++)
        if (!fuse_pixel(work, x, y, &row[x]))
            row[x].place.x = NAN;
}

const cloud_point *cloud_fuse(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                              int view_count, vlp_bounds region, size_t *count) {
    const view_set *photos = maps->photos;
    surfel *surfels = vlp_machine_take(machine, photos->pixels * sizeof *surfels, VLP_CPU);
    uint32_t *colours = vlp_machine_take(machine, photos->pixels * sizeof *colours, VLP_CPU);
    cloud_point *points = vlp_machine_take(machine, photos->pixels * sizeof *points, VLP_CPU);
    vlp_machine_download(machine, surfels, maps->surfels, 0, photos->pixels * sizeof *surfels);
    vlp_machine_download(machine, colours, photos->colours, 0, photos->pixels * sizeof *colours);
    *count = 0;
    for (int view = 0; vlp_machine_works(machine) && view < view_count; view++) {
        const vlp_optics *optics = &photos->views[view].optics;
        const fuser work = {photos, region, surfels, colours, points + *count, view};
        if (!vlp_machine_for(machine, vlp_stage_step(stage, view, view_count), optics->height,
                             fuse_row, &work))
            break;
        for (size_t pixel = 0; pixel < (size_t)optics->width * (size_t)optics->height; pixel++)
            if (!isnan(work.points[pixel].place.x))
                points[(*count)++] = work.points[pixel];
    }
    vlp_machine_release(machine, colours);
    vlp_machine_release(machine, surfels);
    cloud_point *kept = vlp_machine_take(machine, (*count + 1) * sizeof *kept, VLP_CPU);
    if (kept)
        memcpy(kept, points, *count * sizeof *kept);
    vlp_machine_release(machine, points);
    return kept;
}
