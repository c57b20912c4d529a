/* The operation `render`. */
#include "model.h"
#include "raycast.h"

#include <voxloupe/plugin.h>
#ifdef VLP_WITH_CUDA
#include <voxloupe/cuda.h>
#endif
#ifdef VLP_WITH_OPENCL
#include <voxloupe/opencl.h>
#endif

/* The share of the progress bar that packing takes, in the run that does it. */
static const double PACKING_SHARE = 0.2;

typedef struct scene_source {
    vlp_run *run;
    const vlp_input *input;
    const char *part; /* the appearance to draw, or NULL */
    vlp_appearance appearance;
    double local_origin[3];
    size_t tree_count;
} scene_source;

typedef vlp_status (*caster)(vlp_run *run, vlp_stage stage, const raycast_frame *frame,
                             const raycast_memory *memory);

/* Colour before grey, and then the shortest name, which is the one with no label. */
static bool is_better_part(const char *part, const scene_source *scene) {
    const vlp_appearance appearance = vlp_part_appearance(part);
    if (!appearance || !scene->part)
        return appearance;
    if ((appearance == VLP_GAUSS_RGB) != (scene->appearance == VLP_GAUSS_RGB))
        return appearance == VLP_GAUSS_RGB;
    return strlen(part) < strlen(scene->part);
}

static scene_source scene_describe(vlp_run *run) {
    scene_source scene = {.run = run, .input = run->host->input(run, "scene")};
    for (const char *const *part = scene.input->parts; *part; part++)
        if (is_better_part(*part, &scene)) {
            scene.part = *part;
            scene.appearance = vlp_part_appearance(*part);
        }
    for (int64_t item = 0; item < scene.input->count; item++) {
        const vlp_block *block = run->host->block(run, "scene", item);
        scene.tree_count += raycast_tree_count(block);
        for (int axis = 0; axis < 3; axis++)
            scene.local_origin[axis] += block->origin[axis] / (double)scene.input->count;
    }
    return scene;
}

static const void *read_part(const scene_source *scene, int64_t item, const char *part) {
    const vlp_array *array = scene->run->host->read(scene->run, "scene", item, part, VLP_CPU);
    return array ? array->data : NULL;
}

/* Sets `starts`: each block's first cell, and after them the number of all cells. */
static vlp_status pack_trees(const scene_source *scene, vlp_grid *grids, vlp_tree *trees,
                             size_t *starts) {
    vlp_run *run = scene->run;
    size_t first_tree = 0;
    starts[0] = 0;
    for (int64_t item = 0; item < scene->input->count; item++) {
        const vlp_block *block = run->host->block(run, "scene", item);
        const vlp_tree *stored = read_part(scene, item, "trees");
        if (!stored)
            return VLP_FAILED;
        const size_t count = raycast_tree_count(block);
        grids[item] = raycast_grid(block, scene->local_origin, (uint32_t)first_tree);
        starts[item + 1] = starts[item] + raycast_pack_trees(stored, count, (uint32_t)starts[item],
                                                             trees + first_tree);
        first_tree += count;
        run->host->release(run, stored);
        if (starts[item + 1] > UINT32_MAX || first_tree > UINT32_MAX)
            return vlp_fail(run, "%s: render takes at most 2^32 cells", scene->input->name);
    }
    return VLP_OK;
}

static vlp_status pack_cells(const scene_source *scene, const size_t *starts, raycast_cell *cells) {
    vlp_run *run = scene->run;
    for (int64_t item = 0; item < scene->input->count; item++) {
        const double fraction = PACKING_SHARE * (double)item / (double)scene->input->count;
        if (!run->host->progress(run, fraction, "Loading the scene"))
            return VLP_CANCELLED;
        const float *alpha = read_part(scene, item, "alpha");
        const void *records = alpha && scene->part ? read_part(scene, item, scene->part) : NULL;
        if (!alpha || (scene->part && !records))
            return VLP_FAILED;
        raycast_pack_cells(alpha, scene->appearance, records, starts[item + 1] - starts[item],
                           cells + starts[item]);
        run->host->release(run, alpha);
        run->host->release(run, records);
    }
    return VLP_OK;
}

/* Leaves the packed arrays with the scene, so that later views and runs start at once. */
static vlp_status pack_scene(const scene_source *scene) {
    vlp_run *run = scene->run;
    const vlp_host *host = run->host;
    const size_t blocks = (size_t)scene->input->count;
    vlp_grid *grids = host->scratch(run, blocks * sizeof *grids, VLP_CPU);
    vlp_tree *trees = host->scratch(run, scene->tree_count * sizeof *trees, VLP_CPU);
    size_t *starts = host->scratch(run, (blocks + 1) * sizeof *starts, VLP_CPU);
    if (!grids || !trees || !starts || pack_trees(scene, grids, trees, starts) != VLP_OK)
        return VLP_FAILED;
    raycast_cell *cells = host->scratch(run, starts[blocks] * sizeof *cells, VLP_CPU);
    const vlp_status status = cells ? pack_cells(scene, starts, cells) : VLP_FAILED;
    if (status != VLP_OK)
        return status;
    host->keep(run, "scene", "grids", grids);
    host->keep(run, "scene", "trees", trees);
    host->keep(run, "scene", "cells", cells);
    if (blocks && !scene->part)
        host->report(run, VLP_WARNING,
                     "the scene has no appearance that render knows, so it is drawn in white");
    return VLP_OK;
}

