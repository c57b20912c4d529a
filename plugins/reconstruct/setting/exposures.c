#include "exposures.h"

#include <voxloupe/kernel/radiance.h>

void exposures_write(vlp_machine *machine, const view_set *photos, const view_exposure *exposures) {
    const vlp_shape shape = {{photos->count}, 1, VLP_EXPOSURE_CHANNELS, VLP_F64};
    vlp_exposure *written =
        vlp_machine_write(machine, "scene", VLP_WHOLE_SCENE, "exposures", &shape, VLP_CPU);
    for (int view = 0; written && view < photos->count; view++) {
        const vlp_optics *optics = &photos->views[view].optics;
        written[view].range = exposures[view].range;
        for (int axis = 0; axis < 3; axis++) {
            written[view].centre[axis] = photos->origin[axis] + optics->centre[axis];
            written[view].axis[axis] = optics->rotation[6 + axis];
            written[view].log_gain[axis] = exposures[view].log_gain[axis];
        }
    }
}
