/* The size and the movement of the pictures that are to be saved. */
#include "app/ui/ui.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/panels/browser/browser.h"

enum { USUAL_FRAMES = 120 };

static int draw_number(const char *id, const char *unit, double number, int least, int most) {
    vlp_ui_narrow(4.5F);
    vlp_ui_number(id, &number, (vlp_scale){.whole = true});
    vlp_ui_same_line();
    vlp_ui_text(VLP_DIM, unit);
    return (int)CLAMP(number, least, most);
}

static void offer_size(vlp_film *film, const char *name, int width, int height) {
    vlp_ui_same_line();
    if (!vlp_ui_tool(name, film->width == width && film->height == height, true))
        return;
    film->width = width;
    film->height = height;
}

static void draw_motion(const vlp_document *document, vlp_film *film) {
    static const char *const names[] = {"One picture", "Orbit", "Path"},
                             *const helps[] = {NULL, "Frames that circle the middle of the 3D view",
                                               "Frames that lead through two or more viewpoints"};
    const bool in_3d = vlp_document_spatial_focus(document) && !document->is_through_camera;
    g_autoptr(GArray) stops = vlp_viewpoint_orbits(document);
    const bool is_possible[] = {true, in_3d, in_3d && stops->len > 1};
    for (vlp_motion motion = VLP_STILL; motion <= VLP_TOURING; motion++) {
        if (motion)
            vlp_ui_same_line();
        if (vlp_ui_tool(names[motion], film->motion == motion, is_possible[motion]))
            film->motion = motion;
        vlp_ui_explain(helps[motion]);
    }
    film->motion = is_possible[film->motion] ? film->motion : VLP_STILL;
    if (film->motion != VLP_STILL) {
        vlp_ui_same_line();
        film->frames = draw_number("frames", "frames", film->frames, 2, VLP_MOST_FRAMES);
    }
    if (film->motion == VLP_CIRCLING) {
        vlp_ui_same_line();
        film->degrees = draw_number("degrees", "degrees", film->degrees, 1, 360);
        vlp_ui_explain("Under 360, it swings to both sides and back");
    }
}

void vlp_film_options_draw(vlp_browser *browser) {
    vlp_film *film = &browser->film;
    const int width = browser->canvas_size[0], height = browser->canvas_size[1];
    if (!film->width)
        *film = (vlp_film){VLP_STILL, width, height, USUAL_FRAMES, 360};
    draw_motion(browser->document, film);
    film->width = draw_number("width", "×", film->width, VLP_LEAST_SIDE, VLP_LONGEST_SIDE);
    vlp_ui_same_line();
    film->height = draw_number("height", "pixels", film->height, VLP_LEAST_SIDE, VLP_LONGEST_SIDE);
    offer_size(film, "As shown", width, height);
    offer_size(film, "Three times", 3 * width, 3 * height);
    offer_size(film, "Full HD", 1920, 1080);
    offer_size(film, "4K", 3840, 2160);
}
