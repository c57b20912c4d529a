/* Commands under the real mpirun. */
#include "tests/support/scenes/mosaic.h"

#define MPIRUN "mpirun -n 2 --oversubscribe --bind-to none"

static json_int_t items_of(const json_t *report, size_t rank) {
    const json_t *counts = json_object_get(report, "items_by_rank");
    assert_int_equal(json_array_size(counts), 2);
    return json_integer_value(json_array_get(counts, rank));
}

/* One rank is held in the first tile, so the other must draw all the rest. */
static json_t *share_mosaic(const char *arguments) {
    write_text("wait-5", "");
    process running = start_until_tile(arguments, 0);
    assert_int_equal(g_unlink("wait-5") | g_unlink("wait-0"), 0);
    json_t *report = json_loadf(running.output, 0, NULL);
    assert_int_equal(process_end(&running), 0);
    REQUIRE(report, "%s", "standard output holds other than one report");
    assert_int_equal(items_of(report, 0) + items_of(report, 1), 7);
    AT_LEAST(items_of(report, 1), 1);
    return report;
}

TEST(ranks_make_one_scene_and_one_report) {
    write_grey("grey.png", 7);
    json_auto_t *report = share_mosaic(MOSAIC " --json");
    NEAR(json_number_at(json_object_get(report, "metrics"), "cells"), 10, 0);
    assert_int_equal(json_array_size(json_object_get(report, "warnings")), 1);
    assert_mosaic("out.vlp", 6, 7);
    assert_int_equal(count_files("."), 2);
}

TEST(a_step_that_prepares_runs_once) {
    for (const char *const *name = (const char *[]){"bare/a.png", "bare/b.png", "bare/c.png", NULL};
         *name; name++)
        write_grey(*name, 9);
    json_auto_t *report = share_mosaic("mosaic bare -o out.vlp --in-process --json");
    assert_int_equal(json_array_size(json_object_get(report, "earlier_steps")), 1);
    assert_mosaic("out.vlp", 6, 9);
}

TEST(one_ranks_failure_ends_all_and_loses_no_item) {
    write_grey("grey.png", 7);
    write_text("wait-5", "");
    write_text("fail-1", "");
    program_says(1, "tile 1 is cracked", MOSAIC);
    assert_int_equal(g_unlink("wait-5") | g_unlink("fail-1"), 0);
    program_launch_with("");
    json_auto_t *report = program_report(MOSAIC);
    program_launch_with(MPIRUN);
    NEAR(json_number_at(report, "items_reused"), 4, 0);
    assert_mosaic("out.vlp", 6, 7);
}

TEST(a_folders_runs_are_shared_and_reported_in_order) {
    for (int index = 0; index < 12; index++) {
        g_autofree char *path = g_strdup_printf("masks/%02d.png", index);
        g_auto(vlp_array) mask = random_array(1, vlp_image_shape(200 + 20 * index, 400, 1, VLP_U8));
        write_array(path, &mask, VLP_IMAGE);
    }
    json_auto_t *shared = program_report("edt masks -o 'out/{name}.npy' --backend cpu");
    assert_int_equal(items_of(shared, 0) + items_of(shared, 1), 12);
    assert_int_equal(count_files("out"), 12);
    program_launch_with("");
    json_auto_t *alone = program_report("edt masks -o 'out/{name}.npy' --backend cpu");
    program_launch_with(MPIRUN);
    assert_true(json_equal(json_object_get(shared, "outputs"), json_object_get(alone, "outputs")));
}

TEST(a_command_with_no_items_runs_once) {
    write_grey("grey.png", 7);
    json_auto_t *report = program_report("edt grey.png -o out.npy --backend cpu");
    assert_int_equal(items_of(report, 1), 0);
}

TEST(ranks_with_different_commands_each_work_alone) {
    write_grey("grey.png", 7);
    program_launch_with("mpirun --oversubscribe -n 1 '" BUILD_FOLDER
                        "/voxloupe' convert grey.png one.npy : -n 1");
    program_run("convert grey.png other.npy");
    program_launch_with(MPIRUN);
    assert_int_equal(count_files("."), 3);
}

int main(void) {
    g_autofree char *mpirun = g_find_program_in_path("mpirun");
    if (!mpirun || !g_file_test(BUILD_FOLDER "/lib/voxloupe/mpi/post.so", G_FILE_TEST_EXISTS))
        return STATUS_SKIPPED;
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(ranks_make_one_scene_and_one_report),
        IN_WORKSPACE(a_step_that_prepares_runs_once),
        IN_WORKSPACE(one_ranks_failure_ends_all_and_loses_no_item),
        IN_WORKSPACE(a_folders_runs_are_shared_and_reported_in_order),
        IN_WORKSPACE(a_command_with_no_items_runs_once),
        IN_WORKSPACE(ranks_with_different_commands_each_work_alone)};
    g_setenv("VOXLOUPE_PLUGIN_PATH", TILING ":" BUILD_FOLDER "/tests/host/posing", TRUE);
    g_setenv("OMPI_ALLOW_RUN_AS_ROOT", "1", TRUE);
    g_setenv("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1", TRUE);
    /* It would try each kind of network, and wait a second for ranks that have ended. */
    g_setenv("OMPI_MCA_pml", "ob1", TRUE);
    g_setenv("OMPI_MCA_btl", "self,vader", TRUE);
    g_setenv("OMPI_MCA_odls_base_sigkill_timeout", "0", TRUE);
    g_setenv("LSAN_OPTIONS", "print_suppressions=0:suppressions='" MPI_LEAKS "'", TRUE);
    program_launch_with(MPIRUN);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
