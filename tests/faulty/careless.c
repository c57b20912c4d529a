/* Operations that copy an image, each but the first with one fault for check-plugin to find. */
#include <voxloupe/plugin.h>

#include <pthread.h>
#include <string.h>
#include <unistd.h>

typedef struct copy {
    float *from, *to;
    size_t count;
} copy;

static bool start(vlp_run *run, copy *made) {
    const vlp_array *image = run->host->read(run, "image", 0, NULL, VLP_CPU);
    float *to = image ? run->host->write(run, "copy", 0, NULL, &image->shape, VLP_CPU) : NULL;
    if (to)
        *made = (copy){image->data, to, vlp_shape_count(&image->shape)};
    return to != NULL;
}

static vlp_status copy_first(const copy *made, size_t count) {
    memcpy(made->to, made->from, count * sizeof(float));
    return VLP_OK;
}

static vlp_status copy_and_add(vlp_run *run, float added) {
    copy made;
    if (!start(run, &made))
        return VLP_FAILED;
    for (size_t index = 0; index < made.count; index++)
        made.to[index] = made.from[index] + added;
    return VLP_OK;
}

static vlp_status sound(vlp_run *run) {
    for (int step = 0; step < 4; step++)
        if (!run->host->progress(run, step / 4.0, "Copying"))
            return VLP_CANCELLED;
    return copy_and_add(run, 0);
}

static vlp_status rounds(vlp_run *run) {
    return copy_and_add(run, 1e-5F);
}

static vlp_status disagrees(vlp_run *run) {
    return copy_and_add(run, 3);
}

static vlp_status leaves_tail(vlp_run *run) {
    copy made;
    return start(run, &made) ? copy_first(&made, made.count / 8 * 8) : VLP_FAILED;
}

static vlp_status overruns(vlp_run *run) {
    copy made;
    if (!start(run, &made))
        return VLP_FAILED;
    memset(made.to, 0, (made.count + 7) / 8 * 8 * sizeof(float));
    return copy_first(&made, made.count);
}

static vlp_status trusts_scratch(vlp_run *run) {
    const uint8_t *fresh = run->host->scratch(run, 1, VLP_CPU);
    return fresh ? copy_and_add(run, *fresh) : VLP_FAILED;
}

static vlp_status spoils_input(vlp_run *run) {
    copy made;
    if (!start(run, &made))
        return VLP_FAILED;
    made.from[0] += 1;
    return copy_first(&made, made.count);
}

static vlp_status remembers(vlp_run *run) {
    static float runs;
    return copy_and_add(run, runs++);
}

static vlp_status counts_threads(vlp_run *run) {
    return copy_and_add(run, (float)run->threads);
}

static vlp_status ignores_stop(vlp_run *run) {
    run->host->progress(run, 0, "Copying");
    return copy_and_add(run, 0);
}

static vlp_status needs_seven(vlp_run *run) {
    const vlp_array *image = run->host->read(run, "image", 0, NULL, VLP_CPU);
    return image && image->shape.extent[1] == 7 ? copy_and_add(run, 0)
                                                : vlp_fail(run, "it must be 7 wide");
}

static void *ask_for_scratch(void *run) {
    return ((vlp_run *)run)->host->scratch(run, 1, VLP_CPU);
}

static vlp_status calls_from_thread(vlp_run *run) {
    pthread_t thread;
    if (pthread_create(&thread, NULL, ask_for_scratch, run) == 0)
        pthread_join(thread, NULL);
    return copy_and_add(run, 0);
}

static bool is_one_value(vlp_run *run) {
    const vlp_array *image = run->host->read(run, "image", 0, NULL, VLP_CPU);
    return image && vlp_shape_count(&image->shape) == 1;
}

static vlp_status never_asks(vlp_run *run) {
    if (is_one_value(run))
        usleep(300000);
    return copy_and_add(run, 0);
}

/* What vlp_opencl_check says of a fixed size of group, which needs no driver here. */
static vlp_status misfires(vlp_run *run) {
    return is_one_value(run) ? vlp_fail(run, "OpenCL: error -54") : copy_and_add(run, 0);
}

static vlp_status declines_too_late(vlp_run *run) {
    if (!is_one_value(run))
        return copy_and_add(run, 0);
    overruns(run);
    return vlp_fail(run, "it is too small");
}

static vlp_status makes_five_channels(vlp_run *run) {
    const vlp_shape shape = vlp_image_shape(1, 1, 5, VLP_F32);
    return run->host->write(run, "copy", 0, NULL, &shape, VLP_CPU) ? VLP_OK : VLP_FAILED;
}

static const vlp_port INPUTS[] = {{"image", "Any", .kinds = VLP_IMAGE, .types = VLP_F32}, {0}};
static const vlp_port OUTPUTS[] = {{"copy", "The same", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter MUDDLED[] = {
    {"side", "Which", .initial = "1", .choices = "left|right", .type = VLP_INTEGER}, {0}};
#define COPIES "Copy an image", INPUTS, OUTPUTS
static const vlp_operation OPERATIONS[] = {
    {"sound", COPIES, .run_cpu = sound, .run_opencl = rounds},
    {"muddled", COPIES, MUDDLED, .run_cpu = sound},
    {"leaves-tail", COPIES, .run_cpu = leaves_tail},
    {"overruns", COPIES, .run_cpu = overruns},
    {"trusts-scratch", COPIES, .run_cpu = trusts_scratch},
    {"spoils-input", COPIES, .run_cpu = spoils_input},
    {"remembers", COPIES, .run_cpu = remembers},
    {"counts-threads", COPIES, .run_cpu = counts_threads},
    {"ignores-stop", COPIES, .run_cpu = ignores_stop},
    {"never-asks", COPIES, .run_cpu = never_asks},
    {"disagrees", COPIES, .run_cpu = sound, .run_opencl = disagrees},
    {"needs-seven", COPIES, .run_cpu = needs_seven},
    {"calls-from-thread", COPIES, .run_cpu = calls_from_thread},
    {"misfires", COPIES, .run_cpu = misfires},
    {"declines-too-late", COPIES, .run_cpu = declines_too_late},
    {"makes-five-channels", COPIES, .run_cpu = makes_five_channels},
    {0}};

VLP_PLUGIN("careless", "1.0", OPERATIONS);
