/* The widgets that the viewer uses, over Dear ImGui. All text is UTF-8 and is shown as it is.
 * A widget's `id` is never shown, and must be unique within the current scope. Colours are
 * 0xRRGGBB, and places are in the window's units. */
#pragma once

#include <SDL.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum vlp_tone { VLP_PLAIN, VLP_DIM, VLP_CAUTION, VLP_ALARM } vlp_tone;
typedef enum vlp_panel_style {
    VLP_SIDEBAR,
    VLP_TOOLBAR,
    VLP_STATUS_BAR,
    VLP_CARD, /* floats over the canvas */
    VLP_CANVAS_AREA
} vlp_panel_style;

typedef struct vlp_point {
    float x, y;
} vlp_point;

/* The mouse over the canvas. */
typedef struct vlp_pointer {
    float x, y, moved_x, moved_y, wheel;
    bool over, pressed, double_clicked;
    bool clicked;                  /* the left button was let go where it was pressed */
    bool dragging, dragging_other; /* with the left button; with another or with Shift */
} vlp_pointer;

/* frame.cpp */
void vlp_ui_start(SDL_Window *window, SDL_GLContext context, float zoom, float density);
void vlp_ui_stop(void);
void vlp_ui_event(const SDL_Event *event);
/* Whether a text field has the keyboard. */
bool vlp_ui_is_typing(void);
/* Whether any widget is being dragged or typed in. */
bool vlp_ui_is_engaged(void);
void vlp_ui_frame_begin(void);
void vlp_ui_frame_end(void);
vlp_point vlp_ui_mouse(void);
/* Takes the mouse for the rest of the panel. */
vlp_pointer vlp_ui_pointer(void);

/* Where the last frame's widgets lie, for a program that drives the window. */
typedef struct vlp_landmark {
    char name[128];
    vlp_point least, most;
} vlp_landmark;

const vlp_landmark *vlp_ui_landmarks(int *count);

/* sheet.cpp: between a sheet's begin and its end, marks are drawn on GL's present target instead of
 * the window. That may be in the middle of the window's frame. */
typedef struct vlp_sheet vlp_sheet;
vlp_sheet *vlp_ui_sheet_new(float zoom, float density);
void vlp_ui_sheet_free(vlp_sheet *sheet);
void vlp_ui_sheet_begin(vlp_sheet *sheet, float width, float height, float density);
void vlp_ui_sheet_end(vlp_sheet *sheet);

/* layout.cpp */
/* A height of 0 fits the content. */
void vlp_ui_panel_begin(const char *id, vlp_panel_style style, float x, float y, float width,
                        float height);
/* Gives the height that the content takes. */
float vlp_ui_panel_end(void);
/* In the middle of the window, and with the rest out of reach. Sizes are in heights of the font. */
void vlp_ui_dialog_begin(const char *title, float width, float height);
void vlp_ui_dialog_end(void);
/* Takes a share of the width that is left, and the height but for `spare_rows` of widgets. */
void vlp_ui_column_begin(const char *id, float share, int spare_rows);
void vlp_ui_column_end(void);
void vlp_ui_scope_begin(int id);
void vlp_ui_scope_end(void);
void vlp_ui_same_line(void);
/* Continues the line from its middle, or from further on if that is taken. */
void vlp_ui_second_half(void);
/* The next widget takes the rest of the line. */
void vlp_ui_fill_line(void);
/* The next widget is that many heights of the font wide. */
void vlp_ui_narrow(float width);
/* Continues the line if it has room for widgets of that many heights of the font. */
void vlp_ui_flow(float width);
/* A button that opens a menu. Call the end only if this is true. */
bool vlp_ui_menu_begin(const char *text);
void vlp_ui_menu_end(void);
/* Closes a menu or the list of a choice in the next frame, and says whether one is open. */
bool vlp_ui_close_menu(void);

/* text.cpp: `help` may always be NULL. */
void vlp_ui_title(const char *text);
void vlp_ui_heading(const char *text);
void vlp_ui_text(vlp_tone tone, const char *text);
void vlp_ui_paragraph(vlp_tone tone, const char *text);
void vlp_ui_text_at_right(vlp_tone tone, const char *text);
/* Starts a line of a form; the next widget fills the rest of it. */
void vlp_ui_label(const char *text, const char *help);
/* A name, and beside it text that may take several lines. */
void vlp_ui_fact(const char *name, const char *text, const char *help);
/* A tooltip for the last widget. */
void vlp_ui_explain(const char *help);
void vlp_ui_progress(float fraction, const char *text);

