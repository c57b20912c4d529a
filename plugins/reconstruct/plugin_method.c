/* Chooses the method of `reconstruct`. */
#include "plugin.h"

vlp_status reconstruct_run(vlp_run *run) {
    return fusion_reconstruct(run);
}
