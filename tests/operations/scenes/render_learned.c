/* `render` of a learned scene of many blocks, on the backend that the first argument names. */
#include "scene/cameras/camera.h"
#include "tests/support/files/view_case.h"
#include "tests/support/program.h"
#include "tests/support/scenes/learned_case.h"

enum { WIDTH = 23, HEIGHT = 17 };
static const double TOLERANCE = 3e-4;

static const char *backend;

static vlp_camera look_from(double x, double y, double z) {
    const vlp_camera camera =
        vlp_camera_look_at((double[]){x, y, z}, (double[]){0.1, 0.2, -0.1}, 14, WIDTH, HEIGHT);
    g_auto(vlp_array) image = random_array(1, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8));
    write_array("views/a.png", &image, VLP_IMAGE);
    write_camera("views/a.txt", &camera);
    return camera;
}

static void compare(const learned_case *made, vlp_camera camera, const double *box, double grey,
                    const char *flags) {
    scene_write("scene.vlp", made->scene);
    program_run("render scene.vlp views -o i.npy --depth d.npy --visibility v.npy --backend %s %s",
                backend, flags);
    g_auto(vlp_array) image = read_array("i.npy");
    g_auto(vlp_array) depth = read_array("d.npy");
    g_auto(vlp_array) visibility = read_array("v.npy");
    int solid = 0, clear = 0;
    for (size_t pixel = 0; pixel < (size_t)WIDTH * HEIGHT; pixel++) {
        const size_t row = pixel / WIDTH;
        const double across = ((double)(pixel % WIDTH) + 0.5 - camera.cx) / camera.fx,
                     down = ((double)row + 0.5 - camera.cy) / camera.fy;
        const double length = sqrt(across * across + down * down + 1), *axes = camera.rotation;
        double direction[3];
        for (int axis = 0; axis < 3; axis++)
            direction[axis] =
                (across * axes[axis] + down * axes[3 + axis] + axes[6 + axis]) / length;
        const learned_sight truth = learned_case_see(made, camera.centre, direction, box, grey);
        NEAR(vlp_array_get(&visibility, pixel), truth.visibility, TOLERANCE);
        for (size_t channel = 0; image.shape.channels == 3 && channel < 3; channel++)
            NEAR(vlp_array_get(&image, 3 * pixel + channel), truth.colour[channel], TOLERANCE);
        const double guessed =
            strstr(flags, "--guessed-depth") ? 0 : truth.guessed / (1 - truth.visibility);
        if (truth.visibility < 0.49 && guessed < 0.74)
            NEAR(vlp_array_get(&depth, pixel), truth.distance / length, 2e-3);
        if (truth.visibility > 0.51 || guessed > 0.76)
            assert_true(isnan(vlp_array_get(&depth, pixel)));
        solid += truth.visibility < 0.49;
        clear += truth.visibility > 0.1;
    }
    assert_int_equal(image.shape.channels, strstr(flags, "--mode") ? 1 : 3);
    AT_LEAST(MIN(solid, clear), 20);
}

TEST(a_learned_scene_is_seen_before_its_background_from_each_side) {
    g_autoptr(learned_case) made = learned_case_new(1);
    AT_LEAST(made->scene->blocks->len, 100);
    compare(made, look_from(3.3, -3.1, 2.9), NULL, NAN, "");
    compare(made, look_from(-1.3, 1.1, -1.4), NULL, NAN, "");
    compare(made, look_from(0.3, 4.1, 0.2), NULL, 0.25, "--background 0.25");
}

TEST(a_box_and_the_modes_follow_the_interpolated_density) {
    g_autoptr(learned_case) made = learned_case_new(2);
    const double box[6] = {-1.63, -1.83, -9, 1.71, 1.37, 1.41};
    const vlp_camera camera = look_from(-2.3, -2.6, 1.9);
    compare(made, camera, box, NAN, "--box=-1.63,-1.83,-9,1.71,1.37,1.41");
    compare(made, camera, NULL, NAN, "--mode occupancy");
}

TEST(a_guess_has_a_depth_only_on_request) {
    g_autoptr(learned_case) made = learned_case_new(1);
    learned_case_observe(made, 1);
    compare(made, look_from(3.3, -3.1, 2.9), NULL, NAN, "");
    compare(made, look_from(3.3, -3.1, 2.9), NULL, NAN, "--guessed-depth");
}

TEST(a_learned_scene_is_drawn_block_by_block) {
    g_autoptr(learned_case) made = learned_case_new(3);
    g_autofree char *flags = g_strdup_printf("--max-memory %u", 32 * made->cells->len);
    compare(made, look_from(2.7, 2.4, -2.2), NULL, NAN, flags);
}

/* samples/learned.vlp was written from docs/vlp.md by other code, and must never change. Its one
 * leaf spans 0 to 2. The colour grows by 200 along each axis, and the code from 158 to 174 along x.
 */
TEST(the_frozen_sample_is_drawn_as_it_was) {
    const vlp_camera camera = {.width = 1,
                               .height = 1,
                               .fx = 1,
                               .fy = 1,
                               .cx = 0.5,
                               .cy = 0.5,
                               .rotation = {1, 0, 0, 0, 1, 0, 0, 0, 1},
                               .centre = {1.5, 0.5, -1}};
    g_auto(vlp_array) photograph = random_array(1, vlp_image_shape(1, 1, 1, VLP_U8));
    write_array("views/a.png", &photograph, VLP_IMAGE);
    write_camera("views/a.txt", &camera);
    program_run("render %s/learned.vlp views -o i.npy --backend %s", SAMPLES_FOLDER, backend);
    g_auto(vlp_array) image = read_array("i.npy");
    const double leaf[3] = {150, 50, 100}, slope[3] = {12, -24, 36}, behind[3] = {160, 95, 20};
    for (size_t channel = 0; channel < 3; channel++)
        NEAR(vlp_array_get(&image, channel),
             -expm1(-1) * (leaf[channel] / 255 + slope[channel] / 127) +
                 exp(-1) * behind[channel] / 255,
             1e-5);
}

TEST(boxm2_gets_the_means) {
    g_autoptr(learned_case) made = learned_case_new(1);
    scene_write("scene.vlp", made->scene);
    program_run("convert scene.vlp copy.vlp");
    json_auto_t *report = program_report("info copy.vlp");
    g_autofree char *text = json_dumps(report, 0);
    assert_non_null(strstr(text, "\"whole_parts\": [\"background\"]"));
    program_run("convert copy.vlp means/scene.xml");
    assert_int_equal(count_files("means"), 1 + 4 * made->scene->blocks->len);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_learned_scene_is_seen_before_its_background_from_each_side),
        IN_WORKSPACE(a_box_and_the_modes_follow_the_interpolated_density),
        IN_WORKSPACE(a_guess_has_a_depth_only_on_request),
        IN_WORKSPACE(a_learned_scene_is_drawn_block_by_block),
        IN_WORKSPACE(the_frozen_sample_is_drawn_as_it_was),
        IN_WORKSPACE(boxm2_gets_the_means)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("render", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                            : STATUS_SKIPPED;
}
