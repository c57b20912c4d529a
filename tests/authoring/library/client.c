/* A user's program, which knows only the public header. It takes the folder of the suites' plugins,
 * and names the first thing that the library gets wrong. */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for mkdtemp */
#endif
#include <voxloupe/voxloupe.h>

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WIDTH = 23, HEIGHT = 17, SITE_X = 4, SITE_Y = 9, THREADS = 3 };

static _Thread_local voxloupe_error *error;

static void check(bool holds, const char *claim, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "client.c:%d: not so: %s\n%s\n", line, claim,
                  error ? voxloupe_error_message(error) : "");
    abort();
}

static bool failed_with(voxloupe_code code, const char *words) {
    if (!error || voxloupe_error_code(error) != code ||
        !strstr(voxloupe_error_message(error), words))
        return false;
    voxloupe_error_free(error);
    error = NULL;
    return true;
}

#define CHECK(claim) check(claim, #claim, __LINE__)
#define FAILS(call, code, words) CHECK(!(call) && failed_with(code, words))

static atomic_int releases;

static void release(void *data) {
    releases++;
    free(data);
}

/* All 200 but for one zero. */
static vlp_array new_pixels(void) {
    const vlp_array array = {malloc((size_t)WIDTH * HEIGHT),
                             vlp_image_shape(WIDTH, HEIGHT, 1, VLP_U8)};
    for (int index = 0; array.data && index < WIDTH * HEIGHT; index++)
        ((uint8_t *)array.data)[index] = index == SITE_Y * WIDTH + SITE_X ? 0 : 200;
    return array;
}

static voxloupe_value *wrap(voxloupe_context *context, vlp_kind kind, vlp_array array) {
    return voxloupe_value_wrap(context, kind, &array, VLP_CPU, release, array.data, &error);
}

static voxloupe_job *job_on_pixels(voxloupe_context *context, const char *name, const char *port) {
    voxloupe_value *image = wrap(context, VLP_IMAGE, new_pixels());
    voxloupe_job *job = voxloupe_job_new(context, name, &error);
    CHECK(image && job && voxloupe_job_set_input(job, port, image, &error));
    CHECK(voxloupe_job_set_backend(job, VLP_CPU, &error));
    voxloupe_value_unref(image);
    return job;
}

/* Frees the job. */
static const vlp_array *run_and_view(voxloupe_job *job, const char *key) {
    CHECK(voxloupe_job_run(job, &error));
    voxloupe_value *output = voxloupe_job_output(job, key, &error);
    voxloupe_job_free(job);
    const vlp_array *view = output ? voxloupe_value_view(output, 0, NULL, VLP_CPU, &error) : NULL;
    voxloupe_value_unref(output);
    CHECK(view != NULL);
    return view;
}

/* Frees the view. */
static void check_distances(const vlp_array *view, double spacing) {
    CHECK(view->shape.extent[0] == HEIGHT && view->shape.extent[1] == WIDTH);
    size_t index = 0;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++, index++)
            CHECK(fabs(vlp_array_get(view, index) - spacing * hypot(x - SITE_X, y - SITE_Y)) <
                  1e-4);
    voxloupe_view_free(view);
}

static void operations_are_listed(voxloupe_context *context) {
    const voxloupe_operation *found = NULL, *next;
    for (size_t index = 0; (next = voxloupe_context_operation(context, index)); index++)
        found = strcmp(voxloupe_operation_name(next), "threshold") == 0 ? next : found;
    CHECK(found && strcmp(voxloupe_operation_summary(found), "Mark the bright pixels") == 0);
    CHECK(voxloupe_operation_supports(found, VLP_CPU));
    CHECK(!voxloupe_operation_supports(found, VLP_CUDA));
    CHECK(voxloupe_operation_input(found, 0)->kinds == VLP_IMAGE);
    CHECK(strcmp(voxloupe_operation_output(found, 0)->key, "mask") == 0);
    CHECK(strcmp(voxloupe_operation_parameter(found, 0)->initial, "127") == 0);
    CHECK(!voxloupe_operation_input(found, 1) && !voxloupe_operation_output(found, 1) &&
          !voxloupe_operation_parameter(found, 1) && !voxloupe_context_warning(context, 0));
}

