#include "scene/cameras/marks.h"

#include <math.h>

const char *const VLP_TIE_PARTS[] = {VLP_TIE_POINTS, VLP_TIE_COLOURS, VLP_TIE_SIGHTINGS};
const char *const VLP_CONTROL_PARTS[] = {VLP_CONTROL_POINTS, VLP_CONTROL_NAMES,
                                         VLP_CONTROL_SIGHTINGS};

/* An empty array has data too, which tells it from an absent one. */
static vlp_array take(GArray *list, vlp_shape shape) {
    g_array_set_size(list, MAX(list->len, 1));
    return (vlp_array){g_array_free(list, FALSE), shape};
}

vlp_marks vlp_marks_of(GArray *places, GArray *labels, vlp_shape label_shape, GArray *sightings) {
    const vlp_shape place_shape = vlp_list_shape(places->len, 3, VLP_F64);
    const vlp_shape sighting_shape = vlp_sightings_shape(sightings->len);
    return (vlp_marks){
        {take(places, place_shape), take(labels, label_shape), take(sightings, sighting_shape)}};
}

void vlp_marks_clear(vlp_marks *marks) {
    for (int part = 0; part < VLP_MARK_PARTS; part++)
        vlp_array_clear(&marks->of[part]);
}

bool vlp_ties_check(const vlp_marks *ties, size_t view_count, GError **error) {
    const size_t points = vlp_marks_count(ties, VLP_MARK_PLACES);
    const size_t sightings = vlp_marks_count(ties, VLP_MARK_SIGHTINGS);
    const vlp_shape shapes[] = {vlp_list_shape((int64_t)points, 3, VLP_F64),
                                vlp_list_shape((int64_t)points, 3, VLP_U8),
                                vlp_sightings_shape((int64_t)sightings)};
    for (int part = 0; part < VLP_MARK_PARTS; part++)
        if (!ties->of[part].data || !vlp_shape_equal(&ties->of[part].shape, &shapes[part]))
            return VLP_REFUSE(error, "the part '%s' is missing, or is not as voxloupe/data.h says",
                              VLP_TIE_PARTS[part]);
    const double *places = ties->of[VLP_MARK_PLACES].data;
    for (size_t index = 0; index < 3 * points; index++)
        if (!isfinite(places[index]))
            return VLP_REFUSE(error, "tie point %zu is not finite", index / 3);
    const vlp_sighting *sighting = ties->of[VLP_MARK_SIGHTINGS].data;
    for (size_t index = 0; index < sightings; index++, sighting++)
        if (sighting->point >= points || sighting->view >= view_count ||
            !isfinite(sighting->x + sighting->y))
            return VLP_REFUSE(error, "sighting %zu names no point, view or pixel", index);
    return true;
}
