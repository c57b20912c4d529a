/* `change`, on the backend that the first argument names. */
#include "tests/support/files/view_case.h"
#include "tests/support/program.h"
#include "tests/support/scenes/scene_case.h"
#include "tests/support/scenes/studio.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char *backend;

#define CHANGE(flags) "change scene.vlp later --no-later -o 'p/{name}.npy' --backend %s " flags

static const studio TOY_AT_DUSK = {.toy = true, .dusk = true};

static void first_visit(studio set) {
    set.with_depth = true;
    studio_write(&set, "earlier", 0, 12, 4);
    program_run("reconstruct earlier -o scene.vlp --cell-size 0.06 --passes 0 --backend cpu");
}

/* From places 2, 6 and 10. Gives the metrics, with the list of objects as "list". */
static json_t *second_visit(studio set, const char *flags) {
    studio_write(&set, "later", 2, 10, 4);
    json_auto_t *report =
        program_report(CHANGE("--mask 'm/{name}.png' --objects o.json %s"), backend, flags);
    json_t *metrics = json_incref(json_object_get(report, "metrics"));
    json_object_set_new(metrics, "list", json_load_file("o.json", 0, NULL));
    return metrics;
}

static studio_hit hit_at(studio set, int pixel) {
    const int row = pixel / STUDIO_WIDTH;
    return studio_see(&set, 6, pixel % STUDIO_WIDTH + 0.5, row + 0.5);
}

/* Of the middle view's mask. */
static double f1_for_the_toy(studio set) {
    g_auto(vlp_array) mask = read_array("m/6.png");
    double both = 0, either = 0;
    set.toy = true;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const bool marked = vlp_array_get(&mask, (size_t)pixel) > 0,
                   changed = hit_at(set, pixel).on_toy;
        both += marked && changed;
        either += marked + changed;
    }
    return 2 * both / either;
}

static const json_t *only_object(const json_t *metrics, const char *kind) {
    const json_t *list = json_object_get(metrics, "list");
    assert_int_equal(json_array_size(list), 1);
    assert_string_equal(json_text_at(json_array_get(list, 0), "kind"), kind);
    return json_array_get(list, 0);
}

static double entry(const json_t *object, const char *key, int index) {
    return json_number_value(json_array_get(json_object_get(object, key), (size_t)index));
}

static void assert_is_the_toy(const json_t *object, const double origin[3]) {
    for (int axis = 0; axis < 3; axis++) {
        NEAR(entry(object, "centre", axis), origin[axis] + STUDIO_TOY[axis],
             0.6 * STUDIO_TOY_RADIUS);
        NEAR(entry(object, "size", axis), 2 * STUDIO_TOY_RADIUS, STUDIO_TOY_RADIUS);
        NEAR(entry(object, "box", axis + 3) - entry(object, "box", axis),
             entry(object, "size", axis), 1e-4);
    }
    AT_LEAST(json_number_at(object, "confidence"), 0.7);
    assert_int_equal(json_array_size(json_object_get(object, "views")), 3);
}

/* How far the volume's cells near the toy lean to red rather than green, summed. */
static double volume_redness(void) {
    g_autoptr(vlp_scene) volume = scene_read("v.vlp");
    double sum = 0;
    for (int step = 0; step < 1000; step++) {
        const int place[3] = {step % 10, step / 10 % 10, step / 100};
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = STUDIO_TOY[axis] + (place[axis] - 4.5) * STUDIO_TOY_RADIUS / 4.5;
        if (scene_value(volume, point, "alpha", 0) > 0)
            sum += scene_value(volume, point, "boxm2_gauss_rgb", 2) - 128;
    }
    return sum;
}

