/* `reconstruct` by fusion, on the backend that the first argument names. */
#include "scene/io/mesh/ply.h"
#include "scene/octree/observed.h"
#include "tests/support/program.h"
#include "tests/support/scenes/scene_case.h"
#include "tests/support/scenes/studio.h"

#include <glib/gstdio.h>

static const char *backend;

#define RECONSTRUCT(flags) "reconstruct views -o scene.vlp --quality draft --backend %s " flags

typedef struct trial {
    double psnr, cell_size;
    depth_score depth;
} trial;

static double metric(const json_t *report, const char *key) {
    return json_number_at(json_object_get(report, "metrics"), key);
}

/* Learns from four places, and is judged from one between them, at the usual exposure. */
static trial attempt(studio set, const char *flags) {
    studio_write(&set, "views", 0, 6, 2);
    json_auto_t *made = program_report(RECONSTRUCT("%s"), backend, flags);
    set.exposure_swing = set.flicker = 0;
    set.cut_out = set.passer_by = false;
    studio_write(&set, "unseen", 3, 3, 1);
    json_auto_t *seen = program_report("render scene.vlp unseen -o image.png --depth depth.npy "
                                       "--background %g --backend cpu",
                                       STUDIO_BACKDROP);
    return (trial){metric(seen, "psnr"), metric(made, "cell_size"),
                   studio_score(&set, 3, "depth.npy", 3)};
}

static double value_at(const double point[3], const char *part) {
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    return scene_value(scene, point, part, 0);
}

/* Of the vertices of the scene's mesh, which has only what was measured. */
static double share_of_true_mesh(void) {
    program_run("surface scene.vlp -o mesh.ply --backend cpu");
    g_auto(vlp_mesh) mesh = {0};
    SUCCEEDS(vlp_ply_read("mesh.ply", SIZE_MAX, &mesh, &error));
    const size_t count = vlp_triples_count(&mesh.vertices);
    double near = 0;
    for (size_t index = 0; index < count; index++) {
        double point[3];
        vlp_mesh_vertex(&mesh, index, point);
        near += studio_distance(&(studio){0}, point) < 3 * STUDIO_FOOTPRINT;
    }
    return near / (double)count;
}

TEST(a_new_view_is_predicted_wherever_the_world_has_its_origin) {
    const trial near = attempt((studio){0}, "");
    AT_LEAST(near.psnr, 27);
    AT_LEAST(near.depth.found, 0.9);
    AT_LEAST(share_of_true_mesh(), 0.9);
    NEAR(near.cell_size, 1.5 * STUDIO_FOOTPRINT, 0.3 * STUDIO_FOOTPRINT);
    const double in_view[3] = {0.9, 0.3, 0.7}, under_the_ball[3] = {-0.1, 0, -0.2};
    NEAR(value_at(in_view, "alpha"), 0, 0);
    AT_LEAST(value_at(in_view, "boxm2_num_obs_single"), 1);
    NEAR(value_at(under_the_ball, "boxm2_num_obs_single"), 0, 0);
    NEAR(attempt((studio){.origin = {-2.3e6, 4.1e6, 4.3e6}}, "").psnr, near.psnr, 0.2);
}

TEST(a_distorting_lens_needs_no_preparation) {
    AT_LEAST(attempt((studio){.lens = BARREL_LENS}, "").psnr, 27);
}

TEST(exposure_is_evened_out) {
    attempt((studio){.plain = true, .with_depth = true, .exposure_swing = 0.25}, "--cell-size 0.2");
    /* Left as it is, the swing would show in each cell's deviation of brightness. */
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    double sum = 0, count = 0;
    for (int step = 0; step < 200; step++) {
        const double point[3] = {0.9, 0.005 * step - 0.5, -0.01 * (step % 4)};
        if (scene_value(scene, point, "alpha", 0) > 10) {
            sum += scene_value(scene, point, "boxm2_gauss_rgb", 4);
            count++;
        }
    }
    AT_MOST(sum / count, 16);
}

TEST(a_pattern_too_restless_to_match_gets_a_coarse_surface) {
    const studio set = {.flicker = 0.6};
    attempt(set, "--passes 1");
    AT_LEAST(studio_score(&set, 3, "depth.npy", 12).found, 0.7);
}

