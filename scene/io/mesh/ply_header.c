/* A PLY file's header: its format, and the properties of its elements. */
#include "scene/io/mesh/ply_private.h"
#include "scene/io/text.h"

#include <string.h>

static const struct {
    const char *name, *alias;
    vlp_type type;
} TYPES[] = {{"uchar", "uint8", VLP_U8},    {"char", "int8", VLP_I8},
             {"ushort", "uint16", VLP_U16}, {"short", "int16", VLP_I16},
             {"uint", "uint32", VLP_U32},   {"int", "int32", VLP_I32},
             {"ulong", "uint64", VLP_U64},  {"long", "int64", VLP_I64},
             {"float", "float32", VLP_F32}, {"double", "float64", VLP_F64}};

enum { MAX_HEADER_BYTES = 1 << 20, MAX_WORDS = 5 };

static bool is_word(const char *word, const char *expected) {
    return strcmp(word, expected) == 0;
}

static bool parse_type(const char *word, vlp_type *type, GError **error) {
    for (size_t index = 0; index < G_N_ELEMENTS(TYPES); index++)
        if (is_word(word, TYPES[index].name) || is_word(word, TYPES[index].alias)) {
            *type = TYPES[index].type;
            return true;
        }
    return VLP_REFUSE(error, "'%.40s' is no PLY type", word);
}

static bool parse_format(const char *word, vlp_ply_format *format, GError **error) {
    *format = is_word(word, "ascii")                  ? VLP_PLY_ASCII
              : is_word(word, "binary_little_endian") ? VLP_PLY_LITTLE_ENDIAN
              : is_word(word, "binary_big_endian")    ? VLP_PLY_BIG_ENDIAN
                                                      : VLP_PLY_UNSTATED;
    return *format != VLP_PLY_UNSTATED || VLP_REFUSE(error, "'%.40s' is no PLY format", word);
}

static bool add_element(GArray *elements, const char *name, const char *count, GError **error) {
    guint64 number;
    if (!g_ascii_string_to_unsigned(count, 10, 0, UINT32_MAX, &number, NULL))
        return VLP_REFUSE(error, "'%.40s' is no count from 0 to %u", count, UINT32_MAX);
    const vlp_ply_element element = {g_strdup(name), number,
                                     g_array_new(FALSE, FALSE, sizeof(vlp_ply_property))};
    g_array_append_val(elements, element);
    return true;
}

/* `length_type` is NULL unless it is a list. */
static bool add_property(GArray *elements, const char *length_type, const char *type,
                         const char *name, GError **error) {
    vlp_ply_property property = {0};
    if (!elements->len)
        return VLP_REFUSE(error, "a property comes before any element");
    if (!parse_type(type, &property.type, error) ||
        (length_type && !parse_type(length_type, &property.length_type, error)))
        return false;
    if (property.length_type & VLP_REAL_TYPES)
        return VLP_REFUSE(error, "a list's length must be of an integer type");
    property.name = g_strdup(name);
    g_array_append_val(g_array_index(elements, vlp_ply_element, elements->len - 1).properties,
                       property);
    return true;
}

static bool parse_line(const char *line, vlp_ply_format *format, GArray *elements, GError **error) {
    g_autofree char *cut = g_strdup(line);
    const char *words[MAX_WORDS + 1];
    char *rest = NULL;
    int count = 0;
    while (count <= MAX_WORDS && (words[count] = strtok_r(count ? NULL : cut, " \t", &rest)))
        count++;
    if (!count || is_word(words[0], "comment") || is_word(words[0], "obj_info"))
        return true;
    if (count == 3 && is_word(words[0], "format"))
        return parse_format(words[1], format, error);
    if (count == 3 && is_word(words[0], "element"))
        return add_element(elements, words[1], words[2], error);
    if (count == 3 && is_word(words[0], "property"))
        return add_property(elements, NULL, words[1], words[2], error);
    if (count == 5 && is_word(words[0], "property") && is_word(words[1], "list"))
        return add_property(elements, words[2], words[3], words[4], error);
    return VLP_REFUSE(error, "'%.120s' does not belong in a PLY header", line);
}

