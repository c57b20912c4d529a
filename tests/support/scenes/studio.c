#include "tests/support/scenes/studio.h"

#include "scene/cameras/camera.h"
#include "scene/matrix.h"
#include "tests/support/files/view_case.h"

const double STUDIO_MOTE[3] = {0, 1, 0.9}, STUDIO_TOY[3] = {0.95, 0.35, STUDIO_TOY_RADIUS};

static const double BALL[3] = {0, 0, 0.45}, BALL_RADIUS = 0.55, FLOOR_RADIUS = 1.5,
                    POLE_HEIGHT = 1.1;
static const double FOCAL = 100, BARREL = -0.15, GRAIN = 0.11;
static const double WALL = -1.2, BORDERS[2] = {0.15, 1.05};

static vlp_camera camera_at(int place) {
    const double turn = place * 7 * G_PI / 180;
    const double centre[3] = {3 * cos(turn), 3 * sin(turn), 2.8 + 0.2 * (place % 3)};
    return vlp_camera_look_at(centre, (double[]){0, 0, 0.2}, FOCAL, STUDIO_WIDTH, STUDIO_HEIGHT);
}

static vlp_camera shaken_camera_at(const studio *set, int place) {
    vlp_camera camera = camera_at(place);
    camera.cy += place == 2 ? set->shake : 0;
    return camera;
}

/* With a depth of 1. */
static void aim(studio_lens lens, const vlp_camera *camera, double x, double y, double ray[3]) {
    const double across = (x - camera->cx) / FOCAL, down = (y - camera->cy) / FOCAL;
    const double radius = hypot(across, down) + 1e-12;
    double gain = lens == FISHEYE_LENS ? tan(radius) / radius : 1;
    for (int step = 0; lens == BARREL_LENS && step < 12; step++)
        gain = 1 / (1 + BARREL * gain * gain * radius * radius);
    double to_world[9];
    vlp_matrix_transpose(camera->rotation, to_world);
    vlp_matrix_apply(to_world, (double[]){gain * across, gain * down, 1}, ray);
}

static void meet_ball(const double from[3], const double ray[3], const double centre[3],
                      double radius, studio_hit *hit) {
    const double offset[3] = {from[0] - centre[0], from[1] - centre[1], from[2] - centre[2]};
    const double square = vlp_dot(ray, ray), middle = -vlp_dot(offset, ray) / square;
    const double room = middle * middle - (vlp_dot(offset, offset) - radius * radius) / square;
    if (room <= 0 || middle - sqrt(room) > hit->depth)
        return;
    hit->depth = middle - sqrt(room);
    for (int axis = 0; axis < 3; axis++)
        hit->normal[axis] = (offset[axis] + hit->depth * ray[axis]) / radius;
}

static void meet_pole(const double from[3], const double ray[3], double radius, studio_hit *hit) {
    studio_hit flat = *hit;
    meet_ball((double[]){from[0], from[1], STUDIO_MOTE[2]}, (double[]){ray[0], ray[1], 0},
              STUDIO_MOTE, radius, &flat);
    const double height = from[2] + flat.depth * ray[2];
    if (height > 0 && height < POLE_HEIGHT)
        *hit = flat;
}

static void meet_walls(const double from[3], const double ray[3], studio_hit *hit) {
    for (int axis = 0; axis < 2; axis++) {
        const double depth = (WALL - from[axis]) / ray[axis];
        if (depth > 0 && !(depth > hit->depth))
            *hit = (studio_hit){.depth = depth, .normal = {axis == 0, axis == 1, 0}};
    }
}

