/* Loads sets of views into an album. */
#ifndef RECONSTRUCT_PLUGIN_ALBUM_H
#define RECONSTRUCT_PLUGIN_ALBUM_H

#include "album.h"
#include "plugin_roll.h"

/* Reduces the photographs by the parameter "shrink", or if that is "auto" by the least factor at
 * which they are of a usual size and `bytes_per_pixel` fit in memory. */
void album_load(vlp_machine *machine, vlp_stage stage, const roll *shots, size_t bytes_per_pixel,
                album *photos);

/* The parameter "box" relative to the album's origin, or all of space. False, with the machine's
 * status set, if it is no box. */
bool album_region(vlp_machine *machine, const album *photos, bounds *region, bool *given);

#endif
