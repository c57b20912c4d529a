#include "plugin_input.h"

#include "mask.h"
#include "plugin_scene.h"

#ifdef VLP_WITH_CUDA
#include <voxloupe/cuda.h>
#endif

#include <strings.h>

enum { MAX_CHANNELS = 4 };

static bool refuse_given(vlp_run *run, const char *const *keys, const char *what) {
    for (; *keys; keys++)
        if (!isnan(run->host->number(run, *keys))) {
            vlp_fail(run, "--%s is only for %s", *keys, what);
            return true;
        }
    return false;
}

static vlp_status open_scene(vlp_run *run, edt_input *input) {
    if (refuse_given(run, (const char *[]){"spacing", "threshold", NULL}, "masks"))
        return VLP_BAD_PARAMETERS;
    const vlp_status status = edt_scene_grid(run, &input->grid);
    const int64_t *cells = input->grid.cells;
    input->shape = (vlp_shape){{cells[2], cells[1], cells[0]}, 3, 1, VLP_U8};
    for (int axis = 0; axis < 3; axis++)
        input->spacing[axis] = input->grid.cell_size;
    return status;
}

static vlp_status read_spacing(vlp_run *run, const char *name, edt_input *input) {
    int32_t count;
    const double *given = run->host->numbers(run, "spacing", &count);
    if (count > 1 && count != input->shape.rank) {
        vlp_fail(run, "--spacing has %d numbers, but %s has %d %s", count, name, input->shape.rank,
                 input->shape.rank == 1 ? "axis" : "axes");
        return VLP_BAD_PARAMETERS;
    }
    for (int axis = 0; axis < input->shape.rank; axis++)
        input->spacing[axis] = count == 0 ? 1 : given[axis % count];
    return VLP_OK;
}

static void warn_of_jpeg(vlp_run *run, const char *name) {
    const char *extension = strrchr(name, '.');
    if (extension && strncasecmp(extension, ".jp", 3) == 0 &&
        isnan(run->host->number(run, "threshold")))
        run->host->report(run, VLP_WARNING,
                          "JPEG does not keep a mask's zeros exact; try --threshold 127");
}

static vlp_status open_array(vlp_run *run, edt_input *input) {
    if (refuse_given(run, (const char *[]){"box", "cell-size", "occupancy", "unobserved", NULL},
                     "scenes"))
        return VLP_BAD_PARAMETERS;
    const vlp_input *value = run->host->input(run, "input");
    const bool thresholded = run->host->number(run, "threshold") > 0;
    input->array = run->host->read(run, "input", 0, NULL, thresholded ? VLP_CPU : run->backend);
    if (!input->array)
        return VLP_FAILED;
    const vlp_shape shape = input->array->shape;
    if (value->count > 1 || shape.rank > EDT_MAX_RANK || shape.channels > MAX_CHANNELS)
        return vlp_fail(
            run, "%s: edt takes one array of up to %d axes and %d channels, and this has %d and %d",
            value->name, EDT_MAX_RANK, MAX_CHANNELS, shape.rank, shape.channels);
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.extent[axis] > EDT_MAX_SIDE)
            return vlp_fail(run, "%s: edt takes at most 2^30 elements a side", value->name);
    warn_of_jpeg(run, value->name);
    input->is_mask = !thresholded && shape.channels == 1 && vlp_type_bytes(shape.type) == 1;
    input->shape = shape;
    input->shape.channels = 1;
    input->shape.type = VLP_U8;
    if (!input->is_mask)
        input->array = run->host->read(run, "input", 0, NULL, VLP_CPU);
    return input->array ? read_spacing(run, value->name, input) : VLP_FAILED;
}

vlp_status edt_input_open(vlp_run *run, edt_input *input) {
    *input = (edt_input){.is_scene = run->host->input(run, "input")->kind == VLP_SCENE};
    return input->is_scene ? open_scene(run, input) : open_array(run, input);
}

static vlp_status make_mask(vlp_run *run, edt_input *input, vlp_stage stage, uint8_t *mask) {
    input->grid.mask = mask;
    if (input->is_scene)
        return edt_scene_paint(run, &input->grid, stage);
    const vlp_team team = vlp_team_of(run);
    const double threshold = vlp_number_or(run, "threshold", 0);
    return edt_mask_of(input->array, threshold, &team, stage, mask) ? VLP_OK : VLP_CANCELLED;
}

/* Then the rule that made the mask is probably not the one that was meant. */
static void warn_if_uniform(vlp_run *run, const edt_input *input, const uint8_t *mask,
                            size_t count) {
    static const char *const warnings[2][2] = {
        {"every element is zero or black", "no element is zero or black; see --threshold"},
        {"no space in this region is free; see --occupancy, --cell-size and --unobserved",
         "no space in this region is occupied; see --occupancy"}};
    if (!memchr(mask, !mask[0], count))
        run->host->report(run, VLP_WARNING, warnings[input->is_scene][mask[0]]);
}

vlp_status edt_input_mask(vlp_run *run, edt_input *input, vlp_stage stage, const uint8_t **mask) {
    if (input->is_mask) {
        *mask = input->array->data;
        return VLP_OK;
    }
    const size_t bytes = vlp_shape_bytes(&input->shape);
    uint8_t *made = run->host->scratch(run, bytes, VLP_CPU);
    *mask = made;
    const vlp_status status = made ? make_mask(run, input, stage, made) : VLP_FAILED;
    if (status == VLP_OK)
        warn_if_uniform(run, input, made, bytes);
#ifdef VLP_WITH_CUDA
    if (status == VLP_OK && run->backend == VLP_CUDA) {
        uint8_t *copy = run->host->scratch(run, bytes, VLP_CUDA);
        *mask = copy;
        return copy ? vlp_cuda_check(run, cudaMemcpyAsync(copy, made, bytes, cudaMemcpyHostToDevice,
                                                          vlp_cuda_stream(run)))
                    : VLP_FAILED;
    }
#endif
    return status;
}
