/* Where the bulk of a mesh or of points lies, which way is up, and the view that shows it. */
#pragma once

#include "app/viewer/base/orbit.h"
#include "scene/mesh/mesh.h"

typedef enum vlp_up {
    VLP_Z_UP,
    VLP_Y_UP,
    VLP_CAMERA_UP, /* -y, as in a camera's frame */
    VLP_EARTH_UP,  /* away from the origin */
    VLP_UP_COUNT,
    VLP_PHOTOGRAPHED_UP =
        VLP_UP_COUNT /* as its cameras were held; for a scene and what is made of it */
} vlp_up;

/* Its rows are the directions at `centre` that become x, y and z, of which z is up. */
void vlp_upright_rotation(const double centre[3], vlp_up up, double rotation[9]);

/* Its local frame is (world - centre) / radius. Outliers count towards nothing here. */
typedef struct vlp_framing {
    double centre[3], radius;
    vlp_up likely_up;
    vlp_box bounds;
    vlp_orbit fits[VLP_UP_COUNT];
} vlp_framing;

/* From a sample of the vertices, so that its time does not grow with them. */
vlp_framing vlp_framing_of(const vlp_mesh *meshes, size_t count);
