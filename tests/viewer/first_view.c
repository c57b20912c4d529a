/* How the viewer first shows a scene: upright by its cameras, and readable with no colours. */
#include "app/viewer/base/first_view.h"
#include "scene/cameras/camera.h"
#include "scene/io/mesh/glb.h"
#include "scene/io/mesh/ply.h"
#include "scene/matrix.h"
#include "tests/support/scenes/learned_case.h"
#include "tests/support/viewer/screenshot.h"

static const double LEVEL[9] = {1, 0, 0, 0, 1, 0, 0, 0, 1};
static const double TILTED[9] = {0.6, 0, -0.8, -0.64, 0.6, -0.48, 0.48, 0.8, 0.36};

/* A cube from -2 to 2. */
static vlp_scene *read_cube(void) {
    write_text("cube.binvox", "#binvox 1\ndim 8 8 8\ntranslate -2 -2 -2\nscale 4\ndata\n"
                              "\1\xFF\1\xFF\1\2");
    return scene_read("cube.binvox");
}

/* Cameras on an arc, which look down at the origin, in a world whose up is upright's last row. */
static vlp_scene *photograph_cube(const double upright[9], double arc, double radius,
                                  bool sideways) {
    vlp_scene *scene = read_cube();
    for (int step = -4; step <= 4; step++) {
        const double angle = arc * step / 9;
        vlp_camera camera =
            vlp_camera_look_at((double[]){radius * cos(angle), radius * sin(angle), radius / 3},
                               (double[3]){0}, 50, 64, 48);
        for (int axis = 0; sideways && axis < 3; axis++) {
            const double x = camera.rotation[axis];
            camera.rotation[axis] = camera.rotation[3 + axis];
            camera.rotation[3 + axis] = -x;
        }
        camera = vlp_camera_from_upright(&camera, upright);
        vlp_views_add(scene->views, "view", NULL, &camera);
    }
    return scene;
}

static vlp_camera first_camera(const vlp_scene *scene, const double upright[9]) {
    const vlp_orbit orbit = vlp_scene_first_orbit(scene, vlp_scene_likely_up(scene));
    AT_LEAST(vlp_dot(orbit.upright + 6, upright + 6), cos(2 * G_PI / 180));
    return vlp_orbit_camera(&orbit, 64, 48);
}

TEST(up_is_found_from_arcs_and_rings_of_cameras) {
    g_autoptr(vlp_scene) level = photograph_cube(LEVEL, 1, 9, false);
    assert_int_equal(vlp_scene_likely_up(level), VLP_Z_UP);
    g_autoptr(vlp_scene) arc = photograph_cube(TILTED, 1.5, 9, false);
    const vlp_camera eye = first_camera(arc, TILTED);
    AT_LEAST(vlp_dot(eye.rotation + 6, vlp_views_at(arc->views, 4)->camera.rotation + 6), 0.999);
    g_autoptr(vlp_scene) on_their_sides = photograph_cube(TILTED, 2 * G_PI, 9, true);
    first_camera(on_their_sides, TILTED);
}

TEST(a_subject_is_first_seen_from_a_camera_and_so_is_its_saved_mesh) {
    g_autoptr(vlp_scene) scene = photograph_cube(TILTED, 1.5, 9, false);
    const double *middle = vlp_views_at(scene->views, 4)->camera.centre;
    AT_MOST(vlp_distance(first_camera(scene, TILTED).centre, middle), 1e-6);
    scene->datum.is_metric = true;
    scene_write("cube.vlp", scene);
    for (int as_glb = 0; as_glb < 2; as_glb++) {
        const char *path = as_glb ? "m.glb" : "m.ply";
        g_auto(vlp_mesh) mesh = {0};
        program_run("surface cube.vlp --no-texture -o %s", path);
        SUCCEEDS((as_glb ? vlp_glb_read : vlp_ply_read)(path, SIZE_MAX, &mesh, &error));
        const vlp_orbit orbit =
            vlp_vantage_first_orbit(&mesh.vantage, &(vlp_box){{-2, -2, -2}, {2, 2, 2}},
                                    vlp_vantage_likely_up(&mesh.vantage));
        assert_true(mesh.vantage.is_metric);
        AT_LEAST(vlp_dot(orbit.upright + 6, TILTED + 6), 0.999);
        AT_MOST(vlp_distance(vlp_orbit_camera(&orbit, 1, 1).centre, middle), 1e-6);
    }
}

