/* Loads the photographs of the two visits and, in voters.c, decides which of them have a vote. */
#pragma once

#include "state/change_state.h"

static const char EARLIER[] = "scene/views";

/* Loads the input "views", predicts its pixels from the scene, and samples each view's surface. */
void visits_load_later(change_state *work, vlp_stage stage, const packed_scene *scene);

/* Fills `later_surface` from the input "later". */
void visits_cast_later_scene(change_state *work, vlp_stage stage);

/* Fills `earlier_neighbours` from the photographs that the scene remembers, if they are `wanted`.
 * Loads and predicts only those that it chose. */
void visits_load_earlier(change_state *work, vlp_stage stage, const packed_scene *scene,
                         bool wanted);

/* Fills `later_neighbours`, from the views that have a vote. The scene's own photographs have none.
 */
void choose_voters(change_state *work, vlp_stage stage);

/* Fails if the later poses are not in the scene's frame. If only a few are not, it warns, takes
 * away their vote and makes their probabilities unknown. */
void check_poses(change_state *work);
