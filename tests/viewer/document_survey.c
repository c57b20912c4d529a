/* Measurements, viewpoints and the movements of a film. */
#include "app/viewer/base/film.h"
#include "app/viewer/model/files/files.h"
#include "app/viewer/model/steps/steps.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"
#include "tests/support/scenes/learned_case.h"
#include "tests/support/viewer/document_case.h"

#include <voxloupe/lens.h>

static const double FAR_X = 5e6;

/* A solid unit cube, whose least corner is at (x, 0, 0). */
static void write_cube(const char *path, double x) {
    g_autofree char *cube = g_strdup_printf(
        "#binvox 1\ndim 8 8 8\ntranslate %.3f 0 0\nscale 1\ndata\n\1\377\1\377\1\2", x);
    write_text(path, cube);
}

/* Two cameras with distorted lenses look along +y from y = -3, at x = 0 and x = 1. */
static void write_views(void) {
    write_text("set/a.pgm", "P2 2 2 255 1 2 3 4");
    write_text("set/b.pgm", "P2 2 2 255 4 3 2 1");
    write_text("set/transforms.json",
               "{\"w\": 2, \"h\": 2, \"fl_x\": 3, \"k1\": -0.2, \"frames\": ["
               "{\"file_path\": \"a.pgm\", \"transform_matrix\":"
               " [[1, 0, 0, 0], [0, 0, -1, -3], [0, 1, 0, 0.5], [0, 0, 0, 1]]},"
               "{\"file_path\": \"b.pgm\", \"transform_matrix\":"
               " [[1, 0, 0, 1], [0, 0, -1, -3], [0, 1, 0, 0.5], [0, 0, 0, 1]]}]}");
}

static vlp_measurement *measure(const vlp_document *document, vlp_measure kind, int count,
                                const double *corners) {
    document->survey->measure = kind;
    for (size_t index = 0; index < (size_t)count; index++)
        vlp_measuring_add(
            document, vlp_document_focus(document),
            (double[]){FAR_X + corners[3 * index], corners[3 * index + 1], corners[3 * index + 2]});
    return vlp_measurement_at(document->survey, document->survey->measurement);
}

static void click_photograph(vlp_document *document, int view, double x, double y, double z) {
    vlp_layer *set = layer_named("set");
    const vlp_camera *camera = &vlp_views_at(set->value->views, (size_t)view)->camera;
    double pixel[2];
    vlp_lens_project(camera, (x - view) / (y + 3), (0.5 - z) / (y + 3), pixel);
    vlp_layer_turn_to(set, view);
    vlp_measuring_pick(document, set, pixel[0] / 2, pixel[1] / 2);
    document_settle();
}

TEST(each_measure_has_its_value_and_goes_into_the_table_and_the_session) {
    write_cube("a.binvox", FAR_X);
    vlp_document *document = document_start(NULL, "a.binvox", NULL);
    const double slant[] = {0, 0, 12, 3, 4, 0};
    /* An L in a plane that rises by 4 in 3, ended by a second click on its last corner. */
    const double ell[] = {0, 0, 0, 2, 0, 0, 2, 3, 4, 1, 3, 4, 1, 6, 8, 0, 6, 8, 0, 6, 8};
    NEAR(vlp_measurement_value(measure(document, VLP_LENGTH, 2, slant)), 13, 1e-9);
    NEAR(vlp_measurement_value(measure(document, VLP_HEIGHT, 2, slant)), 12, 1e-9);
    NEAR(vlp_measurement_value(measure(document, VLP_PATH, 7, ell)), 14, 1e-9);
    vlp_measurement *area = measure(document, VLP_AREA, 7, ell);
    assert_false(document->survey->is_open);
    vlp_name_set(area->name, "=Roof, \"süd\"");
    vlp_measurement_set_unit(document->survey, 0, VLP_METRES);
    g_autofree char *text = vlp_measurement_text(area);
    assert_string_equal(text, "15 m²");
    /* One that is given up with too few corners leaves nothing. */
    measure(document, VLP_AREA, 3, ell);
    vlp_measuring_take_back(document->survey);
    vlp_measuring_finish(document->survey);
    assert_true(asks_on_quitting());
    save_session("s.json");
    assert_false(asks_on_quitting());

    document = document_start(NULL, "s.json", NULL);
    assert_int_equal(document->survey->measurements->len, 4);
    assert_true(vlp_frame_is_shown(document, vlp_measurement_at(document->survey, 3)->frame));
    SUCCEEDS(vlp_document_save_measurements(document, "m.csv", &error));
    g_autofree char *table = read_bytes("m.csv", NULL);
    CONTAINS(table, "\"Height 1\",\"height\",12,\"m\",13,5,-12,\"a.binvox\",\"current\",5000000");
    CONTAINS(table, "\"'=Roof, \"\"süd\"\"\",\"area\",15,\"m²\",24,,,");
    assert_false(vlp_document_save_measurements(document, "s.json", NULL));
    assert_int_equal(measure(document, VLP_LENGTH, 2, slant)->unit, VLP_METRES);
    assert_string_equal(vlp_measurement_at(document->survey, 4)->name, "Length 2");
}

