/* The dialog that chooses files to open, or a place to save. */
#pragma once

#include "app/viewer/base/film.h"
#include "app/viewer/model/files/files.h"

enum { VLP_PATH_BYTES = 4096 };

/* Why the dialog is open. */
typedef enum vlp_file_action {
    VLP_NO_FILE_ACTION,
    VLP_TO_OPEN,
    VLP_TO_CHOOSE, /* the file of a parameter */
    VLP_TO_EXPORT,
    VLP_TO_SAVE_SESSION,
    VLP_TO_SAVE_PICTURE,
    VLP_TO_SAVE_MEASUREMENTS,
    VLP_TO_SAVE_REPORT
} vlp_file_action;

typedef struct vlp_listed {
    char *name;
    char detail[32];
    bool is_folder, is_picked;
    vlp_content content;
} vlp_listed;

typedef struct vlp_browser {
    vlp_document *document;
    vlp_file_action action;
    vlp_link output; /* to export or to report on */
    char *folder;    /* absolute; it stays for the next time */
    GArray *listing; /* of vlp_listed; NULL while the folder is read */
    vlp_content content;
    char name[VLP_PATH_BYTES];
    bool wants_keyboard;
    bool has_just_moved;            /* by a click, whose double must not act in the new folder */
    vlp_film film;                  /* as the user is setting it; its size starts as 0 */
    int canvas_size[2];             /* in pixels */
    char *picture_path;             /* where the loop is to save that film, or NULL */
    char *problem;                  /* why the last choice was refused, or NULL */
    char *replacing;                /* the path that the user has been warned of, or NULL */
    const vlp_parameter *parameter; /* whose file is being chosen, or was */
    char *chosen_path;              /* until that parameter's widget takes it; or NULL */
} vlp_browser;

/* dialog.c */
void vlp_browser_draw(vlp_browser *browser);

/* film_options.c: two lines of the dialog. */
void vlp_film_options_draw(vlp_browser *browser);

/* file_actions.c */
/* `layer` is the one to export or to report on, or NULL. */
void vlp_browser_open(vlp_browser *browser, vlp_file_action action, const vlp_layer *layer);
/* Starts in the folder of `path`, the parameter's present file, unless that is "". */
void vlp_browser_choose(vlp_browser *browser, const vlp_parameter *parameter, const char *path);
void vlp_browser_close(vlp_browser *browser);
char *vlp_browser_typed_path(const vlp_browser *browser);
/* Acts on what was typed or picked, and closes the browser unless there is a problem. */
void vlp_browser_accept(vlp_browser *browser);
/* Saves the session where it was saved last, or else where the user will say. */
void vlp_browser_save_session(vlp_browser *browser);

/* listing.c: a task reads the folder, so its listing appears later. */
void vlp_browser_go_to(vlp_browser *browser, const char *folder);
