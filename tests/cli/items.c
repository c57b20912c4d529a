/* An operation that works in items: its memory, its work folder, and going on after a failure. */
#include "scene/io/text.h"
#include "tests/support/scenes/mosaic.h"

#include <signal.h>
#include <sys/resource.h>

/* The costliest come first, so that leaves the overview and the tiles 5, 4, 3 and 2. */
static void fail_at_second_tile(const char *flags) {
    write_text("fail-1", "");
    program_says(1, "the same command goes on", MOSAIC " %s", flags);
    assert_int_equal(g_unlink("fail-1"), 0);
}

static double count_reused(const char *flags) {
    json_auto_t *report = program_report(MOSAIC " %s", flags);
    return json_number_value(json_object_get(report, "items_reused"));
}

static void assert_tidy(int files) {
    assert_false(g_file_test(WORK, G_FILE_TEST_EXISTS));
    assert_int_equal(count_files("."), files);
}

TEST(items_make_a_scene_that_is_larger_than_the_limit) {
    write_grey("grey.png", 7);
    for (int isolated = 0; isolated < 2; isolated++) {
        json_auto_t *report = program_report(MOSAIC " --tiles 40 --side 24 --max-memory 3M %s",
                                             isolated ? "" : "--in-process");
        const json_t *metrics = json_object_get(report, "metrics");
        NEAR(json_number_at(metrics, "cells"), 78, 0);
        NEAR(json_number_at(metrics, "surveyed"), 1, 0);
        assert_int_equal(json_array_size(json_object_get(report, "warnings")), 1);
        assert_mosaic("out.vlp", 40, 7);
        assert_tidy(2);
    }
}

TEST(work_that_needs_no_dividing_makes_no_folder) {
    write_grey("grey.png", 7);
    write_text("file", "");
    program_run(MOSAIC " --tiles 0 --work file/below");
    program_says(1, "cannot keep finished work", MOSAIC " --work file/below");
}

/* The viewer and the library work so too. */
TEST(a_run_with_no_folder_of_its_own_leaves_nothing) {
    write_grey("grey.png", 7);
    assert_int_equal(g_mkdir("temporary", 0700), 0);
    program_launch_with("env TMPDIR=temporary");
    process running = start_until_tile(MOSAIC " --repeat 1 --in-process", 1);
    kill(running.id, SIGKILL);
    process_end(&running);
    assert_int_equal(g_unlink("wait-1"), 0);
    assert_int_equal(count_files("temporary"), 1);
    NEAR(count_reused("--repeat 1"), 0, 0);
    program_launch_with("");
    assert_mosaic("out.vlp", 6, 7);
    assert_int_equal(count_files("temporary"), 0);
}

TEST(a_stopped_run_loses_only_its_open_item) {
    write_grey("grey.png", 7);
    for (const int *stop = (const int[]){SIGINT, SIGKILL, 0}; *stop; stop++) {
        process running = start_until_tile(MOSAIC " --in-process", 1);
        kill(running.id, *stop);
        assert_int_not_equal(process_end(&running), 0);
        assert_int_equal(g_unlink("wait-1"), 0);
        json_auto_t *report = program_report(MOSAIC " --threads 1");
        NEAR(json_number_at(report, "items_reused"), 5, 0);
        NEAR(json_number_at(json_object_get(report, "metrics"), "surveyed"), 1, 0);
        assert_int_equal(json_array_size(json_object_get(report, "warnings")), 1);
        assert_mosaic("out.vlp", 6, 7);
        assert_tidy(2);
    }
}

TEST(a_full_disk_loses_no_item) {
    write_grey("grey.png", 7);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1500, usual.rlim_max});
    process running = program_start(MOSAIC " --tiles 30 --in-process");
    setrlimit(RLIMIT_FSIZE, &usual);
    process_await(&running, "of disk");
    assert_int_equal(process_end(&running), 1);
    NEAR(count_reused("--tiles 30"), 31, 0);
    assert_mosaic("out.vlp", 30, 7);
}

