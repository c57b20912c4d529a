#include "loading.h"

#include "shrink.h"
#include <common/util/quantiles.h>

#include <voxloupe/box.h>
#include <voxloupe/kernel/photograph.h>

enum { SHORTEST_SIDE = 16 };

typedef struct conversion {
    const vlp_array *source;
    int shrink, width; /* the latter of the result */
    void *result;
    size_t corner; /* the source's pixel at which the result starts */
} conversion;

static vlp_camera camera_of(const view_ref *view, int shrink) {
    vlp_camera camera = *view->camera;
    if (view->window.width) {
        camera.cx -= view->window.left;
        camera.cy -= view->window.top;
        camera.width = view->window.width;
        camera.height = view->window.height;
    }
    return camera_shrunk(&camera, shrink);
}

size_t view_list_pixels(const view_list *listed, int shrink, int *longest) {
    size_t pixels = 0;
    *longest = 0;
    for (int view = 0; view < listed->count; view++) {
        const vlp_camera camera = camera_of(&listed->list[view], shrink);
        pixels += (size_t)camera.width * (size_t)camera.height;
        *longest = vlp_max(*longest, vlp_max(camera.width, camera.height));
    }
    return pixels;
}

size_t view_set_room(vlp_run *run, size_t bytes_per_pixel) {
    /* One buffer may be limited too, but no array takes over a third of what a pixel needs. */
    const size_t left = run->host->memory_left(run, run->backend), most = vlp_largest_buffer(run);
    const size_t room = (left / 3 <= most ? left : 3 * most) / bytes_per_pixel;
    return room < INT32_MAX ? room : INT32_MAX;
}

void view_set_warn_of_shrink(vlp_run *run, int shrink, const char *resource) {
    vlp_warn(run, "the photographs are used at 1/%d of their size, to save %s; --shrink sets this",
             shrink, resource);
}

static void choose_shrink(vlp_run *run, const view_list *listed, view_set_options options,
                          view_set *photos) {
    const size_t room = view_set_room(run, options.bytes_per_pixel);
    const int least = vlp_max(options.least_shrink, 1);
    int shrink = least, longest;
    while (view_list_pixels(listed, shrink, &longest) > room ||
           (longest > options.longest_side && !options.least_shrink))
        shrink++;
    photos->shrink = shrink;
    photos->short_of_memory =
        shrink > least && view_list_pixels(listed, shrink - 1, &longest) > room;
    if (photos->short_of_memory)
        view_set_warn_of_shrink(run, shrink, "memory");
}

/* Adds a pixel's colour and alpha to `sum`. False if the pixel is transparent or not a number. */
static bool add_pixel(const vlp_array *photo, size_t pixel, float sum[4]) {
    const vlp_photograph format = vlp_photograph_of(&photo->shape);
    bool known = vlp_photograph_known(format, photo->data, pixel);
    for (int channel = 0; channel < 3; channel++) {
        const float value = vlp_photograph_colour(format, photo->data, pixel, channel);
        sum[channel] += value > 0 ? vlp_minf(value, 1) : 0;
        known &= isfinite(value);
    }
    const float alpha = vlp_photograph_alpha(format, photo->data, pixel);
    sum[3] += alpha > 0 ? vlp_minf(alpha, 1) : 0;
    return known;
}

static void convert_colours(const void *context, int y, int worker) {
    (void)worker;
    const conversion *work = context;
    const vlp_shape *shape = &work->source->shape;
    uint32_t *row = (uint32_t *)work->result + (size_t)y * (size_t)work->width;
    const int shrink = work->shrink;
    if (shrink == 1 && shape->type == VLP_U8 && shape->channels == 3) {
        const uint8_t *rgb = (const uint8_t *)work->source->data +
                             3 * (work->corner + (size_t)y * (size_t)shape->extent[1]);
        for (int x = 0; x < work->width; x++, rgb += 3)
            row[x] = rgb[0] | (uint32_t)rgb[1] << 8 | (uint32_t)rgb[2] << 16 | PIXEL_OPAQUE;
        return;
    }
    for (int x = 0; x < work->width; x++) {
        float sum[4] = {0, 0, 0, 0};
        bool whole = true;
        for (int down = y * shrink; down < (y + 1) * shrink; down++)
            for (int across = x * shrink; across < (x + 1) * shrink; across++)
                whole &= add_pixel(
                    work->source,
                    work->corner + (size_t)down * (size_t)shape->extent[1] + (size_t)across, sum);
        const int alpha = (int)lrintf(255 * sum[3] / (float)(shrink * shrink));
        row[x] = (uint32_t)(whole ? vlp_max(alpha, 128) : vlp_min(alpha, 127)) << 24;
        for (int channel = 0; whole && channel < 3; channel++)
            row[x] |= (uint32_t)lrintf(255 * sum[channel] / (float)(shrink * shrink))
                      << 8 * channel;
    }
}

