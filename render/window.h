/* The window and its OpenGL 4.3 context. All of render/ is for the thread that opened it. */
#pragma once

#include "scene/array.h"

#include <SDL.h>

enum { VLP_LEAST_WIDTH = 960, VLP_LEAST_HEIGHT = 540 };

/* A picture of any size that can be drawn in the window's place. */
typedef struct vlp_offscreen {
    unsigned frame, buffers[2]; /* GL's names; 0 for none */
    int width, height;
    float density;
} vlp_offscreen;

typedef struct vlp_window {
    vlp_offscreen picture; /* while drawing is diverted to one; the measures below are then its */
    SDL_Window *handle;
    SDL_GLContext context;
    float zoom; /* how much larger to draw the interface, where the desktop does not scale it */
    intptr_t gl_properties[5]; /* name the context to OpenCL; empty if it cannot be */
} vlp_window;

typedef struct vlp_rect {
    float x, y, width, height; /* from the top left */
} vlp_rect;

/* As GL counts them. */
typedef struct vlp_pixels {
    int left, bottom, width, height;
} vlp_pixels;

bool vlp_display_exists(void);
/* With no display the window is offscreen. The size is before the zoom, or 0 for the usual one. */
bool vlp_window_open(vlp_window *window, int width, int height, GError **error);
void vlp_window_close(vlp_window *window);

/* In the units of the mouse. */
vlp_rect vlp_window_area(const vlp_window *window);
/* Pixels to one of those units. */
float vlp_window_density(const vlp_window *window);
vlp_pixels vlp_window_pixels(const vlp_window *window, vlp_rect area);
/* What has been drawn and not yet shown, as RGB bytes. */
bool vlp_window_capture(const vlp_window *window, vlp_rect area, vlp_array *picture,
                        GError **error);

bool vlp_offscreen_open(vlp_offscreen *target, int width, int height, float density,
                        GError **error);
void vlp_offscreen_close(vlp_offscreen *target);
/* Fits it into that part of the window. */
void vlp_offscreen_show(const vlp_offscreen *target, const vlp_window *window, vlp_rect area);
/* With NULL, drawing goes to the window again. */
void vlp_window_divert(vlp_window *window, const vlp_offscreen *target);
