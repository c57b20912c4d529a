/* A new plugin, built against the build tree by the commands that `new-plugin` prints. */
#include "tests/authoring/edges_case.h"
#include "tests/authoring/shell.h"
#include "tests/support/program.h"

TEST(the_printed_commands_build_and_test_a_filter_that_finds_edges) {
    shell_run("mkdir 'my work' && cd 'my work'\n"
              "\"$BUILD/voxloupe\" new-plugin my-filter >steps\n"
              "grep -e '^  cd' -e '^  cmake' -e '^  ctest' steps | CFLAGS='-Wall -Wextra -Werror' "
              "bash -e >log || { cat log; false; }\n"
              "grep '100% tests passed, 0 tests failed out of 1' log");
    assert_finds_edges(
        "VOXLOUPE_PLUGIN_PATH='my work/my-filter/build' \"$BUILD/voxloupe\" my-filter");
}

TEST(a_component_that_is_required_and_missing_is_named) {
    write_text("mine/CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\n"
                                      "project(mine LANGUAGES C)\n"
                                      "find_package(Voxloupe REQUIRED COMPONENTS CUDA)\n");
    shell_fails("cmake -S mine -B b -DVoxloupe_ROOT=\"$BUILD\" -DCMAKE_CUDA_COMPILER=NOTFOUND",
                "The component CUDA is missing");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(the_printed_commands_build_and_test_a_filter_that_finds_edges),
        IN_WORKSPACE(a_component_that_is_required_and_missing_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