TEST(a_photograph_is_measured_on_its_scene_or_with_a_second_photograph) {
    write_views();
    write_cube("a.binvox", 0);
    vlp_document *document = document_start(NULL, "set", NULL);
    vlp_survey *survey = document->survey;
    vlp_measuring_switch(survey, true);
    click_photograph(document, 0, 0.8, 1, 0.9);
    click_photograph(document, 1, 0.8, 1, 0.2);
    CONTAINS(document->messages.news, "cannot be the same point");
    click_photograph(document, 1, 0.8, 1, 0.9);
    click_photograph(document, 1, 0.5, 0.6, 0.9);
    click_photograph(document, 0, 0.5, 0.6, 0.9);
    NEAR(vlp_measurement_value(vlp_measurement_at(survey, 0)), 0.5, 1e-4);

    open_path("a.binvox");
    assert_true(vlp_frame_is_shown(document, vlp_measurement_at(survey, 0)->frame));
    select_layer("set");
    survey->measure = VLP_HEIGHT;
    click_photograph(document, 0, 0.7, 0, 0.1);
    click_photograph(document, 1, 0.2, 0, 0.9);
    NEAR(vlp_measurement_value(vlp_measurement_at(survey, 1)), 0.8, 0.01);

    /* A set that is scaled lies in another frame. */
    vlp_set_scale(document, layer_named("set"), 0.5, "2");
    document_settle();
    assert_false(
        vlp_frame_holds_in(document, vlp_measurement_at(survey, 0)->frame, layer_named("scaled")));
}

TEST(an_outline_that_crosses_itself_has_no_area) {
    write_cube("a.binvox", FAR_X);
    const vlp_document *document = document_start(NULL, "a.binvox", NULL);
    const double bow_tie[] = {0, 0, 0, 2, 0, 0, 0, 3, 4, 2, 3, 4};
    g_autofree char *text = vlp_measurement_text(measure(document, VLP_AREA, 4, bow_tie));
    assert_string_equal(text, "crosses itself");
}

TEST(a_measurement_is_outdated_while_its_world_has_another_scale) {
    write_views();
    vlp_document *document = document_start(NULL, "set", NULL);
    vlp_set_scale(document, layer_named("set"), 0.5, "2");
    document_settle();
    select_layer("scaled");
    assert_false(measure(document, VLP_LENGTH, 2, (double[]){0, 0, 0, 0, 0, 3})->is_outdated);
    set_parameter("length", "20");
    assert_true(vlp_measurement_at(document->survey, 0)->is_outdated);
    save_session("s.json");
    document_start(NULL, "s.json", NULL);
    g_autofree char *text = vlp_measurement_text(vlp_measurement_at(document->survey, 0));
    assert_string_equal(text, "3 m, outdated");
    select_layer("scaled");
    set_parameter("length", "2");
    assert_false(vlp_measurement_at(document->survey, 0)->is_outdated);
}

/* Opens the set and an opaque scene, whose cells have all been observed so often. */
static vlp_document *start_measuring_scene(uint16_t observations) {
    g_autoptr(learned_case) made = learned_case_new(1);
    for (size_t index = 0; index < made->cells->len; index++) {
        learned_cell *cell = learned_cell_at(made, index);
        cell->observations = observations;
        cell->alpha = 100;
        for (int corner = 0; corner < 8; corner++)
            cell->corners[corner][3] = 255;
    }
    document_start(NULL, "", NULL);
    scene_write("a.vlp", made->scene);
    write_views();
    vlp_document *document = document_start(NULL, "set a.vlp", NULL);
    select_layer("a.vlp");
    vlp_measuring_switch(document->survey, true);
    document->survey->measure = VLP_PATH;
    return document;
}

static guint count_corners_after_click(vlp_document *document, double y) {
    vlp_measuring_pick_drawn(document, layer_named("a.vlp"), (double[]){0.3, -50, 0.4},
                             (double[]){0.3, y, 0.4});
    document_settle();
    const vlp_measurement *open = vlp_open_measurement(document->survey);
    return open ? open->corners->len : 0;
}

TEST(a_guessed_surface_is_not_measured) {
    vlp_document *document = start_measuring_scene(2);
    assert_int_equal(count_corners_after_click(document, 1), 1);
    click_photograph(document, 0, 0.3, 0, 0.4);
    assert_int_equal(document->survey->sight.set, 0);

    document = start_measuring_scene(0);
    assert_int_equal(count_corners_after_click(document, 1), 0);
    CONTAINS(document->messages.news, "only a guess");
    /* As on a mesh that stands before it. */
    assert_int_equal(count_corners_after_click(document, -30), 1);
    click_photograph(document, 0, 0.3, 0, 0.4);
    assert_int_equal(document->survey->sight.set, layer_named("set")->id);
}

