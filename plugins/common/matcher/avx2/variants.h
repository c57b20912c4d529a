/* The matcher's AVX2 variants. Those of the cost volume also fill the levels that only pad. */
#pragma once

#include "../stages/lines.h"

#include <voxloupe/kernel/module.h>

vlp_cpu_tile stereo_avx2_unpack, stereo_avx2_blur, stereo_avx2_lean_census, stereo_avx2_guide,
    stereo_avx2_median, stereo_avx2_finish, stereo_avx2_probe;

/* These are stereo_line_steps. */
void stereo_avx2_describe(const stereo_work *work, int y);
void stereo_avx2_match(const stereo_work *work, int y, void *scratch);
void stereo_avx2_aggregate(const stereo_work *work, stereo_lines lines, void *scratch);
void stereo_avx2_scan(const stereo_work *work, stereo_lines lines, void *scratch);
void stereo_avx2_scan_lean(const stereo_work *work, stereo_lines lines, void *scratch);
void stereo_avx2_choose(const stereo_work *work, int y);
