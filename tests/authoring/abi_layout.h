/* The numbers that a built plugin depends on, from the frozen headers and from today's. */
#ifndef TESTS_AUTHORING_ABI_LAYOUT_H
#define TESTS_AUTHORING_ABI_LAYOUT_H

#include <stddef.h>

typedef struct abi_fact {
    const char *name;
    size_t place, size; /* a constant has its value for a place */
} abi_fact;

/* Each ends with a zeroed entry. */
extern const abi_fact FROZEN_LAYOUT[], PRESENT_LAYOUT[];

#endif
