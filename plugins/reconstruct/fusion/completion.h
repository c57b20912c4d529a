/* The steps of fusion that make a draft complete: guessed surfaces, and a background. */
#pragma once

#include "state.h"

/* Gives the unknown pixels of `maps` guessed planes, and samples those for the layout. */
void completion_guess(fusion_state *work, vlp_stage stage, const depth_maps *maps);
/* Splits the trees about the guesses. */
void completion_split(fusion_state work, vlp_stage stage);
/* The most memory that the next function takes. */
size_t completion_background_bytes(const fused_scene *scene);
/* Sets the scene's background, once its cells have been learned. */
void completion_gather_background(fusion_state *work, vlp_stage stage);
