#include "bake.h"

#include "../mesh/colour.h"
#include "atlas.h"

/* What a texel takes, with its owner and its colour; and the share of memory that all may. */
static const double TEXEL_BYTES = 27, TEXEL_SHARE = 0.7;
/* In cells: the finest texel, and how far behind the mesh a point still counts as seen. */
static const float FINEST_TEXEL = 1.0F / 16, SLACK = 1.5F;
/* In pixels of the closest view. Whole ones would blur, since they are interpolated twice. */
static const float TEXEL_PIXELS = 0.75F;
/* Cosines between a ray and the surface's normal, over which a view fades in. */
static const float GRAZING = 0.05F, SOUND_FACING = 0.2F;

typedef struct texel_sum {
    vlp_vec colour;
    float weight;
    float certainty; /* up to 1; the scene's own colour makes up the rest */
} texel_sum;

typedef struct baking {
    const surface_scene *scene;
    const indexed_mesh *mesh;
    float cell;
    device_view *views;
    int view_count;
    texture_atlas atlas;
    texel_sum *sums;
    uint8_t (*colours)[3];
    texture_photo photo;
    photo_exposure exposure;
} baking;

/* The last triangle that a walk along a row of the atlas met. */
typedef struct row_cursor {
    uint32_t triangle;
    raster_triangle flat;
} row_cursor;

typedef struct surface_point {
    vlp_vec at, normal;
    vlp_vec shares; /* of the triangle's corners, none of them negative */
} surface_point;

/* By the closest view that faces the point, whatever may stand between. */
static float texel_at(const void *context, vlp_vec point, vlp_vec normal) {
    const baking *job = context;
    float facing = INFINITY, any = INFINITY, pixel[2];
    for (const device_view *view = job->views; view < job->views + job->view_count; view++) {
        const vlp_vec offset = view_offset(view, point);
        const float width = vlp_vec_length(offset) / view->optics.fx;
        any = vlp_minf(any, width);
        if (width < facing && vlp_vec_dot(offset, normal) < 0 && view_project(view, offset, pixel))
            facing = width;
    }
    if (!job->view_count)
        return job->cell / 2;
    return vlp_maxf(isfinite(facing) ? TEXEL_PIXELS * facing : 2 * any, FINEST_TEXEL * job->cell);
}

static vlp_vec mix_corners(float (*list)[3], const uint32_t corners[3], vlp_vec shares) {
    const vlp_vec first = vlp_vec_load(list[corners[0]]);
    const vlp_vec along =
        vlp_vec_advance(first, vlp_vec_sub(vlp_vec_load(list[corners[1]]), first), shares.y);
    return vlp_vec_advance(along, vlp_vec_sub(vlp_vec_load(list[corners[2]]), first), shares.z);
}

static surface_point point_of(const baking *job, row_cursor *cursor, uint32_t triangle, int x,
                              int y) {
    if (cursor->triangle != triangle) {
        raster_point at[3];
        atlas_corners(&job->atlas, job->mesh, triangle, at);
        *cursor = (row_cursor){triangle, raster_triangle_of(at)};
    }
    const uint32_t *corners = job->mesh->triangles[triangle];
    const vlp_vec shares = raster_shares(&cursor->flat, x, y);
    const vlp_vec within = raster_within(shares);
    return (surface_point){mix_corners(job->mesh->positions, corners, shares),
                           indexed_direction(mix_corners(job->mesh->normals, corners, within)),
                           within};
}