/* The depth of a square of pixels. A mean would invent surfaces between near and far ones, so
 * this takes the middle pixel; or the nearest if that is of another surface, lest a thin obstacle
 * fall between the middles. */
static float reduced_depth(const float *corner, size_t width, int shrink) {
    const float middle = corner[(size_t)(shrink / 2) * (width + 1)], other_surface = 0.9F;
    float nearest = INFINITY;
    for (int down = 0; down < shrink; down++, corner += width)
        for (int across = 0; across < shrink; across++)
            nearest = corner[across] > 0 && corner[across] < nearest ? corner[across] : nearest;
    return isinf(nearest) || (middle > 0 && nearest > other_surface * middle) ? middle : nearest;
}

static void convert_depths(const void *context, int y, int worker) {
    (void)worker;
    const conversion *work = context;
    const size_t width = (size_t)work->source->shape.extent[1], shrink = (size_t)work->shrink;
    const float *source =
        (const float *)work->source->data + work->corner + (size_t)y * shrink * width;
    float *row = (float *)work->result + (size_t)y * (size_t)work->width;
    for (size_t x = 0; x < (size_t)work->width; x++)
        row[x] = reduced_depth(source + x * shrink, width, work->shrink);
}

/* The median of the cameras' centres, which a stray one cannot drag away. */
static void choose_origin(vlp_machine *machine, const view_list *listed, double origin[3]) {
    double *sorted = vlp_machine_take(machine, (size_t)listed->count * sizeof *sorted, VLP_CPU);
    for (int axis = 0; sorted && listed->count && axis < 3; axis++) {
        for (int view = 0; view < listed->count; view++)
            sorted[view] = listed->list[view].camera->centre[axis];
        origin[axis] = median_of_doubles(sorted, (size_t)listed->count);
    }
    vlp_machine_release(machine, sorted);
}

/* Cameras that differ from the origin only by rounding are put on it, since floats are fine
 * enough there to keep that rounding as a baseline. */
static void snap_to_origin(vlp_camera *camera, const double origin[3]) {
    const double rounding = 1e-12 * (fabs(origin[0]) + fabs(origin[1]) + fabs(origin[2]));
    for (int axis = 0; axis < 3; axis++)
        if (fabs(camera->centre[axis] - origin[axis]) < rounding)
            camera->centre[axis] = origin[axis];
}

static vlp_status place_views(vlp_run *run, const view_list *listed, view_set *photos) {
    const int shrink = photos->shrink;
    for (int view = 0; view < photos->count; view++) {
        vlp_camera camera = camera_of(&listed->list[view], shrink);
        snap_to_origin(&camera, photos->origin);
        photos->views[view] =
            (device_view){vlp_camera_optics(&camera, photos->origin), (uint32_t)photos->pixels};
        photos->pixels += (size_t)camera.width * (size_t)camera.height;
        photos->width = vlp_max(photos->width, camera.width);
        photos->height = vlp_max(photos->height, camera.height);
        const char *name = run->host->input(run, listed->list[view].port)->name;
        if (vlp_min(camera.width, camera.height) < SHORTEST_SIDE)
            return vlp_fail(
                run, "%s: a photograph would be used at %d×%d, and %d pixels a side are needed%s",
                name, camera.width, camera.height, SHORTEST_SIDE,
                shrink == 1                               ? ""
                : isnan(run->host->number(run, "shrink")) ? "; lower --shrink or raise --max-memory"
                                                          : "; lower --shrink");
        if (photos->pixels > INT32_MAX)
            return vlp_fail(run, "%s: the photographs have over 2^31 pixels in all; raise --shrink",
                            name);
    }
    return VLP_OK;
}

/* Reduces a photograph or a depth image to four bytes a pixel in `staging`, and releases it. Gives
 * vlp_machine_works. */
static bool convert_view(vlp_machine *machine, vlp_stage stage, const vlp_array *source,
                         vlp_loop_body convert_row, const view_list *listed, const view_set *photos,
                         int index, void *staging) {
    const view_ref *view = &listed->list[index];
    const size_t corner =
        (size_t)view->window.top * (size_t)view->camera->width + (size_t)view->window.left;
    const vlp_optics *optics = &photos->views[index].optics;
    const conversion work = {source, photos->shrink, optics->width, staging, corner};
    vlp_machine_for(machine, vlp_stage_step(stage, index, photos->count), optics->height,
                    convert_row, &work);
    if (source)
        vlp_machine_release(machine, source->data);
    return vlp_machine_works(machine);
}

