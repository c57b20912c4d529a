/* Tells when a picture of the 3D layers has to be made again. */
#include "app/viewer/view3d/view3d.h"

static uint64_t mix(uint64_t hash, uint64_t part) {
    hash = (hash ^ part) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

vlp_redraw_key vlp_redraw_key_of(const vlp_canvas *canvas, const vlp_orbit *orbit, uint32_t kinds) {
    uint64_t content = 0;
    for (const vlp_layer *layer = canvas->document->layers.first; layer; layer = layer->next)
        if (layer->visible && layer->is_framed && vlp_layer_is_spatial(layer) &&
            layer->value->kind & kinds)
            content =
                mix(mix(mix(content, (uint64_t)layer->id), (uint64_t)layer->revision),
                    layer->look |
                        (kinds & VLP_SCENE ? 0 : (uint64_t)(100 * layer->paint.opacity) << 8));
    const vlp_box *clip = vlp_clip_box(canvas->document);
    uint64_t corners[sizeof *clip / sizeof(uint64_t)] = {0};
    if (clip)
        memcpy(corners, clip, sizeof corners);
    for (size_t index = 0; content && index < G_N_ELEMENTS(corners); index++)
        content = mix(content, corners[index]);
    const vlp_pixels size = vlp_window_pixels(&canvas->window, canvas->painter.canvas);
    return (vlp_redraw_key){content ? mix(content, (uint64_t)canvas->document->backend) : 0, *orbit,
                            MAX(size.width, 1), MAX(size.height, 1)};
}

bool vlp_redraw_key_equal(const vlp_redraw_key *a, const vlp_redraw_key *b) {
    return a->content == b->content && a->width == b->width && a->height == b->height &&
           vlp_orbit_equal(&a->orbit, &b->orbit);
}
