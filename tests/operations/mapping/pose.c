/* The command, on photographs of a mottled room that are traced here. */
#include "geometry/linear.h"
#include "tests/support/backend.h"
#include "tests/support/program.h"

enum { WIDTH = 320, HEIGHT = 240, VIEWS = 5 };
static const double FOCAL = 300, HALF_ROOM = 2;
static const char *backend;

static double lattice(int x, int y, uint64_t seed) {
    generator source = {seed << 40 ^ (uint64_t)(x + 5000) << 20 ^ (uint64_t)(y + 5000)};
    return generator_below(&source, 1000) / 500.0 - 1;
}

static double mottle(double u, double v, uint64_t seed) {
    double sum = 0;
    for (int octave = 0; octave < 3; octave++) {
        const double x = ldexp(5 * u, octave), y = ldexp(5 * v, octave);
        const int left = (int)floor(x), top = (int)floor(y);
        for (int corner = 0; corner < 4; corner++)
            sum += lattice(left + corner % 2, top + corner / 2, 4 * seed + (uint64_t)octave) *
                   (1 - fabs(left + corner % 2 - x)) * (1 - fabs(top + (corner >> 1) - y));
    }
    return sum;
}

static void centre_of(double step, double centre[3]) {
    memcpy(centre, (double[3]){0.25 * step - 1, -0.5 - 0.2 * step, 0.15 * sin(2 * step) - 0.5},
           3 * sizeof *centre);
}

/* It looks towards a corner of the floor, from the place `step`, and turned by `pan` about z. */
static void photograph(const char *path, double step, double pan, uint64_t room) {
    double centre[3], axes[9] = {cos(0.8 + pan), -sin(0.8 + pan), 0,    0, 0, 0,
                                 sin(0.8 + pan), cos(0.8 + pan),  -0.25};
    centre_of(step, centre);
    normalise3(&axes[6]);
    cross3(&axes[6], &axes[0], &axes[3]);
    g_autofree uint8_t *pixels = g_malloc((gsize)WIDTH * HEIGHT);
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        const div_t at = div(i, WIDTH);
        double ray[3], hit[3], nearest = INFINITY;
        mat3_apply_transposed(
            axes, (double[3]){at.rem + 0.5 - WIDTH / 2.0, at.quot + 0.5 - HEIGHT / 2.0, FOCAL},
            ray);
        int wall = 0;
        for (int axis = 0; axis < 3; axis++) {
            const double distance = (copysign(HALF_ROOM, ray[axis]) - centre[axis]) / ray[axis];
            wall = distance < nearest ? axis : wall;
            nearest = fmin(nearest, distance);
        }
        add_scaled3(centre, nearest, ray, hit);
        pixels[i] = (uint8_t)(128 + 42 * mottle(hit[(wall + 1) % 3], hit[(wall + 2) % 3],
                                                3 * room + (uint64_t)wall));
    }
    write_array(path, &(vlp_array){pixels, vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8)}, VLP_IMAGE);
}

static void photograph_room(void) {
    g_autoptr(GString) positions = g_string_new("");
    for (int view = 0; view < VIEWS; view++) {
        g_autofree char *path = g_strdup_printf("room/%d.png", view);
        double centre[3];
        centre_of(view, centre);
        photograph(path, view, -0.08 * view, 1);
        g_string_append_printf(positions, "%d.png %f %f %f\n", view, centre[0], centre[1],
                               centre[2]);
    }
    write_text("positions.txt", positions->str);
}

static void assert_centres(const char *set, int count, double first_step) {
    json_auto_t *report = program_report("info %s", set);
    const json_t *list = json_object_get(report, "list");
    assert_int_equal(json_array_size(list), count);
    for (int view = 0; view < count; view++) {
        const json_t *found = json_object_get(json_array_get(list, (size_t)view), "centre");
        double centre[3];
        centre_of(first_step + view, centre);
        for (size_t axis = 0; axis < 3; axis++)
            NEAR(json_number_value(json_array_get(found, axis)), centre[axis], 0.02);
    }
}

TEST(a_folder_is_posed_and_then_later_photographs_in_its_frame) {
    photograph_room();
    photograph("room/stranger.png", 0, 0, 2);

    json_auto_t *report = program_report(
        "pose room -o model --positions positions.txt --errors errors.json --backend %s", backend);
    const json_t *metrics = json_object_get(report, "metrics");
    NEAR(json_number_at(metrics, "posed"), VIEWS, 0);
    NEAR(json_number_at(metrics, "focal_px"), FOCAL, 6);
    AT_MOST(json_number_at(metrics, "worst_view_error_px"), 0.5);
    g_autofree char *warnings = json_dumps(json_object_get(report, "warnings"), 0);
    CONTAINS(warnings, "no other photograph shows the same: stranger.png");

    g_autofree char *table = read_bytes("errors.json", &(size_t){0});
    CONTAINS(table, "no-matches");
    assert_centres("model", VIEWS, 0);

    photograph("later/a.png", 0.5, 0, 1);
    photograph("later/b.png", 1.5, -0.2, 1);
    write_text("later/torn.png", "\x89PNG\r\n\x1a\n");
    program_says(0, "torn.png", "pose later --from model -o later.json --backend %s", backend);
    assert_centres("later.json", 2, 0.5);
    program_says(1, "enough overlap",
                 "pose room --only 'stranger*' --from model -o none.json --backend %s", backend);
}

TEST(photographs_that_cannot_be_posed_get_their_cause) {
    photograph("few/a.png", 0, 0, 1);
    program_says(1, "too few photographs", "pose few -o none.json --backend %s", backend);
    photograph("few/b.png", 1, 0, 2);
    program_says(1, "no overlap", "pose few -o none.json --backend %s", backend);
    photograph("few/b.png", 0, 0.2, 1);
    photograph("few/c.png", 0, 0.4, 1);
    program_says(1, "pure pan", "pose few -o none.json --backend %s", backend);
    assert_false(g_file_test("none.json", G_FILE_TEST_EXISTS));
}

int main(int count, char **words) {
    backend = vlp_backend_name(backend_named(count, words));
    if (!backend_works("pose", backend))
        return STATUS_SKIPPED;
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_folder_is_posed_and_then_later_photographs_in_its_frame),
        IN_WORKSPACE(photographs_that_cannot_be_posed_get_their_cause)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
