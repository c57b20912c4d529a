/* Poses photographs without looking for anything in them: each camera stands at its position or
 * else along x, and faces +z. Its tie points are the ground control, or else one ahead of them. */
#include <voxloupe/appearance.h>
#include <voxloupe/lens.h>
#include <voxloupe/plugin.h>

#include <string.h>
#include <unistd.h>

enum { MOST = 16 };

static vlp_status copy_part(vlp_run *run, const char *from, const char *to) {
    const vlp_array *part = run->host->read(run, "photos", VLP_WHOLE_SET, from, VLP_CPU);
    void *copy =
        part ? run->host->write(run, "views", VLP_WHOLE_SET, to, &part->shape, VLP_CPU) : NULL;
    if (copy)
        memcpy(copy, part->data, vlp_shape_bytes(&part->shape));
    return copy ? VLP_OK : VLP_FAILED;
}

static vlp_status put_part(vlp_run *run, const char *part, vlp_shape shape, const void *content) {
    void *data = run->host->write(run, "views", VLP_WHOLE_SET, part, &shape, VLP_CPU);
    if (data)
        memcpy(data, content, vlp_shape_bytes(&shape));
    return data ? VLP_OK : VLP_FAILED;
}

static vlp_status tie(vlp_run *run, const vlp_camera *cameras, uint32_t count) {
    static const uint8_t colours[3 * MOST] = {200, 100, 50};
    if (run->host->has(run, "photos", VLP_WHOLE_SET, VLP_CONTROL_POINTS)) {
        const vlp_array *names =
            run->host->read(run, "photos", VLP_WHOLE_SET, VLP_CONTROL_NAMES, VLP_CPU);
        vlp_warn(run, "the first control point is %s", (const char *)names->data);
        return copy_part(run, VLP_CONTROL_POINTS, VLP_TIE_POINTS) ||
               copy_part(run, VLP_CONTROL_SIGHTINGS, VLP_TIE_SIGHTINGS) ||
               put_part(run, VLP_TIE_COLOURS, vlp_list_shape(names->shape.extent[0], 3, VLP_U8),
                        colours);
    }
    const double point[3] = {0.5, 0.25, 50};
    vlp_sighting sightings[MOST];
    for (uint32_t view = 0; view < count; view++) {
        const double *centre = cameras[view].centre, depth = point[2] - centre[2];
        double pixel[2];
        vlp_lens_project(&cameras[view], (point[0] - centre[0]) / depth,
                         (point[1] - centre[1]) / depth, pixel);
        sightings[view] = (vlp_sighting){(uint32_t)run->host->number(run, "sighted"), view,
                                         (float)pixel[0], (float)pixel[1]};
    }
    return put_part(run, VLP_TIE_POINTS, vlp_list_shape(1, 3, VLP_F64), point) ||
           put_part(run, VLP_TIE_COLOURS, vlp_list_shape(1, 3, VLP_U8), colours) ||
           put_part(run, VLP_TIE_SIGHTINGS, vlp_sightings_shape(count), sightings);
}

static vlp_status line_up(vlp_run *run) {
    const vlp_host *host = run->host;
    const int64_t given = host->input(run, "photos")->count;
    const vlp_array *photographs[MOST];
    vlp_camera cameras[MOST];
    uint32_t count = 0;
    /* Backwards, to show that each photograph comes at its item's place in the list. */
    int64_t items[MOST];
    for (int64_t index = 0; index < MOST; index++)
        items[index] = given - 1 - index;
    if (given > MOST || host->read_photographs(run, "photos", items, (int32_t)given,
                                               (int32_t)host->number(run, "least-side"), VLP_CPU,
                                               photographs) != VLP_OK)
        return VLP_FAILED;
    for (int64_t item = 0; item < given; item++) {
        const vlp_array *photograph = photographs[given - 1 - item];
        if (!photograph)
            continue;
        vlp_camera *camera = &cameras[count++];
        *camera = *host->camera(run, "photos", item);
        memcpy(camera->centre, camera->position, sizeof camera->centre);
        camera->centre[0] += camera->position_source ? 0 : (double)item;
        host->metric(run, "reduction", vlp_reduction_of(camera, &photograph->shape));
        host->release(run, photograph->data);
        if (host->add_view(run, "views", camera, "photos", item) < 0)
            return VLP_FAILED;
    }
    if (host->preview(run, "views", NULL))
        host->preview(run, "views",
                      &(vlp_preview){sizeof(vlp_preview), count, 1, cameras, (float[]){1, 2, 3},
                                     (uint8_t[]){4, 5, 6}});
    while (host->number(run, "wait") != 0 && host->progress(run, 0.5, "Waiting"))
        usleep(1000);
    return tie(run, cameras, count) ||
           host->share_frame(run, "views", host->input(run, "from") ? "from" : "photos");
}

