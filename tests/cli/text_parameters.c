/* Parameters of text and of file type, on the command line and in sessions. */
#include "app/host/session/command.h"
#include "tests/support/graphs/graph_case.h"
#include "tests/support/program.h"

#include <glib/gstdio.h>

#define SPELLING BUILD_FOLDER "/tests/host/spelling"

static void assert_spells(const char *path, const char *text) {
    g_auto(vlp_array) found = read_array(path);
    assert_int_equal(vlp_shape_bytes(&found.shape), strlen(text));
    assert_memory_equal(found.data, text, strlen(text));
}

static void write_inputs(void) {
    write_text("a.pgm", "P2 1 1 255 1");
    write_text("my table.npy", "+table");
}

TEST(they_reach_a_plugin_as_they_were_typed) {
    write_inputs();
    program_run("spell a.pgm -o a.npy --words 'é, \"$x\"' --table 'my table.npy'");
    assert_spells("a.npy", "é, \"$x\"+table");
    program_run("spell a.pgm -o b.npy --words auto --in-process");
    assert_spells("b.npy", "auto");
    g_autofree char *help = program_output("spell --help");
    CONTAINS(help, "--words TEXT");
    CONTAINS(help, "[required]");
    CONTAINS(help, "--table FILE");
}

TEST(a_missing_or_unfit_one_is_named) {
    write_inputs();
    program_says(2, "spell needs --words", "spell a.pgm -o a.npy");
    program_says(2, "UTF-8 text", "spell a.pgm -o a.npy --words \xff");
    program_says(2, "up to 4095 bytes", "spell a.pgm -o a.npy --words %04096d", 0);
    program_says(1, "gone.pt: No such file", "spell a.pgm -o a.npy --words a --table gone.pt");
    program_says(2, "input", "spell a.pgm -o 'my table.npy' --words a --table 'my table.npy'");
}

TEST(check_plugin_takes_them_for_its_own_inputs) {
    program_run("check-plugin " SPELLING "/spell.so spell --words hello");
}

TEST(a_session_moves_with_its_file) {
    g_auto(graph_case) made = {vlp_registry_load(NULL), vlp_runtime_new(0, NULL), vlp_graph_new()};
    assert_true(g_mkdir("old", 0777) == 0 && g_chdir("old") == 0);
    write_inputs();
    graph_case_file(&made, "a.pgm");
    vlp_node *step = graph_case_step(&made, "spell", "image=1 words=it's");
    SUCCEEDS(vlp_setting_parse(&step->operation->parameters[1], "my table.npy",
                               &step->recipe.settings.of[1], &error));
    step->exports[0] = g_canonicalize_filename("a.npy", NULL);
    g_autofree char *command = vlp_graph_command(made.graph, step, VLP_AUTO_BACKEND);
    program_run("%s -o a.npy", command + strlen("voxloupe "));
    assert_spells("a.npy", "it's+table");
    graph_case_save(&made, "s.json");
    assert_true(g_remove("a.npy") == 0 && g_chdir("..") == 0 && g_rename("old", "new") == 0);
    program_run("run new/s.json");
    assert_spells("new/a.npy", "it's+table");
}

int main(void) {
    const struct CMUnitTest tests[] = {IN_WORKSPACE(they_reach_a_plugin_as_they_were_typed),
                                       IN_WORKSPACE(a_missing_or_unfit_one_is_named),
                                       IN_WORKSPACE(check_plugin_takes_them_for_its_own_inputs),
                                       IN_WORKSPACE(a_session_moves_with_its_file)};
    g_setenv("VOXLOUPE_PLUGIN_PATH", SPELLING, TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