TEST(supplied_depth_needs_no_pattern_and_grey_stays_grey) {
    const trial fused =
        attempt((studio){.plain = true, .grey = true, .with_depth = true}, "--cell-size 0.05");
    NEAR(fused.cell_size, 0.05, 0);
    AT_LEAST(fused.depth.found, 0.95);
    NEAR(value_at((double[]){1, 0, -0.02}, "boxm2_gauss_grey"), 255 * 0.5 * 0.625, 8);
}

/* The greatest density within about a cell. */
static double densest_about(const double point[3], double cell_size) {
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    double most = 0;
    for (int corner = 0; corner < 8; corner++) {
        double near[3];
        for (int axis = 0; axis < 3; axis++)
            near[axis] = point[axis] + cell_size * ((corner >> axis & 1) - 0.5);
        most = fmax(most, scene_value(scene, near, "alpha", 0));
    }
    return most;
}

static void build(studio set, int last_place, const char *flags) {
    studio_write(&set, "views", 0, last_place, 2);
    program_run(RECONSTRUCT("%s"), backend, flags);
}

static double psnr_of(const char *views) {
    json_auto_t *seen =
        program_report("render scene.vlp %s -o 'seen/{name}.png' --backend cpu", views);
    return metric(seen, "psnr");
}

TEST(whole_pictures_are_predicted_at_the_exposure_of_their_places) {
    for (int grey = 0; grey < 2; grey++) {
        build((studio){.grey = grey, .exposure_swing = 0.3}, 6, "--passes 2");
        studio_write(&(studio){.grey = grey, .exposure_swing = 0.3}, "own", 2, 2, 1);
        const double exposed = psnr_of("own");
        AT_LEAST(exposed, 23);
        studio_write(&(studio){.grey = grey}, "own", 2, 2, 1);
        AT_MOST(psnr_of("own"), exposed - 2);
        /* From across the floor, half of this picture lies in directions that no view had. */
        studio_write(&(studio){.grey = grey}, "far", 20, 20, 1);
        AT_LEAST(psnr_of("far"), 18);
    }
}

/* The floor behind the ball, which no view sees. */
static const double HIDDEN_FLOOR[3] = {-0.62, -0.23, -0.05};

static double clearance_at_hidden_floor(void) {
    program_run("edt scene.vlp -o clearance.npy --unobserved free --cell-size 0.05 --backend cpu "
                "--box=%g,%g,%g,0.5,0.5,0.5",
                HIDDEN_FLOOR[0], HIDDEN_FLOOR[1], HIDDEN_FLOOR[2]);
    g_auto(vlp_array) clearance = read_array("clearance.npy");
    return vlp_array_get(&clearance, 0);
}

TEST(a_hidden_floor_is_guessed_but_is_no_obstacle) {
    build((studio){0}, 6, "--passes 1");
    AT_LEAST(value_at(HIDDEN_FLOOR, "alpha"), 5);
    NEAR(value_at(HIDDEN_FLOOR, "boxm2_num_obs_single"), 0, 0);
    AT_LEAST(clearance_at_hidden_floor(), 0.05);
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    double least[3], most[3];
    vlp_scene_bounds(scene, least, most);
    AT_MOST(least[0], -3);
    vlp_scene_observed_bounds(scene, least, most);
    NEAR(least[0], -1.8, 0.5);
    program_run(
        "reconstruct views --from scene.vlp -o new.vlp --method bayes --passes 1 --backend %s",
        backend);
    g_autoptr(vlp_scene) updated = scene_read("new.vlp");
    assert_true(vlp_scene_has_guesses(updated));

    build((studio){.with_depth = true}, 6, "--passes 1");
    NEAR(value_at(HIDDEN_FLOOR, "alpha"), 0, 0);
}

TEST(a_measured_obstacle_stays_however_small_thin_or_seldom_seen) {
    const double sizes[] = {0.04, 0.2, 0.4};
    for (size_t index = 0; index < G_N_ELEMENTS(sizes); index++) {
        const double size = sizes[index];
        g_autofree char *flags = g_strdup_printf("--cell-size %g --passes 0", size);
        build((studio){.with_depth = true, .blank = true, .mote = 0.045}, index ? 6 : 0, flags);
        AT_LEAST(densest_about(STUDIO_MOTE, size) * size, 0.5);
        build((studio){.with_depth = true, .blank = true, .pole = 0.02}, 6, flags);
        for (int step = 0; step < 4; step++)
            AT_LEAST(densest_about((double[]){0, 1, 0.4 + 0.2 * step}, size) * size, 0.5);
    }
}

