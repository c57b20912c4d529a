/* The plugin's operations. Each runs on any backend. */
#ifndef RECONSTRUCT_PLUGIN_H
#define RECONSTRUCT_PLUGIN_H

#include <voxloupe/plugin.h>

vlp_status depth_run(vlp_run *run);
vlp_status reconstruct_run(vlp_run *run);

#endif
