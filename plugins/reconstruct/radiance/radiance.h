/* Learns a radiance field from photographs and their depth maps, and writes it as the scene. */
#pragma once

#include "../fusion/surface_samples.h"
#include "../guess/guess.h"
#include "../setting/exposures.h"
#include "../tiles/scope.h"

typedef struct radiance_settings {
    bool is_best;     /* it takes several times as long */
    double passes;    /* through all pixels; or NaN */
    double cell_size; /* the least edge of a leaf; or NaN for about a pixel's width */
    bool is_boxed;    /* the scene keeps only what lies in the samples' region */
} radiance_settings;

/* Learning takes this much memory, and the following for each of so many pixels. */
enum { RADIANCE_BASE_BYTES = 64000000 };
double radiance_bytes_a_pixel(bool is_best, double pixels);

/* `exposures` holds what the photographs were corrected by, which this adds to. */
scene_size radiance_run(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                        const surface_samples *found, const guesses *guessed,
                        radiance_settings settings, scope *made, view_exposure *exposures);