/* A wall at z = 5 that faces the origin, and lies too far aside to be a camera's sheet. */
TEST(a_mesh_with_no_hint_is_seen_from_its_front) {
    enum { COUNT = 200 };
    float vertices[COUNT][3][3];
    uint32_t corners[3 * COUNT];
    for (uint32_t corner = 0; corner < 3 * COUNT; corner++) {
        const uint32_t triangle = corner / 3, row = triangle / 20;
        corners[corner] = corner;
        memcpy(vertices[triangle][corner % 3],
               (float[]){(float)(50 + triangle % 20 + (corner % 3 == 2)),
                         (float)(row + (corner % 3 == 1)), 5},
               sizeof(float[3]));
    }
    const vlp_mesh wall = {.vertices = {vertices, {{3 * (int64_t)COUNT}, 1, 3, VLP_F32}},
                           .triangles = {corners, {{COUNT}, 1, 3, VLP_U32}}};
    const vlp_framing framing = vlp_framing_of(&wall, 1);
    assert_int_equal(framing.likely_up, VLP_CAMERA_UP);
    AT_LEAST(vlp_orbit_camera(&framing.fits[VLP_CAMERA_UP], 1, 1).rotation[8], 0.9);
}

TEST(a_room_is_first_seen_from_one_of_its_cameras) {
    g_autoptr(vlp_scene) room = photograph_cube(TILTED, 2 * G_PI, 1.5, false);
    const vlp_camera eye = first_camera(room, TILTED);
    NEAR(sqrt(vlp_dot(eye.centre, eye.centre)), hypot(1.5, 0.5), 1e-9);
}

TEST(a_learned_scene_is_first_seen_about_what_was_observed) {
    g_autoptr(learned_case) made = learned_case_new(1);
    const double whole = vlp_scene_first_orbit(made->scene, VLP_Z_UP).radius;
    learned_case_observe(made, LEARNED_HALF_SIDE / 2.0);
    NEAR(vlp_scene_first_orbit(made->scene, VLP_Z_UP).radius, whole / 2, whole / 20);
    const vlp_camera camera =
        vlp_camera_look_at((double[]){1.5, 0, 0.5}, (double[3]){0}, 50, 64, 48);
    vlp_views_add(made->scene->views, "view", NULL, &camera);
    const vlp_camera eye = first_camera(made->scene, LEVEL);
    for (int axis = 0; axis < 3; axis++)
        NEAR(eye.centre[axis], camera.centre[axis], 1e-9);
}

/* On each face of the sample's background, blue is 20, and red and green add up to 255. */
TEST(a_learned_scene_is_seen_before_its_background) {
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    program_run("%s/learned.vlp --backend cpu --screenshot s.png", SAMPLES_FOLDER);
    g_auto(vlp_array) picture = read_array("s.png");
    const uint32_t corner = screenshot_colour(&picture, spot_on_page(1, 1, 0.02, 0.1));
    NEAR(corner & 255, 20, 1);
    NEAR((corner >> 16) + (corner >> 8 & 255), 255, 2);
}

TEST(a_scene_with_no_colours_is_shaded_and_tinted_by_height) {
    g_autoptr(vlp_scene) cube = read_cube();
    scene_write("cube.vlp", cube);
    g_unsetenv("DISPLAY");
    g_unsetenv("WAYLAND_DISPLAY");
    program_run("cube.vlp --backend cpu --screenshot s.png");
    g_auto(vlp_array) picture = read_array("s.png");
    const uint32_t top = screenshot_colour(&picture, spot_on_page(1, 1, 0.5, 0.3));
    const uint32_t left = screenshot_colour(&picture, spot_on_page(1, 1, 0.4, 0.84));
    const uint32_t right = screenshot_colour(&picture, spot_on_page(1, 1, 0.7, 0.7));
    assert_true(top >> 16 > (top & 255) + 60 && (left & 255) > (left >> 16) + 10);
    AT_LEAST(left & 255, (right & 255) + 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(up_is_found_from_arcs_and_rings_of_cameras),
        IN_WORKSPACE(a_subject_is_first_seen_from_a_camera_and_so_is_its_saved_mesh),
        IN_WORKSPACE(a_mesh_with_no_hint_is_seen_from_its_front),
        IN_WORKSPACE(a_room_is_first_seen_from_one_of_its_cameras),
        IN_WORKSPACE(a_learned_scene_is_first_seen_about_what_was_observed),
        IN_WORKSPACE(a_learned_scene_is_seen_before_its_background),
        IN_WORKSPACE(a_scene_with_no_colours_is_shaded_and_tinted_by_height)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
