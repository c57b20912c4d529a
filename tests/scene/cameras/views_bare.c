/* Folders of photographs with no cameras. The geodetic figures are PROJ's. */
#include "scene/matrix.h"
#include "tests/support/files/view_case.h"

#define CAMERA(index) (&vlp_views_at(views, index)->camera)
#define OPEN(...) vlp_views_or_photographs_read("in", (vlp_view_filter){__VA_ARGS__}, &error)

static vlp_views *read_bare(vlp_view_filter filter) {
    vlp_views *views = NULL;
    SUCCEEDS(views = vlp_views_or_photographs_read("in", filter, &error));
    assert_true(vlp_views_are_bare(views));
    return views;
}

static void write_three(void) {
    write_photograph("in/a.png", 40, 30);
    write_photograph("in/b 1.png", 40, 30);
    write_photograph("in/c.png", 40, 30);
}

TEST(exif_gives_the_focal_length_the_device_and_the_way_up) {
    write_shot("in/0.jpg", 36, 24, (exif_case){"A", .focal = 4, .focal_35 = 28, .orientation = 6});
    write_shot("in/1.jpg", 36, 24, (exif_case){"A", .focal = 4, .focal_35 = 28, .orientation = 8});
    write_shot("in/2.jpg", 36, 24, (exif_case){"A", .focal = 8, .focal_35 = 56, .orientation = 3});
    write_shot("in/3.jpg", 36, 24, (exif_case){"B", .focal = 4, .focal_35 = 28});
    /* Two reduced copies from a sensor 10 mm wide. The second's editor rewrote only the size. */
    write_shot("in/4.jpg", 40, 30,
               (exif_case){.focal = 5, .pixels_an_inch = 10160, .whole_width = 4000});
    write_shot("in/5.jpg", 40, 30,
               (exif_case){.focal = 5, .pixels_an_inch = 10160, .whole_width = 40});
    write_photograph("in/6.png", 30, 40);
    g_autoptr(vlp_views) views = read_bare((vlp_view_filter){0});
    static const double focals[] = {28, 28, 56, 28, 20, 48, 48};
    static const int devices[] = {1, 1, 2, 3, 4, 4, 5}, turns[] = {1, 3, 2, 0, 0, 0, 0};
    for (size_t index = 0; index < G_N_ELEMENTS(focals); index++) {
        NEAR(CAMERA(index)->fx, focals[index], 1e-9);
        assert_int_equal(CAMERA(index)->device, devices[index]);
        assert_int_equal(CAMERA(index)->quarter_turns, turns[index]);
        assert_int_equal(!(CAMERA(index)->unknown & VLP_UNKNOWN_FOCAL), index < 5);
        assert_int_equal(CAMERA(index)->position_source, VLP_NO_POSITION);
    }
    assert_int_equal(CAMERA(0)->width, 36);
    assert_false(views->datum.is_metric);
}

TEST(gps_becomes_metres_east_north_and_up_from_the_middle_photograph) {
    write_shot("in/0.jpg", 8, 8,
               (exif_case){.latitude = -33.86,
                           .longitude = -70.49,
                           .height = -20,
                           .xmp = "<a drone-dji:RtkStdLon=\"0.02\" drone-dji:RtkStdLat=\"0.01\" "
                                  "drone-dji:RtkStdHgt='0.04'/>"});
    write_shot("in/1.jpg", 8, 8,
               (exif_case){.latitude = -33.85,
                           .longitude = -70.5,
                           .height = 100,
                           .xmp = "<Camera:GPSXYAccuracy>3/2</Camera:GPSXYAccuracy>"});
    write_shot("in/2.jpg", 8, 8,
               (exif_case){.latitude = -33.84, .longitude = -70.51, .height = 130});
    write_shot("in/3.jpg", 8, 8, (exif_case){.latitude = 1, .longitude = 2, .lacks_fix = true});
    write_shot("in/4.jpg", 8, 8, (exif_case){.latitude = -33.85, .longitude = -70.5});
    g_autoptr(vlp_views) views = read_bare((vlp_view_filter){0});
    assert_true(views->datum.is_metric && views->datum.is_anchored);
    NEAR(views->datum.origin.longitude, -70.5, 1e-9);
    NEAR(vlp_distance(CAMERA(0)->position, (double[]){925.3578, -1109.2392, -120.1639}), 0, 1e-3);
    NEAR(vlp_distance(CAMERA(2)->position, (double[]){-925.5952, 1109.1736, 29.8361}), 0, 1e-3);
    assert_memory_equal(CAMERA(0)->accuracy, ((double[]){0.02, 0.04}), sizeof(double[2]));
    assert_memory_equal(CAMERA(1)->accuracy, ((double[]){1.5, 0}), sizeof(double[2]));
    assert_int_equal(CAMERA(3)->position_source, VLP_NO_POSITION);
    NEAR(CAMERA(4)->position[2], 0, 1e-3);
    AT_LEAST(CAMERA(4)->accuracy[1], 100);
}

