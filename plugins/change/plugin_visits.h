/* Loads the photographs of the two visits. */
#ifndef CHANGE_PLUGIN_VISITS_H
#define CHANGE_PLUGIN_VISITS_H

#include "inquiry.h"

static const char EARLIER[] = "scene/views";

/* Loads, casts and probes the input "views". */
void visits_load_later(inquiry *work, vlp_stage stage, const packed_scene *scene);

/* The same for those photographs that the scene remembers, and that are of use to a later view. */
void visits_load_earlier(inquiry *work, vlp_stage stage, const packed_scene *scene, bool wanted);

#endif