static studio_hit trace(const studio *set, const vlp_camera *camera, double x, double y) {
    const double *from = camera->centre;
    double ray[3];
    aim(set->lens, camera, x + set->slip, y, ray);
    studio_hit hit = {-from[2] / ray[2], {0}, {0, 0, 1}, false, false};
    const double radius = set->walled || set->on_white ? INFINITY : FLOOR_RADIUS;
    if (hit.depth < 0 || hypot(from[0] + hit.depth * ray[0], from[1] + hit.depth * ray[1]) > radius)
        hit.depth = NAN;
    if (set->walled)
        meet_walls(from, ray, &hit);
    meet_ball(from, ray, BALL, BALL_RADIUS, &hit);
    meet_ball(from, ray, STUDIO_MOTE, set->mote, &hit);
    meet_pole(from, ray, set->pole, &hit);
    const double without_toy = hit.depth;
    meet_ball(from, ray, STUDIO_TOY, set->toy ? STUDIO_TOY_RADIUS : 0, &hit);
    hit.on_toy = !isnan(hit.depth) && hit.depth != without_toy;
    for (int axis = 0; axis < 3; axis++)
        hit.point[axis] = from[axis] + hit.depth * ray[axis];
    hit.on_wall = set->walled && fmin(hit.point[0], hit.point[1]) < WALL + 1e-9 &&
                  hit.point[2] > BORDERS[0] && hit.point[2] < BORDERS[1];
    return hit;
}

studio_hit studio_see(const studio *set, int place, double x, double y) {
    const vlp_camera camera = shaken_camera_at(set, place);
    return trace(set, &camera, x, y);
}

bool studio_is_transparent(const studio *set, int place, int x, int y) {
    return (set->passer_by && place % 6 == 2 && x > 40 && x < 60) ||
           (set->cut_out && isnan(studio_see(set, place, x + 0.5, y + 0.5).depth));
}

double studio_distance(const studio *set, const double point[3]) {
    const double x = point[0] - set->origin[0], y = point[1] - set->origin[1],
                 z = point[2] - set->origin[2];
    const double to_floor = hypot(fmax(hypot(x, y) - FLOOR_RADIUS, 0), z);
    return fmin(to_floor, fabs(hypot(hypot(x, y), z - BALL[2]) - BALL_RADIUS));
}

/* From 0 to 1, blended between random values on a lattice. */
static double pattern(const double point[3], uint32_t seed) {
    double sum = 0;
    for (int corner = 0; corner < 8; corner++) {
        double share = 1;
        uint32_t bits = seed;
        for (int axis = 0; axis < 3; axis++) {
            const double at = point[axis] / GRAIN + 100, node = floor(at) + (corner >> axis & 1);
            share *= 1 - fabs(at - node);
            bits = (bits ^ bits >> 15 ^ (uint32_t)node) * 0x9E3779B1U;
        }
        sum += share * (double)((bits ^ bits >> 13) * 0x85EBCA6BU >> 24) / 255;
    }
    return sum;
}

static const double *tint_at(const studio *set, const studio_hit *hit) {
    static const double FLOOR[3] = {0.5, 0.75, 0.4}, PINK[3] = {0.8, 0.55, 0.45},
                        VIOLET[3] = {0.55, 0.3, 0.8}, BLUE[3] = {0.15, 0.3, 0.9};
    return hit->on_toy ? BLUE : hit->point[2] < 1e-9 ? FLOOR : set->repainted ? VIOLET : PINK;
}

static double light_at(const studio *set, const studio_hit *hit, int channel) {
    const bool shaded = hit->point[2] < 1e-9 && fabs(hit->point[1] + 0.8) < 0.25;
    return set->dusk ? (0.8 - 0.1 * channel) * (shaded ? 0.6 : 1) : 1;
}

static void shade(const studio *set, int place, const studio_hit *hit, double colour[3]) {
    colour[0] = colour[1] = colour[2] = STUDIO_BACKDROP;
    if (isnan(hit->depth) || set->blank)
        return;
    if (set->on_white && hypot(hit->point[0], hit->point[1]) > FLOOR_RADIUS) {
        colour[0] = colour[1] = colour[2] = 1;
        return;
    }
    double shade = set->plain || hit->on_wall ? 0.5 : pattern(hit->point, 1);
    if (set->flicker > 0)
        shade += set->flicker * (pattern(hit->point, 1000 * (uint32_t)(place + 1)) - shade);
    const double exposure = 1 + (place / 2 % 2 ? 1 : -1) * set->exposure_swing;
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = exposure * (0.25 + 0.75 * shade) * tint_at(set, hit)[channel] *
                          light_at(set, hit, channel);
}

