/* The canvas in 2D: a page of the focus with its overlays, alone or against another layer. */
#pragma once

#include "app/viewer/canvas/canvas.h"

/* A part of the canvas, and what it shows. */
typedef struct vlp_pane {
    vlp_rect area, place; /* the page's height is negative if its first row is at the bottom */
    const vlp_layer *base;
    const vlp_layer *only, *except; /* of the base and its overlays; each may be NULL */
    const vlp_layer *chosen; /* drawn whatever its tick, and with no other that covers; or NULL */
    float opacity;           /* of the layer that is compared, or 0 for its own */
} vlp_pane;

/* `column` is negative where the pointer is on none. */
typedef struct vlp_pixel {
    int column, row;
} vlp_pixel;

static inline bool vlp_rect_holds(vlp_rect area, const vlp_pointer *pointer) {
    return pointer->x >= area.x && pointer->x < area.x + area.width && pointer->y >= area.y &&
           pointer->y < area.y + area.height;
}

/* draw.c */
void vlp_view2d_draw(vlp_canvas *canvas, vlp_layer *base, const vlp_pointer *pointer);
/* Parts the canvas between the two, which start as all of it. */
void vlp_panes_split(const vlp_canvas *canvas, float aspect, vlp_pane panes[2]);

/* change.c: the change that is under review, before and after. */
void vlp_change_draw(vlp_canvas *canvas, const vlp_pointer *pointer);

/* ruler.c: draws the measurements on a posed photograph, and takes the clicks that make them. */
void vlp_photo_ruler_draw(vlp_canvas *canvas, const vlp_pane *pane, const vlp_pointer *pointer);

/* zoom.c */
void vlp_zoom_steer(vlp_image_view *view, vlp_rect area, const vlp_pointer *pointer);
vlp_rect vlp_zoom_place(const vlp_image_view *view, vlp_rect area, bool upwards);
/* Zooms until each element covers one pixel of the display. */
void vlp_zoom_to_pixels(vlp_canvas *canvas);

/* match.c: the pixel of the other pane that shows the same point, by a disparity if there is one.
 */
vlp_pixel vlp_match_find(const vlp_canvas *canvas, const vlp_pane *from, const vlp_pane *to,
                         vlp_pixel pixel);

/* readout.c */
/* Gives how many numbers the layer's page has there: its channels, or a site's indices. */
int vlp_readout_probe(const vlp_canvas *canvas, const vlp_layer *layer, vlp_pixel pixel,
                      double numbers[4]);
/* Adds a line for the base and for each overlay, hidden ones too. */
void vlp_readout_list(const vlp_canvas *canvas, const vlp_layer *base, vlp_pixel pixel,
                      GString *lines);
/* Writes the pixel's place, or else a hint, for the status bar. */
void vlp_readout_place(vlp_canvas *canvas, const vlp_layer *base, vlp_pixel pixel);

/* photo_toggle.c: swaps a photograph and its stand-in. Both do nothing if the base has none. */
void vlp_photo_toggle(const vlp_document *document, const vlp_layer *base);
void vlp_photo_toggle_draw(const vlp_document *document, const vlp_layer *base);
