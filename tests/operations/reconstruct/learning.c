/* `reconstruct --quality good`, on the backend that the first argument names. */
#include "tests/support/program.h"
#include "tests/support/scenes/scene_case.h"
#include "tests/support/scenes/studio.h"

static const char *backend;

#define LEARN(flags) "reconstruct views -o scene.vlp --quality good --backend %s " flags

static double psnr_of(const char *views) {
    json_auto_t *seen =
        program_report("render scene.vlp %s -o 'seen/{name}.png' --backend cpu", views);
    return json_number_at(json_object_get(seen, "metrics"), "psnr");
}

TEST(a_new_view_is_predicted_with_its_backdrop_and_its_depth) {
    const studio set = {0};
    studio_write(&(studio){.exposure_swing = 0.25}, "views", 0, 6, 2);
    studio_write(&set, "unseen", 3, 3, 1);
    program_run(LEARN("--passes 20"), backend);
    AT_LEAST(psnr_of("unseen"), 27);
    /* No one exposure would fit them all. */
    AT_LEAST(psnr_of("views"), 29);
    program_run("render scene.vlp unseen --depth depth.npy --backend cpu");
    AT_LEAST(studio_score(&set, 3, "depth.npy", 3).found, 0.85);

    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    const double in_view[3] = {0.9, 0.3, 0.7}, under_the_ball[3] = {-0.1, 0, -0.2};
    AT_LEAST(scene_value(scene, in_view, "boxm2_num_obs_single", 0), 1);
    AT_MOST(scene_value(scene, in_view, "alpha", 0), 0.1);
    AT_MOST(fmax(scene_value(scene, under_the_ball, "boxm2_num_obs_single", 0), 0), 0);
}

TEST(a_cut_out_is_opaque_within_its_outline_and_clear_beyond) {
    const studio set = {.cut_out = true, .hidden = 255};
    studio_write(&set, "views", 0, 4, 2);
    program_run(LEARN("--passes 8"), backend);
    program_run("render scene.vlp views --only 2.png --visibility v.npy --backend cpu");
    g_auto(vlp_array) visibility = read_array("v.npy");
    double right = 0;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel++)
        right +=
            fabs(vlp_array_get(&visibility, (size_t)pixel) -
                 studio_is_transparent(&set, 2, pixel % STUDIO_WIDTH, pixel / STUDIO_WIDTH)) < 0.25;
    AT_LEAST(right / STUDIO_PIXELS, 0.9);
}

static GBytes *picture_after(const char *flags) {
    program_run(LEARN("--passes 1 %s"), backend, flags);
    program_run("render scene.vlp views --only 2.png -o image.npy --backend cpu");
    char *bytes;
    size_t size;
    assert_true(g_file_get_contents("image.npy", &bytes, &size, NULL));
    return g_bytes_new_take(bytes, size);
}

TEST(the_result_does_not_depend_on_the_threads) {
    studio_write(&(studio){0}, "views", 0, 4, 2);
    g_autoptr(GBytes) alone = picture_after("--threads 1");
    g_autoptr(GBytes) shared = picture_after("--threads 3");
    assert_true(g_bytes_equal(alone, shared));
}

TEST(added_photographs_keep_the_quality) {
    studio_write(&(studio){0}, "views", 0, 4, 2);
    studio_write(&(studio){0}, "later", 6, 6, 1);
    program_run(LEARN("--passes 2"), backend);
    program_run("reconstruct later --from scene.vlp -o larger.vlp --backend %s", backend);
    g_autofree char *described = program_output("info larger.vlp");
    CONTAINS(described, "radiance_corners");
}

TEST(few_passes_lose_no_surface_and_a_box_drops_only_what_is_outside) {
    const studio set = {0};
    studio_write(&set, "views", 0, 4, 2);
    const char *const flags[] = {"--passes 0", "--passes 2", "--passes 0 --box=-3,-3,-1,3,3,2"};
    for (size_t index = 0; index < G_N_ELEMENTS(flags); index++) {
        program_run(LEARN("%s"), backend, flags[index]);
        program_run("render scene.vlp views --only 2.png --depth depth.npy --backend cpu");
        AT_LEAST(studio_score(&set, 2, "depth.npy", 6).found, 0.7);
    }
}

static void assert_quality(const char *flags, const char *expected) {
    json_auto_t *report = program_report("reconstruct views -o scene.vlp %s", flags);
    assert_string_equal(
        json_string_value(json_object_get(json_object_get(report, "metrics"), "quality")),
        expected);
}

TEST(a_gpu_learns_unless_asked_to_measure_and_the_report_says_so) {
    studio_write(&(studio){0}, "views", 0, 2, 2);
    assert_quality("--backend cpu", "draft");
    assert_quality("--backend cpu --quality best --passes 0", "best");
    if (strcmp(backend, "cuda") == 0) {
        assert_quality("--backend cuda", "good");
        assert_quality("--backend cuda --cell-size 0.1", "draft");
    }
}

TEST(the_bayesian_update_has_no_quality) {
    studio_write(&(studio){0}, "views", 0, 2, 2);
    program_says(2, "are for --method fusion", LEARN("--method bayes"), backend);
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_new_view_is_predicted_with_its_backdrop_and_its_depth),
        IN_WORKSPACE(a_cut_out_is_opaque_within_its_outline_and_clear_beyond),
        IN_WORKSPACE(the_result_does_not_depend_on_the_threads),
        IN_WORKSPACE(added_photographs_keep_the_quality),
        IN_WORKSPACE(few_passes_lose_no_surface_and_a_box_drops_only_what_is_outside),
        IN_WORKSPACE(a_gpu_learns_unless_asked_to_measure_and_the_report_says_so),
        IN_WORKSPACE(the_bayesian_update_has_no_quality)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("reconstruct", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                                 : STATUS_SKIPPED;
}
