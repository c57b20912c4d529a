#include "scene/io/json.h"

#include "scene/io/destination.h"
#include "scene/io/text.h"

#include <math.h>

json_t *vlp_json_text(const char *text) {
    g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
    return valid ? json_string(valid) : json_null();
}

json_t *vlp_json_number(double number) {
    if (!isfinite(number))
        return json_null();
    const bool whole = number == floor(number) && fabs(number) <= 0x1p53;
    return whole ? json_integer((json_int_t)number) : json_real(number);
}

json_t *vlp_json_reals(const double *numbers, size_t count) {
    json_t *list = json_array();
    for (size_t index = 0; index < count; index++)
        json_array_append_new(list, json_real(numbers[index]));
    return list;
}

bool vlp_json_reals_at(const json_t *object, const char *key, double *numbers, size_t count,
                       GError **error) {
    const json_t *list = json_object_get(object, key);
    bool sound = json_array_size(list) == count;
    for (size_t index = 0; sound && index < count; index++) {
        sound = json_is_number(json_array_get(list, index));
        numbers[index] = json_number_value(json_array_get(list, index));
    }
    return sound || VLP_REFUSE(error, "\"%s\" is not a list of %zu numbers", key, count);
}

bool vlp_json_unpack(json_t *root, GError **error, const char *format, ...) {
    json_error_t complaint;
    va_list arguments;
    va_start(arguments, format);
    const int status = json_vunpack_ex(root, &complaint, 0, format, arguments);
    va_end(arguments);
    return status == 0 || VLP_REFUSE(error, "%s", complaint.text);
}

json_t *vlp_json_parse(const char *text, size_t length, size_t flags, GError **error) {
    json_error_t complaint;
    const size_t mark = vlp_byte_order_mark_length(text, length);
    json_t *root = json_loadb(text + mark, length - mark, flags, &complaint);
    if (!root)
        VLP_REFUSE(error, "line %d: not JSON in UTF-8: %s", complaint.line, complaint.text);
    return root;
}

json_t *vlp_json_read(const char *path, size_t max_mib, size_t flags, GError **error) {
    g_autoptr(GMappedFile) file = vlp_file_map(path, error);
    if (!file)
        return NULL;
    const size_t size = g_mapped_file_get_length(file);
    if (size <= max_mib << 20)
        return vlp_json_parse(g_mapped_file_get_contents(file), size, flags, error);
    return VLP_REFUSE_NULL(error, "is over the limit of %zu MiB; split it among several files",
                           max_mib);
}

static bool dump(FILE *file, const void *root, GError **error) {
    return (json_dumpf(root, file, JSON_INDENT(2)) == 0 && fputc('\n', file) != EOF) ||
           vlp_cannot_write(error);
}

bool vlp_json_write(vlp_staging *staging, const char *path, const json_t *root, GError **error) {
    return vlp_staging_write(staging, path, dump, root, error);
}
