#include "photo.h"

#include <common/views/shrink.h>

#include <voxloupe/kernel/photograph.h>

enum { LONGEST_SIDE = 2048, MOST_TAPS = 4 };

/* The feather rises over this share of the picture's longer side, and this many pixels at least. */
static const float FEATHER_SHARE = 0.02F, LEAST_FEATHER_WIDTH = 8;
/* A step in depth of this many pixels' widths is an outline. */
static const float OUTLINE_STEP = 8;
/* In pixels: interpolation mixes in a masked pixel's colour up to this far from it. */
static const float MASK_REACH = 1.5F;

static float feather_slope(const vlp_optics *optics) {
    return 1 / vlp_maxf(FEATHER_SHARE * (float)vlp_max(optics->width, optics->height),
                        LEAST_FEATHER_WIDTH);
}

static bool is_known(const texture_photo *photo, int x, int y) {
    const vlp_shape *shape = &photo->picture->shape;
    const vlp_photograph format = vlp_photograph_of(shape);
    const raster_box box = {x * photo->shrink, y * photo->shrink, (x + 1) * photo->shrink,
                            (y + 1) * photo->shrink};
    bool known = true;
    if (format.channels % 2 == 0)
        RASTER_EACH (box, column, row)
            known &= vlp_photograph_known(format, photo->picture->data,
                                          (size_t)row * (size_t)shape->extent[1] + (size_t)column);
    return known;
}

static void seed_row(const void *context, int y, int worker) {
    (void)worker;
    const texture_photo *photo = context;
    const vlp_optics *optics = &photo->depths.view.optics;
    const int width = optics->width;
    for (int x = 0; x < width; x++) {
        const size_t pixel = (size_t)y * (size_t)width + (size_t)x;
        const float *near = &photo->depths.nearness[pixel];
        if (!is_known(photo, x, y))
            photo->feather[pixel] = -MASK_REACH * feather_slope(optics);
        else if (x == 0 || y == 0 || x == width - 1 || y == optics->height - 1)
            photo->feather[pixel] = 0;
        else {
            /* Nearness is linear on a plane, however steep. */
            const float bend = vlp_maxf(vlp_abs(near[-1] + near[1] - 2 * *near),
                                        vlp_abs(near[-width] + near[width] - 2 * *near));
            photo->feather[pixel] =
                bend * optics->fx > OUTLINE_STEP * *near ? PHOTO_OUTLINE_FEATHER : 1;
        }
    }
}

/* A chamfer distance transform, forwards and then backwards. */
static void spread_feather(const texture_photo *photo) {
    const vlp_optics *optics = &photo->depths.view.optics;
    const float slope = feather_slope(optics), diagonal = (float)M_SQRT2 * slope;
    const ptrdiff_t width = optics->width, last = width * optics->height - 1;
    for (ptrdiff_t way = 1; way >= -1; way -= 2)
        for (ptrdiff_t done = width + 1; done <= last; done++) {
            /* Rows may run into each other, since both ends are seeds. */
            float *own = photo->feather + (way > 0 ? done : last - done);
            const float *above = own - way * width;
            *own = vlp_minf(vlp_minf(*own, vlp_minf(above[-1], above[1]) + diagonal),
                            vlp_minf(own[-way], *above) + slope);
        }
}

bool photo_open(vlp_machine *machine, vlp_stage stage, const char *port, int64_t item,
                const double origin[3], const indexed_mesh *mesh, texture_photo *photo) {
    const vlp_camera *whole = machine->run->host->camera(machine->run, port, item);
    const int shrink = vlp_min((vlp_max(whole->width, whole->height) - 1) / LONGEST_SIDE + 1,
                               vlp_min(whole->width, whole->height));
    const vlp_camera camera = camera_shrunk(whole, shrink);
    *photo = (texture_photo){vlp_machine_read(machine, port, item, NULL, VLP_CPU), shrink,
                             .depths.view.optics = vlp_camera_optics(&camera, origin)};
    const size_t pixels = device_view_pixels(&photo->depths.view);
    photo->depths.nearness = surface_take(machine, pixels, sizeof(float));
    photo->depths.in_sight = surface_take(machine, mesh->triangle_count, 1);
    photo->feather = surface_take(machine, pixels, sizeof(float));
    if (!photo->feather ||
        !depth_buffer_draw(machine, vlp_stage_part(stage, 0, 0.8), mesh, &photo->depths) ||
        !vlp_machine_for(machine, vlp_stage_part(stage, 0.8, 1), camera.height, seed_row, photo))
        return false;
    spread_feather(photo);
    return true;
}

void photo_close(vlp_machine *machine, const texture_photo *photo) {
    SURFACE_RELEASE(machine, photo->picture->data, photo->depths.nearness, photo->depths.in_sight,
                    photo->feather);
}

float photo_feather(const texture_photo *photo, raster_point at) {
    const vlp_optics *optics = &photo->depths.view.optics;
    const raster_taps taps = raster_taps_at(at, optics->width, optics->height);
    float sum = 0;
    for (int tap = 0; tap < 4; tap++)
        sum += taps.weight[tap] * photo->feather[taps.index[tap]];
    return sum;
}

vlp_vec photo_colour(const texture_photo *photo, raster_point at, float width) {
    const vlp_shape *shape = &photo->picture->shape;
    const vlp_photograph format = vlp_photograph_of(shape);
    const float scale = (float)photo->shrink;
    const int count = (int)vlp_clampf(width * scale + 0.25F, 1, MOST_TAPS);
    const float step = width * scale / (float)count, middle = 0.5F * (float)(count - 1);
    const raster_box square = {0, 0, count, count};
    float sum[3] = {0, 0, 0}, total = 0;
    RASTER_EACH (square, x, y) {
        const raster_point place = {at.x * scale + ((float)x - middle) * step,
                                    at.y * scale + ((float)y - middle) * step};
        const raster_taps taps =
            raster_taps_at(place, (int)shape->extent[1], (int)shape->extent[0]);
        for (int tap = 0; tap < 4; tap++) {
            if (!vlp_photograph_known(format, photo->picture->data, taps.index[tap]))
                continue;
            for (int channel = 0; channel < 3; channel++)
                sum[channel] +=
                    taps.weight[tap] *
                    vlp_photograph_colour(format, photo->picture->data, taps.index[tap], channel);
            total += taps.weight[tap];
        }
    }
    return vlp_vec_scale(vlp_vec_load(sum), 1 / total);
}
