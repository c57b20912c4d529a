/* What `new-plugin` writes and refuses. The suite `scaffold` builds the result. */
#include "tests/support/program.h"

#include <sys/resource.h>

static void assert_filled_in(const char *path, const char *words) {
    g_autofree char *text = read_bytes(path, NULL);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    CONTAINS(text, words);
    assert_false(g_regex_match_simple("@[A-Z]+@", text, 0, 0));
    AT_MOST(g_strv_length(lines), 60);
}

TEST(the_folder_is_short_and_bears_its_name) {
    g_autofree char *steps = program_output("new-plugin blur-2");
    CONTAINS(steps, "--run blur-2");
    assert_int_equal(count_files("blur-2"), 2);
    assert_filled_in("blur-2/plugin.c", "VLP_PLUGIN(\"blur-2\"");
    assert_filled_in("blur-2/CMakeLists.txt", "voxloupe_add_plugin(blur-2 ");
}

TEST(each_flag_asks_for_its_backend) {
    program_run("new-plugin --cuda a");
    program_run("new-plugin b --opencl --no-cuda");
    program_run("new-plugin c --opencl --cuda");
    assert_filled_in("a/CMakeLists.txt", "COMPONENTS CUDA\n");
    assert_filled_in("b/CMakeLists.txt", "COMPONENTS OpenCL\n");
    assert_filled_in("c/CMakeLists.txt", "COMPONENTS CUDA OpenCL\n");
    assert_filled_in("c/plugin.c", "VLP_PLUGIN(\"c\"");
    assert_filled_in("c/filter.h", "filter_pixel");
}

TEST(a_name_that_could_not_work_is_refused) {
    g_autofree char *endless = g_strnfill(300, 'a');
    const char *const unfit[] = {"''",  "Blur",    "2d",  "my_filter", "'a b'",      "a/b",  "../a",
                                 "'é'", "no-blur", "run", "help",      "new-plugin", endless};
    for (size_t index = 0; index < G_N_ELEMENTS(unfit); index++)
        program_says(2, "cannot name an operation", "new-plugin %s", unfit[index]);
    program_says(2, "try 'my-test'", "new-plugin test");
    program_says(2, "CMake", "new-plugin m");
    program_says(2, "graphcut.so", "new-plugin surface");
    program_says(2, "name the plugin", "new-plugin --cuda");
    program_says(2, "unexpected argument 'b'", "new-plugin a b");
    program_says(2, "unknown flag --metal", "new-plugin a --metal");
    assert_int_equal(count_files("."), 0);
}

TEST(nothing_is_overwritten) {
    write_text("mine/plugin.c", "earlier");
    write_text("notes", "earlier");
    program_says(1, "mine: it exists already", "new-plugin mine");
    program_says(1, "notes: it exists already", "new-plugin notes");
    g_autofree char *source = read_bytes("mine/plugin.c", NULL);
    g_autofree char *notes = read_bytes("notes", NULL);
    assert_string_equal(source, "earlier");
    assert_string_equal(notes, "earlier");
    assert_int_equal(count_files("mine"), 1);
}

TEST(a_failed_write_leaves_no_folder) {
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max}), 0);
    process running = program_start("new-plugin mine");
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    process_await(&running, "mine/plugin.c");
    assert_int_equal(process_end(&running), 1);
    assert_int_equal(count_files("."), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_WORKSPACE(the_folder_is_short_and_bears_its_name),
                                       IN_WORKSPACE(each_flag_asks_for_its_backend),
                                       IN_WORKSPACE(a_name_that_could_not_work_is_refused),
                                       IN_WORKSPACE(nothing_is_overwritten),
                                       IN_WORKSPACE(a_failed_write_leaves_no_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
