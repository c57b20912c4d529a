/* The keyboard shortcuts. */
#include "app/viewer/state.h"

enum { LONG_STEP = 10 };

static void press_with_control(vlp_viewer *viewer, SDL_Keycode key) {
    if (key == SDLK_o)
        viewer->path_wants_keyboard = true;
    else if (key == SDLK_r)
        vlp_viewer_start_job(viewer);
    else if (key == SDLK_q)
        viewer->closing = true;
}

static void press_on_layer(vlp_viewer *viewer, vlp_layer *selected, SDL_Keycode key) {
    vlp_layer *base = vlp_layer_root(selected);
    const int64_t page = vlp_layer_slice(base).index;
    switch (key) {
    case SDLK_UP:
    case SDLK_DOWN:
        vlp_viewer_select_next(viewer, key == SDLK_UP ? -1 : 1);
        break;
    case SDLK_LEFT:
    case SDLK_RIGHT:
        vlp_layer_turn_to(base, page + (key == SDLK_LEFT ? -1 : 1));
        break;
    case SDLK_PAGEDOWN:
    case SDLK_PAGEUP:
        vlp_layer_turn_to(base, page + (key == SDLK_PAGEDOWN ? -LONG_STEP : LONG_STEP));
        break;
    case SDLK_HOME:
    case SDLK_END:
        vlp_layer_turn_to(base, key == SDLK_HOME ? 0 : INT64_MAX);
        break;
    case SDLK_x:
    case SDLK_y:
    case SDLK_z:
        if (vlp_layer_is_volume(base))
            base->axis = vlp_axis_of_letter(key);
        break;
    case SDLK_SPACE:
        selected->visible = !selected->visible;
        break;
    case SDLK_c:
        base->figure.clay = !base->figure.clay;
        break;
    case SDLK_f:
        if (base->value->scene || vlp_layer_is_figure(base))
            vlp_layer_reset_orbit(base);
        else
            viewer->image_view.moved = false;
        break;
    default:
        break;
    }
}

void vlp_keys_press(vlp_viewer *viewer, SDL_Keysym key) {
    vlp_layer *selected = vlp_viewer_selected(viewer);
    if (key.mod & KMOD_CTRL)
        press_with_control(viewer, key.sym);
    else if (vlp_ui_is_typing())
        return;
    else if (key.sym == SDLK_ESCAPE && viewer->job)
        vlp_job_cancel(viewer->job);
    else if (key.sym == SDLK_ESCAPE)
        g_array_set_size(viewer->notices, 0);
    else if (selected)
        press_on_layer(viewer, selected, key.sym);
}
