/* Loads sets of views into an album. */
#ifndef RECONSTRUCT_PLUGIN_ALBUM_H
#define RECONSTRUCT_PLUGIN_ALBUM_H

#include "album.h"

#include <voxloupe/machine.h>

/* The factor by which to reduce the photographs: the parameter "shrink", or if that is "auto" the
 * least at which they are of a usual size and `bytes_per_pixel` fit in memory. */
int album_choose_shrink(vlp_run *run, size_t bytes_per_pixel);

/* From the input "views". */
void album_load(vlp_machine *machine, vlp_stage stage, int shrink, album *photos);

/* The parameter "box" relative to the album's origin, or all of space. False, with the machine's
 * status set, if it is no box. */
bool album_region(vlp_machine *machine, const album *photos, bounds *region, bool *given);

#endif
