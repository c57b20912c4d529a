/* An operation that ends as it is told to. It first prints its process's id. */
#include <voxloupe/plugin.h>
#ifdef VLP_WITH_CUDA
#include <voxloupe/cuda.h>
#endif

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum fate {
    WELL,
    ABORT,
    EXIT,
    KILL,
    HANG,
    DEAF,
    SCRIBBLE,
    GREEDY,
    WILD,
    CHATTY,
    LARGE,
    MEDDLESOME
} fate;

static void fill(vlp_run *run, void *data, int value, size_t bytes) {
#ifdef VLP_WITH_CUDA
    if (run->backend == VLP_CUDA)
        cudaMemsetAsync(data, value, bytes, vlp_cuda_stream(run));
#endif
    if (run->backend == VLP_CPU)
        memset(data, value, bytes);
}

/* Wipes its input, and the output of its last run. */
static vlp_status meddle(vlp_run *run) {
    static void *last;
    const vlp_array *image = run->host->read(run, "image", 0, NULL, run->backend);
    void *dot = image ? run->host->write(run, "dot", 0, NULL, &image->shape, run->backend) : NULL;
    if (!dot)
        return VLP_FAILED;
    const size_t bytes = vlp_shape_bytes(&image->shape);
    fill(run, image->data, 0, bytes);
    fill(run, dot, 200, bytes);
    if (last)
        fill(run, last, 0, bytes);
    last = dot;
    return VLP_OK;
}

static vlp_status meet_fate(vlp_run *run) {
    const fate chosen = (fate)run->host->number(run, "by");
    printf("began in %d\n", (int)getpid());
    if (chosen == MEDDLESOME)
        return meddle(run);
    if (chosen == ABORT) {
        printf("last words");
        abort();
    }
    if (chosen == EXIT)
        exit(0);
    if (chosen == KILL)
        (void)raise(SIGKILL);
    if (chosen == SCRIBBLE)
        dprintf(3, "%400s", "a log, on a descriptor that is not its own");
    if (chosen == HANG)
        pause();
    while (chosen == DEAF && usleep(2000) == 0)
        run->host->progress(run, 0.5, "Waiting");
    while (chosen == CHATTY && usleep(2000) == 0)
        run->host->metric(run, "again", 1);
    if (chosen == GREEDY && !run->host->scratch(run, 64 << 20, VLP_CPU))
        return VLP_FAILED;
    const vlp_shape shape = vlp_image_shape(1, chosen == LARGE ? 20 << 20 : 1, 1, VLP_U8);
    uint8_t *dot = run->host->write(run, "dot", 0, NULL, &shape, VLP_CPU);
    if (dot)
        *dot = 200;
    run->host->metric(run, "process", getpid());
    return dot ? VLP_OK : VLP_FAILED;
}

#ifdef VLP_WITH_CUDA
void launch_wild_kernel(cudaStream_t stream);

static vlp_status meet_fate_on_gpu(vlp_run *run) {
    if (run->host->number(run, "by") == WILD)
        launch_wild_kernel(vlp_cuda_stream(run));
    return meet_fate(run);
}
#else
#define meet_fate_on_gpu NULL
#endif

static const vlp_port INPUTS[] = {{"image", "Unused", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {{"dot", "One pixel", .kinds = VLP_IMAGE}, {0}};
static const vlp_parameter PARAMETERS[] = {
    {"by", "How", .initial = "well", .type = VLP_CHOICE,
     .choices = "well|abort|exit|kill|hang|deaf|scribble|greedy|wild|chatty|large|meddlesome"},
    {0}};
static const vlp_operation OPERATIONS[] = {{"ends", "End in some way", INPUTS, OUTPUTS, PARAMETERS,
                                            meet_fate, .run_cuda = meet_fate_on_gpu},
                                           {0}};

VLP_PLUGIN("fatal", "1.0", OPERATIONS);
