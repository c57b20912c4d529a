/* Loads a list of views into a view_set. */
#pragma once

#include "view_list.h"
#include "view_set.h"

typedef struct view_set_options {
    size_t bytes_per_pixel; /* all that the operation will need, the set included */
    int longest_side;       /* the most pixels along a photograph, unless --shrink is given */
    const double *origin;   /* the set's, or NULL for one amid the cameras */
    /* If set, it may read and alter each photograph while that is on the CPU. */
    void (*inspect)(void *context, int index, const device_view *view, uint32_t *colours);
    void *context;
    int least_shrink; /* if it is not 0, it takes the place of --shrink and of `longest_side` */
    bool is_part;     /* as in a view_set */
} view_set_options;

/* The pixels of all the views at that factor, and the most along a side of one. */
size_t view_list_pixels(const view_list *listed, int shrink, int *longest);

/* The most pixels that a set may have if each takes so many bytes. */
size_t view_set_room(vlp_run *run, size_t bytes_per_pixel);

/* Loads the photographs, reduced by the parameter "shrink". If that is "auto", it takes the
 * least factor at which they keep to the options and fit in memory, and warns if memory decided. */
void view_set_load(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                   view_set_options options, view_set *photos);

/* Adds the depth images of the same list to the set. Views that have none get zeros. */
void view_set_load_depths(vlp_machine *machine, vlp_stage stage, const view_list *listed,
                          view_set *photos);

/* Frees all that the two took. */
void view_set_release(vlp_machine *machine, const view_set *photos);

/* Warns that the photographs were reduced to save a `resource`. */
void view_set_warn_of_shrink(vlp_run *run, int shrink, const char *resource);

/* The parameter "box" relative to the set's origin, or ALL_OF_SPACE if it was not `given`. */
vlp_bounds view_set_region(vlp_machine *machine, const view_set *photos, bool *given);
