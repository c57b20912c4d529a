/* The operation `depth`. A set that is too large for the memory is matched in groups. */
#include "operations.h"

#include "inputs/photographs.h"
#include "matching/matching.h"
#include "matching/partners.h"
#include "surfels/cloud.h"
#include "tiles/groups.h"

/* Partners are chosen on pictures with about so many pixels along their longer side, or fewer. */
enum { PREVIEW_SIDE = 96 };

typedef struct cloud_part {
    const cloud_point *points;
    size_t count;
} cloud_part;

typedef struct depth_job {
    vlp_machine *machine;
    view_set_options options;
    double origin[3];
    cloud_part *parts; /* with room for one a view; NULL if no points are wanted */
    int part_count;
} depth_job;

/* NULL if the output is not wanted. */
static float *open_output(vlp_machine *machine, const char *port, const view_ref *view,
                          int channels) {
    vlp_run *run = machine->run;
    const vlp_shape shape =
        vlp_image_shape(view->camera->width, view->camera->height, channels, VLP_F32);
    return run->host->wanted(run, port)
               ? vlp_machine_write(machine, port, view->item, NULL, &shape, run->backend)
               : NULL;
}

static void write_views(vlp_machine *machine, vlp_stage stage, const depth_maps *maps,
                        const view_ref *views, int count) {
    vlp_run *run = machine->run;
    for (int view = 0; vlp_machine_works(machine) && view < count; view++) {
        float *depths = open_output(machine, "depth", &views[view], 1);
        float *normals = open_output(machine, "normals", &views[view], 3);
        matching_export_view(machine, vlp_stage_step(stage, view, count), maps, view,
                             views[view].camera, depths, normals);
        if (vlp_machine_works(machine))
            machine->status = run->host->hand_over(run, views[view].item);
    }
}

static void write_points(const depth_job *job) {
    vlp_machine *machine = job->machine;
    int64_t count = 0;
    for (int part = 0; part < job->part_count; part++)
        count += (int64_t)job->parts[part].count;
    const vlp_shape places = {{count}, 1, 3, VLP_F64}, colours = {{count}, 1, 3, VLP_U8};
    double *place = vlp_machine_write(machine, "points", 0, NULL, &places, VLP_CPU);
    uint8_t *colour = vlp_machine_write(machine, "points", 0, "colour", &colours, VLP_CPU);
    for (const cloud_part *part = job->parts; colour && part < job->parts + job->part_count; part++)
        for (const cloud_point *point = part->points; point < part->points + part->count; point++) {
            const float local[3] = {point->place.x, point->place.y, point->place.z};
            for (size_t axis = 0; axis < 3; axis++) {
                *place++ = job->origin[axis] + local[axis];
                *colour++ = (uint8_t)(point->colour >> 8 * axis);
            }
        }
}

/* Sets `region` to that of --box. */
static depth_maps match(depth_job *job, vlp_stage stage, const view_list *views,
                        view_set_options options, view_set *photos, vlp_bounds *region) {
    bool boxed;
    photographs_load(job->machine, vlp_stage_part(stage, 0, 0.04), views, options, photos);
    memcpy(job->origin, photos->origin, sizeof job->origin);
    *region = view_set_region(job->machine, photos, &boxed);
    return vlp_machine_works(job->machine)
               ? matching_run(job->machine, vlp_stage_named(stage, "Matching", 0.04, 1), photos,
                              *region, 0, false)
               : (depth_maps){photos, NULL, 0};
}

/* Writes the depth of the first `finished` views. */
static void match_group(depth_job *job, vlp_stage stage, const view_list *views, int finished) {
    vlp_machine *machine = job->machine;
    view_set photos;
    vlp_bounds region;
    const depth_maps maps =
        match(job, vlp_stage_part(stage, 0, 0.92), views, job->options, &photos, &region);
    write_views(machine, vlp_stage_named(stage, "Writing depth", 0.92, 0.96), &maps, views->list,
                finished);
    if (job->parts && vlp_machine_works(machine)) {
        cloud_part *part = &job->parts[job->part_count++];
        part->points = cloud_fuse(machine, vlp_stage_named(stage, "Fusing points", 0.96, 1), &maps,
                                  finished, region, &part->count);
    }
    vlp_machine_release(machine, maps.surfels);
    view_set_release(machine, &photos);
}

