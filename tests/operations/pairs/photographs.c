/* However a photograph's samples are stored, operations give the result of the clean one; and what
 * is transparent in it is unknown. */
#include "scene/image/photograph.h"
#include "tests/support/program.h"
#include "tests/support/scenes/studio.h"

enum { WIDTH = 120, HEIGHT = 64, PIXELS = WIDTH * HEIGHT, SHIFT = 7 };
/* A patch that some pictures lose. */
enum { LEFT = 50, TOP = 20, SIDE = 22 };

static const char *backend;

typedef struct storage {
    const char *name;
    vlp_type type;
    bool is_missing; /* the patch means no data */
    double gain, offset;
    double hot;   /* the value of one pixel in 150, or 0 */
    double patch; /* the value of the patch, or 0 */
} storage;

static const storage CLEAN = {"clean", VLP_U8, .gain = 1};
static const storage STORAGES[] = {
    {"12 bits", VLP_U16, .gain = 4095.0 / 255},
    {"hot pixels", VLP_U16, .gain = 4095.0 / 255, .hot = 65535},
    {"14 bits with no data", VLP_U16, .gain = 16383.0 / 255, .patch = 65535, .is_missing = true},
    {"thermal", VLP_U16, .gain = 2, .offset = 29500},
    {"thermal with dead pixels", VLP_U16, .gain = 20, .offset = 29500, .hot = 1},
    {"thermal with no data", VLP_U16, .gain = 2, .offset = 29500, .patch = 1e-9,
     .is_missing = true},
    {"kelvins", VLP_F32, .gain = 0.07, .offset = 288.15},
    {"mean subtracted", VLP_F32, .gain = 1.0 / 58, .offset = -2.1},
    {"signed with no data", VLP_F32, .gain = 8, .offset = -1000, .patch = -32768,
     .is_missing = true},
    {"bytes as reals", VLP_F32, .gain = 1, .patch = -9999, .is_missing = true},
    {"minus one", VLP_F32, .gain = 1.0 / 255, .patch = -1, .is_missing = true},
    {"the least float", VLP_F32, .gain = 1.0 / 255, .patch = -3.4e38, .is_missing = true},
    {"not a number", VLP_F32, .gain = 1.0 / 255, .patch = NAN, .is_missing = true},
    {"a lamp", VLP_F32, .gain = 1.0 / 255, .hot = 3e4, .patch = 500},
    {"radiances", VLP_F32, .gain = 17.3, .patch = 2e5}};

static bool in_patch(int pixel, int margin) {
    const int x = pixel % WIDTH, y = pixel / WIDTH;
    return x >= LEFT - margin && x < LEFT + SIDE + margin && y >= TOP - margin &&
           y < TOP + SIDE + margin;
}

/* Smooth, with no period, and clipped at both ends. */
static double level_at(int x, int y) {
    const double wave =
        sin(0.61 * x + 2 * sin(0.23 * y)) + sin(0.37 * y + 3 * sin(0.13 * x)) + sin(0.007 * x * x);
    return round(CLAMP(128 + 55 * wave, 0, 255));
}

static vlp_array picture_of(const storage *as, int shift) {
    const vlp_array picture = random_array(1, vlp_image_shape(WIDTH, HEIGHT, 1, as->type));
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        double value = level_at(pixel % WIDTH + shift, pixel / WIDTH) * as->gain + as->offset;
        value = as->hot != 0 && pixel % 149 == 77 ? as->hot : value;
        value = as->patch != 0 && !shift && in_patch(pixel, 0) ? as->patch : value;
        vlp_array_set((vlp_array *)&picture, pixel, as->type == VLP_F32 ? value : round(value));
    }
    return picture;
}

static vlp_stretch stretch_of(const vlp_array *picture) {
    g_auto(vlp_picture_sample) sample = vlp_picture_sample_new();
    vlp_picture_sample_add(&sample, picture);
    const vlp_used_range range = vlp_used_range_of(&sample);
    return vlp_stretch_of(&range);
}

static vlp_array prepare(const vlp_array *picture) {
    vlp_array prepared = {0};
    SUCCEEDS(
        vlp_photograph_prepare(picture, stretch_of(picture), VLP_F32, SIZE_MAX, &prepared, &error));
    assert_non_null(prepared.data);
    return prepared;
}

static double grey_at(const vlp_array *picture, int pixel) {
    return vlp_array_get(picture, (size_t)pixel * picture->shape.channels);
}

