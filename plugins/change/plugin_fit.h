/* Makes sure that the later poses are in the scene's frame. */
#ifndef CHANGE_PLUGIN_FIT_H
#define CHANGE_PLUGIN_FIT_H

#include "inquiry.h"

/* Fails if the views do not fit. If only a few do not, it warns, silences them and makes their
 * chances unknown. */
void check_fit(inquiry *work);

#endif
