/* An array's metadata, to and from a caller's vlp_placement, which may be of an earlier size. */
#pragma once

#include "scene/array.h"

/* Copies the fields that both have, but for the size. */
void vlp_placement_copy(vlp_placement *to, const vlp_placement *from);
void vlp_placement_read(const vlp_array_metadata *metadata, vlp_placement *placement);
/* False, with nothing changed, unless its numbers are finite and no spacing is below 0. */
bool vlp_placement_apply(const vlp_placement *placement, vlp_array_metadata *metadata);
