/* `change` with a scene of the later visit, and `difference`. The first argument names the backend.
 */
#include "app/host/jobs/job.h"
#include "app/host/values/value_file.h"
#include "tests/support/program.h"
#include "tests/support/scenes/studio.h"
#include "tests/support/variants.h"

static const char *backend;

#define TOY_VOLUME (4 * G_PI / 3 * pow(STUDIO_TOY_RADIUS, 3))

/* Writes the photographs NAME and the scene NAME.vlp. */
static void visit(studio set, const char *name, int first, int last, int step) {
    set.with_depth = true;
    studio_write(&set, name, first, last, step);
    program_run("reconstruct %s -o %s.vlp --cell-size 0.04 --passes 0 --backend cpu", name, name);
}

static json_t *changes_between(studio before, studio after) {
    visit(before, "before", 0, 12, 4);
    visit(after, "after", 2, 10, 4);
    program_run("change before.vlp after --later after.vlp -o 'p/{name}.npy' --objects o.json "
                "--backend %s",
                backend);
    return json_load_file("o.json", 0, NULL);
}

static double entry(const json_t *object, const char *key, int index) {
    return json_number_value(json_array_get(json_object_get(object, key), (size_t)index));
}

static const json_t *only_ball(const json_t *list, const char *kind, const double centre[3]) {
    assert_int_equal(json_array_size(list), 1);
    const json_t *object = json_array_get(list, 0);
    assert_string_equal(json_text_at(object, "kind"), kind);
    for (int axis = 0; axis < 3; axis++)
        NEAR(entry(object, "centre", axis), centre[axis], 0.6 * STUDIO_TOY_RADIUS);
    return object;
}

static void assert_has_the_toys_size(const json_t *object) {
    NEAR(json_number_at(object, "volume"), TOY_VOLUME, 0.3 * TOY_VOLUME);
    NEAR(json_number_at(object, "volume"), TOY_VOLUME, 2 * json_number_at(object, "volume-error"));
    NEAR(json_number_at(object, "area"), G_PI * pow(STUDIO_TOY_RADIUS, 2), 0.1);
    NEAR(fabs(entry(object, "oriented-axes", 8)), 1, 0.02);
    for (int axis = 0; axis < 3; axis++) {
        NEAR(entry(object, "oriented-size", axis), 2 * STUDIO_TOY_RADIUS, 0.13);
        NEAR(entry(object, "oriented-centre", axis), STUDIO_TOY[axis], 0.08);
    }
}

TEST(what_came_or_went_is_measured) {
    json_auto_t *added = changes_between((studio){0}, (studio){.toy = true, .dusk = true});
    assert_has_the_toys_size(only_ball(added, "added", STUDIO_TOY));
    json_auto_t *removed = changes_between((studio){.toy = true}, (studio){.dusk = true});
    const json_t *object = only_ball(removed, "removed", STUDIO_TOY);
    assert_has_the_toys_size(object);
    const int place = (int)g_ascii_strtoll(
        json_string_value(json_array_get(json_object_get(object, "best-view"), 0)), NULL, 10);
    assert_true(studio_see(&(studio){.toy = true}, place,
                           (entry(object, "crop", 0) + entry(object, "crop", 2)) / 2,
                           (entry(object, "crop", 1) + entry(object, "crop", 3)) / 2)
                    .on_toy);
}

TEST(a_thing_before_the_sky_is_found) {
    const studio floating = {.mote = 0.3};
    json_auto_t *found = changes_between((studio){0}, floating);
    only_ball(found, "added", STUDIO_MOTE);
    g_auto(vlp_array) probability = read_array("p/2.npy");
    double before_sky = 0, marked = 0;
    for (int y = 0; y < STUDIO_HEIGHT; y++)
        for (int x = 0; x < STUDIO_WIDTH; x++)
            if (isnan(studio_see(&(studio){0}, 2, x + 0.5, y + 0.5).depth) &&
                !isnan(studio_see(&floating, 2, x + 0.5, y + 0.5).depth)) {
                before_sky++;
                marked += vlp_array_get(&probability, (size_t)y * STUDIO_WIDTH + (size_t)x) > 0.5;
            }
    AT_LEAST(before_sky, 50);
    AT_LEAST(marked / before_sky, 0.6);
}

TEST(a_flaw_of_the_later_scene_is_no_change) {
    visit((studio){0}, "before", 0, 12, 4);
    visit((studio){.toy = true}, "flawed", 2, 10, 4);
    studio_write(&(studio){.dusk = true}, "after", 2, 10, 4);
    json_auto_t *report = program_report("change before.vlp after --later flawed.vlp -o "
                                         "'p/{name}.npy' --objects o.json --backend %s",
                                         backend);
    const json_t *metrics = json_object_get(report, "metrics");
    NEAR(json_number_at(metrics, "objects"), 0, 0);
    NEAR(json_number_at(metrics, "bias"), 0, 0.01);
}

static bool note_stage(vlp_job *job, const vlp_progress *progress) {
    *(bool *)job->user |= g_str_has_prefix(progress->stage, "Comparing");
    return true;
}

