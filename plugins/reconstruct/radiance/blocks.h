/* Divides a field's deep tree into a scene's blocks, whose own trees have only four levels. */
#pragma once

#include "field.h"

/* One node of the field. */
typedef struct field_block {
    leaf_place place;
    field_node node;
    int32_t tree_shift;
    size_t first_cell, cell_count; /* among those of all blocks */
} field_block;

typedef struct field_blocks {
    field_block *list; /* scratch on the CPU */
    int32_t count;
    size_t cell_count;
} field_blocks;

/* They cover the scope's part of the root, with as few cells and blocks as can be. */
field_blocks field_divide(const radiance_field *work);
