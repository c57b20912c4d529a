/* An operation gives the same in a worker as in the process, on the backend that the first argument
 * names, and a worker's loss costs only its run. */
#include "app/check/difference.h"
#include "app/check/sample.h"
#include "app/host/registry/library.h"
#include "tests/support/backend.h"
#include "tests/support/plugin_case.h"
#include "tests/support/scenes/scene_case.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

static vlp_backend backend;
static vlp_runtime *runtime;
static int width = 47, height = 34; /* of the samples */

static vlp_job *sample_job(const vlp_library *library, const char *name, bool is_full) {
    vlp_job *job = vlp_job_new(runtime, vlp_library_find(library, name));
    job->requested_backend = (int)backend;
    job->threads = 1;
    /* The fourth kinds of compare's ports are two maps of reals. */
    const int variant = strcmp(name, "compare") == 0 ? 3 : 1;
    SUCCEEDS(
        vlp_sample_fill(job, &(vlp_sample){width, height, 3, VLP_U8, variant, is_full}, &error));
    return job;
}

static void run_into(vlp_job *job, vlp_results *results) {
    SUCCEEDS(vlp_job_run(job, &error));
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        results->of[port] = g_steal_pointer(&job->outputs[port]);
}

static void assert_same_in_worker(const char *path, const char *name, bool is_full) {
    g_autoptr(vlp_library) here = vlp_library_load(path, (vlp_isolation){.in_process = true});
    if (!vlp_library_find(here, name)->run[backend])
        return;
    g_autoptr(vlp_library) apart = vlp_library_load(path, (vlp_isolation){.patience_s = 600});
    g_autoptr(vlp_job) expected = sample_job(here, name, is_full);
    g_autoptr(vlp_job) found = sample_job(apart, name, is_full);
    g_auto(vlp_results) reference = {0};
    run_into(expected, &reference);
    /* The second run finds what the first has kept. */
    for (int pass = 0; pass < 2; pass++) {
        g_auto(vlp_results) results = {0};
        run_into(found, &results);
        const char *difference =
            vlp_results_difference(&results, &reference, (vlp_criterion){.demand = VLP_IDENTICAL});
        REQUIRE(results.of[0] && !difference, "%s: %s", name, difference);
        assert_int_equal(found->metrics->len, expected->metrics->len);
        assert_int_equal(found->warnings->len, expected->warnings->len);
        assert_int_equal(found->tally->len, expected->tally->len);
    }
}

#define BUNDLED(name) BUILD_FOLDER "/lib/voxloupe/" name ".so"

TEST(every_kind_of_value_crosses_over_unchanged) {
    assert_same_in_worker(BUNDLED("raycast"), "render", true);
    assert_same_in_worker(BUNDLED("stereo"), "stereo", true);
    assert_same_in_worker(BUNDLED("graphcut"), "surface", true);
    assert_same_in_worker(BUNDLED("edt"), "edt", true);
    assert_same_in_worker(BUNDLED("compare"), "compare", false);
    assert_same_in_worker(BUILD_FOLDER "/tests/plugins/props.so", "two-boxes", true);
    if (backend == VLP_CPU)
        assert_same_in_worker(BUNDLED("reconstruct"), "reconstruct", false);
}

static int use_small_samples(G_GNUC_UNUSED void **state) {
    width = 47;
    height = 34;
    return 0;
}

static int use_large_samples(G_GNUC_UNUSED void **state) {
    width = 701;
    height = 400;
    return 0;
}

#define LARGE(test) cmocka_unit_test_setup_teardown(test, use_large_samples, use_small_samples)

TEST(large_arrays_cross_over_unchanged) {
    assert_same_in_worker(BUNDLED("superpixels"), "superpixels", false);
    assert_same_in_worker(BUNDLED("raycast"), "render", true);
    /* On a GPU, more than the relay holds. */
    if (backend == VLP_CUDA)
        width = height = 4500;
    assert_same_in_worker(BUNDLED("edt"), "edt", true);
}

TEST(they_do_so_where_no_memory_can_be_shared) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1 << 18, usual.rlim_max});
    width++;
    assert_same_in_worker(BUNDLED("edt"), "edt", false);
    setrlimit(RLIMIT_FSIZE, &usual);
}

