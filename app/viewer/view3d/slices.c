/* The slices of volumes, at their places in the world. */
#include "app/viewer/view3d/view3d.h"

/* The array's axes run z, y, x. */
static int world_axis(int array_axis) {
    return VLP_X - array_axis;
}

/* Says whether any of it is left. */
static bool trim(const vlp_box *box, const vlp_box *clip, const int axes[2], vlp_quad *quad) {
    for (int side = 0; side < 2; side++) {
        const int axis = axes[side];
        const double length = box->most[axis] - box->least[axis];
        quad->trim[side] = (float)fmax((clip->least[axis] - box->least[axis]) / length, 0);
        quad->trim[2 + side] = (float)fmax((box->most[axis] - clip->most[axis]) / length, 0);
    }
    return quad->trim[0] + quad->trim[2] < 1 && quad->trim[1] + quad->trim[3] < 1;
}

/* False if it lies outside the clip box. */
static bool place_slice(const vlp_view3d *view3d, const vlp_layer *volume, vlp_quad *quad) {
    const vlp_slice slice = vlp_layer_slice(volume);
    const vlp_box *box = &volume->bounds, *clip = vlp_clip_box(view3d->document);
    const int normal = world_axis(slice.axis), right = world_axis(vlp_column_axis(slice.axis)),
              below = world_axis(vlp_row_axis(slice.axis));
    double corner[3], across[3] = {0}, down[3] = {0};
    memcpy(corner, box->least, sizeof corner);
    corner[normal] += (box->most[normal] - box->least[normal]) * ((double)slice.index + 0.5) /
                      (double)volume->grid.extent[slice.axis];
    across[right] = box->most[right] - box->least[right];
    down[below] = box->most[below] - box->least[below];
    *quad = vlp_view3d_pass_place(&view3d->eye, corner, across, down);
    return !clip ||
           (corner[normal] >= clip->least[normal] && corner[normal] <= clip->most[normal] &&
            trim(box, clip, (int[]){right, below}, quad));
}

void vlp_slices_draw(vlp_view3d *view3d) {
    const vlp_layer *uppermost = NULL;
    for (vlp_layer *layer = view3d->document->layers.first; layer; layer = layer->next) {
        const vlp_layer *volume = vlp_layer_root(layer);
        if (!volume->in_3d || volume->value->views || !volume->visible || !layer->visible)
            continue;
        vlp_canvas_show_page(view3d->canvas, layer);
        const vlp_page *page = vlp_canvas_page(view3d->canvas, layer);
        vlp_quad place;
        if (!page->planes->name || !place_slice(view3d, volume, &place))
            continue;
        vlp_paint_page(&view3d->canvas->painter, &layer->paint, page, &place, NULL);
        uppermost = layer;
    }
    if (uppermost)
        vlp_caption_legend(view3d->canvas, view3d->canvas->painter.canvas, uppermost);
}
