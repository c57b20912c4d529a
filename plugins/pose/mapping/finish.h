/* The last adjustments, which decide how accurate the poses are. */
#pragma once

#include "../model/refinement.h"

/* Adjusts all views on nearly all points, with errors judged by the measured noise. It frees the
 * lenses by steps up to `most`, and keeps a step only if the photographs bear it out. Gives the
 * freedom that was kept. */
lens_freedom model_finish(sparse_model *model, lens_freedom most);

/* One more such adjustment, as after priors were added. */
void model_polish(sparse_model *model, lens_freedom freedom);
