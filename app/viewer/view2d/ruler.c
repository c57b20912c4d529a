/* Measuring on a posed photograph. */
#include "app/viewer/canvas/projection.h"
#include "app/viewer/model/survey/survey.h"
#include "app/viewer/view2d/view2d.h"

void vlp_photo_ruler_draw(vlp_canvas *canvas, const vlp_pane *pane, const vlp_pointer *pointer) {
    vlp_document *document = canvas->document;
    const vlp_projection eye = vlp_projection_of_photograph(canvas, pane->base, pane->place);
    const bool is_measuring = document->survey->is_measuring;
    const double *under = is_measuring && !document->survey->sight.set
                              ? vlp_measurements_corner_under(canvas, &eye, pointer)
                              : NULL;
    vlp_measurements_draw(canvas, &eye, under);
    if (!is_measuring)
        return;
    g_strlcpy(canvas->readout, vlp_measuring_hint(document), sizeof canvas->readout);
    if (pointer->clicked && under)
        vlp_measuring_add(document, pane->base, (double[]){under[0], under[1], under[2]});
    else if (pointer->clicked && vlp_rect_holds(pane->place, pointer))
        vlp_measuring_pick(document, pane->base,
                           (pointer->x + 0.5 - pane->place.x) / pane->place.width,
                           (pointer->y + 0.5 - pane->place.y) / pane->place.height);
}
