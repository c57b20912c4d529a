/* The steps of fusion that make a draft complete: guessed surfaces, and a background. */
#pragma once

#include "../guess/guess.h"
#include "state.h"

/* Samples the guesses for the layout, and releases them. */
void completion_start(fusion_state *work, const guesses *found);
/* Splits the trees about the guesses. */
void completion_split(fusion_state work, vlp_stage stage);
/* The most memory that the next function takes. */
size_t completion_background_bytes(const fused_scene *scene);
/* Sets the scene's background, once its cells have been learned. */
void completion_gather_background(fusion_state *work, vlp_stage stage);
