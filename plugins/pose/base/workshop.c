#include "workshop.h"

/* The host's pool reuses only an exact size, so sizes are kept few. */
static size_t usual_size(size_t bytes) {
    size_t size = 4096;
    while (size < bytes)
        size *= 2;
    return size > (size_t)1 << 20 && bytes <= size / 4 * 3 ? size / 4 * 3 : size;
}

void *workshop_take(workshop *shop, size_t count, size_t size) {
    if (shop->held_count == WORKSHOP_MOST_HELD && workshop_works(shop))
        shop->machine->status = vlp_fail(shop->machine->run, "mapping holds too many arrays");
    void *data = vlp_machine_take(shop->machine, usual_size(count * size), VLP_CPU);
    if (data)
        shop->held[shop->held_count++] = data;
    return data;
}

void *workshop_filled(workshop *shop, size_t count, size_t size, int byte) {
    void *data = workshop_take(shop, count, size);
    return data ? memset(data, byte, count * size) : NULL;
}

void workshop_release(workshop *shop, int mark) {
    while (shop->held_count > mark)
        vlp_machine_release(shop->machine, shop->held[--shop->held_count]);
}

bool workshop_for(workshop *shop, int count, vlp_task task, const void *context) {
    if (!workshop_works(shop))
        return false;
    if (count == 1)
        task(context, 0);
    else if (count > 1 && !vlp_crew_for(shop->crew, count, task, context))
        shop->machine->status = VLP_CANCELLED;
    return workshop_works(shop);
}

typedef struct runs {
    int count, size;
    run_task task;
    const void *context;
} runs;

static void do_run(const void *context, int index) {
    const runs *all = context;
    const int from = index * all->size;
    all->task(all->context, from, all->count - from < all->size ? all->count : from + all->size);
}

bool workshop_for_runs(workshop *shop, int count, int size, run_task task, const void *context) {
    const runs all = {count, size, task, context};
    return workshop_for(shop, (count + size - 1) / size, do_run, &all);
}

int32_t counts_to_starts(int32_t *counts, int count) {
    int32_t total = 0;
    for (int i = 0; i < count; i++) {
        const int32_t own = counts[i];
        counts[i] = total;
        total += own;
    }
    return counts[count] = total;
}
