/* Chooses the later views that are asked about one another's changes. */
#ifndef CHANGE_PLUGIN_VOTERS_H
#define CHANGE_PLUGIN_VOTERS_H

#include "inquiry.h"

/* Fills `partners`, from the views that are neither silent nor the scene's own photographs. */
void choose_voters(inquiry *work, vlp_stage stage);

#endif
