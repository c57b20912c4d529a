/* The operation `unproject`: the end of `stereo`, for a disparity that exists already. */
#ifndef STEREO_PLUGIN_UNPROJECT_H
#define STEREO_PLUGIN_UNPROJECT_H

#include <voxloupe/plugin.h>

extern const vlp_port STEREO_UNPROJECT_INPUTS[], STEREO_UNPROJECT_OUTPUTS[];

vlp_status stereo_unproject(vlp_run *run);

#endif
