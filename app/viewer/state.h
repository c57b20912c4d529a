/* The viewer's state, and the parts that work on it. All of it belongs to the interface's thread.
 */
#ifndef VLP_APP_VIEWER_STATE_H
#define VLP_APP_VIEWER_STATE_H

#include "app/ui/ui.h"
#include "app/viewer/layer.h"
#include "app/viewer/tasks.h"
#include "app/viewer/viewer.h"
#include "render/sampler.h"
#include "render/stage.h"

enum { VLP_AUTOMATIC_INPUT = 0, VLP_NO_INPUT = -1, VLP_PATH_BYTES = 4096, VLP_LINE_BYTES = 512 };

/* What the user has filled in for one operation. */
typedef struct vlp_form {
    const vlp_declaration *operation;
    int inputs[VLP_MAX_PORTS]; /* a layer's id, VLP_AUTOMATIC_INPUT or VLP_NO_INPUT */
    bool wanted[VLP_MAX_PORTS];
    vlp_settings settings;
    GArray *metrics; /* of vlp_metric, from its last run; NULL if that failed */
} vlp_form;

typedef struct vlp_notice {
    vlp_tone tone;
    char *text;
} vlp_notice;

/* Pictures of one size share a pan and zoom, so that the user can flick between them. */
typedef struct vlp_image_view {
    int width, height;
    bool moved; /* else it fits the canvas */
    float zoom, centre_x, centre_y;
} vlp_image_view;

typedef struct vlp_scene_frame {
    int layer; /* its id, or 0 */
    vlp_orbit orbit;
    int backend;
    int width, height; /* of the canvas, in pixels */
    int coarseness;    /* canvas pixels to one rendered pixel */
} vlp_scene_frame;

typedef struct vlp_scene_view {
    vlp_scene_frame shown, asked;
    vlp_job *job; /* that draws `asked` */
    bool failed;  /* `asked` could not be drawn */
    bool starved; /* a frame has failed since the last full one, as for want of memory */
    gint64 moved_us;
    double ms_per_pixel;
    vlp_texture image, depth, visibility;
} vlp_scene_view;

typedef struct vlp_mesh_frame {
    int layer; /* its id, or 0 */
    vlp_orbit orbit;
    vlp_up up;
    bool clay;
    int width, height; /* of the canvas, in pixels */
} vlp_mesh_frame;

typedef struct vlp_mesh_view {
    vlp_stage stage;
    vlp_mesh_frame shown;
    bool failed; /* `shown` could not be drawn */
} vlp_mesh_view;

typedef struct vlp_status_line {
    char activity[VLP_LINE_BYTES]; /* the last computation, or empty */
    char readout[VLP_LINE_BYTES];  /* what lies under the pointer */
    vlp_viewer_report report;
} vlp_status_line;

struct vlp_viewer {
    const vlp_registry *registry;
    const vlp_viewer_request *request;
    vlp_window window;
    vlp_painter painter;
    vlp_sampler sampler;
    vlp_interop *interop;
    vlp_runtime *runtime;
    vlp_tasks *tasks;

    vlp_layers layers;
    int selected; /* a layer's id, or 0; its base fills the canvas */
    vlp_image_view image_view;
    vlp_scene_view scene_view;
    vlp_mesh_view mesh_view;

    vlp_form *forms; /* as the registry's operations, and then a zeroed one */
    int form;
    bool form_is_chosen;           /* by the user */
    bool slice_is_due;             /* the requested one, once the run is over */
    int backend;                   /* a vlp_backend or VLP_AUTO_BACKEND */
    const vlp_declaration *queued; /* to run once the files are open */
    vlp_job *job;                  /* the user's, while it runs */

    char path[VLP_PATH_BYTES];
    bool path_wants_keyboard;
    GArray *notices; /* of vlp_notice */
    GError *failure; /* the first */
    vlp_status_line status;
    bool closing;
};

/* files.c */
void vlp_viewer_open(vlp_viewer *viewer, const char *path, bool select);

/* selection.c */
vlp_layer *vlp_viewer_selected(const vlp_viewer *viewer);
/* The base layer that fills the canvas, or NULL. */
vlp_layer *vlp_viewer_focus(const vlp_viewer *viewer);
void vlp_viewer_select(vlp_viewer *viewer, const vlp_layer *layer);
void vlp_viewer_select_next(vlp_viewer *viewer, int step);
void vlp_viewer_remove(vlp_viewer *viewer, vlp_layer *layer);

