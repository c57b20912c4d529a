/* Simplified and textured meshes of a painted ball above a painted floor, whose photographs are ray
 * traced here. The paint has stripes that the scene's cells, with an edge of 1, do not hold. */
#include "scene/io/mesh/glb.h"
#include "scene/io/mesh/ply.h"
#include "scene/matrix.h"
#include "tests/support/cuts/mesh_measures.h"
#include "tests/support/cuts/shape_scene.h"
#include "tests/support/program.h"

#include <glib/gstdio.h>
#include <unistd.h>

enum { VIEWS = 5, SIDE = 200 };

static const double RADIUS = 6, FLOOR = -10, HEIGHT = 60, FOCAL = 330, BARREL = -0.2,
                    STRIPES = 0.07;
static const double CENTRES[VIEWS][2] = {{0, 0}, {14, 0}, {-14, 0}, {0, 14}, {0, -14}};
static const double GAINS[VIEWS] = {1, 0.7, 0.85, 1.03, 0.6};
static const shape_block CUBE[] = {{{-16, -16, -16}, 8, {4, 4, 4}}, {{0}, 0, {0}}};

static double ball_and_floor(const double point[3]) {
    return fmin(sqrt(vlp_dot(point, point)) - RADIUS, point[2] - FLOOR);
}

static double paint(const double point[3]) {
    return shape_grey(point) + STRIPES * sin(2 * point[1]);
}

/* Each camera looks straight down. */
static double trace(int view, int column, int row) {
    const double bent[2] = {(column + 0.5 - SIDE / 2.0) / FOCAL, (row + 0.5 - SIDE / 2.0) / FOCAL};
    double scale = 1;
    for (int step = 0; step < 10; step++)
        scale = 1 / (1 + BARREL * scale * scale * (bent[0] * bent[0] + bent[1] * bent[1]));
    const double from[3] = {CENTRES[view][0], CENTRES[view][1], HEIGHT},
                 way[3] = {scale * bent[0], -scale * bent[1], -1};
    const double a = vlp_dot(way, way), b = vlp_dot(from, way),
                 root = b * b - a * (vlp_dot(from, from) - RADIUS * RADIUS);
    const double t = root > 0 ? (-b - sqrt(root)) / a : HEIGHT - FLOOR;
    return paint((double[]){from[0] + t * way[0], from[1] + t * way[1], from[2] + t * way[2]});
}

/* The first hides a slightly wrong patch behind its alpha, which only the mask can give away. */
static void write_photograph(const char *path, int view) {
    g_auto(vlp_array) photo = random_array(1, vlp_image_shape(SIDE, SIDE, 2, VLP_U8));
    for (int pixel = 0; pixel < SIDE * SIDE; pixel++) {
        const bool masked = view == 0 && pixel % SIDE < SIDE / 2;
        const double grey = trace(view, pixel % SIDE, (pixel / SIDE + (masked ? 7 : 0)) % SIDE);
        vlp_array_set(&photo, 2 * (size_t)pixel, round(255 * GAINS[view] * grey));
        vlp_array_set(&photo, 2 * (size_t)pixel + 1, masked ? 0 : 255);
    }
    write_array(path, &photo, VLP_IMAGE);
}

static void write_scene(const shape *scene) {
    shape_write(scene);
    json_t *list = json_array();
    for (int view = 0; view < VIEWS; view++) {
        g_autofree char *name = g_strdup_printf("%d.png", view),
                        *path = g_strconcat("model/", name, NULL);
        write_photograph(path, view);
        json_array_append_new(
            list,
            json_pack("{ss ss s[ii] s[ff] s[ff] si s[iiiiiiiii] s[fff] ss s[fiiiiiii]}", "name",
                      name, "photograph", name, "size", SIDE, SIDE, "focal", FOCAL, FOCAL,
                      "principal_point", SIDE / 2.0, SIDE / 2.0, "skew", 0, "rotation", 1, 0, 0, 0,
                      -1, 0, 0, 0, -1, "centre", scene->offset[0] + CENTRES[view][0],
                      scene->offset[1] + CENTRES[view][1], scene->offset[2] + HEIGHT, "lens",
                      "perspective", "distortion", BARREL, 0, 0, 0, 0, 0, 0, 0));
    }
    json_auto_t *root = json_pack("{si so}", "version", 1, "views", list);
    assert_int_equal(json_dump_file(root, "model/scene.views.json", 0), 0);
}

static void remove_photographs(void) {
    for (int view = 0; view < VIEWS; view++) {
        g_autofree char *path = g_strdup_printf("model/%d.png", view);
        assert_int_equal(g_remove(path), 0);
    }
}

