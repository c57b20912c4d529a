/* Draws points and lines of the world over the canvas, as the scene's camera or a photograph's lens
 * sees them. Its points are in the camera's frame. */
#pragma once

#include "app/viewer/canvas/canvas.h"

typedef struct vlp_projection {
    const vlp_camera *camera;
    vlp_rect place;   /* of its picture in the window */
    double reach;     /* the tangent up to which rays are drawn */
    float line_width; /* in the window's units */
    const char *name; /* of its photograph, or NULL for the scene's own camera */
} vlp_projection;

vlp_projection vlp_projection_in_3d(const vlp_canvas *canvas, const vlp_camera *eye);
/* Of the photograph of the set that is shown, which lies at `place`. */
vlp_projection vlp_projection_of_photograph(const vlp_canvas *canvas, const vlp_layer *set,
                                            vlp_rect place);
/* False if the point is out of the lens's reach. */
bool vlp_projection_place(const vlp_projection *eye, const double point[3], vlp_point *place);
void vlp_projection_line(const vlp_projection *eye, const double from[3], const double to[3],
                         uint32_t colour, float opacity, float width);

/* measurements.c: these take points of the world. */
/* `next` is where the open measurement's next corner would be, or NULL. */
void vlp_measurements_draw(const vlp_canvas *canvas, const vlp_projection *eye, const double *next);
/* The corner of a measurement that lies under the pointer, or NULL. */
const double *vlp_measurements_corner_under(const vlp_canvas *canvas, const vlp_projection *eye,
                                            const vlp_pointer *pointer);
