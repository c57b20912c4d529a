/* The report: one HTML file with its pictures inside it and no script, for the screen and paper. */
#pragma once

#include "app/host/findings/findings.h"

/* The findings have been concluded. */
bool vlp_findings_write(vlp_staging *staging, const char *path, const vlp_findings *findings,
                        GError **error);