TEST(photographs_are_found_as_people_keep_them_and_a_damaged_one_is_named) {
    write_photograph("in/100MEDIA/a.JPG", 8, 8);
    write_photograph("in/101MEDIA/a.JPG", 8, 8);
    write_photograph("in/masks/100MEDIA/a.png", 8, 8);
    write_photograph("in/masks/101MEDIA/a.png", 8, 8);
    write_text("in/101MEDIA/b.JPG", "lost");
    g_autoptr(vlp_views) views = read_bare((vlp_view_filter){0});
    assert_int_equal(vlp_views_count_masks(views), 2);
    assert_string_equal(vlp_views_at(views, 1)->name, "101MEDIA/a.JPG");
    assert_warned(views, "left out in/101MEDIA/b.JPG");
    FAILS_WITH(OPEN(.only = "b*"), "none of its photographs can be read");
    write_photograph("in/preview.png", 8, 8);
    write_photograph("in/images/0.png", 8, 8);
    write_photograph("in/images/1.png", 8, 8);
    g_autoptr(vlp_views) project = read_bare((vlp_view_filter){0});
    assert_string_equal(vlp_views_at(project, 1)->path, "in/images/1.png");
}

TEST(a_folder_with_cameras_is_bare_only_when_asked) {
    const view_case known = view_case_new(1, NULL);
    write_photograph("in/a.png", CASE_WIDTH, CASE_HEIGHT);
    write_camera("in/a.txt", &known.camera);
    g_autoptr(vlp_views) posed = NULL;
    SUCCEEDS(posed = OPEN(0));
    assert_false(vlp_views_are_bare(posed));
    vlp_views_free(read_bare((vlp_view_filter){.ignores_cameras = true}));
}

TEST(listed_positions_take_the_place_of_gps) {
    write_three();
    write_shot("in/d.jpg", 8, 8, (exif_case){.latitude = 1, .longitude = 2});
    write_text("p.txt", "\xEF\xBB\xBF# name x y z\r\na.png 1,5 2 3\r\nold\\b 1.jpg\t4 5 6\r\nc 7 8 "
                        "9\r\ngone.png 0 0 0");
    g_autoptr(vlp_views) views = read_bare((vlp_view_filter){.positions = "p.txt"});
    assert_true(views->datum.is_metric && !views->datum.is_anchored);
    NEAR(CAMERA(0)->position[0] + CAMERA(1)->position[1] + CAMERA(2)->position[2], 15.5, 0);
    assert_int_equal(CAMERA(2)->position_source, VLP_LISTED_POSITION);
    assert_int_equal(CAMERA(3)->position_source, VLP_NO_POSITION);
    static const char *const faults[][2] = {
        {"a.png,1,2,3", "p.txt: line 1: it needs"},
        {"a 1 2 3\nc 1 2 3\ne 1 2 3", "it places 2 of"},
        {"a 1 2 3\na.png 1 2 3", "line 2: a.png has a position"},
        {"name x y z", "'x' is not a number"}};
    for (size_t index = 0; index < G_N_ELEMENTS(faults); index++) {
        write_text("p.txt", faults[index][0]);
        FAILS_WITH(OPEN(.positions = "p.txt"), faults[index][1]);
    }
}