/* The root mean square difference from the truth, at the middles of the triangles that face up. */
static double texture_error(const shape *scene, double (*truth)(const double point[3])) {
    g_auto(vlp_mesh) mesh = {0};
    SUCCEEDS(vlp_glb_read("m.glb", SIZE_MAX, &mesh, &error));
    assert_non_null(mesh.texture.data);
    const int64_t *size = mesh.texture.shape.extent;
    double squares = 0, count = 0;
    for (size_t triangle = 0; triangle < vlp_triples_count(&mesh.triangles); triangle++) {
        double point[3] = {0}, uv[2] = {0}, up = 0;
        for (size_t index = 0; index < 9; index++) {
            const size_t vertex = vlp_mesh_corners(&mesh, triangle)[index / 3], axis = index % 3;
            point[axis] +=
                (vlp_array_get(&mesh.vertices, 3 * vertex + axis) - scene->offset[axis]) / 3;
            if (axis < 2)
                uv[axis] += vlp_array_get(&mesh.uv, 2 * vertex + axis) / 3;
            else
                up += vlp_array_get(&mesh.normals, 3 * vertex + axis) / 3;
        }
        if (up < 0.5)
            continue;
        const size_t texel =
            (size_t)(uv[1] * (double)size[0]) * (size_t)size[1] + (size_t)(uv[0] * (double)size[1]);
        squares += pow(vlp_array_get(&mesh.texture, 3 * texel + 1) / 255 - truth(point), 2);
        count++;
    }
    AT_LEAST(count, 30);
    return sqrt(squares / count);
}

TEST(the_texture_has_the_paint_whatever_the_exposures_masks_and_frame) {
    const shape far = {ball_and_floor, .blocks = CUBE, .offset = {5e5, 5.4e6, 100}};
    write_scene(&far);
    program_run("surface model -o m.glb --max-error 0");
    AT_MOST(texture_error(&far, paint), 0.02);
    program_run("surface model -o m.glb");
    AT_MOST(texture_error(&far, paint), 0.025);
    program_run("surface model -o one.glb --threads 1 --backend cpu");
    size_t size, one_size;
    g_autofree char *bytes = read_bytes("m.glb", &size), *one = read_bytes("one.glb", &one_size);
    assert_int_equal(size, one_size);
    assert_memory_equal(bytes, one, size);
}

TEST(the_scene_stands_in_for_photographs_that_have_gone) {
    const shape scene = {ball_and_floor, .blocks = CUBE};
    write_scene(&scene);
    remove_photographs();
    program_says(0, "5 of the scene's 5 photographs have gone", "surface model -o m.glb");
    AT_MOST(texture_error(&scene, shape_grey), 0.02);
    assert_int_equal(g_remove("model/scene.views.json"), 0);
    program_run("surface model -o m.glb");
    AT_MOST(texture_error(&scene, shape_grey), 0.02);
}

TEST(an_obj_gets_a_texture_on_request_and_spares_the_inputs) {
    write_scene(&(shape){ball_and_floor, .blocks = CUBE});
    program_run("surface model -o out/m.obj");
    assert_int_equal(count_files("out"), 1);
    program_run("surface model -o out/m.obj --texture --texture-size 128");
    assert_int_equal(count_files("out"), 3);
    g_auto(vlp_array) picture = read_array("out/m_texture.jpg");
    AT_MOST(MAX(picture.shape.extent[0], picture.shape.extent[1]), 128);
    assert_int_equal(link("model/0.png", "n_texture.jpg"), 0);
    program_says(2, "would replace an input", "surface model -o n.obj --texture");
    program_run("surface model -o m.glb --no-texture");
    g_auto(vlp_mesh) mesh = {0};
    SUCCEEDS(vlp_glb_read("m.glb", SIZE_MAX, &mesh, &error));
    assert_true(mesh.colours.data && !mesh.texture.data);
}

static size_t simplify(const char *flags, double most_error) {
    program_run("surface model -o m.ply %s", flags);
    g_auto(vlp_mesh) mesh = {0};
    SUCCEEDS(vlp_ply_read("m.ply", SIZE_MAX, &mesh, &error));
    for (size_t triangle = 0; triangle < vlp_triples_count(&mesh.triangles); triangle++) {
        double middle[3] = {0};
        for (size_t index = 0; index < 9; index++)
            middle[index % 3] +=
                vlp_array_get(&mesh.vertices,
                              3 * (size_t)vlp_mesh_corners(&mesh, triangle)[index / 3] +
                                  index % 3) /
                3;
        AT_MOST(fabs(ball_and_floor(middle)), most_error);
    }
    assert_int_equal(mesh_measures_of(&mesh).pieces, 2);
    return vlp_triples_count(&mesh.triangles);
}

