#include "model.h"

static const double FIRST_NOISE = 0.3, FIRST_TOLERANCE = 3;

static bool share_a_lens(const vlp_camera *a, const vlp_camera *b) {
    bool same = a->device == b->device && a->width == b->width && a->height == b->height &&
                a->lens == b->lens && a->fx == b->fx && a->fy == b->fy && a->cx == b->cx &&
                a->cy == b->cy && a->skew == b->skew && a->unknown == b->unknown;
    for (size_t i = 0; i < sizeof a->distortion / sizeof *a->distortion; i++)
        same = same && a->distortion[i] == b->distortion[i];
    return same;
}

static int32_t lens_for(sparse_model *model, const vlp_camera *camera) {
    for (int lens = model->lens_count - 1; lens >= 0; lens--)
        if (share_a_lens(&model->lenses[lens].expected, camera))
            return lens;
    model->lenses[model->lens_count] = (model_lens){*camera, *camera, model->lens_count, 0};
    return model->lens_count++;
}

sparse_model model_make(workshop *shop, const view_list *views, const correspondences *found,
                        int fixed_count) {
    const size_t count = (size_t)views->count;
    sparse_model model = {.shop = shop,
                          .graph = match_graph_build(shop, views, found),
                          .view_count = views->count,
                          .fixed_count = fixed_count,
                          .tolerance = FIRST_TOLERANCE,
                          .noise = FIRST_NOISE};
    const size_t nodes = (size_t)model.graph.node_count;
    const sparse_model cameras = model_for_cameras(&model);
    model.views = cameras.views;
    model.lenses = cameras.lenses;
    model.points = workshop_take(shop, nodes / 2 + 1, sizeof(model_point));
    model.point_flags = workshop_filled(shop, nodes / 2 + 1, 1, 0);
    model.proposals = workshop_take(shop, nodes, sizeof(int32_t));
    model.view_stamps = workshop_filled(shop, count, sizeof(int64_t), 0);
    for (int i = 0; workshop_works(shop) && i < views->count; i++) {
        const vlp_camera *camera = views->list[i].camera;
        model_view *view = &model.views[i];
        *view = (model_view){
            .given = camera, .lens = lens_for(&model, camera), .is_posed = i < fixed_count};
        memcpy(view->pose.rotation, camera->rotation, sizeof camera->rotation);
        memcpy(view->pose.centre, camera->centre, sizeof camera->centre);
        model.lenses[view->lens].posed += view->is_posed;
    }
    return model;
}

void node_ray(const graph_node *node, const vlp_camera *lens, const camera_pose *pose,
              double ray[3]) {
    double own[3];
    ray_of_pixel(lens, node->x, node->y, own);
    mat3_apply_transposed(pose->rotation, own, ray);
}

view_group model_posed_views(const sparse_model *model, int first) {
    int32_t *list = workshop_take(model->shop, (size_t)model->view_count, sizeof *list);
    int count = 0;
    for (int view = first; list && view < model->view_count; view++)
        if (model->views[view].is_posed)
            list[count++] = view;
    return (view_group){list, count};
}

void model_pose_view(sparse_model *model, int view, const camera_pose *pose) {
    model->views[view].pose = *pose;
    model->views[view].is_posed = true;
    model->lenses[model->views[view].lens].posed++;
    model->posed_count++;
}

void model_drop_view(sparse_model *model, int view) {
    graph_node *nodes = model->graph.nodes;
    for (int node = model->graph.node_starts[view]; node < model->graph.node_starts[view + 1];
         node++) {
        if (nodes[node].point == NONE)
            continue;
        model_point *point = &model->points[nodes[node].point];
        int32_t *link = &point->head;
        while (*link != node)
            link = &nodes[*link].next;
        model_detach(model, point, link);
        if (point->count < 2)
            model_empty_point(model, point);
    }
    model->views[view].is_posed = false;
    model->lenses[model->views[view].lens].posed--;
    model->posed_count--;
}

void model_clear_points(sparse_model *model) {
    for (int point = 0; point < model->point_count; point++)
        model_empty_point(model, &model->points[point]);
    model->point_count = model->next_point = 0;
}

