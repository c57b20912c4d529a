/* Growing tracks. Threads propose and the leader decides in a fixed order, so the result does not
 * depend on them. */
#pragma once

#include "model.h"

/* Gives the free nodes of posed views to their neighbours' points, where they fit. */
void tracks_extend(sparse_model *model, view_group views);

/* Triangulates the nodes that are still free with their free neighbours. */
void tracks_create(sparse_model *model, view_group views);

/* Joins points that are matched with one another, where one place fits both. */
void tracks_merge(sparse_model *model);

/* The point of a node's neighbour in the strongest pair that has one, other than its own; or NONE.
 */
int32_t point_of_neighbours(const sparse_model *model, int32_t node);
