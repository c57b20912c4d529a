/* Draws layers, rendered scenes and lines on the canvas, a rectangle of the window. */
#ifndef VLP_RENDER_PAINTER_H
#define VLP_RENDER_PAINTER_H

#include "render/colour_map.h"
#include "render/sampler.h"
#include "render/window.h"

typedef struct vlp_painter {
    unsigned layer_program, scene_program, line_program, vertex_array, line_buffer;
    vlp_rect canvas;
} vlp_painter;

typedef enum vlp_paint_mode {
    VLP_AS_PICTURE,
    VLP_AS_MAPPED,
    VLP_AS_LABELS,
    VLP_AS_MASK
} vlp_paint_mode;

typedef struct vlp_paint {
    vlp_paint_mode mode;
    int colour_map;
    vlp_range range;
    float opacity;
} vlp_paint;

/* It lasts as long as the GL context. */
bool vlp_painter_init(vlp_painter *painter, GError **error);
/* Clears the window. Rectangles here are in its units. */
void vlp_painter_begin(vlp_painter *painter, const vlp_window *window, vlp_rect canvas);

void vlp_painter_layer(const vlp_painter *painter, const vlp_texture *texture, vlp_rect place,
                       const vlp_paint *paint);
/* Fills the canvas. The image was rendered on black. */
void vlp_painter_scene(const vlp_painter *painter, const vlp_texture *image,
                       const vlp_texture *visibility);
/* `ends` holds two world points, as double[3], for each line. `depth` is the scene's from the
 * same camera, whose principal point is its centre. `colour` is 0xRRGGBBAA. */
void vlp_painter_lines(const vlp_painter *painter, const vlp_camera *camera,
                       const vlp_texture *depth, const GArray *ends, uint32_t colour);

#endif
