/* Sets of views as outputs, through a plugin that lines photographs up, and through `convert`. */
#include "scene/io/text.h"
#include "tests/support/files/view_case.h"
#include "tests/support/program.h"

#include <glib/gstdio.h>
#include <unistd.h>

#define AT(views, index) vlp_views_at(views, index)

static void write_flight(void) {
    for (int index = 0; index < 3; index++) {
        g_autofree char *path = g_strdup_printf("photos/%d.jpg", index);
        write_shot(path, 64, 48,
                   (exif_case){.latitude = 46, .longitude = 7 + 1e-5 * index, .height = 500});
    }
}

static void assert_anchored(const char *path) {
    json_auto_t *summary = program_report("info %s", path);
    assert_string_equal(json_text_at(summary, "unit"), "m");
    NEAR(json_number_at(json_object_get(summary, "origin"), "longitude"), 7.00001, 1e-9);
}

static void assert_same_file(const char *a, const char *b) {
    assert_int_not_equal(vlp_file_checksum(a), 0);
    assert_int_equal(vlp_file_checksum(a), vlp_file_checksum(b));
}

TEST(either_format_opens_from_anywhere_with_its_unit_and_origin) {
    write_flight();
    assert_int_equal(g_mkdir_with_parents("far/away", 0700) || symlink("far/away", "link"), 0);
    program_run("line-up photos -o link/model");
    program_run("line-up photos -o link/cameras.json --in-process");
    assert_int_equal(g_chdir("far"), 0);
    assert_anchored("away/model");
    assert_anchored("away/cameras.json");
    g_autoptr(vlp_views) views = read_views("away/model");
    /* A hundred-thousandth of a degree, at that latitude and height. */
    NEAR(AT(views, 2)->camera.centre[0], 0.7747, 1e-3);
    assert_int_equal(views->warnings->len, 0);
    assert_int_equal(g_chdir(".."), 0);
    program_run("line-up photos -o model");
    assert_int_equal(g_rename("model", "far/model") || g_rename("photos", "far/photos"), 0);
    assert_anchored("far/model");
}

TEST(a_damaged_photograph_is_named_and_left_out_and_the_rest_may_come_reduced) {
    size_t size;
    write_flight();
    g_autofree char *whole = read_bytes("photos/1.jpg", &size);
    write_bytes("photos/1.jpg", whole, size - 1000);
    for (int here = 0; here < 2; here++) {
        const char *flag = here ? "--in-process" : "";
        program_says(0, "left out photos/1.jpg: the JPEG file is damaged",
                     "line-up photos -o a.json %s", flag);
        json_auto_t *report = program_report("line-up photos -o a.json --least-side 9 %s", flag);
        NEAR(json_number_at(json_object_get(report, "metrics"), "reduction"), 4, 0);
        g_autoptr(vlp_views) views = read_views("a.json");
        assert_string_equal(AT(views, 1)->name, "2.jpg");
    }
}

TEST(cameras_are_replaced_only_if_they_are_our_own_and_no_input) {
    write_flight();
    for (int turn = 0; turn < 2; turn++) {
        program_run("line-up photos -o model");
        program_run("line-up photos -o photos/transforms.json");
    }
    program_says(2, "would replace an input", "line-up photos -o photos");
    program_says(2, "would replace an input", "line-up photos --from model -o model/");
    program_says(2, "would replace an input", "convert photos photos/transforms.json");
    program_says(2, "this is neither", "line-up photos -o photos/0.jpg");
    write_transforms("theirs.json", "'fl_x': 40", (const char *[]){"'file_path': 'a.png'", NULL});
    program_says(2, "another program wrote", "line-up photos -o theirs.json");
    /* The first byte of the first pose, as if an adjuster had moved it. */
    size_t size;
    g_autofree char *images = read_bytes("model/images.bin", &size);
    images[12] ^= 1;
    write_bytes("model/images.bin", images, size);
    program_says(2, "another program wrote", "line-up photos -o model");
    json_auto_t *summary = program_report("info model");
    assert_null(json_object_get(summary, "unit"));
    program_says(1, "sighting 0 names no point", "line-up photos --sighted 1 -o bad");
    assert_false(g_file_test("bad", G_FILE_TEST_EXISTS));
}

TEST(ground_control_reaches_the_plugin_and_tie_points_come_back_from_the_files) {
    write_flight();
    write_text("g.txt", "EPSG:4326\n7 46 450 5 6 0.jpg gate\n7 46 450 3 4 2.jpg\n");
    program_says(0, "first control point is gate", "line-up photos --control g.txt -o model");
    program_run("convert model copy");
    assert_same_file("model/points3D.bin", "copy/points3D.bin");
    program_run("convert model part --only 2.jpg");
    g_autoptr(vlp_views) views = read_views("part");
    g_auto(vlp_marks) ties = {0};
    SUCCEEDS(vlp_views_read_ties(views, &ties, &error));
    assert_int_equal(vlp_marks_count(&ties, VLP_MARK_SIGHTINGS), 1);
    assert_memory_equal(ties.of[VLP_MARK_SIGHTINGS].data, (&(vlp_sighting){0, 0, 3.5F, 4.5F}),
                        sizeof(vlp_sighting));
    assert_memory_equal(ties.of[VLP_MARK_LABELS].data, ((uint8_t[]){200, 100, 50}), 3);
}

