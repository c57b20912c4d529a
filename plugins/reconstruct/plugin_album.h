/* Loads sets of views into an album. */
#ifndef RECONSTRUCT_PLUGIN_ALBUM_H
#define RECONSTRUCT_PLUGIN_ALBUM_H

#include "album.h"
#include "plugin_roll.h"

typedef struct album_needs {
    size_t bytes_per_pixel;
    /* Both are 0 for an album that is to be matched, which also gets its views' depth images. */
    int longest_side;
    const double *origin;
    /* If set, it may read and alter each photograph while that is on the CPU. */
    void (*inspect)(void *context, int index, const album_view *view, uint32_t *colours);
    void *context;
} album_needs;

/* Reduces the photographs by the parameter "shrink", or if that is "auto" by the least factor at
 * which they are of a usual size and fit in memory. */
void album_load(vlp_machine *machine, vlp_stage stage, const roll *shots, album_needs needs,
                album *photos);

/* The parameter "box" relative to the album's origin, or all of space. False, with the machine's
 * status set, if it is no box. */
bool album_region(vlp_machine *machine, const album *photos, bounds *region, bool *given);

#endif
