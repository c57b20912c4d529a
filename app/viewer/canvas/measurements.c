/* Draws the measurements, through whatever hides them. */
#include "app/viewer/canvas/projection.h"
#include "app/viewer/model/survey/survey.h"
#include "scene/cameras/camera.h"
#include "scene/matrix.h"

enum { CURRENT = 0xFFD84A, OTHER = 0xF2F4F8, SIGHT = 0x5AE0F2, SHADOW = 0x101216 };
enum { REACH = 7, SMALL = 120 }; /* in the window's units */
/* In distances between the two cameras, beyond which a ray's picture no longer moves. */
static const double FAR_ALONG = 1e4;

static bool place_of(const vlp_projection *eye, const double point[3], vlp_point *place) {
    double seen[3];
    vlp_camera_from_world(eye->camera, point, seen);
    return vlp_projection_place(eye, seen, place);
}

static void draw_line(const vlp_projection *eye, const double from[3], const double to[3],
                      uint32_t colour, float width) {
    double ends[2][3];
    vlp_camera_from_world(eye->camera, from, ends[0]);
    vlp_camera_from_world(eye->camera, to, ends[1]);
    vlp_projection_line(eye, ends[0], ends[1], SHADOW, 0.6F, width + 2);
    vlp_projection_line(eye, ends[0], ends[1], colour, 1, width);
}

/* A height is the plumb line from its higher end, and a thin level line leads to the lower. */
static void draw_height(const vlp_projection *eye, const vlp_measurement *height, uint32_t colour,
                        double middle[3]) {
    const double rise = vlp_quantities_of(height).vertical;
    const double *top = vlp_corner_at(height, rise > 0), *low = vlp_corner_at(height, !(rise > 0));
    double foot[3];
    vlp_point_along(top, height->up, -fabs(rise), foot);
    vlp_point_along(top, height->up, -fabs(rise) / 2, middle);
    draw_line(eye, foot, low, colour, 1);
    draw_line(eye, top, foot, colour, 2);
}

/* An area's words stand amid its corners, and those of a line on its middle leg. */
static void draw_outline(const vlp_projection *eye, const vlp_measurement *measurement,
                         uint32_t colour, double middle[3]) {
    const guint count = measurement->corners->len;
    const bool is_area = measurement->measure == VLP_AREA;
    for (guint index = 0; index < count; index++) {
        const double *corner = vlp_corner_at(measurement, index);
        if (index + 1 < count || (is_area && count > 2))
            draw_line(eye, corner, vlp_corner_at(measurement, (index + 1) % count), colour, 2);
        if (is_area || index == count / 2 || index + 1 == count / 2)
            vlp_point_along(middle, corner, is_area ? 1.0 / count : 0.5, middle);
    }
}

static void draw(const vlp_projection *eye, vlp_rect shown, const vlp_measurement *measurement,
                 uint32_t colour) {
    const bool is_whole = vlp_measurement_is_whole(measurement);
    double middle[3] = {0};
    if (measurement->measure == VLP_HEIGHT && is_whole)
        draw_height(eye, measurement, colour, middle);
    else
        draw_outline(eye, measurement, colour, middle);
    vlp_point place, foot;
    const bool is_placed = place_of(eye, middle, &foot);
    float top = INFINITY, reach = 0;
    for (guint index = 0; index < measurement->corners->len; index++) {
        if (!place_of(eye, vlp_corner_at(measurement, index), &place))
            continue;
        vlp_ui_mark_dot(place, 3.5F * eye->line_width, colour, NULL);
        top = fminf(top, place.y);
        reach = is_placed ? fmaxf(reach, hypotf(place.x - foot.x, place.y - foot.y)) : 0;
    }
    if (!is_whole || !is_placed || foot.x < shown.x || foot.y < shown.y ||
        foot.x > shown.x + shown.width || foot.y > shown.y + shown.height)
        return;
    /* The words would hide a small one, and stand above it instead. */
    if (reach < SMALL * eye->line_width && isfinite(top))
        foot.y = top - 2 * eye->line_width;
    g_autofree char *value = vlp_measurement_text(measurement);
    g_autofree char *text = g_strconcat(measurement->name, ": ", value, NULL);
    vlp_ui_mark_tag(foot, colour, text);
}

/* In its own photograph the ray is a point, and in any other the line on which that must lie. */
static void draw_sight(const vlp_projection *eye, const vlp_sight *sight) {
    const double apart = vlp_distance(sight->origin, eye->camera->centre);
    double far[3];
    vlp_point_along(sight->origin, sight->direction, apart > 0 ? FAR_ALONG * apart : 1, far);
    vlp_point place;
    if (apart > 0)
        draw_line(eye, sight->origin, far, SIGHT, 1);
    else if (place_of(eye, far, &place))
        vlp_ui_mark_ring(place, REACH * eye->line_width, SIGHT);
}

static bool is_drawn(const vlp_canvas *canvas, const vlp_measurement *measurement) {
    return measurement->visible && !measurement->is_outdated &&
           vlp_frame_is_shown(canvas->document, measurement->frame);
}

void vlp_measurements_draw(const vlp_canvas *canvas, const vlp_projection *eye,
                           const double *next) {
    const vlp_survey *survey = canvas->document->survey;
    const vlp_rect shown = vlp_marks_begin(canvas, eye->place);
    const vlp_measurement *measurement;
    for (int index = 0; (measurement = vlp_measurement_at(survey, index)); index++) {
        if (!is_drawn(canvas, measurement))
            continue;
        vlp_measurement drawn = *measurement;
        g_autoptr(GArray) corners = drawn.corners = g_array_copy(measurement->corners);
        if (next && measurement == vlp_open_measurement(survey))
            g_array_append_vals(corners, next, 1);
        const bool is_current = index == survey->measurement || canvas->window.picture.frame;
        draw(eye, shown, &drawn, is_current ? CURRENT : OTHER);
    }
    vlp_point place;
    if (next && place_of(eye, next, &place))
        vlp_ui_mark_ring(place, REACH * eye->line_width, CURRENT);
    if (survey->sight.set == vlp_document_focus(canvas->document)->id)
        draw_sight(eye, &survey->sight);
    vlp_ui_marks_end();
}

const double *vlp_measurements_corner_under(const vlp_canvas *canvas, const vlp_projection *eye,
                                            const vlp_pointer *pointer) {
    const double *found = NULL;
    float miss = REACH * eye->line_width;
    const vlp_measurement *measurement;
    for (int index = 0; (measurement = vlp_measurement_at(canvas->document->survey, index));
         index++)
        for (guint corner = is_drawn(canvas, measurement) ? measurement->corners->len : 0;
             corner-- > 0;) {
            vlp_point place;
            if (!pointer->over || !place_of(eye, vlp_corner_at(measurement, corner), &place) ||
                hypotf(place.x - pointer->x, place.y - pointer->y) >= miss)
                continue;
            miss = hypotf(place.x - pointer->x, place.y - pointer->y);
            found = vlp_corner_at(measurement, corner);
        }
    return found;
}
