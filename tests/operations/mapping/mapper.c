/* Mapping made-up sites, judged by their true cameras. */
#include "sites/survey.h"
#include "tests/support/check.h"

static site_plan usual_plan(site_layout layout, int views) {
    return (site_plan){.layout = layout,
                       .views = views,
                       .keypoints = 130,
                       .noise = 0.3,
                       .relief = 1,
                       .lens = site_lens(1000, -0.08),
                       .seed = 1};
}

static survey survey_all(const site *made, double worst_error) {
    const survey done = survey_site(made, (survey_options){0});
    assert_int_equal(done.result.outcome, MAPPED);
    assert_int_equal(done.posed_count, made->count);
    AT_MOST(survey_worst_error(&done, made, true), worst_error);
    return done;
}

TEST(a_lens_is_found_from_nothing_and_its_last_terms_only_if_it_has_them) {
    for (int is_crooked = 0; is_crooked < 2; is_crooked++) {
        site_plan plan = usual_plan(SITE_ORBIT, 12);
        plan.lens.cx = 612;
        plan.lens.distortion[2] = is_crooked ? 0.005 : 0;
        g_auto(site) made = site_make(plan);
        g_auto(survey) done = survey_all(&made, 0.02);
        assert_int_equal(done.result.freedom, is_crooked ? FREES_ALL : FREES_MIDDLE);
        NEAR(done.lenses[0].fx, 1000, 3);
        NEAR(done.lenses[0].cx, 612, 3);
        NEAR(done.lenses[0].distortion[0], -0.08, 0.01);
        NEAR(done.lenses[0].distortion[2], plan.lens.distortion[2], 5e-4);
    }
}

TEST(a_long_lens_and_a_fisheye_are_found) {
    for (int is_fisheye = 0; is_fisheye < 2; is_fisheye++) {
        site_plan plan = usual_plan(is_fisheye ? SITE_COURTYARD : SITE_ORBIT, 16);
        plan.lens = site_lens(is_fisheye ? 620 : 3000, is_fisheye ? 0.02 : 0);
        plan.lens.lens = is_fisheye ? VLP_FISHEYE : VLP_PERSPECTIVE;
        plan.keypoints = is_fisheye ? 150 : 700;
        g_auto(site) made = site_make(plan);
        for (int view = 0; is_fisheye && view < made.count; view++) {
            made.given[view].lens = VLP_FISHEYE;
            made.given[view].fx = made.given[view].fy = 535;
        }
        g_auto(survey) done = survey_all(&made, 0.1);
        NEAR(done.lenses[0].fx / plan.lens.fx, 1, 0.015);
    }
}

static void zoom_some(int view, vlp_camera *camera) {
    if (view % 5 == 3)
        camera->fx = camera->fy = 1400;
}

static void zoom_each_a_little(int view, vlp_camera *camera) {
    camera->fx = camera->fy = 1000 + 12 * (view * 7 % 15);
}

TEST(zooms_are_told_apart_with_no_exif) {
    for (int is_each = 0; is_each < 2; is_each++) {
        site_plan plan = usual_plan(SITE_ORBIT, 15);
        plan.keypoints = 200;
        plan.amend = is_each ? zoom_each_a_little : zoom_some;
        g_auto(site) made = site_make(plan);
        g_auto(survey) done = survey_all(&made, 0.05);
        assert_int_equal(done.lens_count, is_each ? 15 : 2);
        for (int view = 0; view < made.count; view++)
            NEAR(done.lenses[view].fx / made.truth[view].fx, 1, 0.005);
    }
}

TEST(flat_fields_are_not_taken_for_a_pan_or_folded) {
    site_plan plan = usual_plan(SITE_FLIGHT, 18);
    plan.relief = 0;
    g_auto(site) made = site_make(plan);
    g_auto(survey) done = survey_all(&made, 0.5);
}

TEST(bays_that_are_half_alike_are_not_confused) {
    site_plan plan = usual_plan(SITE_COURTYARD, 37);
    plan.repeated = 0.5;
    plan.relief = 0.2;
    plan.keypoints = 300;
    g_auto(site) made = site_make(plan);
    AT_LEAST(made.found.pair_count, 0.9 * 37 * 18);
    g_auto(survey) done = survey_all(&made, 0.1);
}

TEST(a_long_loop_is_closed) {
    site_plan plan = usual_plan(SITE_COURTYARD, 120);
    plan.radius = 50;
    plan.noise = 0.8;
    g_auto(site) made = site_make(plan);
    g_auto(survey) done = survey_all(&made, 0.3);
}

/* Each of its keypoints is left one match, and the partner loses all others. */
static void leave_no_tracks_through(site *made, int view) {
    enum { MOST = 1000 };
    g_autofree int(*owners)[MOST] = g_malloc0_n((gsize)made->count, sizeof *owners);
    for (int pass = 0; pass < 2; pass++)
        for (int i = 0; i < made->found.pair_count; i++) {
            verified_pair *pair = &made->found.pairs[i];
            int kept = 0;
            if ((pair->first == view) == pass)
                continue;
            for (int at = 0; at < pair->count; at++) {
                const keypoint_match match = pair->matches[at];
                int *first = &owners[pair->first][match.first];
                int *second = &owners[pair->second][match.second];
                if (*first || *second || (!pass && at % 4))
                    continue;
                *first = *second = !pass;
                pair->matches[kept++] = match;
            }
            pair->count = kept;
        }
}

