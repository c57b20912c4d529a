/* A list of references to views, which may come from several inputs. */
#pragma once

#include <voxloupe/machine.h>

/* A part of a photograph, in its pixels. With no width it is the whole. */
typedef struct view_window {
    int32_t left, top, width, height;
} view_window;

typedef struct view_ref {
    const char *port;
    int64_t item;
    const vlp_camera *camera; /* of the whole photograph */
    view_window window;
} view_ref;

typedef struct view_list {
    view_ref *list; /* scratch on the CPU, or NULL after a failure */
    int count;
} view_list;

/* An empty list with room for so many views. If they are too many for one launch it fails, and
 * its message names the input `port`. */
view_list view_list_reserve(vlp_machine *machine, const char *port, int64_t room);
void view_list_add(view_list *listed, vlp_run *run, const char *port, int64_t item);

/* All the views of an input. */
view_list view_list_of_input(vlp_machine *machine, const char *port);

enum { VIEW_LIST_MOST_READ = 64 };
/* How many views from `first` to give view_list_read: enough to keep the threads busy, as long
 * as they are of one input and take a small part of the memory. */
int view_list_count_to_read(vlp_run *run, const view_list *views, int first);
/* Decodes so many on all threads, as `read_photographs` does, onto the CPU. */
vlp_status view_list_read(vlp_run *run, const view_ref *views, int count, int least_side,
                          const vlp_array **photographs);

/* Whether the view's input has the part "depth". */
bool view_offers_depth(vlp_run *run, view_ref source);

bool same_pose(const vlp_camera *a, const vlp_camera *b);
