/* Finds views by the names that another file gives them: whole, or with no folders or extension. */
#pragma once

#include "scene/cameras/views.h"

/* It lasts as long as no view is added. */
GHashTable *vlp_named_views_new(const vlp_views *views);
/* NULL if no view has that name, or if several do. */
const vlp_view *vlp_named_views_find(GHashTable *named, const char *name);
