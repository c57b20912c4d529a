/* What the stages of `surface` share. Each takes the machine, and does nothing once that has failed
 * or been cancelled (voxloupe/machine.h). */
#pragma once

#include <voxloupe/machine.h>

/* Scratch on the CPU, for a count that may be 0. */
static inline void *surface_take(vlp_machine *machine, size_t count, size_t bytes) {
    return vlp_machine_take(machine, (count ? count : 1) * bytes, VLP_CPU);
}

static inline void surface_release_all(vlp_machine *machine, const void *const *list,
                                       size_t count) {
    for (size_t index = 0; index < count; index++)
        vlp_machine_release(machine, list[index]);
}

#define SURFACE_RELEASE(machine, ...)                                                              \
    surface_release_all(machine, (const void *[]){__VA_ARGS__},                                    \
                        sizeof((const void *[]){__VA_ARGS__}) / sizeof(void *))

static inline double surface_parameter(const vlp_machine *machine, const char *key) {
    return machine->run->host->number(machine->run, key);
}