TEST(an_added_thing_is_found_in_other_light_with_or_without_the_earlier_photographs) {
    first_visit((studio){0});
    json_auto_t *found = second_visit(TOY_AT_DUSK, "--volume v.vlp");
    AT_LEAST(f1_for_the_toy(TOY_AT_DUSK), 0.85);
    assert_is_the_toy(only_object(found, "added"), TOY_AT_DUSK.origin);
    AT_MOST(volume_redness(), -1000);

    json_auto_t *alone = second_visit(TOY_AT_DUSK, "--no-photographs");
    AT_LEAST(f1_for_the_toy(TOY_AT_DUSK), 0.8);
    only_object(alone, "added");
    g_auto(vlp_array) without = read_array("p/6.npy");
    studio_write(&TOY_AT_DUSK, "elsewhere", 4, 4, 1);
    assert_int_equal(g_rename("elsewhere/4.png", "earlier/4.png"), 0);
    assert_int_equal(g_remove("elsewhere/transforms.json") + g_remove("elsewhere"), 0);
    program_says(0, "1 of the 4 photographs", CHANGE(""), backend);
    assert_int_equal(truncate("earlier/4.png", 500), 0);
    program_says(0, "1 of the 4 photographs", CHANGE(""), backend);
    AT_LEAST(f1_for_the_toy(TOY_AT_DUSK), 0.8);
    assert_int_equal(g_rename("earlier", "elsewhere"), 0);
    program_says(0, "4 of the 4 photographs", CHANGE("--threads 1"), backend);
    g_auto(vlp_array) lost = read_array("p/6.npy");
    assert_arrays_equal(&lost, &without);
    for (size_t pixel = 0; pixel < STUDIO_PIXELS; pixel++)
        assert_false(vlp_array_get(&lost, pixel) > 1 || vlp_array_get(&lost, pixel) < 0);
}

TEST(a_removed_thing_is_found_through_any_lens_and_far_from_the_origin) {
    const studio before = {.toy = true, .origin = {-2.3e6, 4.1e6, 4.3e6}};
    const studio after = {.lens = BARREL_LENS, .origin = {-2.3e6, 4.1e6, 4.3e6}};
    first_visit(before);
    json_auto_t *found = second_visit(after, "");
    AT_LEAST(f1_for_the_toy(after), 0.75);
    assert_is_the_toy(only_object(found, "removed"), after.origin);
}

TEST(new_paint_is_told_from_a_new_thing) {
    first_visit((studio){0});
    json_auto_t *found = second_visit((studio){.repainted = true}, "");
    NEAR(entry(only_object(found, "recoloured"), "centre", 1), 0, 0.2);
}

TEST(light_shadow_and_a_slip_of_the_poses_are_no_change) {
    first_visit((studio){0});
    const studio set = {.dusk = true, .exposure_swing = 0.2, .slip = 1.5};
    json_auto_t *found = second_visit(set, "--volume v.vlp --expected 'e/{name}.png'");
    AT_MOST(json_number_at(found, "marked"), 0.002);
    assert_int_equal(json_array_size(json_object_get(found, "list")), 0);
    NEAR(volume_redness(), 0, 0);

    g_auto(vlp_array) probability = read_array("p/6.npy");
    g_auto(vlp_array) expected = read_array("e/6.png");
    g_auto(vlp_array) photograph = read_array("later/6.png");
    double backdrop = 0, unknown = 0, surface = 0, known = 0, brighter = 0;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const bool open = isnan(hit_at(set, pixel).depth),
                   unsure = isnan(vlp_array_get(&probability, (size_t)pixel));
        backdrop += open;
        unknown += open && unsure;
        surface += !open;
        known += !open && !unsure;
        if (!open && !unsure)
            brighter += vlp_array_get(&expected, 3 * (size_t)pixel + 2) -
                        vlp_array_get(&photograph, 3 * (size_t)pixel + 2);
    }
    AT_LEAST(unknown / backdrop, 0.85);
    AT_LEAST(known / surface, 0.9);
    NEAR(brighter / known, 0, 5);
}

TEST(what_only_one_view_shows_is_outvoted_unless_it_is_the_only_view) {
    first_visit((studio){0});
    studio_write(&(studio){.toy = true}, "passer-by", 6, 6, 1);
    studio_write(&(studio){0}, "later", 2, 10, 4);
    assert_int_equal(g_rename("passer-by/6.png", "later/6.png"), 0);
    program_run(CHANGE("--mask 'm/{name}.png'"), backend);
    AT_MOST(f1_for_the_toy((studio){0}), 0.1);
    json_auto_t *report =
        program_report(CHANGE("--mask 'm/{name}.png' --only 6.png --objects o.json"), backend);
    AT_LEAST(f1_for_the_toy((studio){0}), 0.8);
    NEAR(json_number_at(json_object_get(report, "metrics"), "objects"), 1, 0);
}

