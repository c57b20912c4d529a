/* Chooses a scene's region and cell size from the surfels, and covers the region with blocks that
 * are fine only where the views have seen something closely. */
#ifndef RECONSTRUCT_FUSION_LAYOUT_H
#define RECONSTRUCT_FUSION_LAYOUT_H

#include "../album.h"

#include <voxloupe/kernel/tree.h>
#include <voxloupe/machine.h>

/* Each ray looks through the whole list. */
enum { MOST_BLOCKS = 32 };

typedef struct sample {
    vec place;
    float footprint; /* of a pixel */
} sample;

typedef struct survey {
    sample *samples; /* scratch on the CPU */
    size_t count;
    bounds region;
    float footprint; /* the median */
} survey;

typedef struct layout {
    int count;
    vlp_block blocks[MOST_BLOCKS]; /* in the world */
    size_t tree_count;
} layout;

/* Samples the surfels within `region`. Unless it is `fixed`, the region is then fitted to them. */
survey survey_take(vlp_machine *machine, const album *photos, bounds region, bool fixed);

/* `cell_pixels` is how many footprints a cell should span. False if it would take too many trees.
 */
bool layout_plan(vlp_machine *machine, const survey *found, const double origin[3],
                 double cell_size, double cell_pixels, layout *plan);

#endif
