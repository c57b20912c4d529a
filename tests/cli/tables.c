/* Tables and probabilities from an outsider's plugin and from files, on the command line. */
#include "app/host/values/value_file.h"
#include "scene/io/array/array_file.h"
#include "tests/support/program.h"
#include "tests/support/scenes/cube_case.h"

#include <unistd.h>

#define RUN "two-boxes cube.binvox views -o '{name}.npy'"

static void assert_text(const char *path, const char *expected) {
    size_t size;
    g_autofree char *text = read_bytes(path, &size);
    assert_string_equal(text, expected);
}

static void assert_summary(const char *path, const char *expected) {
    json_auto_t *found = program_report("info %s", path), *wanted = json_loads(expected, 0, NULL);
    g_autofree char *text = json_dumps(found, 0);
    REQUIRE(json_equal(found, wanted), "the summary is %s", text);
}

TEST(a_table_is_saved_a_row_a_line_with_millimetres_and_no_noise) {
    cube_case_write(6378137.001);
    program_says(2, "saved as .json", RUN " --objects t.xlsx");
    program_run(RUN " --objects t.json");
    assert_text(
        "t.json",
        "[\n  {\"kind\": \"added\", \"confidence\": 0.9, \"cells\": [9007199254740993, -1], "
        "\"box\": [6378137.101, 0.1, 0.1, 6378137.301, 0.3, 0.3], "
        "\"views\": [\"007.pgm\", \"a \\\"b\\\".pgm\"]},\n"
        "  {\"kind\": \"removed\", \"confidence\": null, \"cells\": [0, 7], "
        "\"box\": [6378137.601, 0.6, 0.6, 6378137.901, 0.9, 0.9], "
        "\"views\": [\"a \\\"b\\\".pgm\"]}\n]\n");
    assert_summary("t.json",
                   "{\"kind\": \"table\", \"rows\": 2, \"boxes\": 2, "
                   "\"columns\": [\"kind\", \"confidence\", \"cells\", \"box\", \"views\"], "
                   "\"choices\": {\"added\": 1, \"removed\": 1}, "
                   "\"from\": [6378137.101, 0.1, 0.1], \"to\": [6378137.901, 0.9, 0.9]}");
    g_autofree char *help = program_output("two-boxes --help");
    CONTAINS(help, "What happened [added|removed|recoloured]");
}

TEST(a_table_may_be_empty) {
    cube_case_write(0);
    program_run(RUN " --objects t.json --form empty");
    assert_text("t.json", "[]\n");
    assert_summary("t.json", "{\"kind\": \"table\", \"rows\": 0, \"columns\": []}");
}

TEST(a_faulty_table_fails_the_run_and_saves_nothing) {
    static const char *const faults[][2] = {
        {"bad-choice", "two-boxes, output 'objects': column 'kind': 3 at index 1 is none of"},
        {"bad-box", "least corner first"},
        {"bad-shape", "six channels of float64"},
        {"short-column", "it has 1 rows, and the first column has 2"},
        {"unwritten", "column 'views': it was not written"},
        {"undeclared", "declares no column 'trust'"}};
    cube_case_write(0);
    for (size_t index = 0; index < G_N_ELEMENTS(faults); index++)
        program_says(1, faults[index][1], RUN " --objects t.json --form %s", faults[index][0]);
    assert_int_equal(count_files("."), 2);
}

TEST(a_table_is_known_by_its_content_and_its_columns_by_their_cells) {
    write_text("list.txt", "\xEF\xBB\xBF\r\n[ {\"seen\": []},\r\n"
                           "{\"class\": \"car\", \"seen\": [\"1\"], \"at\": [0, 0, 0, 1, 1, 2]}]");
    g_autoptr(vlp_runtime) runtime = vlp_runtime_new(0, NULL);
    g_autoptr(vlp_value) value = NULL;
    SUCCEEDS(value =
                 vlp_value_open(runtime, "list.txt", VLP_ANY_KIND, (vlp_view_filter){0}, &error));
    vlp_box box;
    assert_false(vlp_table_box(value->table, 0, &box));
    assert_true(vlp_table_box(value->table, 1, &box) && box.most[2] == 2);
    assert_string_equal(vlp_table_choice(value->table, 1), "car");
    assert_true(vlp_table_lists_view(value->table, 1, "1"));
    assert_false(vlp_table_lists_view(value->table, 0, "1"));
}

TEST(a_bad_file_is_named_with_its_fault) {
    static const char *const faults[][2] = {{"[{},\n{\"a\": NaN}]", "t.json: line 2: not JSON"},
                                            {"[{\"a\": 1}, 2]", "row 2 is no object"},
                                            {"[{\"a\": 1, \"a\": 2}]", "duplicate"},
                                            {"{\"a\": [{}]}", "no \"frames\""}};
    for (size_t index = 0; index < G_N_ELEMENTS(faults); index++) {
        write_text("t.json", faults[index][0]);
        program_says(1, faults[index][1], "info t.json");
    }
    write_text("t.json", "[{\"box\": [1, 2, 3, 4]}]");
    program_says(0, "row 1: \"box\" is not six numbers", "info t.json");
    assert_int_equal(truncate("t.json", (16 << 20) + 1), 0);
    program_says(1, "over the limit of 16 MiB", "info t.json");
}

TEST(a_probability_is_grey_in_a_picture_and_reads_back_from_0_to_1) {
    cube_case_write(0);
    program_run(RUN);
    program_run("two-boxes cube.binvox views -o '{name}.png'");
    g_auto(vlp_array) reals = read_array("007.npy"), greys = read_array("007.png");
    assert_true(vlp_array_get(&reals, 15) == 1 && isnan(vlp_array_get(&reals, 25)));
    assert_true(vlp_array_get(&greys, 15) == 255 && vlp_array_get(&greys, 25) == 0);
    g_auto(vlp_array) again = {0};
    SUCCEEDS(
        vlp_array_read("007.png", (vlp_read_options){.kind = VLP_PROBABILITY}, &again, &error));
    NEAR(vlp_array_get(&again, 15), 1, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_table_is_saved_a_row_a_line_with_millimetres_and_no_noise),
        IN_WORKSPACE(a_table_may_be_empty),
        IN_WORKSPACE(a_faulty_table_fails_the_run_and_saves_nothing),
        IN_WORKSPACE(a_table_is_known_by_its_content_and_its_columns_by_their_cells),
        IN_WORKSPACE(a_bad_file_is_named_with_its_fault),
        IN_WORKSPACE(a_probability_is_grey_in_a_picture_and_reads_back_from_0_to_1)};
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/plugins", TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