static void add_view(const baking *job, const surface_point *point, float texel, texel_sum *sum) {
    const texture_photo *photo = &job->photo;
    const vlp_vec offset = view_offset(&photo->depths.view, point->at);
    const float distance = vlp_vec_length(offset),
                facing = -vlp_vec_dot(offset, point->normal) / distance;
    const float pixel = distance / photo->depths.view.optics.fx;
    raster_point at;
    if (!(facing > GRAZING) || !depth_buffer_shows(&photo->depths, offset, distance,
                                                   SLACK * job->cell + pixel / facing, &at))
        return;
    const float feather = photo_feather(photo, at);
    const vlp_vec colour = photo_colour(photo, at, texel / pixel);
    if (feather <= 0 || !isfinite(colour.x + colour.y + colour.z))
        return;
    const float fade = vlp_minf((facing - GRAZING) / (SOUND_FACING - GRAZING), 1);
    const float detail = facing * job->cell * (float)photo->shrink / pixel;
    const float weight = detail * detail * detail * feather * feather * fade *
                         exposure_trust(&job->exposure, photo, at);
    sum->colour = vlp_vec_advance(
        sum->colour, vlp_vec_mul(colour, exposure_gain(&job->exposure, photo, at)), weight);
    sum->weight += weight;
    sum->certainty =
        vlp_minf(sum->certainty + fade * vlp_minf(feather / PHOTO_OUTLINE_FEATHER, 1), 1);
}

static void add_row(const void *context, int y, int worker) {
    (void)worker;
    const baking *job = context;
    const size_t first = (size_t)y * (size_t)job->atlas.width;
    row_cursor cursor = {.triangle = ATLAS_UNUSED};
    for (int x = 0; x < job->atlas.width; x++) {
        const uint32_t triangle = job->atlas.owners[first + (size_t)x];
        if (triangle == ATLAS_UNUSED || !job->photo.depths.in_sight[triangle])
            continue;
        const surface_point point = point_of(job, &cursor, triangle, x, y);
        add_view(job, &point, job->atlas.texels[triangle], &job->sums[first + (size_t)x]);
    }
}

/* From 0 to 255. Over a patched hole the scene has none, and the triangle's corners stand in. */
static vlp_vec scene_colour(const baking *job, const surface_point *point, uint32_t triangle,
                            surface_spot *spot) {
    const surface_vertex place = {{point->at.x, point->at.y, point->at.z}, job->cell};
    uint8_t found[3];
    if (surface_colour_at(job->scene, &place, point->normal, spot, found))
        return vlp_vec_of(found[0], found[1], found[2]);
    const float shares[3] = {point->shares.x, point->shares.y, point->shares.z};
    vlp_vec sum = {0, 0, 0};
    for (int corner = 0; corner < 3; corner++) {
        const uint8_t *own = job->mesh->colours[job->mesh->triangles[triangle][corner]];
        sum = vlp_vec_advance(sum, vlp_vec_of(own[0], own[1], own[2]), shares[corner]);
    }
    return sum;
}

static void finish_row(const void *context, int y, int worker) {
    (void)worker;
    const baking *job = context;
    row_cursor cursor = {.triangle = ATLAS_UNUSED};
    surface_spot spot = {NULL, {0, 0, 0}};
    for (int x = 0; x < job->atlas.width; x++) {
        const size_t texel = (size_t)y * (size_t)job->atlas.width + (size_t)x;
        const uint32_t triangle = job->atlas.owners[texel];
        if (triangle == ATLAS_UNUSED)
            continue;
        const texel_sum *sum = &job->sums[texel];
        const float certainty = isnormal(sum->weight) ? sum->certainty : 0;
        vlp_vec colour = {0, 0, 0};
        if (certainty > 0)
            colour =
                vlp_vec_scale(vlp_vec_scale(sum->colour, 1 / sum->weight), UINT8_MAX * certainty);
        if (certainty < 1) {
            const surface_point point = point_of(job, &cursor, triangle, x, y);
            colour =
                vlp_vec_advance(colour, scene_colour(job, &point, triangle, &spot), 1 - certainty);
        }
        const float channels[3] = {colour.x, colour.y, colour.z};
        for (int channel = 0; channel < 3; channel++)
            job->colours[texel][channel] = surface_round(vlp_maxf(channels[channel], 0));
    }
}

