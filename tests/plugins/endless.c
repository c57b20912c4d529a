/* An operation that runs until it is cancelled. It says on standard error that it has begun. */
#include <voxloupe/plugin.h>

#include <unistd.h>

static vlp_status wait_for_cancel(vlp_run *run) {
    (void)fputs("waiting\n", stderr);
    while (run->host->progress(run, 0.5, "Waiting"))
        usleep(2000);
    return VLP_CANCELLED;
}

static const vlp_port INPUTS[] = {{.key = "image", .help = "Unused", .kinds = VLP_IMAGE}, {0}};
static const vlp_port OUTPUTS[] = {{.key = "copy", .help = "Never made", .kinds = VLP_IMAGE}, {0}};
const vlp_operation ENDLESS = {"endless", "Wait to be cancelled", INPUTS, OUTPUTS,
                               .run_cpu = wait_for_cancel};
