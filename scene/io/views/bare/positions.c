#include "scene/io/lines.h"
#include "scene/io/views/bare/named_views.h"
#include "scene/io/views/bare/survey.h"

#include <math.h>

enum { LEAST_POSITIONS = 3 };
static const double LARGEST = 1e12;

static bool read_line(vlp_views *views, GHashTable *named, vlp_lines *lines, GError **error) {
    const size_t words = vlp_lines_count_words(lines);
    if (words < 4)
        return VLP_REFUSE(error, "it needs a photograph's name and then x, y and z, with spaces "
                                 "between them, in UTF-8");
    g_autofree char *name = vlp_lines_words(lines, words - 3);
    double position[3];
    if (!vlp_lines_numbers(lines, position, 3, error))
        return false;
    if (fabs(position[0]) + fabs(position[1]) + fabs(position[2]) > LARGEST)
        return VLP_REFUSE(error, "its numbers are over the limit of %g", LARGEST);
    const vlp_view *view = vlp_named_views_find(named, name);
    if (!view)
        return true;
    if (view->camera.position_source)
        return VLP_REFUSE(error, "%s has a position already", view->name);
    vlp_camera *camera = &vlp_views_edit(views, (size_t)(view - vlp_views_at(views, 0)))->camera;
    camera->position_source = VLP_LISTED_POSITION;
    memcpy(camera->position, position, sizeof position);
    return true;
}

static bool read_lines(vlp_views *views, const char *path, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return false;
    g_autoptr(GHashTable) named = vlp_named_views_new(views);
    for (vlp_lines lines = vlp_lines_of(file); vlp_lines_next(&lines);)
        if (!read_line(views, named, &lines, error))
            return vlp_lines_blame(&lines, error);
    size_t count = 0;
    for (size_t index = 0; index < views->list->len; index++)
        count += vlp_views_at(views, index)->camera.position_source != VLP_NO_POSITION;
    return count >= LEAST_POSITIONS ||
           VLP_REFUSE(error,
                      "it places %zu of the photographs, and a frame takes %d; its lines are such "
                      "as '%s 1.5 2.5 3.5'",
                      count, LEAST_POSITIONS, vlp_views_at(views, 0)->name);
}

bool vlp_positions_read(vlp_view_reading *reading, const char *path, GError **error) {
    reading->views->datum.is_metric = true;
    g_ptr_array_add(reading->views->files, g_strdup(path));
    return read_lines(reading->views, path, error) || vlp_blame(error, path);
}
