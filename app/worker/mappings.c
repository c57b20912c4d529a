#include "app/worker/mappings.h"

#include "app/device/shared_memory.h"

#include <sys/mman.h>
#include <sys/stat.h>

/* A viewer holds a result while the next is made, so a few sets of outputs take turns. */
enum { KEPT_SETS = 3, MOST_CLOSED = 64 };

typedef struct mapping {
    void *data;
    size_t bytes;
    ino_t file;
} mapping;

struct vlp_mappings {
    GHashTable *open; /* of mapping, by its data */
    GQueue closed;    /* of mapping, oldest first */
    size_t open_bytes, closed_bytes, peak;
};

static void mapping_free(void *memory) {
    mapping *one = memory;
    munmap(one->data, one->bytes);
    g_free(one);
}

vlp_mappings *vlp_mappings_new(void) {
    vlp_mappings *mappings = g_new0(vlp_mappings, 1);
    mappings->open = g_hash_table_new_full(NULL, NULL, NULL, mapping_free);
    return mappings;
}

void vlp_mappings_free(vlp_mappings *mappings) {
    g_hash_table_unref(mappings->open);
    g_queue_clear_full(&mappings->closed, mapping_free);
    g_free(mappings);
}

static mapping *reopen(vlp_mappings *mappings, ino_t file, size_t bytes) {
    for (GList *link = mappings->closed.head; link; link = link->next) {
        mapping *one = link->data;
        if (one->file != file || one->bytes != bytes ||
            mprotect(one->data, bytes, PROT_READ | PROT_WRITE) != 0)
            continue;
        g_queue_delete_link(&mappings->closed, link);
        mappings->closed_bytes -= bytes;
        return one;
    }
    return NULL;
}

void *vlp_mappings_open(vlp_mappings *mappings, int descriptor, size_t bytes) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return NULL;
    mapping *one = reopen(mappings, status.st_ino, bytes);
    if (!one) {
        const mapping made = {vlp_shared_memory_map(descriptor, bytes, true), bytes, status.st_ino};
        if (!made.data)
            return NULL;
        one = g_memdup2(&made, sizeof made);
    }
    g_hash_table_insert(mappings->open, one->data, one);
    mappings->open_bytes += bytes;
    mappings->peak = MAX(mappings->peak, mappings->open_bytes);
    return one->data;
}

/* A mapping keeps memory alive that the host may have freed, so there are never many. */
void vlp_mappings_close(vlp_mappings *mappings, void *data) {
    mapping *one = g_hash_table_lookup(mappings->open, data);
    g_hash_table_steal(mappings->open, data);
    mprotect(data, one->bytes, PROT_NONE);
    g_queue_push_tail(&mappings->closed, one);
    mappings->open_bytes -= one->bytes;
    mappings->closed_bytes += one->bytes;
    while (mappings->closed_bytes > KEPT_SETS * mappings->peak ||
           mappings->closed.length > MOST_CLOSED) {
        mapping *oldest = g_queue_pop_head(&mappings->closed);
        mappings->closed_bytes -= oldest->bytes;
        mapping_free(oldest);
    }
}
