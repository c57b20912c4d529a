/* The widgets that the viewer uses, over Dear ImGui. All text is UTF-8 and is shown as it is.
 * A widget's `id` is never shown, and must be unique within the current scope. */
#ifndef VLP_APP_UI_UI_H
#define VLP_APP_UI_UI_H

#include <SDL.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum vlp_tone { VLP_PLAIN, VLP_DIM, VLP_CAUTION, VLP_ALARM } vlp_tone;
typedef enum vlp_panel_style {
    VLP_SIDEBAR,
    VLP_STATUS_BAR,
    VLP_NOTICE,
    VLP_CANVAS_AREA
} vlp_panel_style;

/* The mouse over the canvas, in the window's units. */
typedef struct vlp_pointer {
    float x, y, moved_x, moved_y, wheel;
    bool over, double_clicked;
    bool dragging, dragging_other; /* with the left button; with another or with Shift */
} vlp_pointer;

typedef struct vlp_row_action {
    bool chosen, toggled, removed;
} vlp_row_action;

void vlp_ui_start(SDL_Window *window, SDL_GLContext context, float zoom, float density);
void vlp_ui_stop(void);
void vlp_ui_event(const SDL_Event *event);
/* Whether a text field has the keyboard. */
bool vlp_ui_is_typing(void);
void vlp_ui_frame_begin(void);
void vlp_ui_frame_end(void);

/* A height of 0 fits the content. */
void vlp_ui_panel_begin(const char *id, vlp_panel_style style, float x, float y, float width,
                        float height);
void vlp_ui_panel_end(void);
/* Takes the mouse for the rest of the panel. */
vlp_pointer vlp_ui_pointer(void);

void vlp_ui_scope_begin(int id);
void vlp_ui_scope_end(void);
void vlp_ui_same_line(void);

void vlp_ui_heading(const char *text);
void vlp_ui_text(vlp_tone tone, const char *text);
void vlp_ui_paragraph(vlp_tone tone, const char *text);
void vlp_ui_text_at_right(vlp_tone tone, const char *text);
/* Starts a line of a form; the next widget fills the rest of it. `help` may be NULL. */
void vlp_ui_label(const char *text, const char *help);
/* A heading that hides what follows until it is opened. */
bool vlp_ui_fold(const char *text);
void vlp_ui_legend(const uint32_t *colours, int count, const char *low, const char *middle,
                   const char *high);
void vlp_ui_progress(float fraction, const char *text);

/* Each of these is true when the user acted. */
bool vlp_ui_button(const char *text);
bool vlp_ui_main_button(const char *text, bool enabled);
/* A small button that continues the line, and is left out if the line is full. */
bool vlp_ui_chip(const char *text);
bool vlp_ui_checkbox(const char *id, bool *checked);
bool vlp_ui_choice(const char *id, const char *const *options, int count, int *chosen);
/* A choice among a few short options, side by side. */
bool vlp_ui_segments(const char *id, const char *const *options, int count, int *chosen);
bool vlp_ui_slider(const char *id, double *number, double least, double most, bool whole);
bool vlp_ui_range(const char *id, float *low, float *high);
/* A number above zero, shown through a format with one %g. It fills the line. */
bool vlp_ui_positive(const char *id, const char *format, float *number);
bool vlp_ui_field(const char *id, char *text, size_t capacity);
/* Whether the last widget is being edited. */
bool vlp_ui_is_active(void);
/* A field that acts on Enter. */
bool vlp_ui_prompt(const char *hint, char *text, size_t capacity, bool take_keyboard);
/* `visible` is NULL for a row with no box to tick. */
vlp_row_action vlp_ui_row(const char *text, const char *detail, bool nested, bool selected,
                          const bool *visible);

#ifdef __cplusplus
}
#endif

#endif