TEST(viewpoints_belong_to_their_world_and_entries_that_make_no_sense_are_left_out) {
    write_cube("a.binvox", 0);
    write_cube("b.binvox", 0);
    vlp_document *document = document_start(NULL, "a.binvox", NULL);
    vlp_viewpoint_add(document);
    layer_named("a.binvox")->orbit.bearing = 2;
    vlp_viewpoint_add(document);
    vlp_viewpoint_move(document, 1, -1);
    layer_named("a.binvox")->orbit.bearing = 1;
    save_session("s.json");
    document = document_start(NULL, "s.json", NULL);
    assert_string_equal(vlp_viewpoint_at(document->survey, 0)->name, "View 2");
    vlp_viewpoint_go_to(document, 0);
    NEAR(layer_named("a.binvox")->orbit.bearing, 2, 1e-9);
    open_path("b.binvox");
    assert_false(vlp_frame_is_shown(document, vlp_viewpoint_at(document->survey, 0)->frame));

    json_auto_t *odd = json_loads(
        "{\"viewpoints\": [7, {\"node\": 1, \"camera\": {}}], \"measurements\": [null,"
        "{\"kind\": \"area\", \"points\": [0, 0, 0, 1, 1, 1]}, {\"kind\": \"path\", \"points\": "
        "[0, 0, 0, 1, 1, \"x\"]}, {\"kind\": \"height\", \"node\": 99, \"up\": [0, 0, 0], "
        "\"points\": [0, 0, 0, 1, 1, 3]}]}",
        0, NULL);
    vlp_survey_restore(document, odd);
    assert_int_equal(document->survey->viewpoints->len + document->survey->measurements->len, 1);
    NEAR(vlp_measurement_value(vlp_measurement_at(document->survey, 0)), 3, 0);
}

TEST(the_sample_of_a_session_with_measurements_opens) {
    g_autofree char *sample = read_bytes(SAMPLES_FOLDER "/measured.session.json", NULL);
    write_text("s.json", sample);
    write_cube("cube.binvox", 0);
    const vlp_document *document = document_start(NULL, "s.json", NULL);
    g_autofree char *text = vlp_measurement_text(vlp_measurement_at(document->survey, 2));
    g_autoptr(GArray) orbits = vlp_viewpoint_orbits(document);
    assert_string_equal(text, "36.43 m²");
    assert_int_equal(orbits->len, 2);
}

TEST(a_path_passes_its_stops_the_short_way_round_and_an_orbit_loops) {
    const vlp_orbit start = vlp_orbit_around((double[3]){0}, (double[]){1, 1, 1});
    g_autoptr(GArray) stops = g_array_new(FALSE, FALSE, sizeof start);
    for (int index = 0; index < 3; index++) {
        vlp_orbit stop = start;
        stop.bearing = index == 1 ? -3 : 3;
        stop.distance = 1 + index;
        g_array_append_val(stops, stop);
    }
    vlp_film film = {VLP_TOURING, 16, 16, 9, 360};
    for (int frame = 0; frame < film.frames; frame++) {
        const vlp_orbit orbit = vlp_film_orbit(&film, &start, stops, frame);
        AT_MOST(cos(orbit.bearing), -0.98);
        if (frame % 4 == 0)
            NEAR(orbit.distance, 1 + frame / 4.0, 1e-9);
    }
    film.motion = VLP_CIRCLING;
    NEAR(vlp_film_orbit(&film, &start, NULL, 3).bearing - start.bearing, 2 * G_PI / 3, 1e-9);
    g_autofree char *path = vlp_film_path(&film, "a.b/turn.png", 11);
    assert_string_equal(path, "a.b/turn-0012.png");
    film.width = film.height = VLP_LONGEST_SIDE;
    assert_false(vlp_film_check(&film, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(each_measure_has_its_value_and_goes_into_the_table_and_the_session),
        WITH_DOCUMENT(a_photograph_is_measured_on_its_scene_or_with_a_second_photograph),
        WITH_DOCUMENT(an_outline_that_crosses_itself_has_no_area),
        WITH_DOCUMENT(a_measurement_is_outdated_while_its_world_has_another_scale),
        WITH_DOCUMENT(a_guessed_surface_is_not_measured),
        WITH_DOCUMENT(viewpoints_belong_to_their_world_and_entries_that_make_no_sense_are_left_out),
        WITH_DOCUMENT(the_sample_of_a_session_with_measurements_opens),
        cmocka_unit_test(a_path_passes_its_stops_the_short_way_round_and_an_orbit_loops)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
