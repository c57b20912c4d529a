/* What a measurement comes to, as numbers, as words and as a table. */
#include "app/viewer/model/survey/survey.h"
#include "scene/matrix.h"

const char *const VLP_MEASURES[VLP_MEASURE_COUNT] = {"length", "path", "height", "area"};
const char *const VLP_UNITS[VLP_UNIT_COUNT] = {"units", "m", "cm", "mm"};

/* Which side of the line from a to b the point is on, as seen along the normal. */
static double side_of(const double a[3], const double b[3], const double point[3],
                      const double normal[3]) {
    double edge[3], reach[3], product[3];
    vlp_point_along(b, a, -1, edge);
    vlp_point_along(point, a, -1, reach);
    vlp_cross(edge, reach, product);
    return vlp_dot(product, normal);
}

static bool crosses_itself(const vlp_measurement *area, const double normal[3]) {
    const guint count = area->corners->len;
    for (guint one = 0; one < count; one++)
        for (guint other = one + 2; other < count - (one == 0); other++) {
            const double *a = vlp_corner_at(area, one), *b = vlp_corner_at(area, one + 1),
                         *c = vlp_corner_at(area, other),
                         *d = vlp_corner_at(area, (other + 1) % count);
            if (side_of(a, b, c, normal) * side_of(a, b, d, normal) < 0 &&
                side_of(c, d, a, normal) * side_of(c, d, b, normal) < 0)
                return true;
        }
    return false;
}

/* The area is Newell's: that of the outline in the plane which shows the most of it. */
vlp_quantities vlp_quantities_of(const vlp_measurement *measurement) {
    vlp_quantities found = {0};
    const double *first = vlp_corner_at(measurement, 0);
    double last[3] = {0}, normal[3] = {0};
    double facing[3] = {0}; /* the same, but the halves of a bow tie do not cancel */
    for (guint index = 1; index < measurement->corners->len; index++) {
        double next[3], product[3];
        vlp_point_along(vlp_corner_at(measurement, index), first, -1, next);
        vlp_cross(last, next, product);
        vlp_point_along(normal, product, 0.5, normal);
        vlp_point_along(facing, product, vlp_dot(facing, product) < 0 ? -1 : 1, facing);
        found.length += vlp_distance(last, next);
        memcpy(last, next, sizeof last);
    }
    if (measurement->measure == VLP_AREA)
        found.length += sqrt(vlp_dot(last, last));
    found.area = measurement->measure == VLP_AREA && crosses_itself(measurement, facing)
                     ? NAN
                     : sqrt(vlp_dot(normal, normal));
    found.vertical = vlp_dot(last, measurement->up);
    vlp_point_along(last, measurement->up, -found.vertical, last);
    found.horizontal = sqrt(vlp_dot(last, last));
    return found;
}

bool vlp_measurement_is_whole(const vlp_measurement *measurement) {
    return measurement->corners->len >= (measurement->measure == VLP_AREA ? 3 : 2);
}

double vlp_measurement_value(const vlp_measurement *measurement) {
    if (!vlp_measurement_is_whole(measurement))
        return NAN;
    const vlp_quantities found = vlp_quantities_of(measurement);
    return measurement->measure == VLP_AREA     ? found.area
           : measurement->measure == VLP_HEIGHT ? fabs(found.vertical)
                                                : found.length;
}

char *vlp_size_text(double size, vlp_unit unit, int power) {
    return g_strdup_printf(fabs(size) < 1000 ? "%.4g %s%s" : "%.0f %s%s", size, VLP_UNITS[unit],
                           power == 2 ? "²" : "");
}

char *vlp_measurement_text(const vlp_measurement *measurement) {
    const double value = vlp_measurement_value(measurement);
    if (isnan(value))
        return g_strdup(vlp_measurement_is_whole(measurement) ? "crosses itself" : "");
    g_autofree char *size =
        vlp_size_text(value, measurement->unit, measurement->measure == VLP_AREA ? 2 : 1);
    return g_strconcat(size, measurement->is_outdated ? ", outdated" : "", NULL);
}

static json_t *row_of(const vlp_measurement *measurement) {
    const vlp_quantities found = vlp_quantities_of(measurement);
    const bool is_area = measurement->measure == VLP_AREA;
    g_autofree char *unit = g_strconcat(VLP_UNITS[measurement->unit], is_area ? "²" : "", NULL);
    return json_pack(
        "{so ss so ss so so so so ss so}", "name", vlp_json_text(measurement->name), "kind",
        VLP_MEASURES[measurement->measure], "value",
        vlp_json_number(vlp_measurement_value(measurement)), "unit", unit, "length",
        vlp_json_number(found.length), "horizontal",
        vlp_json_number(is_area ? NAN : found.horizontal), "vertical",
        vlp_json_number(is_area ? NAN : found.vertical), "layer",
        vlp_json_text(measurement->source), "state",
        measurement->is_outdated ? "outdated" : "current", "points",
        vlp_json_reals(vlp_corner_at(measurement, 0), 3 * (size_t)measurement->corners->len));
}

vlp_table *vlp_survey_table(const vlp_survey *survey) {
    json_t *rows = json_array();
    const vlp_measurement *measurement;
    for (int index = 0; (measurement = vlp_measurement_at(survey, index)); index++)
        if (vlp_measurement_is_whole(measurement))
            json_array_append_new(rows, row_of(measurement));
    return vlp_table_new(rows);
}
