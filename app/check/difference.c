#include "app/check/difference.h"

#include <inttypes.h>

static const double TIPPED_SHARE = 0.005; /* of the elements */

void vlp_results_clear(vlp_results *results) {
    for (int port = 0; port < VLP_MAX_PORTS; port++)
        g_clear_pointer(&results->of[port], vlp_value_unref);
}

/* Labels, masks and indices are right or wrong, while a level may be rounded either way. */
static double tolerance_of(const vlp_array *array, vlp_kind kind, double share) {
    const bool is_whole = !(array->shape.type & VLP_REAL_TYPES);
    if (is_whole && kind & (VLP_MASK | VLP_LABELS | VLP_SITES | VLP_TABLE))
        return 0;
    double largest = 0;
    for (size_t index = 0; index < vlp_shape_count(&array->shape); index++)
        if (isfinite(vlp_array_get(array, index)))
            largest = fmax(largest, fabs(vlp_array_get(array, index)));
    return fmax(share * largest, is_whole);
}

static bool is_all(const uint8_t *bytes, size_t size, uint8_t filler) {
    return bytes[0] == filler && memcmp(bytes, bytes + 1, size - 1) == 0;
}

static bool element_fails(const vlp_array pair[2], size_t index, vlp_criterion criterion,
                          double tolerance) {
    const size_t size = vlp_type_bytes(pair->shape.type);
    const uint8_t *a = (uint8_t *)pair[0].data + index * size,
                  *b = (uint8_t *)pair[1].data + index * size;
    if (criterion.demand == VLP_WRITTEN)
        return is_all(a, size, VLP_FIRST_FILLER) && is_all(b, size, VLP_SECOND_FILLER);
    const double first = vlp_array_get(&pair[0], index), second = vlp_array_get(&pair[1], index);
    return memcmp(a, b, size) != 0 && !(isnan(first) && isnan(second)) &&
           !(criterion.demand == VLP_ALIKE && fabs(first - second) <= tolerance);
}

static char *describe_place(const vlp_shape *shape, size_t index) {
    const size_t pixel = index / (size_t)shape->channels, width = (size_t)shape->extent[1];
    GString *place = g_string_new(NULL);
    if (shape->rank == 2)
        g_string_printf(place, "x = %zu, y = %zu", pixel % width, pixel / width);
    else
        g_string_printf(place, "index %zu", pixel);
    if (shape->channels > 1)
        g_string_append_printf(place, ", channel %zu", index % (size_t)shape->channels);
    return g_string_free(place, FALSE);
}

static char *array_difference(const vlp_array pair[2], vlp_kind kind, vlp_criterion criterion) {
    const size_t count = vlp_shape_count(&pair->shape);
    const double tolerance =
        criterion.demand == VLP_ALIKE ? tolerance_of(pair, kind, criterion.tolerance) : 0;
    size_t failures = 0, first = 0;
    for (size_t index = count; index-- > 0;)
        if (element_fails(pair, index, criterion, tolerance)) {
            failures++;
            first = index;
        }
    if ((double)failures <= (criterion.demand == VLP_ALIKE ? TIPPED_SHARE * (double)count : 0))
        return NULL;
    g_autofree char *place = describe_place(&pair->shape, first);
    if (criterion.demand == VLP_WRITTEN)
        return g_strdup_printf("has %zu of %zu values unwritten, the first at %s", failures, count,
                               place);
    return g_strdup_printf("differs in %zu of %zu values, first at %s (%.7g against %.7g)",
                           failures, count, place, vlp_array_get(&pair[0], first),
                           vlp_array_get(&pair[1], first));
}

/* A list's length follows from many decisions, of which rounding may tip a few. */
static bool lengths_are_alike(const vlp_shape *a, const vlp_shape *b) {
    vlp_shape cut = *b;
    cut.extent[0] = a->extent[0];
    return a->rank == 1 && vlp_shape_equal(a, &cut) &&
           fabs((double)(a->extent[0] - b->extent[0])) <= TIPPED_SHARE * (double)a->extent[0];
}

