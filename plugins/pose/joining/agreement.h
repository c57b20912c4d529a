/* Whether poses agree with the matches of their pairs. That test uses matches that no point does,
 * and so catches a view that was posed by a repeated pattern. */
#pragma once

#include "../model/model.h"

/* The share of a view's matches with posed views that lie on their epipolar lines, if it has this
 * lens and pose. Only its strongest few pairs are asked, as false ones may be many but are mostly
 * weak. */
double view_agreement(const sparse_model *model, int view, const vlp_camera *lens,
                      const camera_pose *pose);

/* Takes the pose from each view that too few points hold, or that its matches deny. Gives their
 * number. */
int drop_doubtful_views(sparse_model *model);

/* Below this share a pose is denied. */
static const double LEAST_AGREEMENT = 0.35;
/* Fewer points than this do not confirm a pose. */
enum { LEAST_POINTS_OF_A_VIEW = 12 };
