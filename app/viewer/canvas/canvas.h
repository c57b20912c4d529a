/* The part of the window that shows the layers, and what its 2D and 3D views share: the layers'
 * pages as textures, their levels, and the boxes and words that lie over them. */
#pragma once

#include "app/ui/ui.h"
#include "app/viewer/model/document/document.h"
#include "render/paint.h"
#include "render/sampler.h"

typedef struct vlp_canvas {
    vlp_document *document;
    vlp_window window;
    vlp_painter painter;
    vlp_sampler sampler;
    vlp_interop *interop;
    GHashTable *pages;    /* of vlp_page, by the layer's id */
    const char *transfer; /* static text that names the way by which a result last reached GL */
    char readout[VLP_LINE_BYTES];    /* where the pointer is, or a hint */
    char values[4 * VLP_LINE_BYTES]; /* of the layers under the pointer, a line each */
} vlp_canvas;

/* canvas.c */
/* Opens the window. It must be closed even after a failure. */
bool vlp_canvas_open(vlp_canvas *canvas, int width, int height, GError **error);
/* Lets go of what refers to the document's devices, which must then still exist. */
void vlp_canvas_clear(vlp_canvas *canvas);
/* The layer's entry in a table by id, which starts as that many zero bytes. */
void *vlp_layer_entry(GHashTable *table, const vlp_layer *layer, size_t bytes);
/* Drops the layer's entry, or with NULL all entries. */
void vlp_layer_entry_drop(GHashTable *table, const vlp_layer *layer);
/* The page as it was last loaded. Its textures have no names until then. */
vlp_page *vlp_canvas_page(const vlp_canvas *canvas, const vlp_layer *layer);

/* upload.c */
typedef struct vlp_upload {
    vlp_buffer *buffer;
    vlp_texture *texture;
    vlp_filter filter;
    vlp_kind kind;
    vlp_slice slice;
    int plane; /* 0 for all but sites */
} vlp_upload;

/* Loads one to three textures at once. Gives the name of the way that they took, or NULL on
 * failure. */
const char *vlp_canvas_upload(vlp_canvas *canvas, const vlp_upload *uploads, size_t count,
                              GError **error);

/* pages.c: brings the layer's page up to date, at once or through a task. */
void vlp_canvas_show_page(vlp_canvas *canvas, vlp_layer *layer);

/* levels.c */
/* Samples a volume before its levels are fitted, and may choose the slice to show first. */
void vlp_levels_measure_volume(vlp_canvas *canvas, vlp_layer *layer);
/* Fits what the user has not set to a page that has just been loaded. */
void vlp_levels_fit(vlp_canvas *canvas, vlp_layer *layer);

/* boxes.c: each draws the boxes of the visible tables that belong there. */
void vlp_boxes_draw_in_3d(const vlp_canvas *canvas, const vlp_camera *eye, const vlp_layer *focus);
void vlp_boxes_draw_on_photograph(const vlp_canvas *canvas, const vlp_layer *views, vlp_rect place);

/* captions.c */
/* Starts the marks that lie on the part of `place` within the canvas, and gives that part. */
vlp_rect vlp_marks_begin(const vlp_canvas *canvas, vlp_rect place);
/* Writes the text in the upper left or right corner of that part. */
void vlp_caption(const vlp_canvas *canvas, vlp_rect place, bool at_right, const char *text);
/* Names the photograph that lies at `place`, and the stand-in that hides it. */
void vlp_caption_photograph(const vlp_canvas *canvas, const vlp_layer *views, vlp_rect place);
/* The key to the layer's colour map, if it has one, at the foot of `place`. */
void vlp_caption_legend(const vlp_canvas *canvas, vlp_rect place, const vlp_layer *layer);
/* The same for any colours. `unit` may be NULL. */
void vlp_caption_ramp(const vlp_canvas *canvas, vlp_rect place, const vlp_paint *paint,
                      const char *name, const char *unit);
/* Says why the selected table shows no boxes, if it shows none. */
void vlp_caption_table(const vlp_canvas *canvas);
