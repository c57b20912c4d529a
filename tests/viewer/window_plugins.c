/* Plugins that are rebuilt, crash or hang, and files that are rewritten, while the window is open.
 */
#include "tests/support/plugin_case.h"
#include "tests/support/viewer/desktop.h"

static const spot MIDDLE = {CANVAS_X, CANVAS_Y};

static process start_with(const char *plugin, const char *arguments) {
    write_text("a.pgm", "P2 1 1 255 1");
    install_plugin(plugin, "mine/plugin.so");
    g_setenv("VOXLOUPE_PLUGIN_PATH", "mine", TRUE);
    return viewer_start(arguments);
}

TEST(a_rebuilt_plugin_runs_again_with_its_parameters) {
    process viewer = start_with(FAULTY_FILE("evolving_1"), "a.pgm --run evolve --level 40");
    await_colour(MIDDLE, 0x282828, true);
    write_text("mine/plugin.so", "half a library");
    await_traced("notices/0", "plugin.so: file too short");
    install_plugin(FAULTY_FILE("evolving_2"), "mine/plugin.so");
    point_at(MIDDLE);
    await_traced("values", "grey: 80");
    await_rest();
    assert_null(traced("notices/0"));
    assert_string_equal(traced_text("selected"), "grey");
    assert_non_null(traced("layers/extra"));
    assert_true(has_widget("other"));
    viewer_quit(&viewer);
}

TEST(a_crash_or_a_hang_ends_only_its_run) {
    process viewer = start_with(FAULTY_FILE("fatal"), "a.pgm --run ends --by abort --backend cpu");
    CONTAINS(traced_text("notices/0"), "plugin.so) crashed");
    click("Dismiss");
    choose("by", "well");
    await_colour(MIDDLE, 0xC8C8C8, true);
    choose("by", "deaf");
    click("Cancel");
    await_traced("notices/0", "plugin.so) did not stop when asked");
    choose("by", "well");
    await_rest();
    assert_null(traced("notices/0"));
    assert_int_equal(traced_number("layers/dot/revision"), 2);
    viewer_discard(&viewer);
}

TEST(a_text_is_typed_and_a_file_is_chosen) {
    write_text("table.bin", "d");
    process viewer =
        start_with(BUILD_FOLDER "/tests/host/spelling/spell.so", "a.pgm --run spell --words @");
    await_colour(MIDDLE, 0x404040, true);
    click("words");
    enter_text("P");
    await_colour(MIDDLE, 0x505050, true);
    click("Choose…");
    enter_text("table.bin");
    await_rest();
    assert_true(has_widget("table.bin"));
    click("Clear");
    await_rest();
    assert_int_equal(traced_number("layers/bytes/revision"), 4);
    viewer_discard(&viewer);
}

TEST(a_rewritten_file_is_shown_and_a_removed_plugin_is_no_longer_offered) {
    process viewer = start_with(FAULTY_FILE("evolving_1"), "a.pgm");
    write_text("a.pgm", "P2 1 1 255 200");
    await_colour(MIDDLE, 0xC8C8C8, true);
    click("operation");
    assert_true(has_widget("option evolve"));
    assert_false(has_widget("option stereo"));
    assert_int_equal(remove("mine/plugin.so"), 0);
    await_traced("news", "Removed");
    assert_false(has_widget("option evolve"));
    viewer_quit(&viewer);
}

TEST(an_interim_output_is_shown_until_the_run_is_stopped_with_what_it_has) {
    write_text("a.pgm", "P2 1 1 255 1");
    process viewer = viewer_start("a.pgm --run ripen");
    await_colour(MIDDLE, 0x323232, true);
    await_widget("Stop and keep it");
    click("Stop and keep it");
    await_colour(MIDDLE, 0xC8C8C8, true);
    await_traced("notices/0", "was stopped at 50%");
    viewer_quit(&viewer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_DESKTOP(a_rebuilt_plugin_runs_again_with_its_parameters),
        ON_DESKTOP(a_crash_or_a_hang_ends_only_its_run),
        ON_DESKTOP(an_interim_output_is_shown_until_the_run_is_stopped_with_what_it_has),
        ON_DESKTOP(a_text_is_typed_and_a_file_is_chosen),
        ON_DESKTOP(a_rewritten_file_is_shown_and_a_removed_plugin_is_no_longer_offered)};
    return desktop_is_possible() ? cmocka_run_group_tests(tests, NULL, NULL) : STATUS_SKIPPED;
}