TEST(convert_keeps_every_lens_pose_and_mask) {
    static const char *const frames[] = {
        "'file_path': 'a/é 1.png', 'mask_path': 'm.png'",
        "'file_path': 'a/2.png', 'k1': 0.1, 'p2': 0.01, 'depth_file_path': 'd.png'",
        "'file_path': 'b/2.png', 'camera_model': 'OPENCV_FISHEYE', 'k4': 0.02",
        "'file_path': 'b/3.png', 'camera_model': 'FULL_OPENCV', 'k3': 0.03, 'k6': 0.01", NULL};
    static const char *const pictures[] = {"in/a/é 1.png", "in/a/2.png", "in/b/2.png", "in/b/3.png",
                                           "in/m.png"};
    for (size_t index = 0; index < G_N_ELEMENTS(pictures); index++)
        write_photograph(pictures[index], CASE_WIDTH, CASE_HEIGHT);
    write_level_depth("in/d.png", CASE_WIDTH, CASE_HEIGHT, 8);
    write_transforms("in/t.json",
                     "'fl_x': 40, 'fl_y': 42, 'cx': 15, 'cy': 13, 'integer_depth_scale': 0.25",
                     frames);
    program_says(0, "left out 1 depth image", "convert in/t.json model");
    program_run("convert in/t.json out/t.json");
    g_autoptr(vlp_views) original = read_views("in/t.json"), json = read_views("out/t.json"),
                         model = read_views("model");
    for (size_t index = 0; index < 4; index++) {
        /* A model's images come in the order of their names. */
        const size_t sorted = index < 2 ? 1 - index : index;
        assert_camera_is(json, index, &AT(original, index)->camera, 1e-12);
        assert_camera_is(model, sorted, &AT(original, index)->camera, 1e-12);
        assert_string_equal(AT(model, sorted)->name, AT(original, index)->name);
    }
    assert_same_file(AT(json, 0)->mask_path, "in/m.png");
    assert_same_file(AT(model, 1)->mask_path, "in/m.png");
    NEAR(AT(json, 1)->depth_scale, 0.25, 0);
    program_says(1, "find them with 'voxloupe pose'", "convert in/b bare.json");
}

TEST(a_command_poses_a_bare_folder_first_and_takes_the_flags_for_that) {
    write_flight();
    write_text("photos/3.jpg", "lost");
    program_says(0, "photos has no cameras, so pose runs first",
                 "voxel photos -o a.vlp --views a.json");
    assert_anchored("a.json");
    assert_anchored("a.vlp");
    program_run("convert a.vlp boxm2/scene.xml");
    program_run("convert boxm2 b.json");
    assert_anchored("b.json");
    json_auto_t *report = program_report("voxel photos -o a.vlp --least-side 32");
    const json_t *earlier = json_array_get(json_object_get(report, "earlier_steps"), 0);
    assert_string_equal(json_text_at(report, "operation"), "voxel");
    NEAR(json_number_at(json_object_get(earlier, "metrics"), "reduction"), 2, 0);
    program_says(2, "--least-side is a flag of pose", "voxel a.json -o b.vlp --least-side 32");
    program_says(2, "still to be posed", "voxel a.json -o b.vlp --positions p.txt");
}

TEST(later_photographs_are_posed_in_the_scenes_frame_and_name_its_outputs) {
    write_flight();
    program_run("voxel photos -o a.vlp");
    size_t size;
    write_photograph("later/a.png", 16, 12);
    write_photograph("later/b.jpg", 64, 48);
    write_photograph("later/c.png", 16, 12);
    g_autofree char *whole = read_bytes("later/b.jpg", &size);
    write_bytes("later/b.jpg", whole, size / 2);
    program_says(2, "would replace an input", "render a.vlp later -o 'later/{name}.png'");
    program_run("render a.vlp later -o 'out/{name}.png' --views later.json");
    assert_int_equal(count_files("out"), 2);
    assert_true(g_file_test("out/c.png", G_FILE_TEST_EXISTS));
    assert_anchored("later.json");
    write_shot("other/0.jpg", 16, 12,
               (exif_case){.latitude = 46.001, .longitude = 7.00001, .height = 500});
    program_run("line-up other -o other.json");
    program_says(0, "origins 111 m apart", "render a.vlp other.json -o o.png");
}

TEST(frozen_samples_keep_their_datum) {
    assert_anchored(SAMPLES_FOLDER "/anchored/model");
    assert_anchored(SAMPLES_FOLDER "/anchored/transforms.json");
    assert_anchored(SAMPLES_FOLDER "/anchored/scene.vlp");
}

TEST(check_plugin_tries_an_operation_that_poses) {
    g_autofree char *verdicts =
        program_output("check-plugin '" BUILD_FOLDER "/tests/host/posing/line_up.so' line-up");
    CONTAINS(verdicts, "it took all");
}

int main(void) {
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/host/posing", TRUE);
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(either_format_opens_from_anywhere_with_its_unit_and_origin),
        IN_WORKSPACE(a_damaged_photograph_is_named_and_left_out_and_the_rest_may_come_reduced),
        IN_WORKSPACE(cameras_are_replaced_only_if_they_are_our_own_and_no_input),
        IN_WORKSPACE(ground_control_reaches_the_plugin_and_tie_points_come_back_from_the_files),
        IN_WORKSPACE(convert_keeps_every_lens_pose_and_mask),
        IN_WORKSPACE(a_command_poses_a_bare_folder_first_and_takes_the_flags_for_that),
        IN_WORKSPACE(later_photographs_are_posed_in_the_scenes_frame_and_name_its_outputs),
        IN_WORKSPACE(frozen_samples_keep_their_datum),
        IN_WORKSPACE(check_plugin_tries_an_operation_that_poses)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