static bool find_packed(vlp_run *run, raycast_memory *memory) {
    memory->grids = run->host->kept(run, "scene", "grids", run->backend);
    memory->trees = run->host->kept(run, "scene", "trees", run->backend);
    memory->cells = run->host->kept(run, "scene", "cells", run->backend);
    return memory->grids && memory->trees && memory->cells;
}

static bool open_output(vlp_run *run, const char *port, int64_t view, const raycast_frame *frame,
                        int channels, float **data) {
    const vlp_shape shape = vlp_image_shape(frame->width, frame->height, channels, VLP_F32);
    const bool wanted = run->host->wanted(run, port);
    *data = wanted ? run->host->write(run, port, view, NULL, &shape, run->backend) : NULL;
    return *data || !wanted;
}

static vlp_status render_view(const scene_source *scene, int64_t view, vlp_stage stage,
                              raycast_memory memory, caster cast) {
    vlp_run *run = scene->run;
    const vlp_camera *camera = run->host->camera(run, "views", view);
    const raycast_frame frame = {.eye = vlp_camera_eye(camera, scene->local_origin),
                                 .width = camera->width,
                                 .height = camera->height,
                                 .channels = scene->appearance == VLP_GAUSS_RGB ? 3 : 1,
                                 .grid_count = (int32_t)scene->input->count,
                                 .background = (float)run->host->number(run, "background")};
    if (!run->host->progress(run, stage.from, stage.name))
        return VLP_CANCELLED;
    if (!open_output(run, "image", view, &frame, frame.channels, &memory.image) ||
        !open_output(run, "depth", view, &frame, 1, &memory.depth) ||
        !open_output(run, "visibility", view, &frame, 1, &memory.visibility))
        return VLP_FAILED;
    const vlp_status status = cast(run, stage, &frame, &memory);
    return status == VLP_OK ? run->host->hand_over(run, view) : status;
}

static vlp_status render(vlp_run *run, caster cast) {
    const scene_source scene = scene_describe(run);
    raycast_memory memory = {0};
    const bool packed = find_packed(run, &memory);
    vlp_status status = packed ? VLP_OK : pack_scene(&scene);
    if (!packed && status == VLP_OK && !find_packed(run, &memory))
        return VLP_FAILED;
    const int64_t count = run->host->input(run, "views")->count;
    const double start = packed ? 0 : PACKING_SHARE, share = (1 - start) / (double)count;
    for (int64_t view = 0; status == VLP_OK && view < count; view++) {
        const double from = start + share * (double)view;
        const vlp_stage stage = {"Casting rays", from, from + share};
        status = render_view(&scene, view, stage, memory, cast);
    }
    return status;
}

static vlp_status cast_cpu(vlp_run *run, vlp_stage stage, const raycast_frame *frame,
                           const raycast_memory *memory) {
    const vlp_team team = vlp_team_of(run);
    return raycast_cpu(&team, stage, frame, memory) ? VLP_OK : VLP_CANCELLED;
}

static vlp_status render_cpu(vlp_run *run) {
    return render(run, cast_cpu);
}

#ifdef VLP_WITH_CUDA
static vlp_status cast_cuda(vlp_run *run, vlp_stage stage, const raycast_frame *frame,
                            const raycast_memory *memory) {
    (void)stage;
    return vlp_cuda_check(run, raycast_cuda(vlp_cuda_stream(run), frame, memory));
}

static vlp_status render_cuda(vlp_run *run) {
    return render(run, cast_cuda);
}
#endif

#ifdef VLP_WITH_OPENCL
static vlp_status cast_opencl(vlp_run *run, vlp_stage stage, const raycast_frame *frame,
                              const raycast_memory *memory) {
    (void)stage;
    const vlp_opencl *opencl = vlp_opencl_of(run);
    cl_kernel kernel = opencl->kernel(run, raycast_opencl_source, "raycast");
    return kernel ? vlp_opencl_check(run, raycast_opencl(opencl->queue, kernel, frame, memory))
                  : VLP_FAILED;
}

static vlp_status render_opencl(vlp_run *run) {
    return render(run, cast_opencl);
}
#endif

static const vlp_port INPUTS[] = {
    {.key = "scene", .help = "The scene to draw", .kinds = VLP_SCENE},
    {.key = "views", .help = "The cameras to draw it from", .kinds = VLP_VIEWS},
    {0}};

static const vlp_port OUTPUTS[] = {
    {.key = "image", .help = "The expected image", .kinds = VLP_IMAGE, .flags = VLP_PER_VIEW},
    {.key = "depth",
     .help = "The mean depth at which a ray stops; unknown where it more likely passes through",
     .unit = "world units",
     .kinds = VLP_DEPTH,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {.key = "visibility",
     .help = "The probability that a ray passes through the whole scene",
     .kinds = VLP_FIELD,
     .flags = VLP_PER_VIEW | VLP_OPTIONAL},
    {0}};

static const vlp_parameter PARAMETERS[] = {{.key = "background",
                                            .help = "The grey behind the scene",
                                            .type = VLP_REAL,
                                            .initial = "0.5",
                                            .maximum = 1},
                                           {0}};

static const vlp_operation OPERATIONS[] = {
    {
        .name = "render",
        .summary = "Draw a scene from each of a set of views",
        .inputs = INPUTS,
        .outputs = OUTPUTS,
        .parameters = PARAMETERS,
        .run_cpu = render_cpu,
#ifdef VLP_WITH_CUDA
        .run_cuda = render_cuda,
#endif
#ifdef VLP_WITH_OPENCL
        .run_opencl = render_opencl,
#endif
    },
    {0}};

VLP_PLUGIN("raycast", VLP_VERSION, OPERATIONS);