TEST(a_frame_that_misplaces_a_wide_surface_leaves_no_obstacles_before_it) {
    const studio set = {.with_depth = true, .blank = true};
    studio_write(&(studio){.with_depth = true, .depth_error = -0.03}, "views", 2, 2, 1);
    assert_int_equal(g_rename("views/2.npy", "too_near.npy"), 0);
    studio_write(&set, "views", 0, 6, 1);
    assert_int_equal(g_rename("too_near.npy", "views/2.npy"), 0);
    program_run(RECONSTRUCT("--cell-size 0.04 --passes 0"), backend);
    program_run("render scene.vlp views --only 3.png --depth depth.npy --backend cpu");
    AT_LEAST(studio_score(&set, 3, "depth.npy", 1).found, 0.96);
}

TEST(an_obstacle_that_has_gone_is_seen_through) {
    studio_write(&(studio){.with_depth = true, .pole = 0.02}, "views", 0, 0, 1);
    assert_int_equal(g_rename("views/0.npy", "with_pole.npy"), 0);
    studio_write(&(studio){.with_depth = true}, "views", 0, 8, 2);
    assert_int_equal(g_rename("with_pole.npy", "views/0.npy"), 0);
    program_run(RECONSTRUCT("--cell-size 0.08 --passes 0"), backend);
    NEAR(densest_about((double[]){0, 1, 0.4}, 0.08), 0, 0);
}

TEST(a_measured_outline_reaches_only_a_few_cells_into_the_space_behind_it) {
    const studio set = {.with_depth = true};
    build(set, 0, "--passes 0");
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    /* In a level slice at this height, the ball is a disc about the vertical axis. */
    const double height = 0.2, radius = 0.49;
    double farthest = 0;
    for (int row = -50; row <= 50; row++)
        for (int column = -50; column <= 50; column++) {
            const double point[3] = {0.02 * column, 0.02 * row, height};
            if (scene_value(scene, point, "alpha", 0) > 0)
                farthest = fmax(farthest, hypot(point[0], point[1]));
        }
    NEAR(farthest, radius, 9 * STUDIO_FOOTPRINT);
}

TEST(all_that_a_sensor_saw_through_is_free_and_no_more) {
    const studio set = {.with_depth = true};
    build(set, 0, "--cell-size 0.08 --passes 0");
    g_autoptr(vlp_scene) scene = scene_read("scene.vlp");
    const double sensor[3] = {3, 0, 2.8};
    double count = 0, known = 0;
    for (int pixel = 0; pixel < STUDIO_PIXELS; pixel += 7) {
        const int row = pixel / STUDIO_WIDTH;
        const studio_hit hit = studio_see(&set, 0, pixel % STUDIO_WIDTH + 0.5, row + 0.5);
        const double share = 0.05 + 0.085 * (pixel % 11);
        double point[3];
        for (int axis = 0; axis < 3; axis++)
            point[axis] = sensor[axis] + share * (hit.point[axis] - sensor[axis]);
        if (isnan(hit.depth))
            continue;
        count++;
        known += scene_value(scene, point, "alpha", 0) == 0 &&
                 scene_value(scene, point, "boxm2_num_obs_single", 0) > 0;
    }
    AT_LEAST(known / count, 0.98);
    const double behind_the_ball[3] = {-0.7, 0, 0.3}, beside_the_sensor[3] = {2.6, 0.9, 2.4};
    NEAR(scene_value(scene, behind_the_ball, "boxm2_num_obs_single", 0), 0, 0);
    NEAR(scene_value(scene, beside_the_sensor, "boxm2_num_obs_single", 0), 0, 0);
}

static void assert_same_part(const char *path, const char *expected_path, const char *part) {
    g_autoptr(vlp_scene) scene = scene_read(path);
    g_autoptr(vlp_scene) model = scene_read(expected_path);
    g_auto(vlp_array) found = scene_part(scene, 0, part);
    g_auto(vlp_array) expected = scene_part(model, 0, part);
    assert_arrays_equal(&found, &expected);
}

