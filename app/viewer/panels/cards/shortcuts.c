/* The overview of what the keys and the mouse do. */
#include "app/viewer/panels/cards/cards.h"

/* One with no keys is a heading. Each list ends with a zeroed entry. */
typedef struct shortcut {
    const char *keys, *meaning;
} shortcut;

static const shortcut GENERAL[] = {{NULL, "Work"},
                                   {"Ctrl+O", "Open"},
                                   {"Ctrl+S", "Save the session; with Shift, as"},
                                   {"Ctrl+E", "Export the layer"},
                                   {"Ctrl+R", "Run"},
                                   {"Ctrl+Z", "Undo an edit; with Shift, redo"},
                                   {"Ctrl+click", "Type into a slider"},
                                   {"Esc", "Cancel, dismiss or leave"},
                                   {"Ctrl+Q", "Quit"},
                                   {NULL, "Layers"},
                                   {"Up, Down", "Select; with Ctrl, reorder"},
                                   {"Space", "Show or hide"},
                                   {"Left, Right", "Step through views, slices or rows"},
                                   {"PgUp, PgDn", "The same by ten"},
                                   {"Home, End", "The first or the last"},
                                   {"X, Y, Z", "Slice across that axis"},
                                   {"Enter", "From a row to its photograph"},
                                   {"Delete", "Dismiss a change, or take it back"},
                                   {0}};

static const shortcut CANVAS[] = {{NULL, "Pictures"},
                                  {"Drag", "Pan"},
                                  {"Wheel", "Zoom about the pointer"},
                                  {"F, 1", "Fit, or show pixel for pixel"},
                                  {"E", "Flick"},
                                  {NULL, "3D"},
                                  {"Drag", "Orbit the point under the pointer"},
                                  {"Right-drag", "Pan; also with Shift"},
                                  {"Wheel", "Move towards the pointer"},
                                  {"W, A, S, D", "Fly"},
                                  {"Click", "Inspect a ray, or take a camera"},
                                  {"F", "Fit; also a double click"},
                                  {"1, 2, 3", "Top, front, side"},
                                  {"C", "Colour or shaded"},
                                  {"M", "Measure; also on a photograph"},
                                  {"V", "Keep the viewpoint"},
                                  {"B", "Clip box"},
                                  {"E", "Render, photograph, difference"},
                                  {0}};

static void draw_column(const char *id, float share, const shortcut *list) {
    vlp_ui_column_begin(id, share, 1);
    for (; list->meaning; list++)
        if (list->keys)
            vlp_ui_fact(list->keys, list->meaning, NULL);
        else
            vlp_ui_heading(list->meaning);
    vlp_ui_column_end();
}

bool vlp_shortcuts_draw(void) {
    vlp_ui_dialog_begin("Shortcuts (F1)", 48, 32);
    draw_column("general", 0.5F, GENERAL);
    vlp_ui_same_line();
    draw_column("canvas", 1, CANVAS);
    const bool closes = vlp_ui_button("Close");
    vlp_ui_dialog_end();
    return closes;
}
