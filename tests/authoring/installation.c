/* One installation, moved to a path with a space, and plugins that are built against it. */
#include "tests/authoring/edges_case.h"
#include "tests/authoring/shell.h"
#include "tests/support/program.h"

#define PROGRAM "'new place/bin/voxloupe'"

/* Naming the component spares the manifest of a real installation. */
static int install(void **state) {
    if (workspace_enter(state))
        return -1;
    shell_run("cmake --install \"$BUILD\" --component Unspecified --prefix \"$PWD/first\"\n"
              "mv first 'new place'");
    return 0;
}

TEST(every_bundled_operation_is_there) {
    g_autofree char *built = program_output("--help");
    g_autofree char *installed = shell_output(PROGRAM " --help");
    assert_string_equal(installed, built);
    g_autofree char *listing = shell_output(PROGRAM " plugins");
    CONTAINS(listing, "place/lib/voxloupe/stereo.so");
}

TEST(no_file_for_authors_names_the_build_tree_or_the_first_prefix) {
    g_autofree char *naming =
        shell_output("cd 'new place'\n"
                     "grep -rlF -e \"$BUILD\" -e \"$OLDPWD\" include lib/cmake share/pkgconfig ||"
                     "  test $? = 1");
    assert_string_equal(naming, "");
}

TEST(a_kernel_builds_through_find_package_for_every_backend) {
    shell_run(PROGRAM " new-plugin everywhere --cuda --opencl\n"
                      "cmake -C \"$BUILD/tests/authoring/toolkit.cmake\" -S everywhere -B 'b 1'\n"
                      "cmake --build 'b 1'\n"
                      "ctest --test-dir 'b 1' --output-on-failure --no-tests=error\n"
                      "grep 'Voxloupe_DIR.*new place' 'b 1/CMakeCache.txt'");
    static const char *const backends[] = {"cpu", "cuda", "opencl"};
    for (size_t index = 0; index < G_N_ELEMENTS(backends); index++) {
        g_autofree char *command = g_strconcat(
            "VOXLOUPE_PLUGIN_PATH='b 1' " PROGRAM " everywhere --backend ", backends[index], NULL);
        if (backend_works("render", backends[index]))
            assert_finds_edges(command);
        else
            print_message("%s is absent, so the kernel was not run there\n", backends[index]);
    }
}

/* The shell reads pkg-config's output again, since spaces in it are escaped. */
TEST(a_filter_builds_through_pkg_config) {
    shell_run(PROGRAM " new-plugin plain\n"
                      "export PKG_CONFIG_PATH=\"$PWD/new place/share/pkgconfig\"\n"
                      "eval cc -shared -fPIC plain/plugin.c -o plain/plain.so "
                      "\"$(pkg-config --cflags --libs voxloupe)\"");
    assert_finds_edges("VOXLOUPE_PLUGIN_PATH=plain " PROGRAM " plain");
}

TEST(the_examples_build_where_they_are_installed) {
    g_autofree char *help = shell_output(
        "PATH=\"$PWD/new place/bin:$PATH\"\n"
        "cmake -S 'new place/share/doc/voxloupe/examples' -B examples -DCMAKE_BUILD_TYPE=Debug "
        "-DCMAKE_CUDA_COMPILER=NOTFOUND >&2\n"
        "cmake --build examples >&2\n"
        "VOXLOUPE_PLUGIN_PATH=examples voxloupe --help");
    CONTAINS(help, "\n  threshold ");
    CONTAINS(help, "\n  block-match ");
    CONTAINS(help, "\n  x-ray ");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_bundled_operation_is_there),
        cmocka_unit_test(no_file_for_authors_names_the_build_tree_or_the_first_prefix),
        cmocka_unit_test(a_kernel_builds_through_find_package_for_every_backend),
        cmocka_unit_test(a_filter_builds_through_pkg_config),
        cmocka_unit_test(the_examples_build_where_they_are_installed)};
    return cmocka_run_group_tests(tests, install, workspace_leave);
}
