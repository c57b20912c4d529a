/* The mouse in a 3D view. */
#include "app/viewer/state.h"

#include <math.h>

static const double WHEEL_STEP = 1.15;

const char VLP_STEERING_HINT[] = "Drag to orbit, right-drag to pan, scroll to zoom, F to fit";

void vlp_steer(vlp_layer *layer, vlp_rect canvas, const vlp_pointer *pointer) {
    const double side = MIN(canvas.width, canvas.height);
    if (pointer->double_clicked)
        vlp_layer_reset_orbit(layer);
    if (pointer->dragging)
        vlp_orbit_turn(&layer->orbit, pointer->moved_x / side, pointer->moved_y / side);
    if (pointer->dragging_other)
        vlp_orbit_pan(&layer->orbit, pointer->moved_x / side, pointer->moved_y / side);
    vlp_orbit_zoom(&layer->orbit, pow(WHEEL_STEP, pointer->wheel));
}