static void *take_staging(vlp_machine *machine, const view_set *photos) {
    return vlp_machine_take(machine, 4 * (size_t)photos->width * (size_t)photos->height, VLP_CPU);
}

static void upload_view(vlp_machine *machine, void *to, const device_view *view,
                        const void *staging) {
    vlp_machine_upload(machine, to, 4 * (size_t)view->first_pixel, staging,
                       4 * device_view_pixels(view));
}

static void load_colours(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                         const view_set_options *options, view_set *photos) {
    vlp_run *run = machine->run;
    uint32_t *staging = take_staging(machine, photos);
    const vlp_array *read[VIEW_LIST_MOST_READ];
    for (int index = 0, first = 0, end = 0; index < photos->count; index++) {
        if (index == end && vlp_machine_works(machine)) {
            first = index;
            end += view_list_count_to_read(run, listed, first);
            machine->status = view_list_read(run, listed->list + first, end - first, 0, read);
        }
        if (!vlp_machine_works(machine))
            break;
        const device_view *view = &photos->views[index];
        photos->in_colour |= read[index - first]->shape.channels >= 3;
        if (!convert_view(machine, stage, read[index - first], convert_colours, listed, photos,
                          index, staging))
            break;
        if (options->inspect)
            options->inspect(options->context, index, view, staging);
        for (size_t pixel = 0; pixel < device_view_pixels(view); pixel++)
            photos->opaque_pixels += pixel_is_opaque(staging[pixel]);
        upload_view(machine, photos->colours, view, staging);
    }
    vlp_machine_release(machine, staging);
}

void view_set_load(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                   view_set_options options, view_set *photos) {
    vlp_run *run = machine->run;
    *photos = (view_set){.count = listed->count, .is_part = options.is_part};
    const size_t view_bytes = (size_t)photos->count * sizeof *photos->views;
    photos->views = vlp_machine_take(machine, view_bytes, VLP_CPU);

    if (options.origin)
        memcpy(photos->origin, options.origin, sizeof photos->origin);
    else
        choose_origin(machine, listed, photos->origin);
    if (!vlp_machine_works(machine))
        return;
    const double asked = run->host->number(run, "shrink");
    if (isnan(asked) || options.least_shrink)
        choose_shrink(run, listed, options, photos);
    else
        photos->shrink = (int)asked;
    machine->status = place_views(run, listed, photos);
    photos->device_views = vlp_machine_copy(machine, photos->views, view_bytes);
    photos->colours = vlp_machine_take(machine, 4 * photos->pixels, run->backend);
    load_colours(machine, stage, listed, &options, photos);
}

void view_set_load_depths(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                          view_set *photos) {
    photos->with_depth = vlp_machine_take(machine, (size_t)photos->count * sizeof(bool), VLP_CPU);
    float *staging = take_staging(machine, photos);
    for (int index = 0; vlp_machine_works(machine) && index < photos->count; index++) {
        const device_view *view = &photos->views[index];
        photos->with_depth[index] = false;
        if (!view_offers_depth(machine->run, listed->list[index]))
            continue;
        if (!photos->depths)
            photos->depths = vlp_machine_zeros(machine, 4 * photos->pixels);
        const view_ref source = listed->list[index];
        const vlp_array *depths =
            vlp_machine_read(machine, source.port, source.item, "depth", VLP_CPU);
        if (!convert_view(machine, stage, depths, convert_depths, listed, photos, index, staging))
            break;
        for (size_t pixel = 0; !photos->with_depth[index] && pixel < device_view_pixels(view);
             pixel++)
            photos->with_depth[index] = staging[pixel] > 0;
        photos->depth_count += photos->with_depth[index];
        upload_view(machine, photos->depths, view, staging);
    }
    vlp_machine_release(machine, staging);
}

void view_set_release(vlp_machine *machine, const view_set *photos) {
    const void *const held[] = {photos->views, photos->with_depth, photos->device_views,
                                photos->colours, photos->depths};
    for (size_t index = 0; index < sizeof held / sizeof *held; index++)
        vlp_machine_release(machine, held[index]);
}

vlp_bounds view_set_region(vlp_machine *machine, const view_set *photos, bool *given) {
    const double *box = NULL;
    if (vlp_machine_works(machine))
        machine->status = vlp_read_box(machine->run, NULL, &box);
    *given = box;
    const float far = ALL_OF_SPACE;
    float corners[6] = {-far, -far, -far, far, far, far};
    for (int index = 0; box && index < 6; index++)
        corners[index] = (float)fmin(fmax(box[index] - photos->origin[index % 3], -far), far);
    return (vlp_bounds){vlp_vec_load(corners), vlp_vec_load(corners + 3)};
}
