/* Which way is up. No one cue can be trusted, so this finds the direction that suits them best:
 * - cameras are seldom rolled, and more often upright than not;
 * - those that are not upright look down;
 * - they move mostly on the level;
 * - GPS, if there is any, should fit, on the map and in height.
 * Each cost is the logarithm of a spread, so a cue that fits sharply outweighs one that drifts. */
#pragma once

#include "../model/model.h"

/* `fixes` lead from views' centres to their GPS positions, and may be none. */
void estimate_up(const sparse_model *model, const point_match *fixes, int fix_count, double up[3]);

/* The similarity that takes `up` to z, and fits the fixes on the map and in their mean height. */
similarity level_fit(const point_match *fixes, int count, const double up[3]);

/* The rotation that takes `up` to z, and `right` as near to x as that allows. */
void levelling_rotation(const double up[3], const double right[3], double rotation[9]);
