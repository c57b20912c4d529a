/* The frame of a new model: that of its control points, or else of its positions, or else one of
 * its own with z up. */
#pragma once

#include "control.h"

/* Gives whether the model now lies in the frame of the input's positions and control, in metres. */
bool model_choose_frame(sparse_model *model, const view_list *views, const ground_control *control,
                        lens_freedom freedom);
