#include "app/host/findings/quantity.h"

#include "scene/io/json.h"

typedef struct unit {
    const char *name;
    double size, least; /* in metres to the same power; it serves numbers from `least` up */
} unit;

static unit unit_for(double number, int power, bool is_metric) {
    static const unit plain[3][3] = {
        {{"units", 1, 0}},
        {{"units²", 1, 1e-2}, {"× 10⁻³ units²", 1e-3, 1e-4}, {"× 10⁻⁶ units²", 1e-6, 0}},
        {{"units³", 1, 1e-2}, {"× 10⁻³ units³", 1e-3, 1e-4}, {"× 10⁻⁶ units³", 1e-6, 0}}};
    static const unit metric[3][3] = {{{"m", 1, 1}, {"cm", 1e-2, 1e-2}, {"mm", 1e-3, 0}},
                                      {{"m²", 1, 0.1}, {"cm²", 1e-4, 1e-4}, {"mm²", 1e-6, 0}},
                                      {{"m³", 1, 0.1}, {"L", 1e-3, 1e-4}, {"cm³", 1e-6, 0}}};
    for (int index = 0;; index++) {
        const unit found = is_metric ? metric[power - 1][index] : plain[power - 1][index];
        if (number >= found.least)
            return found;
    }
}

/* How many give a number above 0 so many significant digits. */
static int decimals_for(double number, int digits) {
    return (int)CLAMP(digits - 1 - floor(log10(number)), 0, 12);
}

char *vlp_quantity_text(double number, double error, int power, bool is_metric) {
    if (!(number > 0))
        return NULL;
    /* A flat thing's volume is lost in its error, and only a bound is known. */
    const bool is_bound = error >= number;
    number += is_bound ? error : 0;
    const unit in = unit_for(number, power, is_metric);
    number /= in.size;
    error /= in.size;
    if (is_bound)
        return g_strdup_printf("under %.*f %s", decimals_for(number, 2), number, in.name);
    if (!(error > 0))
        return g_strdup_printf("%.*f %s", decimals_for(number, 3), number, in.name);
    const int decimals = MAX(decimals_for(number, 2), decimals_for(error, 1));
    return g_strdup_printf("%.*f ± %.*f %s", decimals, number, decimals, error, in.name);
}

char *vlp_row_size_text(const vlp_table *table, size_t row, bool is_metric) {
    double sides[3] = {0};
    vlp_box box;
    if (!vlp_json_reals_at(json_array_get(table->rows, row), "oriented-size", sides, 3, NULL) &&
        vlp_table_box(table, row, &box))
        for (int axis = 0; axis < 3; axis++)
            sides[axis] = box.most[axis] - box.least[axis];
    const double longest = fmax(sides[0], fmax(sides[1], sides[2]));
    if (!(longest > 0))
        return NULL;
    const unit in = unit_for(longest, 1, is_metric);
    const int decimals = decimals_for(longest / in.size, in.size < 1 ? 2 : 3);
    return g_strdup_printf("%.*f × %.*f × %.*f %s", decimals, sides[0] / in.size, decimals,
                           sides[1] / in.size, decimals, sides[2] / in.size, in.name);
}

char *vlp_row_area_text(const vlp_table *table, size_t row, bool is_metric) {
    return vlp_quantity_text(vlp_table_number(table, row, "area"), NAN, 2, is_metric);
}

char *vlp_row_volume_text(const vlp_table *table, size_t row, bool is_metric) {
    return vlp_quantity_text(vlp_table_number(table, row, "volume"),
                             vlp_table_number(table, row, "volume-error"), 3, is_metric);
}

int vlp_row_partner(const vlp_table *table, size_t row) {
    const double id = vlp_table_number(table, row, "moved");
    return id >= 1 && id <= (double)vlp_table_row_count(table) ? (int)id - 1 : -1;
}