TEST(ground_control_is_placed_in_every_coordinate_system_that_is_read) {
    static const struct {
        const char *system, *point;
        vlp_geodetic place;
    } cases[] = {{"WGS84 UTM 11N", "235269.88 3811198.11", {34.4083666481, -119.8800785291, 7}},
                 {"EPSG:32756", "334368.63 6250948.35", {-33.8687999578, 151.2092999614, 7}},
                 {"+proj=utm +zone=56 +south +ellps=WGS84 +datum=WGS84 +units=m +no_defs",
                  "334368.63 6250948.35",
                  {-33.8687999578, 151.2092999614, 7}},
                 {"epsg:32633", "790000 7900000", {71.0303574857, 23.0138790462, 7}},
                 {"EPSG:4326", "-70.4912345 -33.8612345", {-33.8612345, -70.4912345, 7}}};
    write_three();
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        const char *point = cases[index].point;
        g_autofree char *text =
            g_strdup_printf("%s\n%s 7 10 20 a.png post\n%s 7 1.5 2 b 1.png\n%s 7 1 2 gone.png\n",
                            cases[index].system, point, point, point);
        write_text("in/gcp_list.txt", text);
        g_autoptr(vlp_views) views = read_bare((vlp_view_filter){0});
        const vlp_marks *control = &views->control;
        double expected[3];
        vlp_geodetic_to_local(cases[index].place, views->datum.origin, expected);
        assert_int_equal(vlp_marks_count(control, VLP_MARK_PLACES), 1);
        NEAR(vlp_distance(control->of[VLP_MARK_PLACES].data, expected), 0, 1e-3);
        AT_MOST(vlp_dot(expected, expected), 1);
        assert_string_equal(control->of[VLP_MARK_LABELS].data, "post");
        const vlp_sighting sightings[] = {{0, 0, 10.5F, 20.5F}, {0, 1, 2, 2.5F}};
        assert_memory_equal(control->of[VLP_MARK_SIGHTINGS].data, sightings, sizeof sightings);
        assert_warned(views, "1 line whose photograph is not in the set");
    }
}

TEST(ground_control_that_cannot_be_used_is_refused_with_its_cause) {
    static const char *const faults[][2] = {
        {"EPSG:2056\n1 2 3 4 5 a.png", "'EPSG:2056' is not read"},
        {"+proj=utm +zone=11 +datum=NAD27\n", "NAD27' is not read"},
        {"+proj=utm +zone=11 +units=us-ft\n", "is not read"},
        {"EPSG:4326\n34 -119 0 1 1 a.png", "line 2: it needs a longitude, then a latitude"},
        {"WGS84 UTM 11N\n3811198 235269 0 1 1 a.png", "an easting, then a northing"},
        {"WGS84\n1 2 3 400 300 a.png", "lies outside a.png"},
        {"WGS84\n1,2,3,4,5,a.png", "with spaces"},
        {"WGS84\n1 2 NaN 4 5 a.png", "no point with a height"}};
    write_three();
    for (size_t index = 0; index < G_N_ELEMENTS(faults); index++) {
        write_text("g.txt", faults[index][0]);
        FAILS_WITH(OPEN(.control = "g.txt"), faults[index][1]);
    }
    FAILS_WITH(OPEN(.control = "g.txt", .positions = "g.txt"), "give one of them");
}

/* A block's mean is what a reduction by its side must give, within JPEG's loss. */
TEST(a_reduced_photograph_starts_at_the_same_corner) {
    uint8_t pixels[50][67];
    for (int index = 0; index < 50 * 67; index++)
        pixels[index / 67][index % 67] = (uint8_t)(2 * (index / 67) + 2 * (index % 67));
    write_array("in/a.jpg", &(vlp_array){pixels, vlp_image_shape(67, 50, 1, VLP_U8)}, VLP_IMAGE);
    g_autoptr(vlp_views) views = read_bare((vlp_view_filter){0});
    g_auto(vlp_array) small = {0};
    SUCCEEDS(vlp_view_photograph_read(vlp_views_at(views, 0), 16, SIZE_MAX, &small, &error));
    assert_int_equal(small.shape.extent[1], 17);
    NEAR(((uint8_t *)small.data)[9 * 17 + 13], 2 * (36 + 1.5) + 2 * (52 + 1.5), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(exif_gives_the_focal_length_the_device_and_the_way_up),
        IN_WORKSPACE(gps_becomes_metres_east_north_and_up_from_the_middle_photograph),
        IN_WORKSPACE(photographs_are_found_as_people_keep_them_and_a_damaged_one_is_named),
        IN_WORKSPACE(a_folder_with_cameras_is_bare_only_when_asked),
        IN_WORKSPACE(listed_positions_take_the_place_of_gps),
        IN_WORKSPACE(ground_control_is_placed_in_every_coordinate_system_that_is_read),
        IN_WORKSPACE(ground_control_that_cannot_be_used_is_refused_with_its_cause),
        IN_WORKSPACE(a_reduced_photograph_starts_at_the_same_corner)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
