/* Watches open files on a thread of its own, for other programs that rewrite them. */
#pragma once

#include "app/host/values/sources.h"

typedef struct vlp_file_watch vlp_file_watch;

/* The thread calls `wake` when there is something to take. */
vlp_file_watch *vlp_file_watch_start(void (*wake)(void));
void vlp_file_watch_stop(vlp_file_watch *watch);
/* Watches them until they change, or until `is_open` says no. */
void vlp_file_watch_add(vlp_file_watch *watch, int id, vlp_sources *sources);
/* Drops what is no longer open, and gives the id of one that has changed, or else 0. */
int vlp_file_watch_take(vlp_file_watch *watch,
                        bool (*is_open)(const void *owner, int id, const vlp_sources *sources),
                        const void *owner);
