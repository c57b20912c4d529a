/* Middlebury's multi-view *_par.txt: a count, then a line an image with its name, K, R and t. */
#include "scene/io/lines.h"
#include "scene/io/views_private.h"

enum { CAMERA_NUMBERS = 21 };

static bool read_count(vlp_lines *lines, double *count) {
    return vlp_lines_next(lines) && vlp_lines_count_words(lines) == 1 &&
           vlp_lines_numbers(lines, count, 1, NULL);
}

bool vlp_middlebury_is_in(const char *path) {
    if (g_str_has_suffix(path, "_par.txt"))
        return true;
    g_autoptr(GMappedFile) file = vlp_file_map(path, NULL);
    if (!file)
        return false;
    vlp_lines lines = vlp_lines_of(file);
    double count;
    return read_count(&lines, &count) && vlp_lines_next(&lines) &&
           vlp_lines_count_words(&lines) > CAMERA_NUMBERS;
}

static char *read_line(vlp_lines *lines, vlp_camera *camera, GError **error) {
    const size_t words = vlp_lines_count_words(lines);
    if (words <= CAMERA_NUMBERS) {
        VLP_REFUSE(error, "has %zu words, but needs an image's name and 21 numbers: K, R and t",
                   words);
        return NULL;
    }
    g_autofree char *image = vlp_lines_words(lines, words - CAMERA_NUMBERS);
    double numbers[CAMERA_NUMBERS];
    if (!vlp_lines_numbers(lines, numbers, CAMERA_NUMBERS, error) ||
        !vlp_camera_from_krt(camera, numbers, error))
        return NULL;
    vlp_camera_shift_half_pixel(camera);
    return g_steal_pointer(&image);
}

bool vlp_middlebury_read(vlp_view_reading *reading, const char *path, GError **error) {
    reading->views->format = "Middlebury";
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return vlp_blame(error, path);
    g_autofree char *folder = g_path_get_dirname(path);
    vlp_lines lines = vlp_lines_of(file);
    double declared;
    if (!read_count(&lines, &declared))
        return VLP_REFUSE(error, "%s: the first line must be the number of views, in UTF-8 text",
                          path);
    size_t count = 0;
    for (; vlp_lines_next(&lines); count++) {
        vlp_view view = {0};
        g_autofree char *image = read_line(&lines, &view.camera, error);
        if (!image)
            return vlp_lines_blame(&lines, error) || vlp_blame(error, path);
        g_autofree char *name = view.name = vlp_listed_name(image);
        g_autofree char *image_path = view.path = vlp_listed_path(folder, image);
        if (vlp_view_wanted(reading, name, image_path) && !vlp_view_take(reading, &view, error))
            return false;
    }
    if ((double)count != declared)
        g_ptr_array_add(reading->views->warnings,
                        g_strdup_printf("%s: its first line says %g views, but it lists %zu", path,
                                        declared, count));
    return true;
}