static void handles_are_freed_in_any_order(void) {
    voxloupe_context *context = voxloupe_context_new(
        &(voxloupe_context_options){sizeof(voxloupe_context_options), .plugin_path = "absent"});
    CHECK(strstr(voxloupe_context_warning(context, 0), "absent") != NULL);
    const int before = releases;
    const vlp_array pixels = new_pixels();
    voxloupe_value *mask = wrap(context, VLP_MASK, pixels);
    const vlp_array *view = voxloupe_value_view(mask, 0, NULL, VLP_CPU, &error);
    voxloupe_job *job = voxloupe_job_new(context, "edt", &error);
    voxloupe_context_unref(context);
    CHECK(view && view->data == pixels.data && voxloupe_job_set_input(job, "input", mask, &error));
    voxloupe_value_unref(voxloupe_value_ref(mask));
    voxloupe_value_unref(mask);
    CHECK(voxloupe_job_set_parameter(job, "spacing", "2", &error));
    CHECK(voxloupe_job_set_backend(job, VLP_CPU, &error));
    const vlp_array *distances = run_and_view(job, "distance");
    CHECK(releases == before);
    voxloupe_view_free(view);
    CHECK(releases == before + 1);
    check_distances(distances, 2);
}

static void values_are_saved_and_opened(voxloupe_context *context) {
    voxloupe_value *mask = wrap(context, VLP_MASK, new_pixels());
    FAILS(voxloupe_value_save(mask, 0, "mask.doc", &error), VOXLOUPE_USAGE, "mask.doc");
    FAILS(voxloupe_value_view(mask, 1, NULL, VLP_CPU, &error), VOXLOUPE_FAILED, "item 1");
    CHECK(voxloupe_value_save(mask, 0, "mask.png", &error));
    voxloupe_value *opened = voxloupe_value_open(context, "mask.png", VLP_MASK, NULL, &error);
    CHECK(opened && voxloupe_value_kind(opened) == VLP_MASK && voxloupe_value_count(opened) == 1);
    CHECK(!voxloupe_value_parts(opened)[0] && !voxloupe_value_warning(opened, 0));
    voxloupe_job *job = voxloupe_job_new(context, "edt", &error);
    CHECK(voxloupe_job_open_input(job, "input", "mask.png", NULL, &error));
    CHECK(voxloupe_job_set_backend(job, VLP_CPU, &error) && remove("mask.png") == 0);
    CHECK(voxloupe_job_request_output(job, "nearest", &error));
    const vlp_array *sites = run_and_view(job, "nearest");
    CHECK(vlp_array_get(sites, 0) == SITE_Y &&
          vlp_array_get(sites, (size_t)WIDTH * HEIGHT) == SITE_X);
    FAILS(voxloupe_value_open(context, "mask.png", 0, NULL, &error), VOXLOUPE_FAILED, "mask.png");
    voxloupe_view_free(sites);
    voxloupe_value_unref(opened);
    voxloupe_value_unref(mask);
}

static void a_users_plugin_gives_metrics_and_a_bundled_one_warns(voxloupe_context *context) {
    voxloupe_job *job = job_on_pixels(context, "threshold", "image");
    voxloupe_job_set_threads(job, 1);
    double marked = 0;
    CHECK(voxloupe_job_run(job, &error) && voxloupe_job_backend(job) == VLP_CPU);
    CHECK(strcmp(voxloupe_job_metric(job, 0, &marked), "marked") == 0);
    CHECK(marked == WIDTH * HEIGHT - 1 && !voxloupe_job_metric(job, 1, &marked));
    CHECK(voxloupe_job_compute_ms(job) >= 0 && !voxloupe_job_warning(job, 0));
    FAILS(voxloupe_job_run(job, &error), VOXLOUPE_USAGE, "runs once");
    voxloupe_job_free(job);

    job = job_on_pixels(context, "superpixels", "image");
    CHECK(voxloupe_job_set_parameter(job, "count", "1000", &error));
    CHECK(voxloupe_job_run(job, &error) && strstr(voxloupe_job_warning(job, 0), "fewer pixels"));
    voxloupe_job_free(job);
}

static bool stop_when_waiting(void *seen, double fraction, const char *stage) {
    *(double *)seen = fmax(*(double *)seen, fraction);
    return strcmp(stage, "Waiting") != 0;
}

static void *cancel_soon(void *job) {
    usleep(20000);
    voxloupe_job_cancel(job);
    return NULL;
}

