/* The viewer as its loop sees it. Only the files in this folder see all the parts at once. */
#pragma once

#include "app/viewer/panels/properties/properties.h"
#include "app/viewer/viewer.h"

typedef struct vlp_filming {
    char *path; /* NULL unless pictures are being saved */
    vlp_film film;
    vlp_offscreen target;
    vlp_sheet *marks;
    int focus;     /* a layer's id */
    GArray *stops; /* of vlp_orbit */
    int frame;     /* the one that is being drawn */
} vlp_filming;

struct vlp_viewer {
    const vlp_viewer_request *request;
    vlp_document document;
    vlp_canvas canvas;
    vlp_view3d view3d;
    vlp_browser browser;
    vlp_sidebar sidebar;
    vlp_filming filming;
    char *cache_folder, *state_folder; /* NULL unless a user is at the window */
    bool shows_shortcuts;
    float toolbar_height;
    bool place_is_due; /* the requested slice, view or row has yet to be shown */
};

/* run.c: whether it will draw something new without any input. */
bool vlp_viewer_is_busy(const vlp_viewer *viewer);

/* frame.c */
void vlp_frame_draw(vlp_viewer *viewer);
/* What the canvas shows, with no cards. */
void vlp_frame_draw_view(vlp_viewer *viewer, vlp_rect canvas, const vlp_pointer *pointer);
bool vlp_frame_save(const vlp_viewer *viewer, vlp_rect area, const char *path, GError **error);
bool vlp_viewer_has_dialog(const vlp_viewer *viewer);

/* filming.c */
/* Starts on the browser's film. */
void vlp_filming_start(vlp_viewer *viewer, const char *path);
void vlp_filming_stop(vlp_viewer *viewer);
/* Works on the next picture, and shows it on the canvas. */
void vlp_filming_draw(vlp_viewer *viewer, vlp_rect canvas);
void vlp_filming_draw_progress(vlp_viewer *viewer);

/* events.c */
/* Ends the wait for events. Any thread may call it. */
void vlp_events_wake(void);
void vlp_events_start(void);
void vlp_events_stop(void);
/* Handles the events that have come, after waiting that long for the first, and says whether any
 * came from the user. */
bool vlp_events_take(vlp_viewer *viewer, int wait_ms);

/* piped_paths.c */
typedef struct vlp_piped_paths vlp_piped_paths;
vlp_piped_paths *vlp_piped_paths_start(void);
void vlp_piped_paths_stop(vlp_piped_paths *piped);

/* keys.c */
void vlp_keys_press(vlp_viewer *viewer, SDL_Keysym key);

/* trace.c: describes the last frame in a file; docs/architecture.md has its content. */
void vlp_trace_write(const vlp_viewer *viewer, const char *path, bool settled, bool busy);

/* place.c: once the files are open and the run is over, goes to the slice, view or row asked for.
 */
void vlp_viewer_go_to_requested_place(vlp_viewer *viewer);
