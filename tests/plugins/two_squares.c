/* Makes an empty mask and a mesh in a camera's frame: a small red square in front of a large one,
 * which is cyan at the top and green below. The red one comes first, so only depth can keep it in
 * front. */
#include <voxloupe/plugin.h>

#include <string.h>

enum { WHOLE, NO_TRIANGLES, EMPTY, BAD_INDEX, BAD_COLOURS, UNWRITTEN_TRIANGLES };

static bool write_list(vlp_run *run, const char *part, int64_t count, vlp_type type,
                       const void *numbers) {
    const vlp_shape shape = {{count}, 1, 3, type};
    void *list = run->host->write(run, "mesh", 0, part, &shape, VLP_CPU);
    return list && memcpy(list, numbers, vlp_shape_bytes(&shape));
}

static bool write_mesh(vlp_run *run, int form) {
    static const float vertices[8][3] = {{-1, -1, 9},  {-1, 1, 9},  {1, 1, 9},  {1, -1, 9},
                                         {-3, -3, 10}, {-3, 3, 10}, {3, 3, 10}, {3, -3, 10}};
    static const uint8_t colours[8][3] = {{255, 0, 0},   {255, 0, 0}, {255, 0, 0}, {255, 0, 0},
                                          {0, 255, 160}, {0, 255, 0}, {0, 255, 0}, {0, 255, 160}};
    const uint32_t triangles[4][3] = {
        {0, 1, 2}, {0, 2, 3}, {4, 5, 6}, {4, 6, form == BAD_INDEX ? 8 : 7}};
    const int count = form == EMPTY ? 0 : 8;
    return write_list(run, NULL, count, VLP_F32, vertices) &&
           write_list(run, "colour", form == BAD_COLOURS ? 7 : count, VLP_U8, colours) &&
           (form == UNWRITTEN_TRIANGLES ||
            write_list(run, "triangles", form == NO_TRIANGLES ? 0 : count / 2, VLP_U32, triangles));
}

static vlp_status make_squares(vlp_run *run) {
    const vlp_array *image = run->host->read(run, "image", 0, NULL, VLP_CPU);
    if (!image)
        return VLP_FAILED;
    const vlp_shape shape =
        vlp_image_shape(image->shape.extent[1], image->shape.extent[0], 1, VLP_U8);
    void *mask = run->host->write(run, "mask", 0, NULL, &shape, VLP_CPU);
    if (!mask)
        return VLP_FAILED;
    memset(mask, 0, vlp_shape_bytes(&shape));
    return !run->host->wanted(run, "mesh") || write_mesh(run, (int)run->host->number(run, "form"))
               ? VLP_OK
               : VLP_FAILED;
}

static const vlp_port INPUTS[] = {{.key = "image", .help = "Any", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {
    {.key = "mask", .help = "Zeros", .kinds = VLP_MASK},
    {.key = "mesh", .help = "Two squares", .kinds = VLP_MESH, .flags = VLP_OPTIONAL},
    {0}};
static const vlp_parameter PARAMETERS[] = {
    {.key = "form",
     .help = "What to leave out or get wrong",
     .type = VLP_CHOICE,
     .initial = "whole",
     .choices = "whole|no-triangles|empty|bad-index|bad-colours|unwritten-triangles"},
    {0}};
const vlp_operation TWO_SQUARES = {"two-squares", "Make two squares", INPUTS,
                                   OUTPUTS,       PARAMETERS,         .run_cpu = make_squares};