TEST(simplifying_stops_at_the_count_or_the_error) {
    shape_write(&(shape){ball_and_floor, .blocks = CUBE});
    const size_t whole = simplify("", 0.3), counted = simplify("--triangles 200", 0.6);
    NEAR(counted, 195, 5);
    const size_t fine = simplify("--max-error 0.05", 0.4), coarse = simplify("--max-error 0.4", 1);
    assert_true(2 * fine < whole && 2 * coarse < fine);
    program_says(0, "raise --max-error", "surface model -o m.ply --triangles 10 --max-error 0.05");
}

/* As learning leaves it: shells with clear space on both sides. The floor is a guess where x > 4.
 */
static shape_leaf learned(const double centre[3], double edge, double distance) {
    const bool is_dense = distance <= 0.3 && distance > -1.2 && edge == 1;
    return (shape_leaf){is_dense ? 3 : 0.002, !(is_dense && centre[2] < -8 && centre[0] > 4),
                        shape_grey(centre)};
}

static void add_corners(void) {
    size_t size;
    g_free(read_bytes("model/alpha_id_0_0_0.bin", &size));
    char *corners = g_malloc0(8 * size);
    g_autofree char *xml = read_bytes("model/scene.xml", &(size_t){0});
    write_bytes("model/radiance_corners_id_0_0_0.bin", corners, 8 * size);
    g_free(corners);
    g_autoptr(GString) text = g_string_new(xml);
    g_string_replace(text, "<block", "<appearance apm=\"radiance_corners\"/>\n<block", 1);
    write_text("model/scene.xml", text->str);
}

TEST(a_learned_scene_gives_one_side_of_what_was_measured) {
    write_scene(&(shape){ball_and_floor, learned, .blocks = CUBE});
    add_corners();
    program_run("surface model -o m.ply");
    g_auto(vlp_mesh) mesh = {0};
    SUCCEEDS(vlp_ply_read("m.ply", SIZE_MAX, &mesh, &error));
    double floor_area = 0, ball_area = 0, underside = 0;
    for (size_t triangle = 0; triangle < vlp_triples_count(&mesh.triangles); triangle++) {
        double point[3], normal[3];
        vlp_mesh_vertex(&mesh, vlp_mesh_corners(&mesh, triangle)[0], point);
        vlp_mesh_normal(&mesh, triangle, normal);
        const bool on_floor = point[2] < -8;
        *(on_floor ? &floor_area : &ball_area) += normal[2] / 2;
        underside += fmax(-normal[2] / 2, 0);
        if (on_floor)
            AT_MOST(point[0], 7);
        if (normal[2] > 0.8 * sqrt(vlp_dot(normal, normal)) && fabs(point[0]) < 13 &&
            fabs(point[1]) < 13)
            AT_MOST(fabs(ball_and_floor(point)), 1);
    }
    /* It stops a cell short of the scene's sides, and no camera sees under the ball. */
    NEAR(floor_area, 19 * 30 - G_PI * 5 * 5, 50);
    NEAR(ball_area, G_PI * RADIUS * RADIUS, 30);
    AT_MOST(underside, 6);
}

static double ramp(const double point[3]) {
    /* A ramp that winds twice about the z axis, so that one sheet passes over itself. */
    const double height = point[2] - 12 * atan2(point[1], point[0]) / (2 * G_PI);
    return fmax(fmax(fabs(remainder(height, 12)) - 1.5, fabs(hypot(point[0], point[1]) - 10) - 4),
                fabs(point[2]) - 13);
}

static double grey_of_height(const double point[3]) {
    return 0.5 + point[2] / 40;
}

static shape_leaf graded(const double centre[3], double edge, double distance) {
    shape_leaf leaf = shape_shell(centre, edge, distance);
    leaf.grey = grey_of_height(centre);
    return leaf;
}

TEST(a_chart_never_lies_over_itself_even_in_triangles_below_a_texel) {
    const shape spiral = {ramp, graded, .blocks = CUBE};
    write_scene(&spiral);
    remove_photographs();
    program_run("surface model -o m.glb --max-error 0 --cell-size 0.25");
    AT_MOST(texture_error(&spiral, grey_of_height), 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_WORKSPACE(the_texture_has_the_paint_whatever_the_exposures_masks_and_frame),
        IN_WORKSPACE(the_scene_stands_in_for_photographs_that_have_gone),
        IN_WORKSPACE(an_obj_gets_a_texture_on_request_and_spares_the_inputs),
        IN_WORKSPACE(simplifying_stops_at_the_count_or_the_error),
        IN_WORKSPACE(a_chart_never_lies_over_itself_even_in_triangles_below_a_texel),
        IN_WORKSPACE(a_learned_scene_gives_one_side_of_what_was_measured)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
