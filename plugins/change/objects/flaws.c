#include "flaws.h"

enum { SAMPLES = 48, STEPS = 60 };

earlier_arrays earlier_fetch(const change_state *work) {
    vlp_machine *machine = work->machine;
    const view_set *photos = &work->earlier.photos;
    if (!photos->count)
        return (earlier_arrays){0};
    return (earlier_arrays){
        vlp_machine_fetch(machine, photos->colours, photos->pixels * sizeof(uint32_t)),
        vlp_machine_fetch(machine, work->earlier.predictions,
                          view_set_level_size(photos, EARLIER_LEVEL) * sizeof(prediction)),
        vlp_machine_fetch(machine, work->lights,
                          (size_t)work->later.photos.count * MOST_REFERENCES * sizeof(lighting))};
}

/* A pixel of a later view, to be looked up in the earlier photographs. */
typedef struct pixel_query {
    const change_state *work;
    const earlier_arrays *earlier;
    int view, x, y;
    tone_pair tones;
    float range; /* of the earlier surface */
} pixel_query;

typedef struct earlier_support {
    int witnesses; /* the earlier photographs that show a point */
    float alike;   /* how near the least similar of them is to the pixel's colour, from 0 to 1 */
} earlier_support;

static earlier_support ask_at(const pixel_query *about, float range) {
    const device_view *own = &about->work->later.photos.views[about->view];
    const vlp_vec point =
        vlp_vec_advance(view_centre(own), view_direction(own, 0, about->x, about->y), range);
    const neighbour_list *chosen = &about->work->earlier_neighbours[about->view];
    const vlp_vec seen = tone_unpack(about->tones.seen);
    earlier_support given = {0, 1};
    for (int index = 0; index < chosen->count; index++) {
        const device_view *other = &about->work->earlier.photos.views[chosen->views[index]];
        const lighting *light = &about->earlier->lights[about->view * MOST_REFERENCES + 1 + index];
        float at[2];
        if (light->unfit ||
            !view_shows(other, about->earlier->predictions, EARLIER_LEVEL, point, at))
            continue;
        const uint32_t colour = about->earlier->colours[view_index_at(other, 0, at[0], at[1])];
        if (!pixel_is_opaque(colour))
            continue;
        const vlp_vec tone = lighting_apply(light, tone_of(pixel_colour(colour), light->in_colour),
                                            (float)about->x + 0.5F, (float)about->y + 0.5F);
        const float apart =
            tone_contrast(seen, tone) /
            (0.25F * tone_contrast(seen, tone_unpack(about->tones.expected)) + 1e-6F);
        given.witnesses++;
        given.alike = fminf(given.alike, 1 / (1 + apart * apart));
    }
    return given;
}

static float count_witnesses(const pixel_query *about) {
    return (float)ask_at(about, about->range).witnesses;
}

/* The steps are shortest near the surface, and reach three tenths of the way to the camera. */
static float likeness_in_front(const pixel_query *about) {
    float best = 0;
    for (int step = 1; step <= STEPS; step++) {
        const float part = (float)step / STEPS;
        const earlier_support given =
            ask_at(about, about->range * (1 - part * (0.1F + 0.2F * part)));
        best = given.witnesses > 1 ? fmaxf(best, given.alike) : best;
    }
    return best;
}

static float mean_over(pixel_query about, const pixel_arrays *all, region *const *regions,
                       int count, float (*measure)(const pixel_query *)) {
    double sum = 0, pixels = 0;
    for (int index = 0; index < count; index++) {
        const region *patch = regions[index];
        const device_view *view = &about.work->later.photos.views[patch->view];
        about.view = patch->view;
        for (int sample = 0; sample < SAMPLES; sample++) {
            const int32_t pixel = patch->pixels[region_sample(patch, sample, SAMPLES)];
            about.x = pixel % view->optics.width;
            about.y = pixel / view->optics.width;
            about.tones = all->tones[view->first_pixel + (size_t)pixel];
            about.range = all->predictions[view->first_pixel + (size_t)pixel].range;
            sum += (double)patch->count * measure(&about);
            pixels += patch->count;
        }
    }
    return (float)(sum / pixels);
}

float flaw_chance(const change_state *work, const earlier_arrays *earlier, const pixel_arrays *all,
                  region *const *regions, int count) {
    if (!earlier->colours)
        return 0;
    const pixel_query about = {.work = work, .earlier = earlier};
    const float unconfirmed = ramp(mean_over(about, all, regions, count, count_witnesses), 2, 1);
    /* This alone would also excuse a thing that has gone from a plain ground. */
    return unconfirmed > 0
               ? unconfirmed *
                     ramp(mean_over(about, all, regions, count, likeness_in_front), 0.3F, 0.6F)
               : 0;
}
