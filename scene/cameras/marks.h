/* Points that the views of a set see: its tie points, or its ground control. */
#pragma once

#include "scene/array.h"

/* The arrays are the parts that voxloupe/data.h lists, in that order. Any may be empty. */
enum { VLP_MARK_PLACES, VLP_MARK_LABELS, VLP_MARK_SIGHTINGS, VLP_MARK_PARTS };

typedef struct vlp_marks {
    vlp_array of[VLP_MARK_PARTS];
} vlp_marks;

/* The names of those parts. */
extern const char *const VLP_TIE_PARTS[VLP_MARK_PARTS], *const VLP_CONTROL_PARTS[VLP_MARK_PARTS];

/* Takes over the three arrays: of three doubles, of `label_shape`'s rows, and of vlp_sighting. */
vlp_marks vlp_marks_of(GArray *places, GArray *labels, vlp_shape label_shape, GArray *sightings);
/* For marks that own their arrays. */
void vlp_marks_clear(vlp_marks *marks);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(vlp_marks, vlp_marks_clear)

static inline size_t vlp_marks_count(const vlp_marks *marks, int part) {
    return (size_t)marks->of[part].shape.extent[0];
}

/* Whether tie points are safe to use with so many views. */
bool vlp_ties_check(const vlp_marks *ties, size_t view_count, GError **error);
