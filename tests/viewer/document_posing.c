/* Bare photographs and the sets that are made of them, in the viewer's document. */
#include "app/viewer/model/files/files.h"
#include "tests/support/files/view_case.h"
#include "tests/support/program.h"
#include "tests/support/viewer/document_case.h"

#define POSING BUILD_FOLDER "/tests/host/posing"

static void write_shots(const char *folder, int count) {
    for (int index = 0; index < count; index++) {
        g_autofree char *path = g_strdup_printf("%s/%d.jpg", folder, index);
        write_shot(path, 32, 24, (exif_case){.latitude = 46, .longitude = 7 + 1e-5 * index});
    }
}

TEST(a_few_photographs_are_a_bare_set_unless_they_are_a_pair_or_have_a_calibration) {
    write_shots("in", 2);
    assert_int_equal(vlp_folder_content("in"), VLP_HOLDS_PICTURES);
    write_shots("in", 3);
    document_start(NULL, "in", NULL);
    assert_int_equal(count_layers(), 1);
    assert_string_equal(shown_form()->operation->name, "pose");
    write_text("in/calib.txt", "baseline=1");
    assert_int_equal(vlp_folder_content("in"), VLP_HOLDS_PICTURES);
}

TEST(a_queued_operation_waits_for_poses_in_the_scenes_frame_and_lies_on_the_photographs) {
    write_shots("before", 3);
    write_photograph("later/a.png", 16, 12);
    write_photograph("later/b.png", 16, 12);
    g_setenv("VOXLOUPE_PLUGIN_PATH", POSING, TRUE);
    program_run("voxel before -o a.vlp");
    document_start(POSING, "a.vlp later", "render");
    const vlp_layer *posed = layer_named("views"), *drawn = layer_named(selected_name());
    assert_true(posed->value->views->datum.is_anchored);
    assert_ptr_equal(drawn->base, posed);
    assert_false(posed->in_3d);
    export_layer(selected_name(), "out/{name}.png");
    assert_int_equal(count_files("out"), 2);
    CONTAINS(shown_command(), "-o views && voxloupe render ");
}

TEST(posing_a_folder_with_cameras_takes_all_its_photographs_as_the_command_does) {
    write_shots("in", 3);
    g_setenv("VOXLOUPE_PLUGIN_PATH", POSING, TRUE);
    program_run("pose in --except 1.jpg -o in/transforms.json");
    document_start(POSING, "in", "pose");
    assert_int_equal(layer_named("in")->value->count, 2);
    assert_int_equal(layer_named("views")->value->count, 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_DOCUMENT(
            a_few_photographs_are_a_bare_set_unless_they_are_a_pair_or_have_a_calibration),
        WITH_DOCUMENT(
            a_queued_operation_waits_for_poses_in_the_scenes_frame_and_lies_on_the_photographs),
        WITH_DOCUMENT(posing_a_folder_with_cameras_takes_all_its_photographs_as_the_command_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
