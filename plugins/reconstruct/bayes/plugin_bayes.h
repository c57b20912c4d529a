/* `reconstruct --method bayes`: BOXM2's update and refinement. */
#ifndef BAYES_PLUGIN_BAYES_H
#define BAYES_PLUGIN_BAYES_H

#include <voxloupe/host.h>

/* A block that covers a box, with the parameter "cell-size". If that is "auto", cells follow a
 * pixel's `footprint`, or with NaN its footprint at the box's centre. */
vlp_status bayes_fresh_block(vlp_run *run, const double box[6], double footprint, vlp_block *block);

/* Learns from the input "views" and writes the output "scene". It starts from the input "from" if
 * there is one, and else from the `fresh` blocks. It reads the parameters "passes", "refine" and
 * "shrink". */
vlp_status bayes_reconstruct(vlp_run *run, const vlp_block *fresh, int fresh_count);

#endif