TEST(grey_photographs_and_reduced_ones_work) {
    first_visit((studio){0});
    json_decref(second_visit((studio){.toy = true}, "--shrink 2 --no-photographs"));
    AT_LEAST(f1_for_the_toy((studio){0}), 0.7);
    first_visit((studio){.grey = true});
    json_decref(second_visit((studio){.toy = true, .grey = true}, ""));
    AT_LEAST(f1_for_the_toy((studio){0}), 0.7);
}

TEST(poses_in_another_frame_are_refused_and_one_wrong_pose_is_left_out) {
    first_visit((studio){0});
    studio_write(&(studio){.origin = {0.3, 0.5, -0.4}}, "later", 2, 10, 4);
    program_says(1, "the poses do not fit scene.vlp", CHANGE(""), backend);
    program_says(1, "image_registrator", CHANGE("--window 15"), backend);
    assert_false(g_file_test("p/6.npy", G_FILE_TEST_EXISTS));
    program_run(CHANGE("--least-agreement 0"), backend);
    studio_write(&(studio){.origin = {0, 0, -50}}, "later", 2, 10, 4);
    program_says(1, "no view looks at scene.vlp", CHANGE(""), backend);

    studio_write(&(studio){.origin = {-2.6, -2.3, -2.5}}, "later", 6, 6, 1);
    program_says(1, "the poses do not fit", CHANGE(""), backend);
    studio_write(&(studio){.origin = {9, 8, 10}}, "later", 6, 6, 1);
    program_says(0, "to check their poses", CHANGE(""), backend);

    studio_write(&(studio){.slip = 15}, "slipped", 6, 6, 1);
    studio_write(&(studio){0}, "later", 2, 10, 4);
    assert_int_equal(g_rename("slipped/6.png", "later/6.png"), 0);
    program_says(0, "6.png agrees with the scene by only", CHANGE(""), backend);
    g_auto(vlp_array) probability = read_array("p/6.npy");
    for (size_t pixel = 0; pixel < STUDIO_PIXELS; pixel++)
        assert_true(isnan(vlp_array_get(&probability, pixel)));
}

static double probability_at(const char *flags, int pixel) {
    program_run(CHANGE("--model boxm2 %s"), backend, flags);
    g_auto(vlp_array) probability = read_array("p/6.npy");
    return vlp_array_get(&probability, (size_t)pixel);
}

/* The density that the cells along a pixel's ray give their own mean, by small steps. */
static double density_of_the_mean(studio set, int pixel) {
    const double step = 2e-4;
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    g_autoptr(vlp_views) views = read_views("later");
    const double *from = vlp_views_at(views, 0)->camera.centre;
    const studio_hit hit = hit_at(set, pixel);
    const double range =
        hypot(hypot(hit.point[0] - from[0], hit.point[1] - from[1]), hit.point[2] - from[2]);
    double sum = 0, visibility = 1;
    for (int index = -1500; index < 1500; index++) {
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = hit.point[axis] + (hit.point[axis] - from[axis]) * index * step / range;
        const double stopped =
            -visibility * expm1(-step * fmax(scene_value(scene, point, "alpha", 0), 0));
        sum += stopped / fmax(scene_value(scene, point, "boxm2_gauss_grey", 1) / 255, 0.03);
        visibility -= stopped;
    }
    return sum / sqrt(2 * G_PI);
}

TEST(boxm2_gives_the_formula_on_a_plain_floor) {
    const studio set = {.plain = true, .grey = true};
    const int pixel = 50 * STUDIO_WIDTH + 25;
    studio_write(&(studio){.plain = true, .grey = true, .with_depth = true}, "earlier", 0, 12, 4);
    program_run("reconstruct earlier -o scene.vlp --cell-size 0.06 --passes 0 --backend cpu "
                "--box=-1.92,-1.92,-0.48,1.92,1.92,1.44");
    studio_write(&set, "later", 6, 6, 1);
    const double density = density_of_the_mean(set, pixel);
    NEAR(probability_at("--no-ray-belief", pixel), 1 / (1 + density), 0.002);
    NEAR(probability_at("", pixel), density / (1 + density) / (1 + density), 0.002);
    assert_true(isnan(probability_at("", 0)));
    /* The ray stops in cells of slightly different deviations, whose tails differ much. */
    studio_write(&(studio){.plain = true, .grey = true, .exposure_swing = 0.9}, "later", 6, 6, 1);
    const double changed = probability_at("--no-ray-belief", pixel);
    AT_LEAST(changed, 0.95);
    NEAR(probability_at("", pixel), changed * density / (1 + density), 0.004);
}

