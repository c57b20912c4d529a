/* However a user's plugin ends, the program says so, names it, and loses nothing. */
#include "tests/support/plugin_case.h"
#include "tests/support/program.h"

#include <signal.h>

static void prepare(void) {
    g_setenv("VOXLOUPE_PLUGIN_PATH", FAULTY_FOLDER("fatal"), TRUE);
    write_text("a.pgm", "P2 1 1 255 1");
    write_text("b.png", "earlier");
}

static void assert_nothing_is_lost(void) {
    g_autofree char *kept = read_bytes("b.png", &(size_t){0});
    assert_string_equal(kept, "earlier");
    assert_int_equal(count_files("."), 2);
}

TEST(each_ending_is_told_with_the_plugins_name) {
    static const char *const endings[][2] = {
        {"abort", "fatal.so) crashed (Aborted)"},
        {"abort", "last words"},
        {"exit", "fatal.so) ended its process, with status 0"},
        {"kill", "fatal.so) was killed"},
        {"hang --hang-after 1", "fatal.so) gave no sign of life for 1 s"},
        {"scribble", "fatal.so) broke off contact"},
        {"greedy --max-memory 32M", "ends: needs at least 64.0"},
        {"large --max-memory 16M", "'dot': needs at least 20.0"}};
    prepare();
    for (size_t index = 0; index < G_N_ELEMENTS(endings); index++)
        program_says(1, endings[index][1], "ends a.pgm -o b.png --backend cpu --by %s",
                     endings[index][0]);
    assert_nothing_is_lost();
    /* An output that both processes map counts once. */
    program_run("ends a.pgm -o c.npy --backend cpu --by large --max-memory 32M");
}

static process start_until_begun(const char *arguments, pid_t *worker) {
    process running = program_start(arguments);
    char line[64] = "";
    REQUIRE(fgets(line, sizeof line, running.messages) && g_str_has_prefix(line, "began in "), "%s",
            line);
    *worker = (pid_t)strtol(line + strlen("began in "), NULL, 10);
    return running;
}

TEST(an_interrupt_ends_a_plugin_that_will_not_stop) {
    prepare();
    pid_t workers[3];
    process runs[] = {start_until_begun("ends a.pgm -o b.png --by hang", &workers[0]),
                      start_until_begun("ends a.pgm -o b.png --by deaf", &workers[1]),
                      start_until_begun("ends a.pgm -o b.png --by chatty", &workers[2])};
    /* A terminal sends it to both. */
    for (int index = 0; index < 3; index++) {
        kill(runs[index].id, SIGINT);
        kill(workers[index], SIGINT);
    }
    for (int index = 0; index < 3; index++) {
        process_await(&runs[index], "fatal.so) did not stop when asked");
        assert_int_equal(process_end(&runs[index]), 1);
        assert_int_equal(kill(workers[index], 0), -1);
    }
    assert_nothing_is_lost();
}

TEST(a_hanging_worker_does_not_outlive_the_program) {
    prepare();
    pid_t worker;
    process running = start_until_begun("ends a.pgm -o b.png --by hang", &worker);
    kill(running.id, SIGKILL);
    /* This reads standard error to its end, which the worker holds open while it lives. */
    assert_int_equal(process_end(&running), -1);
}

TEST(a_plugin_runs_elsewhere_unless_told_otherwise_and_prints_past_the_report) {
    prepare();
    pid_t worker;
    process apart =
        start_until_begun("ends a.pgm -o c.png --by greedy --backend cpu --json", &worker);
    json_auto_t *report = json_loadf(apart.output, 0, NULL);
    NEAR(json_number_at(json_object_get(report, "metrics"), "process"), worker, 0);
    AT_LEAST(json_number_at(report, "peak_bytes"), 64 << 20);
    assert_int_not_equal(worker, apart.id);
    assert_int_equal(process_end(&apart), 0);
    process within = program_start("ends --in-process a.pgm -o c.png");
    char line[64];
    g_autofree char *expected = g_strdup_printf("began in %d\n", within.id);
    assert_string_equal(fgets(line, sizeof line, within.output), expected);
    assert_int_equal(process_end(&within), 0);
}

TEST(files_that_cannot_load_are_skipped_with_a_reason) {
    size_t size;
    g_autofree char *whole = read_bytes(FAULTY_FILE("fatal"), &size);
    write_bytes("mine/cut.so", whole, 4200);
    write_text("mine/text.so", "not a library");
    install_plugin(FAULTY_FILE("later_abi"), "mine/later.so");
    install_plugin(FAULTY_FILE("dies_loading"), "mine/dies.so");
    install_plugin(FAULTY_FILE("fatal"), "mine/whole.so");
    g_setenv("VOXLOUPE_PLUGIN_PATH", "mine", TRUE);
    process listing = program_start("plugins --json");
    g_autofree char *listed = NULL;
    assert_true(getdelim(&listed, &size, '\0', listing.output) > 0);
    CONTAINS(listed, "\"ends\"");
    CONTAINS(listed, "\"stereo\"");
    process_await(&listing, "cut.so: while loading, it ");
    process_await(&listing, "dies.so: while loading, it crashed (Aborted)");
    process_await(&listing, "later.so: it was built for plugin ABI 2");
    process_await(&listing, "text.so: file too short");
    assert_int_equal(process_end(&listing), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(each_ending_is_told_with_the_plugins_name),
        IN_WORKSPACE(an_interrupt_ends_a_plugin_that_will_not_stop),
        IN_WORKSPACE(a_hanging_worker_does_not_outlive_the_program),
        IN_WORKSPACE(a_plugin_runs_elsewhere_unless_told_otherwise_and_prints_past_the_report),
        IN_WORKSPACE(files_that_cannot_load_are_skipped_with_a_reason)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