TEST(what_transparent_pixels_hide_changes_nothing) {
    const char *flags[] = {"--shrink 2", "--shrink 2 --method bayes --passes 2"};
    for (size_t index = 0; index < G_N_ELEMENTS(flags); index++) {
        build((studio){.cut_out = true, .passer_by = true}, 6, flags[index]);
        assert_int_equal(g_rename("scene.vlp", "black.vlp"), 0);
        build((studio){.cut_out = true, .passer_by = true, .hidden = 255}, 6, flags[index]);
        assert_same_part("scene.vlp", "black.vlp", "alpha");
        assert_same_part("scene.vlp", "black.vlp", "boxm2_gauss_rgb");
    }
}

TEST(a_cut_out_keeps_its_outline_and_a_passer_by_does_no_damage) {
    const trial masked = attempt((studio){.cut_out = true, .passer_by = true, .hidden = 255}, "");
    AT_LEAST(masked.psnr, 27);
    AT_LEAST(masked.depth.found, 0.9);
    AT_LEAST(masked.depth.right, 0.85);
}

TEST(the_bayesian_update_leaves_no_fog_about_a_cut_out) {
    build((studio){.cut_out = true, .passer_by = true}, 6,
          "--method bayes --box=-2,-2,-0.5,2,2,2 --cell-size 0.06");
    NEAR(value_at((double[]){0, 0, 1.8}, "alpha"), 0, 0);
    AT_LEAST(value_at((double[]){0.33, 0.1, 0.8}, "alpha"), 1e-4);
}

TEST(nothing_is_built_outside_the_box) {
    attempt((studio){0}, "--box=-0.8,-0.8,0.3,0.8,0.8,1.2");
    AT_LEAST(value_at((double[]){0.33, 0.1, 0.8}, "alpha"), 1);
    REQUIRE(isnan(value_at((double[]){1, 0, -0.02}, "alpha")), "%s", "the floor was built");
}

TEST(added_photographs_give_the_scene_of_all_whatever_the_threads) {
    const studio set = {0};
    studio_write(&set, "earlier", 0, 2, 2);
    studio_write(&set, "later", 2, 4, 2);
    studio_write(&set, "views", 0, 4, 2);
    program_run(RECONSTRUCT("--cell-size 0.0625 --threads 1"), backend);
    program_run("reconstruct earlier -o first.vlp --cell-size 0.0625 --backend %s", backend);
    program_run("reconstruct later --from first.vlp -o both.vlp --backend %s", backend);
    assert_same_part("both.vlp", "scene.vlp", "alpha");

    assert_int_equal(g_remove("earlier/0.png"), 0);
    program_says(1, "1 of them", RECONSTRUCT("--from both.vlp --method fusion --except 0.png"),
                 backend);
    program_says(0, "Bayesian update", RECONSTRUCT("--from both.vlp --except 0.png"), backend);
}

#define ADD(flags) "reconstruct later --from scene.vlp -o both.vlp --passes 1 --backend %s " flags

TEST(photographs_that_do_not_show_the_scene_are_not_added) {
    build((studio){0}, 4, "--passes 1");
    studio_write(&(studio){.origin = {0.4, 0.3, 0}}, "later", 6, 8, 2);
    program_says(1, "posed in its frame", ADD(""), backend);
    program_says(1, "posed in its frame", ADD("--method bayes"), backend);
    studio_write(&(studio){.origin = {3000, 0, 0}}, "later", 6, 14, 2);
    program_says(1, "much worse", ADD(""), backend);
    assert_false(g_file_test("both.vlp", G_FILE_TEST_EXISTS));

    studio_write(&(studio){.dusk = true, .toy = true}, "later", 6, 8, 2);
    program_run(ADD(""), backend);
    studio_write(&(studio){.flicker = 1}, "other", 2, 8, 6);
    assert_int_equal(g_rename("other/8.png", "later/8.png"), 0);
    program_says(1, "such as 8.png", ADD(""), backend);
    assert_int_equal(g_rename("other/2.png", "views/2.png"), 0);
    program_says(1, "no longer show it, such as 2.png", ADD("--except 8.png"), backend);
    program_run(ADD("--least-agreement 0"), backend);
    studio_write(&(studio){.exposure_swing = 0.6}, "views", 0, 4, 4);
    studio_write(&(studio){0}, "views", 2, 2, 1);
    program_says(1, "times as bright", ADD("--except 8.png"), backend);
    studio_write(&(studio){0}, "views", 0, 4, 2);
    studio_write(&(studio){.toy = true}, "views", 2, 2, 1);
    program_says(1, "rewritten, such as 2.png", ADD("--except 8.png"), backend);
}