static void list_views(vlp_machine *machine, baking *job) {
    vlp_run *run = machine->run;
    const vlp_input *views = run->host->input(run, SURFACE_VIEWS);
    job->view_count = views ? (int)views->count : 0;
    job->views = surface_take(machine, (size_t)job->view_count, sizeof *job->views);
    for (int item = 0; job->views && item < job->view_count; item++)
        job->views[item] = (device_view){
            vlp_camera_optics(run->host->camera(run, SURFACE_VIEWS, item), job->scene->origin), 0};
}

static void add_photographs(vlp_machine *machine, vlp_stage stage, const colour_samples *samples,
                            baking *job) {
    vlp_run *run = machine->run;
    int used = 0, missing = -1;
    for (int item = 0; item < job->view_count; item++) {
        const vlp_stage step = vlp_stage_step(stage, item, job->view_count);
        if (!vlp_machine_progress(machine, step))
            return;
        if (!run->host->has(run, SURFACE_VIEWS, item, NULL) ||
            run->host->has(run, SURFACE_VIEWS, item, "rewritten")) {
            missing = missing < 0 ? item : missing;
            continue;
        }
        if (!photo_open(machine, vlp_stage_part(step, 0, 0.3), SURFACE_VIEWS, item,
                        job->scene->origin, job->mesh, &job->photo))
            return;
        exposure_fit(&job->photo, samples, SLACK * job->cell, &job->exposure);
        vlp_machine_for(machine, vlp_stage_part(step, 0.3, 1), job->atlas.height, add_row, job);
        photo_close(machine, &job->photo);
        used++;
    }
    run->host->metric(run, "photographs", used);
    if (missing >= 0)
        vlp_warn(run,
                 "%d of the scene's %d photographs have gone or changed, such as %s; the texture "
                 "has the "
                 "scene's own colours where no other sees",
                 job->view_count - used, job->view_count,
                 run->host->view_name(run, SURFACE_VIEWS, missing));
}

void texture_bake(vlp_machine *machine, vlp_stage stage, const surface_scene *scene,
                  const colour_samples *samples, float cell, indexed_mesh *mesh) {
    vlp_run *run = machine->run;
    const vlp_stage unwrapping = vlp_stage_named(stage, "Unwrapping", 0, 0.1);
    const vlp_stage blending = vlp_stage_named(stage, "Baking the texture", 0.1, 1);
    baking job = {.scene = scene, .mesh = mesh, .cell = cell};
    list_views(machine, &job);
    texture_charts charts;
    if (!texture_find_charts(machine, vlp_stage_part(unwrapping, 0, 0.7), mesh, texel_at, &job,
                             &charts) ||
        !atlas_make(machine, vlp_stage_part(unwrapping, 0.7, 1), &charts,
                    (int)surface_parameter(machine, "texture-size"),
                    TEXEL_SHARE * (double)run->host->memory_left(run, VLP_CPU) / TEXEL_BYTES, mesh,
                    &job.atlas))
        return;
    vlp_machine_release(machine, charts.list);
    const size_t texels = (size_t)job.atlas.width * (size_t)job.atlas.height;
    job.sums = surface_take(machine, texels, sizeof *job.sums);
    if (!job.sums)
        return;
    memset(job.sums, 0, texels * sizeof *job.sums);
    add_photographs(machine, vlp_stage_part(blending, 0, 0.9), samples, &job);
    const vlp_shape shape = {{job.atlas.height, job.atlas.width}, 2, 3, VLP_U8};
    job.colours = vlp_machine_write(machine, "mesh", 0, "texture", &shape, VLP_CPU);
    if (!vlp_machine_for(machine, vlp_stage_part(blending, 0.9, 1), job.atlas.height, finish_row,
                         &job))
        return;
    atlas_fill_gaps(&job.atlas, job.colours);
    SURFACE_RELEASE(machine, job.sums, job.atlas.owners, job.atlas.texels);
    run->host->metric(run, "charts", (double)charts.count);
    run->host->metric(run, "texture_width", job.atlas.width);
    run->host->metric(run, "texture_height", job.atlas.height);
}
