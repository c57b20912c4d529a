/* Where `change` parts the marked pixels of a view. */
#include "plugins/change/objects/basins.h"
#include "tests/support/workspace.h"

TEST(peaks_stay_apart_at_a_deep_neck_and_join_at_a_shallow_one) {
    enum { COUNT = 11 };
    const float values[COUNT] = {0.1F, 0.9F, 0.7F, 1, 0.6F, 0.45F, 0.6F, 0.8F, NAN, 0.5F, 0.4F};
    int32_t peaks[COUNT], order[COUNT];
    for (int is_column = 0; is_column < 2; is_column++) {
        basins_find(values, is_column ? 1 : COUNT, is_column ? COUNT : 1, 0.4F, peaks, order);
        const int32_t expected[COUNT] = {NO_BASIN, 3, 3, 3, 3, 3, 7, 7, NO_BASIN, 9, NO_BASIN};
        assert_memory_equal(peaks, expected, sizeof peaks);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(peaks_stay_apart_at_a_deep_neck_and_join_at_a_shallow_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
