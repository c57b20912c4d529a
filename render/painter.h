/* Draws on the canvas, a rectangle of the window: rendered scenes and lines here, and layers
 * through render/paint.h. */
#ifndef VLP_RENDER_PAINTER_H
#define VLP_RENDER_PAINTER_H

#include "render/texture.h"
#include "render/window.h"

typedef struct vlp_painter {
    unsigned picture_program, mapped_program, labels_program, sites_program;
    unsigned scene_program, line_program, vertex_array, line_buffer;
    vlp_rect canvas;
    float line_width; /* of the thinnest line that suits the display, in its pixels */
} vlp_painter;

/* How a scene's picture is shaded from its depth. */
typedef struct vlp_scene_light {
    bool lit;
    bool clay;       /* lit, and tinted by height in place of its colours */
    float focal[2];  /* in the picture's pixels */
    float height[4]; /* its product with (x, y, z, 1) in the camera's frame runs from 0 to 1 */
} vlp_scene_light;

/* It lasts as long as the GL context. */
bool vlp_painter_init(vlp_painter *painter, GError **error);
/* Clears the window. Rectangles here are in its units. */
void vlp_painter_begin(vlp_painter *painter, const vlp_window *window, vlp_rect canvas);
/* Runs the program in use over the rectangle. A negative height turns it upside down. */
void vlp_painter_quad(const vlp_painter *painter, unsigned program, vlp_rect place);

/* Fills the canvas. The image was rendered on black. */
void vlp_painter_scene(const vlp_painter *painter, const vlp_texture *image,
                       const vlp_texture *visibility, const vlp_texture *depth,
                       const vlp_scene_light *light);
/* `ends` holds two world points, as double[3], for each line. `depth` is the scene's from the
 * same camera, whose principal point is its centre. `colour` is 0xRRGGBBAA. */
void vlp_painter_lines(const vlp_painter *painter, const vlp_camera *camera,
                       const vlp_texture *depth, const GArray *ends, uint32_t colour);

#endif
