/* A plugin that was built against release 1.0 still loads and runs. */
#include "tests/authoring/abi_layout.h"
#include "tests/support/program.h"

TEST(no_field_has_moved_and_no_constant_has_changed) {
    for (size_t index = 0; FROZEN_LAYOUT[index].name; index++) {
        const abi_fact frozen = FROZEN_LAYOUT[index], present = PRESENT_LAYOUT[index];
        REQUIRE(present.place == frozen.place && present.size == frozen.size, "%s has changed",
                frozen.name);
    }
}

TEST(the_frozen_plugin_runs) {
    write_text("a.pgm", "P2 3 1 255 1 2 4");
    program_says(0, "read a.pgm", "frozen a.pgm -o b.npy --sums s.json --gain 2.5 --sign minus");
    g_auto(vlp_array) scaled = read_array("b.npy");
    assert_memory_equal(scaled.data, ((float[]){-2.5F, -5, -10}), 3 * sizeof(float));
    g_autofree char *table = read_bytes("s.json", NULL);
    CONTAINS(table, "-17.5");
    program_says(2, "0 to 10", "frozen a.pgm -o b.npy --gain 11");
}

TEST(the_frozen_plugin_pools_a_folder) {
    write_text("in/a.pgm", "P2 2 1 255 1 2");
    write_text("in/b.pgm", "P2 2 1 255 4 8");
    json_auto_t *report = program_report("frozen in -o 'out/{name}.npy'");
    NEAR(json_number_at(json_object_get(report, "metrics"), "total"), 15, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_field_has_moved_and_no_constant_has_changed),
        IN_WORKSPACE(the_frozen_plugin_runs), IN_WORKSPACE(the_frozen_plugin_pools_a_folder)};
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/authoring/plugins", TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