/* offers.c */
/* Turns to the operation that suits the selection best, unless the user's choice takes it. */
void vlp_viewer_offer(vlp_viewer *viewer);
/* Whether it could run now, with the base layer that is shown as its first input. */
bool vlp_form_suits_focus(const vlp_viewer *viewer, const vlp_form *form);

/* inputs.c */
/* A file does not say what its numbers mean, so it can be read again as the kind that a port wants.
 */
bool vlp_layer_can_serve(const vlp_layer *layer, const vlp_port *port);
int vlp_required_input_count(const vlp_declaration *operation);
/* The layer for each input, or NULL. False if a required one has none. */
bool vlp_form_inputs(const vlp_viewer *viewer, const vlp_form *form,
                     vlp_layer *inputs[VLP_MAX_PORTS]);

/* upload.c */
/* Gives the transfer's name, or NULL on failure. `plane` is 0 for all but sites. */
const char *vlp_viewer_upload(vlp_viewer *viewer, vlp_buffer *buffer, vlp_kind kind,
                              vlp_slice slice, int plane, vlp_filter filter, vlp_texture *texture,
                              GError **error);

/* pages.c */
/* Brings the layer's page up to date, at once or through a task. */
void vlp_viewer_show_page(vlp_viewer *viewer, vlp_layer *layer);

/* levels.c */
/* It must come before the levels of a volume, and may choose the first slice. */
void vlp_viewer_survey_volume(vlp_viewer *viewer, vlp_layer *layer);
/* For a page that has just been loaded. */
void vlp_viewer_fit_levels(vlp_viewer *viewer, vlp_layer *layer);

/* readout.c */
/* Gives how many numbers the layer's page has there: its channels, or a site's indices. */
int vlp_viewer_probe(const vlp_viewer *viewer, const vlp_layer *layer, int column, int row,
                     double numbers[4]);
void vlp_readout_describe(vlp_viewer *viewer, const vlp_layer *base, int column, int row);
/* For when the pointer is elsewhere. */
void vlp_readout_hint(vlp_viewer *viewer, const vlp_layer *base);

/* operations.c */
void vlp_viewer_make_forms(vlp_viewer *viewer);
void vlp_viewer_free_forms(vlp_viewer *viewer);
void vlp_viewer_start_job(vlp_viewer *viewer);
void vlp_viewer_start_queued(vlp_viewer *viewer);

/* notices.c */
void vlp_viewer_make_notices(vlp_viewer *viewer);
/* A cancellation is no failure, and is passed over. */
void vlp_viewer_fail(vlp_viewer *viewer, const GError *error);
/* `warnings` holds text, or is NULL. */
void vlp_viewer_warn(vlp_viewer *viewer, const GPtrArray *warnings);
void vlp_notices_draw(vlp_viewer *viewer, vlp_rect canvas);

/* status_bar.c */
/* A whole number in full, and any other to six digits. */
char *vlp_number_text(double number);
void vlp_status_note_job(vlp_viewer *viewer, const vlp_job *job);
void vlp_status_bar_draw(vlp_viewer *viewer, vlp_rect area);

/* steering.c */
extern const char VLP_STEERING_HINT[];
void vlp_steer(vlp_layer *layer, vlp_rect canvas, const vlp_pointer *pointer);

/* Each in the file of its name. */
void vlp_layer_panel_draw(vlp_viewer *viewer, vlp_rect area);
void vlp_properties_draw(vlp_layer *layer);
void vlp_operation_panel_draw(vlp_viewer *viewer, vlp_rect area);
void vlp_image_view_draw(vlp_viewer *viewer, vlp_layer *base, const vlp_pointer *pointer);
void vlp_mesh_view_draw(vlp_viewer *viewer, vlp_layer *layer, const vlp_pointer *pointer);
void vlp_scene_view_draw(vlp_viewer *viewer, vlp_layer *scene, const vlp_pointer *pointer);
/* Whether a finer frame is still to come. */
bool vlp_scene_view_is_refining(const vlp_viewer *viewer);
void vlp_frusta_draw(const vlp_viewer *viewer, const vlp_layer *scene, const vlp_camera *eye);
void vlp_keys_press(vlp_viewer *viewer, SDL_Keysym key);

#endif