/* As UTF-8 with no space around it, or NULL if no whole line is left within `most` bytes. */
static char *take_line(vlp_ply_cursor *cursor, size_t most) {
    const char *start = cursor->next;
    const char *end = memchr(start, '\n', MIN((size_t)(cursor->end - start), most));
    if (!end)
        return NULL;
    cursor->next = end + 1;
    cursor->line++;
    return g_strstrip(g_utf8_make_valid(start, end - start));
}

bool vlp_ply_skip_signature(vlp_ply_cursor *cursor) {
    cursor->next += vlp_byte_order_mark_length(cursor->next, (size_t)(cursor->end - cursor->next));
    vlp_ply_skip_space(cursor);
    g_autofree char *line = take_line(cursor, 64);
    return line && is_word(line, "ply");
}

static bool check_size(const vlp_ply_cursor *cursor, const GArray *elements, GError **error) {
    const bool text = cursor->format == VLP_PLY_ASCII;
    /* A number in text takes a digit and a separator, which the last one may lack. */
    size_t left = (size_t)(cursor->end - cursor->next) + text;
    for (guint index = 0; index < elements->len; index++) {
        const vlp_ply_element *element = &g_array_index(elements, vlp_ply_element, index);
        size_t least = 0;
        for (guint place = 0; place < element->properties->len; place++) {
            const vlp_ply_property *property = vlp_ply_property_at(element, place);
            const vlp_type first = property->length_type ? property->length_type : property->type;
            least += text ? 2 : vlp_type_bytes(first);
        }
        if (least * element->count > left)
            return VLP_REFUSE(error,
                              "the file is cut short: it has no room for the header's "
                              "'element %s %zu'",
                              element->name, element->count);
        left -= least * element->count;
    }
    return true;
}

static bool parse_lines(vlp_ply_cursor *cursor, GArray *elements, vlp_vantage *vantage,
                        GError **error) {
    for (const char *start = cursor->next;;) {
        g_autofree char *line =
            take_line(cursor, MAX_HEADER_BYTES - (size_t)(cursor->next - start));
        if (!line)
            return VLP_REFUSE(error, "the header is cut short or over 1 MiB: it has no end_header");
        if (is_word(line, "end_header"))
            return cursor->format != VLP_PLY_UNSTATED ||
                   VLP_REFUSE(error, "the header has no format line");
        if (g_str_has_prefix(line, VLP_PLY_VANTAGE)) {
            json_auto_t *hint = json_loads(line + strlen(VLP_PLY_VANTAGE), 0, NULL);
            *vantage = vlp_vantage_from_json(hint);
        }
        if (!parse_line(line, &cursor->format, elements, error)) {
            g_prefix_error(error, "line %zu: ", cursor->line - 1);
            return false;
        }
    }
}

static void element_clear(void *memory) {
    vlp_ply_element *element = memory;
    for (guint index = 0; index < element->properties->len; index++)
        g_free(vlp_ply_property_at(element, index)->name);
    g_array_unref(element->properties);
    g_free(element->name);
}

GArray *vlp_ply_header_read(vlp_ply_cursor *cursor, vlp_vantage *vantage, GError **error) {
    g_autoptr(GArray) elements = g_array_new(FALSE, FALSE, sizeof(vlp_ply_element));
    g_array_set_clear_func(elements, element_clear);
    if (!vlp_ply_skip_signature(cursor)) {
        VLP_REFUSE(error, "the content is not PLY, whose first line is 'ply' and ends with LF or "
                          "CRLF");
        return NULL;
    }
    return parse_lines(cursor, elements, vantage, error) && check_size(cursor, elements, error)
               ? g_steal_pointer(&elements)
               : NULL;
}
