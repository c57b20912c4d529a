/* Up, GPS, listed positions and control points, on made-up sites whose frame is known. */
#include "sites/survey.h"
#include "tests/support/check.h"

static site make_site(site_layout layout, int views, void (*amend)(int, vlp_camera *)) {
    return site_make((site_plan){.layout = layout,
                                 .views = views,
                                 .keypoints = 150,
                                 .noise = 0.3,
                                 .relief = 2,
                                 .lens = site_lens(1000, -0.05),
                                 .seed = 1,
                                 .amend = amend});
}

/* The greatest angle between a view's true up and the one that it was given, in degrees. */
static double worst_tilt(const survey *done, const site *made) {
    double worst = 0;
    for (int view = 0; view < made->count; view++) {
        const double *found = done->views[view].pose.rotation, *truth = made->truth[view].rotation;
        worst = fmax(worst, distance3((double[3]){found[2], found[5], found[8]},
                                      (double[3]){truth[2], truth[5], truth[8]}));
    }
    return worst * 180 / M_PI;
}

static void give_positions(site *made, vlp_position_source source, double noise) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int view = 0; view < made->count; view++) {
        made->given[view].position_source = source;
        for (int axis = 0; axis < 3; axis++)
            made->given[view].position[axis] =
                made->truth[view].centre[axis] + noise * site_gaussian(random);
    }
}

static void give_exif(site *made) {
    for (int view = 0; view < made->count; view++) {
        made->given[view].fx = made->given[view].fy = 1000;
        made->given[view].unknown = VLP_UNKNOWN_POSE | VLP_UNKNOWN_LENS;
    }
}

/* The top of the scene is then at the picture's left, so a turn clockwise sets it upright. */
static void hold_on_its_side(G_GNUC_UNUSED int view, vlp_camera *camera) {
    for (int i = 0; i < 3; i++) {
        const double right = camera->rotation[i];
        camera->rotation[i] = camera->rotation[3 + i];
        camera->rotation[3 + i] = -right;
    }
}

TEST(up_comes_from_the_cameras_alone) {
    for (int trial = 0; trial < 3; trial++) {
        g_auto(site) made =
            make_site(trial ? SITE_ORBIT : SITE_FLIGHT, 10, trial == 2 ? hold_on_its_side : NULL);
        for (int view = 0; view < made.count; view++)
            made.given[view].quarter_turns = trial == 2;
        g_auto(survey) done = survey_site(&made, (survey_options){0});
        assert_false(done.is_placed);
        AT_MOST(worst_tilt(&done, &made), 2);
    }
}

TEST(gps_heights_that_drift_tilt_nothing_and_a_blunder_is_named) {
    g_auto(site) made = make_site(SITE_FLIGHT, 18, NULL);
    give_positions(&made, VLP_GPS_POSITION, 1);
    for (int view = 0; view < made.count; view++)
        made.given[view].position[2] += 3 * (view - 8.5);
    made.given[7].position[0] += 900;
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    assert_true(done.is_placed);
    AT_MOST(worst_tilt(&done, &made), 2);
    AT_MOST(survey_worst_error(&done, &made, false), 2);
    CONTAINS(done.warnings->str, "GPS position of view 7 is");
    CONTAINS(done.warnings->str, "up was taken from the cameras");
}

static void climb_the_slope(G_GNUC_UNUSED int view, vlp_camera *camera) {
    camera->centre[2] += 0.15 * camera->centre[1];
}

TEST(good_gps_heights_are_believed) {
    g_auto(site) made = make_site(SITE_FLIGHT, 18, climb_the_slope);
    give_positions(&made, VLP_GPS_POSITION, 0.03);
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    AT_MOST(survey_worst_error(&done, &made, false), 0.08);
    assert_string_equal(done.warnings->str, "");
}

TEST(gps_that_is_all_noise_gives_no_scale) {
    g_auto(site) made = make_site(SITE_ORBIT, 10, NULL);
    give_positions(&made, VLP_GPS_POSITION, 30);
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    assert_false(done.is_placed);
    CONTAINS(done.warnings->str, "the unit is arbitrary");
}

TEST(three_listed_positions_give_a_frame_with_any_up) {
    g_auto(site) made = make_site(SITE_ORBIT, 9, NULL);
    for (int view = 0; view < made.count; view++) {
        double *centre = made.truth[view].centre;
        memcpy(centre, (double[3]){centre[2] + 5e6, centre[0], centre[1]}, 3 * sizeof *centre);
    }
    give_positions(&made, VLP_LISTED_POSITION, 0);
    for (int view = 0; view < made.count; view++)
        made.given[view].position_source = view % 3 ? VLP_NO_POSITION : VLP_LISTED_POSITION;
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    assert_true(done.is_placed);
    AT_MOST(survey_worst_error(&done, &made, false), 0.02);
}

