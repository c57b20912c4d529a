#include "scene/io/json.h"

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
    const size_t mark = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    json_t *root = json_loadb(text + mark, length - mark, flags, &complaint);
    if (!root)
        VLP_REFUSE(error, "line %d: not JSON in UTF-8: %s", complaint.line, complaint.text);
    return root;
}
