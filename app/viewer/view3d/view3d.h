/* The canvas in 3D. It shows every visible scene, mesh, cloud and slice through the focus's orbit.
 */
#pragma once

#include "app/host/probes/ray_probe.h"
#include "app/viewer/canvas/canvas.h"
#include "render/model_pass.h"

/* All that a picture of some layers depends on, so that it is redrawn only when its key changes. */
typedef struct vlp_redraw_key {
    uint64_t content; /* a hash of the layers and their looks, the clip box and the backend; 0 for
                         no layer */
    vlp_orbit orbit;
    int width, height; /* of the canvas, in pixels */
} vlp_redraw_key;

typedef struct vlp_scene_frames {
    vlp_redraw_key shown, asked;
    double shown_coarseness, asked_coarseness; /* canvas pixels to one rendered pixel */
    int serial;                                /* counts the frames shown */
    GPtrArray *jobs;                           /* that draw `asked`; or NULL */
    bool failed;                               /* `asked` could not be drawn */
    bool starved; /* a frame has failed since the last full one, as for want of memory */
    gint64 moved_us;
    double ms_per_pixel;
} vlp_scene_frames;

typedef struct vlp_geometry_frames {
    vlp_model_pass pass;
    vlp_redraw_key shown;
    bool failed; /* `shown` could not be drawn */
} vlp_geometry_frames;

/* Looking through a photograph's camera. */
typedef struct vlp_through_camera {
    vlp_value *views; /* NULL while the orbit is the user's own */
    int64_t view, asked;
    vlp_photo_mode photo_mode;
    vlp_texture photograph; /* of `view`, once it is read */
} vlp_through_camera;

typedef struct vlp_inspection {
    vlp_value *scene, *views; /* the second may be NULL; both are while nothing is inspected */
    double origin[3], direction[3];
    GArray *crossings, *witnesses;
    int cell; /* an index of `crossings`, or -1 */
    vlp_mixture mixture;
} vlp_inspection;

typedef struct vlp_spot {
    bool exists;
    double at[3];
} vlp_spot;

/* What the view keeps on the GPU for one layer. */
typedef struct vlp_drawable {
    vlp_model model;    /* of a mesh or points, in the local frame of the layer's framing */
    int model_revision; /* the layer's revision that the model is of, or is about to be */
    bool is_of_preview;
    vlp_orbit first_orbit; /* that a set was last given by its framing */
    vlp_scene_picture picture;
    int picture_serial; /* of the frame that the picture belongs to */
    vlp_look picture_look;
    bool picture_has_background;
} vlp_drawable;

typedef struct vlp_view3d {
    vlp_document *document;
    vlp_canvas *canvas;
    vlp_view3d_pass pass;
    vlp_scene_frames scenes;
    vlp_geometry_frames geometry;
    GHashTable *drawables; /* of vlp_drawable, by the layer's id */
    vlp_eye eye; /* that the canvas shows, which lags behind the orbit while scenes are drawn */
    vlp_spot pointed, pivot; /* the surface under the pointer, now and at the last press */
    bool flies, is_second_click;
    gint64 flown_us; /* when a key last moved the eye, or 0 */
    int held_face;   /* 1 + the face of the clip box that is being dragged, or 0 */
    vlp_through_camera through;
    vlp_inspection inspection;
    int inspection_serial; /* of the last one asked for */
    bool shows_whole_ray;
    bool shows_cell;   /* in place of the plot, where there is no room for both */
    bool inspects_low; /* on the canvas, so that the inspector goes to the top */
} vlp_view3d;

static inline vlp_drawable *vlp_drawable_of(const vlp_view3d *view3d, const vlp_layer *layer) {
    return vlp_layer_entry(view3d->drawables, layer, sizeof(vlp_drawable));
}

/* draw.c: `has_keys` says that no field or dialog is taking the keyboard. */
void vlp_view3d_draw(vlp_view3d *view3d, vlp_layer *focus, const vlp_pointer *pointer,
                     bool has_keys);

/* world.c */
bool vlp_view3d_init(vlp_view3d *view3d, vlp_canvas *canvas, GError **error);
void vlp_view3d_clear(vlp_view3d *view3d);
/* Lets go of a layer that is about to be removed, or with NULL of all layers. */
void vlp_view3d_forget(vlp_view3d *view3d, const vlp_layer *layer);
/* Turns to the layer's orbit. A layer in the same world as the last one takes over that view. */
void vlp_view3d_adopt(vlp_view3d *view3d, vlp_layer *layer);
void vlp_view3d_fit(vlp_view3d *view3d, vlp_layer *focus);

