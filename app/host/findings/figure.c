#include "app/host/findings/figure.h"

#include "scene/image/stretch.h"
#include "scene/io/array/formats/formats.h"

enum { HATCH_PERIOD = 8, HATCH_WIDTH = 2, HATCH_COLOUR = 0x4B3F9E };

static double white_of(vlp_type type) {
    return type & VLP_REAL_TYPES ? 1 : type == VLP_U16 ? UINT16_MAX : UINT8_MAX;
}

/* The mean of the pixels that a rectangle covers, each by the share that it does. One that is
 * smaller than a pixel grows to that, which makes this bilinear. */
static void average(const vlp_array *picture, vlp_patch area, uint8_t colour[3]) {
    const vlp_shape *shape = &picture->shape;
    int64_t first[2], last[2];
    for (int axis = 0; axis < 2; axis++) {
        const double lack = fmax(1 - (area.most[axis] - area.least[axis]), 0) / 2;
        area.least[axis] -= lack;
        area.most[axis] += lack;
        first[axis] = MAX((int64_t)area.least[axis], 0);
        last[axis] = MIN((int64_t)(area.most[axis] - 1e-9), shape->extent[1 - axis] - 1);
    }
    const size_t stride = vlp_colour_channels(shape) > 1;
    double sums[3] = {0}, total = 0;
    for (int64_t y = first[1]; y <= last[1]; y++)
        for (int64_t x = first[0]; x <= last[0]; x++) {
            const double weight =
                (MIN((double)x + 1, area.most[0]) - MAX((double)x, area.least[0])) *
                (MIN((double)y + 1, area.most[1]) - MAX((double)y, area.least[1]));
            const size_t start = (size_t)((y * shape->extent[1] + x) * shape->channels);
            for (size_t channel = 0; channel < 3; channel++)
                sums[channel] += weight * vlp_array_get(picture, start + channel * stride);
            total += weight;
        }
    const double gain = UINT8_MAX / (total * white_of(shape->type));
    for (int channel = 0; channel < 3; channel++) {
        const double level = gain * sums[channel] + 0.5;
        colour[channel] = level > 0 ? (uint8_t)MIN(level, UINT8_MAX) : 0;
    }
}

static vlp_array new_picture(double width, double height, int channels) {
    const vlp_shape shape =
        vlp_image_shape(MAX(lround(width), 1), MAX(lround(height), 1), channels, VLP_U8);
    return (vlp_array){g_malloc(vlp_shape_bytes(&shape)), shape};
}

vlp_array vlp_picture_reduced(const vlp_array *picture, int side) {
    const double width = (double)picture->shape.extent[1],
                 height = (double)picture->shape.extent[0],
                 scale = fmin(side / fmax(width, height), 1);
    const vlp_array reduced = new_picture(scale * width, scale * height, 4);
    const int64_t *extent = reduced.shape.extent;
    const double across = width / (double)extent[1], down = height / (double)extent[0];
    uint8_t *pixel = reduced.data;
    for (int64_t y = 0; y < extent[0]; y++)
        for (int64_t x = 0; x < extent[1]; x++, pixel += 4) {
            const double left = (double)x * across, top = (double)y * down;
            average(picture, (vlp_patch){{left, top}, {left + across, top + down}}, pixel);
            pixel[3] = UINT8_MAX;
        }
    return reduced;
}

vlp_figure vlp_figure_of(const vlp_camera *camera, int quarter_turns, int side) {
    return (vlp_figure){camera, {{0, 0}, {camera->width, camera->height}}, quarter_turns, side};
}

/* Within the unit square. */
static vlp_patch turned(vlp_patch patch, int quarter_turns) {
    for (int turn = 0; turn < quarter_turns % 4; turn++)
        patch =
            (vlp_patch){{1 - patch.most[1], patch.least[0]}, {1 - patch.least[1], patch.most[0]}};
    return patch;
}

vlp_patch vlp_figure_place(const vlp_figure *figure, vlp_patch patch) {
    for (int axis = 0; axis < 2; axis++) {
        const double start = figure->patch.least[axis], side = figure->patch.most[axis] - start;
        patch.least[axis] = (patch.least[axis] - start) / side;
        patch.most[axis] = (patch.most[axis] - start) / side;
    }
    return turned(patch, figure->quarter_turns);
}

/* The part of the picture that a place in the figure shows. */
static vlp_patch source_of(const vlp_figure *figure, vlp_patch place, const vlp_array *picture) {
    const int size[2] = {figure->camera->width, figure->camera->height};
    place = turned(place, 4 - figure->quarter_turns);
    for (int axis = 0; axis < 2; axis++) {
        const double start = figure->patch.least[axis], side = figure->patch.most[axis] - start,
                     scale = (double)picture->shape.extent[1 - axis] / size[axis];
        place.least[axis] = scale * (start + side * place.least[axis]);
        place.most[axis] = scale * (start + side * place.most[axis]);
    }
    return place;
}

static bool is_known(const vlp_array *known, vlp_patch area) {
    const int64_t *extent = known->shape.extent;
    const int64_t x = MIN((int64_t)((area.least[0] + area.most[0]) / 2), extent[1] - 1),
                  y = MIN((int64_t)((area.least[1] + area.most[1]) / 2), extent[0] - 1);
    return ((const uint8_t *)known->data)[4 * (y * extent[1] + x) + 3];
}

static void hatch(uint8_t colour[3], int64_t diagonal) {
    for (int channel = 0; channel < 3; channel++) {
        const int ink = HATCH_COLOUR >> (16 - 8 * channel) & UINT8_MAX;
        colour[channel] =
            (uint8_t)(diagonal % HATCH_PERIOD < HATCH_WIDTH ? ink
                                                            : (colour[channel] + UINT8_MAX) / 2);
    }
}

char *vlp_figure_url(const vlp_figure *figure, const vlp_array *picture, const vlp_array *known,
                     GError **error) {
    const int across = figure->quarter_turns % 2;
    const double width = figure->patch.most[across] - figure->patch.least[across],
                 height = figure->patch.most[!across] - figure->patch.least[!across],
                 scale = fmin(figure->side / fmax(width, height), 2);
    g_auto(vlp_array) shown = new_picture(scale * width, scale * height, 3);
    const int64_t *extent = shown.shape.extent;
    uint8_t *pixel = shown.data;
    for (int64_t y = 0; y < extent[0]; y++)
        for (int64_t x = 0; x < extent[1]; x++, pixel += 3) {
            const double columns = (double)extent[1], rows = (double)extent[0];
            const vlp_patch place = {{(double)x / columns, (double)y / rows},
                                     {(double)(x + 1) / columns, (double)(y + 1) / rows}};
            average(picture, source_of(figure, place, picture), pixel);
            if (known && !is_known(known, source_of(figure, place, known)))
                hatch(pixel, x + y);
        }
    g_autoptr(GBytes) jpeg = vlp_jpeg_bytes(&shown, error);
    if (!jpeg)
        return NULL;
    g_autofree char *text = g_base64_encode(g_bytes_get_data(jpeg, NULL), g_bytes_get_size(jpeg));
    return g_strconcat("data:image/jpeg;base64,", text, NULL);
}
