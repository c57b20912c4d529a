/* Depth maps whose pixels are surfels: small pieces of surface, each a plane with a weight.
 * Matching makes them, and fusion and the cloud of points read them. */
#pragma once

#include <common/views/view_set.h>

/* It lies in the plane of the points X with plane · (X - the camera's centre) = 1. */
typedef struct __attribute__((aligned(16))) surfel {
    float plane[3];
    union {
        float cost;   /* while matching */
        float weight; /* afterwards: about the number of views that agree, or 0 if unknown */
    };
} surfel;

/* These weights mark special pixels. */
#define BACKDROP_WEIGHT (-1.0F) /* it shows no surface at all */
#define CUT_OUT_WEIGHT (-2.0F)  /* it is transparent, and hides no surface */
#define COARSE_WEIGHT 0.1F      /* its range is that of a wide area about it */
#define GUESSED_WEIGHT 0.25F    /* it lies in a hole, and has the plane of the pixels about that */
#define INFERRED_WEIGHT 0.5F    /* it has such a plane too, and other views confirm that */
#define MEASURED_WEIGHT 16.0F   /* it comes from a depth image; matching gives less */

VLP_FUNCTION surfel surfel_of(vlp_vec plane, float weight) {
    const surfel piece = {{plane.x, plane.y, plane.z}, {weight}};
    return piece;
}

VLP_FUNCTION surfel surfel_unknown(void) {
    return surfel_of(vlp_vec_of(0, 0, 0), 0);
}

VLP_FUNCTION vlp_vec surfel_plane(surfel piece) {
    return vlp_vec_load(piece.plane);
}

VLP_FUNCTION bool surfel_is_exact(surfel piece) {
    return piece.weight > COARSE_WEIGHT;
}

VLP_FUNCTION bool surfel_is_measured(surfel piece) {
    return piece.weight == MEASURED_WEIGHT;
}

/* For a unit direction from the camera, this is the inverse of the range to the plane. For the
 * offset of a point, it is below 1 if the point lies before the plane. */
VLP_FUNCTION float surfel_inverse(surfel piece, vlp_vec ray) {
    return vlp_vec_dot(surfel_plane(piece), ray);
}

VLP_FUNCTION float surfel_range(surfel piece, vlp_vec ray) {
    return 1 / surfel_inverse(piece, ray);
}

/* Where a ray of the surfel's own view meets it. */
VLP_FUNCTION vlp_vec surfel_point(surfel piece, const device_view *view, vlp_vec ray) {
    return vlp_vec_advance(view_centre(view), ray, surfel_range(piece, ray));
}

#if !defined(__OPENCL_VERSION__) && !defined(__CUDACC__)
#include <voxloupe/machine.h>

typedef struct depth_maps {
    const view_set *photos;
    surfel *surfels; /* on the run's backend, for all views */
    int level;
} depth_maps;

/* Copies one view's surfels to the CPU. Gives vlp_machine_works. */
static inline bool depth_maps_download(vlp_machine *machine, const depth_maps *maps, int number,
                                       surfel *surfels) {
    const device_view *view = &maps->photos->views[number];
    const size_t count =
        (size_t)(view->optics.width >> maps->level) * (size_t)(view->optics.height >> maps->level);
    return vlp_machine_download(machine, surfels, maps->surfels,
                                view_index(view, maps->level, 0, 0) * sizeof *surfels,
                                count * sizeof *surfels);
}
#endif