TEST(the_window_of_boxm2_absorbs_a_slip_and_keeps_a_change) {
    first_visit((studio){0});
    const studio set = {.toy = true, .slip = 1.5};
    json_auto_t *narrow = second_visit(set, "--model boxm2");
    json_auto_t *wide = second_visit(set, "--model boxm2 --window 5");
    AT_LEAST(f1_for_the_toy(set), 0.85);
    AT_MOST(json_number_at(wide, "marked"), 0.8 * json_number_at(narrow, "marked"));
    only_object(wide, "added");
}

TEST(the_first_visits_photographs_have_no_vote_but_its_cameras_do) {
    first_visit((studio){0});
    studio_write(&(studio){.toy = true}, "later", 0, 12, 2);
    program_run(CHANGE("--mask 'm/{name}.png'"), backend);
    AT_LEAST(f1_for_the_toy((studio){0}), 0.85);
    for (int place = 0; place <= 12; place += 4) {
        g_autofree char *from = g_strdup_printf("earlier/%d.png", place),
                        *to = g_strdup_printf("later/%d.png", place);
        g_auto(vlp_array) old = read_array(from);
        write_array(to, &old, VLP_IMAGE);
    }
    program_says(0, "4 of the 7 photographs are those", CHANGE("--mask 'm/{name}.png'"), backend);
    AT_LEAST(f1_for_the_toy((studio){0}), 0.85);
}

TEST(views_that_cannot_confirm_one_another_list_a_change_once) {
    first_visit((studio){0});
    studio_write(&(studio){.toy = true}, "later", 6, 6, 1);
    json_auto_t *set = json_load_file("later/transforms.json", 0, NULL);
    json_t *frames = json_object_get(set, "frames"),
           *twin = json_deep_copy(json_array_get(frames, 0));
    json_object_set_new(twin, "file_path", json_string("twin.png"));
    json_array_append_new(frames, twin);
    assert_int_equal(json_dump_file(set, "later/transforms.json", 0), 0);
    assert_int_equal(symlink("6.png", "later/twin.png"), 0);
    json_auto_t *report = program_report(CHANGE("--objects o.json"), backend);
    NEAR(json_number_at(json_object_get(report, "metrics"), "objects"), 1, 0);
}

/* The middle view gets a transparent patch on the ball and a black band on its left. */
TEST(what_a_photograph_does_not_show_is_unknown) {
    enum { BAND = 30, PATCH = 35 * STUDIO_WIDTH + 52 };
    first_visit((studio){0});
    studio_write(&(studio){0}, "later", 6, 6, 1);
    g_auto(vlp_array) photo = read_array("later/6.png");
    g_auto(vlp_array) cut =
        random_array(1, vlp_image_shape(STUDIO_WIDTH, STUDIO_HEIGHT, 4, VLP_U8));
    for (size_t pixel = 0; pixel < STUDIO_PIXELS; pixel++) {
        const int x = (int)(pixel % STUDIO_WIDTH), y = (int)(pixel / STUDIO_WIDTH);
        const bool hidden = abs(x - 52) < 8 && abs(y - 35) < 8;
        for (size_t channel = 0; channel < 3; channel++)
            vlp_array_set(&cut, 4 * pixel + channel,
                          x < BAND || hidden ? 0 : vlp_array_get(&photo, 3 * pixel + channel));
        vlp_array_set(&cut, 4 * pixel + 3, hidden ? 0 : 255);
    }
    write_array("later/6.png", &cut, VLP_IMAGE);
    json_auto_t *report = program_report(CHANGE(""), backend);
    NEAR(json_number_at(json_object_get(report, "metrics"), "marked"), 0, 0);
    g_auto(vlp_array) probability = read_array("p/6.npy");
    assert_true(isnan(vlp_array_get(&probability, PATCH)));
    assert_true(isnan(vlp_array_get(&probability, 50 * STUDIO_WIDTH + BAND - 3)));
    assert_false(isnan(vlp_array_get(&probability, 50 * STUDIO_WIDTH + BAND + 3)));
    assert_true(isnan(probability_at("", PATCH)));
}

