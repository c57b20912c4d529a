#include "view_list.h"

enum { MOST_VIEWS = 20000 };

view_list view_list_reserve(vlp_machine *machine, const char *port, int64_t room) {
    vlp_run *run = machine->run;
    if (room > MOST_VIEWS)
        machine->status = vlp_fail(run, "%s: there are over %d views; choose some with --only",
                                   run->host->input(run, port)->name, MOST_VIEWS);
    return (view_list){vlp_machine_take(machine, (size_t)room * sizeof(view_ref), VLP_CPU), 0};
}

void view_list_add(view_list *listed, vlp_run *run, const char *port, int64_t item) {
    if (listed->list)
        listed->list[listed->count++] =
            (view_ref){port, item, run->host->camera(run, port, item), {0}};
}

view_list view_list_of_input(vlp_machine *machine, const char *port) {
    const int64_t count = machine->run->host->input(machine->run, port)->count;
    view_list listed = view_list_reserve(machine, port, count);
    for (int64_t item = 0; item < count; item++)
        view_list_add(&listed, machine->run, port, item);
    return listed;
}

int view_list_count_to_read(vlp_run *run, const view_list *views, int first) {
    const view_ref *list = views->list + first;
    const int most = vlp_min(vlp_min(2 * run->threads, VIEW_LIST_MOST_READ), views->count - first);
    double room = fmin((double)run->host->memory_left(run, VLP_CPU) / 8, 1e9);
    int count = 1;
    for (; count < most; count++) {
        room -= 4.0 * list[count].camera->width * list[count].camera->height;
        if (room < 0 || strcmp(list[count].port, list->port) != 0)
            break;
    }
    return count;
}

vlp_status view_list_read(vlp_run *run, const view_ref *views, int count, int least_side,
                          const vlp_array **photographs) {
    int64_t items[VIEW_LIST_MOST_READ];
    for (int index = 0; index < count; index++)
        items[index] = views[index].item;
    return run->host->read_photographs(run, views->port, items, count, least_side, VLP_CPU,
                                       photographs);
}

bool same_pose(const vlp_camera *a, const vlp_camera *b) {
    for (int index = 0; index < 9; index++)
        if (a->rotation[index] != b->rotation[index] ||
            a->centre[index / 3] != b->centre[index / 3])
            return false;
    return true;
}

bool view_offers_depth(vlp_run *run, view_ref source) {
    for (const char *const *part = run->host->input(run, source.port)->parts; *part; part++)
        if (strcmp(*part, "depth") == 0)
            return true;
    return false;
}
