/* The report's pictures: parts of a view, upright and small enough to lie within the page. */
#pragma once

#include "app/host/findings/sighting.h"
#include "scene/array.h"

/* A part of a view, as it is shown. */
typedef struct vlp_figure {
    const vlp_camera *camera;
    vlp_patch patch;
    int quarter_turns; /* clockwise */
    int side;          /* the longer one, in pixels at most */
} vlp_figure;

/* Opaque bytes of RGBA, within that side. Reals run from 0 to 1. */
vlp_array vlp_picture_reduced(const vlp_array *picture, int side);

/* The whole view. */
vlp_figure vlp_figure_of(const vlp_camera *camera, int quarter_turns, int side);
/* Where a patch of the view lies in the figure, whose sides run from 0 to 1. */
vlp_patch vlp_figure_place(const vlp_figure *figure, vlp_patch patch);
/* A data: URL. Both pictures cover the whole view at any resolution, and hold bytes. It is hatched
 * where `known`, which is RGBA or NULL, is transparent. */
char *vlp_figure_url(const vlp_figure *figure, const vlp_array *picture, const vlp_array *known,
                     GError **error);