/* Runs `change` on values that outlive it. Gives the share that is marked. */
static double run_on(vlp_value *const inputs[3], const char *settings, bool compares) {
    g_autoptr(vlp_job) job = variant_job("change", settings);
    bool has_compared = false;
    for (int port = 0; port < 3; port++)
        job->inputs[port] = inputs[port] ? vlp_value_ref(inputs[port]) : NULL;
    job->wanted[vlp_output_find(job->operation, "objects")] = true;
    job->requested_backend = backend[0] == 'o'   ? VLP_OPENCL
                             : backend[1] == 'u' ? VLP_CUDA
                                                 : VLP_CPU;
    job->on_progress = note_stage;
    job->user = &has_compared;
    SUCCEEDS(vlp_job_run(job, &error));
    assert_int_equal(has_compared, compares);
    assert_string_equal(g_array_index(job->metrics, vlp_metric, 0).key, "agreement");
    return g_array_index(job->metrics, vlp_metric, job->metrics->len - 2).value;
}

static vlp_value *open_value(const char *path) {
    g_autoptr(vlp_job) job = variant_job("change", "threshold=0.5");
    vlp_value *value;
    SUCCEEDS(value = vlp_value_open(job->runtime, path, VLP_SCENE | VLP_VIEWS, (vlp_view_filter){0},
                                    &error));
    return value;
}

TEST(only_a_new_threshold_reuses_the_comparison) {
    visit((studio){0}, "before", 0, 12, 4);
    visit((studio){.toy = true}, "after", 2, 10, 4);
    g_autoptr(vlp_value) scene = open_value("before.vlp"), views = open_value("after"),
                         later = open_value("after.vlp"), twin = open_value("before.vlp");
    const double usual = run_on((vlp_value *[]){scene, views, later}, "threshold=0.5", true);
    const double low = run_on((vlp_value *[]){scene, views, later}, "threshold=0.2", false);
    AT_LEAST(low, 1.05 * usual);
    NEAR(run_on((vlp_value *[]){twin, views, later}, "threshold=0.2", true), low, 0);
    run_on((vlp_value *[]){scene, views, later}, "threshold=0.2", true);
    run_on((vlp_value *[]){scene, views, NULL}, "threshold=0.2", true);
    run_on((vlp_value *[]){scene, views, NULL}, "window=3", true);
}

/* Depth sensors, from all round. */
static void scan(studio set, const char *name) {
    set.blank = true;
    visit(set, name, 0, 48, 6);
}

TEST(two_scenes_give_signed_distances_and_a_volume) {
    enum { X, Y, Z, UP = 5, DISTANCE, DETECTION, COLUMNS };
    scan((studio){0}, "before");
    scan((studio){.toy = true}, "after");
    program_run("difference before.vlp after.vlp -o d.ply --distances d.npy --objects o.json");
    json_auto_t *found = json_load_file("o.json", 0, NULL);
    assert_has_the_toys_size(only_ball(found, "added", STUDIO_TOY));
    g_auto(vlp_array) table = read_array("d.npy");
    double tops = 0, stable = 0, marked = 0;
    for (size_t first = 0; first < vlp_shape_bytes(&table.shape) / sizeof(double);
         first += COLUMNS) {
        const double *row = (const double *)table.data + first;
        const double aside = hypot(row[X] - STUDIO_TOY[0], row[Y] - STUDIO_TOY[1]);
        if (aside < 0.15 && row[Z] > STUDIO_TOY_RADIUS && row[UP] > 0.9) {
            NEAR(row[DISTANCE], row[Z] / row[UP], row[DETECTION]);
            tops++;
        }
        stable += aside > 0.5 && !isnan(row[DISTANCE]);
        marked += aside > 0.5 && fabs(row[DISTANCE]) > row[DETECTION];
    }
    AT_LEAST(tops, 2);
    AT_LEAST(stable, 1000);
    AT_MOST(marked / stable, 0.05);
}

TEST(a_removal_and_an_addition_of_one_size_are_a_move) {
    scan((studio){.toy = true}, "before");
    for (int same = 0; same < 2; same++) {
        scan((studio){.mote = STUDIO_TOY_RADIUS * (same ? 1 : 1.5)}, "after");
        program_run("difference before.vlp after.vlp -o d.ply --objects o.json");
        json_auto_t *found = json_load_file("o.json", 0, NULL);
        assert_int_equal(json_array_size(found), 2);
        for (size_t row = 0; row < 2; row++)
            NEAR(json_number_at(json_array_get(found, row), "moved"), same ? 2.0 - (double)row : 0,
                 0);
    }
}

TEST(scenes_that_cannot_be_compared_are_refused) {
    scan((studio){0}, "before");
    scan((studio){.origin = {50, 0, 0}}, "after");
    program_says(1, "must be in one frame", "difference before.vlp after.vlp -o d.ply");
    WRITE_LITERAL("void.binvox", "#binvox 1\ndim 1 1 1\ntranslate 0 0 0\nscale 1\ndata\n\0\1");
    program_says(1, "void.binvox has no", "difference before.vlp void.binvox -o d.ply");
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {IN_WORKSPACE(what_came_or_went_is_measured),
                                       IN_WORKSPACE(a_thing_before_the_sky_is_found),
                                       IN_WORKSPACE(a_flaw_of_the_later_scene_is_no_change),
                                       IN_WORKSPACE(only_a_new_threshold_reuses_the_comparison)};
    const struct CMUnitTest on_the_cpu[] = {
        IN_WORKSPACE(two_scenes_give_signed_distances_and_a_volume),
        IN_WORKSPACE(a_removal_and_an_addition_of_one_size_are_a_move),
        IN_WORKSPACE(scenes_that_cannot_be_compared_are_refused)};
    backend = count > 1 ? words[1] : "cpu";
    if (!backend_works("change", backend))
        return STATUS_SKIPPED;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return failures + (strcmp(backend, "cpu") ? 0 : cmocka_run_group_tests(on_the_cpu, NULL, NULL));
}