void model_forget(sparse_model *model) {
    model_clear_points(model);
    for (int view = model->fixed_count; view < model->view_count; view++) {
        model_lens *lens = &model->lenses[model->views[view].lens];
        lens->posed -= model->views[view].is_posed;
        model->views[view].is_posed = false;
        model->views[view].is_bridged = false;
        model->views[view].omitted = OMITTED_FEW_POINTS;
        model->views[view].lens = lens->family;
    }
    while (model->lenses[model->lens_count - 1].family != model->lens_count - 1)
        model->lens_count--;
    for (int lens = 0; lens < model->lens_count; lens++)
        model->lenses[lens].camera = model->lenses[lens].expected;
    model->posed_count = 0;
    model->tolerance = FIRST_TOLERANCE;
    model->noise = FIRST_NOISE;
}

int points_of_view(const sparse_model *model, int view, int shortest) {
    int count = 0;
    for (int node = model->graph.node_starts[view]; node < model->graph.node_starts[view + 1];
         node++) {
        const int32_t point = model->graph.nodes[node].point;
        count += point != NONE && model->points[point].count >= shortest;
    }
    return count;
}

void model_copy_cameras(sparse_model *to, const sparse_model *from) {
    memcpy(to->views, from->views, (size_t)from->view_count * sizeof *to->views);
    memcpy(to->lenses, from->lenses, (size_t)from->lens_count * sizeof *to->lenses);
    to->lens_count = from->lens_count;
    to->posed_count = from->posed_count;
    to->noise = from->noise;
}

sparse_model model_for_cameras(const sparse_model *model) {
    const size_t count = (size_t)model->view_count;
    /* Each view may turn out to have a zoom of its own. */
    return (sparse_model){.view_count = model->view_count,
                          .views = workshop_take(model->shop, count, sizeof(model_view)),
                          .lenses = workshop_take(model->shop, 2 * count, sizeof(model_lens))};
}

bool point_is_seen_by(const sparse_model *model, int32_t point, int view) {
    const graph_node *nodes = model->graph.nodes;
    int32_t node = model->points[point].head;
    while (node != NONE && nodes[node].view != view)
        node = nodes[node].next;
    return node != NONE;
}

/* There is always an empty place, as each point holds two nodes. */
int32_t model_new_point(sparse_model *model, const double place[3]) {
    const int room = model->graph.node_count / 2 + 1;
    int32_t at = model->next_point;
    while (at < model->point_count && model->points[at].count)
        at = (at + 1) % room;
    model->point_count += at == model->point_count;
    model->next_point = (at + 1) % room;
    model->points[at] = (model_point){{place[0], place[1], place[2]}, NONE, 0};
    return at;
}

void model_attach(sparse_model *model, int32_t node, int32_t point) {
    model->graph.nodes[node].point = point;
    model->graph.nodes[node].next = model->points[point].head;
    model->points[point].head = node;
    model->points[point].count++;
}

void model_detach(const sparse_model *model, model_point *point, int32_t *link) {
    graph_node *node = &model->graph.nodes[*link];
    *link = node->next;
    node->point = node->next = NONE;
    point->count--;
}

void model_empty_point(const sparse_model *model, model_point *point) {
    while (point->head != NONE)
        model_detach(model, point, &point->head);
}

bool model_join_points(sparse_model *model, int32_t from, int32_t into) {
    const graph_node *nodes = model->graph.nodes;
    model_point *giver = &model->points[from];
    model->stamp++;
    for (int32_t node = giver->head; node != NONE; node = nodes[node].next)
        model->view_stamps[nodes[node].view] = model->stamp;
    for (int32_t node = model->points[into].head; node != NONE; node = nodes[node].next)
        if (model->view_stamps[nodes[node].view] == model->stamp)
            return false;
    while (giver->head != NONE) {
        const int32_t node = giver->head;
        model_detach(model, giver, &giver->head);
        model_attach(model, node, into);
    }
    return true;
}

void model_move(sparse_model *model, const similarity *move) {
    for (int view = 0; view < model->view_count; view++) {
        similarity_move_pose(move, &model->views[view].pose);
        similarity_apply(move, model->views[view].prior.place, model->views[view].prior.place);
    }
    for (int point = 0; point < model->point_count; point++)
        similarity_apply(move, model->points[point].place, model->points[point].place);
    for (int point = 0; point < model->control.count; point++)
        similarity_apply(move, model->control.places[point], model->control.places[point]);
}