TEST(every_storage_is_stretched_to_the_clean_picture) {
    for (const storage *as = STORAGES; as < STORAGES + G_N_ELEMENTS(STORAGES); as++) {
        g_auto(vlp_array) picture = picture_of(as, 0);
        g_auto(vlp_array) prepared = prepare(&picture);
        for (int pixel = 0; pixel < PIXELS; pixel++) {
            const bool lost = as->patch != 0 && in_patch(pixel, 0),
                       hot = as->hot != 0 && pixel % 149 == 77;
            const double error = 255 * grey_at(&prepared, pixel) -
                                 (lost ? 255 : level_at(pixel % WIDTH, pixel / WIDTH));
            REQUIRE(vlp_picture_alpha(&prepared, pixel) == !(lost && as->is_missing),
                    "%s: alpha of %d", as->name, pixel);
            REQUIRE((lost && as->is_missing) || (as->patch != 0 && hot && in_patch(pixel, 1)) ||
                        fabs(error) < (hot ? 50 : 0.6),
                    "%s: pixel %d is %g off", as->name, pixel, error);
        }
    }
}

TEST(a_small_subject_on_a_plain_or_noisy_backdrop_keeps_its_tones) {
    static const double backdrops[][2] = {{0, 0}, {65535, 0}, {300, 200}};
    for (size_t index = 0; index < G_N_ELEMENTS(backdrops); index++) {
        g_auto(vlp_array) picture = random_array(4, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U16));
        for (int pixel = 0; pixel < PIXELS; pixel++)
            vlp_array_set(&picture, pixel,
                          in_patch(pixel, -2)
                              ? 200 * level_at(pixel % WIDTH, pixel / WIDTH)
                              : backdrops[index][0] +
                                    backdrops[index][1] * grey_at(&picture, pixel) / UINT16_MAX);
        const vlp_stretch stretch = stretch_of(&picture);
        NEAR(stretch.black, 0, 0);
        NEAR(stretch.white, UINT16_MAX, 0);
    }
}

TEST(radiances_over_many_stops_keep_their_shadows) {
    g_auto(vlp_array) picture = picture_of(&CLEAN, 0);
    g_auto(vlp_array) radiances = random_array(1, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_F32));
    for (int pixel = 0; pixel < PIXELS; pixel++)
        vlp_array_set(&radiances, pixel, 0.01 * exp2(grey_at(&picture, pixel) / 20));
    g_auto(vlp_array) prepared = prepare(&radiances);
    double error = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        error += fabs(255 * grey_at(&prepared, pixel) - grey_at(&picture, pixel)) / PIXELS;
    AT_MOST(error, 30);
}

static void write_picture(const char *path, const storage *as, int shift) {
    g_auto(vlp_array) picture = picture_of(as, shift);
    write_array(path, &picture, VLP_IMAGE);
}

/* Of the pixels away from the patch that both cameras see. */
static double share_matched(const vlp_array *disparity) {
    double right = 0, all = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        const bool counts = pixel % WIDTH > SHIFT && !in_patch(pixel, 3);
        right += counts && fabs(vlp_array_get(disparity, pixel) - SHIFT) < 0.5;
        all += counts;
    }
    return right / all;
}

TEST(pairs_match_however_they_are_stored) {
    for (const storage *as = STORAGES; as < STORAGES + G_N_ELEMENTS(STORAGES); as++) {
        write_picture("l.npy", as, 0);
        write_picture("r.npy", as, SHIFT);
        program_run("%s l.npy r.npy -o d.npy --min-disparity 0 --max-disparity 15 --backend %s",
                    (as - STORAGES) % 3 == 2 ? "gaze-cut" : "stereo", backend);
        g_auto(vlp_array) disparity = read_array("d.npy");
        REQUIRE(share_matched(&disparity) > 0.97, "%s: %g", as->name, share_matched(&disparity));
        for (int pixel = 0; as->is_missing && pixel < PIXELS; pixel++)
            assert_true(!in_patch(pixel, 0) || isnan(vlp_array_get(&disparity, pixel)));
    }
}

/* The patch is transparent, and hides noise from the seed. */
static void write_masked(const char *path, int shift, guint32 seed) {
    g_auto(vlp_array) picture = random_array(seed, vlp_image_shape(WIDTH, HEIGHT, 2, VLP_U8));
    for (int pixel = 0; pixel < PIXELS; pixel++) {
        if (!in_patch(pixel, 0))
            vlp_array_set(&picture, 2 * (size_t)pixel,
                          level_at(pixel % WIDTH + shift, pixel / WIDTH));
        vlp_array_set(&picture, 2 * (size_t)pixel + 1, in_patch(pixel, 0) ? 0 : 255);
    }
    write_array(path, &picture, VLP_IMAGE);
}