/* Gives scratch with each view's partners, from a match of small pictures. */
static partner_list *find_partners(depth_job *job, vlp_stage stage, const view_list *views) {
    vlp_machine *machine = job->machine;
    view_set_options options = job->options;
    const size_t room = view_set_room(machine->run, 2 * options.bytes_per_pixel);
    int longest;
    while (view_list_pixels(views, options.least_shrink, &longest) > room ||
           longest >= 2 * PREVIEW_SIDE)
        options.least_shrink++;
    view_set photos;
    vlp_bounds region;
    const depth_maps maps = match(job, stage, views, options, &photos, &region);
    const size_t bytes = view_set_level_size(&photos, 0) * sizeof(surfel);
    surfel *found = vlp_machine_take(machine, bytes, VLP_CPU);
    partner_list *partners =
        vlp_machine_take(machine, (size_t)views->count * sizeof *partners, VLP_CPU);
    if (vlp_machine_download(machine, found, maps.surfels, 0, bytes)) {
        partners_choose(machine, vlp_stage_part(stage, 1, 1), &photos, NULL, 0, partners);
        partners_choose(machine, vlp_stage_part(stage, 1, 1), &photos, found, 0, partners);
    }
    vlp_machine_release(machine, found);
    vlp_machine_release(machine, maps.surfels);
    view_set_release(machine, &photos);
    return partners;
}

static void match_in_groups(depth_job *job, const view_list *views) {
    vlp_machine *machine = job->machine;
    const vlp_stage rest = {NULL, 0.03, 1};
    const size_t count = (size_t)views->count;
    grouping groups = {views, find_partners(job, (vlp_stage){NULL, 0, rest.from}, views),
                       job->options.least_shrink, 0, vlp_machine_take(machine, count, VLP_CPU)};
    int32_t *members = vlp_machine_take(machine, count * sizeof *members, VLP_CPU);
    view_list group = view_list_reserve(machine, "views", views->count);
    if (!vlp_machine_works(machine))
        return;
    memset(groups.states, 0, count);
    double origin[3];
    job->options.origin = memcpy(origin, job->origin, sizeof origin);
    job->options.is_part = true;
    for (int done = 0, finished = 0; vlp_machine_works(machine) && done < views->count;
         done += finished) {
        groups.most_pixels = view_set_room(machine->run, job->options.bytes_per_pixel + 1);
        group.count = grouping_next(&groups, members, &finished);
        for (int index = 0; index < group.count; index++)
            group.list[index] = views->list[members[index]];
        match_group(job,
                    vlp_stage_part(rest, (double)done / views->count,
                                   (double)(done + finished) / views->count),
                    &group, finished);
    }
    job->options.origin = NULL;
}

vlp_status depth_run(vlp_run *run) {
    vlp_machine machine = {run, VLP_OK};
    const view_list views = photographs_list(&machine, false);
    depth_job job = {&machine, .options = {.least_shrink = photographs_shrink(run, &views)}};
    if (run->host->wanted(run, "points"))
        job.parts = vlp_machine_take(&machine, (size_t)views.count * sizeof *job.parts, VLP_CPU);
    job.options.bytes_per_pixel =
        MATCHING_BYTES_PER_PIXEL + (job.parts ? CLOUD_BYTES_PER_PIXEL : 8);
    int longest;
    if (view_list_pixels(&views, job.options.least_shrink, &longest) <=
        view_set_room(run, job.options.bytes_per_pixel + 1))
        match_group(&job, (vlp_stage){NULL, 0, 1}, &views, views.count);
    else
        match_in_groups(&job, &views);
    if (job.parts)
        write_points(&job);
    return machine.status;
}
