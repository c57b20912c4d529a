/* Samples of the surfaces that the views agree on, and the region that holds them. */
#pragma once

#include "../surfels/surfel.h"

#include <voxloupe/machine.h>

typedef struct surface_sample {
    vlp_vec place;
    float footprint; /* the width of a pixel there */
    bool measured;   /* by a depth sensor */
} surface_sample;

typedef struct surface_samples {
    surface_sample *samples; /* scratch on the CPU */
    float *sorted;           /* scratch with a number for each sample, for fitting the region */
    size_t count;
    vlp_bounds region;
    float footprint;      /* the median of the samples' own */
    float near_footprint; /* that which a tenth of them are below */
    float spacing;        /* between a view's samples, in pixels */
} surface_samples;

/* Samples the surfels within `region` on a grid of pixels.  */
surface_samples surface_samples_take(vlp_machine *machine, const depth_maps *maps,
                                     vlp_bounds region);

/* Drops very distant samples, and fits the region to the others and to the depth sensors. */
void surface_samples_fit_region(surface_samples *found, const view_set *photos);

/* Makes `box` the region, but cuts it off far beyond the fitted one, lest all the cells be spent on
 * empty space. */
void surface_samples_trim_box(surface_samples *found, vlp_bounds box);

/* Takes islands out of both the samples and the depth maps. */
void islands_remove(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                    surface_samples *found);