TEST(changed_inputs_and_settings_are_noticed) {
    write_grey("grey.png", 7);
    fail_at_second_tile("");
    write_grey("grey.png", 9);
    NEAR(count_reused(""), 0, 0);
    assert_mosaic("out.vlp", 6, 9);
    assert_tidy(2);
    fail_at_second_tile("");
    NEAR(count_reused("--side 5"), 0, 0);
    fail_at_second_tile("");
    NEAR(count_reused("--max-memory 1G"), 0, 0);

    process running = start_until_tile(MOSAIC, 1);
    write_grey("grey.png", 7);
    assert_int_equal(g_unlink("wait-1"), 0);
    process_await(&running, "has changed while it ran");
    assert_int_equal(process_end(&running), 1);
}

TEST(damaged_items_are_done_again) {
    write_grey("grey.png", 7);
    for (const char *const *kind = (const char *[]){".vlp", ".result", NULL}; *kind; kind++) {
        fail_at_second_tile("");
        g_autoptr(GPtrArray) names = vlp_folder_list(WORK, NULL);
        for (guint index = 0; index < names->len; index++) {
            g_autofree char *path = g_build_filename(WORK, names->pdata[index], NULL);
            if (!vlp_path_has_extension(path, *kind))
                continue;
            size_t size;
            g_autofree char *bytes = read_bytes(path, &size);
            /* In a scene's first chunk, or in a note. */
            bytes[strcmp(*kind, ".vlp") == 0 ? 44 : size - 6] ^= 0x55;
            write_bytes(path, bytes, size);
        }
        /* The bare tile has no scene. */
        NEAR(count_reused(""), strcmp(*kind, ".vlp") == 0, 0);
        assert_mosaic("out.vlp", 6, 7);
    }
}

TEST(two_runs_of_one_output_both_succeed) {
    write_grey("grey.png", 7);
    process first = start_until_tile(MOSAIC " --tiles 8", 6);
    NEAR(count_reused(""), 0, 0);
    assert_mosaic("out.vlp", 6, 7);
    assert_int_equal(g_unlink("wait-6"), 0);
    assert_int_equal(process_end(&first), 0);
    assert_mosaic("out.vlp", 8, 7);
    assert_tidy(2);
}

TEST(only_its_own_files_are_removed) {
    write_grey("grey.png", 7);
    write_text(WORK "/diary.txt", "mine");
    program_says(1, "is in the way of the work folder", MOSAIC);
    write_text("scratch/diary.txt", "mine");
    fail_at_second_tile("--work scratch");
    NEAR(count_reused("--work scratch"), 5, 0);
    assert_int_equal(count_files("scratch"), 1);

    assert_int_equal(g_rename(WORK, "moved"), 0);
    fail_at_second_tile("");
    write_text(WORK "/diary.txt", "mine");
    NEAR(count_reused(""), 5, 0);
    assert_int_equal(count_files(WORK), 1);
}

TEST(a_plugins_mistakes_are_named) {
    write_grey("grey.png", 7);
    program_says(1, "returned before its last stage was done", MOSAIC " --mistake unfinished");
    program_says(1, "do not all have the same parts", MOSAIC " --mistake other-parts");
    program_says(1, "an only item that left no note", MOSAIC " --mistake no-note");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(items_make_a_scene_that_is_larger_than_the_limit),
        IN_WORKSPACE(work_that_needs_no_dividing_makes_no_folder),
        IN_WORKSPACE(a_run_with_no_folder_of_its_own_leaves_nothing),
        IN_WORKSPACE(a_stopped_run_loses_only_its_open_item),
        IN_WORKSPACE(a_full_disk_loses_no_item),
        IN_WORKSPACE(changed_inputs_and_settings_are_noticed),
        IN_WORKSPACE(damaged_items_are_done_again),
        IN_WORKSPACE(two_runs_of_one_output_both_succeed),
        IN_WORKSPACE(only_its_own_files_are_removed),
        IN_WORKSPACE(a_plugins_mistakes_are_named)};
    g_setenv("VOXLOUPE_PLUGIN_PATH", TILING, TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