/* Parallel views of flat ground cannot tell a bent lens from a bent strip. */
static void fly_one_strip(int view, vlp_camera *camera) {
    memcpy(camera->centre, (double[3]){3 * (view % 2), 2.5 * view, 20}, sizeof camera->centre);
    memcpy(camera->rotation, (double[9]){1, 0, 0, 0, -1, 0, 0, 0, -1}, sizeof camera->rotation);
}

TEST(good_positions_flatten_a_dome) {
    g_auto(site) made = site_make((site_plan){.layout = SITE_FLIGHT,
                                              .views = 32,
                                              .keypoints = 600,
                                              .noise = 0.8,
                                              .lens = site_lens(1000, -0.15),
                                              .seed = 5,
                                              .amend = fly_one_strip});
    give_exif(&made);
    g_auto(survey) bent = survey_site(&made, (survey_options){0});
    give_positions(&made, VLP_GPS_POSITION, 0.02);
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    AT_LEAST(survey_worst_error(&bent, &made, true), 0.3);
    AT_MOST(survey_worst_error(&done, &made, false), 0.1);
}

/* Each picture covers 45 m along the strip. */
static void fly_with_little_overlap(int view, vlp_camera *camera) {
    camera->centre[0] = 25 + 3 * (view % 2);
    camera->centre[1] = 27 * view - 25;
    camera->centre[2] = 50;
}

TEST(a_strip_in_which_no_three_views_overlap_is_held_by_the_ground) {
    g_auto(site) made = site_make((site_plan){.layout = SITE_FLIGHT,
                                              .views = 4,
                                              .keypoints = 600,
                                              .noise = 0.3,
                                              .relief = 1,
                                              .lens = site_lens(1000, 0),
                                              .seed = 1,
                                              .amend = fly_with_little_overlap});
    give_exif(&made);
    give_positions(&made, VLP_GPS_POSITION, 0.5);
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    assert_int_equal(done.posed_count, made.count);
    AT_MOST(survey_worst_error(&done, &made, true), 1);
}

TEST(control_points_place_a_site_despite_a_wrong_mark_and_a_wrong_point) {
    enum { POINTS = 7, VIEWS = 18 };
    g_auto(site) made = make_site(SITE_FLIGHT, VIEWS, NULL);
    give_positions(&made, VLP_GPS_POSITION, 2);
    give_exif(&made);
    double places[POINTS][3] = {{0, 5, 1},   {45, 3, 0},  {2, 55, -1},  {50, 50, 2},
                                {24, 30, 0}, {20, 10, 0}, {900, 900, 0}};
    vlp_sighting marks[POINTS * VIEWS];
    int count = 0;
    for (uint32_t i = 0; i < POINTS * VIEWS; i++) {
        double pixel[2];
        if (site_project(&made.truth[i % VIEWS], places[i / VIEWS], pixel))
            marks[count++] = (vlp_sighting){i / VIEWS, i % VIEWS, (float)pixel[0], (float)pixel[1]};
    }
    marks[1].x += 200;
    places[4][0] += 10;
    const ground_control control = {POINTS, count, places, "a\0b\0c\0d\0e\0f\0g", 2, marks};
    g_auto(survey) done = survey_site(&made, (survey_options){.control = control});
    AT_MOST(survey_worst_error(&done, &made, false), 0.5);
    CONTAINS(done.warnings->str, "mark of the control point a in view 1 disagrees");
    CONTAINS(done.warnings->str, "control point e is ");
    CONTAINS(done.warnings->str, "control point g was not used");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(up_comes_from_the_cameras_alone),
        cmocka_unit_test(gps_heights_that_drift_tilt_nothing_and_a_blunder_is_named),
        cmocka_unit_test(good_gps_heights_are_believed),
        cmocka_unit_test(gps_that_is_all_noise_gives_no_scale),
        cmocka_unit_test(three_listed_positions_give_a_frame_with_any_up),
        cmocka_unit_test(good_positions_flatten_a_dome),
        cmocka_unit_test(a_strip_in_which_no_three_views_overlap_is_held_by_the_ground),
        cmocka_unit_test(control_points_place_a_site_despite_a_wrong_mark_and_a_wrong_point)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