/* camera.c */
/* Gives the point's place in the window. False for a point behind the eye. */
bool vlp_view3d_project(const vlp_view3d *view3d, const double point[3], vlp_point *place);
/* The direction in the world through that place, scaled to a z of 1 in the eye's frame. */
void vlp_view3d_ray(const vlp_view3d *view3d, vlp_point place, double direction[3]);

/* rows.c */
/* Makes the nearest row current, and turns its scene's camera and any review to it. */
void vlp_rows_go_to(vlp_view3d *view3d, vlp_layer *table, int64_t row);
void vlp_rows_show_photograph(vlp_document *document, vlp_layer *views, int64_t view);
/* Goes from the selected table to the best photograph of its row, or from a photograph back. */
void vlp_rows_cross_over(vlp_document *document);

/* redraw_key.c: the key of the visible layers of those kinds. */
vlp_redraw_key vlp_redraw_key_of(const vlp_canvas *canvas, const vlp_orbit *orbit, uint32_t kinds);
bool vlp_redraw_key_equal(const vlp_redraw_key *a, const vlp_redraw_key *b);

/* scene_render.c */
/* Asks for a frame if one is due. Gives the orbit of the frame that can be drawn now. */
const vlp_orbit *vlp_scenes_update(vlp_view3d *view3d, const vlp_orbit *orbit);
void vlp_scenes_cancel(const vlp_view3d *view3d);
/* Whether a finer frame is still to come. */
bool vlp_scenes_are_refining(const vlp_view3d *view3d);

/* scenes.c */
/* Whether it is a visible scene with a part in the last frame. */
bool vlp_scene_is_drawn(const vlp_view3d *view3d, const vlp_layer *layer);
void vlp_scenes_draw(vlp_view3d *view3d, bool translucent);
/* The depths at the ends of the depth look's colours. */
vlp_range vlp_scene_depths(const vlp_view3d *view3d, const vlp_layer *scene);
int vlp_look_colour_map(vlp_look look);

/* geometry.c */
void vlp_geometry_load(vlp_view3d *view3d);
void vlp_geometry_draw(vlp_view3d *view3d, const vlp_orbit *orbit);

/* slices.c */
void vlp_slices_draw(vlp_view3d *view3d);

/* steering.c */
void vlp_steer(vlp_view3d *view3d, vlp_layer *focus, const vlp_pointer *pointer, bool has_keys);
typedef enum vlp_side { VLP_TOP, VLP_FRONT, VLP_SIDE } vlp_side;
/* Asked again, it looks from the opposite side. */
void vlp_steer_to_side(vlp_view3d *view3d, vlp_layer *focus, vlp_side side);

/* frusta.c */
/* The sets of views whose cameras are drawn, as values. */
GPtrArray *vlp_frusta_sets(const vlp_document *document);
void vlp_frusta_draw(const vlp_view3d *view3d, const vlp_layer *focus);
/* Names the camera under the pointer, and looks through it on a click. False if there is none. */
bool vlp_frusta_point(vlp_view3d *view3d, const vlp_layer *focus, const vlp_pointer *pointer);

/* through_camera.c: an index beyond the set stands for its nearest view. */
void vlp_through_camera_enter(vlp_view3d *view3d, vlp_value *views, int64_t view);
void vlp_through_camera_leave(vlp_view3d *view3d);
void vlp_through_camera_draw(vlp_view3d *view3d);

/* clip.c */
void vlp_clip_toggle(vlp_document *document, const vlp_layer *focus);
/* Moves the face that the pointer holds, and says whether it holds one. */
bool vlp_clip_drag(vlp_view3d *view3d, const vlp_pointer *pointer);
void vlp_clip_draw(const vlp_view3d *view3d);

/* ruler.c */
/* Moves `pointed` to a measurement's corner, a tie point or a camera, if one is near the pointer,
 * and makes it the next corner on a click. */
void vlp_ruler_follow(vlp_view3d *view3d, const vlp_layer *focus, const vlp_pointer *pointer);
void vlp_ruler_draw(const vlp_view3d *view3d);

/* inspection.c */
void vlp_inspect_place(vlp_view3d *view3d, const vlp_layer *scene, vlp_point place);
/* Turns to another crossing of the same ray. */
void vlp_inspect_cell(vlp_view3d *view3d, int cell);
void vlp_inspection_close(vlp_view3d *view3d);
/* About where rays stop in the inspected cell. */
void vlp_inspection_point(const vlp_inspection *inspection, double point[3]);
void vlp_inspection_draw_ray(const vlp_view3d *view3d);
