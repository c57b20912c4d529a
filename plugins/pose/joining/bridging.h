/* Posing a view that sees too few points, from the matches themselves. Its best pair with a posed
 * view gives all but the length of their baseline, and other pairs, or a few points, give that. In
 * a flight, so does the ground, where it is flat. */
#pragma once

#include "../model/model.h"

/* False if they leave the pose in doubt. It only reads the model. */
bool bridge_view(const sparse_model *model, int view, camera_pose *pose);