TEST(a_view_that_sees_no_point_is_posed_by_its_pairs) {
    site_plan plan = usual_plan(SITE_ORBIT, 6);
    plan.keypoints = 600;
    g_auto(site) made = site_make(plan);
    leave_no_tracks_through(&made, 0);
    g_auto(survey) done = survey_all(&made, 0.05);
    assert_true(done.views[0].is_bridged);
}

static void stand_still_at_first(int view, vlp_camera *camera) {
    if (view < 4) {
        memcpy(camera->centre, (double[3]){8, 0, 3}, sizeof camera->centre);
        memcpy(camera->rotation, (double[9]){0, 1, 0, 0.28, 0, -0.96, -0.96, 0, -0.28},
               sizeof camera->rotation);
    }
}

TEST(a_repeated_viewpoint_is_posed_like_any_other) {
    site_plan plan = usual_plan(SITE_ORBIT, 12);
    plan.amend = stand_still_at_first;
    g_auto(site) made = site_make(plan);
    g_auto(survey) done = survey_all(&made, 0.02);
}

TEST(of_two_places_the_larger_is_posed) {
    g_auto(site) made = site_make(usual_plan(SITE_ORBIT, 12));
    site_cut(&made, 1);
    site_cut(&made, 5);
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    assert_int_equal(done.posed_count, 7);
    assert_int_equal(done.result.next_group, 4);
    assert_int_equal(done.views[0].omitted, OMITTED_NO_MATCHES);
    for (int view = 1; view < 5; view++)
        assert_int_equal(done.views[view].omitted, OMITTED_ELSEWHERE);
    AT_MOST(survey_worst_error(&done, &made, true), 0.02);
}

TEST(a_pan_under_an_unknown_bent_lens_is_refused) {
    g_auto(site) made = site_make(usual_plan(SITE_PAN, 20));
    g_auto(survey) done = survey_site(&made, (survey_options){0});
    assert_int_equal(done.result.outcome, NO_PARALLAX);
}

static void change_the_later_lens(int view, vlp_camera *camera) {
    if (view >= 5)
        camera->fx = camera->fy = 700;
}

TEST(later_views_land_in_the_frame_of_fixed_ones) {
    site_plan plan = usual_plan(SITE_ORBIT, 12);
    plan.amend = change_the_later_lens;
    g_auto(site) made = site_make(plan);
    g_auto(survey) done = survey_site(&made, (survey_options){.fixed_count = 5});
    assert_int_equal(done.posed_count, 7);
    AT_MOST(survey_worst_error(&done, &made, false), 0.03);
    for (int view = 0; view < 5; view++) {
        NEAR(distance3(done.views[view].pose.centre, made.truth[view].centre), 0, 0);
        NEAR(done.lenses[view].fx, 1000, 0);
    }
}

TEST(threads_change_nothing_and_a_run_can_be_cancelled_anywhere) {
    g_auto(site) made = site_make(usual_plan(SITE_FLIGHT, 8));
    g_auto(survey) one = survey_site(&made, (survey_options){.threads = 1});
    g_auto(survey) three = survey_site(&made, (survey_options){.threads = 3});
    for (int view = 0; view < made.count; view++)
        assert_memory_equal(&one.views[view].pose, &three.views[view].pose, sizeof(camera_pose));
    for (int patience = 1; patience < 600; patience += 1 + patience) {
        g_auto(survey) stopped = survey_site(&made, (survey_options){.patience = patience});
        assert_int_equal(stopped.status, VLP_CANCELLED);
    }
}

TEST(memory_may_run_out_anywhere) {
    g_auto(site) made = site_make(usual_plan(SITE_ORBIT, 6));
    vlp_status status = VLP_FAILED;
    for (int takings = 1; status != VLP_OK; takings += 1 + takings / 6) {
        g_auto(survey) done = survey_site(&made, (survey_options){.takings = takings});
        status = done.status;
        assert_int_equal(status, done.posed_count == 6 && done.had_memory ? VLP_OK : VLP_FAILED);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lens_is_found_from_nothing_and_its_last_terms_only_if_it_has_them),
        cmocka_unit_test(a_long_lens_and_a_fisheye_are_found),
        cmocka_unit_test(zooms_are_told_apart_with_no_exif),
        cmocka_unit_test(flat_fields_are_not_taken_for_a_pan_or_folded),
        cmocka_unit_test(bays_that_are_half_alike_are_not_confused),
        cmocka_unit_test(a_long_loop_is_closed),
        cmocka_unit_test(a_view_that_sees_no_point_is_posed_by_its_pairs),
        cmocka_unit_test(a_repeated_viewpoint_is_posed_like_any_other),
        cmocka_unit_test(of_two_places_the_larger_is_posed),
        cmocka_unit_test(a_pan_under_an_unknown_bent_lens_is_refused),
        cmocka_unit_test(later_views_land_in_the_frame_of_fixed_ones),
        cmocka_unit_test(threads_change_nothing_and_a_run_can_be_cancelled_anywhere),
        cmocka_unit_test(memory_may_run_out_anywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