static char *part_difference(vlp_value *const values[2], int64_t item, const char *part,
                             vlp_criterion criterion) {
    g_autoptr(vlp_buffer) a = vlp_value_held_part(values[0], item, part);
    g_autoptr(vlp_buffer) b = vlp_value_held_part(values[1], item, part);
    vlp_array pair[2];
    if (!a || !b || !vlp_buffer_view(a, VLP_CPU, &pair[0], NULL) ||
        !vlp_buffer_view(b, VLP_CPU, &pair[1], NULL))
        return (a || b) && criterion.demand != VLP_WRITTEN ? g_strdup("is there only once") : NULL;
    if (vlp_shape_equal(&pair[0].shape, &pair[1].shape))
        return array_difference(pair, values[0]->kind, criterion);
    if (criterion.demand == VLP_WRITTEN ||
        (criterion.demand == VLP_ALIKE && lengths_are_alike(&pair[0].shape, &pair[1].shape)))
        return NULL;
    g_autofree char *first = vlp_shape_describe(&pair[0].shape);
    g_autofree char *second = vlp_shape_describe(&pair[1].shape);
    return g_strdup_printf("differs in shape (%s against %s)", first, second);
}

static char *whole_parts_difference(vlp_value *const values[2], const char *const *parts,
                                    size_t count, vlp_criterion criterion) {
    for (size_t index = 0; index < count; index++) {
        g_autofree char *difference =
            part_difference(values, VLP_WHOLE_SCENE, parts[index], criterion);
        if (difference)
            return g_strdup_printf("the part '%s' of '%s' %s", parts[index], values[0]->name,
                                   difference);
    }
    return NULL;
}

/* A row for each view, of its lens and then its pose. */
static vlp_array camera_rows(const vlp_views *views) {
    enum { NUMBERS = (offsetof(vlp_camera, lens) - offsetof(vlp_camera, fx)) / sizeof(double) };
    double *rows = g_new(double, (size_t)NUMBERS * views->list->len);
    for (size_t index = 0; index < views->list->len; index++)
        memcpy(rows + index * NUMBERS,
               (const char *)&vlp_views_at(views, index)->camera + offsetof(vlp_camera, fx),
               NUMBERS * sizeof *rows);
    return (vlp_array){rows, vlp_list_shape(views->list->len, NUMBERS, VLP_F64)};
}

static char *set_difference(vlp_value *const values[2], vlp_criterion criterion) {
    g_auto(vlp_array) a = camera_rows(values[0]->views), b = camera_rows(values[1]->views);
    g_autofree char *difference = array_difference((vlp_array[]){a, b}, VLP_VIEWS, criterion);
    return difference
               ? g_strdup_printf("the list of the cameras of '%s' %s", values[0]->name, difference)
               : whole_parts_difference(values, VLP_TIE_PARTS, VLP_MARK_PARTS, criterion);
}

static char *value_difference(vlp_value *const values[2], vlp_criterion criterion) {
    const vlp_value *value = values[0];
    if (value->count != values[1]->count || value->parts->len != values[1]->parts->len)
        return criterion.demand == VLP_WRITTEN
                   ? NULL
                   : g_strdup_printf("'%s' differs in how many items or parts it has", value->name);
    for (int64_t item = 0; item < value->count; item++)
        for (guint index = 0; index <= value->parts->len; index++) {
            const char *part = value->parts->pdata[index];
            g_autofree char *difference = part_difference(values, item, part, criterion);
            if (!difference)
                continue;
            GString *text = g_string_new(NULL);
            if (part)
                g_string_append_printf(text, "the part '%s' of ", part);
            if (value->count > 1)
                g_string_append_printf(text, "item %" PRId64 " of ", item);
            g_string_append_printf(text, "'%s' %s", value->name, difference);
            return g_string_free(text, FALSE);
        }
    if (value->views)
        return set_difference(values, criterion);
    const GPtrArray *parts = value->scene ? value->scene->whole_parts : NULL;
    return parts ? whole_parts_difference(values, (const char *const *)parts->pdata, parts->len,
                                          criterion)
                 : NULL;
}

char *vlp_results_difference(const vlp_results *a, const vlp_results *b, vlp_criterion criterion) {
    char *difference = NULL;
    for (int port = 0; !difference && port < VLP_MAX_PORTS; port++)
        if (a->of[port] && b->of[port])
            difference = value_difference((vlp_value *[]){a->of[port], b->of[port]}, criterion);
    return difference;
}