/* widgets.cpp: each is true when the user acted. */
/* A heading that hides what follows until it is opened. It is true while it is open. */
bool vlp_ui_fold(const char *text);
bool vlp_ui_button(const char *text);
/* One that can be lit, or out of use. */
bool vlp_ui_tool(const char *text, bool lit, bool enabled);
/* These two fill the line. */
bool vlp_ui_main_button(const char *text, bool enabled);
bool vlp_ui_wide_button(const char *text);
/* A small button that continues the line, or starts the next if it is full. */
bool vlp_ui_chip(const char *text);
bool vlp_ui_menu_item(const char *text, const char *keys, bool enabled);
bool vlp_ui_checkbox(const char *id, bool *checked);
bool vlp_ui_choice(const char *id, const char *const *options, int count, int *chosen);
/* A choice among a few short options, side by side. */
bool vlp_ui_segments(const char *id, const char *const *options, int count, int *chosen);
bool vlp_ui_field(const char *id, char *text, size_t capacity);
/* A field that is true once an edit is finished, by Enter or by leaving it. */
bool vlp_ui_line(const char *id, const char *hint, char *text, size_t capacity);
/* Whether the last widget is being edited. */
bool vlp_ui_is_active(void);
/* A field that acts on Enter. */
bool vlp_ui_prompt(const char *id, const char *hint, char *text, size_t capacity,
                   bool take_keyboard);

/* numbers.cpp */
typedef struct vlp_scale {
    double least, most; /* both 0 for no bounds */
    bool whole;
    bool allows_auto; /* for which the number is NaN */
} vlp_scale;

bool vlp_ui_slider(const char *id, double *number, double least, double most, bool whole);
/* A slider or, if that could not reach each value, a number to drag or to click and type. */
bool vlp_ui_number(const char *id, double *number, vlp_scale scale);
/* Two numbers in order. A pixel of dragging moves one by `step`. */
bool vlp_ui_span(const char *id, double *low, double *high, double step);
/* A number above zero, shown through a format with one %g. It fills the line. */
bool vlp_ui_positive(const char *id, const char *format, float *number);

/* lists.cpp */
typedef struct vlp_row_action {
    bool chosen, toggled, removed;
    int moved; /* -1 or 1 while it is dragged above or below its place */
} vlp_row_action;

typedef struct vlp_entry {
    char text[256], detail[64];
    uint32_t colour; /* of a swatch before the text; 0 for none */
    bool marked;     /* lit like the current one */
} vlp_entry;

/* Only the entries in sight are asked for. */
typedef void (*vlp_entry_source)(const void *content, int index, vlp_entry *entry);

/* `visible` is NULL for a row with no box to tick. */
vlp_row_action vlp_ui_row(const char *text, const char *detail, bool nested, bool selected,
                          const bool *visible);
/* Shows up to `lines` entries at once, or with 0 as many as fit, and keeps `current` in sight.
 * Gives the one that was clicked, or -1. */
int vlp_ui_list(const char *id, int count, int current, int lines, vlp_entry_source source,
                const void *content);
/* Whether that click was the second of two. */
bool vlp_ui_double_clicked(void);

/* plots.cpp: within a plot, x runs from 0 to 1 to the right and y likewise upwards. */
typedef struct vlp_plot_pointer {
    float x;
    bool pressed, held;
} vlp_plot_pointer;

/* Its height is in rows of widgets. The next three draw in it. */
vlp_plot_pointer vlp_ui_plot(const char *id, float rows);
void vlp_ui_plot_bar(float from, float to, float height, uint32_t colour, float opacity);
void vlp_ui_plot_line(const vlp_point *points, int count, uint32_t colour);
void vlp_ui_plot_mark(float x, uint32_t colour);
/* Three texts along the line; the middle one only if there is room. */
void vlp_ui_axis(const char *low, const char *middle, const char *high);
void vlp_ui_legend(const uint32_t *colours, int count, const char *low, const char *middle,
                   const char *high);
/* A swatch, and text beside it. */
void vlp_ui_key(uint32_t colour, const char *text);

/* marks.cpp: marks lie over the canvas and under the panels, within the corners last given. */
void vlp_ui_marks_begin(vlp_point least, vlp_point most);
void vlp_ui_marks_end(void);
void vlp_ui_mark_line(const vlp_point *points, int count, uint32_t colour, float opacity,
                      float width);
void vlp_ui_mark_face(const vlp_point corners[4], uint32_t colour, float opacity);
/* `name` makes it a landmark, or is NULL. */
void vlp_ui_mark_dot(vlp_point centre, float radius, uint32_t colour, const char *name);
void vlp_ui_mark_ring(vlp_point centre, float radius, uint32_t colour);
/* Text on a plate that stands on the point, or as near to it as the corners allow. */
void vlp_ui_mark_tag(vlp_point foot, uint32_t colour, const char *text);
/* A colour map on a plate in the lower right corner, under the layer's name. */
typedef struct vlp_legend {
    const uint32_t *colours;
    int count;
    const char *title, *low, *middle, *high;
} vlp_legend;

void vlp_ui_mark_legend(const vlp_legend *legend);
/* Lines of quiet text in the lower left corner. */
void vlp_ui_mark_note(const char *text);

#ifdef __cplusplus
}
#endif