TEST(frames_that_have_only_depth_are_judged_by_it) {
    const studio set = {.with_depth = true, .blank = true};
    build(set, 4, "--passes 0");
    studio_write(&set, "later", 6, 8, 2);
    program_run(ADD(""), backend);
    studio_write(&(studio){.with_depth = true, .blank = true, .origin = {0, 0, -0.6}}, "later", 6,
                 8, 2);
    program_says(1, "posed in its frame", ADD(""), backend);
    assert_int_equal(g_remove("views/0.png"), 0);
    program_says(1, "put them back", ADD(""), backend);
}

TEST(sizes_that_cannot_be_had_are_adapted_with_a_warning) {
    const studio set = {.with_depth = true};
    const double usual = attempt(set, "--passes 0").cell_size;
    NEAR(attempt(set, "--passes 0 --box=-1e30,-1e30,-1e30,1e30,1e30,1e30").cell_size, usual, 0);
    AT_LEAST(attempt(set, "--passes 0 --cell-size 1e-3").cell_size, usual / 16);
    program_says(0, "no photograph shows", RECONSTRUCT("--passes 0 --cell-size 1e-3"), backend);
    program_says(0, "their usual size", RECONSTRUCT("--shrink 1 --max-memory 1700K"), backend);
}

TEST(what_cannot_be_built_is_refused) {
    studio_write(&(studio){.with_depth = true}, "views", 0, 0, 1);
    program_says(2, "the least corner", RECONSTRUCT("--box=0,0,0,1,0,1"), backend);
    program_says(2, "--refine is for", RECONSTRUCT("--refine 0.3"), backend);
    program_says(1, "no surface within --box", RECONSTRUCT("--box=7,7,7,8,8,8"), backend);
    program_says(1, "raise --cell-size", RECONSTRUCT("--cell-size 1e-9"), backend);
    program_says(1, "lower --cell-size", RECONSTRUCT("--cell-size 1e9"), backend);
    /* An occupied folder is noticed before the work, which would fail for its box. */
    write_text("taken/id_0_0_0.bin", "");
    program_says(1, "already holds", "reconstruct views -o taken/scene.xml --box=7,7,7,8,8,8");
    assert_false(g_file_test("scene.vlp", G_FILE_TEST_EXISTS));
}

int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(a_new_view_is_predicted_wherever_the_world_has_its_origin),
        IN_WORKSPACE(a_distorting_lens_needs_no_preparation),
        IN_WORKSPACE(exposure_is_evened_out),
        IN_WORKSPACE(a_pattern_too_restless_to_match_gets_a_coarse_surface),
        IN_WORKSPACE(supplied_depth_needs_no_pattern_and_grey_stays_grey),
        IN_WORKSPACE(whole_pictures_are_predicted_at_the_exposure_of_their_places),
        IN_WORKSPACE(a_hidden_floor_is_guessed_but_is_no_obstacle),
        IN_WORKSPACE(a_measured_obstacle_stays_however_small_thin_or_seldom_seen),
        IN_WORKSPACE(a_frame_that_misplaces_a_wide_surface_leaves_no_obstacles_before_it),
        IN_WORKSPACE(an_obstacle_that_has_gone_is_seen_through),
        IN_WORKSPACE(a_measured_outline_reaches_only_a_few_cells_into_the_space_behind_it),
        IN_WORKSPACE(all_that_a_sensor_saw_through_is_free_and_no_more),
        IN_WORKSPACE(what_transparent_pixels_hide_changes_nothing),
        IN_WORKSPACE(a_cut_out_keeps_its_outline_and_a_passer_by_does_no_damage),
        IN_WORKSPACE(the_bayesian_update_leaves_no_fog_about_a_cut_out),
        IN_WORKSPACE(nothing_is_built_outside_the_box),
        IN_WORKSPACE(added_photographs_give_the_scene_of_all_whatever_the_threads),
        IN_WORKSPACE(photographs_that_do_not_show_the_scene_are_not_added),
        IN_WORKSPACE(frames_that_have_only_depth_are_judged_by_it),
        IN_WORKSPACE(sizes_that_cannot_be_had_are_adapted_with_a_warning),
        IN_WORKSPACE(what_cannot_be_built_is_refused)};
    backend = count > 1 ? words[1] : "cpu";
    return backend_works("reconstruct", backend) ? cmocka_run_group_tests(tests, NULL, NULL)
                                                 : STATUS_SKIPPED;
}
