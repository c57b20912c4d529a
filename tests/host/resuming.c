/* Poses that a work folder keeps for a later step. */
#include "app/host/graph/resuming.h"
#include "app/host/items/job_key.h"
#include "app/host/values/value_file.h"
#include "tests/support/graphs/graph_case.h"
#include "tests/support/scenes/mosaic.h"

static void count_notice(vlp_job *job, G_GNUC_UNUSED const char *text) {
    ++*(int *)job->user;
}

/* Whether it was reused. `key` is that of a later job with those poses. */
static bool pose(const graph_case *made, double least_ms, vlp_key *key) {
    int notices = 0;
    g_autoptr(vlp_work_folder) work = vlp_work_folder_for("out.vlp", NULL);
    g_autoptr(vlp_job) job = vlp_job_new(made->runtime, vlp_registry_find(made->registry, "pose"));
    SUCCEEDS(job->inputs[0] =
                 vlp_value_open(made->runtime, "bare", VLP_VIEWS, (vlp_view_filter){0}, &error));
    job->work = work;
    job->user = &notices;
    job->on_notice = count_notice;
    SUCCEEDS(vlp_job_run_or_resume(job, least_ms, &error));
    g_autoptr(vlp_job) later = vlp_job_new(made->runtime, job->operation);
    later->inputs[0] = vlp_value_ref(job->outputs[0]);
    vlp_origins origins = vlp_origins_of_job(later);
    SUCCEEDS(vlp_job_key(&origins, later, key, &error));
    vlp_origins_clear(&origins);
    return notices;
}

TEST(slow_poses_are_reused_until_a_photograph_changes) {
    write_grey("bare/a.png", 1);
    write_grey("bare/b.png", 2);
    g_auto(graph_case) made = {vlp_registry_load(NULL), vlp_runtime_new(0, NULL), vlp_graph_new()};
    vlp_key found, again;
    assert_false(pose(&made, INFINITY, &found));
    assert_false(g_file_test(WORK, G_FILE_TEST_EXISTS));
    assert_false(pose(&made, 0, &found));
    assert_true(pose(&made, 0, &again));
    assert_string_equal(again.text, found.text);
    write_grey("bare/b.png", 3);
    assert_false(pose(&made, 0, &again));
    assert_string_not_equal(again.text, found.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(slow_poses_are_reused_until_a_photograph_changes)};
    g_setenv("VOXLOUPE_PLUGIN_PATH", BUILD_FOLDER "/tests/host/posing", TRUE);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
