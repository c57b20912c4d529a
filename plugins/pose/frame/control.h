/* Placing a model by surveyed points that were marked in its photographs. */
#pragma once

#include "../model/refinement.h"

typedef struct ground_control {
    int count, sighting_count;
    const double (*places)[3];
    const char *names;
    size_t name_bytes; /* from one name to the next */
    const vlp_sighting *sightings;
} ground_control;

/* Moves the model, whose up is z so far, onto the points and adjusts it with them. Marks and points
 * that disagree with the rest are named and left out. One point is enough if the model `has_scale`
 * already. False, with a warning, if too few are left. */
bool place_by_control(sparse_model *model, const view_list *views, const ground_control *control,
                      bool has_scale, lens_freedom freedom);
