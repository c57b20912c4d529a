/* Writes the exposure of each photograph, for `render` to blend. */
#pragma once

#include <common/views/view_set.h>

#include <voxloupe/machine.h>

/* As in vlp_exposure. */
typedef struct view_exposure {
    float log_gain[3], range;
} view_exposure;

void exposures_write(vlp_machine *machine, const view_set *photos, const view_exposure *exposures);
