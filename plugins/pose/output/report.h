/* What the user is told: metrics, the table "errors", and why photographs were left out. */
#pragma once

#include "../mapping/mapping.h"

#include <voxloupe/plugin.h>

extern const vlp_column ERROR_COLUMNS[];

void report_model(const sparse_model *model, const view_list *views, mapping_result result);

/* Fails the run with the cause of an outcome other than MAPPED. */
void report_failure(const sparse_model *model, const view_list *views, mapping_result result);
