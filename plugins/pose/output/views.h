/* The output "views": cameras and tie points. */
#pragma once

#include "../model/model.h"

/* Writes the views that were posed here, with the points that they see. */
void write_posed_views(const sparse_model *model, const view_list *views);

/* Shows the model so far, if anybody is looking. It suits growth_options.on_batch. */
void show_model(const sparse_model *model, const void *unused);
