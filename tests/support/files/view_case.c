#include "tests/support/files/view_case.h"

#include "scene/io/octree/boxm2/boxm2.h"
#include "scene/matrix.h"

view_case view_case_new(guint32 seed, const double origin[3]) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    view_case known = {
        .camera = {
            .width = CASE_WIDTH, .height = CASE_HEIGHT, .fx = 40, .fy = 42, .cx = 15, .cy = 13}};
    double axis[3];
    for (int index = 0; index < 3; index++) {
        axis[index] = g_rand_double_range(random, -1, 1);
        known.camera.centre[index] =
            g_rand_double_range(random, -3, 3) + (origin ? origin[index] : 0);
    }
    vlp_normalise(axis);
    const double angle = g_rand_double_range(random, 0.5, 3);
    const double cross[9] = {0, -axis[2], axis[1], axis[2], 0, -axis[0], -axis[1], axis[0], 0};
    for (int index = 0; index < 9; index++) {
        const int row = index / 3, column = index % 3;
        known.camera.rotation[index] = (row == column) * cos(angle) + sin(angle) * cross[index] +
                                       (1 - cos(angle)) * axis[row] * axis[column];
        known.t[row] -= known.camera.rotation[index] * known.camera.centre[column];
        known.quaternion[row + 1] = sin(angle / 2) * axis[row];
    }
    known.quaternion[0] = cos(angle / 2);
    return known;
}

void view_case_placement(const view_case *known, double sign, double matrix[16]) {
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix[4 * row + column] =
                known->camera.rotation[3 * column + row] * (column ? sign : 1);
        matrix[4 * row + 3] = known->camera.centre[row];
        matrix[12 + row] = 0;
    }
    matrix[15] = 1;
}

void append_numbers(GString *text, const char *separator, const double *numbers, size_t count) {
    for (size_t index = 0; index < count; index++)
        g_string_append_printf(text, "%s%.17g", separator, numbers[index]);
}

void write_numbers(const char *path, const double *numbers, size_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    append_numbers(text, " ", numbers, count);
    write_text(path, text->str);
}

void write_photograph(const char *path, int width, int height) {
    g_auto(vlp_array) image = random_array(1, vlp_image_shape(width, height, 1, VLP_U8));
    write_array(path, &image, VLP_IMAGE);
}

void write_shot(const char *path, int width, int height, exif_case shot) {
    size_t size;
    write_photograph(path, width, height);
    g_autofree char *plain = read_bytes(path, &size);
    g_autoptr(GString) file =
        g_string_append_len(exif_case_start(&shot), plain + 2, (gssize)size - 2);
    write_bytes(path, file->str, file->len);
}

void write_camera(const char *path, const vlp_camera *camera) {
    g_autoptr(vlp_staging) staging = vlp_staging_new();
    SUCCEEDS(vlp_boxm2_camera_write(staging, path, camera, &error) &&
             vlp_staging_commit(staging, &error));
}

vlp_views *read_views_with(const char *path, vlp_view_filter filter) {
    vlp_views *views = NULL;
    SUCCEEDS(views = vlp_views_read(path, filter, &error));
    return views;
}

vlp_views *read_views(const char *path) {
    return read_views_with(path, (vlp_view_filter){0});
}

void assert_views_refused(const char *path, const char *words) {
    FAILS_WITH(vlp_views_read(path, (vlp_view_filter){0}, &error), words);
}

void assert_warned(const vlp_views *views, const char *words) {
    REQUIRE(views->warnings->len == 1, "there are %u warnings", views->warnings->len);
    CONTAINS((const char *)views->warnings->pdata[0], words);
}

void assert_camera_is(const vlp_views *views, size_t index, const vlp_camera *expected,
                      double tolerance) {
    REQUIRE(index < views->list->len, "there are only %u views", views->list->len);
    const vlp_camera *found = &vlp_views_at(views, index)->camera;
    assert_int_equal(found->size, sizeof *found);
    assert_int_equal(found->width, expected->width);
    assert_int_equal(found->height, expected->height);
    assert_int_equal(found->lens, expected->lens);
    NEAR(found->fx, expected->fx, tolerance);
    NEAR(found->fy, expected->fy, tolerance);
    NEAR(found->cx, expected->cx, tolerance);
    NEAR(found->cy, expected->cy, tolerance);
    NEAR(found->skew, expected->skew, tolerance);
    for (size_t term = 0; term < G_N_ELEMENTS(found->distortion); term++)
        NEAR(found->distortion[term], expected->distortion[term], 0);
    for (int at = 0; at < 9; at++) {
        NEAR(found->rotation[at], expected->rotation[at], tolerance);
        NEAR(found->centre[at % 3], expected->centre[at % 3], tolerance);
        NEAR(vlp_dot(found->rotation + at / 3 * 3, found->rotation + at % 3 * 3), at % 4 == 0,
             1e-14);
    }
}

void write_transforms(const char *path, const char *top, const char *const *frames) {
    g_autoptr(GString) text = g_string_new("\xEF\xBB\xBF");
    g_string_append_printf(text, "{%s,\r\n'frames': [", top);
    for (guint32 index = 0; frames[index]; index++) {
        const view_case known = view_case_new(index, NULL);
        double matrix[16];
        view_case_placement(&known, -1, matrix);
        g_string_append_printf(text, "%s{'transform_matrix': [", index ? ", " : "");
        for (size_t row = 0; row < 4; row++) {
            g_string_append_printf(text, "%s[%.17g", row ? ", " : "", matrix[4 * row]);
            append_numbers(text, ", ", matrix + 4 * row + 1, 3);
            g_string_append_c(text, ']');
        }
        g_string_append_printf(text, "], %s}", frames[index]);
    }
    write_text(path, g_strdelimit(g_string_append(text, "]}")->str, "'", '"'));
}

void write_level_depth(const char *path, int width, int height, int steps) {
    g_auto(vlp_array) depth = random_array(1, vlp_image_shape(width, height, 1, VLP_U16));
    for (int index = 0; index < width * height; index++)
        vlp_array_set(&depth, (size_t)index, steps);
    write_array(path, &depth, VLP_IMAGE);
}

vlp_array read_view_depth(const vlp_views *views, size_t index) {
    vlp_array depth;
    SUCCEEDS(vlp_view_depth_read(vlp_views_at(views, index), SIZE_MAX, &depth, &error));
    return depth;
}
