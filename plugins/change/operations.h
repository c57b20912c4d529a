/* The run functions of `change` and `difference`. */
#pragma once

#include <voxloupe/host.h>

vlp_status change_run(vlp_run *run);
vlp_status difference_run(vlp_run *run);
