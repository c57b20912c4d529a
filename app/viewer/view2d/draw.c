/* Lays out the panes of a 2D view, and paints them. */
#include "app/viewer/model/comparing/comparing.h"
#include "app/viewer/model/document/selection.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/view2d/view2d.h"

enum { GAP = 4, SWIPE_REACH = 14, MATCH_COLOUR = 0xFFFFFF };
#define NO_PIXEL ((vlp_pixel){-1, -1})

/* Layers lie in the order of the list. But a photograph's stand-in lies under all that the
 * photograph does, and boundaries, which hide nothing, above all. */
enum { GROUND, ORDINARY, LINES, TIERS };

static int tier_of(const vlp_layer *layer) {
    if (layer->base && layer->paint.mode == VLP_AS_BOUNDARIES)
        return LINES;
    return !layer->base || vlp_layer_is_stand_in(layer) ? GROUND : ORDINARY;
}

static bool shows(const vlp_pane *pane, const vlp_layer *layer) {
    if (layer == pane->base || layer == pane->only || layer == pane->chosen)
        return true;
    return !pane->only && layer != pane->except && vlp_layer_is_drawn_on(layer, pane->base) &&
           !(pane->chosen && vlp_layer_covers(layer));
}

/* The readout wants the pages of hidden overlays too, and a shared range those of colour maps. */
static void load_pages(vlp_canvas *canvas, const vlp_pane *pane, bool hidden_too) {
    for (vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (shows(pane, layer) ||
            (layer->base == pane->base && (hidden_too || layer->paint.mode == VLP_AS_MAPPED)))
            vlp_canvas_show_page(canvas, layer);
}

/* The layer whose colours are seen: the last that colours its pixels, or else the base. */
static const vlp_layer *uppermost(const vlp_canvas *canvas, const vlp_pane *pane) {
    const vlp_layer *found = pane->base;
    for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (shows(pane, layer) && (vlp_layer_covers(layer) || layer->paint.mode == VLP_AS_MAPPED ||
                                   layer->paint.mode == VLP_AS_SITES))
            found = layer;
    return found;
}

static void paint_layer(const vlp_canvas *canvas, const vlp_pane *pane, const vlp_layer *layer,
                        vlp_pixel pixel) {
    const vlp_quad place = vlp_painter_place(&canvas->painter, pane->place);
    vlp_paint paint = layer->paint;
    if (pane->opacity > 0 && (layer == pane->chosen || layer == pane->only))
        paint.opacity = pane->opacity;
    const vlp_page *page = vlp_canvas_page(canvas, layer);
    double numbers[4];
    int32_t region[VLP_MAX_PLANES] = {0};
    bool picking =
        vlp_paint_has_regions(&layer->paint) && vlp_readout_probe(canvas, layer, pixel, numbers);
    for (int plane = 0; picking && plane < page->plane_count; plane++) {
        picking = fabs(numbers[plane]) <= INT32_MAX;
        region[plane] = picking ? (int32_t)lround(numbers[plane]) : 0;
    }
    vlp_paint_page(&canvas->painter, &paint, page, &place, picking ? region : NULL);
}

static void paint_pane(const vlp_canvas *canvas, const vlp_pane *pane, vlp_pixel pixel) {
    vlp_painter_confine(&canvas->painter, &pane->area);
    for (int tier = 0; tier < TIERS; tier++)
        for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
            if (shows(pane, layer) && vlp_canvas_page(canvas, layer)->planes->name &&
                tier_of(layer) == tier)
                paint_layer(canvas, pane, layer, pixel);
    vlp_painter_confine(&canvas->painter, NULL);
    vlp_caption_legend(canvas, pane->area, uppermost(canvas, pane));
}

static vlp_pixel pixel_under(const vlp_image_view *view, const vlp_pane *pane,
                             const vlp_pointer *pointer) {
    const float x = (pointer->x + 0.5F - pane->place.x) / pane->place.width,
                y = (pointer->y + 0.5F - pane->place.y) / pane->place.height;
    return pointer->over && x >= 0 && y >= 0 && x < 1 && y < 1
               ? (vlp_pixel){(int)(x * (float)view->width), (int)(y * (float)view->height)}
               : NO_PIXEL;
}

/* The panes go side by side, or one above the other if the pictures are then larger. */
void vlp_panes_split(const vlp_canvas *canvas, float aspect, vlp_pane panes[2]) {
    const vlp_rect bounds = canvas->painter.canvas;
    const float gap = GAP * canvas->window.zoom;
    if (bounds.width >= bounds.height * aspect) {
        panes[0].area.width = panes[1].area.width = floorf((bounds.width - gap) / 2);
        panes[1].area.x += panes[0].area.width + gap;
    } else {
        panes[0].area.height = panes[1].area.height = floorf((bounds.height - gap) / 2);
        panes[1].area.y += panes[0].area.height + gap;
    }
}

/* Takes the drag from the pointer while that holds the divider. Gives the divider's x. */
static float drag_divider(vlp_canvas *canvas, vlp_pointer *pointer) {
    vlp_comparison *comparison = &canvas->document->comparison;
    const vlp_rect bounds = canvas->painter.canvas;
    const float middle = bounds.x + bounds.width / 2;
    if (pointer->pressed)
        comparison->holds_swipe = fabsf(pointer->x - middle - comparison->swipe * bounds.width) <
                                  SWIPE_REACH * canvas->window.zoom;
    if (comparison->holds_swipe && pointer->dragging) {
        comparison->swipe = CLAMP((pointer->x - middle) / bounds.width, -0.49F, 0.49F);
        pointer->dragging = false;
    }
    return roundf(middle + comparison->swipe * bounds.width);
}

static void draw_divider(const vlp_canvas *canvas, float x) {
    const vlp_rect bounds = vlp_marks_begin(canvas, canvas->painter.canvas);
    const float zoom = canvas->window.zoom;
    vlp_ui_mark_line((vlp_point[]){{x, bounds.y}, {x, bounds.y + bounds.height}}, 2, 0xFFFFFF, 0.9F,
                     2 * zoom);
    vlp_ui_mark_dot((vlp_point){x, bounds.y + bounds.height / 2}, 8 * zoom, 0xFFFFFF, "divider");
    vlp_ui_marks_end();
}

static void mark_match(const vlp_canvas *canvas, const vlp_pane *pane, vlp_pixel pixel) {
    const vlp_image_view *view = &canvas->document->image_view;
    const vlp_rect place = pane->place, area = vlp_marks_begin(canvas, pane->area);
    const vlp_point at = {place.x + place.width * ((float)pixel.column + 0.5F) / (float)view->width,
                          place.y + place.height * ((float)pixel.row + 0.5F) / (float)view->height};
    if (pixel.row >= 0)
        vlp_ui_mark_line((vlp_point[]){{area.x, at.y}, {area.x + area.width, at.y}}, 2,
                         MATCH_COLOUR, 0.35F, canvas->window.zoom);
    if (pixel.column >= 0)
        vlp_ui_mark_ring(at, fmaxf(8 * canvas->window.zoom, 0.8F * view->zoom), MATCH_COLOUR);
    vlp_ui_marks_end();
}

static void draw_difference(const vlp_canvas *canvas, const vlp_layer *partner, vlp_rect place) {
    const vlp_layer *subject = vlp_comparison_subject(canvas->document, partner);
    const vlp_page *first = vlp_canvas_page(canvas, subject),
                   *second = vlp_canvas_page(canvas, partner);
    const vlp_texture *a = first->planes, *b = second->planes;
    if (!a->name || !b->name)
        return;
    const bool pictures = subject->paint.mode == VLP_AS_PICTURE;
    const float reach = vlp_comparison_reach(subject);
    const vlp_quad quad = vlp_painter_place(&canvas->painter, place);
    g_autofree char *caption =
        pictures ? g_strdup_printf("%s against %s: black where they agree, white from %.0f%% apart",
                                   subject->name, partner->name, 100 * reach)
                 : g_strdup_printf("%s less %s", subject->name, partner->name);
    const bool possible = a->type != VLP_I32 && b->type != VLP_I32;
    const vlp_range ranges[2] = {subject->paint.range,
                                 (a->type == b->type ? subject : partner)->paint.range};
    if (possible)
        vlp_paint_difference(&canvas->painter, first, second, pictures ? ranges : NULL, reach,
                             &quad);
    vlp_caption(canvas, canvas->painter.canvas, false,
                possible ? caption : "Labels and indices have no difference");
    if (possible && !pictures)
        vlp_caption_ramp(canvas, canvas->painter.canvas,
                         &(vlp_paint){.colour_map = VLP_SHORE, .range = {-reach, reach}},
                         "Difference", vlp_layer_number_unit(subject));
}

static void draw_alone(const vlp_canvas *canvas, const vlp_pane *pane, vlp_pixel pixel) {
    paint_pane(canvas, pane, pixel);
    if (pane->base->value->views) {
        vlp_boxes_draw_on_photograph(canvas, pane->base, pane->place);
        vlp_caption_photograph(canvas, pane->base, pane->place);
    }
}

static void draw_compared(const vlp_canvas *canvas, const vlp_pane panes[2],
                          const vlp_pixel pixels[2], const vlp_layer *partner) {
    const vlp_arrangement arrangement = canvas->document->comparison.arrangement;
    const vlp_layer *selected = vlp_document_selected(canvas->document);
    if (arrangement == VLP_DIFFERENCE) {
        draw_difference(canvas, partner, panes->place);
        return;
    }
    for (int side = 0; side < 2; side++) {
        if (arrangement == VLP_FLICK && side != canvas->document->comparison.flicked)
            continue;
        paint_pane(canvas, &panes[side], pixels[side]);
        const vlp_layer *named = side ? partner : selected;
        vlp_caption(canvas, panes[side].area, side && arrangement == VLP_SWIPE,
                    (named->base ? named : uppermost(canvas, &panes[side]))->name);
        if (arrangement == VLP_BESIDE)
            mark_match(canvas, &panes[side], pixels[side]);
    }
    if (arrangement == VLP_SWIPE)
        draw_divider(canvas, panes[1].area.x);
}

static void read_out(vlp_canvas *canvas, const vlp_pane panes[2], const vlp_pixel pixels[2],
                     int pointed) {
    g_autoptr(GString) lines = g_string_new(NULL);
    vlp_readout_place(canvas, panes->base, pixels[pointed]);
    vlp_readout_list(canvas, panes[0].base, pixels[0], lines);
    if (panes[1].base && panes[1].base != panes[0].base)
        vlp_readout_list(canvas, panes[1].base, pixels[1], lines);
    if (!lines->len)
        return;
    if (pixels[0].column >= 0 && pixels[1].column >= 0 && pixels[0].column != pixels[1].column)
        g_string_append_printf(lines, "\nx %d matches x %d", pixels[0].column, pixels[1].column);
    g_strlcpy(canvas->values, lines->str, sizeof canvas->values);
    vlp_marks_begin(canvas, canvas->painter.canvas);
    vlp_ui_mark_note(lines->str);
    vlp_ui_marks_end();
}

/* Gives the pane that the pointer is in. */
static int arrange(vlp_canvas *canvas, vlp_arrangement arrangement, vlp_pointer pointer,
                   vlp_pane panes[2]) {
    const vlp_image_view *view = &canvas->document->image_view;
    if (arrangement == VLP_BESIDE)
        vlp_panes_split(canvas, (float)view->width / (float)view->height, panes);
    const float divider = arrangement == VLP_SWIPE ? drag_divider(canvas, &pointer) : 0;
    if (arrangement == VLP_FLICK) {
        canvas->document->comparison.flicked ^= pointer.clicked;
        pointer.double_clicked = false;
    }
    pointer.double_clicked &= !canvas->document->survey->is_measuring;
    const int pointed = arrangement == VLP_BESIDE && vlp_rect_holds(panes[1].area, &pointer);
    vlp_zoom_steer(&canvas->document->image_view, panes[pointed].area, &pointer);
    for (int side = 0; side < 2; side++)
        panes[side].place =
            vlp_zoom_place(&canvas->document->image_view, panes[side].area, panes->base->in_world);
    if (arrangement == VLP_SWIPE) {
        panes[0].area.width = divider - panes[0].area.x;
        panes[1].area.width -= panes[0].area.width;
        panes[1].area.x = divider;
    }
    return pointed;
}

/* One number has one colour only if both maps let as much of their pictures through. */
static void choose_compared(const vlp_document *document, const vlp_layer *partner,
                            vlp_pane panes[2]) {
    const vlp_layer *selected = vlp_document_selected(document);
    panes[0].chosen = vlp_layer_covers(selected) ? selected : NULL;
    if (vlp_layers_share_range(document, selected, partner))
        panes[0].opacity = panes[1].opacity =
            selected->base == partner->base ? selected->paint.opacity : 1;
}

void vlp_view2d_draw(vlp_canvas *canvas, vlp_layer *base, const vlp_pointer *pointer) {
    vlp_layer *partner =
        vlp_comparison_partner(canvas->document, canvas->document->comparison.arrangement);
    const vlp_arrangement arrangement =
        partner ? canvas->document->comparison.arrangement : VLP_ALONE;
    vlp_pane panes[2] = {{.area = canvas->painter.canvas, .base = base, .except = partner},
                         {.area = canvas->painter.canvas}};
    if (partner) {
        vlp_layer *other = vlp_layer_root(partner);
        panes[1].base = other;
        panes[1].only = partner->base || other == base ? partner : NULL;
        other->axis = base->axis;
        memmove(other->position, base->position, sizeof other->position);
        other->position[VLP_Z] = MIN(other->position[VLP_Z], other->grid.extent[VLP_Z] - 1);
        load_pages(canvas, &panes[1], true);
        choose_compared(canvas->document, partner, panes);
    }
    load_pages(canvas, &panes[0], pointer->over || arrangement != VLP_ALONE);
    for (vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (layer == partner || vlp_layer_root(layer) == base)
            vlp_range_update(canvas->document, layer);
    const vlp_texture *texture = vlp_canvas_page(canvas, base)->planes;
    vlp_image_view *view = &canvas->document->image_view;
    if (!texture->name)
        return;
    if (view->width != texture->width || view->height != texture->height)
        *view = (vlp_image_view){.width = texture->width, .height = texture->height};
    const int pointed = arrange(canvas, arrangement, *pointer, panes);
    vlp_pixel pixels[2];
    pixels[0] = pixels[1] = pixel_under(view, &panes[pointed], pointer);
    if (arrangement == VLP_BESIDE && pixels->column >= 0)
        pixels[!pointed] = vlp_match_find(canvas, &panes[pointed], &panes[!pointed], pixels[0]);
    if (partner)
        draw_compared(canvas, panes, pixels, partner);
    else
        draw_alone(canvas, panes, pixels[0]);
    read_out(canvas, panes, pixels, pointed);
    if (!partner && vlp_layer_is_posed(base))
        vlp_photo_ruler_draw(canvas, panes, pointer);
}