static vlp_array result_of(const char *command, guint32 seed) {
    write_masked("l.png", 0, seed);
    write_masked("r.png", SHIFT, seed + 1);
    program_run("%s -o out.npy --backend %s", command, backend);
    return read_array("out.npy");
}

TEST(a_mask_on_both_lenses_is_unknown_and_spoils_nothing) {
    static const char *const commands[] = {
        "stereo l.png r.png", "stereo l.png r.png --preset paper", "gaze-cut l.png r.png"};
    for (size_t index = 0; index < G_N_ELEMENTS(commands); index++) {
        g_auto(vlp_array) found = result_of(commands[index], 1);
        g_auto(vlp_array) other = result_of(commands[index], 5);
        assert_arrays_equal(&found, &other);
        AT_LEAST(share_matched(&found), 0.96);
        for (int pixel = 0; pixel < PIXELS; pixel++)
            assert_int_equal(isnan(vlp_array_get(&found, pixel)) != 0, in_patch(pixel, 0));
    }
}

TEST(transparent_pixels_get_superpixels_of_their_own) {
    enum { COUNT = 40 };
    g_auto(vlp_array) labels = result_of("superpixels l.png --count 40", 1);
    g_auto(vlp_array) other = result_of("superpixels l.png --count 40", 5);
    assert_arrays_equal(&labels, &other);
    int areas[COUNT][2] = {0}, strays = 0;
    for (int pixel = 0; pixel < PIXELS; pixel++)
        areas[(int)vlp_array_get(&labels, pixel)][in_patch(pixel, 0)]++;
    for (int label = 0; label < COUNT; label++)
        strays += MIN(areas[label][0], areas[label][1]);
    AT_MOST(strays, 4);
}

static double score(const char *views) {
    json_auto_t *report =
        program_report("render s.vlp %s -o 'r/{name}.png' --backend %s", views, backend);
    return json_number_at(json_object_get(report, "metrics"), "psnr");
}

/* The last view is dim, and a stretch of its own would brighten it. */
static void copy_set(const char *folder, const storage *as) {
    studio_write(&(studio){.grey = true}, folder, 0, 6, 2);
    for (int place = 0; place <= 6; place += 2) {
        g_autofree char *path = g_strdup_printf("%s/%d.png", folder, place);
        g_auto(vlp_array) clean = read_array(path);
        g_auto(vlp_array) stored =
            random_array(1, vlp_image_shape(STUDIO_WIDTH, STUDIO_HEIGHT, 1, as->type));
        for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
            const double level = pixel < 3 * STUDIO_WIDTH ? 255 * (pixel % STUDIO_WIDTH < 30)
                                                          : grey_at(&clean, pixel);
            vlp_array_set(&stored, pixel,
                          round(round(level / (place == 6 ? 5 : 1)) * as->gain + as->offset));
        }
        write_array(path, &stored, VLP_IMAGE);
    }
}

TEST(a_set_shares_one_stretch) {
    studio_write(&(studio){.grey = true, .with_depth = true}, "first", 0, 6, 2);
    program_run("reconstruct first -o s.vlp --quality draft --backend %s", backend);
    copy_set("clean", &CLEAN);
    copy_set("deep", &STORAGES[0]);
    copy_set("thermal", &STORAGES[3]);
    const double expected = score("clean");
    NEAR(score("deep"), expected, 0.01);
    NEAR(score("thermal"), expected, 0.01);
}

int main(int count, char **words) {
    backend = count > 1 ? words[1] : "cpu";
    if (!backend_works("stereo", backend))
        return STATUS_SKIPPED;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_storage_is_stretched_to_the_clean_picture),
        cmocka_unit_test(a_small_subject_on_a_plain_or_noisy_backdrop_keeps_its_tones),
        cmocka_unit_test(radiances_over_many_stops_keep_their_shadows),
        IN_WORKSPACE(pairs_match_however_they_are_stored),
        IN_WORKSPACE(a_mask_on_both_lenses_is_unknown_and_spoils_nothing),
        IN_WORKSPACE(transparent_pixels_get_superpixels_of_their_own),
        IN_WORKSPACE(a_set_shares_one_stretch)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