static void jobs_are_cancelled(voxloupe_context *context) {
    voxloupe_job *job = job_on_pixels(context, "endless", "image");
    double seen = 0;
    voxloupe_job_set_progress(job, stop_when_waiting, &seen);
    FAILS(voxloupe_job_run(job, &error), VOXLOUPE_CANCELLED, "cancelled");
    CHECK(seen == 0.5);
    FAILS(voxloupe_job_output(job, "copy", &error), VOXLOUPE_USAGE, "no run has succeeded");
    voxloupe_job_free(job);

    job = job_on_pixels(context, "endless", "image");
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, cancel_soon, job) == 0);
    FAILS(voxloupe_job_run(job, &error), VOXLOUPE_CANCELLED, "cancelled");
    pthread_join(thread, NULL);
    voxloupe_job_free(job);
}

static void *transform_often(void *context) {
    for (int turn = 0; turn < 20; turn++) {
        voxloupe_job *job = job_on_pixels(context, "edt", "input");
        voxloupe_job_set_threads(job, 1);
        check_distances(run_and_view(job, "distance"), 1);
    }
    return NULL;
}

static void threads_share_a_context(voxloupe_context *context) {
    pthread_t threads[THREADS];
    for (int index = 0; index < THREADS; index++)
        CHECK(pthread_create(&threads[index], NULL, transform_often, context) == 0);
    for (int index = 0; index < THREADS; index++)
        pthread_join(threads[index], NULL);
}

static void mistakes_are_errors(voxloupe_context *context) {
    voxloupe_context *small = voxloupe_context_new(&(voxloupe_context_options){
        sizeof(voxloupe_context_options), WIDTH * HEIGHT + 1, "", 0, 0, NULL});
    voxloupe_value *foreign = wrap(small, VLP_MASK, new_pixels());
    const int before = releases;
    FAILS(wrap(small, VLP_MASK, new_pixels()), VOXLOUPE_FAILED, "memory limit");
    FAILS(wrap(context, VLP_SCENE, new_pixels()), VOXLOUPE_USAGE, "kinds of arrays");
    FAILS(wrap(context, VLP_PROBABILITY, new_pixels()), VOXLOUPE_USAGE, "one channel of reals");
    FAILS(wrap(context, VLP_MASK, (vlp_array){NULL, vlp_image_shape(1, 1, 1, VLP_U8)}),
          VOXLOUPE_USAGE, "NULL");
    CHECK(releases == before + 4);

    CHECK(!voxloupe_job_new(context, "nothing", NULL));
    voxloupe_job *job = voxloupe_job_new(context, "edt", &error);
    FAILS(voxloupe_job_set_input(job, "left", foreign, &error), VOXLOUPE_USAGE, "no input 'left'");
    FAILS(voxloupe_job_set_input(job, "input", foreign, &error), VOXLOUPE_USAGE, "another context");
    FAILS(voxloupe_job_set_parameter(job, "invert", "2", &error), VOXLOUPE_USAGE, "off or on");
    FAILS(voxloupe_job_request_output(job, "far", &error), VOXLOUPE_USAGE, "no output 'far'");
    FAILS(voxloupe_job_run(job, &error), VOXLOUPE_USAGE, "needs the input 'input'");
    voxloupe_job_free(job);
    voxloupe_context_unref(small);
    voxloupe_value_unref(foreign);
}

int main(int count, char **words) {
    char folder[] = "client-XXXXXX";
    CHECK(count == 2 && mkdtemp(folder) && chdir(folder) == 0);
    CHECK(strncmp(voxloupe_version(), "1.", 2) == 0);
    CHECK(unsetenv("GOMP_SPINCOUNT") == 0 && !getenv("GOMP_SPINCOUNT"));
    voxloupe_context *context = voxloupe_context_new(
        &(voxloupe_context_options){sizeof(voxloupe_context_options), .plugin_path = words[1]});
    operations_are_listed(context);
    handles_are_freed_in_any_order();
    values_are_saved_and_opened(context);
    a_users_plugin_gives_metrics_and_a_bundled_one_warns(context);
    jobs_are_cancelled(context);
    threads_share_a_context(context);
    mistakes_are_errors(context);
    voxloupe_context_unref(context);
    return chdir("..") || rmdir(folder);
}
