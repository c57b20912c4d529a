#include "app/host/values/placement.h"

#include "scene/io/array/codec/length_unit.h"

#include <math.h>

void vlp_placement_copy(vlp_placement *to, const vlp_placement *from) {
    const size_t start = sizeof to->size, end = MIN(to->size, from->size);
    if (end > start)
        memcpy((char *)to + start, (const char *)from + start, end - start);
}

void vlp_placement_read(const vlp_array_metadata *metadata, vlp_placement *placement) {
    vlp_placement known = {.size = sizeof known, .has_origin = metadata->has_origin};
    memcpy(known.spacing, metadata->spacing, sizeof known.spacing);
    memcpy(known.origin, metadata->origin, sizeof known.origin);
    g_strlcpy(known.unit, metadata->length_unit, sizeof known.unit);
    memcpy(known.direction, metadata->direction, sizeof known.direction);
    g_strlcpy(known.space, metadata->space, sizeof known.space);
    vlp_placement_copy(placement, &known);
}

static bool is_sound(const vlp_placement *placement) {
    bool sound = true;
    for (int axis = 0; axis < VLP_MAX_RANK; axis++) {
        const double spacing = placement->spacing[axis];
        sound &= isfinite(spacing) && isfinite(placement->origin[axis]) &&
                 (spacing >= 0 || spacing == VLP_TIME_AXIS || spacing == VLP_CHANNEL_AXIS);
    }
    for (int entry = 0; entry < 9; entry++)
        sound &= isfinite(placement->direction[entry / 3][entry % 3]) != 0;
    return sound;
}

bool vlp_placement_apply(const vlp_placement *placement, vlp_array_metadata *metadata) {
    vlp_placement known = {.size = sizeof known};
    vlp_placement_copy(&known, placement);
    if (!is_sound(&known))
        return false;
    metadata->has_origin = known.has_origin;
    memcpy(metadata->spacing, known.spacing, sizeof known.spacing);
    memcpy(metadata->origin, known.origin, sizeof known.origin);
    memcpy(metadata->direction, known.direction, sizeof known.direction);
    memcpy(metadata->space, known.space, sizeof known.space - 1);
    g_autofree char *unit = g_strndup(known.unit, sizeof known.unit);
    vlp_length_unit_set(metadata, unit);
    return true;
}