TEST(parts_of_a_whole_scene_cross_over_and_back) {
    g_autoptr(vlp_library) apart = vlp_library_load(BUILD_FOLDER "/tests/host/copy_scene.so",
                                                    (vlp_isolation){.patience_s = 600});
    g_autoptr(vlp_job) job = vlp_job_new(runtime, vlp_library_find(apart, "copy-scene"));
    job->inputs[0] =
        vlp_value_of_scene(runtime, "sample", scene_read(SAMPLES_FOLDER "/learned.vlp"));
    SUCCEEDS(vlp_job_run(job, &error));
    g_auto(vlp_array) given =
        scene_part(job->inputs[0]->scene, (size_t)VLP_WHOLE_SCENE, "background");
    g_auto(vlp_array) made =
        scene_part(job->outputs[0]->scene, (size_t)VLP_WHOLE_SCENE, "background");
    assert_true(vlp_shape_equal(&made.shape, &given.shape));
    assert_memory_equal(made.data, given.data, vlp_shape_bytes(&given.shape));
}

/* Gives the process that it ran in, or 0. */
static pid_t end_by(vlp_job *job, const char *fate, GError **error) {
    vlp_setting_parse(&job->operation->parameters[0], fate, &job->settings.of[0], NULL);
    return vlp_job_run(job, error) ? (pid_t)g_array_index(job->metrics, vlp_metric, 0).value : 0;
}

TEST(a_worker_is_kept_until_it_is_lost) {
    g_autoptr(vlp_library) library = vlp_library_load(FAULTY_FILE("fatal"), VLP_USUAL_ISOLATION);
    g_autoptr(vlp_job) job = sample_job(library, "ends", false);
    job->requested_backend = backend == VLP_CUDA ? VLP_CUDA : VLP_CPU;
    pid_t first, second, third;
    SUCCEEDS(first = end_by(job, "well", &error));
    assert_int_equal(end_by(job, "well", NULL), first);
    if (backend == VLP_CUDA)
        FAILS_WITH(end_by(job, "wild", &error), "ends: CUDA: an illegal memory access");
    else
        FAILS_WITH(end_by(job, "abort", &error), "fatal.so) crashed");
    assert_null(job->outputs[0]);
    SUCCEEDS(second = end_by(job, "well", &error));
    assert_int_not_equal(second, first);
    /* One that dies while it waits is replaced without a word. */
    kill(second, SIGKILL);
    assert_int_equal(waitid(P_PID, (id_t)second, &(siginfo_t){0}, WEXITED | WNOWAIT), 0);
    SUCCEEDS(third = end_by(job, "well", &error));
    assert_int_not_equal(third, second);
}

static void assert_all_are_200(vlp_value *value) {
    g_autoptr(vlp_buffer) buffer = vlp_value_part(value, 0, NULL, NULL);
    vlp_array array;
    SUCCEEDS(vlp_buffer_view(buffer, VLP_CPU, &array, &error));
    for (size_t index = 0; index < vlp_shape_bytes(&array.shape); index++)
        assert_int_equal(((const uint8_t *)array.data)[index], 200);
}

TEST(a_plugin_spoils_neither_an_input_nor_an_earlier_result) {
    g_autoptr(vlp_library) library = vlp_library_load(FAULTY_FILE("fatal"), VLP_USUAL_ISOLATION);
    g_autoptr(vlp_job) job = sample_job(library, "ends", false);
    job->requested_backend = backend == VLP_CUDA ? VLP_CUDA : VLP_CPU;
    vlp_setting_parse(&job->operation->parameters[0], "meddlesome", &job->settings.of[0], NULL);
    SUCCEEDS(vlp_job_run(job, &error));
    vlp_value_unref(job->inputs[0]);
    job->inputs[0] = vlp_value_ref(job->outputs[0]);
    g_autoptr(vlp_buffer) made = vlp_value_part(job->inputs[0], 0, NULL, NULL);
    assert_int_equal(vlp_buffer_home(made), job->backend);
    assert_true(job->backend == VLP_CUDA || vlp_buffer_descriptor(made));
    /* On the CPU its stale pointer ends it. */
    vlp_job_run(job, NULL);
    assert_all_are_200(job->inputs[0]);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_value_crosses_over_unchanged),
        cmocka_unit_test(parts_of_a_whole_scene_cross_over_and_back),
        LARGE(large_arrays_cross_over_unchanged),
        LARGE(they_do_so_where_no_memory_can_be_shared),
        cmocka_unit_test(a_worker_is_kept_until_it_is_lost),
        LARGE(a_plugin_spoils_neither_an_input_nor_an_earlier_result)};
    backend = backend_named(count, words);
    g_autoptr(vlp_runtime) devices = runtime = vlp_runtime_new(0, NULL);
    return vlp_runtime_device(devices, backend, NULL) ? cmocka_run_group_tests(tests, NULL, NULL)
                                                      : STATUS_SKIPPED;
}