TEST(an_earlier_photograph_that_shows_something_else_explains_nothing) {
    first_visit((studio){0});
    g_auto(vlp_array) noise =
        random_array(1, vlp_image_shape(STUDIO_WIDTH, STUDIO_HEIGHT, 3, VLP_U8));
    write_array("earlier/4.png", &noise, VLP_IMAGE);
    json_decref(second_visit(TOY_AT_DUSK, ""));
    AT_LEAST(f1_for_the_toy(TOY_AT_DUSK), 0.85);
}

TEST(a_thing_that_the_scene_lacks_and_its_photographs_show_is_not_added) {
    studio_write(&(studio){.with_depth = true}, "earlier", 0, 12, 4);
    studio_write(&(studio){.toy = true}, "true", 0, 12, 4);
    for (int place = 0; place <= 12; place += 4) {
        g_autofree char *from = g_strdup_printf("true/%d.png", place),
                        *to = g_strdup_printf("earlier/%d.png", place);
        assert_int_equal(g_rename(from, to), 0);
    }
    program_run("reconstruct earlier -o scene.vlp --cell-size 0.06 --passes 0 --backend cpu");
    json_auto_t *found = second_visit((studio){.toy = true}, "");
    NEAR(json_number_at(found, "objects"), 0, 0);
}

static int pictures_before(void) {
    program_run(CHANGE("--report r.html"), backend);
    g_autofree char *page = read_bytes("r.html", &(size_t){0});
    g_auto(GStrv) parts = g_strsplit(page, "<img alt=\"Before\"", 0);
    return (int)g_strv_length(parts) - 1;
}

TEST(a_report_shows_an_earlier_photograph_while_there_is_one) {
    first_visit((studio){0});
    studio_write(&TOY_AT_DUSK, "later", 2, 10, 4);
    assert_int_equal(pictures_before(), 2);
    assert_int_equal(g_rename("earlier", "elsewhere"), 0);
    assert_int_equal(pictures_before(), 1);
}

TEST(what_cannot_be_compared_is_refused) {
    studio_write(&(studio){0}, "later", 2, 2, 1);
    WRITE_LITERAL("bare.binvox", "#binvox 1\ndim 1 1 1\ntranslate 0 0 0\nscale 1\ndata\n\1\1");
    program_says(1, "has no colours", "change bare.binvox later -o p.npy --backend %s", backend);
    program_says(2, "must be odd", "change bare.binvox later -o p.npy --window 4 --backend %s",
                 backend);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(
            an_added_thing_is_found_in_other_light_with_or_without_the_earlier_photographs),
        IN_WORKSPACE(a_removed_thing_is_found_through_any_lens_and_far_from_the_origin),
        IN_WORKSPACE(new_paint_is_told_from_a_new_thing),
        IN_WORKSPACE(light_shadow_and_a_slip_of_the_poses_are_no_change),
        IN_WORKSPACE(what_only_one_view_shows_is_outvoted_unless_it_is_the_only_view),
        IN_WORKSPACE(grey_photographs_and_reduced_ones_work),
        IN_WORKSPACE(poses_in_another_frame_are_refused_and_one_wrong_pose_is_left_out),
        IN_WORKSPACE(boxm2_gives_the_formula_on_a_plain_floor),
        IN_WORKSPACE(the_window_of_boxm2_absorbs_a_slip_and_keeps_a_change),
        IN_WORKSPACE(the_first_visits_photographs_have_no_vote_but_its_cameras_do),
        IN_WORKSPACE(views_that_cannot_confirm_one_another_list_a_change_once),
        IN_WORKSPACE(what_a_photograph_does_not_show_is_unknown),
        IN_WORKSPACE(an_earlier_photograph_that_shows_something_else_explains_nothing),
        IN_WORKSPACE(a_thing_that_the_scene_lacks_and_its_photographs_show_is_not_added),
        IN_WORKSPACE(a_report_shows_an_earlier_photograph_while_there_is_one),
        IN_WORKSPACE(what_cannot_be_compared_is_refused)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("change", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                            : STATUS_SKIPPED;
}