static void write_view(const studio *set, const char *folder, int place) {
    const vlp_camera camera = shaken_camera_at(set, place);
    const int colours = set->grey ? 1 : 3, channels = colours + (set->cut_out || set->passer_by);
    g_auto(vlp_array) photo =
        random_array(1, vlp_image_shape(STUDIO_WIDTH, STUDIO_HEIGHT, channels, VLP_U8));
    g_auto(vlp_array) depth =
        random_array(1, vlp_image_shape(STUDIO_WIDTH, STUDIO_HEIGHT, 1, VLP_F32));
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const int row = pixel / STUDIO_WIDTH;
        const studio_hit hit = trace(set, &camera, pixel % STUDIO_WIDTH + 0.5, row + 0.5);
        double colour[3];
        shade(set, place, &hit, colour);
        uint8_t *stored = (uint8_t *)photo.data + (size_t)pixel * (size_t)channels;
        const bool clear = studio_is_transparent(set, place, pixel % STUDIO_WIDTH, row);
        for (int channel = 0; channel < colours; channel++)
            stored[channel] = (uint8_t)(clear ? stored[channel] * set->hidden / 255
                                              : lrint(255 * colour[channel]));
        if (channels > colours)
            stored[colours] = clear ? 0 : 255;
        ((float *)depth.data)[pixel] = (float)(hit.depth * (1 + set->depth_error));
    }
    g_autofree char *photo_path = g_strdup_printf("%s/%d.png", folder, place);
    g_autofree char *depth_path = g_strdup_printf("%s/%d.npy", folder, place);
    write_array(photo_path, &photo, VLP_IMAGE);
    if (set->with_depth)
        write_array(depth_path, &depth, VLP_DEPTH);
}

static void append_frame(GString *text, const studio *set, int place) {
    view_case pose = {.camera = camera_at(place)};
    for (int axis = 0; axis < 3; axis++)
        pose.camera.centre[axis] += set->origin[axis];
    double matrix[16];
    view_case_placement(&pose, -1, matrix);
    g_string_append_printf(text, "{\"file_path\": \"%d.png\", ", place);
    if (set->with_depth)
        g_string_append_printf(text, "\"depth_file_path\": \"%d.npy\", ", place);
    g_string_append(text, "\"transform_matrix\": [");
    for (const double *row = matrix; row < matrix + 16; row += 4)
        g_string_append_printf(text, "%s[%.17g, %.17g, %.17g, %.17g]", row > matrix ? ", " : "",
                               row[0], row[1], row[2], row[3]);
    g_string_append(text, "]}");
}

void studio_write(const studio *set, const char *folder, int first, int last, int step) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "{\"fl_x\": %g, \"k1\": %g, \"is_fisheye\": %s, \"frames\": [", FOCAL,
                    set->lens == BARREL_LENS ? BARREL : 0,
                    set->lens == FISHEYE_LENS ? "true" : "false");
    for (int place = first; place <= last; place += step) {
        write_view(set, folder, place);
        append_frame(text, set, place);
        g_string_append(text, place + step <= last ? ", " : "]}");
    }
    g_autofree char *path = g_strdup_printf("%s/transforms.json", folder);
    write_text(path, text->str);
}

depth_score studio_score(const studio *set, int place, const char *depth_path, double tolerance) {
    g_auto(vlp_array) depth = read_array(depth_path);
    assert_int_equal(vlp_shape_count(&depth.shape), STUDIO_PIXELS);
    double surface = 0, known = 0, right = 0;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const int row = pixel / STUDIO_WIDTH;
        const double truth = studio_see(set, place, pixel % STUDIO_WIDTH + 0.5, row + 0.5).depth;
        const double found = vlp_array_get(&depth, (size_t)pixel);
        surface += !isnan(truth);
        known += !isnan(found);
        right += fabs(found - truth) <= tolerance * STUDIO_FOOTPRINT;
    }
    return (depth_score){right / surface, right / fmax(known, 1)};
}
