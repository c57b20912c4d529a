/* What the files that read PLY share. */
#pragma once

#include "scene/io/mesh/ply.h"

typedef enum vlp_ply_format {
    VLP_PLY_UNSTATED,
    VLP_PLY_ASCII,
    VLP_PLY_LITTLE_ENDIAN,
    VLP_PLY_BIG_ENDIAN
} vlp_ply_format;

/* What is left of a file. */
typedef struct vlp_ply_cursor {
    const char *next, *end;
    vlp_ply_format format;
    size_t line; /* that `next` is on, in text */
    char decimal_mark;
} vlp_ply_cursor;

typedef struct vlp_ply_property {
    char *name;
    vlp_type type;
    vlp_type length_type; /* 0 unless it is a list */
} vlp_ply_property;

typedef struct vlp_ply_element {
    char *name;
    size_t count;
    GArray *properties; /* of vlp_ply_property */
} vlp_ply_element;

static inline const vlp_ply_property *vlp_ply_property_at(const vlp_ply_element *element,
                                                          guint index) {
    return &g_array_index(element->properties, vlp_ply_property, index);
}

/* Moves past the line "ply", if that comes first. */
bool vlp_ply_skip_signature(vlp_ply_cursor *cursor);
/* Gives vlp_ply_elements whose counts the rest of the file can hold, and moves to the first. */
GArray *vlp_ply_header_read(vlp_ply_cursor *cursor, vlp_vantage *vantage, GError **error);

/* Moves past white space in text, empty lines included. */
void vlp_ply_skip_space(vlp_ply_cursor *cursor);
bool vlp_ply_number(vlp_ply_cursor *cursor, vlp_type type, double *number, GError **error);
/* Refuses a line of text that goes on. */
bool vlp_ply_end_record(vlp_ply_cursor *cursor, GError **error);
