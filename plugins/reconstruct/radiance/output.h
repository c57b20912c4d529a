/* Writes a field's blocks and background to the output "scene". */
#pragma once

#include "../setting/exposures.h"
#include "field.h"

/* `exposures` holds what the photographs were corrected by before learning, which this adds to. */
scene_size field_write(radiance_field *work, vlp_stage stage, const view_set *photos,
                       view_exposure *exposures);
/* Shows it as it is now, if the viewer wants that, and leaves it as it was. */
void field_show(const radiance_field *work, vlp_stage stage, const view_set *photos);