/* One empty cell, which remembers the views. */
static vlp_status make_voxel(vlp_run *run) {
    const vlp_block block = {sizeof block, .trees = {1, 1, 1}, .tree_edge = 1};
    const vlp_shape trees = vlp_block_tree_shape(&block), cell = vlp_part_shape("alpha", 1);
    if (run->host->add_block(run, "scene", &block) < 0)
        return VLP_FAILED;
    void *tree = run->host->write(run, "scene", 0, "trees", &trees, VLP_CPU);
    void *alpha = run->host->write(run, "scene", 0, "alpha", &cell, VLP_CPU);
    if (!tree || !alpha)
        return VLP_FAILED;
    memset(tree, 0, vlp_shape_bytes(&trees));
    memset(alpha, 0, vlp_shape_bytes(&cell));
    return VLP_OK;
}

static vlp_status make_scene(vlp_run *run) {
    const double count = (double)run->host->input(run, "views")->count;
    run->host->metric(run, "quality", vlp_number_or(run, "quality", 1));
    return count == run->host->number(run, "fail-at") ? vlp_fail(run, "too few match")
                                                      : make_voxel(run);
}

/* Finds nothing, and says what it was given. */
static vlp_status compare(vlp_run *run) {
    const vlp_shape none = vlp_list_shape(0, 6, VLP_F64);
    run->host->metric(run, "earlier", (double)run->host->input(run, "scene/views")->count);
    run->host->metric(run, "later", run->host->input(run, "later") != NULL);
    run->host->metric(run, "x", run->host->camera(run, "views", 1)->centre[0]);
    return run->host->write(run, "objects", 0, "box", &none, VLP_CPU) ? VLP_OK : VLP_FAILED;
}

static const vlp_port SCENE[] = {{.key = "scene", .help = "A cell", .kinds = VLP_SCENE}, {0}};
static const vlp_port INPUTS[] = {
    {.key = "photos", .help = "Photographs", .kinds = VLP_VIEWS, .flags = VLP_UNPOSED},
    {.key = "from", .help = "A frame", .kinds = VLP_SCENE | VLP_VIEWS, .flags = VLP_OPTIONAL},
    {0}};
static const vlp_port OUTPUTS[] = {{.key = "views", .help = "Posed", .kinds = VLP_VIEWS}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "least-side", .help = "To read at", .initial = "0", .type = VLP_INTEGER},
    {.key = "wait", .help = "After the preview, until it is cancelled", .initial = "off"},
    {.key = "sighted", .help = "The point that views see", .initial = "0", .type = VLP_INTEGER},
    {0}};
static const vlp_parameter OF_SCENES[] = {
    {"quality", "Any", .initial = "auto", .choices = "draft|good", .type = VLP_CHOICE},
    {"fail-at", "So many views", .initial = "0", .type = VLP_INTEGER},
    {0}};
static const vlp_port VISITS[] = {{"scene", "Before", .kinds = VLP_SCENE},
                                  {"views", "After", .kinds = VLP_VIEWS},
                                  {"later", "After", .kinds = VLP_SCENE, .flags = VLP_OPTIONAL},
                                  {0}};
static const vlp_column BOX[] = {{"box", "Its bounds", .type = VLP_COLUMN_BOX}, {0}};
static const vlp_port CHANGES[] = {{"objects", "None", .kinds = VLP_TABLE, .columns = BOX}, {0}};
static const vlp_operation OPERATIONS[] = {
    {"line-up", "Pose photographs in a row", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = line_up},
    {"pose", "Stand in for the bundled one", INPUTS, OUTPUTS, PARAMETERS, .run_cpu = line_up},
    {"voxel", "Make a scene at once", OUTPUTS, SCENE, .run_cpu = make_voxel},
    {"reconstruct", "Stand in likewise", OUTPUTS, SCENE, OF_SCENES, .run_cpu = make_scene},
    {"change", "Stand in likewise", VISITS, CHANGES, .run_cpu = compare},
    {0}};

VLP_PLUGIN("line_up", "1", OPERATIONS);
