/* The operation `pose`. */
#pragma once

#include <voxloupe/plugin.h>

vlp_status pose_run(vlp_run *run);
