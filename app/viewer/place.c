/* Goes to the slice, the view or the row that the command line names. */
#include "app/viewer/loop.h"

#include <inttypes.h>

static const char *name_of(const vlp_layer *layer) {
    return layer ? layer->name : "what is open";
}

static bool go_to_slice(vlp_layer *volume, vlp_slice_request slice, GError **error) {
    if (!volume || !vlp_layer_is_volume(volume))
        return VLP_REFUSE(error, "--slice needs a volume, and %s is none", name_of(volume));
    const int axis = vlp_axis_of_letter(slice.axis);
    if (slice.index >= volume->grid.extent[axis])
        return VLP_REFUSE(error, "--slice: in %s, %c runs from 0 to %" PRId64, volume->name,
                          slice.axis, volume->grid.extent[axis] - 1);
    volume->axis = axis;
    if (slice.index >= 0)
        vlp_layer_turn_to(volume, slice.index);
    return true;
}

static bool go_to_view(vlp_layer *views, int64_t number, GError **error) {
    if (!views || !views->value->views)
        return VLP_REFUSE(error, "--view needs a set of views, and %s is none; see --show",
                          name_of(views));
    if (number > views->value->count)
        return VLP_REFUSE(error, "--view: %s has only %" PRId64, views->name, views->value->count);
    vlp_layer_turn_to(views, number - 1);
    views->in_3d = false;
    return true;
}

static bool go_to_row(vlp_viewer *viewer, int64_t number, GError **error) {
    vlp_layer *table = vlp_document_selected(&viewer->document);
    if (!table || !table->value->table)
        return VLP_REFUSE(error, "--row needs a table, and %s is none; see --show", name_of(table));
    const size_t count = vlp_table_row_count(table->value->table);
    if ((size_t)number > count)
        return VLP_REFUSE(error, "--row: %s has %zu row%s", table->name, count,
                          count == 1 ? "" : "s");
    vlp_rows_go_to(&viewer->view3d, table, number - 1);
    return true;
}

void vlp_viewer_go_to_requested_place(vlp_viewer *viewer) {
    if (!viewer->place_is_due || viewer->document.queued || viewer->document.job ||
        vlp_graph_next_step(viewer->document.graph) ||
        vlp_tasks_pending(viewer->document.tasks, VLP_FILE_LANE))
        return;
    viewer->place_is_due = false;
    const vlp_viewer_request *request = viewer->request;
    vlp_layer *focus = vlp_document_focus(&viewer->document);
    g_autoptr(GError) error = NULL;
    if (!viewer->document.messages.failure &&
        ((request->slice.axis && !go_to_slice(focus, request->slice, &error)) ||
         (request->view && !go_to_view(focus, request->view, &error)) ||
         (request->row && !go_to_row(viewer, request->row, &error))))
        vlp_messages_fail(&viewer->document.messages, error);
}
