/* Completion in Bash, and the man page. */
#include "tests/authoring/shell.h"
#include "tests/support/program.h"

/* `words` follow the program's name, split as Bash splits them, and the cursor ends the last. */
static char *completions(const char *words) {
    g_autofree char *lines =
        g_strdup_printf("set +e +o pipefail\n"
                        "source '" PACKAGING_FOLDER "/voxloupe.bash'\n"
                        "COMP_WORDS=(\"$BUILD/voxloupe\" %s)\n"
                        "COMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
                        "_voxloupe \"$COMP_WORDS\" \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\n"
                        "echo -n \"${COMPREPLY[*]}\"",
                        words);
    return shell_output(lines);
}

static void assert_completes(const char *words, const char *expected) {
    g_autofree char *found = completions(words);
    assert_string_equal(found, expected);
}

TEST(commands_and_their_flags_complete) {
    assert_completes("new", "new-plugin");
    assert_completes("help conv", "convert");
    assert_completes("new-plugin a --", "--cuda --help --opencl --python");
    assert_completes("--scree", "--screenshot");
    assert_completes("a.png --backend c", "cpu cuda");
}

TEST(operations_complete_from_their_declarations) {
    assert_completes("stereo a b --preset ''", "default fast paper");
    assert_completes("stereo a b --preset = f", "fast");
    assert_completes("stereo a b --preset =", "default fast paper");
    assert_completes("edt a --no-si", "--no-signed");
    assert_completes("edt a --dist", "--distance");
    assert_completes("depth a --lens f", "fisheye");
}

TEST(outside_plugins_complete_too) {
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/authoring/plugins", TRUE);
    assert_completes("blo", "block-match");
    assert_completes("block-match a b --ra", "--radius");
    assert_completes("a b --run x", "x-ray");
    assert_completes("a b --run block-match --ra", "--radius");
    g_unsetenv("VOXLOUPE_PLUGIN_PATH");
}

TEST(files_are_left_to_the_shell) {
    assert_completes("stereo s", "");
    assert_completes("stereo a b -o s", "");
    assert_completes("stereo a b --points s", "");
}

TEST(the_man_page_names_every_command_and_operation) {
    g_autofree char *names = completions("''");
    g_autofree char *source = read_bytes(PACKAGING_FOLDER "/voxloupe.1.in", NULL);
    g_autoptr(GString) page = g_string_new(source);
    g_string_replace(page, "\\-", "-", 0);
    g_auto(GStrv) each = g_strsplit(names, " ", -1);
    AT_LEAST(g_strv_length(each), 19);
    for (char **name = each; *name; name++) {
        g_autofree char *entry = g_strdup_printf(".TP\n\\fB%s\\fP", *name);
        CONTAINS(page->str, entry);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_and_their_flags_complete),
        cmocka_unit_test(operations_complete_from_their_declarations),
        cmocka_unit_test(outside_plugins_complete_too),
        cmocka_unit_test(files_are_left_to_the_shell),
        cmocka_unit_test(the_man_page_names_every_command_and_operation)};
    g_unsetenv("VOXLOUPE_PLUGIN_PATH");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
